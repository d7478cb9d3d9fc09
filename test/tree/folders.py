#!/usr/bin/env python3
"""Checks that folders depend one way: each may include only those above it in the tables of docs/architecture.md."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ROW = re.compile(r"^\| `((?:include/fractile|src)/[\w/]+)/` \|", re.MULTILINE)
INCLUDE = re.compile(r'^#include (?:<(fractile/[^>]+)>|"([^"]+)")', re.MULTILINE)


def folder_of(path: Path) -> str | None:
    """None for an umbrella header, which lies in no folder."""
    parts = path.relative_to(ROOT).parts
    depth = 2 if parts[1] == "host" else 3
    return "/".join(parts[:depth]) if len(parts) > depth else None


def folders_included_by(path: Path) -> set[str]:
    folders = set()
    for public, private in INCLUDE.findall(path.read_text()):
        target = ROOT / "include" / public if public else ROOT / "src" / private
        if target.exists():
            folder = folder_of(target)
            folders |= {folder} if folder else folders_included_by(target)
    return folders


def main() -> int:
    order = ROW.findall((ROOT / "docs/architecture.md").read_text())
    faults = [f"{folder}/ is in docs/architecture.md, but does not exist" for folder in order
              if not (ROOT / folder).is_dir()]
    for path in sorted([*ROOT.glob("include/fractile/*/**/*.hpp"), *ROOT.glob("src/*/**/*.[ch]pp")]):
        folder = folder_of(path)
        if folder not in order:
            faults.append(f"{folder}/ is missing from docs/architecture.md")
            continue
        for used in sorted(folders_included_by(path) - set(order[:order.index(folder) + 1])):
            faults.append(f"{path.relative_to(ROOT)} uses {used}/, which is not above {folder}/")
    print("\n".join(dict.fromkeys(faults)))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

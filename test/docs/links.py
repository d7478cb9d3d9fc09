#!/usr/bin/env python3
"""Checks that each link of the manual, and each page that a source names, leads somewhere, and that no page is lost."""
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CODE = re.compile(r"^ *```.*?^ *```$|`\w[\w.]*\[\w+\]\([^`\n]*`", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!\w+://)([^)#\s]*)(?:#([^)\s]+))?\)")
MENTION = re.compile(r"(?<![\w/:])(docs/[\w/-]+\.md)(?:#([\w-]+))?")
SOURCE_FOLDERS = ("include", "src", "examples", "packaging", "test/docs", "test/tree")


def prose_of(page: Path) -> str:
    """The page without blocks of code, or code that looks like a link. Lines keep their numbers."""
    return CODE.sub(lambda block: "\n" * block[0].count("\n"), page.read_text("utf-8"))


@cache
def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them from headings: a repeated one gets a number."""
    anchors: set[str] = set()
    for heading in re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE):
        plain = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        anchor, repeats = plain, 0
        while anchor in anchors:
            repeats += 1
            anchor = f"{plain}-{repeats}"
        anchors.add(anchor)
    return anchors


def dead_ends(file: Path, text: str, pattern: re.Pattern[str], folder: Path) -> Iterator[str]:
    for link in pattern.finditer(text):
        target = (folder / link[1]).resolve() if link[1] else file
        line = text.count("\n", 0, link.start()) + 1
        if not target.exists():
            yield f"{file.relative_to(ROOT)}:{line}: error: {link[1]} does not exist"
        elif link[2] and target.suffix == ".md" and link[2] not in anchors_of(target):
            yield f"{file.relative_to(ROOT)}:{line}: error: {target.name} has no heading for #{link[2]}"


def main() -> None:
    manual = sorted(ROOT.glob("docs/**/*.md"))
    faults = []
    for page in [*sorted(ROOT.glob("*.md")), ROOT / "examples/README.md", *manual]:
        faults += list(dead_ends(page, prose_of(page), LINK, page.parent))
    sources = [file for folder in SOURCE_FOLDERS for file in sorted((ROOT / folder).rglob("*"))
               if file.is_file() and file.suffix != ".pyc"]
    for file in [ROOT / "CONTRIBUTING.md", *sources]:
        faults += list(dead_ends(file, file.read_text("utf-8", errors="replace"), MENTION, ROOT))

    indexes = [ROOT / "README.md", *ROOT.glob("docs/**/README.md")]
    listed = {(index.parent / link[1]).resolve() for index in indexes for link in LINK.finditer(prose_of(index))}
    faults += [f"{page.relative_to(ROOT)}: error: no README.md links to this page"
               for page in manual if page not in listed]
    sys.exit("\n".join(faults) if faults else None)


if __name__ == "__main__":
    main()

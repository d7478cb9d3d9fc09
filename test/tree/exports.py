#!/usr/bin/env python3
"""Holds the library to its soname and its list of symbols. Usage: exports.py [--update] LIBRARY"""
import difflib
import re
import subprocess
import sys
from pathlib import Path

LIST = Path(__file__).resolve().with_name("exports.txt")


def main() -> int:
    library = sys.argv[-1]
    soname = re.findall(r"soname: \[(.*)\]", subprocess.check_output(["readelf", "-d", library], text=True))
    table = subprocess.check_output(["nm", "-DC", "--defined-only", "--format=just-symbols", library], text=True)
    # Which classes need their tables here depends on the optimiser.
    found = soname + sorted({name for name in table.splitlines() if not name.startswith(("vtable ", "typeinfo "))})
    if "--update" in sys.argv:
        LIST.write_text("".join(name + "\n" for name in found))
    changes = list(difflib.unified_diff(LIST.read_text().splitlines(), found, str(LIST), library, n=0, lineterm=""))
    if changes:
        print(*changes, f"If this is meant, run `{sys.argv[0]} --update {library}`.",
              "If a released symbol goes, or a public struct changes, also raise abi_version in src/meson.build.",
              sep="\n")
    return 1 if changes else 0


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Prints a linker script to export what the public headers declare. Usage: version_script.py NM INCLUDE_DIR ARCHIVE...

Hidden visibility would keep the rest from the tests too, which link the same objects.
"""
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

NOT_CODE = re.compile(r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|^#(?:.*\\\n)*.*""", re.MULTILINE)
SCOPE = re.compile(r"\b(?:namespace|class|struct) +([\w:]*\w)(?: +final)?\s*(?::[^:][^()]*)?$")
DECLARED_WEAK = re.compile(r"\[\[gnu::weak\]\][^(]*?(\w+)\(")
CLASS_DATA = re.compile(r"(?:vtable|typeinfo|typeinfo name) for (.*)")


def declared_in(text: str) -> Iterator[str]:
    """Qualifies each word that stands right inside a namespace or a class. A class that has a body gives `Name::`."""
    scopes = [""]
    for words, end in re.findall(r"([^{};]*)([{};])", NOT_CODE.sub("", text)):
        yield from (scopes[-1] + name for name in re.findall(r"(?<!::)\b\w+", words))
        if end == "{":
            opened = SCOPE.search(words)
            scopes.append(scopes[-1] + (opened[1] + "::" if opened else "" if words.split() == ["extern"] else "{}"))
            yield scopes[-1]
        elif end == "}":
            scopes.pop()


def is_exported(symbol: str, kind: str, section: str, declared: set[str], weak: set[str]) -> bool:
    if of_class := CLASS_DATA.match(symbol):
        return of_class[1] + "::" in declared
    name = re.split(r"[(\[]|(?<=::operator)\b", symbol.replace("~", ""))[0]
    # Whoever uses an inline function or a constant compiles a copy. An inline variable must exist only once.
    is_inline = kind in "WVu" and name.split("::")[-1] not in weak
    return name in declared and not (is_inline and not re.match(r"\.t?(bss|data(?!\.rel\.ro))", section))


def main() -> None:
    nm, includes, *archives = sys.argv[1:]
    headers = [header.read_text("utf-8") for header in Path(includes).rglob("*.h*")]
    declared = {name for header in headers for name in declared_in(header)}
    weak = {name for header in headers for name in DECLARED_WEAK.findall(header)}
    command = [nm, "--defined-only", "--extern-only", "--no-sort", "--format=sysv", *archives]
    mangled, readable = ([[cell.strip() for cell in line.rsplit("|", 6)]
                          for line in subprocess.check_output(words, text=True).splitlines() if "|" in line]
                         for words in (command, [*command, "--demangle"]))
    names = {raw[0] for raw, row in zip(mangled, readable) if is_exported(row[0], row[2], row[6], declared, weak)}
    print("{", "global:", *(f"  {name};" for name in sorted(names)), "local:", "  *;", "};", sep="\n")


if __name__ == "__main__":
    main()

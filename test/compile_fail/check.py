#!/usr/bin/env python3
"""Compiles a file of mistakes once, and checks that each gives exactly one error, with the right text.

A case starts at a line `// error: TEXT` and ends at the next such line or at an empty one. The one error that the
compiler reports for it must hold TEXT, and any further `// error:` lines right below the first. Code outside the cases
must compile. A line `// flags: ...` adds arguments for the compiler.

A template reports its mistake only once, so no two cases of a file may instantiate it with the same arguments.
"""
import argparse
import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

MARK = re.compile(r'\s*// error: (.+)')
FLAGS = re.compile(r'^// flags: (.+)', re.MULTILINE)
DIAGNOSTIC = re.compile(r'(?P<file>.+?):(?P<line>\d+):\d+: +(?P<kind>(?:fatal )?error:|note:|warning:)? ?(?P<text>.*)')


@dataclass
class Case:
    lines: list[int]
    texts: list[str]
    errors: list[str] = field(default_factory=list)


@dataclass
class Error:
    text: str
    line: int  # the outermost one in the file of cases, or 0


def read_cases(source: str) -> list[Case]:
    cases: list[Case] = []
    open_case = None
    for number, line in enumerate(source.splitlines(), 1):
        mark = MARK.fullmatch(line)
        if mark and (open_case is None or open_case.lines):
            open_case = Case([], [])
            cases.append(open_case)
        if open_case is None or not line.strip():
            open_case = None
        elif mark:
            open_case.texts.append(mark[1])
        else:
            open_case.lines.append(number)
    return cases


def read_errors(output: str, path: Path) -> list[Error]:
    """g++ lists the instantiations before an error, unless they are those of the last one. clang lists them after."""
    errors: list[Error] = []
    context = 0
    for found in filter(None, map(DIAGNOSTIC.fullmatch, output.splitlines())):
        line = int(found['line']) if found['file'] == str(path) else 0
        if found['kind'] is None:
            context = line or context
        elif found['kind'].endswith('error:'):
            errors.append(Error(found['text'], line or context))
        elif errors and 'the comparison reduces to' in found['text']:  # clang has the figures in the error itself
            errors[-1].text += ': ' + found['text']
        elif errors and line and re.search('requested here|while substituting', found['text']):
            errors[-1].line = context = line
    return errors


def find_faults(cases: list[Case], errors: list[Error]) -> list[tuple[int, str]]:
    faults = [] if cases else [(1, 'the file has no case')]
    for error in errors:
        owner = next((case for case in cases if error.line in case.lines), None)
        if owner is None:
            faults.append((error.line, f'an error outside the cases: {error.text}'))
        else:
            owner.errors.append(error.text)
    for case in cases:
        if len(case.errors) != 1 or not all(text in case.errors[0] for text in case.texts):
            faults.append((min(case.lines, default=1), f'expected one error with {case.texts}, but got {case.errors}'))
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument('file', type=Path)
    parser.add_argument('compiler', nargs=argparse.REMAINDER, help='the compiler and its arguments')
    arguments = parser.parse_args()

    source = arguments.file.read_text()
    include = Path(__file__).resolve().parents[2] / 'include'
    command = [*arguments.compiler, '-std=c++17', '-fsyntax-only', '-ftemplate-backtrace-limit=0', f'-I{include}',
               f'-I{include / "ascend"}', *shlex.split(' '.join(FLAGS.findall(source))), str(arguments.file)]
    compiled = subprocess.run(command, capture_output=True, text=True, env={**os.environ, 'LC_ALL': 'C'})

    cases = read_cases(source)
    faults = find_faults(cases, read_errors(compiled.stderr, arguments.file))
    for line, text in faults:
        print(f'{arguments.file}:{line}: {text}')
    print(f'{len(cases)} cases, {len(faults)} faults')
    return 1 if faults else 0


if __name__ == '__main__':
    sys.exit(main())

#!/usr/bin/env python3
"""Holds each program of a folder to its own `// expect:` line. Usage: expect.py FRACTILE FOLDER [LEFT_OUT...]

`pass` must print PASS last, with no finding. `error` or `warning` must draw a finding of at least that level which
names a line marked `// FAULT`; the compiler's refusal counts. Its corrected twin must pass: that is the program with
-DTWIN if it tests that macro, and otherwise with the argument `twin`. `// options:` gives options for `fractile run`.
"""
import re
import shlex
import subprocess
import sys
from pathlib import Path

HARNESS = Path(__file__).resolve().parents[1] / "data/kernels"
Run = subprocess.CompletedProcess[str]


def setting(source: str, key: str) -> str:
    found = re.search(rf"^// {key}: (.*)", source, re.MULTILINE)
    return found[1] if found else ""


def is_clean(run: Run) -> bool:
    has_finding = re.search(r"error: |warning: .*\]$", run.stderr, re.MULTILINE)
    return run.returncode == 0 and run.stdout.endswith("PASS\n") and not has_finding


def finds_fault(run: Run, level: str, path: Path) -> bool:
    marked = [number for number, line in enumerate(path.read_text().splitlines(), 1) if "// FAULT" in line]
    is_error = ": error: " in run.stderr and run.returncode != 0
    return ((is_error or (level == "warning" and ": warning: " in run.stderr)) and
            any(f"{path.name}:{number}:" in run.stderr for number in marked))


def passes(fractile: str, path: Path) -> bool:
    source = path.read_text()
    level = setting(source, "expect")

    def run(*words: str) -> Run:
        done = subprocess.run([fractile, "run", str(path), "-O0", f"-I{HARNESS}",
                               *shlex.split(setting(source, "options")), *words], capture_output=True, text=True)
        print(path.name, *words, f"ends with {done.returncode}\n{done.stdout}{done.stderr}")
        return done

    if level == "pass":
        return is_clean(run())
    twin = ["-DTWIN"] if re.search(r"\bTWIN\b", source) else ["--", "twin"]
    return finds_fault(run(), level, path) and is_clean(run(*twin))


def main() -> None:
    paths = sorted(path for path in Path(sys.argv[2]).glob("*.asc") if path.name not in sys.argv[3:])
    failed = [path.name for path in paths if not passes(sys.argv[1], path)]
    sys.exit(f"not as expected: {' '.join(failed)}" if failed or not paths else None)


if __name__ == "__main__":
    main()

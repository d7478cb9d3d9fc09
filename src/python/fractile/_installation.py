"""Finds the library and the command that belong to this package, and runs the command."""
import json
import os
import subprocess
from collections.abc import Callable, Mapping
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
try:
    _PLACES: dict[str, str] = json.loads((_PACKAGE / "places.json").read_text("utf-8"))
except FileNotFoundError:
    raise ImportError(f"{_PACKAGE} holds only the sources of fractile; install it with pip or meson") from None


def _locate(name: str, in_build_folder: str) -> str:
    """Only the places relative to each other are used, so an installed prefix may be moved."""
    is_built_here = (_PACKAGE.parent / "libfractile-python.so").exists()
    relative = in_build_folder if is_built_here else os.path.relpath(_PLACES[name], _PLACES["package"])
    return os.path.normpath(_PACKAGE / relative)


VERSION = _PLACES["version"]
BRIDGE = _locate("bridge", "../libfractile-python.so")
COMMAND = _locate("command", "../../tools/cli/fractile")
CXX_LIBRARY = _PLACES["cxx_library"]  # the system's, for which both were built

# The command's exit statuses.
BAD_INPUT = 2
REFUSED = 3


def run_command(*words: str, folder: str | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run([COMMAND, *words], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True,
                          encoding="utf-8", errors="replace", check=False)


def flags_of(options: Mapping[str, object], text_of: Callable[[object], str] = str) -> list[str]:
    """True gives a switch, and False or None nothing."""
    return [f"--{name}" if value is True else f"--{name}={text_of(value)}"
            for name, value in options.items() if value is not None and value is not False]


def error_text_of(finished: subprocess.CompletedProcess[str]) -> str:
    return finished.stderr.strip().removeprefix("fractile: error: ").removeprefix("[ERROR] ") or \
        f"{COMMAND} ended with status {finished.returncode}"

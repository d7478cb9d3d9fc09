"""Compiles a source through the command's cache, and finds its kernels."""
import dataclasses
import errno
import fcntl
import operator
import os
import re
import sys
import weakref
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from . import _bridge, _device
from ._arguments import Parameter
from ._errors import CompileError
from ._installation import error_text_of, run_command
from ._kernel import Kernel

PathLike = str | os.PathLike[str]

DEFAULT_ARCH = 3510
_QUALIFIED_NAME = re.compile(r"(?:::)?(\w+(?:::\w+)*)")


@dataclasses.dataclass(frozen=True)
class Recipe:
    """All that a compilation needs. It stays the same if the program changes its folder."""

    source: Path
    target: _device.Target
    flags: tuple[str, ...]
    folder: str


def definition_of(name: str, value: object) -> str:
    if not isinstance(name, str) or not name.isidentifier():
        raise ValueError(f"got {name!r} for the name of a macro")
    return name if value is None else f"{name}={int(value) if isinstance(value, bool) else value}"


def recipe_for(source: PathLike, arch: int, defines: Mapping[str, object] | None,
               include: PathLike | Iterable[PathLike], flags: Iterable[str], check: bool, trap_nan: bool) -> Recipe:
    if not os.path.isfile(source):
        raise FileNotFoundError(errno.ENOENT, "there is no such source file", os.fspath(source))
    if isinstance(flags, str):
        raise TypeError(f"flags got the string {flags!r}; it takes a list of words")
    if not hasattr(arch, "__index__"):
        raise TypeError(f"arch got {arch!r}; it takes a number, such as {DEFAULT_ARCH}")
    if not 0 <= arch < 2**32:
        raise ValueError(f"arch got {arch}; it takes the number of an architecture, such as {DEFAULT_ARCH}")
    target = _device.Target(operator.index(arch), bool(check), bool(trap_nan))
    _device.give_back(_device.borrow(target))  # refuses now what a launch would
    folders = [include] if isinstance(include, (str, os.PathLike)) else include
    words = [word for folder in folders for word in ("-I", os.path.abspath(folder))]
    words += [word for item in (defines or {}).items() for word in ("-D", definition_of(*item))]
    return Recipe(Path(source).absolute(), target, (*words, *map(os.fspath, flags)), os.getcwd())


class Library:
    """A file of the cache. While this lives, a shared lock on its folder keeps the file there."""

    def __init__(self, recipe: Recipe, instance: str | None = None) -> None:
        __tracebackhide__ = True
        options = ["--arch", str(recipe.target.arch), *([f"--instance={instance}"] if instance else [])]
        for _ in range(3):  # another build may trim the cache before the lock is taken
            finished = run_command("module", str(recipe.source), *options, "--", *recipe.flags, folder=recipe.folder)
            if finished.returncode != 0:
                raise CompileError(error_text_of(finished).removesuffix("\nfractile: error: compilation failed"))
            print(finished.stderr, end="", file=sys.stderr)
            self.path = Path(finished.stdout.splitlines()[-1])
            if self._lock():
                return
        raise CompileError(f"{self.path} was removed as soon as it was built; raise FRACTILE_CACHE_MIB")

    def _lock(self) -> bool:
        try:
            folder = os.open(self.path.parent, os.O_RDONLY)
        except FileNotFoundError:
            return False
        weakref.finalize(self, os.close, folder)
        fcntl.flock(folder, fcntl.LOCK_SH)
        return self.path.exists()

    def open(self) -> list[dict[str, Any]]:
        """Loads it, and describes its kernels in the order of the source."""
        return list(reversed(_bridge.open_module(os.fsencode(self.path))))


class Module:
    """The kernels of one source. Each that is no template is an attribute."""

    def __init__(self, recipe: Recipe, library: Library) -> None:
        self._recipe = recipe
        self._listed = library.open()
        # The first of several overloads has an address, since it was listed before the others were declared.
        counts = Counter(entry["name"] for entry in self._listed)
        self._kernels = {entry["name"]: self._kernel_of(entry["name"], entry, [entry], library)
                         for entry in self._listed if entry["address"] and counts[entry["name"]] == 1}

    def __repr__(self) -> str:
        return f"<fractile.Module {self._recipe.source.name} for {self._recipe.target.arch}: {self._names()}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process loads it again, from the cache."""
        return _module_from, (self._recipe,)

    def __dir__(self) -> list[str]:
        names = (entry["name"].rpartition("::")[2] for entry in self._listed if entry["address"])
        return list({*super().__dir__(), *names})

    def __getattr__(self, name: str) -> Kernel:
        if name.startswith("__") or "_listed" not in vars(self):
            raise AttributeError(name)
        try:
            kernel = vars(self)[name] = self.kernel(name)
        except ValueError as error:
            raise AttributeError(str(error)) from None
        return kernel

    def kernel(self, name: str) -> Kernel:
        """The kernel that C++ would call so, as in "Add<half, 128>". Namespaces may be left out if that is clear.

        An instance of a template is compiled when it is first asked for.
        """
        __tracebackhide__ = True
        name = name.strip()
        if name in self._kernels:
            return self._kernels[name]
        for word in _QUALIFIED_NAME.finditer(name):
            if full := self._full_name(word[1]):
                break
        else:
            raise ValueError(f"{self._recipe.source.name} has no kernel {name!r}; it has {self._names()}")
        if word[0] == name:
            if full not in self._kernels:
                raise ValueError(f"{name} is a template, or is overloaded; name one kernel, as in "
                                 f"kernel(\"{name}<half, 128>\") or kernel(\"(void (*)(float*, int)) {name}\")")
            return self._kernels[full]

        # With its full name, a kernel called Add is apart from the call that `using namespace AscendC` brings.
        library = Library(self._recipe, f"{name[:word.start()]}::{full}{name[word.end():]}")
        instance = next(entry for entry in library.open() if not entry["name"])
        if not instance["address"]:
            raise ValueError(f"{name!r} is no kernel")
        declarations = [entry for entry in self._listed if entry["name"] == full]
        return self._kernels.setdefault(name, self._kernel_of(name, instance, declarations, library))

    def _names(self) -> str:
        return ", ".join(dict.fromkeys(entry["name"] for entry in self._listed)) or "no __global__ function"

    def _full_name(self, name: str) -> str | None:
        found = sorted({entry["name"] for entry in self._listed if f"::{entry['name']}".endswith(f"::{name}")})
        if len(found) > 1 and name not in found:
            raise ValueError(f"{name} may mean {' or '.join(found)}; name one, as in kernel(\"{found[0]}\")")
        return name if name in found else found[0] if found else None

    def _kernel_of(self, name: str, entry: dict[str, Any], declarations: list[dict[str, Any]],
                   library: Library) -> Kernel:
        """The compiler tells the types and the source the names, which a pack or overloads may leave unclear."""
        types = entry["parameters"]
        lists = {tuple(declaration["parameter_names"].split(",")) for declaration in declarations}
        fitting = [names for names in lists if len(names) == len(types)]
        names = fitting[0] if len(fitting) == 1 else ("",) * len(types)
        parameters = list(map(Parameter, names, types))
        return Kernel(name, parameters, entry["address"], self._recipe.target, library, self.kernel)


def _module_from(recipe: Recipe) -> Module:
    __tracebackhide__ = True
    return Module(recipe, Library(recipe))


def load(source: PathLike, *, arch: int = DEFAULT_ARCH, defines: Mapping[str, object] | None = None,
         include: PathLike | Iterable[PathLike] = (), flags: Iterable[str] = (), check: bool = True,
         trap_nan: bool = False) -> Module:
    """Compiles a source, unless the cache has it. Raises CompileError if it cannot.

    `defines` are macros, `include` the folders of headers, and `flags` further options of `fractile c++`. With
    `check=False`, launches skip the checks for races and unwritten data. With `trap_nan=True`, the first instruction
    that makes a NaN or an infinity from finite operands is an error.
    """
    __tracebackhide__ = True
    return _module_from(recipe_for(source, arch, defines, include, flags, check, trap_nan))

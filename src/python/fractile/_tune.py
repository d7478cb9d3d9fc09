"""Ranks the values of macros, or the built-in GEMM kernels, by their estimated time on a device."""
import csv
import dataclasses
import html
import itertools
import math
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, overload

from ._errors import CompileError, KernelError, TuningError
from ._installation import BAD_INPUT, error_text_of, flags_of, run_command
from ._module import DEFAULT_ARCH, Library, Module, PathLike, Recipe, definition_of, recipe_for
from ._profile import profile

_TIME_COLUMN = "task_duration(us)"

Run = Callable[[Module, dict[str, Any]], object]


@dataclasses.dataclass(frozen=True)
class Trial:
    """One combination. If it is dropped it has no time, and `dropped` says why."""

    parameters: dict[str, Any]
    microseconds: float | None
    dropped: str | None = None


class Tuning(Sequence[Trial]):
    """The trials, fastest first, and then those that are dropped."""

    def __init__(self, trials: Iterable[Trial]) -> None:
        self._trials = sorted(trials, key=lambda trial: math.inf if trial.microseconds is None else trial.microseconds)
        if not self._trials or self._trials[0].dropped:
            raise TuningError(f"every combination was dropped\n{self}" if self._trials else "there is nothing to try")

    @property
    def best(self) -> Trial:
        return self._trials[0]

    def __len__(self) -> int:
        return len(self._trials)

    @overload
    def __getitem__(self, index: int) -> Trial: ...

    @overload
    def __getitem__(self, index: slice) -> list[Trial]: ...

    def __getitem__(self, index: int | slice) -> Trial | list[Trial]:
        return self._trials[index]

    def __repr__(self) -> str:
        lines = ["estimated us  parameters"]
        for trial in self._trials:
            values = " ".join(f"{name}={value}" for name, value in trial.parameters.items())
            lines.append(f"{'dropped':>12}  {values}: {trial.dropped}" if trial.dropped else
                         f"{trial.microseconds:12.3f}  {values}")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"


def tune(source: PathLike, parameters: Mapping[str, Iterable[object]], run: Run | None = None, *,
         arguments: Iterable[object] = (), arch: int = DEFAULT_ARCH, defines: Mapping[str, object] | None = None,
         include: PathLike | Iterable[PathLike] = (), flags: Iterable[str] = ()) -> Tuning:
    """Compiles the source with each combination of the macros in `parameters`, runs it checked, and ranks them.

    `run(module, values)` launches the kernels, and may assert that their results are right. Without it the source is a
    whole program, which `fractile tune` runs with `arguments`. Raises TuningError if every combination is dropped.
    """
    choices = {name: list(values) for name, values in parameters.items() if not isinstance(values, str)}
    for name, given in parameters.items():
        if not choices.get(name):
            raise ValueError(f"parameters got {given!r} for {name}; it takes a list of values")
        if name in (defines or {}):
            raise ValueError(f"defines and parameters both give {name}; leave it out of defines")
    words = [str(argument) for argument in arguments]
    if run is not None and words:
        raise ValueError("arguments are for a program's main, and do not go with run")
    recipe = recipe_for(source, arch, defines, include, flags, check=True, trap_nan=False)
    return Tuning(_tune_program(recipe, choices, words) if run is None else _tune_kernels(recipe, choices, run))


def tune_gemm(m: int, n: int, k: int, *, kernels: str | None = None, arch: int = DEFAULT_ARCH,
              **options: object) -> Tuning:
    """Ranks the built-in GEMM operations. `options` are further flags of `fractile tune`, such as l1_m="32-64".

    The parameters of a trial are the columns of the tuner's CSV file, as text.
    """
    trials = []
    for row in _rows_from_command(flags_of({"m": m, "n": n, "k": k, "kernels": kernels, "arch": arch, **options})):
        time = float(row.pop(_TIME_COLUMN))
        trials.append(Trial(row, time) if time else Trial(row, None, "it cannot run on this shape"))
    return Tuning(trials)


def _rows_from_command(words: list[str], arguments: Sequence[str] = ()) -> list[dict[str, str]]:
    with tempfile.TemporaryDirectory(prefix="fractile-") as folder:
        output = Path(folder, "results.csv")
        finished = run_command("tune", *words, f"--output={output}", *(["--", *arguments] if arguments else []))
        if finished.returncode == BAD_INPUT:
            raise ValueError(error_text_of(finished))
        if finished.returncode != 0:
            raise TuningError(f"{error_text_of(finished)}\n{finished.stdout[-4000:]}")
        with output.open(encoding="utf-8", errors="replace", newline="") as file:
            return list(csv.DictReader(file))


def _tune_program(recipe: Recipe, choices: dict[str, list[object]], arguments: list[str]) -> Iterator[Trial]:
    by_text = {name: {definition_of(name, value).partition("=")[2].strip(): value for value in values}
               for name, values in choices.items()}
    words = [str(recipe.source), f"--arch={recipe.target.arch}", *recipe.flags]
    for name, texts in by_text.items():
        words += ["--param", f"{name}={','.join(texts)}"]
    for row in _rows_from_command(words, arguments):
        # The tuner puts a quote before a cell that a spreadsheet would take for a formula.
        values = {name: texts[row[name] if row[name] in texts else row[name][1:]] for name, texts in by_text.items()}
        yield Trial(values, None, row["dropped"]) if row["dropped"] else Trial(values, float(row[_TIME_COLUMN]))


def _tune_kernels(common: Recipe, choices: dict[str, list[object]], run: Run) -> Iterator[Trial]:
    """Builds go on in the background, a few ahead, and `run` is called on this thread."""
    ahead = len(os.sched_getaffinity(0))
    builds: list[tuple[dict[str, Any], Recipe, Future[Library]]] = []
    with ThreadPoolExecutor(ahead) as pool:
        for combination in itertools.product(*choices.values()):
            values = dict(zip(choices, combination))
            macros = [f"-D{definition_of(*item)}" for item in values.items()]
            recipe = dataclasses.replace(common, flags=(*common.flags, *macros))
            builds.append((values, recipe, pool.submit(Library, recipe)))
            if len(builds) == ahead:
                yield _try(*builds.pop(0), run)
        while builds:
            yield _try(*builds.pop(0), run)


def _try(values: dict[str, Any], recipe: Recipe, build: Future[Library], run: Run) -> Trial:
    try:
        with profile() as estimate:
            run(Module(recipe, build.result()), dict(values))
    except CompileError as error:
        lines = str(error).splitlines()
        reason = next((line for line in lines if "error" in line), lines[0])
        return Trial(values, None, f"it does not compile: {reason}")
    except KernelError as error:
        first = next(finding for finding in error.findings if finding.level == "error")
        return Trial(values, None, str(first).partition("\n")[0])
    except AssertionError as error:
        return Trial(values, None, "an assertion fails: " + str(error).strip().partition("\n")[0])
    return Trial(values, estimate.microseconds) if estimate.launches else Trial(values, None, "it launches no kernel")

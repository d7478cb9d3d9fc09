"""Kernels, and their launches."""
import operator
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NoReturn, SupportsIndex

from . import _bridge, _device, _profile
from ._arguments import Parameter, bind, label_of, pack
from ._errors import Finding, KernelError, KernelWarning, Note

_MOST_BLOCKS = 2**32 - 1  # that fits the C call; the device itself reports a count above 65535


def _finding_from(fields: dict[str, Any]) -> Finding:
    fields["notes"] = tuple(Note(**note) for note in fields["notes"])
    return Finding(**fields)


def _flush_output() -> None:
    """A kernel writes to the process's output directly, so what Python has buffered must go first."""
    try:
        sys.stdout.flush()
    except (AttributeError, OSError, ValueError):  # there is none, or it is closed
        pass


class Kernel:
    """A `__global__` function. `kernel[blocks](arguments)` launches it."""

    def __init__(self, name: str, parameters: Sequence[Parameter], address: int, target: _device.Target,
                 library: object, find: Callable[[str], "Kernel"]) -> None:
        self.name = name
        self.parameters = tuple(parameters)
        self._address = address
        self._target = target
        self._library = library  # the cache keeps the file, and so its source lines, while this lives
        self._find = find

    def __reduce__(self) -> tuple[Any, ...]:
        """Its address means nothing in another process."""
        return self._find, (self.name,)

    def __repr__(self) -> str:
        return f"<fractile.Kernel {self.name}({', '.join(map(repr, self.parameters))})>"

    def __getitem__(self, blocks: SupportsIndex | tuple[SupportsIndex]) -> "Launch":
        given: Any = blocks[0] if isinstance(blocks, tuple) and len(blocks) == 1 else blocks
        try:
            count = operator.index(given)
        except TypeError:
            raise TypeError(f"{self.name}[...] got {blocks!r}; it takes one integer, the number of blocks") from None
        if not 1 <= count <= _MOST_BLOCKS:
            raise ValueError(f"{self.name}[...] got {count}, which is no number of blocks; it takes 1 to 65535")
        return Launch(self, count)

    def __call__(self, *arguments: object, **named: object) -> NoReturn:
        raise TypeError(f"{self.name} needs a number of blocks, as in {self.name}[8](...)")


class Launch:
    """A kernel with its number of blocks. It may be called many times, and from several threads at once."""

    __slots__ = ("kernel", "blocks")

    def __init__(self, kernel: Kernel, blocks: int) -> None:
        self.kernel = kernel
        self.blocks = blocks

    def __repr__(self) -> str:
        return f"<fractile.Launch {self.kernel.name}[{self.blocks}]>"

    def __call__(self, /, *arguments: object, **named: object) -> None:
        """Runs the kernel to its end. Raises KernelError for an error finding."""
        __tracebackhide__ = True  # pytest then shows the user's call
        self._run(arguments, named)

    def profile(self, /, *arguments: object, **named: object) -> _profile.Profile:
        """Runs the kernel as a call does, and estimates its time on a device."""
        __tracebackhide__ = True
        with _profile.profile() as result:
            self._run(arguments, named)
        return result

    def _run(self, arguments: Sequence[object], named: dict[str, object]) -> None:
        __tracebackhide__ = True
        kernel = self.kernel
        parameters = kernel.parameters
        try:
            if named or len(arguments) != len(parameters):
                arguments = bind(parameters, arguments, named)
            table, values, arrays = pack(parameters, arguments)
        except (TypeError, ValueError) as error:
            raise type(error)(f"{kernel.name}: {error}") from None

        profiled = _profile.device_for(kernel._target)
        device = profiled or _device.borrow(kernel._target)
        _flush_output()
        try:
            outcome = _bridge.launch(device.handle, kernel._address, self.blocks, table, len(parameters), values)
            while outcome is False:  # between these calls the handlers of signals run, and may raise
                outcome = _bridge.await_launch(device.handle)
        except BaseException as interruption:
            if found := _bridge.halt(device.handle):
                raise interruption from KernelError(map(_finding_from, found))
            raise
        for array in arrays:
            if array.after_launch is not None:
                array.after_launch()
        if outcome is None:
            if profiled is None:
                _device.give_back(device)
            return
        del device  # a traceback would keep it, and all its memory

        findings = list(map(_finding_from, outcome["findings"]))
        if any(finding.level == "error" for finding in findings):
            raise KernelError(findings)
        for finding in findings:
            warnings.warn(KernelWarning(finding), stacklevel=3)
        if (index := outcome["changed_read_only"]) is not None:
            raise ValueError(f"{kernel.name}: {label_of(parameters, index)} is read-only, and the kernel changed it; "
                             "pass a writable array")

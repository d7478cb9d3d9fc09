"""The layout algebra. Each operation is the calculator's, and each picture is that of `fractile layout show`."""
import ast
import ctypes
import operator
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, SupportsIndex, Union

from . import _bridge
from ._errors import LayoutError
from ._installation import REFUSED, error_text_of, flags_of, run_command

IntTuple = Union[int, tuple["IntTuple", ...]]
Coordinate = Union[int, None, tuple["Coordinate", ...]]  # None marks a mode, as `_` does in C++
Tiler = Union["Layout", str, IntTuple, Sequence["Tiler"]]


def _text_of(value: object) -> str:
    if isinstance(value, (Layout, str)):
        if "\0" in str(value):
            raise ValueError(f"got {value!r}, which has a zero byte")
        return str(value)
    if value is None:
        return "_"
    if isinstance(value, (tuple, list)):
        entries = ",".join(map(_text_of, value))
        return f"[{entries}]" if ":" in entries else f"({entries})"  # a tiler that holds layouts is a list
    if isinstance(value, SupportsIndex):
        return str(operator.index(value))
    raise TypeError(f"got {value!r}; the algebra takes layouts, integers and tuples of them")


def _numbers_in(text: str) -> IntTuple:
    numbers: IntTuple = ast.literal_eval(text.replace(")", ",)"))
    return numbers


def _calculate(operation: str, *operands: object) -> str:
    words = [_text_of(operand).encode() for operand in operands]
    return str(_bridge.calculate(operation.encode(), (ctypes.c_char_p * len(words))(*words), len(words)))


def _layout(operation: str, *operands: object) -> "Layout":
    return Layout(_calculate(operation, *operands))


def _layout_and_offset(operation: str, *operands: object) -> tuple["Layout", int]:
    layout, offset = _calculate(operation, *operands).split(" at ")
    return Layout(layout), int(offset)


def _given(*operands: object) -> list[object]:
    return [operand for operand in operands if operand is not None]


def _command(*words: str, **options: object) -> str:
    finished = run_command("layout", *words, *flags_of(options, _text_of))
    if finished.returncode != 0:
        raise (LayoutError if finished.returncode == REFUSED else ValueError)(error_text_of(finished))
    return finished.stdout.rstrip("\n")


class Picture:
    """A drawn layout: a grid of text in a terminal, and a picture in a notebook."""

    def __init__(self, layout: "Layout", options: dict[str, object]) -> None:
        self._layout = str(layout)
        self._options = options
        self._text = _command("show", self._layout, color="never", **options)

    @property
    def svg(self) -> str:
        with tempfile.TemporaryDirectory(prefix="fractile-") as folder:
            file = Path(folder, "layout.svg")
            _command("show", self._layout, svg=str(file), **self._options)
            return file.read_text("utf-8")

    def __repr__(self) -> str:
        return self._text

    def _repr_svg_(self) -> str:
        return self.svg


class Layout:
    """A function from coordinates to offsets: Layout((4, 8), (8, 1)), or Layout("(4,8):(8,1)").

    A shape alone gives compact strides, with the first mode fastest. An operation that the algebra refuses raises
    LayoutError.
    """

    __slots__ = ("_text",)

    def __init__(self, shape: Union[IntTuple, str, "Layout"], stride: IntTuple | None = None) -> None:
        text = _text_of(shape) if stride is None else f"{_text_of(shape)}:{_text_of(stride)}"
        self._text: str = _bridge.read_layout(text.encode()) if ":" in text else _calculate("make_ordered_layout", text)

    @staticmethod
    def frame(pattern: str, *extents: int, dtype: str | None = None, c0: int | None = None) -> "Layout":
        """What MakeFrameLayout gives, as in Layout.frame("NZ", 32, 48, dtype="fp16")."""
        return Layout(_command("frame", pattern, *map(_text_of, extents), dtype=dtype, c0=c0))

    @staticmethod
    def make_ordered_layout(shape: IntTuple, order: IntTuple | None = None) -> "Layout":
        return _layout("make_ordered_layout", ":".join(map(_text_of, _given(shape, order))))

    @staticmethod
    def domain_distribute(shape: IntTuple, count: int) -> "Layout":
        return _layout("domain_distribute", shape, count)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Layout({self.shape}, {self.stride})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layout) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __call__(self, *coordinate: IntTuple) -> int:
        """The offset at an index, or at a coordinate."""
        return int(_calculate("crd2idx", coordinate[0] if len(coordinate) == 1 else coordinate, self))

    def __getitem__(self, mode: int) -> "Layout":
        shape: Any = self.shape
        stride: Any = self.stride
        return Layout(shape[mode], stride[mode]) if isinstance(shape, tuple) else [self][mode]

    def show(self, *, tile: Tiler | None = None, partition: "Layout | None" = None,
             swizzle: tuple[int, int, int] | None = None, banks: bool = False, dtype: str | None = None,
             arch: int | None = None, address: int | None = None, access: Tiler | None = None) -> Picture:
        """Draws it with the options of `fractile layout show`."""
        return Picture(self, {"tile": tile, "partition": partition, "swizzle": swizzle and _text_of(swizzle)[1:-1],
                              "banks": banks, "dtype": dtype, "arch": arch, "address": address, "access": access})

    def _repr_svg_(self) -> str | None:
        try:
            return self.show().svg
        except ValueError:  # too large to draw, so a notebook shows its text
            return None

    @property
    def shape(self) -> IntTuple:
        return _numbers_in(self._text.partition(":")[0])

    @property
    def stride(self) -> IntTuple:
        return _numbers_in(self._text.partition(":")[2])

    @property
    def rank(self) -> int:
        return int(_calculate("rank", self))

    @property
    def size(self) -> int:
        return int(_calculate("size", self))

    @property
    def cosize(self) -> int:
        return int(_calculate("cosize", self))

    @property
    def max_alignment(self) -> int:
        return int(_calculate("max_alignment", self))

    @property
    def is_injective(self) -> bool:
        return _calculate("is_injective", self) == "true"

    @property
    def is_compact(self) -> bool:
        return _calculate("is_compact", self) == "true"

    def is_congruent(self, other: "Layout") -> bool:
        return _calculate("is_congruent", self, other) == "true"

    def max_common_vector(self, other: "Layout") -> int:
        return int(_calculate("max_common_vector", self, other))

    def idx2crd(self, offset: int) -> IntTuple:
        """The coordinate that has this offset."""
        return _numbers_in(_calculate("idx2crd", offset, self))

    def flatten(self) -> "Layout":
        return _layout("flatten", self)

    def filter_zeros(self) -> "Layout":
        return _layout("filter_zeros", self)

    def nullspace(self) -> "Layout":
        return _layout("nullspace", self)

    def right_inverse(self) -> "Layout":
        return _layout("right_inverse", self)

    def left_inverse(self) -> "Layout":
        return _layout("left_inverse", self)

    def make_layout_like(self) -> "Layout":
        return _layout("make_layout_like", self)

    def coalesce(self, profile: IntTuple | None = None) -> "Layout":
        return _layout("coalesce", self, *_given(profile))

    def filter(self, profile: IntTuple | None = None) -> "Layout":
        return _layout("filter", self, *_given(profile))

    def complement(self, size: int = 1) -> "Layout":
        return _layout("complement", self, size)

    def composition(self, tiler: Tiler) -> "Layout":
        return _layout("composition", self, tiler)

    def logical_divide(self, tiler: Tiler) -> "Layout":
        return _layout("logical_divide", self, tiler)

    def zipped_divide(self, tiler: Tiler) -> "Layout":
        return _layout("zipped_divide", self, tiler)

    def tiled_divide(self, tiler: Tiler) -> "Layout":
        return _layout("tiled_divide", self, tiler)

    def flat_divide(self, tiler: Tiler) -> "Layout":
        return _layout("flat_divide", self, tiler)

    def logical_product(self, tiler: Tiler) -> "Layout":
        return _layout("logical_product", self, tiler)

    def zipped_product(self, tiler: Tiler) -> "Layout":
        return _layout("zipped_product", self, tiler)

    def tiled_product(self, tiler: Tiler) -> "Layout":
        return _layout("tiled_product", self, tiler)

    def flat_product(self, tiler: Tiler) -> "Layout":
        return _layout("flat_product", self, tiler)

    def blocked_product(self, other: "Layout") -> "Layout":
        return _layout("blocked_product", self, other)

    def raked_product(self, other: "Layout") -> "Layout":
        return _layout("raked_product", self, other)

    def max_common_layout(self, other: "Layout") -> "Layout":
        return _layout("max_common_layout", self, other)

    def append(self, other: "Layout") -> "Layout":
        return _layout("append", self, other)

    def prepend(self, other: "Layout") -> "Layout":
        return _layout("prepend", self, other)

    def tile_to_shape(self, shape: IntTuple, order: IntTuple | None = None) -> "Layout":
        return _layout("tile_to_shape", self, ":".join(map(_text_of, _given(shape, order))))

    def upcast(self, factor: int) -> "Layout":
        return _layout("upcast", self, factor)

    def downcast(self, factor: int) -> "Layout":
        return _layout("downcast", self, factor)

    def replace(self, mode: int, other: "Layout") -> "Layout":
        return _layout("replace", self, mode, other)

    def group(self, begin: int, end: int) -> "Layout":
        return _layout("group", self, begin, end)

    def take(self, begin: int, end: int) -> "Layout":
        return _layout("take", self, begin, end)

    def dice(self, coordinate: Coordinate) -> "Layout":
        return _layout("dice", coordinate, self)

    def slice(self, coordinate: Coordinate) -> tuple["Layout", int]:
        """The modes that are marked with None, and the offset at which they start."""
        return _layout_and_offset("slice", coordinate, self)

    def local_tile(self, tiler: Tiler, coordinate: IntTuple) -> tuple["Layout", int]:
        """One tile, and its offset."""
        return _layout_and_offset("local_tile", self, tiler, coordinate)

    def local_partition(self, workers: "Layout", worker: int) -> tuple["Layout", int]:
        """One worker's share, and its offset."""
        return _layout_and_offset("local_partition", self, workers, worker)

"""Plans the tiling that a kernel with a Matmul object takes."""
import ctypes
import json

from . import _bridge
from ._installation import error_text_of, flags_of, run_command


class TCubeTiling(ctypes.Structure):
    """The struct of that name, to pass by value or through a pointer, or to put inside another ctypes.Structure."""

    _fields_ = [(name, ctypes.c_int32) for name in _bridge.tiling_fields()]

    def __repr__(self) -> str:
        values = {field[0]: getattr(self, field[0]) for field in self._fields_}
        return f"TCubeTiling({', '.join(f'{name}={value}' for name, value in values.items() if value)})"


def plan_tiling(m: int, n: int, k: int, *, A: str, B: str, C: str, **options: object) -> TCubeTiling:
    """What `fractile tiling plan` gives. `options` are its further flags, such as bias="fp32", mdl=True or base_k=64.

    Raises ValueError if there is no such tiling.
    """
    flags = {name.replace("_", "-"): value for name, value in options.items()}
    finished = run_command("tiling", "plan", *flags_of({"m": m, "n": n, "k": k, "A": A, "B": B, "C": C, **flags}))
    if finished.returncode != 0:
        raise ValueError(error_text_of(finished))
    return TCubeTiling(**json.loads(finished.stdout)["tiling"])

"""The functions of bridge.cpp. ctypes releases the GIL while one runs."""
import ctypes
import json
import re
import sys
from collections.abc import Callable
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_size_t, c_uint32, c_void_p
from pathlib import Path
from typing import Any

from ._errors import LayoutError
from ._installation import BRIDGE, CXX_LIBRARY


def _version_of(library: Path) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", library.resolve().name)] if library.exists() else []


# A process can load only one libstdc++. The packages of a conda environment need the environment's own, so that one is
# loaded first if it is newer than the system's.
_OF_ENVIRONMENT = Path(sys.base_prefix, "lib/libstdc++.so.6")
if _version_of(_OF_ENVIRONMENT) > _version_of(Path(CXX_LIBRARY)):
    ctypes.CDLL(str(_OF_ENVIRONMENT))

_LIBRARY = ctypes.CDLL(BRIDGE)
_EXCEPTIONS = {kind.__name__: kind for kind in (LayoutError, MemoryError, RuntimeError, ValueError)}


def _function(name: str, *parameters: Any) -> Callable[..., Any]:
    function = ctypes.CFUNCTYPE(c_char_p, *parameters)((f"fractile_{name}", _LIBRARY))

    def call(*arguments: Any) -> Any:
        text = function(*arguments)
        if text is None:
            return None
        answer = json.loads(text)
        if "raises" in answer:
            raise _EXCEPTIONS[answer["raises"]](answer["message"].rstrip())
        return answer["value"]

    return call


open_module = _function("open_module", c_char_p)
create_device = _function("create_device", c_uint32, c_bool, c_bool, c_char_p)
destroy_device = _function("destroy_device", c_void_p)
launch = _function("launch", c_void_p, c_void_p, c_uint32, c_char_p, c_size_t, c_char_p)
await_launch = _function("await", c_void_p)
halt = _function("halt", c_void_p)
finish_profile = _function("finish_profile", c_void_p)
encode = _function("encode", c_int, c_double)
tiling_fields = _function("tiling_fields")
read_layout = _function("read_layout", c_char_p)
calculate = _function("calculate", c_char_p, POINTER(c_char_p), c_size_t)

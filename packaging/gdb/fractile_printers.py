"""Teaches gdb to show layouts, tensors, the small number types and the core that has stopped."""

import math
import re
from typing import Any, Callable, Optional

import gdb

Text = Callable[[Any], str]

STATIC_INTEGER = re.compile(r"AscendC::Std::integral_constant<[^,]+, (-?\d+)\w*>$")
NIBBLES = re.compile(r"int4b_t|fp4x2")
MEMORY_OF_POSITION = "GM L1 L0A L1 L0B L1 Bias L0C GM UB UB UB L1 L1 FixBuffer FixBuffer".split()  # as in TPosition


def plain_type(gdb_type: Any) -> Any:
    return gdb_type.strip_typedefs().unqualified()


def last_name(entity: Any) -> str:
    return str(entity).rsplit("::", 1)[-1]


def bases(gdb_type: Any) -> list[Any]:
    return [field for field in gdb_type.fields() if field.is_base_class]


def entries_text(gdb_type: Any, value: Optional[Any]) -> list[str]:
    """The entries of a tuple or a layout. Static ones have no storage, and are read from their types."""
    storage = bases(gdb_type)[0]
    texts = []
    for entry in bases(storage.type):
        is_stored = value is not None and str(entry.type).endswith("false>")
        stored = value[storage][entry]["value"] if value is not None and is_stored else None
        texts.append(nested_text(plain_type(entry.type.template_argument(1)), stored))
    return texts


def nested_text(gdb_type: Any, value: Optional[Any]) -> str:
    if static := STATIC_INTEGER.match(str(gdb_type)):
        return "_" + static.group(1)
    if str(gdb_type).startswith("AscendC::Std::tuple<"):
        return "(" + ",".join(entries_text(gdb_type, value)) + ")"
    if value is None:
        return last_name(gdb_type)
    return str(int(value) if gdb_type.code == gdb.TYPE_CODE_INT else value)


def tuple_text(value: Any) -> str:
    return nested_text(plain_type(value.type), value)


def layout_text(value: Any) -> str:
    gdb_type = plain_type(value.type)
    if last_name(bases(gdb_type)[0].type) == "NoParts":
        return ":".join(nested_text(plain_type(gdb_type.template_argument(part)), None) for part in (0, 1))
    return ":".join(entries_text(gdb_type, value))


def current_core() -> Optional[Any]:
    try:
        core = gdb.parse_and_eval("fractile::detail::currentCore")
        return core.dereference() if int(core) != 0 else None
    except gdb.error:
        return None


def pointer_text(value: Any) -> str:
    """An on-chip pointer is shown as its byte offset, as on a device."""
    location = last_name(plain_type(value.type).template_argument(0))
    pointer = value["pointer_"]
    if plain_type(pointer.type).code != gdb.TYPE_CODE_PTR:
        return str(pointer)
    element = plain_type(plain_type(pointer.type).target())
    address = int(pointer)
    core = current_core()
    if location == "GM" or core is None:
        return f"{element} at {location} {address:#x}"
    buffers = core["buffers"]
    starts = [int(buffers[space]) for space in range(buffers.type.range()[1] + 1)]
    return f"{element} at {location}+{address - max(start for start in starts if start <= address)}"


def tensor_text(value: Any) -> str:
    return f"{value['engine_']['begin_']}, layout {value['layout_']}"


def global_tensor_text(value: Any) -> str:
    element = plain_type(value.type).template_argument(0)
    return f"{int(value['bufferSize_'])} x {element} at GM {int(value['address_']):#x}"


def local_tensor_text(value: Any) -> str:
    element = plain_type(value.type).template_argument(0)
    place = value["address_"]
    position = int(place["logicPos"])
    if position >= len(MEMORY_OF_POSITION):
        return f"{element} with no memory"
    bits = 4 if NIBBLES.search(str(element)) else 8 * element.sizeof
    count = (8 * int(place["dataLen"]) - 4 * int(place["oddLength"])) // bits
    return f"{count} x {element} at {MEMORY_OF_POSITION[position]}+{int(place['bufferAddr'])}"


def decode_float(code: int, exponent_bits: int, mantissa_bits: int, bias: int, largest: int) -> float:
    """Past the code `largest`, a zero mantissa is infinity and any other is NaN."""
    sign, magnitude = divmod(code, 1 << (exponent_bits + mantissa_bits))
    field, mantissa = divmod(magnitude, 1 << mantissa_bits)
    size = math.ldexp(mantissa + (min(field, 1) << mantissa_bits), max(field, 1) - bias - mantissa_bits)
    if magnitude > largest:
        size = math.nan if mantissa else math.inf
    return -size if sign else size


def decode_hifloat8(code: int) -> float:
    sign, magnitude = divmod(code, 0x80)
    if magnitude == 0:
        return math.nan if sign else 0.0
    group = magnitude >> 5
    if magnitude < 0x08:
        size = math.ldexp(1, magnitude - 23)
    elif group == 0:
        size = math.ldexp(1 + magnitude % 8 / 8, (0, 0, 1, -1)[magnitude >> 3])
    else:
        distance, mantissa = divmod(0x10 | magnitude & 0x0F, 1 << (4 - group))
        size = math.ldexp(1 + mantissa / (1 << (4 - group)), -distance if magnitude & 0x10 else distance)
    size = math.inf if magnitude == 0x6F else size
    return -size if sign else size


def number(decode: Callable[[int], float]) -> Text:
    return lambda value: f"{decode(int(value['bits'])):.6g}"


def pair(decode: Callable[[int], float]) -> Text:
    return lambda value: "{" + ", ".join(f"{decode(int(value['bits']) >> shift & 15):g}" for shift in (0, 4)) + "}"


def decode_int4(code: int) -> float:
    return ((code & 15) ^ 8) - 8


TEXTS: dict[str, Text] = {
    r"AscendC::Std::(tuple|integral_constant)<.*>": tuple_text,
    r"AscendC::(Te::)?Layout<.*>": layout_text,
    r"AscendC::Te::HardwareMemPtr<.*>": pointer_text,
    r"AscendC::(Local|Global)Tensor<AscendC::TensorAttribute<.*>": tensor_text,
    r"AscendC::GlobalTensor<[\w ]+>": global_tensor_text,
    r"AscendC::LocalTensor<[\w ]+>": local_tensor_text,
    r"half": number(lambda code: decode_float(code, 5, 10, 15, 0x7BFF)),
    r"bfloat16_t": number(lambda code: decode_float(code, 8, 7, 127, 0x7F7F)),
    r"fp8_e4m3fn_t|mx_fp8_e4m3_t": number(lambda code: decode_float(code, 4, 3, 7, 0x7E)),
    r"(mx_)?fp8_e5m2_t": number(lambda code: decode_float(code, 5, 2, 15, 0x7B)),
    r"fp8_e8m0_t": number(lambda code: math.nan if code == 0xFF else math.ldexp(1, code - 127)),
    r"hifloat8_t": number(decode_hifloat8),
    r"int4b_t": number(decode_int4),
    r"fp4x2_e2m1_t": pair(lambda code: decode_float(code, 2, 1, 1, 7)),
    r"fp4x2_e1m2_t": pair(lambda code: decode_float(code, 1, 2, 1, 7)),
    r"int4x2_t": pair(decode_int4),
}


class Printer:
    def __init__(self, text: Text, value: Any) -> None:
        self.text = text
        self.value = value

    def to_string(self) -> str:
        return self.text(self.value)


def find_printer(value: Any) -> Optional[Printer]:
    if plain_type(value.type).code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
        value = value.referenced_value()
    name = plain_type(value.type).tag or ""
    return next((Printer(text, value) for pattern, text in TEXTS.items() if re.fullmatch(pattern, name)), None)


def core_number(core: Any) -> int:
    return int(core["block"]) * int(core["subBlockCount"]) + int(core["subBlock"])


def announce_core(_event: Any) -> None:
    if (core := current_core()) is not None:
        kind = last_name(core["kind"]).lower()
        gdb.write(f"[{kind} core {core_number(core)}, block {core['block']} of {core['blockCount']}]\n")


class CoreFunction(gdb.Function):
    """The number of the current core, as from GetBlockIdx, or -1 in host code: break k.asc:40 if $core() == 3"""

    def invoke(self, *_arguments: Any) -> int:
        core = current_core()
        return -1 if core is None else core_number(core)


gdb.pretty_printers.append(find_printer)
gdb.events.stop.connect(announce_core)
CoreFunction("core")

// The table of elementwise high-level calls, as data.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fractile::highlevel::maths {

enum class Function : uint8_t {
#define FRACTILE_MATHS(Name, ...) Name,
#include <fractile/highlevel/maths/calls.def>
};

enum class Chips : uint8_t { Both, Only3510 };

// The element types of a call. RequireChipAndType in typed.hpp lists each set.
enum class Accepts : uint8_t {
    HalfOrFloat,
    WideFloats,
    OfSign,
    OfPower,
    OfXor,
    Integers,
    Numbers,
    NumbersAndBool,
    OfArange
};

enum class ScratchUse : uint8_t {
    None,
    Needed,
    ForHalf,  // needed for half, and none for float
    Optional, // a device may well need none, so any size is accepted; what is given is overwritten all the same
};

// Whether dst may be the source itself, and whether isReuseSource lets the call overwrite a source of float.
enum class SourceUse : uint8_t { Nothing, InPlace, Reuse, InPlaceAndReuse };

} // namespace fractile::highlevel::maths

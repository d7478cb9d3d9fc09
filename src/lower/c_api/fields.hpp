// What the lowerings of the C API share: the limits of fields, and pointers as the classic lowerings take them.
#pragma once

#include <algorithm>
#include <initializer_list>

#include <fractile/c_api/define.hpp>
#include <fractile/classic/view.hpp>

#include "device/cores/settings.hpp"
#include "lower/classic/operands.hpp"

namespace fractile::c_api {

using classic::ChipHas;
using classic::MaxOfBits;
using classic::RejectUnset;

struct Field {
    const char* name;
    int64_t value;
    int64_t most;
    int64_t least = 0;
};

// A finding, and false, unless each is within its limits.
inline bool Fit(const char* call, std::initializer_list<Field> fields)
{
    return std::ranges::all_of(
        fields, [&](const Field& field) { return InRange(call, field.name, field.value, field.least, field.most); });
}

// No value depends on a hint, but it must be one that exists.
inline bool IsHint(const char* call, const char* name, CacheHint hint)
{
    return EnumSet<int64_t>{0, 1, 2, 4, 5, 6}.Has(hint.value) ||
           Reject("{}: {} is {}; it must be 0, 1, 2, 4, 5 or 6", call, name, hint.value);
}

// The hints from 4 on do not allocate.
inline isa::Address HintedAddress(const void* pointer, CacheHint hint)
{
    isa::Address address = AddressOf(Space::GM, pointer);
    address.bypass = hint.value >= 4 ? isa::L2Bypass::Both : isa::L2Bypass::None;
    return address;
}

inline classic::View ViewOf(Space space, Pointer pointer)
{
    return {AddressOf(space, pointer.address), 0, BitsOf(pointer.type), pointer.type, UsualPositionOf(space)};
}

} // namespace fractile::c_api

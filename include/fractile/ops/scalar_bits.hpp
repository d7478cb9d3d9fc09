// A scalar operand as an instruction carries it.
#pragma once

#include <cstdint>

namespace fractile::detail {

template <class Element>
uint64_t ScalarBits(const Element& value)
{
    static_assert(sizeof(Element) <= sizeof(uint64_t), "a fill or pad value must have at most 64 bits");
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof(Element) < sizeof bits ? sizeof(Element) : sizeof bits);
    return bits;
}

} // namespace fractile::detail

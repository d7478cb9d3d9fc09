// The bits of one element of a packed array. Elements are 4, 8, 16, 32 or 64 bits wide.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include <fractile/isa/operands.hpp>
#include <fractile/numeric/codec.hpp>

namespace fractile::units {

inline uint64_t ReadElement(const uint8_t* array, uint64_t index, uint32_t bits)
{
    if (bits == 4) {
        return array[index / 2] >> (index % 2 * 4) & 0xF;
    }
    uint64_t element = 0;
    std::memcpy(&element, array + index * (bits / 8), bits / 8);
    return element;
}

inline void WriteElement(uint8_t* array, uint64_t index, uint32_t bits, uint64_t element)
{
    if (bits == 4) {
        const uint32_t shift = index % 2 * 4;
        array[index / 2] = (array[index / 2] & ~(0xF << shift)) | (element & 0xF) << shift;
    } else {
        std::memcpy(array + index * (bits / 8), &element, bits / 8);
    }
}

// The low `bits` of an element, repeated through 64 bits.
constexpr uint64_t Repeated(uint64_t element, uint32_t bits)
{
    for (; bits != 0 && bits < 64; bits *= 2) {
        element = (element & ((uint64_t{1} << bits) - 1)) | element << bits;
    }
    return element;
}

// The value of each byte in a float type of at most 8 bits.
template <DataType kType>
inline constexpr std::array<float, 256> kValuesOf = [] {
    std::array<float, 256> values = {};
    for (uint32_t code = 0; code < values.size(); ++code) {
        values[code] = Decode(kType, code);
    }
    return values;
}();

} // namespace fractile::units

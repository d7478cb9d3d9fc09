// What the static_asserts of the high-level calls ask about element types.
#pragma once

#include <fractile/vector/memory/typed.hpp>

namespace fractile::highlevel {

// kIsAmong<T, half, float>. As in the table of vector calls, it compares DataTypes, so it sees through a TensorTrait.
template <class Element, class... Listed>
inline constexpr bool kIsAmong = ((kDataTypeOf<Element> == kDataTypeOf<Listed>) || ...);

template <class Element>
inline constexpr bool kIsHalfOrFloat = kIsAmong<Element, half, float>;

template <class Element>
inline constexpr bool kIsWideFloat = kIsAmong<Element, half, bfloat16_t, float>;

// Of 8 to 64 bits.
template <class Element>
inline constexpr bool kIsInteger =
    kIsAmong<Element, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>;

template <class Element>
inline constexpr bool kIsOrdinaryNumber = kIsWideFloat<Element> || kIsInteger<Element>;

} // namespace fractile::highlevel

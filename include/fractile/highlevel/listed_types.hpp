// For the static_asserts of the calls that reduce, sort, rearrange and filter.
#pragma once

#include <fractile/vector/memory/typed.hpp>

namespace fractile::highlevel::shaping {

// kIsListed<T, half, float>. It sees through a TensorTrait.
template <class Element, class... Listed>
inline constexpr bool kIsListed = ((kDataTypeOf<Element> == kDataTypeOf<Listed>) || ...);

template <class Element>
inline constexpr bool kIsOrdinaryNumber = kIsListed<Element, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t,
                                                    int64_t, uint64_t, half, bfloat16_t, float>;

} // namespace fractile::highlevel::shaping

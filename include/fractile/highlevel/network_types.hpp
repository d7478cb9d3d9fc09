// What the softmaxes, the norms and the quantisers ask about their element types and their chip.
#pragma once

#include <fractile/highlevel/scratch.hpp>
#include <fractile/vector/memory/typed.hpp>

namespace fractile::highlevel::networks {

using classic::View;

template <class Element, class... Allowed>
inline constexpr bool kIsAmong = (std::is_same_v<Element, Allowed> || ...);

template <class Element>
inline constexpr bool kIsHalfOrFloat = kIsAmong<Element, half, float>;

template <class Element>
inline constexpr bool kIsWideFloat = kIsAmong<Element, half, bfloat16_t, float>;

} // namespace fractile::highlevel::networks

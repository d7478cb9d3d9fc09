// Shapes, strides, coordinates and tilers. All four are tuples.
#pragma once

#include <fractile/layout/nested.hpp>

namespace AscendC::Te {

template <class... Ts>
using Shape = Std::tuple<Ts...>;
template <class... Ts>
using Stride = Std::tuple<Ts...>;
template <class... Ts>
using Coord = Std::tuple<Ts...>;
template <class... Ts>
using Tile = Std::tuple<Ts...>;

template <class... Extents>
constexpr Shape<Extents...> MakeShape(const Extents&... extents)
{
    constexpr bool integers = sizeof...(Extents) != 0 && fractile::detail::kHoldsIntegers<Shape<Extents...>>;
    static_assert(integers, "MakeShape: the arguments must be one or more integers or tuples of integers");
    static_assert(!integers || !(Std::is_same_v<Extents, _0> || ...), "MakeShape: a static extent must be at least 1");
    return Shape<Extents...>(extents...);
}

template <class... Steps>
constexpr Stride<Steps...> MakeStride(const Steps&... steps)
{
    static_assert(sizeof...(Steps) != 0 && fractile::detail::kHoldsIntegers<Stride<Steps...>>,
                  "MakeStride: the arguments must be one or more integers or tuples of integers");
    return Stride<Steps...>(steps...);
}

// Entries are not checked here, since the marks of Squeeze and the layouts of a tiler are made this way too.
template <class... Positions>
constexpr Coord<Positions...> MakeCoord(const Positions&... positions)
{
    static_assert(sizeof...(Positions) != 0, "MakeCoord: needs one or more arguments");
    return Coord<Positions...>(positions...);
}

template <class... Entries>
constexpr Tile<Entries...> MakeTile(const Entries&... entries)
{
    static_assert(sizeof...(Entries) != 0, "MakeTile: needs one or more arguments");
    return Tile<Entries...>(entries...);
}

template <size_t... Path, class... Ts>
constexpr auto Get(const Std::tuple<Ts...>& entries)
{
    if constexpr (fractile::detail::kHasPath<Std::tuple<Ts...>, Path...>) {
        return fractile::detail::AtPath<Path...>(entries);
    } else {
        static_assert(fractile::detail::kNever<Ts...>, "Get: each index of the path must name an entry of a tuple");
        return _1{};
    }
}

} // namespace AscendC::Te

// The same entities under both names, so that opening both namespaces leaves them unambiguous.
namespace AscendC {
using Te::Coord, Te::MakeCoord, Te::MakeShape, Te::MakeStride, Te::Shape, Te::Stride;
} // namespace AscendC

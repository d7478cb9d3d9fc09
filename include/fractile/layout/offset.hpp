// From a coordinate to an offset. It is static if all that it depends on is, and otherwise an int64_t.
#pragma once

#include <fractile/layout/shape.hpp>

namespace fractile::detail {

// The narrowest type in which `Index` can be divided by `Extent` with no change of value: what one would write by hand.
template <class Index, class Extent>
constexpr auto DivisionType()
{
    using Promoted = decltype(+RunTimeType<Index>{});
    if constexpr (kIsStatic<Extent>) {
        return std::conditional_t<(Extent::value <= INT32_MAX || sizeof(Promoted) == 8), Promoted, int64_t>{};
    } else {
        constexpr bool mixesSigns = std::is_signed_v<Promoted> && std::is_unsigned_v<decltype(+Extent{})>;
        return std::conditional_t<mixesSigns, int64_t, decltype(Promoted{} / Extent{})>{};
    }
}

// ProductOf without its checks, which indexing cannot afford.
template <size_t First = 0, class Shape>
constexpr auto UncheckedSize(const Shape& shape)
{
    if constexpr (!kIsTuple<Shape>) {
        return shape;
    } else if constexpr (First + 1 == kRankOf<Shape>) {
        return detail::MultiplyOffsets(Std::_1{}, detail::UncheckedSize(At<First>(shape)));
    } else {
        return detail::MultiplyOffsets(detail::UncheckedSize(At<First>(shape)),
                                       detail::UncheckedSize<First + 1>(shape));
    }
}

// A mode whose outer leaf carries on where the inner one ends, like the rows of NZ, needs no division.
template <class Shape, class Stride>
inline constexpr bool kIsLinear = false;
template <size_t Inner, class Outer, size_t Step, size_t Jump>
inline constexpr bool kIsLinear<Std::tuple<Std::Int<Inner>, Outer>, Std::tuple<Std::Int<Step>, Std::Int<Jump>>> =
    !kIsTuple<Outer> && Jump == Inner * Step;

// Flattens and coalesces a static layout, one leaf in each step of the recursion. `Extents` and `Steps` are the
// finished leaves, `Extent` and `Step` the one that may still grow, and the two tuples what has not been read. `Merged`
// is the end of the recursion, which has OffsetOf.
template <class Extents, class Steps, size_t Extent, size_t Step, class RestOfShape, class RestOfStride>
struct MergedLeaves;

template <size_t... Extents, size_t... Steps, size_t Extent, size_t Step>
struct MergedLeaves<std::index_sequence<Extents...>, std::index_sequence<Steps...>, Extent, Step, Std::tuple<>,
                    Std::tuple<>> {
    using Merged = MergedLeaves;

    template <class Integer>
    static constexpr auto OffsetOf([[maybe_unused]] Integer coord)
    {
        if constexpr ((Step | ... | Steps) == 0) {
            return Std::_0{};
        } else {
            using Index =
                std::conditional_t<((Extents <= INT32_MAX) && ...) || sizeof(+coord) == 8, decltype(+coord), int64_t>;
            Index index = coord;
            int64_t offset = 0;
            ((offset += static_cast<int64_t>(index % static_cast<Index>(Extents)) * static_cast<int64_t>(Steps),
              index /= static_cast<Index>(Extents)),
             ...);
            return offset + static_cast<int64_t>(index) * static_cast<int64_t>(Step);
        }
    }
};

template <size_t... Extents, size_t... Steps, size_t Extent, size_t Step, size_t NextExtent, size_t NextStep,
          class... Shapes, class... Strides>
struct MergedLeaves<std::index_sequence<Extents...>, std::index_sequence<Steps...>, Extent, Step,
                    Std::tuple<Std::Int<NextExtent>, Shapes...>, Std::tuple<Std::Int<NextStep>, Strides...>> {
    using Merged = typename std::conditional_t<
        Extent == 1 || NextStep == Extent * Step,
        MergedLeaves<std::index_sequence<Extents...>, std::index_sequence<Steps...>, Extent * NextExtent,
                     (Extent == 1 ? NextStep : Step), Std::tuple<Shapes...>, Std::tuple<Strides...>>,
        MergedLeaves<std::index_sequence<Extents..., Extent>, std::index_sequence<Steps..., Step>, NextExtent, NextStep,
                     Std::tuple<Shapes...>, Std::tuple<Strides...>>>::Merged;
};

template <class Extents, class Steps, size_t Extent, size_t Step, class... Inner, class... InnerStrides,
          class... Shapes, class... Strides>
struct MergedLeaves<Extents, Steps, Extent, Step, Std::tuple<Std::tuple<Inner...>, Shapes...>,
                    Std::tuple<Std::tuple<InnerStrides...>, Strides...>> {
    using Merged = typename MergedLeaves<Extents, Steps, Extent, Step, Std::tuple<Inner..., Shapes...>,
                                         Std::tuple<InnerStrides..., Strides...>>::Merged;
};

// A run-time index into a static layout goes through MergedLeaves. That is one function where the general OffsetOf
// instantiates one for each node, and so takes half the time to compile.
template <class Coord, class Shape, class Stride>
inline constexpr bool kIndexesStaticLayout =
    std::is_integral_v<Coord>&& kIsTuple<Shape>&& kIsAllStatic<Shape>&& kIsAllStatic<Stride>;

template <class Shape, class Stride>
using MergedLeavesOf = typename MergedLeaves<std::index_sequence<>, std::index_sequence<>, 1, 0, Shape, Stride>::Merged;

// The offset that entries `First` onwards contribute.
template <size_t First = 0, class Coord, class Shape, class Stride>
constexpr auto OffsetOf(const Coord& coord, [[maybe_unused]] const Shape& shape, const Stride& stride)
{
    if constexpr (!kIsTuple<Shape>) {
        return detail::MultiplyOffsets(coord, stride);
    } else if constexpr (First == 0 && kIndexesStaticLayout<Coord, Shape, Stride>) {
        return MergedLeavesOf<Shape, Stride>::OffsetOf(coord);
    } else {
        const auto& extent = storage::At<First>(shape);
        const auto& step = storage::At<First>(stride);
        constexpr bool last = First + 1 == kRankOf<Shape>;
        if constexpr (kIsTuple<Coord> && last) {
            return detail::OffsetOf(storage::At<First>(coord), extent, step);
        } else if constexpr (kIsTuple<Coord>) {
            return detail::AddOffsets(detail::OffsetOf(storage::At<First>(coord), extent, step),
                                      detail::OffsetOf<First + 1>(coord, shape, stride));
        } else if constexpr (last || kIsLinear<Shape, Stride>) {
            return detail::OffsetOf(coord, extent, step);
        } else {
            auto span = detail::UncheckedSize(extent);
            if constexpr (std::is_same_v<Coord, Std::_0> || std::is_same_v<decltype(span), Std::_1>) {
                return detail::OffsetOf<First + 1>(coord, shape, stride);
            } else if constexpr (kIsStatic<Coord> && kIsStatic<decltype(span)>) {
                return detail::AddOffsets(detail::OffsetOf(coord % span, extent, step),
                                          detail::OffsetOf<First + 1>(coord / span, shape, stride));
            } else {
                using Common = decltype(DivisionType<Coord, decltype(span)>());
                const auto index = static_cast<Common>(coord);
                const auto divisor = static_cast<Common>(span);
                return detail::AddOffsets(detail::OffsetOf(index % divisor, extent, step),
                                          detail::OffsetOf<First + 1>(index / divisor, shape, stride));
            }
        }
    }
}

} // namespace fractile::detail

namespace AscendC::Te {

// An integer against a tuple is split first entry fastest, and the last entry takes what is left. Nothing is bounded.
template <class CoordType, class ShapeType, class StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const ShapeType& shape, const StrideType& stride)
{
    if constexpr (!fractile::detail::kSameNesting<ShapeType, StrideType>) {
        static_assert(fractile::detail::kNever<CoordType>, "Crd2Idx: stride must be nested exactly like shape");
        return _0{};
    } else if constexpr (!fractile::detail::kIsCoordOf<CoordType, ShapeType>) {
        static_assert(fractile::detail::kNever<CoordType>,
                      "Crd2Idx: coord must be an integer, or a tuple with one coordinate for each mode of the shape");
        return _0{};
    } else {
        return fractile::detail::OffsetOf(coord, shape, stride);
    }
}

} // namespace AscendC::Te

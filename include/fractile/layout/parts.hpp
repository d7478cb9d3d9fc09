// What the type of a layout tells, and layouts that are put together from the parts of others.
#pragma once

#include <fractile/layout/nested.hpp>

namespace AscendC::Te {
template <class ShapeType, class StrideType, class Info>
struct Layout;
} // namespace AscendC::Te

namespace fractile {
class DynamicLayout;
} // namespace fractile

namespace fractile::detail {

template <class... Ts>
inline constexpr bool kAnyIsDynamic = (std::is_same_v<Ts, DynamicLayout> || ...);

template <class T>
struct LayoutParts {
    static constexpr bool isLayout = false;
};

template <class ShapeType, class StrideType, class InfoType>
struct LayoutParts<Te::Layout<ShapeType, StrideType, InfoType>> {
    static constexpr bool isLayout = true;
    using Shape = ShapeType;
    using Stride = StrideType;
    using Info = InfoType;
};

template <class Layout>
using ShapeOf = typename LayoutParts<Layout>::Shape;
template <class Layout>
using StrideOf = typename LayoutParts<Layout>::Stride;
template <class Layout>
using InfoOf = typename LayoutParts<Layout>::Info;

// A leaf is wrapped, since the shape of a layout is always a tuple.
template <class Info = Std::ignore_t, class Shape, class Stride>
FRACTILE_AICORE constexpr auto LayoutOf(const Shape& shape, const Stride& stride)
{
    return Te::Layout<decltype(detail::AsTuple(shape)), decltype(detail::AsTuple(stride)), Info>(
        detail::AsTuple(shape), detail::AsTuple(stride));
}

// What a rejected call returns, so that one mistake gives one error.
using PlaceholderLayout = Te::Layout<Std::tuple<Te::_1, Te::_1>, Std::tuple<Te::_1, Te::_1>, Std::ignore_t>;

// (B, (R, C)) or (B, ((i, o), (j, p))).
template <class Shape>
inline constexpr bool kIsBatchShape = false;
template <class Batches, class Rows, class Columns>
inline constexpr bool kIsBatchShape<Std::tuple<Batches, Std::tuple<Rows, Columns>>> =
    !kIsTuple<Batches> && kSameNesting<Rows, Columns> && kLeafCount<Rows> == (kIsTuple<Rows> ? 2 : 1);

template <class Layout>
inline constexpr bool kIsBatched = kIsBatchShape<ShapeOf<Layout>>;

template <class Shape>
inline constexpr bool kIsPair = kSameNesting<Shape, Std::tuple<int, int>>;
template <class Shape>
inline constexpr bool kIsTwoByTwo = kSameNesting<Shape, Std::tuple<Std::tuple<int, int>, Std::tuple<int, int>>>;

// The Info of a layout for which no pattern is to be deduced.
using NoPattern = Std::tuple<Std::ignore_t, Std::ignore_t>;

// One argument is a coordinate, and several are its entries.
template <class First, class... Rest>
FRACTILE_AICORE constexpr auto CoordFrom(const First& first, const Rest&... rest)
{
    if constexpr (sizeof...(Rest) == 0) {
        return first;
    } else {
        return detail::TupleOf(first, rest...);
    }
}

// The shape of a typed layout, or the tuple itself.
template <class T>
FRACTILE_AICORE constexpr auto ShapeIn(const T& value)
{
    if constexpr (LayoutParts<T>::isLayout) {
        return value.Shape();
    } else {
        return value;
    }
}

// Whether `Coord` fits a tuple or a layout, and chooses one mode or more. A DynamicLayout checks as it runs.
template <Pick Which, class Coord, class T>
inline constexpr bool kCanPick = (kIsCoordOf<Coord, T, true> || kAnyIsDynamic<T>)&&kPickCount<Which, Coord> != 0;
template <Pick Which, class Coord, class Shape, class Stride, class Info>
inline constexpr bool kCanPick<Which, Coord, Te::Layout<Shape, Stride, Info>> = kCanPick<Which, Coord, Shape>;

// The modes of a tuple or a layout under the marks of `Coord`, or under its integers. All of a layout keeps the
// pattern, and so does one matrix of a batch.
template <Pick Which, class Coord, class T>
FRACTILE_AICORE constexpr auto PickedModes(const Coord&, const T& value)
{
    if constexpr (!kCanPick<Which, Coord, T>) {
        static_assert(
            kNever<Coord>,
            "Slice, Dice: coord must have an integer or the mark _ for each mode, and choose one mode or more");
        return value;
    } else if constexpr (!kIsTuple<Coord>) {
        return value;
    } else if constexpr (kIsTuple<T>) {
        return detail::Picked<Which, Coord>(value);
    } else {
        auto shape = detail::Picked<Which, Coord>(value.Shape());
        constexpr bool isWhole = kSameNesting<decltype(shape), ShapeOf<T>>;
        constexpr bool isMatrix = kIsBatchShape<ShapeOf<T>> && kIsBatchShape<Coord> && kLeafCount<Coord> == 3 &&
                                  kPickCount<Which, Coord> == 2 && kPickCount<Which, EntryType<Coord, 0>> == 0;
        return detail::LayoutOf<std::conditional_t<isWhole || isMatrix, InfoOf<T>, Std::ignore_t>>(
            shape, detail::Picked<Which, Coord>(value.Stride()));
    }
}

} // namespace fractile::detail

// The layout of a slice. It keeps its parent's strides and pattern, so only the shape is worked out here.
#pragma once

#include <fractile/layout/parts.hpp>

namespace fractile::detail {

// What is wrong with a slice. It is noted while the shape is worked out, and reported once the start is known. A slice
// that asks for no elements has no fault.
struct SliceFault {
    enum Kind : uint8_t { None, PastEnd, OffsetWraps };

    bool asksForElements;
    Kind kind = None;
    long long wanted = 0;
    long long origin = 0;
    long long limit = 0; // the extent, or the stride by which the origin is multiplied

    FRACTILE_AICORE constexpr void Note(Kind found, long long count, long long start, long long bound)
    {
        if (asksForElements && kind != PastEnd) {
            *this = {true, found, count, start, bound};
        }
    }
};

// How much of `wanted` lies between `origin` and `extent`.
template <class Extent, class Origin, class Wanted>
FRACTILE_AICORE constexpr auto ClampedExtent(Extent extent, Origin origin, Wanted wanted,
                                             [[maybe_unused]] SliceFault& fault)
{
    if constexpr (kIsStatic<Extent> && kIsStatic<Origin> && kIsStatic<Wanted>) {
        if (origin > extent) {
            fault.Note(SliceFault::PastEnd, wanted, origin, extent);
        }
        return Std::min(extent - Std::min(extent, origin), wanted);
    } else {
        using Result = CommonType<decltype(RunTimeType<Extent>{} - RunTimeType<Origin>{}), Wanted>;
        if (IsNegative(origin)) {
            Refuse("Slice got the origin %lld; a coordinate must not be negative", Printable(origin));
        }
        const size_t end = detail::AsCount(extent);
        const auto start = static_cast<size_t>(origin);
        if (start > end || IsNegative(wanted)) {
            fault.Note(SliceFault::PastEnd, Printable(wanted), Printable(start), Printable(end));
            return Result{0};
        }
        return static_cast<Result>(Std::min(end - start, static_cast<size_t>(wanted)));
    }
}

struct IsNotZero {
    template <class Count>
    FRACTILE_AICORE constexpr bool operator()(Count count) const
    {
        return static_cast<size_t>(count) != 0; // the vendor's library takes a negative count for a huge one
    }
};

template <class Wanted>
FRACTILE_AICORE constexpr bool AsksForElements(const Wanted& wanted)
{
    if constexpr (LayoutParts<Wanted>::isLayout) {
        return detail::AsksForElements(wanted.Shape());
    } else {
        return detail::AllLeaves(IsNotZero{}, wanted);
    }
}

struct ClampLeaf {
    template <class Extent, class Step, class Origin, class Wanted>
    FRACTILE_AICORE constexpr auto operator()(Extent extent, [[maybe_unused]] Step step, Origin origin,
                                              Wanted wanted) const
    {
        // The vendor's library multiplies in the types that it is given.
        if constexpr (kIsInteger<Step> && !kIsStatic<Step> && !kIsStatic<Origin>) {
            if (decltype(origin * step) offset = 0; sizeof offset == 4 && MultiplyOverflows(origin, step, offset)) {
                fault.Note(SliceFault::OffsetWraps, 0, Printable(origin), Printable(step));
            }
        }
        return detail::ClampedExtent(extent, origin, wanted, fault);
    }

    SliceFault& fault;
};

// Whether the second leaf of a mode carries on where the first ends.
template <class Inner, class Outer>
FRACTILE_AICORE constexpr bool CarriesOn([[maybe_unused]] size_t width,
                                         [[maybe_unused]] const Std::tuple<Inner, Outer>& stride)
{
    if constexpr (kIsInteger<Inner> && kIsInteger<Outer>) {
        return static_cast<int64_t>(detail::At<1>(stride)) == static_cast<int64_t>(width * detail::At<0>(stride));
    } else {
        return false;
    }
}

// A mode (inner, outer) that is addressed in elements. The result is whole fractals.
template <class Inner, class Outer, class Stride, class Origin, class Wanted>
FRACTILE_AICORE constexpr auto SlicedMode(const Std::tuple<Inner, Outer>& shape, [[maybe_unused]] const Stride& stride,
                                          Origin origin, Wanted wanted, SliceFault& fault)
{
    const auto inner = detail::At<0>(shape);
    const auto count = detail::AsCount(
        detail::ClampedExtent(detail::MultiplyCounts(inner, detail::At<1>(shape)), origin, wanted, fault));
    if constexpr (!std::is_same_v<Inner, Te::_1>) {
        const size_t width = detail::AsCount(inner);
        const size_t fractalStart = Std::divide(static_cast<size_t>(origin), width) * width;
        const size_t skipped = static_cast<size_t>(origin) - fractalStart;
        if (skipped != 0 && skipped + count > width && !detail::CarriesOn(width, stride) && fault.asksForElements) {
            Refuse("Slice takes %zu elements from %lld on, which starts inside a fractal and crosses its edge; the "
                   "origin must be a multiple of %zu",
                   size_t{count}, Printable(origin), width);
        }
    }
    return detail::TupleOf(inner, Std::ceil_division(count, detail::AsCount(inner)));
}

template <class Shape, class Stride, class Coord, class Wanted>
FRACTILE_AICORE constexpr auto SlicedMatrix(const Shape& shape, const Stride& stride, const Coord& origin,
                                            const Wanted& wanted, SliceFault& fault)
{
    return detail::TupleOf(detail::SlicedMode(At<0>(shape), At<0>(stride), At<0>(origin), At<0>(wanted), fault),
                           detail::SlicedMode(At<1>(shape), At<1>(stride), At<1>(origin), At<1>(wanted), fault));
}

// How the arguments of a slice are nested: like the shape, as (row, column), or as (batch, (row, column)).
enum class SliceRule : uint8_t { None, ByLeaf, Matrix, Batch };

template <class Shape, class Coord, class Wanted>
FRACTILE_AICORE constexpr SliceRule SliceRuleFor()
{
    if constexpr (LayoutParts<Wanted>::isLayout) {
        constexpr bool byLeaf = SliceRuleFor<Shape, Coord, ShapeOf<Wanted>>() == SliceRule::ByLeaf;
        return byLeaf ? SliceRule::ByLeaf : SliceRule::None;
    } else if constexpr (!kHoldsIntegers<Coord> || !kHoldsIntegers<Wanted> || !kSameNesting<Coord, Wanted>) {
        return SliceRule::None;
    } else if constexpr (kSameNesting<Shape, Wanted>) {
        return SliceRule::ByLeaf;
    } else if constexpr (kIsTwoByTwo<Shape> && kIsPair<Wanted>) {
        return SliceRule::Matrix;
    } else {
        return kIsBatchShape<Shape> && kIsBatchShape<Wanted> && kLeafCount<Wanted> == 3 ? SliceRule::Batch
                                                                                        : SliceRule::None;
    }
}

// The layout of the part of `layout` that starts at `origin`. `wanted` is a shape, or a layout that lends its own.
template <class Shape, class Stride, class Info, class Coord, class Wanted>
FRACTILE_AICORE constexpr auto SlicedLayout(const Te::Layout<Shape, Stride, Info>& layout, const Coord& origin,
                                            const Wanted& wanted, SliceFault& fault)
{
    constexpr SliceRule rule = SliceRuleFor<Shape, Coord, Wanted>();
    const auto shape = layout.Shape();
    const auto stride = layout.Stride();
    if constexpr (LayoutParts<Wanted>::isLayout) {
        return detail::SlicedLayout(layout, origin, wanted.Shape(), fault);
    } else if constexpr (rule == SliceRule::ByLeaf) {
        return detail::LayoutOf<Info>(detail::MapLeaves(ClampLeaf{fault}, shape, stride, origin, wanted), stride);
    } else if constexpr (rule == SliceRule::Matrix) {
        return detail::LayoutOf<Info>(detail::SlicedMatrix(shape, stride, origin, wanted, fault), stride);
    } else {
        static_assert(rule == SliceRule::Batch);
        return detail::LayoutOf<Info>(
            detail::TupleOf(detail::ClampedExtent(At<0>(shape), At<0>(origin), At<0>(wanted), fault),
                            detail::SlicedMatrix(At<1>(shape), At<1>(stride), At<1>(origin), At<1>(wanted), fault)),
            stride);
    }
}

} // namespace fractile::detail

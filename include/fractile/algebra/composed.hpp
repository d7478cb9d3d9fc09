// Layouts whose offsets pass through a function: a swizzle, a table, or the way back to a coordinate.
#pragma once

#include <fractile/algebra/compare.hpp>
#include <fractile/algebra/queries.hpp>

namespace fractile {

// Has the shape of `inner`, and maps c to outer(offset + inner(c)). It has no strides. An operation works on `inner`,
// and a slice moves `offset`.
template <class Outer, class Offset, class Inner>
struct ComposedLayout;

namespace algebra {

template <int Axis>
struct StepAlong {
    template <class Integer>
    FRACTILE_AICORE constexpr Integer operator()(Along<Axis, Integer> stride) const
    {
        return stride.step;
    }

    template <class Other>
    FRACTILE_AICORE constexpr Te::_0 operator()(Other) const
    {
        return {};
    }
};

// offset + layout(coord). Where the strides move coordinates, the offset is a tuple with an entry for each axis.
template <class Offset, class Layout, class Coord, size_t... Axes>
FRACTILE_AICORE constexpr auto OffsetPlus(const Offset& offset, const Layout& layout, const Coord& coord,
                                          std::index_sequence<Axes...> = {})
{
    if constexpr (!detail::kIsTuple<Offset>) {
        return detail::AddOffsets(offset, layout(coord));
    } else if constexpr (sizeof...(Axes) == 0) {
        return algebra::OffsetPlus(offset, layout, coord, detail::IndicesOf<Offset>{});
    } else {
        return detail::TupleOf(detail::AddOffsets(
            detail::At<Axes>(offset),
            Te::Crd2Idx(coord, layout.Shape(), detail::MapLeaves(StepAlong<Axes + 1>{}, layout.Stride())))...);
    }
}

template <class Outer, class Offset, class Inner>
FRACTILE_AICORE constexpr ComposedLayout<Outer, Offset, Inner> Composed(const Outer& outer, const Offset& offset,
                                                                        const Inner& inner)
{
    return {outer, offset, inner};
}

template <class Outer, class Offset, class Plain>
struct Holder<ComposedLayout<Outer, Offset, Plain>> {
    using Whole = ComposedLayout<Outer, Offset, Plain>;
    static constexpr bool holds = true;
    static constexpr bool isTensor = false;
    static constexpr bool canRepeat = !detail::kIsTuple<Offset>;

    static FRACTILE_AICORE constexpr Plain Inner(const Whole& a) { return a.inner; }

    template <class Layout>
    static FRACTILE_AICORE constexpr auto With(const Whole& a, const Layout& layout)
    {
        return algebra::Composed(a.outer, a.offset, layout);
    }

    template <class Placer, class Coord, class Part>
    static FRACTILE_AICORE constexpr auto Moved(detail::CallName, const Whole& a, const Placer& placer,
                                                const Coord& coord, const Part& part)
    {
        return algebra::Composed(a.outer, algebra::OffsetPlus(a.offset, placer, coord), part);
    }
};

// x -> second(first(x))
template <class Second, class First>
struct Chain {
    template <class Offset>
    FRACTILE_AICORE constexpr auto operator()(const Offset& offset) const
    {
        return second(first(offset));
    }

    Second second;
    First first;
};

struct AsOffset {
    template <class Integer>
    FRACTILE_AICORE constexpr int64_t operator()(Integer value) const
    {
        return static_cast<int64_t>(value);
    }
};

// From one entry for each axis to a coordinate that is nested like `Profile`.
template <class Profile>
struct ToCoordinate {
    template <class Entries>
    FRACTILE_AICORE constexpr auto operator()(const Entries& entries) const
    {
        return detail::MapLeaves(AsOffset{}, detail::NestedLike<Profile>(entries));
    }
};

template <class Shape, size_t... Axes>
FRACTILE_AICORE constexpr auto IdentityOf(const Shape& shape, std::index_sequence<Axes...>)
{
    const auto strides = detail::NestedLike<Shape>(detail::TupleOf(Along<Axes + 1, Te::_1>{}...));
    return algebra::Composed(ToCoordinate<typename detail::Nesting<Shape>::type>{}, Std::tuple<Std::Int<0 * Axes>...>(),
                             detail::LayoutOf(shape, strides));
}

} // namespace algebra

template <class Outer, class Offset, class Inner>
struct ComposedLayout {
    static constexpr size_t depth = Inner::depth;
    static constexpr size_t rank = Inner::rank;

    template <size_t... Modes>
    FRACTILE_AICORE constexpr auto Shape() const
    {
        return inner.template Shape<Modes...>();
    }

    template <size_t... Path>
    FRACTILE_AICORE constexpr auto Rank() const
    {
        return Te::Rank<Path...>(inner);
    }

    template <size_t... Path>
    FRACTILE_AICORE constexpr auto Size() const
    {
        return Te::Size<Path...>(inner);
    }

    // Several arguments are the entries of one coordinate. With a mark, the result is the slice.
    template <class... Entries>
    FRACTILE_AICORE constexpr auto operator()(const Entries&... entries) const
    {
        if constexpr ((detail::kHasMark<Entries> || ...)) {
            return Te::Slice(detail::CoordFrom(entries...), *this);
        } else {
            return outer(algebra::OffsetPlus(offset, inner, detail::CoordFrom(entries...)));
        }
    }

    [[no_unique_address]] Outer outer;
    [[no_unique_address]] Offset offset;
    [[no_unique_address]] Inner inner;
};

} // namespace fractile

namespace AscendC::Te {

// R(c) = function(offset + layout(c)). A function that looks its argument up in a table makes a gather.
template <class Function, class Offset, class Inner, fractile::algebra::IfPlainLayout<Inner> = 0,
          std::enable_if_t<fractile::detail::kIsInteger<Offset>, int> = 0>
FRACTILE_AICORE constexpr auto MakeComposedLayout(const Function& function, const Offset& offset, const Inner& layout)
{
    return fractile::algebra::Composed(function, offset, layout);
}

// R(c) is the coordinate c, nested like `shape`. Past the end of a mode it goes on counting.
template <class ShapeType, std::enable_if_t<fractile::detail::kHoldsIntegers<ShapeType>, int> = 0>
FRACTILE_AICORE constexpr auto MakeIdentityLayout(const ShapeType& shape)
{
    return fractile::algebra::IdentityOf(shape, std::make_index_sequence<fractile::detail::kLeafCount<ShapeType>>{});
}

// R(c) = A(B(c)).
template <class A, class Outer, class Offset, class Inner, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto Composition(const A& a, const fractile::ComposedLayout<Outer, Offset, Inner>& b)
{
    namespace algebra = fractile::algebra;
    if constexpr (algebra::Holder<A>::isTensor) {
        return algebra::Holder<A>::With(a, Composition(a.Layout(), b));
    } else {
        return algebra::Composed(algebra::Chain<A, Outer>{a, b.outer}, b.offset, b.inner);
    }
}

} // namespace AscendC::Te

// Operations that pick, move and regroup the modes of a tuple, a layout or a tensor. They compute nothing, so each
// value keeps its type. As a mode, the layout (8):(2) is the leaf 8:2.
#pragma once

#include <fractile/algebra/apply.hpp>

#define FRACTILE_RANGE_RULE "the modes must lie within the rank, a range must not be empty, and a mode must be left"

namespace fractile::algebra {

// Stands for the rank.
inline constexpr size_t kEnd = SIZE_MAX;

// What becomes of a range of modes: it stays alone, turns into one mode, or gives way to others.
enum class Edit : uint8_t { Take, Group, Splice };

template <class A>
inline constexpr size_t kModeCount = detail::kRankOf<A>;
template <class Shape, class Stride, class Info>
inline constexpr size_t kModeCount<Te::Layout<Shape, Stride, Info>> = detail::kRankOf<Shape>;

template <class Tuple>
FRACTILE_AICORE constexpr auto AsMode(const Tuple& tuple)
{
    if constexpr (detail::kIsFlat<Tuple> && detail::kRankOf<Tuple> == 1) {
        return detail::At<0>(tuple);
    } else {
        return tuple;
    }
}

template <Edit How, size_t... Before, size_t... Inside, size_t... After, class Tuple, class... Parts>
FRACTILE_AICORE constexpr auto EditedTuple(std::index_sequence<Before...>, std::index_sequence<Inside...>,
                                           std::index_sequence<After...>, [[maybe_unused]] const Tuple& tuple,
                                           const Parts&... parts)
{
    constexpr size_t begin = sizeof...(Before);
    if constexpr (How == Edit::Take) {
        return detail::TupleOf(detail::At<begin + Inside>(tuple)...);
    } else if constexpr (How == Edit::Group) {
        return detail::TupleOf(detail::At<Before>(tuple)..., detail::TupleOf(detail::At<begin + Inside>(tuple)...),
                               detail::At<begin + sizeof...(Inside) + After>(tuple)...);
    } else {
        return detail::TupleOf(detail::At<Before>(tuple)..., parts...,
                               detail::At<begin + sizeof...(Inside) + After>(tuple)...);
    }
}

template <Edit How, size_t Begin, size_t End, class A, class... Parts>
FRACTILE_AICORE constexpr auto Edited(const A& a, const Parts&... parts)
{
    constexpr size_t rank = kModeCount<A>;
    constexpr size_t begin = Begin == kEnd ? rank : Begin;
    constexpr size_t end = End == kEnd ? rank : End;
    if constexpr (Holder<A>::holds) {
        return Holder<A>::With(a, algebra::Edited<How, Begin, End>(Holder<A>::Inner(a), parts...));
    } else if constexpr (!detail::kIsTuple<A> && !(kIsPlainLayout<Parts> && ...)) {
        static_assert(detail::kNever<A>, "Append, Prepend, Insert, Replace: a mode of a layout must be a layout");
        return a;
    } else if constexpr (!detail::kIsTuple<A> && detail::kAnyIsDynamic<A, Parts...>) {
        return DynamicModes<A>::Edited(How, Begin, End, a, parts...);
    } else if constexpr (begin > end || end > rank || (How != Edit::Splice && begin == end) ||
                         (How == Edit::Splice && end - begin == rank + sizeof...(Parts))) {
        static_assert(detail::kNever<A>, "Take, Group, Replace, Insert, Remove: " FRACTILE_RANGE_RULE);
        return a;
    } else if constexpr (detail::kIsTuple<A>) {
        return algebra::EditedTuple<How>(std::make_index_sequence<begin>{}, std::make_index_sequence<end - begin>{},
                                         std::make_index_sequence<rank - end>{}, a, parts...);
    } else {
        return detail::LayoutOf(algebra::Edited<How, Begin, End>(a.Shape(), algebra::AsMode(parts.Shape())...),
                                algebra::Edited<How, Begin, End>(a.Stride(), algebra::AsMode(parts.Stride())...));
    }
}

// Adds copies of `mode` at `Place` until the rank is `Rank`, or one copy if that is kEnd.
template <size_t Place, size_t Rank, class A, class Mode>
FRACTILE_AICORE constexpr auto Extended(const A& a, [[maybe_unused]] const Mode& mode)
{
    if constexpr (Rank == kEnd) {
        return algebra::Edited<Edit::Splice, Place, Place>(a, mode);
    } else if constexpr (Holder<A>::holds) {
        return Holder<A>::With(a, algebra::Extended<Place, Rank>(Holder<A>::Inner(a), mode));
    } else if constexpr (detail::kAnyIsDynamic<A, Mode>) {
        return DynamicModes<A>::Extended(Place, Rank, a, mode);
    } else if constexpr (kModeCount<A> < Rank && (detail::kIsTuple<A> || kIsPlainLayout<Mode>)) {
        return algebra::Extended<Place, Rank>(algebra::Edited<Edit::Splice, Place, Place>(a, mode), mode);
    } else {
        static_assert(kModeCount<A> == Rank, "Append<Rank>, Prepend<Rank>: the rank must not be above Rank already, "
                                             "and a mode of a layout must be a layout");
        return a;
    }
}

using UnitLayout = Te::Layout<Std::tuple<Te::_1>, Std::tuple<Te::_0>>;

struct MarkAsZero {
    template <class Entry>
    FRACTILE_AICORE constexpr auto operator()([[maybe_unused]] Entry entry) const
    {
        if constexpr (detail::kIsMark<Entry>) {
            return Te::_0{};
        } else {
            return entry;
        }
    }
};

template <detail::Pick Which, class Coord, class A>
FRACTILE_AICORE constexpr auto PickedModes([[maybe_unused]] const Coord& coord, const A& a)
{
    if constexpr (Holder<A>::holds) {
        return Holder<A>::With(a, algebra::PickedModes<Which>(coord, Holder<A>::Inner(a)));
    } else if constexpr (detail::kAnyIsDynamic<A>) {
        return DynamicModes<A>::Picked(Which, coord, a);
    } else {
        return detail::PickedModes<Which>(coord, a);
    }
}

// The modes of a holder under the marks, from where the rest of the coordinate puts them.
template <class Coord, class A>
FRACTILE_AICORE constexpr auto SlicedHolder(const Coord& coord, const A& a)
{
    const auto plain = algebra::PlainLayoutOf(a);
    const auto part = algebra::PickedModes<detail::Pick::Marked>(coord, plain);
    if constexpr (detail::kCanPick<detail::Pick::Marked, Coord, std::remove_const_t<decltype(plain)>>) {
        if constexpr (Holder<A>::isTensor) {
            Holder<A>::RequireInRange(a, coord);
        }
        return Holder<A>::Moved("Slice", a, plain, detail::MapLeaves(MarkAsZero{}, coord), part);
    } else {
        return a;
    }
}

template <size_t Index, size_t... Modes, class Tuple>
FRACTILE_AICORE constexpr auto EntriesAt(std::index_sequence<Modes...>, const Tuple& tuple)
{
    return detail::TupleOf(detail::At<Index>(detail::AsTuple(detail::At<Modes>(tuple)))...);
}

template <size_t... Indices, class... Modes>
FRACTILE_AICORE constexpr auto Transposed(std::index_sequence<Indices...>, const Std::tuple<Modes...>& tuple)
{
    return detail::TupleOf(algebra::EntriesAt<Indices>(std::index_sequence_for<Modes...>{}, tuple)...);
}

template <class Tuple>
inline constexpr bool kIsRectangular = false;
template <class First, class... Rest>
inline constexpr bool
    kIsRectangular<Std::tuple<First, Rest...>> = ((detail::kRankOf<Rest> == detail::kRankOf<First>)&&...);

template <size_t... Indices, class Tuple>
FRACTILE_AICORE constexpr auto Reversed(std::index_sequence<Indices...>, const Tuple& tuple)
{
    return detail::TupleOf(detail::At<sizeof...(Indices) - 1 - Indices>(tuple)...);
}

template <class... Layouts>
FRACTILE_AICORE constexpr auto Concatenated(const Layouts&... modes)
{
    return detail::LayoutOf(detail::TupleOf(algebra::AsMode(modes.Shape())...),
                            detail::TupleOf(algebra::AsMode(modes.Stride())...));
}

template <class T>
using IfTupleOrTyped = std::enable_if_t<detail::kIsTuple<T> || detail::LayoutParts<T>::isLayout, int>;

} // namespace fractile::algebra

namespace AscendC::Te {

// The layout with these modes: R(i, j, ...) = A(i) + B(j) + ... There are three overloads so that each is more
// specialised than the vendor's.
template <class ShapeA, class StrideA, class InfoA>
FRACTILE_AICORE constexpr auto MakeLayout(const Layout<ShapeA, StrideA, InfoA>& a)
{
    return fractile::algebra::Concatenated(a);
}

template <class ShapeA, class StrideA, class InfoA, class ShapeB, class StrideB, class InfoB>
FRACTILE_AICORE constexpr auto MakeLayout(const Layout<ShapeA, StrideA, InfoA>& a,
                                          const Layout<ShapeB, StrideB, InfoB>& b)
{
    return fractile::algebra::Concatenated(a, b);
}

template <class... Shapes, class... Strides, class... Infos, std::enable_if_t<(sizeof...(Shapes) > 2), int> = 0>
FRACTILE_AICORE constexpr auto MakeLayout(const Layout<Shapes, Strides, Infos>&... modes)
{
    return fractile::algebra::Concatenated(modes...);
}

// R(c..., j) = A(c...) + mode(j). With a Rank, as many copies are added as it takes to reach it.
template <size_t Rank = fractile::algebra::kEnd, class A, class Mode = fractile::algebra::UnitLayout,
          fractile::algebra::IfTupleOrLayout<A> = 0>
FRACTILE_AICORE constexpr auto Append(const A& a, const Mode& mode = {})
{
    return fractile::algebra::Extended<fractile::algebra::kEnd, Rank>(a, mode);
}

// R(j, c...) = mode(j) + A(c...), and likewise.
template <size_t Rank = fractile::algebra::kEnd, class A, class Mode = fractile::algebra::UnitLayout,
          fractile::algebra::IfTupleOrLayout<A> = 0>
FRACTILE_AICORE constexpr auto Prepend(const A& a, const Mode& mode = {})
{
    return fractile::algebra::Extended<0, Rank>(a, mode);
}

// Mode Index of R is `mode`, and the others are A's.
template <size_t Index, class A, class Mode, fractile::algebra::IfTupleOrLayout<A> = 0>
FRACTILE_AICORE constexpr auto Replace(const A& a, const Mode& mode)
{
    return fractile::algebra::Edited<fractile::algebra::Edit::Splice, Index, Index + 1>(a, mode);
}

// Mode Index of R is `mode`, and A's modes from there on come after it.
template <size_t Index, class A, class Mode, fractile::algebra::IfTupleOrLayout<A> = 0>
FRACTILE_AICORE constexpr auto Insert(const A& a, const Mode& mode)
{
    return fractile::algebra::Edited<fractile::algebra::Edit::Splice, Index, Index>(a, mode);
}

// A with the coordinate of mode Index held at 0.
template <size_t Index, class A, fractile::algebra::IfTupleOrLayout<A> = 0>
FRACTILE_AICORE constexpr auto Remove(const A& a)
{
    return fractile::algebra::Edited<fractile::algebra::Edit::Splice, Index, Index + 1>(a);
}

// R(i) = A(i), with the modes in [Begin, End) as one.
template <size_t Begin, size_t End, class A, fractile::algebra::IfTupleOrLayout<A> = 0>
FRACTILE_AICORE constexpr auto Group(const A& a)
{
    return fractile::algebra::Edited<fractile::algebra::Edit::Group, Begin, End>(a);
}

// The modes in [Begin, End): R(c...) = A(0, ..., c..., 0, ...).
template <size_t Begin, size_t End, class A, fractile::algebra::IfTupleOrLayout<A> = 0>
FRACTILE_AICORE constexpr auto Take(const A& a)
{
    return fractile::algebra::Edited<fractile::algebra::Edit::Take, Begin, End>(a);
}

// The modes under the marks `_`, in order: R(c...) is A at `coord` with c... in the place of the marks. A plain layout
// has no start, so there R lacks the offset of the integers in `coord`, which SliceAndOffset gives.
template <class CoordType, class A, fractile::algebra::IfTupleOrLayout<A> = 0>
FRACTILE_AICORE constexpr auto Slice(const CoordType& coord, const A& a)
{
    if constexpr (fractile::algebra::Holder<A>::holds) {
        return fractile::algebra::SlicedHolder(coord, a);
    } else {
        return fractile::algebra::PickedModes<fractile::detail::Pick::Marked>(coord, a);
    }
}

// The pair (R, offset), with offset + R(c...) = A at `coord` with c... in the place of the marks.
template <class CoordType, class A, fractile::algebra::IfPlainLayout<A> = 0>
FRACTILE_AICORE constexpr auto SliceAndOffset(const CoordType& coord, const A& a)
{
    return fractile::detail::TupleOf(Te::Slice(coord, a),
                                     a(fractile::detail::MapLeaves(fractile::algebra::MarkAsZero{}, coord)));
}

// The modes that Slice leaves out: those under the integers in `coord`, whatever their values.
template <class CoordType, class A, fractile::algebra::IfTupleOrLayout<A> = 0>
FRACTILE_AICORE constexpr auto Dice(const CoordType& coord, const A& a)
{
    return fractile::algebra::PickedModes<fractile::detail::Pick::Unmarked>(coord, a);
}

// ((A0,A1),(B0,B1)) becomes ((A0,B0),(A1,B1)).
template <class A, fractile::algebra::IfTupleOrTyped<A> = 0>
FRACTILE_AICORE constexpr auto Zip(const A& a)
{
    namespace detail = fractile::detail;
    if constexpr (!fractile::algebra::kIsRectangular<decltype(detail::ShapeIn(a))>) {
        static_assert(detail::kNever<A>, "Zip: the modes, or the arguments, must have equal ranks");
        return a;
    } else if constexpr (detail::kIsTuple<A>) {
        return fractile::algebra::Transposed(detail::IndicesOf<detail::EntryType<A, 0>>{}, a);
    } else {
        return detail::LayoutOf(Te::Zip(a.Shape()), Te::Zip(a.Stride()));
    }
}

// R((i0,j0),(i1,j1)) = A(i0,i1) + B(j0,j1).
template <class A, class B, fractile::algebra::IfTupleOrTyped<A> = 0>
FRACTILE_AICORE constexpr auto Zip(const A& a, const B& b)
{
    if constexpr (fractile::detail::kIsTuple<A>) {
        return Te::Zip(fractile::detail::TupleOf(a, b));
    } else {
        return Te::Zip(fractile::algebra::Concatenated(a, b));
    }
}

// The modes in the opposite order: R(j, i) = A(i, j).
template <class A, fractile::algebra::IfTupleOrTyped<A> = 0>
FRACTILE_AICORE constexpr auto Reverse(const A& a)
{
    if constexpr (fractile::detail::kIsTuple<A>) {
        return fractile::algebra::Reversed(fractile::detail::IndicesOf<A>{}, a);
    } else {
        return fractile::detail::LayoutOf(Te::Reverse(a.Shape()), Te::Reverse(a.Stride()));
    }
}

// R(i) = A(i), with one mode of A for each leaf of `profile`, and nested like it.
template <class A, class Profile, fractile::algebra::IfTupleOrTyped<A> = 0>
FRACTILE_AICORE constexpr auto Unflatten(const A& a, [[maybe_unused]] const Profile& profile)
{
    namespace detail = fractile::detail;
    if constexpr (fractile::algebra::kModeCount<A> != detail::kLeafCount<Profile>) {
        static_assert(detail::kNever<A>, "Unflatten: the profile must have one leaf for each mode");
        return a;
    } else if constexpr (detail::kIsTuple<A>) {
        return detail::NestedLike<Profile>(a);
    } else {
        return detail::LayoutOf(detail::NestedLike<Profile>(a.Shape()), detail::NestedLike<Profile>(a.Stride()));
    }
}

} // namespace AscendC::Te

namespace AscendC {
using Te::MakeLayout;
} // namespace AscendC

// Nested tuples of integers: what they are made of, and folds over their leaves.
#pragma once

#include <fractile/layout/counts.hpp>

#if !FRACTILE_ON_CARD
#include <fractile/layout/integer.hpp>
#include <fractile/layout/tuple.hpp>
#endif

namespace fractile::detail {

#if FRACTILE_ON_CARD
template <size_t Index, class... Ts>
FRACTILE_AICORE constexpr auto At(const Std::tuple<Ts...>& entries)
{
    return Te::Get<Index>(entries);
}
#else
using storage::At;
#endif

template <class T>
inline constexpr bool kIsTuple = false;
template <class... Ts>
inline constexpr bool kIsTuple<Std::tuple<Ts...>> = true;

// A leaf has rank 1.
template <class T>
inline constexpr size_t kRankOf = 1;
template <class... Ts>
inline constexpr size_t kRankOf<Std::tuple<Ts...>> = sizeof...(Ts);

template <class T>
inline constexpr size_t kLeafCount = 1;
template <class... Ts>
inline constexpr size_t kLeafCount<Std::tuple<Ts...>> = (kLeafCount<Ts> + ... + 0);

template <class T>
inline constexpr bool kIsFlat = false;
template <class... Ts>
inline constexpr bool kIsFlat<Std::tuple<Ts...>> = (!kIsTuple<Ts> && ...);

template <class T>
inline constexpr bool kHoldsIntegers = kIsInteger<T>;
template <class... Ts>
inline constexpr bool kHoldsIntegers<Std::tuple<Ts...>> = (kHoldsIntegers<Ts> && ...);

template <class T>
inline constexpr bool kIsAllStatic = kIsStatic<T>;
template <class... Ts>
inline constexpr bool kIsAllStatic<Std::tuple<Ts...>> = (kIsAllStatic<Ts> && ...);

// The nesting alone, with int for each leaf.
template <class T>
struct Nesting {
    using type = int;
};
template <class... Ts>
struct Nesting<Std::tuple<Ts...>> {
    using type = Std::tuple<typename Nesting<Ts>::type...>;
};

template <class A, class B, bool SameRank = kRankOf<A> == kRankOf<B>>
inline constexpr bool kSameNesting = !kIsTuple<A> && !kIsTuple<B>;
template <class... As, class... Bs>
inline constexpr bool kSameNesting<Std::tuple<As...>, Std::tuple<Bs...>, true> = (kSameNesting<As, Bs> && ...);

template <class Tuple, size_t Index>
using EntryType = typename Std::tuple_element<Index, Tuple>::type;

template <class T>
using IndicesOf = std::make_index_sequence<kRankOf<T>>;

template <class T, size_t... Path>
inline constexpr bool kHasPath = sizeof...(Path) == 0;
template <class First, class... Rest, size_t Index, size_t... Path>
inline constexpr bool kHasPath<Std::tuple<First, Rest...>, Index, Path...> =
    Index <= sizeof...(Rest) &&
    kHasPath<EntryType<Std::tuple<First, Rest...>, (Index <= sizeof...(Rest) ? Index : 0)>, Path...>;

template <class T>
FRACTILE_AICORE constexpr T AtPath(const T& entry)
{
    return entry;
}

template <size_t Index, size_t... Path, class... Ts>
FRACTILE_AICORE constexpr auto AtPath(const Std::tuple<Ts...>& entries)
{
    if constexpr (sizeof...(Path) == 0) {
        return detail::At<Index>(entries);
    } else {
        return detail::AtPath<Path...>(detail::At<Index>(entries));
    }
}

template <class... Ts>
FRACTILE_AICORE constexpr Std::tuple<Ts...> TupleOf(const Ts&... values)
{
    return Std::tuple<Ts...>(values...);
}

template <class T>
FRACTILE_AICORE constexpr auto AsTuple(const T& entry)
{
    if constexpr (kIsTuple<T>) {
        return entry;
    } else {
        return Std::tuple<T>(entry);
    }
}

template <class T>
inline constexpr bool kIsMark = std::is_same_v<const T, const decltype(Te::_)>;

// A guide is a tuple that is nested like another, or less deeply, so that each of its leaves stands over one entry of
// the other. Pick says which of those entries to take: all, those under the mark `_`, or those under an integer.
enum class Pick : uint8_t { All, Marked, Unmarked };

template <Pick Which, class Guide>
inline constexpr size_t kPickCount = Which == Pick::All || (Which == Pick::Marked) == kIsMark<Guide>;
template <Pick Which, class... Guides>
inline constexpr size_t kPickCount<Which, Std::tuple<Guides...>> = (kPickCount<Which, Guides> + ... + 0);

template <class Coord>
inline constexpr bool kHasMark = kPickCount<Pick::Marked, Coord> != 0;

// The picked entry with this number, counted from entry `First` of the guide.
template <Pick Which, class Guide, size_t Number, size_t First = 0, class T>
FRACTILE_AICORE constexpr auto PickedEntry(const T& nested)
{
    if constexpr (!kIsTuple<Guide>) {
        return nested;
    } else {
        constexpr size_t count = kPickCount<Which, EntryType<Guide, First>>;
        if constexpr (Number < count) {
            return detail::PickedEntry<Which, EntryType<Guide, First>, Number>(detail::At<First>(nested));
        } else {
            return detail::PickedEntry<Which, Guide, Number - count, First + 1>(nested);
        }
    }
}

template <Pick Which, class Guide, class T, size_t... Numbers>
FRACTILE_AICORE constexpr auto PickedEntries([[maybe_unused]] const T& nested, std::index_sequence<Numbers...>)
{
    return detail::TupleOf(detail::PickedEntry<Which, Guide, Numbers>(nested)...);
}

// A tuple of the picked entries, in order.
template <Pick Which, class Guide, class T>
FRACTILE_AICORE constexpr auto Picked(const T& nested)
{
    return detail::PickedEntries<Which, Guide>(nested, std::make_index_sequence<kPickCount<Which, Guide>>{});
}

// A flat tuple of the leaves, in order.
template <class T>
FRACTILE_AICORE constexpr auto LeavesOf(const T& nested)
{
    if constexpr (kIsFlat<T>) {
        return nested;
    } else {
        return detail::Picked<Pick::All, T>(nested);
    }
}

// How many leaves lie before entry `Index`.
template <class Tuple, size_t Index>
inline constexpr size_t kLeavesBefore = kLeavesBefore<Tuple, Index - 1> + kLeafCount<EntryType<Tuple, Index - 1>>;
template <class Tuple>
inline constexpr size_t kLeavesBefore<Tuple, 0> = 0;

// The entries of a flat tuple or an array from `First` on, nested like `Profile`.
template <class Profile, size_t First = 0, class Flat, size_t... Indices>
FRACTILE_AICORE constexpr auto NestedLike(const Flat& leaves, std::index_sequence<Indices...> = {})
{
    if constexpr (!kIsTuple<Profile> && kIsTuple<Flat>) {
        return detail::At<First>(leaves);
    } else if constexpr (!kIsTuple<Profile>) {
        return leaves[First];
    } else if constexpr (sizeof...(Indices) != kRankOf<Profile>) {
        return detail::NestedLike<Profile, First>(leaves, IndicesOf<Profile>{});
    } else {
        return detail::TupleOf(
            detail::NestedLike<EntryType<Profile, Indices>, First + kLeavesBefore<Profile, Indices>>(leaves)...);
    }
}

template <class Function, class First, class... Rest>
FRACTILE_AICORE constexpr auto MapLeaves(const Function& function, const First& first, const Rest&... rest);

template <size_t Index, class Function, class... Tuples>
FRACTILE_AICORE constexpr auto MapEntry(const Function& function, const Tuples&... tuples)
{
    return detail::MapLeaves(function, detail::At<Index>(tuples)...);
}

template <size_t... Indices, class Function, class... Tuples>
FRACTILE_AICORE constexpr auto MapEntries(std::index_sequence<Indices...>, const Function& function,
                                          const Tuples&... tuples)
{
    return detail::TupleOf(detail::MapEntry<Indices>(function, tuples...)...);
}

// Applies `function` to each leaf of `first`, and to the entries of the others that lie under it.
template <class Function, class First, class... Rest>
FRACTILE_AICORE constexpr auto MapLeaves(const Function& function, const First& first, const Rest&... rest)
{
    if constexpr (kIsTuple<First>) {
        return detail::MapEntries(IndicesOf<First>{}, function, first, rest...);
    } else {
        return function(first, rest...);
    }
}

// Whether `test` holds for all that MapLeaves would give it. It stops at the first that fails.
template <size_t Index = 0, class Test, class First, class... Rest>
FRACTILE_AICORE constexpr bool AllLeaves([[maybe_unused]] const Test& test, [[maybe_unused]] const First& first,
                                         [[maybe_unused]] const Rest&... rest)
{
    if constexpr (!kIsTuple<First>) {
        return test(first, rest...);
    } else if constexpr (Index == kRankOf<First>) {
        return true;
    } else {
        return detail::AllLeaves(test, detail::At<Index>(first), detail::At<Index>(rest)...) &&
               detail::AllLeaves<Index + 1>(test, first, rest...);
    }
}

template <class Shape>
struct StaticSize {
    using type = Shape;
};
template <class... Extents>
struct StaticSize<Std::tuple<Extents...>> {
    static_assert((1.0 * ... * StaticSize<Extents>::type::value) < 0x1p64, "Size: the product must fit in 64 bits");
    using type = Std::Int<(size_t{1} * ... * StaticSize<Extents>::type::value)>;
};

// The product of the leaves, without those of the last `Dropped` entries.
template <size_t Dropped = 0, class Shape>
FRACTILE_AICORE constexpr auto ProductOf([[maybe_unused]] const Shape& shape)
{
    if constexpr (!kIsTuple<Shape>) {
        return detail::AsCount(shape);
    } else if constexpr (Dropped == 0 && kIsAllStatic<Shape>) {
        return typename StaticSize<Shape>::type{};
    } else if constexpr (Dropped == kRankOf<Shape>) {
        return Te::_1{};
    } else {
        return detail::MultiplyCounts(detail::ProductOf<Dropped + 1>(shape),
                                      detail::ProductOf(detail::At<kRankOf<Shape> - Dropped - 1>(shape)));
    }
}

// Whether `Coord` has an integer, or perhaps the mark `_`, for each mode of `Shape` at some level.
template <class Coord, class Shape, bool Marks = false, bool SameRank = kRankOf<Coord> == kRankOf<Shape>>
inline constexpr bool kIsCoordOf = kIsInteger<Coord> || (Marks && kIsMark<Coord>);
template <class... Positions, class... Extents, bool Marks>
inline constexpr bool kIsCoordOf<Std::tuple<Positions...>, Std::tuple<Extents...>, Marks, true> =
    (kIsCoordOf<Positions, Extents, Marks> && ...);

} // namespace fractile::detail

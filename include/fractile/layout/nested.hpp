// Nested tuples of integers: what they are made of, and folds over their leaves.
#pragma once

#include <boost/hana/fold_left.hpp>
#include <boost/hana/fwd/integral_constant.hpp>
#include <boost/hana/unpack.hpp>

#include <fractile/layout/integer.hpp>
#include <fractile/layout/tuple.hpp>

namespace fractile::detail {
struct TupleTag;
} // namespace fractile::detail

// Std::tuple is a Hana Foldable, and Std::Int a Hana IntegralConstant.
namespace boost::hana {

template <class... Ts>
struct tag_of<AscendC::Std::tuple<Ts...>> {
    using type = fractile::detail::TupleTag;
};

template <class T, T Value>
struct tag_of<AscendC::Std::integral_constant<T, Value>> {
    using type = integral_constant_tag<T>;
};

template <>
struct unpack_impl<fractile::detail::TupleTag> {
    template <std::size_t... Indices, class... Ts, class Function>
    static constexpr decltype(auto)
    apply(const fractile::detail::storage::Entries<std::index_sequence<Indices...>, Ts...>& entries,
          Function&& function)
    {
        return function(fractile::detail::storage::At<Indices>(entries)...);
    }
};

} // namespace boost::hana

namespace fractile::detail {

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

template <class A, class B>
inline constexpr bool kSameNesting = std::is_same_v<typename Nesting<A>::type, typename Nesting<B>::type>;

template <class Tuple, size_t Index>
using EntryType = Std::tuple_element_t<Index, Tuple>;

template <class T, size_t... Path>
inline constexpr bool kHasPath = sizeof...(Path) == 0;
template <class First, class... Rest, size_t Index, size_t... Path>
inline constexpr bool kHasPath<Std::tuple<First, Rest...>, Index, Path...> =
    Index <= sizeof...(Rest) &&
    kHasPath<EntryType<Std::tuple<First, Rest...>, (Index <= sizeof...(Rest) ? Index : 0)>, Path...>;

template <class T>
constexpr T AtPath(const T& entry)
{
    return entry;
}

template <size_t Index, size_t... Path, class... Ts>
constexpr auto AtPath(const Std::tuple<Ts...>& entries)
{
    if constexpr (sizeof...(Path) == 0) {
        return storage::At<Index>(entries);
    } else {
        return detail::AtPath<Path...>(storage::At<Index>(entries));
    }
}

template <class... Ts>
constexpr Std::tuple<Ts...> TupleOf(const Ts&... values)
{
    return Std::tuple<Ts...>(values...);
}

template <class T>
constexpr auto AsTuple(const T& entry)
{
    if constexpr (kIsTuple<T>) {
        return entry;
    } else {
        return Std::tuple<T>(entry);
    }
}

struct JoinTuples {
    template <size_t... Is, class... As, size_t... Js, class... Bs>
    constexpr Std::tuple<As..., Bs...>
    operator()([[maybe_unused]] const storage::Entries<std::index_sequence<Is...>, As...>& a,
               [[maybe_unused]] const storage::Entries<std::index_sequence<Js...>, Bs...>& b) const
    {
        return Std::tuple<As..., Bs...>(storage::At<Is>(a)..., storage::At<Js>(b)...);
    }
};

// A flat tuple of the leaves, in order.
template <class T>
constexpr auto LeavesOf(const T& nested)
{
    if constexpr (!kIsTuple<T> || kIsFlat<T>) {
        return detail::AsTuple(nested);
    } else {
        return boost::hana::fold_left(nested, Std::tuple<>(), [](const auto& leaves, const auto& entry) {
            return JoinTuples{}(leaves, detail::LeavesOf(entry));
        });
    }
}

template <class Function, class First, class... Rest>
constexpr auto MapLeaves(const Function& function, const First& first, const Rest&... rest);

template <size_t Index, class Function, class... Tuples>
constexpr auto MapEntry(const Function& function, const Tuples&... tuples)
{
    return detail::MapLeaves(function, storage::At<Index>(tuples)...);
}

template <size_t... Indices, class Function, class... Tuples>
constexpr auto MapEntries(std::index_sequence<Indices...>, const Function& function, const Tuples&... tuples)
{
    return detail::TupleOf(detail::MapEntry<Indices>(function, tuples...)...);
}

// Applies `function` to corresponding leaves of tuples that are nested alike.
template <class Function, class First, class... Rest>
constexpr auto MapLeaves(const Function& function, const First& first, const Rest&... rest)
{
    if constexpr (kIsTuple<First>) {
        return detail::MapEntries(std::make_index_sequence<kRankOf<First>>{}, function, first, rest...);
    } else {
        return function(first, rest...);
    }
}

template <class Shape>
constexpr auto ProductOf(const Shape& shape)
{
    if constexpr (kIsTuple<Shape>) {
        return boost::hana::fold_left(shape, Std::_1{}, [](auto product, const auto& entry) {
            return detail::MultiplyCounts(product, detail::ProductOf(entry));
        });
    } else {
        return detail::AsCount(shape);
    }
}

} // namespace fractile::detail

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

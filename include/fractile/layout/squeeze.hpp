// Squeeze: drops modes or leaves of extent 1.
#pragma once

#include <fractile/layout/layout.hpp>

namespace fractile::detail {

// `entry` in a tuple of its own, or an empty tuple if it is dropped. A static extent other than 1 is never dropped.
template <bool Marked, class Entry, class Extent>
constexpr auto KeptUnless([[maybe_unused]] const Entry& entry, [[maybe_unused]] const Extent& extent)
{
    if constexpr (!Marked || (kIsStatic<Extent> && !std::is_same_v<Extent, Std::_1>)) {
        return Std::tuple<Entry>(entry);
    } else {
        if (extent != 1) {
            Refuse("Squeeze was asked to drop the extent %lld; only an extent of 1 can be dropped", Printable(extent));
        }
        return Std::tuple<>();
    }
}

// The entries of `done`, and those of the other tuples, which have one or none.
template <size_t... Done, class... Ts, class... Next, class... Rest>
constexpr auto Joined([[maybe_unused]] const storage::Entries<std::index_sequence<Done...>, Ts...>& done,
                      [[maybe_unused]] const Std::tuple<Next...>& next, const Rest&... rest)
{
    const auto joined = detail::TupleOf(At<Done>(done)..., static_cast<const Next&>(At<0>(next))...);
    if constexpr (sizeof...(Rest) == 0) {
        return joined;
    } else {
        return detail::Joined(joined, rest...);
    }
}

template <size_t... Listed, size_t... Modes, class Tuple, class Shape>
constexpr auto WithoutModes(std::index_sequence<Modes...>, const Tuple& tuple, const Shape& shape)
{
    return detail::Joined(Std::tuple<>(), detail::KeptUnless<Std::is_one_of_value_v<size_t, Modes, Listed...>>(
                                              storage::At<Modes>(tuple), storage::At<Modes>(shape))...);
}

// What is left of `entry`, as a tuple of one entry or none.
template <size_t... Indices, class Entry, class Shape, class Marks>
constexpr auto WithoutMarked(std::index_sequence<Indices...>, const Entry& entry, const Shape& shape,
                             [[maybe_unused]] const Marks& marks)
{
    if constexpr (kIsTuple<Shape>) {
        auto kept = detail::Joined(Std::tuple<>(),
                                   detail::WithoutMarked(std::make_index_sequence<kRankOf<EntryType<Shape, Indices>>>{},
                                                         storage::At<Indices>(entry), storage::At<Indices>(shape),
                                                         storage::At<Indices>(marks))...);
        if constexpr (kRankOf<decltype(kept)> <= 1) {
            return kept;
        } else {
            return Std::tuple<decltype(kept)>(kept);
        }
    } else {
        return detail::KeptUnless<std::is_same_v<Marks, Std::_1>>(entry, shape);
    }
}

template <class Info, class Shape, class Stride>
constexpr auto SqueezedLayout([[maybe_unused]] const Shape& shape, [[maybe_unused]] const Stride& stride)
{
    if constexpr (kRankOf<Shape> == 0) {
        return detail::LayoutOf<Info>(Std::_1{}, Std::_0{});
    } else if constexpr (kRankOf<Shape> == 1) {
        return detail::LayoutOf<Info>(storage::At<0>(shape), storage::At<0>(stride));
    } else {
        return detail::LayoutOf<Info>(shape, stride);
    }
}

template <class Shape, size_t Mode>
inline constexpr bool kIsLeafMode = kHasPath<Shape, Mode> && !kHasPath<Shape, Mode, 0>;

template <class Marks>
inline constexpr bool kHoldsMarks = Std::is_one_of_v<Marks, Std::_1, Te::Underscore>;
template <class... Marks>
inline constexpr bool kHoldsMarks<Std::tuple<Marks...>> = (kHoldsMarks<Marks> && ...);

} // namespace fractile::detail

namespace AscendC::Te {

template <size_t... Modes, class ShapeType, class StrideType, class Info>
constexpr auto Squeeze(const Layout<ShapeType, StrideType, Info>& layout)
{
    namespace detail = fractile::detail;
    if constexpr ((detail::kIsLeafMode<ShapeType, Modes> && ...)) {
        constexpr std::make_index_sequence<detail::kRankOf<ShapeType>> all;
        return detail::SqueezedLayout<Info>(detail::WithoutModes<Modes...>(all, layout.Shape(), layout.Shape()),
                                            detail::WithoutModes<Modes...>(all, layout.Stride(), layout.Shape()));
    } else {
        static_assert(detail::kNever<ShapeType>, "Squeeze: each index must name a mode of the layout that is not "
                                                 "nested; Squeeze(x, marks) drops leaves of a nested mode");
        return layout;
    }
}

// `marks` is nested like the shape: _1{} drops a leaf and _ keeps it.
template <class ShapeType, class StrideType, class Info, class Marks>
constexpr auto Squeeze(const Layout<ShapeType, StrideType, Info>& layout, const Marks& marks)
{
    namespace detail = fractile::detail;
    if constexpr (detail::kSameNesting<ShapeType, Marks> && detail::kHoldsMarks<Marks>) {
        constexpr std::make_index_sequence<detail::kRankOf<ShapeType>> all;
        return detail::SqueezedLayout<Info>(detail::WithoutMarked(all, layout.Shape(), layout.Shape(), marks),
                                            detail::WithoutMarked(all, layout.Stride(), layout.Shape(), marks));
    } else {
        static_assert(detail::kNever<ShapeType>,
                      "Squeeze: marks must be nested exactly like the shape, with _1{} to drop a leaf or _ to keep it");
        return layout;
    }
}

} // namespace AscendC::Te

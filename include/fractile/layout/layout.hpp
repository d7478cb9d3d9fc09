// Layout: a shape and a stride, which together map coordinates to offsets.
#pragma once

#include <fractile/layout/offset.hpp>
#include <fractile/layout/parts.hpp>

namespace fractile::detail {

// No index gives the tuple, one gives that mode, and several give a tuple of those modes.
template <size_t... Modes, class Tuple>
constexpr auto ModesOf(const Tuple& tuple)
{
    if constexpr (!(kHasPath<Tuple, Modes> && ...)) {
        static_assert(kNever<Tuple>, "Layout: each index in a list of modes must be less than the layout's rank");
        return tuple;
    } else if constexpr (sizeof...(Modes) <= 1) {
        return detail::AtPath<Modes...>(tuple);
    } else {
        return detail::TupleOf(storage::At<Modes>(tuple)...);
    }
}

template <size_t First = 0, class Shape, class Stride>
constexpr auto CapacityOf([[maybe_unused]] const Shape& shape, [[maybe_unused]] const Stride& stride)
{
    if constexpr (kIsStatic<Stride>) {
        return detail::MultiplyCounts(shape, stride);
    } else if constexpr (!kIsTuple<Stride>) {
        return detail::MultiplyCounts(shape, detail::IsNegative(stride) ? size_t{0} : static_cast<size_t>(stride));
    } else if constexpr (First == kRankOf<Stride>) {
        return Std::_0{};
    } else {
        return Std::max(detail::CapacityOf(At<First>(shape), At<First>(stride)),
                        detail::CapacityOf<First + 1>(shape, stride));
    }
}

// 0 for a layout with no elements.
template <class Shape, class Stride>
constexpr size_t CosizeOf(const Shape& shape, const Stride& stride)
{
    size_t span = 1;
    bool empty = false;
    const auto add = [&](auto extent, auto step) {
        const size_t count = detail::AsCount(extent);
        const auto bits = static_cast<size_t>(step);
        empty = empty || count == 0;
        span += detail::MultiplyCounts(count == 0 ? 0 : count - 1, detail::IsNegative(step) ? 0 - bits : bits);
        if (span > INT64_MAX) {
            Refuse("Cosize: the layout spans %zu elements or more; it must span fewer than 2^63", span);
        }
        return true;
    };
    detail::AllLeaves(add, shape, stride);
    return empty ? 0 : span;
}

namespace storage {

// All static layouts share this base, which spares the compiler three classes for each.
struct NoParts {
    constexpr NoParts() = default;
    template <class Shape, class Stride>
    constexpr NoParts(int, const Shape&, const Stride&)
    {
    }
};

template <class Shape, class Stride>
using PartsOf = std::conditional_t<kIsStateless<Std::tuple<Shape, Stride>>, NoParts,
                                   Entries<std::index_sequence<0, 1>, Shape, Stride>>;

template <size_t Index, class Part>
constexpr Part PartIn(const NoParts&)
{
    return {};
}

template <size_t Index, class Part, bool Stateless>
constexpr const Part& PartIn(const Entry<Index, Part, Stateless>& entry)
{
    return entry.value;
}

} // namespace storage
} // namespace fractile::detail

namespace AscendC::Te {

// Info is Std::tuple<Pattern, Trait> for a layout with a pattern.
template <class ShapeType, class StrideType, class Info = Std::ignore_t>
struct Layout : private fractile::detail::storage::PartsOf<ShapeType, StrideType> {
private:
    using Parts = fractile::detail::storage::PartsOf<ShapeType, StrideType>;

public:
    static constexpr size_t depth = fractile::detail::kLeafCount<ShapeType>;
    static constexpr size_t rank = fractile::detail::kRankOf<ShapeType>;

    constexpr Layout() = default;
    constexpr Layout(const ShapeType& shape, const StrideType& stride = {}) : Parts(0, shape, stride) {}

    constexpr const Layout& layout() const { return *this; }
    constexpr Layout& layout() { return *this; }

    template <size_t... Modes>
    constexpr auto Shape() const
    {
        return fractile::detail::ModesOf<Modes...>(fractile::detail::storage::PartIn<0, ShapeType>(AsParts()));
    }

    template <size_t... Modes>
    constexpr auto Stride() const
    {
        return fractile::detail::ModesOf<Modes...>(fractile::detail::storage::PartIn<1, StrideType>(AsParts()));
    }

    // As the classic API spells them.
    constexpr ShapeType GetShape() const { return Shape(); }
    constexpr StrideType GetStride() const { return Stride(); }

    // The path starts in the pair (shape, stride).
    template <size_t... Path>
    constexpr auto Get() const
    {
        return Te::Get<Path...>(fractile::detail::TupleOf(Shape(), Stride()));
    }

    template <size_t... Path>
    constexpr auto Rank() const
    {
        return Int<fractile::detail::kRankOf<decltype(Te::Get<Path...>(Shape()))>>{};
    }

    template <size_t... Path>
    constexpr auto Size() const
    {
        if constexpr (sizeof...(Path) == 0 && fractile::detail::kIsAllStatic<ShapeType>) {
            return typename fractile::detail::StaticSize<ShapeType>::type{};
        } else {
            return fractile::detail::ProductOf(Te::Get<Path...>(Shape()));
        }
    }

    // The largest extent times stride. For overlapping or broadcast layouts that is too small a bound: use Cosize.
    template <size_t... Modes>
    constexpr auto Capacity() const
    {
        return fractile::detail::CapacityOf(Shape<Modes...>(), Stride<Modes...>());
    }

    template <class CoordType, Std::enable_if_t<!fractile::detail::kHasMark<CoordType>, int> = 0>
    constexpr auto operator()(const CoordType& coord) const
    {
        namespace detail = fractile::detail;
        if constexpr (detail::kIndexesStaticLayout<CoordType, ShapeType, StrideType> &&
                      detail::kSameNesting<ShapeType, StrideType>) {
            return detail::MergedLeavesOf<ShapeType, StrideType>::OffsetOf(coord);
        } else {
            return Te::Crd2Idx(coord, detail::storage::PartIn<0, ShapeType>(AsParts()),
                               detail::storage::PartIn<1, StrideType>(AsParts()));
        }
    }

    // Several arguments are the entries of one coordinate. With a mark, the result is the layout of the marked modes.
    template <class... Entries,
              Std::enable_if_t<(sizeof...(Entries) > 1 || (fractile::detail::kHasMark<Entries> || ...)), int> = 0>
    FRACTILE_ONLY constexpr auto operator()(const Entries&... entries) const
    {
        const auto coord = fractile::detail::CoordFrom(entries...);
        if constexpr ((fractile::detail::kHasMark<Entries> || ...)) {
            return fractile::detail::PickedModes<fractile::detail::Pick::Marked>(coord, *this);
        } else {
            return (*this)(coord);
        }
    }

private:
    constexpr const Parts& AsParts() const { return *this; }
};

} // namespace AscendC::Te

namespace fractile::detail {

// The product of the listed extents. A single one keeps its type.
template <size_t... Indices, class Flat>
constexpr auto ProductAt(std::index_sequence<Indices...>, [[maybe_unused]] const Flat& extents)
{
    if constexpr (sizeof...(Indices) == 1) {
        return detail::AtPath<Indices...>(extents);
    } else {
        return detail::ProductOf(detail::TupleOf(storage::At<Indices>(extents)...));
    }
}

template <size_t First, size_t... Offsets>
constexpr std::index_sequence<First + Offsets...> ShiftedIndices(std::index_sequence<Offsets...>)
{
    return {};
}

template <size_t... Modes, class Flat>
constexpr auto RowMajorStride(std::index_sequence<Modes...>, const Flat& shape)
{
    return detail::TupleOf(detail::ProductAt(
        detail::ShiftedIndices<Modes + 1>(std::make_index_sequence<sizeof...(Modes) - Modes - 1>{}), shape)...);
}

// Compact in the order rows[0], columns[0], rows[1], columns[1], ...
template <size_t... Levels, size_t... Positions, class Rows, class Columns>
constexpr auto InterleavedStride(std::index_sequence<Levels...>, std::index_sequence<Positions...>,
                                 const Std::tuple<Rows, Columns>& shape)
{
    const auto order = detail::TupleOf(detail::AtPath<Positions % 2, Positions / 2>(shape)...);
    return detail::TupleOf(detail::TupleOf(detail::ProductAt(std::make_index_sequence<2 * Levels>{}, order)...),
                           detail::TupleOf(detail::ProductAt(std::make_index_sequence<2 * Levels + 1>{}, order)...));
}

template <class Shape>
inline constexpr bool kIsInterleavable = false;
template <class Rows, class Columns>
inline constexpr bool kIsInterleavable<Std::tuple<Rows, Columns>> = kIsFlat<Rows>&& kSameNesting<Rows, Columns>;

} // namespace fractile::detail

namespace AscendC::Te {

template <class T>
inline constexpr bool IsLayoutV = fractile::detail::LayoutParts<Std::remove_cvref_t<T>>::isLayout;

template <class ShapeType, class StrideType,
          Std::enable_if_t<!fractile::detail::kAnyIsDynamic<ShapeType, StrideType> &&
                               !(fractile::detail::kIsInteger<ShapeType> && fractile::detail::kIsInteger<StrideType>),
                           int> = 0>
constexpr auto MakeLayout(const ShapeType& shape, const StrideType& stride)
{
    namespace detail = fractile::detail;
    if constexpr (detail::kIsTuple<ShapeType> && detail::kSameNesting<ShapeType, StrideType> &&
                  detail::kHoldsIntegers<ShapeType> && detail::kHoldsIntegers<StrideType>) {
        return Layout<ShapeType, StrideType>(shape, stride);
    } else {
        static_assert(detail::kNever<ShapeType>,
                      "MakeLayout: shape and stride must be tuples of integers, nested exactly alike, or two integers");
        return detail::PlaceholderLayout{};
    }
}

// One leaf.
template <class Extent, class Step = _1,
          Std::enable_if_t<fractile::detail::kIsInteger<Extent> && fractile::detail::kIsInteger<Step>, int> = 0>
FRACTILE_ONLY constexpr auto MakeLayout(const Extent& extent, const Step& step = {})
{
    return Te::MakeLayout(Te::MakeShape(extent), Te::MakeStride(step));
}

// A flat shape is row-major. Two tuples of one length are interleaved, level by level.
template <
    class ShapeType,
    Std::enable_if_t<!fractile::detail::kIsInteger<ShapeType> && !fractile::detail::kAnyIsDynamic<ShapeType>, int> = 0>
constexpr auto MakeLayout(const ShapeType& shape)
{
    namespace detail = fractile::detail;
    if constexpr (detail::kIsFlat<ShapeType> && detail::kHoldsIntegers<ShapeType>) {
        return detail::LayoutOf(shape,
                                detail::RowMajorStride(std::make_index_sequence<detail::kRankOf<ShapeType>>{}, shape));
    } else if constexpr (detail::kIsInterleavable<ShapeType> && detail::kHoldsIntegers<ShapeType>) {
        constexpr size_t leaves = detail::kLeafCount<ShapeType>;
        return detail::LayoutOf(shape, detail::InterleavedStride(std::make_index_sequence<leaves / 2>{},
                                                                 std::make_index_sequence<leaves>{}, shape));
    } else {
        static_assert(detail::kNever<ShapeType>, "MakeLayout: with no stride, shape must be a flat tuple or two flat "
                                                 "tuples of equal length; MakeOrderedLayout takes any");
        return detail::PlaceholderLayout{};
    }
}

// Nothing is checked until a copy uses the layout.
template <class Pattern, class Trait, class ShapeType, class StrideType>
constexpr auto MakePatternLayout(const ShapeType& shape, const StrideType& stride)
{
    return Layout<ShapeType, StrideType, Std::tuple<Pattern, Trait>>(shape, stride);
}

template <size_t... Modes, class ShapeType, class StrideType, class Info>
constexpr auto GetShape(const Layout<ShapeType, StrideType, Info>& layout)
{
    return layout.template Shape<Modes...>();
}

template <size_t... Modes, class ShapeType, class StrideType, class Info>
constexpr auto GetStride(const Layout<ShapeType, StrideType, Info>& layout)
{
    return layout.template Stride<Modes...>();
}

template <size_t... Path, class ShapeType, class StrideType, class Info>
constexpr auto Get(const Layout<ShapeType, StrideType, Info>& layout)
{
    if constexpr (fractile::detail::kHasPath<ShapeType, Path...>) {
        return fractile::detail::LayoutOf(Te::Get<Path...>(layout.Shape()), Te::Get<Path...>(layout.Stride()));
    } else {
        static_assert(fractile::detail::kNever<ShapeType>,
                      "Get: each index of the path must name a mode of the layout");
        return layout;
    }
}

template <size_t... Modes, class ShapeType, class StrideType, class Info>
constexpr auto Select(const Layout<ShapeType, StrideType, Info>& layout)
{
    if constexpr ((fractile::detail::kHasPath<ShapeType, Modes> && ...)) {
        return fractile::detail::LayoutOf(layout.template Shape<Modes...>(), layout.template Stride<Modes...>());
    } else {
        static_assert(fractile::detail::kNever<ShapeType>, "Select: each index must be less than the layout's rank");
        return layout;
    }
}

template <size_t... Path, class ShapeType, class StrideType, class Info>
constexpr auto Rank(const Layout<ShapeType, StrideType, Info>& layout)
{
    return layout.template Rank<Path...>();
}

template <size_t... Path, class ShapeType, class StrideType, class Info>
constexpr auto Size(const Layout<ShapeType, StrideType, Info>& layout)
{
    return layout.template Size<Path...>();
}

template <size_t... Modes, class ShapeType, class StrideType, class Info>
constexpr auto Capacity(const Layout<ShapeType, StrideType, Info>& layout)
{
    return layout.template Capacity<Modes...>();
}

// One more than the distance from the lowest offset to the highest.
template <size_t... Modes, class ShapeType, class StrideType, class Info>
constexpr auto Cosize(const Layout<ShapeType, StrideType, Info>& layout)
{
    auto shape = layout.template Shape<Modes...>();
    auto stride = layout.template Stride<Modes...>();
    if constexpr (fractile::detail::kIsAllStatic<Std::tuple<decltype(shape), decltype(stride)>>) {
        return Int<fractile::detail::CosizeOf(decltype(shape){}, decltype(stride){})>{};
    } else {
        return fractile::detail::CosizeOf(shape, stride);
    }
}

template <size_t... Modes, class ShapeType, class StrideType, class Info>
constexpr auto Coshape(const Layout<ShapeType, StrideType, Info>& layout)
{
    return Te::Cosize<Modes...>(layout);
}

template <class CoordType, class ShapeType, class StrideType, class Info>
constexpr auto Crd2Idx(const CoordType& coord, const Layout<ShapeType, StrideType, Info>& layout)
{
    return layout(coord);
}

} // namespace AscendC::Te

namespace AscendC {

using Te::Crd2Idx, Te::Layout, Te::MakeLayout;

template <class T>
struct is_layout : Std::bool_constant<Te::IsLayoutV<T>> {
};

} // namespace AscendC

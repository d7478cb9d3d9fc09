// The layout of one tile of a tensor, which keeps the pattern if the tile is made of whole fractals.
#pragma once

#include <fractile/tensor/view.hpp>

namespace fractile::detail {

// Whether static values show that `Tile` cuts through the fractals of `Shape`, whose modes are (inner, outer).
template <class Shape, class Tile>
inline constexpr bool kSplitsFractal = false;
template <size_t Inner, class Outer, size_t Extent>
inline constexpr bool kSplitsFractal<Std::tuple<Std::Int<Inner>, Outer>, Std::Int<Extent>> = Extent % Inner != 0;
template <size_t Inner, class Outer, size_t Extent, class Fractals>
inline constexpr bool kSplitsFractal<Std::tuple<Std::Int<Inner>, Outer>, Std::tuple<Std::Int<Extent>, Fractals>> =
    Extent != Inner;

template <class Shape, class Tile>
FRACTILE_AICORE constexpr bool SplitsFractal()
{
    if constexpr (kIsTwoByTwo<Shape>) {
        return kSplitsFractal<EntryType<Shape, 0>, EntryType<Tile, 0>> ||
               kSplitsFractal<EntryType<Shape, 1>, EntryType<Tile, 1>>;
    } else if constexpr (kIsBatchShape<Shape>) {
        return SplitsFractal<EntryType<Shape, 1>, EntryType<Tile, 1>>();
    } else {
        return false;
    }
}

// A mode (inner, outer) of a tile, from its extent in elements or from a pair.
template <class Inner, class Outer, class Tile>
FRACTILE_AICORE constexpr auto WholeFractals(const Std::tuple<Inner, Outer>& mode, const Tile& tile)
{
    const auto inner = detail::At<0>(mode);
    if constexpr (kIsTuple<Tile>) {
        if (static_cast<size_t>(detail::At<0>(tile)) != static_cast<size_t>(inner)) {
            Refuse(
                "LocalTile got the run-time inner extent %lld for fractals of %lld; make it static to split a fractal",
                Printable(detail::At<0>(tile)), Printable(inner));
        }
        return detail::TupleOf(inner, detail::At<1>(tile));
    } else {
        if (static_cast<size_t>(tile) % inner != 0) {
            Refuse(
                "LocalTile got the run-time extent %lld, which splits fractals of %lld; use a multiple of that, or a "
                "static extent for a tile with no pattern",
                Printable(tile), Printable(inner));
        }
        return detail::TupleOf(inner, detail::AsCount(tile) / inner);
    }
}

// The shape that Slice would give a tile that lies wholly inside.
template <class Shape, class Tile>
FRACTILE_AICORE constexpr auto PatternTileShape([[maybe_unused]] const Shape& shape, const Tile& tile)
{
    if constexpr (kIsTwoByTwo<Shape>) {
        return detail::TupleOf(detail::WholeFractals(At<0>(shape), At<0>(tile)),
                               detail::WholeFractals(At<1>(shape), At<1>(tile)));
    } else if constexpr (kIsBatchShape<Shape>) {
        return detail::TupleOf(At<0>(tile), detail::PatternTileShape(At<1>(shape), At<1>(tile)));
    } else {
        return tile;
    }
}

template <class Layout>
FRACTILE_AICORE constexpr bool HasPattern()
{
    if constexpr (kIsComposed<Layout>) {
        return false;
    } else {
        return !std::is_same_v<Te::GetLayoutPattern<Layout>, Std::ignore_t>;
    }
}

// Rounds a run-time extent up to whole fractals if it ends in the last fractal of its mode, as a Slice would.
struct RoundIfCovering {
    template <class Extent, class Mode>
    FRACTILE_AICORE constexpr auto operator()(Extent extent, [[maybe_unused]] const Mode& mode) const
    {
        if constexpr (kIsStatic<Extent> || !kIsTuple<Mode>) {
            return extent;
        } else {
            const auto inner = static_cast<int64_t>(detail::At<0>(mode));
            const auto whole = static_cast<int64_t>(detail::ProductOf(mode));
            const auto count = static_cast<int64_t>(extent);
            return count > 0 && count > whole - inner ? (count + inner - 1) / inner * inner : count;
        }
    }
};

template <class Layout, class Tiler>
FRACTILE_AICORE constexpr auto TilerInWholeFractals([[maybe_unused]] const Layout& layout, const Tiler& tiler)
{
    constexpr SliceRule rule = SliceRuleFor<algebra::ShapeTypeOf<Layout>, Tiler, Tiler>();
    if constexpr (HasPattern<Layout>() && (rule == SliceRule::Matrix || rule == SliceRule::Batch)) {
        return detail::MapLeaves(RoundIfCovering{}, tiler, layout.Shape());
    } else {
        return tiler;
    }
}

template <class Layout, class Tiler, class Divided>
FRACTILE_AICORE constexpr auto TileLayout([[maybe_unused]] const Layout& layout, [[maybe_unused]] const Tiler& tiler,
                                          [[maybe_unused]] const Divided& divided)
{
    using Shape = algebra::ShapeTypeOf<Layout>;
    if constexpr (!HasPattern<Layout>() || !kHoldsIntegers<Tiler>) {
        return Te::Get<0>(divided);
    } else if constexpr (SliceRuleFor<Shape, Tiler, Tiler>() == SliceRule::None) {
        return Te::Get<0>(divided);
    } else if constexpr (SplitsFractal<Shape, Tiler>()) {
        return detail::LayoutOf<NoPattern>(divided.template Shape<0>(), divided.template Stride<0>());
    } else {
        return detail::LayoutOf<InfoOf<Layout>>(detail::PatternTileShape(layout.Shape(), tiler), layout.Stride());
    }
}

} // namespace fractile::detail

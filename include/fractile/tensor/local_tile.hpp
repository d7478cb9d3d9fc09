// One tile of a tensor, and one worker's share of it. Unlike Slice, neither is clamped.
#pragma once

#include <fractile/algebra/operations.hpp>
#include <fractile/tensor/tensor.hpp>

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
constexpr bool SplitsFractal()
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
constexpr auto WholeFractals(const Std::tuple<Inner, Outer>& mode, const Tile& tile)
{
    const auto inner = storage::At<0>(mode);
    if constexpr (kIsTuple<Tile>) {
        if (static_cast<size_t>(storage::At<0>(tile)) != static_cast<size_t>(inner)) {
            Refuse(
                "LocalTile got the run-time inner extent %lld for fractals of %lld; make it static to split a fractal",
                Printable(storage::At<0>(tile)), Printable(inner));
        }
        return detail::TupleOf(inner, storage::At<1>(tile));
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
constexpr auto PatternTileShape([[maybe_unused]] const Shape& shape, const Tile& tile)
{
    using storage::At;
    if constexpr (kIsTwoByTwo<Shape>) {
        return detail::TupleOf(detail::WholeFractals(At<0>(shape), At<0>(tile)),
                               detail::WholeFractals(At<1>(shape), At<1>(tile)));
    } else if constexpr (kIsBatchShape<Shape>) {
        return detail::TupleOf(At<0>(tile), detail::PatternTileShape(At<1>(shape), At<1>(tile)));
    } else {
        return tile;
    }
}

template <class Layout, class Tiler, class Divided>
constexpr auto TileLayout([[maybe_unused]] const Layout& layout, [[maybe_unused]] const Tiler& tiler,
                          [[maybe_unused]] const Divided& divided)
{
    using Shape = ShapeOf<Layout>;
    if constexpr (std::is_same_v<Te::GetLayoutPattern<Layout>, Std::ignore_t> || !kHoldsIntegers<Tiler>) {
        return Te::Get<0>(divided);
    } else if constexpr (SliceRuleFor<Shape, Tiler, Tiler>() == SliceRule::None) {
        return Te::Get<0>(divided);
    } else if constexpr (SplitsFractal<Shape, Tiler>()) {
        return detail::LayoutOf<NoPattern>(divided.template Shape<0>(), divided.template Stride<0>());
    } else {
        return detail::LayoutOf<InfoOf<Layout>>(detail::PatternTileShape(layout.Shape(), tiler), layout.Stride());
    }
}

template <size_t Coordinate, size_t Count>
constexpr auto RequireStaticInRange()
{
    static_assert(Coordinate < Count,
                  "LocalTile, LocalPartition: a coordinate must be less than the count of tiles or workers");
}

template <class Coord, class Shape>
constexpr void RequireInRange(const char* call, const char* things, const Coord& coord, const Shape& shape)
{
    const auto check = [&](auto position, const auto& mode) {
        auto count = detail::ProductOf(mode);
        if constexpr (kIsStatic<decltype(position)> && kIsStatic<decltype(count)>) {
            RequireStaticInRange<decltype(position)::value, decltype(count)::value>();
        } else if (static_cast<size_t>(position) >= count) {
            Refuse("%s got the coordinate %lld where there are %zu %s; it must be from 0 to %zu", call,
                   Printable(position), size_t{count}, things, count - 1);
        }
        return Std::_0{};
    };
    detail::MapLeaves(check, coord, shape);
}

template <size_t Reached, size_t Workers>
constexpr auto RequireStaticWorkers()
{
    static_assert(Reached == Workers,
                  "LocalPartition: the layout of the workers must map them one-to-one onto [0, size)");
}

template <class Layout, size_t... Modes>
constexpr auto ModeSizesOf(const Layout& layout, std::index_sequence<Modes...>)
{
    return detail::TupleOf(layout.template Size<Modes>()...);
}

} // namespace fractile::detail

namespace AscendC::Te {

// With (T, Q) = ZippedDivide(tensor.Layout(), tiler), the view with layout T at offset Q(coord): `coord` counts tiles.
// Tiled by a shape, a tensor with a pattern keeps its nesting and its pattern, unless the tile splits a fractal.
template <class TensorType, class Tiler, class CoordType, Std::enable_if_t<IsAttrTensorV<TensorType>, int> = 0>
constexpr auto LocalTile(const TensorType& tensor, const Tiler& tiler, const CoordType& coord)
{
    namespace detail = fractile::detail;
    if constexpr (!fractile::algebra::kIsTiler<Tiler>) {
        static_assert(detail::kNever<Tiler>, "LocalTile: tiler must be a shape, a layout, or a tuple from MakeTile");
        return tensor;
    } else {
        const auto divided = Te::ZippedDivide(tensor.Layout(), tiler);
        auto grid = divided.template Shape<1>();
        if constexpr (detail::kIsCoordOf<CoordType, decltype(grid)>) {
            detail::RequireInRange("LocalTile", "tiles", coord, grid);
            return detail::ViewAt("LocalTile", tensor.Engine(), Te::Crd2Idx(coord, grid, divided.template Stride<1>()),
                                  detail::TileLayout(tensor.Layout(), tiler, divided));
        } else {
            static_assert(
                fractile::algebra::kIsRefused<fractile::algebra::LayoutOp::ZippedDivide,
                                              typename TensorType::layoutType, Tiler>,
                "LocalTile: coord must be an integer, or a tuple with one entry for each mode of the grid of tiles");
            return tensor;
        }
    }
}

// `workers` numbers a grid of workers. The grid is laid over the tensor again and again, and each worker gets the
// elements under its own cell.
template <class TensorType, class Workers, class Integer, Std::enable_if_t<IsAttrTensorV<TensorType>, int> = 0>
constexpr auto LocalPartition(const TensorType& tensor, const Workers& workers, const Integer& worker)
{
    namespace detail = fractile::detail;
    if constexpr (!IsLayoutV<Workers> || !detail::kIsInteger<Integer>) {
        static_assert(detail::kNever<Workers>,
                      "LocalPartition: takes a tensor, a layout of workers and a worker's number");
        return tensor;
    } else {
        const auto cellOf = Te::RightInverse(workers);
        auto reached = cellOf.Size();
        auto count = workers.Size();
        if constexpr (detail::kIsStatic<decltype(reached)> && detail::kIsStatic<decltype(count)>) {
            detail::RequireStaticWorkers<decltype(reached)::value, decltype(count)::value>();
        } else if (reached != count) {
            detail::Refuse(
                "LocalPartition got the workers %s, which have no number %zu; they must map one-to-one onto [0, %zu)",
                fractile::algebra::ShortText(workers).Get(), size_t{reached}, size_t{count});
        }
        detail::RequireInRange("LocalPartition", "workers", worker, count);
        const auto divided =
            Te::ZippedDivide(tensor.Layout(), detail::ModeSizesOf(workers, std::make_index_sequence<Workers::rank>{}));
        return detail::ViewAt("LocalPartition", tensor.Engine(), Te::Get<0>(divided)(cellOf(worker)),
                              Te::Get<1>(divided));
    }
}

} // namespace AscendC::Te

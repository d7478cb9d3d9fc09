// One tile of a tensor, and one worker's share of it. Unlike Slice, neither is clamped.
#pragma once

#include <fractile/tensor/pattern_tile.hpp>
#include <fractile/tensor/sized.hpp>

namespace fractile::detail {

template <size_t Reached, size_t Workers>
FRACTILE_AICORE constexpr auto RequireStaticWorkers()
{
    static_assert(Reached == Workers,
                  "LocalPartition: the layout of the workers must map them one-to-one onto [0, size)");
}

// Appends the mark `_` for each mode of the grid that neither the coordinate nor the tiler names.
template <class Grid, class Tiler, class Coord>
FRACTILE_AICORE constexpr auto WithMarksFor(const Coord& coord)
{
    if constexpr (kIsTuple<Coord> && kIsTuple<Tiler> && kRankOf<Tiler> <= kRankOf<Coord> &&
                  kRankOf<Coord> < kRankOf<Grid>) {
        return Te::Append<kRankOf<Grid>>(coord, Te::_);
    } else {
        return coord;
    }
}

// A mark for each mode of a tile.
template <class Tile>
FRACTILE_AICORE constexpr auto MarksFor(const Tile&)
{
    if constexpr (kIsTuple<Tile>) {
        return Te::Append<kRankOf<Tile>>(detail::TupleOf(Te::_), Te::_);
    } else {
        return Te::_;
    }
}

// A tile of a sized tensor is sized too, if its place in the logical shape can be told.
template <class Tensor, class Tile, class Tiler, class Coord>
FRACTILE_AICORE constexpr auto WithLogicalShapeOfTile([[maybe_unused]] const Tensor& tensor, const Tile& tile,
                                                      [[maybe_unused]] const Tiler& tiler,
                                                      [[maybe_unused]] const Coord& coord)
{
    if constexpr (!kIsSized<Tensor> || !kHoldsIntegers<Tiler> || !kSameNesting<Coord, Tiler>) {
        return tile;
    } else if constexpr (!kSameNesting<Tiler, decltype(tensor.LogicalShape())>) {
        return tile;
    } else {
        return detail::Sized(
            tile, detail::MapLeaves(ClampToLogical{}, tensor.LogicalShape(), Te::ElemScale(coord, tiler), tiler));
    }
}

// The index of a worker's cell in the grid that `workers` numbers.
template <class Workers, class Integer>
FRACTILE_AICORE constexpr auto CellOf(const Workers& workers, Integer worker)
{
    const auto cellOf = Te::RightInverse(workers);
    auto reached = cellOf.Size();
    auto count = workers.Size();
    if constexpr (kIsStatic<decltype(reached)> && kIsStatic<decltype(count)>) {
        RequireStaticWorkers<decltype(reached)::value, decltype(count)::value>();
    } else if (reached != count) {
        Refuse(
            "LocalPartition got %zu workers, of which none has the number %zu; they must map one-to-one onto [0, %zu)",
            size_t{count}, size_t{reached}, size_t{count});
    }
    detail::RequireInRange("LocalPartition", "workers", worker, count);
    return cellOf(worker);
}

// The grid is repeated over the whole tensor. This is the view of the elements under one of its cells.
template <class Tensor, class Grid, class Cell>
FRACTILE_AICORE constexpr auto ShareOf(const Tensor& tensor, const Grid& grid, const Cell& cell)
{
    const auto divided = Te::ZippedDivide(algebra::PlainLayoutOf(tensor), grid);
    return algebra::Holder<Tensor>::Moved("LocalPartition", tensor, divided, detail::TupleOf(cell, Te::_0{}),
                                          Te::Get<1>(divided));
}

} // namespace fractile::detail

namespace AscendC::Te {

// With (T, Q) = ZippedDivide(tensor.Layout(), tiler), the view with layout T at offset Q(coord): `coord` counts tiles.
// Tiled by a shape, a tensor with a pattern keeps its nesting and its pattern, unless the tile splits a fractal. Each
// mode of Q under a mark `_` follows the modes of T.
template <class TensorType, class Tiler, class CoordType, fractile::algebra::IfTensor<TensorType> = 0>
FRACTILE_AICORE constexpr auto LocalTile(const TensorType& tensor, const Tiler& tiler, const CoordType& coord)
{
    namespace algebra = fractile::algebra;
    namespace detail = fractile::detail;
    if constexpr (!algebra::kIsTiler<Tiler>) {
        static_assert(detail::kNever<Tiler>, "LocalTile: tiler must be a shape, a layout, or a tuple from MakeTile");
        return tensor;
    } else {
        auto plain = algebra::PlainLayoutOf(tensor);
        auto covering = detail::TilerInWholeFractals(tensor.Layout(), tiler);
        const auto divided = Te::ZippedDivide(plain, covering);
        auto grid = detail::At<1>(divided.Shape());
        auto place = detail::WithMarksFor<decltype(grid), Tiler>(coord);
        if constexpr (!detail::kIsCoordOf<decltype(place), decltype(grid), true>) {
            static_assert(
                algebra::kIsRefused<algebra::LayoutOp::ZippedDivide, decltype(plain), decltype(covering)>,
                "LocalTile: coord must be an integer, or a tuple with one entry for each mode of the grid of tiles");
            return tensor;
        } else if constexpr (detail::kHasMark<decltype(place)>) {
            detail::RequireInRange("LocalTile", "tiles", place, grid);
            const auto marks = detail::TupleOf(detail::MarksFor(detail::At<0>(divided.Shape())), place);
            return algebra::Holder<TensorType>::Moved("LocalTile", tensor, divided,
                                                      detail::MapLeaves(algebra::MarkAsZero{}, marks),
                                                      Te::Slice(marks, divided));
        } else {
            detail::RequireInRange("LocalTile", "tiles", place, grid);
            const auto tile =
                algebra::Holder<TensorType>::Moved("LocalTile", tensor, divided, detail::TupleOf(_0{}, place),
                                                   detail::TileLayout(tensor.Layout(), covering, divided));
            return detail::WithLogicalShapeOfTile(tensor, tile, tiler, coord);
        }
    }
}

// With the entries of `tiler` and `coord` that `projection` does not mark, so that one tiler (m, n, k) serves A, B and
// C.
template <class TensorType, class Tiler, class CoordType, class Projection, fractile::algebra::IfTensor<TensorType> = 0>
FRACTILE_AICORE constexpr auto LocalTile(const TensorType& tensor, const Tiler& tiler, const CoordType& coord,
                                         const Projection& projection)
{
    return Te::LocalTile(tensor, Te::Dice(projection, tiler), Te::Dice(projection, coord));
}

// `workers` numbers a grid of workers. The grid is laid over the tensor again and again, and each worker gets the
// elements under its own cell. The modes of the grid that `projection` marks are left out, so that the workers along
// them get the same share.
template <class TensorType, class Workers, class Integer, class Projection = _1,
          fractile::algebra::IfTensor<TensorType> = 0>
FRACTILE_AICORE constexpr auto LocalPartition(const TensorType& tensor, const Workers& workers, const Integer& worker,
                                              [[maybe_unused]] const Projection& projection = {})
{
    namespace detail = fractile::detail;
    if constexpr (!detail::LayoutParts<Workers>::isLayout || !detail::kIsInteger<Integer>) {
        static_assert(detail::kNever<Workers>,
                      "LocalPartition: takes a tensor, a layout of workers and a worker's number");
        return tensor;
    } else if constexpr (detail::kIsInteger<Projection>) {
        return detail::ShareOf(tensor, Te::ProductEach(workers.Shape()), detail::CellOf(workers, worker));
    } else {
        const auto grid = Te::ProductEach(workers.Shape());
        return detail::ShareOf(tensor, Te::Dice(projection, grid),
                               Te::Dice(projection, Te::Idx2Crd(detail::CellOf(workers, worker), grid)));
    }
}

} // namespace AscendC::Te

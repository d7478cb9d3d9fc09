// Ranges of coordinates and of clamped tiles. They are sized random-access views of range-v3, which is slow to
// compile, so no other header includes this one.
#pragma once

#include <range/v3/view/drop.hpp>
#include <range/v3/view/facade.hpp>
#include <range/v3/view/stride.hpp>
#include <range/v3/view/zip.hpp>

#include <fractile/layout.hpp>
#include <fractile/tensor/grid_walk.hpp>
#include <fractile/tensor/pointer.hpp>

namespace fractile {

template <class Tensor, class Coord>
struct PlacedTile {
    Tensor tile;
    Coord coord; // counts tiles
};

namespace detail {

// `Read` turns a cell into an element. Iterators hold all that they need, so they may outlive the view.
template <size_t Rank, class Order, class Read>
class GridView : public ranges::view_facade<GridView<Rank, Order, Read>, ranges::finite> {
public:
    GridView() = default;
    constexpr GridView(const Grid<Rank>& grid, size_t size, Order order, const Read& read)
        : size_(static_cast<int64_t>(size)), cursor_{{grid, order}, read}
    {
    }

    constexpr size_t size() const { return static_cast<size_t>(size_); }

private:
    friend ranges::range_access;

    struct Cursor {
        constexpr auto read() const { return reader(walk.Cell()); }
        constexpr void next() { walk.Next(); }
        constexpr void prev() { advance(-1); }
        constexpr void advance(std::ptrdiff_t count) { walk.Seek(walk.Index() + count); }
        constexpr bool equal(const Cursor& other) const { return walk.Equals(other.walk); }
        constexpr std::ptrdiff_t distance_to(const Cursor& other) const { return other.walk.Index() - walk.Index(); }

        GridWalk<Rank, Order> walk;
        Read reader;
    };

    constexpr Cursor begin_cursor() const
    {
        Cursor first = cursor_;
        first.walk.Seek(0);
        return first;
    }

    constexpr Cursor end_cursor() const
    {
        Cursor end = cursor_;
        end.walk.SeekEnd(size_);
        return end;
    }

    int64_t size_ = 0;
    Cursor cursor_{};
};

template <class Shape>
struct ReadCoord {
    constexpr auto operator()(const GridCell<kLeafCount<Shape>>& cell) const { return NestedLike<Shape>(cell.coord); }
};

// A mode (inner, outer) is walked in whole fractals, to which Slice rounds up too.
struct ModeWithCount {
    template <class Mode>
    constexpr auto operator()(int64_t count, [[maybe_unused]] const Mode& mode) const
    {
        if constexpr (kIsTuple<Mode>) {
            return detail::TupleOf(storage::At<0>(mode), count);
        } else {
            return count;
        }
    }
};

// The walk stays inside the tensor and on whole fractals, so it needs none of the checks of Slice.
template <class Tensor, class TileShape>
struct ReadTile {
    constexpr auto operator()(const GridCell<kLeafCount<TileShape>>& cell) const
    {
        auto coord = NestedLike<TileShape>(cell.coord);
        using Tile = decltype(tensor.Slice(coord, TileShape{}));
        typename Tile::layoutType layout(
            detail::MapLeaves(ModeWithCount{}, NestedLike<TileShape>(cell.extents), tensor.Shape()), tensor.Stride());
        return PlacedTile<Tile, decltype(coord)>{detail::ViewAt("Tiles", tensor.Engine(), cell.offset, layout), coord};
    }

    Tensor tensor;
};

// For what ReadTile cannot do: a composed layout has no strides, and a sized tensor ends before its fractals do.
template <class Tensor, class TileShape>
struct ReadSlice {
    constexpr auto operator()(const GridCell<kLeafCount<TileShape>>& cell) const
    {
        auto coord = NestedLike<TileShape>(cell.coord);
        auto tile = tensor.Slice(Te::ElemScale(coord, shape), shape);
        return PlacedTile<decltype(tile), decltype(coord)>{tile, coord};
    }

    Tensor tensor;
    TileShape shape;
};

constexpr void RequireWholeFractals(int64_t step, size_t inner)
{
    if (step % static_cast<int64_t>(inner) != 0) {
        Refuse("Tiles got the tile extent %lld, which splits fractals of %zu; use a multiple of that, or one that "
               "covers the mode",
               Printable(step), inner);
    }
}

// A tile that ends in the last fractal of a mode covers that mode.
struct AxisOfTiles {
    template <class Extent, class Mode, class Stride>
    constexpr GridAxis operator()(Extent tileExtent, const Mode& mode, const Stride& stride) const
    {
        const auto step = static_cast<int64_t>(tileExtent);
        const auto extent = static_cast<int64_t>(detail::ProductOf(mode));
        if (step < 1) {
            Refuse("Tiles got the tile extent %lld; it must be at least 1", Printable(step));
        }
        if constexpr (kIsTuple<Mode>) {
            const auto inner = detail::AsCount(storage::At<0>(mode));
            if (step <= extent - static_cast<int64_t>(inner)) {
                RequireWholeFractals(step, inner);
            }
            return (*this)(Std::ceil_division(tileExtent, inner), storage::At<1>(mode), storage::At<1>(stride));
        } else {
            // A static step stays a constant. A run-time one may stand for "everything", and overflow with its stride.
            const bool moves = kIsStatic<Extent> || step < extent;
            return {extent, step, moves ? step * static_cast<int64_t>(stride) : 0};
        }
    }
};

// A tile that covers the logical extent needs no whole fractals.
struct AxisOfLogical {
    template <class Extent, class Logical, class Mode>
    constexpr GridAxis operator()(Extent tileExtent, Logical logical, [[maybe_unused]] const Mode& mode) const
    {
        if constexpr (kIsTuple<Mode>) {
            if (static_cast<int64_t>(tileExtent) < static_cast<int64_t>(logical)) {
                RequireWholeFractals(static_cast<int64_t>(tileExtent), detail::AsCount(At<0>(mode)));
            }
        }
        return AxisOfTiles{}(tileExtent, logical, Std::_0{});
    }
};

template <class Tensor, class TileShape>
constexpr auto AxesOfSlices(const Tensor& tensor, const TileShape& tileShape)
{
    if constexpr (kIsSized<Tensor>) {
        return detail::MapLeaves(AxisOfLogical{}, tileShape, tensor.LogicalShape(), tensor.Shape());
    } else {
        return detail::MapLeaves(AxisOfTiles{}, tileShape, tensor.Shape(), Te::RepeatLike(tensor.Shape(), Std::_0{}));
    }
}

template <class Axes, class Order, class Read, size_t... Indices>
constexpr auto ViewOfAxes(const Axes& axes, Order order, const Read& read, std::index_sequence<Indices...>)
{
    return GridView<sizeof...(Indices), Order, Read>(
        {{At<Indices>(axes)...}}, detail::ProductOf(detail::TupleOf(At<Indices>(axes).Count()...)), order, read);
}

// `axes` is a nested tuple of GridAxis.
template <class Axes, class Order, class Read>
constexpr auto MakeGridView(const Axes& axes, Order order, const Read& read)
{
    constexpr size_t rank = kLeafCount<Axes>;
    if constexpr (Std::is_one_of_v<Order, RowOrder, ColumnOrder> ||
                  (std::is_same_v<Order, SwizzledOrder> && rank == 2)) {
        return detail::ViewOfAxes(detail::LeavesOf(axes), order, read, std::make_index_sequence<rank>{});
    } else {
        static_assert(kNever<Order>, "Tiles, Coords: order must be fractile::RowOrder, fractile::ColumnOrder or, for a "
                                     "grid of two dimensions, fractile::SwizzledOrder");
        return detail::MakeGridView(axes, RowOrder{}, read);
    }
}

} // namespace detail
} // namespace fractile

template <size_t Rank, class Order, class Read>
inline constexpr bool ranges::enable_borrowed_range<fractile::detail::GridView<Rank, Order, Read>> = true;

namespace AscendC::Te {

// Every coordinate of `shape`, nested like it.
template <class ShapeType, class Order = fractile::RowOrder,
          Std::enable_if_t<fractile::detail::kHoldsIntegers<ShapeType>, int> = 0>
FRACTILE_ONLY constexpr auto Coords(const ShapeType& shape, Order order = {})
{
    namespace detail = fractile::detail;
    const auto axis = [](auto extent) { return detail::GridAxis{static_cast<int64_t>(detail::AsCount(extent)), 1, 0}; };
    return detail::MakeGridView(detail::MapLeaves(axis, shape), order, detail::ReadCoord<ShapeType>{});
}

// The tiles that cover `tensor`, each as {tile, coord}. A tile is a Slice, so those at the far edges are smaller.
template <class TensorType, class TileShape, class Order = fractile::RowOrder,
          fractile::algebra::IfTensor<TensorType> = 0>
FRACTILE_ONLY constexpr auto Tiles(const TensorType& tensor, const TileShape& tileShape, Order order = {})
{
    namespace detail = fractile::detail;
    using Whole = decltype(tensor.Shape());
    if constexpr (IsLayoutV<TileShape> ||
                  detail::SliceRuleFor<Whole, TileShape, TileShape>() == detail::SliceRule::None) {
        static_assert(detail::kNever<TileShape>,
                      "Tiles: tileShape must be nested like the tensor's shape, or be (rows, "
                      "columns) for a matrix, or (batches, (rows, columns)) for a batch");
        return Te::Tiles(tensor, tensor.Shape());
    } else if constexpr (detail::kIsSized<TensorType> || !IsLayoutV<typename TensorType::layoutType>) {
        return detail::MakeGridView(detail::AxesOfSlices(tensor, tileShape), order,
                                    detail::ReadSlice<TensorType, TileShape>{tensor, tileShape});
    } else {
        return detail::MakeGridView(
            detail::MapLeaves(detail::AxisOfTiles{}, tileShape, tensor.Shape(), tensor.Stride()), order,
            detail::ReadTile<TensorType, TileShape>{tensor});
    }
}

} // namespace AscendC::Te

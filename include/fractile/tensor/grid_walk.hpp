// A position in a grid that can step on cheaply and jump anywhere, in each of the block orders.
#pragma once

#include <fractile/algebra/block_order.hpp>
#include <fractile/layout/integer.hpp>

namespace fractile::detail {

// One dimension of a grid: `extent` elements in cells of `step`, whose offsets lie `pitch` apart.
struct GridAxis {
    constexpr int64_t Count() const
    {
        return static_cast<int64_t>(DivideUp(static_cast<uint64_t>(extent), static_cast<uint64_t>(step)));
    }
    constexpr int64_t Left(int64_t cell) const { return extent - cell * step; }
    constexpr int64_t Clamped(int64_t left) const { return left < step ? left : step; }

    int64_t extent;
    int64_t step;
    int64_t pitch;
};

template <size_t Rank>
struct Grid {
    GridAxis axes[Rank];
};

template <size_t Rank>
struct GridCell {
    int64_t coord[Rank];
    int64_t extents[Rank]; // clamped to the grid
    int64_t offset;
};

// Counts through the cells like an odometer, with one wheel for each axis. A wheel updates its part of the cell only
// when it moves, so a walk costs what nested loops would.
template <size_t Rank, class Order>
class GridWalk {
public:
    constexpr GridWalk() = default;
    constexpr GridWalk(const Grid<Rank>& grid, Order) : grid_(grid) {}

    constexpr const GridCell<Rank>& Cell() const { return cell_; }

    constexpr int64_t Index() const
    {
        int64_t index = 0;
        for (size_t wheel = Rank; wheel-- > 0;) {
            index = index * grid_.axes[AxisOf(wheel)].Count() + cell_.coord[AxisOf(wheel)];
        }
        return index;
    }

    template <size_t Wheel = 0>
    constexpr void Seek(int64_t index)
    {
        const int64_t count = grid_.axes[AxisOf(Wheel)].Count();
        if constexpr (Wheel + 1 < Rank) {
            Seek<Wheel + 1>(index == 0 ? 0 : index / count);
            Set<Wheel>(index == 0 ? 0 : index % count);
            done_ = done_ || count == 0;
        } else {
            Set<Wheel>(index);
            done_ = index == count;
        }
    }

    constexpr void SeekEnd(int64_t size)
    {
        Seek(size);
        done_ = true; // Seek has set it already, but the optimiser cannot tell
    }

    template <size_t Wheel = 0>
    constexpr void Next()
    {
        constexpr size_t axis = AxisOf(Wheel);
        const GridAxis& line = grid_.axes[axis];
        ++cell_.coord[axis];
        left_[axis] -= line.step;
        if (__builtin_expect(left_[axis] > 0, true)) {
            cell_.extents[axis] = line.Clamped(left_[axis]);
            Offset<Wheel>() += line.pitch;
            done_ = false;
        } else if constexpr (Wheel + 1 < Rank) {
            Next<Wheel + 1>();
            Set<Wheel>(0);
        } else {
            done_ = true;
        }
    }

    constexpr bool Equals(const GridWalk& other) const
    {
        return done_ || other.done_ ? done_ == other.done_ : Index() == other.Index();
    }

private:
    // Wheel 0 is the fastest.
    static constexpr size_t AxisOf(size_t wheel) { return std::is_same_v<Order, RowOrder> ? Rank - 1 - wheel : wheel; }

    // What this wheel and the slower ones add up to.
    template <size_t Wheel>
    constexpr int64_t& Offset()
    {
        return Wheel == 0 ? cell_.offset : outerOffsets_[Wheel];
    }

    template <size_t Wheel>
    constexpr void Set(int64_t position)
    {
        constexpr size_t axis = AxisOf(Wheel);
        const GridAxis& line = grid_.axes[axis];
        cell_.coord[axis] = position;
        left_[axis] = line.Left(position);
        cell_.extents[axis] = line.Clamped(left_[axis]);
        Offset<Wheel>() = outerOffsets_[Wheel + 1] + position * line.pitch;
    }

    Grid<Rank> grid_{};
    GridCell<Rank> cell_{};
    int64_t left_[Rank] = {};
    int64_t outerOffsets_[Rank + 1] = {};
    bool done_ = false;
};

template <>
class GridWalk<2, SwizzledOrder> {
public:
    constexpr GridWalk() = default;
    constexpr GridWalk(const Grid<2>& grid, SwizzledOrder order)
        : down_(grid.axes[0]), across_(grid.axes[1]), rows_(down_.Count()), columns_(across_.Count()), order_(order)
    {
        RequireValidOrder(order);
    }

    constexpr GridCell<2> Cell() const
    {
        const auto [row, column] = BlockAt(index_, rows_, columns_, order_);
        return {{row, column},
                {down_.Clamped(down_.Left(row)), across_.Clamped(across_.Left(column))},
                row * down_.pitch + column * across_.pitch};
    }

    constexpr int64_t Index() const { return index_; }
    constexpr void Seek(int64_t index) { index_ = index; }
    constexpr void SeekEnd(int64_t size) { index_ = size; }
    constexpr void Next() { ++index_; }
    constexpr bool Equals(const GridWalk& other) const { return index_ == other.index_; }

private:
    GridAxis down_{};
    GridAxis across_{};
    int64_t rows_ = 0;
    int64_t columns_ = 0;
    SwizzledOrder order_{};
    int64_t index_ = 0;
};

} // namespace fractile::detail

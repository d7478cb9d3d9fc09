// The tiles of a result that fall to one worker, of a single problem or of a group of them.
#pragma once

#include <fractile/kernel/matrix.hpp>

namespace fractile::kernel {
inline namespace FRACTILE_ARCH_NAMESPACE {

// Tiles are dealt out in turn, so this one gets numbers index, index + count, and so on.
struct Worker {
    int64_t index;
    int64_t count;
};

// The cube core of a block and its vector cores are one worker, so they meet the same tiles in the same order.
FRACTILE_AICORE Worker ThisBlock()
{
    return {AscendC::GetBlockIdx() / AscendC::GetSubBlockNum(), AscendC::GetBlockNum()};
}

// Each core of this kind is a worker of its own.
FRACTILE_AICORE Worker ThisCore()
{
    return {AscendC::GetBlockIdx(), AscendC::GetBlockNum() * AscendC::GetSubBlockNum()};
}

struct TilePlace {
    Span rows;
    Span columns;
};

struct GroupedTilePlace {
    int64_t group;
    Span rows;
    Span columns;
};

// An axis on which groups differ. `List` is anything that takes a group's number in brackets.
template <class List, bool ListsEnds, bool IsStacked>
struct GroupAxis {
    List list;

    FRACTILE_AICORE Span After(Span previous, int64_t group) const
    {
        const int64_t start = IsStacked ? previous.End() : 0;
        return {start, static_cast<int64_t>(list[group]) - (ListsEnds ? start : 0)};
    }
};

// Each group follows the one before, and the list has their sizes.
template <class List>
FRACTILE_AICORE GroupAxis<List, false, true> Stacked(List sizes)
{
    return {sizes};
}

// The same, but the list has the running totals.
template <class List>
FRACTILE_AICORE GroupAxis<List, true, true> EndingAt(List ends)
{
    return {ends};
}

// Each group has a matrix of its own, and starts at 0.
template <class List>
FRACTILE_AICORE GroupAxis<List, false, false> Apart(List sizes)
{
    return {sizes};
}

namespace detail {

FRACTILE_AICORE Block CellAt(int64_t index, int64_t /*down*/, int64_t across, RowOrder /*order*/)
{
    return {index / across, index % across};
}

FRACTILE_AICORE Block CellAt(int64_t index, int64_t down, int64_t /*across*/, ColumnOrder /*order*/)
{
    return {index % down, index / down};
}

FRACTILE_AICORE Block CellAt(int64_t index, int64_t down, int64_t across, SwizzledOrder order)
{
    fractile::RequireValidOrder(order);
    return fractile::BlockAt(index, down, across, order);
}

// A worker's way through the tiles of one problem after another.
template <class Order>
class TileWalk {
public:
    template <class TileShape>
    FRACTILE_AICORE TileWalk(const TileShape& shape, Order order, Worker worker)
        : height_(Te::Get<0>(shape)), width_(Te::Get<1>(shape)), index_(worker.index), workers_(worker.count),
          order_(order)
    {
        if (worker.index < 0 || worker.index >= worker.count) {
            Refuse("a range of tiles got the worker %lld of %lld; the index must be less than the count",
                   Printable(worker.index), Printable(worker.count));
        }
    }

    // Starts on the next problem. Its first tile goes to the worker after the one that got the last tile before it.
    FRACTILE_AICORE void Enter(CallName call, TilePlace whole)
    {
        RequireCut(call, whole.rows, height_);
        RequireCut(call, whole.columns, width_);
        index_ -= down_ * across_;
        whole_ = whole;
        down_ = StepCount(whole.rows.size, height_);
        across_ = StepCount(whole.columns.size, width_);
    }

    FRACTILE_AICORE const TilePlace& Whole() const { return whole_; }

    FRACTILE_AICORE TileWalk begin() const { return *this; }
    FRACTILE_AICORE End end() const { return {}; }
    FRACTILE_AICORE bool operator!=(End /*end*/) const { return index_ < down_ * across_; }
    FRACTILE_AICORE void operator++() { index_ += workers_; }
    FRACTILE_AICORE TilePlace operator*() const
    {
        const Block cell = detail::CellAt(index_, down_, across_, order_);
        return {NthSpan(whole_.rows, height_, cell.row), NthSpan(whole_.columns, width_, cell.column)};
    }

private:
    int64_t height_;
    int64_t width_;
    int64_t index_;
    int64_t workers_;
    Order order_;
    TilePlace whole_ = {};
    int64_t down_ = 0;
    int64_t across_ = 0;
};

template <class Whole>
FRACTILE_AICORE Span SpanOfGroup(const Whole& shared, Span /*previous*/, int64_t /*group*/)
{
    return detail::SpanOf(shared);
}

template <class List, bool ListsEnds, bool IsStacked>
FRACTILE_AICORE Span SpanOfGroup(const GroupAxis<List, ListsEnds, IsStacked>& axis, Span previous, int64_t group)
{
    return axis.After(previous, group);
}

template <class Rows, class Columns, class Order>
class GroupWalk {
public:
    FRACTILE_AICORE GroupWalk(int64_t groups, const Rows& rows, const Columns& columns, const TileWalk<Order>& tiles)
        : groups_(groups), rows_(rows), columns_(columns), tiles_(tiles)
    {
        SkipFinishedGroups();
    }

    FRACTILE_AICORE GroupWalk begin() const { return *this; }
    FRACTILE_AICORE End end() const { return {}; }
    FRACTILE_AICORE bool operator!=(End end) const { return tiles_ != end; }
    FRACTILE_AICORE void operator++()
    {
        ++tiles_;
        SkipFinishedGroups();
    }
    FRACTILE_AICORE GroupedTilePlace operator*() const
    {
        const TilePlace place = *tiles_;
        return {group_, place.rows, place.columns};
    }

private:
    // Passes the groups in which this worker has nothing more.
    FRACTILE_AICORE void SkipFinishedGroups()
    {
        while (!(tiles_ != End{}) && group_ + 1 < groups_) {
            ++group_;
            tiles_.Enter("MyGroupedTiles", {detail::SpanOfGroup(rows_, tiles_.Whole().rows, group_),
                                            detail::SpanOfGroup(columns_, tiles_.Whole().columns, group_)});
        }
    }

    int64_t groups_;
    int64_t group_ = -1;
    Rows rows_;
    Columns columns_;
    TileWalk<Order> tiles_;
};

} // namespace detail

// A range of TilePlace. Over all workers the places cover the matrix once; those at its edges are smaller.
template <class X, class TileShape, class Order = RowOrder>
FRACTILE_AICORE auto MyTiles(const X& matrix, const TileShape& shape, Order order = {}, Worker worker = ThisBlock())
{
    const detail::Extents whole = detail::ExtentsOf(matrix);
    detail::TileWalk<Order> walk(shape, order, worker);
    walk.Enter("MyTiles", {{0, whole.rows}, {0, whole.columns}});
    return walk;
}

// A range of GroupedTilePlace: the tiles of each group in turn, dealt out as one sequence, so that small groups keep
// every worker busy. Each axis is an extent or a span that all groups share, or comes from Stacked, EndingAt or Apart.
template <class Rows, class Columns, class TileShape, class Order = RowOrder>
FRACTILE_AICORE auto MyGroupedTiles(int64_t groups, const Rows& rows, const Columns& columns, const TileShape& shape,
                                    Order order = {}, Worker worker = ThisBlock())
{
    return detail::GroupWalk<Rows, Columns, Order>(groups, rows, columns, {shape, order, worker});
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::kernel

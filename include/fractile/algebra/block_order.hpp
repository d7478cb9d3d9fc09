// The orders in which to visit, or to number, the cells of a grid.
#pragma once

#include <fractile/layout/counts.hpp>

namespace fractile {

struct RowOrder {};    // the last coordinate is the fastest
struct ColumnOrder {}; // the first is

// Bands of `offset` rows, each walked column by column and every other one backwards, so that blocks which are near in
// the order share operands. Direction 1 swaps the roles of rows and columns.
struct SwizzledOrder {
    int64_t offset = 1;
    int direction = 0;
};

struct Block {
    int64_t row;
    int64_t column;
};

FRACTILE_AICORE constexpr void RequireValidOrder(SwizzledOrder order)
{
    if (order.offset < 1 || (order.direction != 0 && order.direction != 1)) {
        detail::Refuse("SwizzledOrder{%lld, %d}: the offset must be at least 1, and the direction 0 or 1",
                       detail::Printable(order.offset), order.direction);
    }
}

// For a valid order, and 0 <= index < rows * columns.
FRACTILE_AICORE constexpr Block BlockAt(int64_t index, int64_t rows, int64_t columns, SwizzledOrder order)
{
    const int64_t across = order.direction == 0 ? rows : columns;
    const int64_t along = order.direction == 0 ? columns : rows;
    const int64_t fullWidth = order.offset < across ? order.offset : across;
    const int64_t band = index / (fullWidth * along);
    const int64_t inBand = index % (fullWidth * along);
    const int64_t first = band * fullWidth;
    const int64_t width = across - first < fullWidth ? across - first : fullWidth;
    const int64_t line = first + inBand % width;
    const int64_t step = (band & 1) == 0 ? inBand / width : along - 1 - inBand / width;
    return order.direction == 0 ? Block{line, step} : Block{step, line};
}

} // namespace fractile

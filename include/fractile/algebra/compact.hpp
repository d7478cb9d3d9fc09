// Layouts without gaps, whose strides follow an order.
#pragma once

#include <fractile/algebra/block_order.hpp>
#include <fractile/algebra/tuples.hpp>

namespace fractile::algebra {

struct RankOfEachLeaf {
    template <class Rank, class Mode>
    FRACTILE_AICORE constexpr auto operator()(Rank rank, const Mode& mode) const
    {
        return Te::RepeatLike(mode, rank);
    }
};

template <class Shape, size_t... Leaves>
FRACTILE_AICORE constexpr auto FallingRanks(std::index_sequence<Leaves...>)
{
    return detail::NestedLike<Shape>(Std::tuple<Std::Int<sizeof...(Leaves) - Leaves>...>());
}

// `shape` as a layout whose strides give each leaf's place in the order: the form in which the engine takes an order.
template <class Shape, class Order>
FRACTILE_AICORE constexpr auto WithRanksAsStrides(const Shape& shape, [[maybe_unused]] const Order& order)
{
    if constexpr (std::is_same_v<Order, RowOrder>) {
        return detail::LayoutOf(shape, FallingRanks<Shape>(std::make_index_sequence<detail::kLeafCount<Shape>>{}));
    } else if constexpr (detail::kIsCoordOf<Order, Shape>) {
        return detail::LayoutOf(shape, detail::MapLeaves(RankOfEachLeaf{}, order, shape));
    } else {
        static_assert(std::is_same_v<Order, ColumnOrder>,
                      "MakeOrderedLayout, TileToShape: order must be fractile::ColumnOrder, fractile::RowOrder, or a "
                      "tuple with an integer for each mode of the shape");
        return algebra::WithRanksAsStrides(shape, Te::_0{});
    }
}

template <class Shape>
using IfShape = std::enable_if_t<detail::kHoldsIntegers<Shape>, int>;

} // namespace fractile::algebra

namespace AscendC::Te {

// A bijection from `shape` onto [0, size). A mode with a lower number in `order` has smaller strides, and of two with
// the same number the first has.
template <class ShapeType, class Order = fractile::ColumnOrder, fractile::algebra::IfShape<ShapeType> = 0>
FRACTILE_AICORE constexpr auto MakeOrderedLayout(const ShapeType& shape, const Order& order = {})
{
    namespace algebra = fractile::algebra;
    return algebra::Apply<algebra::LayoutOp::MakeOrderedLayout>(algebra::WithRanksAsStrides(shape, order));
}

// A's shape, with no gaps and with strides in the order of A's. A stride of 0 stays 0.
template <class A, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto MakeLayoutLike(const A& a)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::MakeLayoutLike>(a);
}

// BlockedProduct(block, MakeOrderedLayout(counts, order)), with the fewest copies along each mode that cover `shape`.
template <class Block, class ShapeType, class Order = fractile::ColumnOrder, fractile::algebra::IfLayout<Block> = 0,
          fractile::algebra::IfShape<ShapeType> = 0>
FRACTILE_AICORE constexpr auto TileToShape(const Block& block, const ShapeType& shape, const Order& order = {})
{
    namespace algebra = fractile::algebra;
    return algebra::Apply<algebra::LayoutOp::TileToShape>(
        block, algebra::WithRanksAsStrides(Te::ProductEach(fractile::detail::AsTuple(shape)), order));
}

// The indices of a tile of as many as `count` elements that divides `shape` evenly: R increases, Size(R) divides
// `count`, and each leaf in turn gives the largest factor that it can.
template <class ShapeType, class Count, fractile::algebra::IfShape<ShapeType> = 0,
          std::enable_if_t<fractile::detail::kIsInteger<Count>, int> = 0>
FRACTILE_AICORE constexpr auto DomainDistribute(const ShapeType& shape, const Count& count)
{
    namespace algebra = fractile::algebra;
    return algebra::Apply<algebra::LayoutOp::DomainDistribute>(algebra::WithRanksAsStrides(shape, _0{}), count);
}

} // namespace AscendC::Te

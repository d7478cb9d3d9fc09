// The operations of the algebra, and the conditions under which each has an answer.
#pragma once

#include <fractile/algebra/engine/tree.hpp>

// A list macro, because static_assert takes only a literal and both kinds of refusal should say the same. Each entry
// has a name, the names of the two values that a refusal shows, and the rule.
#define FRACTILE_ALGEBRA_CONDITIONS(X)                                                                                 \
    X(Extent, extent, least, "an extent must be from 1 to 2^63 - 1")                                                   \
    X(Sign, value, least, "a stride or an index must be from 0 to 2^63 - 1")                                           \
    X(Product, left, right, "overflow: a product must be below 2^63")                                                  \
    X(Sum, left, right, "overflow: a sum must be below 2^63")                                                          \
    X(TilerRank, entries, modes, "a by-mode tiler must not have more entries than the layout has modes")               \
    X(Stride, stride, extent,                                                                                          \
      "the stride condition fails: a stride of the second layout must divide the extent that it meets in the first, "  \
      "or be a multiple of it")                                                                                        \
    X(Shape, extent, taken,                                                                                            \
      "the shape condition fails: an extent of the second layout must be a multiple of the part of it that one leaf "  \
      "of the first takes")                                                                                            \
    X(Carry, reach, extent,                                                                                            \
      "the carry condition fails: together, the leaves of the second layout must reach less than the extent of each "  \
      "inner leaf of the first")                                                                                       \
    X(Complement, stride, span,                                                                                        \
      "there is no complement: each stride must be a multiple of the span of the leaves with smaller strides")         \
    X(Injective, extent, stride, "the layout is not injective: a leaf with an extent above 1 must have a stride")      \
    X(Offset, offset, cosize,                                                                                          \
      "the offset must be one that the layout reaches; if its leaves overlap or interleave, every value must also be " \
      "static")                                                                                                        \
    X(BlockRank, modes, entries, "the block must not have more modes than the shape")                                  \
    X(WideStride, stride, factor, "a stride that leaves a wide element must be a multiple of the factor")              \
    X(WideExtent, extent, taken, "an extent must be a multiple of the part of it that lies in one wide element")       \
    X(WideRun, run, factor, "the leaves with strides below the factor must fill a wide element, each place once")      \
    X(UnitStride, found, least, "a leaf must have the stride 1, to take the narrow elements")                          \
    X(Search, steps, limit, "the leaves interleave so finely that the search passes its limit")                        \
    X(Nodes, nodes, limit, "the leaves and tuples of a layout must not outnumber the limit")                           \
    X(Steps, steps, limit, "the run-time arithmetic must not outgrow the limit: make more values static")

#define FRACTILE_ALGEBRA_UNMERGED                                                                                      \
    ". A typed layout does not merge a static leaf with its neighbour on run-time values; if success needs them "      \
    "merged, use fractile::DynamicLayout"

namespace fractile::algebra {

// The predicates below test ranges of this list, so its order matters.
enum class LayoutOp : uint8_t {
    Flatten,
    Coalesce,
    Filter,
    RightInverse,
    LeftInverse,
    Complement,
    Composition,
    LogicalDivide,
    ZippedDivide,
    TiledDivide,
    FlatDivide,
    LogicalProduct,
    ZippedProduct,
    TiledProduct,
    BlockedProduct,
    RakedProduct,
    FlatProduct,
    CoalesceModes,
    FilterModes,
    TileToShape,
    Upcast,
    Downcast,
    MaxCommonLayout,
    DomainDistribute,
    FilterZeros,
    Nullspace,
    MakeLayoutLike,
    MakeOrderedLayout,
    MaxAlignment,
    Idx2Crd,
    Offset2Crd, // Idx2Crd with strides
};

FRACTILE_AICORE constexpr bool IsUnary(LayoutOp operation)
{
    return operation <= LayoutOp::LeftInverse || (operation >= LayoutOp::FilterZeros && operation < LayoutOp::Idx2Crd);
}

FRACTILE_AICORE constexpr bool GivesCoordinate(LayoutOp operation) { return operation >= LayoutOp::Idx2Crd; }

// Whether each offset of the result is one of A's. Such an operation also serves tensors, and passes through a swizzle.
FRACTILE_AICORE constexpr bool Rearranges(LayoutOp operation)
{
    return operation <= LayoutOp::Filter || (operation >= LayoutOp::Composition && operation <= LayoutOp::FlatDivide) ||
           operation == LayoutOp::CoalesceModes || operation == LayoutOp::FilterModes ||
           operation == LayoutOp::FilterZeros;
}

// Whether the result is made of copies of A.
FRACTILE_AICORE constexpr bool Repeats(LayoutOp operation)
{
    return (operation >= LayoutOp::LogicalProduct && operation <= LayoutOp::FlatProduct) ||
           operation == LayoutOp::TileToShape;
}

enum class Condition : uint8_t {
    None,
#define FRACTILE_NAME(name, first, second, rule) name,
    FRACTILE_ALGEBRA_CONDITIONS(FRACTILE_NAME)
#undef FRACTILE_NAME
};

struct Fault {
    Condition condition;
    bool unmerged; // two leaves were kept apart that run-time values might have merged
    Number first;
    Number second;
};

} // namespace fractile::algebra

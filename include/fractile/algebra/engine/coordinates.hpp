// From an index or an offset back to a coordinate.
#pragma once

#include <fractile/algebra/engine/leaves.hpp>

namespace fractile::algebra {

// A coordinate is held in the extents of a tree that is nested like the layout.
FRACTILE_AICORE constexpr void SplitIndex(Tree& result, Tape& tape, const Node* layout, Number index)
{
    result.AddCopy(layout);
    for (int i = 0; i < result.count - 1; ++i) {
        if (layout[i].kind == Kind::Leaf) {
            result.nodes[i].extent = tape.Remainder(index, layout[i].extent);
            index = tape.Divide(index, layout[i].extent);
        }
    }
    result.nodes[result.count - 1].extent = index;
}

inline constexpr Number kMaxOffsetSearch = 1 << 24;

// The index at which the first `count` leaves give `offset`, or -1. They reach no further than `reach`. Only leaves
// that overlap or interleave make it try more than one coordinate.
FRACTILE_AICORE constexpr Number IndexAt(const WeightedLeaf* leaves, int count, Number offset, Number reach,
                                         Number& steps)
{
    if (count == 0 || offset > reach || ++steps > kMaxOffsetSearch) {
        return offset == 0 ? 0 : -1;
    }
    const WeightedLeaf& leaf = leaves[count - 1];
    const Number below = reach - (leaf.extent - 1) * leaf.stride;
    Number coordinate = offset / leaf.stride < leaf.extent ? offset / leaf.stride : leaf.extent - 1;
    for (; coordinate >= 0 && offset - coordinate * leaf.stride <= below && steps <= kMaxOffsetSearch; --coordinate) {
        const Number index = IndexAt(leaves, count - 1, offset - coordinate * leaf.stride, below, ++steps);
        if (index >= 0) {
            return index + coordinate * leaf.weight;
        }
    }
    return -1;
}

// Straight-line code cannot search, so there the leaf with the longest stride takes all that it can, and so on down.
FRACTILE_AICORE constexpr void SplitOffset(Tree& result, Tape& tape, const Node* layout, Number offset)
{
    for (int i = 0; i < layout->span; ++i) {
        if (layout[i].kind == Kind::Leaf) {
            RequireStride(tape, layout[i]);
        }
    }
    const SortedLeaves sorted = SortedByStride(tape, layout);
    const Number cosize = CosizeOf(tape, layout);
    Number index = 0;
    Number found = 1;
    if (IsKnown(offset) && IsKnown(cosize) && IsKnown(SizeOf(tape, layout)) && !tape.Failed()) {
        Number steps = 0;
        const Number searched = IndexAt(sorted.leaves, sorted.count, offset, cosize - 1, steps);
        found = searched >= 0;
        index = found != 0 ? searched : 0;
        tape.Require(found != 0 || steps <= kMaxOffsetSearch, Condition::Search, steps, kMaxOffsetSearch);
    } else {
        Number left = offset;
        for (int i = sorted.count - 1; i >= 0; --i) {
            const WeightedLeaf& leaf = sorted.leaves[i];
            const Number inert = AddsNoOffset(tape, leaf);
            const Number coordinate = tape.Select(inert, 0, tape.Divide(left, tape.NonZero(leaf.stride)));
            found = tape.And(found, tape.AtMost(coordinate, tape.Decrement(leaf.extent)));
            index = tape.Add(index, tape.Multiply(tape.Select(found, coordinate, 0), leaf.weight));
            left = tape.Select(inert, left, tape.Remainder(left, tape.NonZero(leaf.stride)));
        }
        found = tape.And(found, tape.Equal(left, 0));
    }
    tape.Require(found, Condition::Offset, offset, cosize);
    SplitIndex(result, tape, layout, index);
}

} // namespace fractile::algebra

// The operations that see a layout as a list of leaves: sizes, coalescing, the complement and the inverses.
#pragma once

#include <fractile/algebra/engine/tape.hpp>

namespace fractile::algebra {

FRACTILE_AICORE constexpr Number SizeOf(Tape& tape, const Node* layout)
{
    Number size = 1;
    for (int i = 0; i < layout->span; ++i) {
        if (layout[i].kind == Kind::Leaf) {
            size = tape.Multiply(size, layout[i].extent);
        }
    }
    return size;
}

FRACTILE_AICORE constexpr Number CosizeOf(Tape& tape, const Node* layout)
{
    Number cosize = 1;
    for (int i = 0; i < layout->span; ++i) {
        if (layout[i].kind == Kind::Leaf) {
            cosize = tape.Add(cosize, tape.Multiply(tape.Decrement(layout[i].extent), layout[i].stride));
        }
    }
    return cosize;
}

// One step of coalescing: whether `next` is known to add nothing to `run`, or to carry it on and make it longer.
template <class Arithmetic, class Leaf>
FRACTILE_AICORE constexpr bool Absorb(Arithmetic& tape, Leaf& run, const Leaf& next)
{
    if (next.extent == 1) {
        return true;
    }
    if (next.axis != run.axis || tape.Continues(next.stride, run.extent, run.stride) != 1) {
        return false;
    }
    run.extent = tape.Multiply(run.extent, next.extent);
    return true;
}

// Drops and merges what known values allow.
FRACTILE_AICORE constexpr Tree Coalesced(Tape& tape, const Tree& leaves)
{
    Tree merged{};
    for (int i = 0; i < leaves.count; ++i) {
        const Node& leaf = leaves.nodes[i];
        if (merged.count == 0 ? leaf.extent != 1 : !algebra::Absorb(tape, merged.nodes[merged.count - 1], leaf)) {
            merged.Add(leaf);
        }
    }
    merged.excess = leaves.excess;
    return merged;
}

FRACTILE_AICORE constexpr void FilterZeros(Tree& result, Tape& tape, const Node* layout)
{
    for (const Node* node = layout; node != Next(layout); ++node) {
        Node filtered = *node;
        filtered.extent = tape.Select(tape.Equal(node->stride, 0), 1, node->extent);
        result.Add(filtered);
    }
}

FRACTILE_AICORE constexpr void Filter(Tree& result, Tape& tape, const Node* layout)
{
    Tree filtered{};
    FilterZeros(filtered, tape, layout);
    result.AddFlat(Coalesced(tape, LeavesOf(filtered.Root())));
}

FRACTILE_AICORE constexpr void Nullspace(Tree& result, Tape& tape, const Node* layout)
{
    Tree leaves = LeavesOf(layout);
    Number weight = 1;
    for (int i = 0; i < leaves.count; ++i) {
        const Node leaf = leaves.nodes[i];
        leaves.nodes[i].extent = tape.Select(tape.Equal(leaf.stride, 0), leaf.extent, 1);
        leaves.nodes[i].stride = weight;
        weight = tape.Multiply(weight, leaf.extent);
    }
    result.AddFlat(Coalesced(tape, leaves));
}

// Each leaf in turn takes the largest factor of `count` that divides it.
FRACTILE_AICORE constexpr void Distribute(Tree& result, Tape& tape, const Node* layout, Number count)
{
    const Tree leaves = LeavesOf(layout);
    Tree taken{};
    Number weight = 1;
    for (int i = 0; i < leaves.count; ++i) {
        const Number factor = tape.Gcd(leaves.nodes[i].extent, count);
        taken.AddLeaf(factor, weight);
        count = tape.Divide(count, factor);
        weight = tape.Multiply(weight, leaves.nodes[i].extent);
    }
    result.AddFlat(Coalesced(tape, taken));
}

struct WeightedLeaf {
    Number extent;
    Number stride;
    Number weight; // the product of the extents before it in its layout
};

struct SortedLeaves {
    WeightedLeaf leaves[kMaxLayoutNodes];
    int count;
};

// By stride, then extent, then position, without the leaves known to add nothing to an offset. It is an insertion sort
// whose swaps are Selects, so for run-time values it records a sorting network.
FRACTILE_AICORE constexpr SortedLeaves SortedByStride(Tape& tape, const Node* layout)
{
    SortedLeaves sorted{};
    Number weight = 1;
    for (int i = 0; i < layout->span; ++i) {
        const Node& node = layout[i];
        if (node.kind != Kind::Leaf || node.extent == 1) {
            continue;
        }
        if (node.stride != 0) {
            sorted.leaves[sorted.count++] = {node.extent, node.stride, weight};
            for (int k = sorted.count - 1; k > 0; --k) {
                const WeightedLeaf low = sorted.leaves[k - 1];
                const WeightedLeaf high = sorted.leaves[k];
                const Number stay =
                    tape.Select(tape.Equal(low.stride, high.stride), tape.AtMost(low.extent, high.extent),
                                tape.AtMost(low.stride, high.stride));
                if (stay == 1) {
                    break;
                }
                sorted.leaves[k - 1] = {tape.Select(stay, low.extent, high.extent),
                                        tape.Select(stay, low.stride, high.stride),
                                        tape.Select(stay, low.weight, high.weight)};
                sorted.leaves[k] = {tape.Select(stay, high.extent, low.extent),
                                    tape.Select(stay, high.stride, low.stride),
                                    tape.Select(stay, high.weight, low.weight)};
            }
        }
        weight = tape.Multiply(weight, node.extent);
    }
    return sorted;
}

FRACTILE_AICORE constexpr Number AddsNoOffset(Tape& tape, const WeightedLeaf& leaf)
{
    return tape.Or(tape.Equal(leaf.extent, 1), tape.Equal(leaf.stride, 0));
}

// How many times the span of the leaves before it fits in this leaf's stride. The span moves on past the leaf.
FRACTILE_AICORE constexpr Number GapBefore(Tape& tape, const WeightedLeaf& leaf, Number& span)
{
    const Number inert = AddsNoOffset(tape, leaf);
    tape.Require(tape.Or(inert, tape.Divides(span, leaf.stride)), Condition::Complement, leaf.stride, span);
    const Number gap = tape.Select(inert, 1, tape.Divide(leaf.stride, span));
    span = tape.Select(inert, span, tape.Multiply(leaf.extent, leaf.stride));
    return gap;
}

FRACTILE_AICORE constexpr void Complement(Tree& result, Tape& tape, const Node* layout, Number bound)
{
    const SortedLeaves sorted = SortedByStride(tape, layout);
    Tree gaps{};
    Number span = 1;
    for (int i = 0; i < sorted.count; ++i) {
        const Number stride = span;
        gaps.AddLeaf(GapBefore(tape, sorted.leaves[i], span), stride);
    }
    gaps.AddLeaf(tape.DivideUp(bound, span), span);
    result.AddFlat(Coalesced(tape, gaps));
}

FRACTILE_AICORE constexpr void RightInverse(Tree& result, Tape& tape, const Node* layout)
{
    const SortedLeaves sorted = SortedByStride(tape, layout);
    Tree taken{};
    Number size = 1;
    Number unbroken = 1;
    for (int i = 0; i < sorted.count && unbroken != 0; ++i) {
        const WeightedLeaf& leaf = sorted.leaves[i];
        const Number take = tape.And(unbroken, tape.Equal(leaf.stride, size));
        const Number extent = tape.Select(take, leaf.extent, 1);
        taken.AddLeaf(extent, leaf.weight);
        size = tape.Multiply(size, extent);
        unbroken = tape.And(unbroken, tape.Or(take, AddsNoOffset(tape, leaf)));
    }
    result.AddFlat(Coalesced(tape, taken));
}

// Refuses a tree whose nodes did not all fit.
FRACTILE_AICORE constexpr void RequireRoom(Tape& tape, const Tree& tree)
{
    tape.Require(tree.excess == 0, Condition::Nodes, tree.count + tree.excess, kMaxLayoutNodes);
}

// The layout (A, Complement(A, bound)).
FRACTILE_AICORE constexpr Tree WithComplement(Tape& tape, const Node* layout, Number bound)
{
    Tree pair{};
    const int tuple = pair.Open();
    pair.AddCopy(layout);
    Complement(pair, tape, layout, bound);
    pair.Close(tuple);
    RequireRoom(tape, pair);
    return pair;
}

FRACTILE_AICORE constexpr void RequireStride(Tape& tape, const Node& leaf)
{
    const Number distinct = tape.Or(tape.Equal(leaf.extent, 1), tape.AtMost(1, leaf.stride));
    tape.Require(distinct, Condition::Injective, leaf.extent, leaf.stride);
}

// Read in the order of A's strides, an offset is a mixed-radix number whose digits are in turn a gap and a leaf of A.
// The digit of a gap leads to indices past the end of A. A leaf that does not divide the distance to the next, like a
// padded row, is taken to reach that far.
FRACTILE_AICORE constexpr void LeftInverse(Tree& result, Tape& tape, const Node* layout)
{
    const Tree leaves = LeavesOf(layout);
    for (int i = 0; i < leaves.count; ++i) {
        RequireStride(tape, leaves.nodes[i]);
    }
    SortedLeaves sorted = SortedByStride(tape, layout);
    Number next = 0;
    for (int i = sorted.count - 1; i >= 0; --i) {
        WeightedLeaf& leaf = sorted.leaves[i];
        const Number unit = tape.Equal(leaf.extent, 1);
        const Number stride = tape.NonZero(leaf.stride);
        const Number room = tape.Divide(next, stride);
        const Number padded = tape.And(tape.AtMost(leaf.extent, room), tape.Not(tape.Divides(leaf.extent, room)));
        leaf.extent = tape.Select(padded, room, leaf.extent);
        next = tape.Select(unit, next, stride);
    }
    Tree digits{};
    Number span = 1;
    Number gapWeight = SizeOf(tape, layout);
    for (int i = 0; i < sorted.count; ++i) {
        const WeightedLeaf& leaf = sorted.leaves[i];
        const Number gap = GapBefore(tape, leaf, span);
        digits.AddLeaf(gap, gapWeight);
        digits.AddLeaf(leaf.extent, leaf.weight);
        gapWeight = tape.Multiply(gapWeight, gap);
    }
    result.AddFlat(Coalesced(tape, digits));
}

} // namespace fractile::algebra

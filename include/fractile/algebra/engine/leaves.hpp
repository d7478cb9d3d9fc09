// The operations that see a layout as a list of leaves: sizes, coalescing, the complement and the inverses.
#pragma once

#include <fractile/algebra/engine/tape.hpp>

namespace fractile::algebra {

constexpr Number SizeOf(Tape& tape, const Node* layout)
{
    Number size = 1;
    for (int i = 0; i < layout->span; ++i) {
        if (layout[i].kind == Kind::Leaf) {
            size = tape.Multiply(size, layout[i].extent);
        }
    }
    return size;
}

constexpr Number CosizeOf(Tape& tape, const Node* layout)
{
    Number cosize = 1;
    for (int i = 0; i < layout->span; ++i) {
        if (layout[i].kind == Kind::Leaf) {
            cosize = tape.Add(cosize, tape.Multiply(tape.Decrement(layout[i].extent), layout[i].stride));
        }
    }
    return cosize;
}

// Drops and merges what known values allow.
constexpr Tree Coalesced(Tape& tape, const Tree& leaves)
{
    Tree merged{};
    for (int i = 0; i < leaves.count; ++i) {
        const Node& leaf = leaves.nodes[i];
        if (leaf.extent == 1) {
            continue;
        }
        Node& last = merged.nodes[merged.count > 0 ? merged.count - 1 : 0];
        if (merged.count > 0 && tape.Continues(leaf.stride, last.extent, last.stride) == 1) {
            last.extent = tape.Multiply(last.extent, leaf.extent);
        } else {
            merged.Add(leaf);
        }
    }
    merged.excess = leaves.excess;
    return merged;
}

constexpr void Filter(Tree& result, Tape& tape, const Node* layout)
{
    Tree leaves = LeavesOf(layout);
    for (int i = 0; i < leaves.count; ++i) {
        Node& leaf = leaves.nodes[i];
        leaf.extent = tape.Select(tape.Equal(leaf.stride, 0), 1, leaf.extent);
    }
    result.AddFlat(Coalesced(tape, leaves));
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

// By stride, then extent, then position, without the leaves known to add nothing to an offset. An insertion sort
// becomes a sorting network where it cannot compare.
constexpr SortedLeaves SortedByStride(Tape& tape, const Node* layout)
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

constexpr Number IsInert(Tape& tape, const WeightedLeaf& leaf)
{
    return tape.Or(tape.Equal(leaf.extent, 1), tape.Equal(leaf.stride, 0));
}

constexpr void Complement(Tree& result, Tape& tape, const Node* layout, Number bound)
{
    const SortedLeaves sorted = SortedByStride(tape, layout);
    Tree gaps{};
    Number span = 1;
    for (int i = 0; i < sorted.count; ++i) {
        const WeightedLeaf& leaf = sorted.leaves[i];
        const Number inert = IsInert(tape, leaf);
        tape.Require(tape.Or(inert, tape.Divides(span, leaf.stride)), Condition::Complement, leaf.stride, span);
        gaps.AddLeaf(tape.Select(inert, 1, tape.Divide(leaf.stride, span)), span);
        span = tape.Select(inert, span, tape.Multiply(leaf.extent, leaf.stride));
    }
    gaps.AddLeaf(tape.DivideUp(bound, span), span);
    result.AddFlat(Coalesced(tape, gaps));
}

constexpr void RightInverse(Tree& result, Tape& tape, const Node* layout)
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
        unbroken = tape.And(unbroken, tape.Or(take, IsInert(tape, leaf)));
    }
    result.AddFlat(Coalesced(tape, taken));
}

constexpr void RequireRoom(Tape& tape, const Tree& tree)
{
    tape.Require(tree.excess == 0, Condition::Nodes, tree.count + tree.excess, kMaxLayoutNodes);
}

// The layout (A, Complement(A, bound)).
constexpr Tree WithComplement(Tape& tape, const Node* layout, Number bound)
{
    Tree pair{};
    const int tuple = pair.Open();
    pair.AddCopy(layout);
    Complement(pair, tape, layout, bound);
    pair.Close(tuple);
    RequireRoom(tape, pair);
    return pair;
}

constexpr void RequireStride(Tape& tape, const Node& leaf)
{
    const Number distinct = tape.Or(tape.Equal(leaf.extent, 1), tape.AtMost(1, leaf.stride));
    tape.Require(distinct, Condition::Injective, leaf.extent, leaf.stride);
}

constexpr void LeftInverse(Tree& result, Tape& tape, const Node* layout)
{
    const Tree leaves = LeavesOf(layout);
    for (int i = 0; i < leaves.count; ++i) {
        RequireStride(tape, leaves.nodes[i]);
    }
    RightInverse(result, tape, WithComplement(tape, layout, 1).Root());
}

} // namespace fractile::algebra

// The operations on runs of neighbouring offsets: other element sizes, what two layouts share, and compact strides.
#pragma once

#include <fractile/algebra/engine/leaves.hpp>

namespace fractile::algebra {

// How many offsets from 0 on the layout reaches without a gap.
FRACTILE_AICORE constexpr Number ContiguousRunOf(Tape& tape, const Node* layout)
{
    Tree inverse{};
    RightInverse(inverse, tape, layout);
    return SizeOf(tape, inverse.Root());
}

// Whether a static stride of 1 can fill the wide elements alone.
FRACTILE_AICORE constexpr bool HasUnitLeaf(const Node* layout, Number factor)
{
    bool found = false;
    for (const Node* node = layout; node != Next(layout); ++node) {
        found = found || (node->stride == 1 && (!IsKnown(node->extent) || node->extent % factor == 0));
    }
    return found;
}

// A leaf with a stride below the factor loses the part of its extent that lies inside one wide element.
FRACTILE_AICORE constexpr void Upcast(Tree& result, Tape& tape, const Node* layout, Number factor)
{
    const bool hasUnitLeaf = HasUnitLeaf(layout, factor);
    Tree inside{};
    const int tuple = inside.Open();
    for (const Node* node = layout; node != Next(layout); ++node) {
        Node wide = *node;
        if (node->kind == Kind::Leaf) {
            const Number whole = tape.Or(tape.Equal(node->extent, 1), tape.Divides(factor, node->stride));
            const bool staysStatic = hasUnitLeaf && IsKnown(node->extent) && !IsKnown(node->stride);
            const Number steps = staysStatic ? 1 : tape.DivideUp(factor, tape.NonZero(node->stride));
            const Number taken = tape.Select(whole, 1, tape.Min(node->extent, steps));
            tape.Require(tape.Or(whole, tape.AtMost(2, taken)), Condition::WideStride, node->stride, factor,
                         staysStatic);
            tape.Require(tape.Divides(taken, node->extent), Condition::WideExtent, node->extent, taken);
            inside.AddLeaf(taken, node->stride);
            wide.extent = tape.Divide(node->extent, taken);
            wide.stride = tape.DivideUp(node->stride, factor);
        }
        result.Add(wide);
    }
    inside.Close(tuple);
    RequireRoom(tape, inside);
    const Number run = ContiguousRunOf(tape, inside.Root());
    const Number fills = tape.And(tape.Equal(run, factor), tape.Equal(SizeOf(tape, inside.Root()), factor));
    tape.Require(fills, Condition::WideRun, run, factor);
}

// The last leaf of stride 1 takes the narrow elements. A static stride goes before a run-time one, so that it stays.
FRACTILE_AICORE constexpr void Downcast(Tree& result, Tape& tape, const Node* layout, Number factor)
{
    bool hasStaticUnit = false;
    for (const Node* node = layout; node != Next(layout); ++node) {
        hasStaticUnit = hasStaticUnit || node->stride == 1;
    }
    result.AddCopy(layout);
    Number found = 0;
    for (int i = result.count - 1; i >= 0; --i) {
        Node& node = result.nodes[i];
        const Number grows = tape.Select(found, 0, hasStaticUnit ? node.stride == 1 : tape.Equal(node.stride, 1));
        node.extent = tape.Multiply(node.extent, tape.Select(grows, factor, 1));
        node.stride = tape.Multiply(node.stride, tape.Select(grows, 1, factor));
        found = tape.Or(grows, found);
    }
    tape.Require(tape.Or(found, tape.Equal(factor, 1)), Condition::UnitStride, 0, 1);
}

FRACTILE_AICORE constexpr Number MaxAlignment(Tape& tape, const Node* layout)
{
    const Number run = ContiguousRunOf(tape, layout);
    Number alignment = run;
    for (const Node* node = layout; node != Next(layout); ++node) {
        const Number leavesRun = tape.And(tape.AtMost(2, node->extent), tape.AtMost(run, node->stride));
        alignment = tape.Gcd(alignment, tape.Select(leavesRun, node->stride, 0));
    }
    return alignment;
}

// The leaf of the coalesced layout that starts at index `start`, though run-time values have kept its parts apart.
FRACTILE_AICORE constexpr Node MergedLeafAt(Tape& tape, const Tree& leaves, Number start)
{
    Node merged = {Kind::Leaf, 0, 1, 1, 0};
    Number reached = 1;
    for (int i = 0; i < leaves.count; ++i) {
        const Node& leaf = leaves.nodes[i];
        const Number opens = tape.Equal(reached, start);
        const Number adjoins = tape.Continues(reached, start, merged.extent);
        const Number joins =
            tape.Or(opens, tape.And(adjoins, tape.Continues(leaf.stride, merged.extent, merged.stride)));
        merged.stride = tape.Select(opens, leaf.stride, merged.stride);
        merged.extent = tape.Multiply(merged.extent, tape.Select(joins, leaf.extent, 1));
        reached = tape.Multiply(reached, leaf.extent);
    }
    return merged;
}

// The longest start that the two right inverses share. It ends inside the first pair of their leaves that differ.
FRACTILE_AICORE constexpr void MaxCommonLayout(Tree& result, Tape& tape, const Node* a, const Node* b)
{
    Tree inverses{};
    RightInverse(inverses, tape, a);
    RightInverse(inverses, tape, b);
    RequireRoom(tape, inverses);
    if (tape.Failed()) {
        return;
    }
    const Tree left = LeavesOf(inverses.Root());
    const Tree right = LeavesOf(Next(inverses.Root()));
    Tree common{};
    Number run = 1;
    Number alike = 1;
    for (int i = 0; i < left.count && i < right.count && alike != 0; ++i) {
        const Node x = MergedLeafAt(tape, left, run);
        const Node y = MergedLeafAt(tape, right, run);
        alike = tape.And(alike, tape.Equal(x.stride, y.stride));
        const Number extent = tape.Select(alike, tape.Min(x.extent, y.extent), 1);
        common.AddLeaf(extent, x.stride);
        run = tape.Multiply(run, extent);
        alike = tape.And(alike, tape.Equal(x.extent, y.extent));
    }
    result.AddFlat(Coalesced(tape, common));
}

// Whether leaf `a` gets a smaller stride than leaf `b`, when the strides that they have now are their ranks. No rank
// is below `least`, so a static one of that value goes first whatever the others turn out to be.
FRACTILE_AICORE constexpr Number Precedes(Tape& tape, const Node* a, const Node* b, Number least)
{
    if ((a->stride == least && !IsKnown(b->stride)) || (b->stride == least && !IsKnown(a->stride))) {
        return a->stride == least;
    }
    return a < b ? tape.AtMost(a->stride, b->stride) : tape.Not(tape.AtMost(b->stride, a->stride));
}

// Compact strides, in the order of those that the layout has. A leaf that is known to have one element gets 0.
FRACTILE_AICORE constexpr void MakeCompact(Tree& result, Tape& tape, const Node* layout, bool keepsZeros)
{
    for (const Node* node = layout; node != Next(layout); ++node) {
        Node compact = *node;
        compact.stride = node->extent == 1 ? 0 : keepsZeros ? tape.Not(tape.Equal(node->stride, 0)) : 1;
        for (const Node* other = layout; other != Next(layout) && compact.stride != 0; ++other) {
            if (other != node && other->extent != 1) {
                const Number counts = keepsZeros ? tape.Not(tape.Equal(other->stride, 0)) : 1;
                const Number before = tape.And(Precedes(tape, other, node, keepsZeros), counts);
                compact.stride = tape.Multiply(compact.stride, tape.Select(before, other->extent, 1));
            }
        }
        result.Add(compact);
    }
}

} // namespace fractile::algebra

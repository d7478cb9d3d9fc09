// The entry to the algebra: checks the operands, applies tilers mode by mode, and regroups the result.
#pragma once

#include <fractile/algebra/engine/composition.hpp>

namespace fractile::algebra {

constexpr void Divide(Tree& result, Tape& tape, const Node* a, const Node* b)
{
    Compose(result, tape, a, WithComplement(tape, b, SizeOf(tape, a)).Root());
}

// The second mode of a product: where each copy of A starts.
constexpr void Repeat(Tree& result, Tape& tape, const Node* a, const Node* b)
{
    const Number size = SizeOf(tape, a);
    Tree gaps{};
    Complement(gaps, tape, a, tape.Multiply(size, CosizeOf(tape, b)));
    RequireRoom(tape, gaps);
    Compose(result, tape, gaps.Root(), b);
}

constexpr void Multiply(Tree& result, Tape& tape, const Node* a, const Node* b)
{
    const int tuple = result.Open();
    result.AddCopy(a);
    Repeat(result, tape, a, b);
    result.Close(tuple);
}

using Combine = void (*)(Tree& result, Tape& tape, const Node* a, const Node* b);

constexpr void ApplyTiler(Tree& result, Tape& tape, Combine combine, const Node* a, const Node* tiler)
{
    if (tiler->kind != Kind::ByMode) {
        combine(result, tape, a, tiler);
        return;
    }
    const int entries = RankOf(tiler);
    const int modes = RankOf(a);
    tape.Require(entries <= modes, Condition::TilerRank, entries, modes);
    const int tuple = result.Open();
    const Node* mode = FirstMode(a);
    for (const Node* entry = tiler + 1; entry != Next(tiler) && !tape.Failed(); entry = Next(entry)) {
        ApplyTiler(result, tape, combine, mode, entry);
        mode = Next(mode);
    }
    result.AddRange(mode, Next(a));
    result.Close(tuple);
}

// From ((T0,R0),(T1,R1),X), half 0 is (T0,T1) and half 1 is (R0,R1,X).
constexpr void Unzip(Tree& result, const Node* logical, const Node* tiler, int half)
{
    if (tiler->kind != Kind::ByMode) {
        result.AddCopy(ModeOf(logical, half));
        return;
    }
    const int tuple = result.Open();
    const Node* mode = logical + 1;
    for (const Node* entry = tiler + 1; entry != Next(tiler); entry = Next(entry)) {
        Unzip(result, mode, entry, half);
        mode = Next(mode);
    }
    if (half == 1) {
        result.AddRange(mode, Next(logical));
    }
    result.Close(tuple);
}

// The first `whole` halves stay one mode each, and the others are spread: 2 is zipped, 1 tiled and 0 flat.
constexpr void Regroup(Tree& result, Tape& tape, Combine combine, const Node* a, const Node* tiler, int whole)
{
    Tree logical{};
    ApplyTiler(logical, tape, combine, a, tiler);
    RequireRoom(tape, logical);
    const int tuple = result.Open();
    for (int half = 0; half < 2 && !tape.Failed(); ++half) {
        Tree group{};
        Unzip(group, logical.Root(), tiler, half);
        if (half < whole) {
            result.AddCopy(group.Root());
        } else {
            result.AddModes(group.Root());
        }
    }
    result.Close(tuple);
}

constexpr Tree Padded(Tape& tape, const Node* layout, int rank)
{
    Tree padded{};
    const int tuple = padded.Open();
    padded.AddModes(layout);
    for (int mode = RankOf(layout); mode < rank; ++mode) {
        padded.AddLeaf(1, 0);
    }
    padded.Close(tuple);
    RequireRoom(tape, padded);
    return padded;
}

constexpr void Interleave(Tree& result, Tape& tape, const Node* a, const Node* b, bool blockFirst)
{
    const int rank = RankOf(a) > RankOf(b) ? RankOf(a) : RankOf(b);
    const Tree block = Padded(tape, a, rank);
    Tree repeat{};
    Repeat(repeat, tape, a, Padded(tape, b, rank).Root());
    RequireRoom(tape, repeat);
    const int tuple = result.Open();
    for (int mode = 0; mode < rank && !tape.Failed(); ++mode) {
        const int pair = result.Open();
        result.AddCopy(ModeOf(blockFirst ? block.Root() : repeat.Root(), mode));
        result.AddCopy(ModeOf(blockFirst ? repeat.Root() : block.Root(), mode));
        result.Close(pair);
    }
    result.Close(tuple);
}

// A coordinate is held in the extents of a tree that is nested like the layout.
constexpr void SplitIndex(Tree& result, Tape& tape, const Node* layout, Number index)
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
constexpr Number IndexAt(const WeightedLeaf* leaves, int count, Number offset, Number reach, Number& steps)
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
constexpr void SplitOffset(Tree& result, Tape& tape, const Node* layout, Number offset)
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
            const Number inert = IsInert(tape, leaf);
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

constexpr void RequireValid(Tape& tape, const Tree& operand)
{
    RequireRoom(tape, operand);
    for (int i = 0; i < operand.count; ++i) {
        const Node& node = operand.nodes[i];
        if (node.extent < 1) {
            tape.Require(tape.AtMost(1, node.extent), Condition::Extent, node.extent, 1);
        }
        if (node.stride < 0) {
            tape.Require(tape.AtMost(0, node.stride), Condition::Sign, node.stride, 0);
        }
    }
}

// So that evaluating the layout at any index in range cannot wrap.
constexpr void RequireNoOverflow(Tape& tape, const Node* layout)
{
    SizeOf(tape, layout);
    CosizeOf(tape, layout);
}

constexpr void Dispatch(Tree& result, Tape& tape, LayoutOp operation, const Node* a, const Node* b)
{
    switch (operation) {
    case LayoutOp::Flatten: return result.AddFlat(LeavesOf(a));
    case LayoutOp::Coalesce: return result.AddFlat(Coalesced(tape, LeavesOf(a)));
    case LayoutOp::Filter: return Filter(result, tape, a);
    case LayoutOp::RightInverse: return RightInverse(result, tape, a);
    case LayoutOp::LeftInverse: return LeftInverse(result, tape, a);
    case LayoutOp::Complement: return Complement(result, tape, a, b->extent);
    case LayoutOp::Composition: return ApplyTiler(result, tape, Compose, a, b);
    case LayoutOp::LogicalDivide: return ApplyTiler(result, tape, Divide, a, b);
    case LayoutOp::ZippedDivide: return Regroup(result, tape, Divide, a, b, 2);
    case LayoutOp::TiledDivide: return Regroup(result, tape, Divide, a, b, 1);
    case LayoutOp::FlatDivide: return Regroup(result, tape, Divide, a, b, 0);
    case LayoutOp::LogicalProduct: return ApplyTiler(result, tape, Multiply, a, b);
    case LayoutOp::ZippedProduct: return Regroup(result, tape, Multiply, a, b, 2);
    case LayoutOp::TiledProduct: return Regroup(result, tape, Multiply, a, b, 1);
    case LayoutOp::BlockedProduct: return Interleave(result, tape, a, b, true);
    case LayoutOp::RakedProduct: return Interleave(result, tape, a, b, false);
    case LayoutOp::Idx2Crd: return SplitIndex(result, tape, a, b->stride);
    case LayoutOp::Offset2Crd: return SplitOffset(result, tape, a, b->stride);
    }
}

// The bound of a complement comes as the leaf `bound:1`, and an index as `1:index`. A unary operation has an empty b.
// The result means nothing if the tape has failed.
constexpr void Evaluate(Tree& result, Tape& tape, LayoutOp operation, const Tree& a, const Tree& b)
{
    RequireValid(tape, a);
    RequireValid(tape, b);
    if (!tape.Failed()) {
        Dispatch(result, tape, operation, a.Root(), b.Root());
        RequireRoom(tape, result);
    }
    if (!tape.Failed() && !GivesCoordinate(operation)) {
        RequireNoOverflow(tape, result.Root());
    }
}

} // namespace fractile::algebra

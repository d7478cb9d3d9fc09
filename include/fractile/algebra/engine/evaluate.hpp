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

constexpr void SplitOffset(Tree& result, Tape& tape, const Node* layout, Number offset)
{
    result.AddCopy(layout);
    for (int i = 0; i < result.count; ++i) {
        const Node& leaf = layout[i];
        if (leaf.kind == Kind::Leaf) {
            RequireStride(tape, leaf);
            result.nodes[i].extent = tape.Remainder(tape.Divide(offset, tape.NonZero(leaf.stride)), leaf.extent);
        }
    }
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

constexpr void Dispatch(Tree& result, Tape& tape, Operation operation, const Node* a, const Node* b)
{
    switch (operation) {
    case Operation::Flatten: return result.AddFlat(LeavesOf(a));
    case Operation::Coalesce: return result.AddFlat(Coalesced(tape, LeavesOf(a)));
    case Operation::Filter: return Filter(result, tape, a);
    case Operation::RightInverse: return RightInverse(result, tape, a);
    case Operation::LeftInverse: return LeftInverse(result, tape, a);
    case Operation::Complement: return Complement(result, tape, a, b->extent);
    case Operation::Composition: return ApplyTiler(result, tape, Compose, a, b);
    case Operation::LogicalDivide: return ApplyTiler(result, tape, Divide, a, b);
    case Operation::ZippedDivide: return Regroup(result, tape, Divide, a, b, 2);
    case Operation::TiledDivide: return Regroup(result, tape, Divide, a, b, 1);
    case Operation::FlatDivide: return Regroup(result, tape, Divide, a, b, 0);
    case Operation::LogicalProduct: return ApplyTiler(result, tape, Multiply, a, b);
    case Operation::ZippedProduct: return Regroup(result, tape, Multiply, a, b, 2);
    case Operation::TiledProduct: return Regroup(result, tape, Multiply, a, b, 1);
    case Operation::BlockedProduct: return Interleave(result, tape, a, b, true);
    case Operation::RakedProduct: return Interleave(result, tape, a, b, false);
    case Operation::Idx2Crd: return SplitIndex(result, tape, a, b->stride);
    case Operation::Offset2Crd: return SplitOffset(result, tape, a, b->stride);
    }
}

// The bound of a complement comes as the leaf `bound:1`, and an index as `1:index`. A unary operation has an empty b.
// The result means nothing if the tape has failed.
constexpr void Evaluate(Tree& result, Tape& tape, Operation operation, const Tree& a, const Tree& b)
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

// The entry to the algebra: checks the operands, applies tilers mode by mode, and regroups the result.
#pragma once

#include <fractile/algebra/engine/composition.hpp>
#include <fractile/algebra/engine/coordinates.hpp>
#include <fractile/algebra/engine/runs.hpp>

namespace fractile::algebra {

FRACTILE_AICORE constexpr void DivideMode(Tree& result, Tape& tape, const Node* a, const Node* b)
{
    Compose(result, tape, a, WithComplement(tape, b, SizeOf(tape, a)).Root());
}

// The second mode of a product: where each copy of A starts.
FRACTILE_AICORE constexpr void PlaceCopies(Tree& result, Tape& tape, const Node* a, const Node* b)
{
    const Number size = SizeOf(tape, a);
    Tree gaps{};
    Complement(gaps, tape, a, tape.Multiply(size, CosizeOf(tape, b)));
    RequireRoom(tape, gaps);
    Compose(result, tape, gaps.Root(), b);
}

FRACTILE_AICORE constexpr void MultiplyMode(Tree& result, Tape& tape, const Node* a, const Node* b)
{
    const int tuple = result.Open();
    result.AddCopy(a);
    PlaceCopies(result, tape, a, b);
    result.Close(tuple);
}

FRACTILE_AICORE constexpr void CoalesceMode(Tree& result, Tape& tape, const Node* a, const Node* /*profile*/)
{
    result.AddFlat(Coalesced(tape, LeavesOf(a)));
}

FRACTILE_AICORE constexpr void FilterMode(Tree& result, Tape& tape, const Node* a, const Node* /*profile*/)
{
    Filter(result, tape, a);
}

using Combine = void (*)(Tree& result, Tape& tape, const Node* a, const Node* b);

FRACTILE_AICORE constexpr void ApplyTiler(Tree& result, Tape& tape, Combine combine, const Node* a, const Node* tiler)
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
FRACTILE_AICORE constexpr void Unzip(Tree& result, const Node* logical, const Node* tiler, int half)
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

// How many of the two halves of a divide or a product stay one mode each. The modes of the others are spread out.
enum class Grouping : uint8_t { Flat = 0, Tiled = 1, Zipped = 2 };

FRACTILE_AICORE constexpr void Regroup(Tree& result, Tape& tape, Combine combine, const Node* a, const Node* tiler,
                                       Grouping grouping)
{
    Tree logical{};
    ApplyTiler(logical, tape, combine, a, tiler);
    RequireRoom(tape, logical);
    const int tuple = result.Open();
    for (int half = 0; half < 2 && !tape.Failed(); ++half) {
        Tree group{};
        Unzip(group, logical.Root(), tiler, half);
        if (half < static_cast<int>(grouping)) {
            result.AddCopy(group.Root());
        } else {
            result.AddModes(group.Root());
        }
    }
    result.Close(tuple);
}

// The layout with modes 1:0 added until it has this rank.
FRACTILE_AICORE constexpr Tree Padded(Tape& tape, const Node* layout, int rank)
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

FRACTILE_AICORE constexpr void InterleaveCopies(Tree& result, Tape& tape, const Node* a, const Node* b, bool blockFirst)
{
    const int rank = RankOf(a) > RankOf(b) ? RankOf(a) : RankOf(b);
    const Tree block = Padded(tape, a, rank);
    Tree repeat{};
    PlaceCopies(repeat, tape, a, Padded(tape, b, rank).Root());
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

// Each mode of `target` is a leaf: the size to cover, and its rank in the order of the repeats.
FRACTILE_AICORE constexpr void TileToShape(Tree& result, Tape& tape, const Node* block, const Node* target)
{
    const int rank = RankOf(target);
    tape.Require(RankOf(block) <= rank, Condition::BlockRank, RankOf(block), rank);
    Tree counts{};
    counts.AddCopy(target);
    for (int mode = 0; mode < RankOf(block) && mode < rank; ++mode) {
        Node& count = counts.nodes[ModeOf(target, mode) - target];
        count.extent = tape.DivideUp(count.extent, SizeOf(tape, ModeOf(block, mode)));
    }
    Tree grid{};
    MakeCompact(grid, tape, counts.Root(), /*keepsZeros=*/false);
    InterleaveCopies(result, tape, block, grid.Root(), /*blockFirst=*/true);
}

// A negative number here is a run-time value, which the tape checks when it runs.
FRACTILE_AICORE constexpr void RequireValid(Tape& tape, const Tree& operand)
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

// The tape refuses a size or a cosize that overflows, so afterwards no index in range can wrap.
FRACTILE_AICORE constexpr void RequireNoOverflow(Tape& tape, const Node* layout)
{
    SizeOf(tape, layout);
    CosizeOf(tape, layout);
}

FRACTILE_AICORE constexpr void Dispatch(Tree& result, Tape& tape, LayoutOp operation, const Node* a, const Node* b)
{
    switch (operation) {
    case LayoutOp::Flatten: return result.AddFlat(LeavesOf(a));
    case LayoutOp::Coalesce: return CoalesceMode(result, tape, a, b);
    case LayoutOp::Filter: return Filter(result, tape, a);
    case LayoutOp::RightInverse: return RightInverse(result, tape, a);
    case LayoutOp::LeftInverse: return LeftInverse(result, tape, a);
    case LayoutOp::Complement: return Complement(result, tape, a, b->extent);
    case LayoutOp::Composition: return ApplyTiler(result, tape, Compose, a, b);
    case LayoutOp::LogicalDivide: return ApplyTiler(result, tape, DivideMode, a, b);
    case LayoutOp::ZippedDivide: return Regroup(result, tape, DivideMode, a, b, Grouping::Zipped);
    case LayoutOp::TiledDivide: return Regroup(result, tape, DivideMode, a, b, Grouping::Tiled);
    case LayoutOp::FlatDivide: return Regroup(result, tape, DivideMode, a, b, Grouping::Flat);
    case LayoutOp::LogicalProduct: return ApplyTiler(result, tape, MultiplyMode, a, b);
    case LayoutOp::ZippedProduct: return Regroup(result, tape, MultiplyMode, a, b, Grouping::Zipped);
    case LayoutOp::TiledProduct: return Regroup(result, tape, MultiplyMode, a, b, Grouping::Tiled);
    case LayoutOp::BlockedProduct: return InterleaveCopies(result, tape, a, b, /*blockFirst=*/true);
    case LayoutOp::RakedProduct: return InterleaveCopies(result, tape, a, b, /*blockFirst=*/false);
    case LayoutOp::FlatProduct: return Regroup(result, tape, MultiplyMode, a, b, Grouping::Flat);
    case LayoutOp::CoalesceModes: return ApplyTiler(result, tape, CoalesceMode, a, b);
    case LayoutOp::FilterModes: return ApplyTiler(result, tape, FilterMode, a, b);
    case LayoutOp::TileToShape: return TileToShape(result, tape, a, b);
    case LayoutOp::Upcast: return Upcast(result, tape, a, b->extent);
    case LayoutOp::Downcast: return Downcast(result, tape, a, b->extent);
    case LayoutOp::MaxCommonLayout: return MaxCommonLayout(result, tape, a, b);
    case LayoutOp::DomainDistribute: return Distribute(result, tape, a, b->extent);
    case LayoutOp::FilterZeros: return FilterZeros(result, tape, a);
    case LayoutOp::Nullspace: return Nullspace(result, tape, a);
    case LayoutOp::MakeLayoutLike: return MakeCompact(result, tape, a, /*keepsZeros=*/true);
    case LayoutOp::MakeOrderedLayout: return MakeCompact(result, tape, a, /*keepsZeros=*/false);
    case LayoutOp::MaxAlignment: return result.AddLeaf(MaxAlignment(tape, a), 1);
    case LayoutOp::Idx2Crd: return SplitIndex(result, tape, a, b->stride);
    case LayoutOp::Offset2Crd: return SplitOffset(result, tape, a, b->stride);
    }
}

// A bound, a factor or a count n comes as the leaf `n:1`, and an index as `1:index`. A unary operation has an empty b.
// The result means nothing if the tape has failed.
FRACTILE_AICORE constexpr void Evaluate(Tree& result, Tape& tape, LayoutOp operation, const Tree& a, const Tree& b)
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

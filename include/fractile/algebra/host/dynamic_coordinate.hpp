// Coordinates whose nesting is a run-time value: the offset that one has in a layout, and the modes that it marks.
#pragma once

#include <fractile/algebra/engine/leaves.hpp>
#include <fractile/algebra/host/print.hpp>

namespace fractile::algebra {

// For a mode of a DynamicLayout, whose size is known to fit.
constexpr Number SizeOf(const Node* layout)
{
    Tape tape;
    return SizeOf(tape, layout);
}

// The last leaf is not reduced, so an index past the end has an offset too.
constexpr Number OffsetOf(Tape& tape, const Node* layout, Number index)
{
    Number offset = 0;
    for (const Node* node = layout; node != Next(layout); ++node) {
        if (node->kind == Kind::Leaf) {
            const bool last = node + 1 == Next(layout);
            offset = tape.Add(offset, tape.Multiply(last ? index : index % node->extent, node->stride));
            index /= node->extent;
        }
    }
    return offset;
}

// A coordinate is held in the extents of a tree. The mark `_` is a 0 with this stride.
inline constexpr Number kMarkStride = -1;

template <class Coord, size_t... Indices>
constexpr void AddCoordinate(Tree& tree, [[maybe_unused]] const Coord& coord, std::index_sequence<Indices...> = {})
{
    if constexpr (detail::kIsMark<Coord>) {
        tree.AddLeaf(0, kMarkStride);
    } else if constexpr (!detail::kIsTuple<Coord>) {
        tree.AddLeaf(static_cast<Number>(coord), 0);
    } else if constexpr (sizeof...(Indices) == 0) {
        const int tuple = tree.Open();
        algebra::AddCoordinate(tree, coord, detail::IndicesOf<Coord>{});
        tree.Close(tuple);
    } else {
        (algebra::AddCoordinate(tree, detail::At<Indices>(coord)), ...);
    }
}

template <class Coord>
constexpr Tree CoordinateTree(const Coord& coord)
{
    Tree tree{};
    algebra::AddCoordinate(tree, coord);
    return tree;
}

constexpr void RequireFit(const Node* coordinate, const Node* layout)
{
    if (RankOf(coordinate) != RankOf(layout)) {
        detail::Refuse("a coordinate of rank %d does not fit %s: a tuple needs one entry for each mode",
                       RankOf(coordinate), ShortText(layout).Get());
    }
}

constexpr Number OffsetAt(Tape& tape, const Node* coordinate, const Node* layout)
{
    if (coordinate->kind == Kind::Leaf) {
        tape.Require(coordinate->extent >= 0, Condition::Sign, coordinate->extent, 0);
        return tape.Failed() ? 0 : OffsetOf(tape, layout, coordinate->extent);
    }
    RequireFit(coordinate, layout);
    Number offset = 0;
    for (int mode = 0; mode < RankOf(layout); ++mode) {
        offset = tape.Add(offset, OffsetAt(tape, ModeOf(coordinate, mode), ModeOf(layout, mode)));
    }
    return offset;
}

constexpr Number OffsetAt(const Node* coordinate, const Node* layout)
{
    Tape tape;
    const Number offset = OffsetAt(tape, coordinate, layout);
    if (tape.Failed()) {
        RefuseCall("Crd2Idx", ShortText(Extents{coordinate}).Get(), ShortText(layout).Get(), tape.FirstFault());
    }
    return offset;
}

constexpr void AddPicked(Tree& result, detail::Pick which, const Node* coordinate, const Node* layout)
{
    if (coordinate->kind != Kind::Leaf) {
        RequireFit(coordinate, layout);
        for (int mode = 0; mode < RankOf(layout); ++mode) {
            AddPicked(result, which, ModeOf(coordinate, mode), ModeOf(layout, mode));
        }
    } else if ((coordinate->stride == kMarkStride) == (which == detail::Pick::Marked)) {
        result.AddCopy(layout);
    }
}

// The modes under the marks of a coordinate, or under its integers.
constexpr Tree PickedTree(detail::Pick which, const Tree& coordinate, const Tree& layout)
{
    Tree result{};
    const int tuple = result.Open();
    AddPicked(result, which, coordinate.Root(), layout.Root());
    result.Close(tuple);
    if (result.count == 1) {
        detail::Refuse("Slice or Dice of %s chooses no mode; it must choose one or more",
                       ShortText(layout.Root()).Get());
    }
    return coordinate.count == 1 ? layout : result;
}

} // namespace fractile::algebra

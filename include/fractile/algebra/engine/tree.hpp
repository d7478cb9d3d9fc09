// The form in which the algebra holds a layout or a tiler: its nodes in a flat array, each tuple before its entries.
#pragma once

#include <fractile/layout/portable.hpp>

namespace fractile {

// Leaves and tuples together, in one operand or result.
inline constexpr int kMaxLayoutNodes = 256;

namespace algebra {

// The algebra has no negative numbers, so a negative one names a step of the tape: its value comes at run time.
using Number = int64_t;

FRACTILE_AICORE constexpr bool IsKnown(Number number) { return number >= 0; }

// ByMode is a tuple of tilers, one for each leading mode of the layout that it is applied to.
enum class Kind : uint8_t { Leaf, Tuple, ByMode };

// Member initialisers here would make the compiler build every unused element of a Tree.
struct Node {
    Kind kind;
    uint8_t axis; // 0 if the stride moves an offset; in an identity layout, k + 1 if it moves entry k of a coordinate
    int span;     // the count of this node and all below it
    Number extent;
    Number stride;
};

// A leaf counts as its own only mode.
FRACTILE_AICORE constexpr const Node* FirstMode(const Node* node) { return node->kind == Kind::Leaf ? node : node + 1; }
FRACTILE_AICORE constexpr const Node* Next(const Node* node) { return node + node->span; }

FRACTILE_AICORE constexpr int RankOf(const Node* node)
{
    int rank = 0;
    for (const Node* mode = FirstMode(node); mode != Next(node); mode = Next(mode)) {
        ++rank;
    }
    return rank;
}

FRACTILE_AICORE constexpr const Node* ModeOf(const Node* node, int index)
{
    const Node* mode = FirstMode(node);
    for (; index > 0; --index) {
        mode = Next(mode);
    }
    return mode;
}

// Also serves as a plain list of leaves. Nodes that do not fit are counted, so that the caller can refuse.
struct Tree {
    FRACTILE_AICORE constexpr const Node* Root() const { return nodes; }

    FRACTILE_AICORE constexpr void Add(const Node& node)
    {
        if (count < kMaxLayoutNodes) {
            nodes[count++] = node;
        } else {
            ++excess;
        }
    }

    FRACTILE_AICORE constexpr void AddLeaf(Number extent, Number stride, uint8_t axis = 0)
    {
        Add({Kind::Leaf, axis, 1, extent, stride});
    }

    // What is added until Close becomes the tuple's entries.
    FRACTILE_AICORE constexpr int Open(Kind kind = Kind::Tuple)
    {
        const int tuple = count;
        Add({kind, 0, 1, 1, 0});
        return tuple;
    }

    FRACTILE_AICORE constexpr void Close(int tuple)
    {
        if (tuple < count) {
            nodes[tuple].span = count - tuple;
        }
    }

    FRACTILE_AICORE constexpr void AddRange(const Node* first, const Node* last)
    {
        for (; first != last; ++first) {
            Add(*first);
        }
    }

    FRACTILE_AICORE constexpr void AddCopy(const Node* node) { AddRange(node, Next(node)); }
    FRACTILE_AICORE constexpr void AddModes(const Node* node) { AddRange(FirstMode(node), Next(node)); }

    // One leaf stands alone, several form a tuple, and none gives 1:0.
    FRACTILE_AICORE constexpr void AddFlat(const Tree& leaves)
    {
        if (leaves.count == 0) {
            AddLeaf(1, 0);
        } else if (leaves.count == 1) {
            Add(leaves.nodes[0]);
        } else {
            const int tuple = Open();
            AddRange(leaves.nodes, leaves.nodes + leaves.count);
            Close(tuple);
        }
        excess += leaves.excess;
    }

    Node nodes[kMaxLayoutNodes];
    int count;
    int excess;
};

FRACTILE_AICORE constexpr Tree LeavesOf(const Node* node)
{
    Tree leaves{};
    for (int i = 0; i < node->span; ++i) {
        if (node[i].kind == Kind::Leaf) {
            leaves.Add(node[i]);
        }
    }
    return leaves;
}

} // namespace algebra
} // namespace fractile

// The laws of the algebra, checked by enumeration with arithmetic of their own, and random operands to check them on.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <fractile/layout.hpp>

namespace fractile::test {

using algebra::LayoutOp;
using algebra::Tree;

inline constexpr int kLayoutOperations = static_cast<int>(LayoutOp::Idx2Crd);

// Whether the second operand is an integer n, which a problem holds as n:1.
constexpr bool TakesInteger(LayoutOp operation)
{
    return operation == LayoutOp::Complement || operation == LayoutOp::Upcast || operation == LayoutOp::Downcast ||
           operation == LayoutOp::DomainDistribute;
}

struct Problem {
    LayoutOp operation;
    Tree a;
    Tree b; // empty for a unary operation
};

// A result, or the message of a refusal.
struct Answer {
    std::optional<DynamicLayout> layout;
    std::string refusal;
};

template <class Compute>
Answer Attempt(const Compute& compute)
try {
    return {DynamicLayout(compute()), ""};
} catch (const LayoutError& error) {
    return {std::nullopt, error.what()};
}

// With the nesting and every number known at run time.
Answer Solve(const Problem& problem);

std::string Describe(const Problem& problem);

// The offset of each index in turn.
std::vector<int64_t> OffsetsOf(const algebra::Node* layout);

// The first law that `result` breaks, or nothing.
std::string BrokenLaw(const Problem& problem, const DynamicLayout& result);

// Where A ends in a run-time extent of 1, a static stride stays static, so a tile that overhangs A may differ from that
// of Solve past the end of A.
enum class PastTheEnd : uint8_t { Same, Free };

// What is wrong with the answer of a typed form, judged by the laws and against Solve, or nothing.
std::string FaultOfTyped(const Problem& problem, const Answer& typed, PastTheEnd pastTheEnd);

// Usable at compile time, and the same on every platform.
class Dice {
public:
    constexpr explicit Dice(uint64_t seed) : state_(seed * 0x9E3779B97F4A7C15 + 1) {}

    constexpr int Below(int count)
    {
        state_ = state_ * 6364136223846793005 + 1442695040888963407;
        return static_cast<int>((state_ >> 33) % count);
    }

    // Mostly numbers that divide each other, since others are mostly refused.
    constexpr int64_t Extent()
    {
        constexpr int64_t kExtents[] = {1, 2, 2, 2, 3, 4, 4, 6};
        return kExtents[Below(8)];
    }

    constexpr int64_t Stride()
    {
        constexpr int64_t kStrides[] = {0, 1, 1, 1, 2, 2, 3, 4, 4, 5, 6, 8, 8, 12, 16, 24};
        return kStrides[Below(16)];
    }

    constexpr void AddLayout(Tree& tree, int leaves)
    {
        const int first = tree.count;
        AddShape(tree, leaves);
        if (Below(3) != 0) {
            MakeInjective(tree, first, leaves);
        }
    }

    constexpr Problem NextProblem(LayoutOp operation)
    {
        Problem problem = {operation, {}, {}};
        AddLayout(problem.a, 1 + Below(4));
        if (operation == LayoutOp::Upcast || operation == LayoutOp::Downcast) {
            problem.b.AddLeaf(Extent(), 1);
        } else if (TakesInteger(operation)) {
            problem.b.AddLeaf(1 + Below(100), 1);
        } else if (operation == LayoutOp::TileToShape) {
            Tree sizes{};
            for (int modes = RankOf(problem.a.Root()) + Below(2); modes > 0; --modes) {
                const int size = 1 + Below(7);
                sizes.AddLeaf(size, Below(3));
            }
            problem.b.AddFlat(sizes);
        } else if (operation == LayoutOp::MaxCommonLayout) {
            AddRelative(problem.b, problem.a);
        } else if (!algebra::IsUnary(operation)) {
            AddTiler(problem.b, problem.a.Root(),
                     operation != LayoutOp::BlockedProduct && operation != LayoutOp::RakedProduct);
        }
        return problem;
    }

private:
    constexpr void AddShape(Tree& tree, int leaves)
    {
        if (leaves == 1) {
            const int64_t extent = Extent();
            tree.AddLeaf(extent, Stride());
            return;
        }
        const int tuple = tree.Open();
        for (int left = leaves; left > 0;) {
            const int part = 1 + Below(left == leaves ? left - 1 : left);
            AddShape(tree, part);
            left -= part;
        }
        tree.Close(tuple);
    }

    // Gives the leaves rising strides in a random order, now and then with a gap.
    constexpr void MakeInjective(Tree& tree, int first, int leaves)
    {
        uint64_t done = 0;
        for (int64_t stride = 1; leaves > 0;) {
            const int pick = first + Below(tree.count - first);
            if (tree.nodes[pick].kind == algebra::Kind::Leaf && (done >> pick & 1) == 0) {
                tree.nodes[pick].stride = Below(5) == 0 ? 2 * stride : stride;
                stride = tree.nodes[pick].stride * tree.nodes[pick].extent;
                done |= uint64_t{1} << pick;
                --leaves;
            }
        }
    }

    // Mostly the leaves of `model`, some of them split or with another stride, so that the two share a run.
    constexpr void AddRelative(Tree& tree, const Tree& model)
    {
        if (Below(3) == 0) {
            AddLayout(tree, 1 + Below(4));
            return;
        }
        const Tree leaves = algebra::LeavesOf(model.Root());
        Tree changed{};
        for (int i = 0; i < leaves.count; ++i) {
            const algebra::Node& leaf = leaves.nodes[i];
            const int64_t first = leaf.extent > 2 && Below(2) == 0 ? 2 : leaf.extent;
            changed.AddLeaf(first, Below(5) == 0 ? 48 * leaf.stride : leaf.stride);
            if (first != leaf.extent) {
                changed.AddLeaf(leaf.extent / 2, Below(3) == 0 ? 96 * leaf.stride : 2 * leaf.stride);
            }
        }
        tree.AddFlat(changed);
    }

    constexpr void AddTiler(Tree& tree, const algebra::Node* mode, bool byMode)
    {
        if (!byMode || mode->kind == algebra::Kind::Leaf || Below(2) == 0) {
            AddLayout(tree, Below(3) == 0 ? 2 : 1);
            return;
        }
        const int tuple = tree.Open(algebra::Kind::ByMode);
        for (int entry = 0, entries = 1 + Below(RankOf(mode)); entry < entries; ++entry) {
            AddTiler(tree, ModeOf(mode, entry), true);
        }
        tree.Close(tuple);
    }

    uint64_t state_;
};

} // namespace fractile::test

// Questions about layouts. All are constexpr, and on static layouts they need only the type.
#pragma once

#include <fractile/algebra/compare.hpp>
#include <fractile/algebra/host/dynamic_operations.hpp>

namespace fractile {

// IsInjective is a subset-sum problem, so a layout whose leaves interleave can need a search.
inline constexpr int64_t kMaxInjectivitySearch = 1 << 24;

namespace algebra {

// Looks for a move, by less than its extent along each leaf, that leaves the offset as it was.
class CollisionSearch {
public:
    constexpr explicit CollisionSearch(const Node* layout) : layout_(layout)
    {
        Tape tape;
        sorted_ = SortedByStride(tape, layout);
        for (int i = 1; i < sorted_.count; ++i) {
            reachBelow_[i] = reachBelow_[i - 1] + (sorted_.leaves[i - 1].extent - 1) * sorted_.leaves[i - 1].stride;
        }
    }

    // Leaf `top` is the highest that moves, and by symmetry it moves forward.
    constexpr bool Found()
    {
        for (int top = 1; top < sorted_.count; ++top) {
            const WeightedLeaf& leaf = sorted_.leaves[top];
            for (Number move = 1; move < leaf.extent && move * leaf.stride <= reachBelow_[top]; ++move) {
                if (Reaches(top - 1, move * leaf.stride)) {
                    return true;
                }
            }
        }
        return false;
    }

private:
    // Whether moves along the leaves up to `top` add up to `distance`, which is within their reach.
    constexpr bool Reaches(int top, Number distance)
    {
        if (++tries_ > kMaxInjectivitySearch) {
            detail::Refuse(
                "IsInjective(%s): the leaves interleave so finely that the search passes its limit of %lld steps",
                ShortText(layout_).Get(), detail::Printable(kMaxInjectivitySearch));
        }
        const WeightedLeaf& leaf = sorted_.leaves[top];
        const Number slack = reachBelow_[top];
        if (top == 0) {
            return distance % leaf.stride == 0;
        }
        const Number least =
            distance > slack ? DivideUp(distance - slack, leaf.stride) : -((slack - distance) / leaf.stride);
        for (Number move = least > -leaf.extent ? least : 1 - leaf.extent; move < leaf.extent; ++move) {
            const Number left = distance - move * leaf.stride;
            if (left < -slack) {
                break;
            }
            if (Reaches(top - 1, left < 0 ? -left : left)) {
                return true;
            }
        }
        return false;
    }

    const Node* layout_;
    SortedLeaves sorted_{};
    Number reachBelow_[kMaxLayoutNodes] = {};
    int64_t tries_ = 0;
};

constexpr bool IsInjective(const DynamicLayout& layout)
{
    const Tree& tree = layout.Nodes();
    for (int i = 0; i < tree.count; ++i) {
        if (tree.nodes[i].extent > 1 && tree.nodes[i].stride == 0) {
            return false;
        }
    }
    return layout.Size() <= layout.Cosize() && !CollisionSearch(tree.Root()).Found();
}

// Whether the layout reaches every offset below its cosize.
constexpr bool IsExhaustive(const DynamicLayout& layout)
{
    Tape tape;
    const SortedLeaves sorted = SortedByStride(tape, layout.Nodes().Root());
    Number covered = 1;
    for (int i = 0; i < sorted.count && sorted.leaves[i].stride <= covered; ++i) {
        covered += (sorted.leaves[i].extent - 1) * sorted.leaves[i].stride;
    }
    return covered == layout.Cosize();
}

constexpr bool IsCompact(const DynamicLayout& layout)
{
    return layout.Size() == layout.Cosize() && IsExhaustive(layout);
}

constexpr bool IsCongruent(const DynamicLayout& a, const DynamicLayout& b)
{
    bool same = a.Nodes().count == b.Nodes().count;
    for (int i = 0; same && i < a.Nodes().count; ++i) {
        same = a.Nodes().nodes[i].span == b.Nodes().nodes[i].span;
    }
    return same;
}

} // namespace algebra
} // namespace fractile

namespace AscendC::Te {

// No two coordinates share an offset.
template <class A, fractile::algebra::IfPlainLayout<A> = 0>
constexpr bool IsInjective(const A& a)
{
    return fractile::algebra::IsInjective(a);
}

// A bijection onto [0, Size(a)).
template <class A, fractile::algebra::IfPlainLayout<A> = 0>
constexpr bool IsCompact(const A& a)
{
    return fractile::algebra::IsCompact(a);
}

template <class A, class B, fractile::algebra::IfPlainLayout<A> = 0, fractile::algebra::IfPlainLayout<B> = 0,
          Std::enable_if_t<fractile::detail::kAnyIsDynamic<A, B>, int> = 0>
constexpr bool IsCongruent(const A& a, const B& b)
{
    return fractile::algebra::IsCongruent(a, b);
}

} // namespace AscendC::Te

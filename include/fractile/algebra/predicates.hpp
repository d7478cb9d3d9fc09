// Questions about layouts. All are constexpr, and on static layouts they need only the type.
#pragma once

#include <fractile/algebra/dynamic_layout.hpp>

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

template <class T>
struct NestingOf : detail::Nesting<T> {
};
template <class Shape, class Stride, class Info>
struct NestingOf<Te::Layout<Shape, Stride, Info>> : detail::Nesting<Shape> {
};

template <class T>
inline constexpr bool kHasNesting = kIsAnyLayout<T> || detail::kHoldsIntegers<T>;

template <class A, class B>
constexpr bool HaveEqualLeaves([[maybe_unused]] const A& a, [[maybe_unused]] const B& b)
{
    if constexpr (detail::kSameNesting<A, B>) {
        bool equal = true;
        const auto compare = [&equal](auto x, auto y) {
            equal = equal && static_cast<uint64_t>(x) == static_cast<uint64_t>(y) &&
                    detail::IsNegative(x) == detail::IsNegative(y);
            return Std::_0{};
        };
        detail::MapLeaves(compare, a, b);
        return equal;
    } else {
        return false;
    }
}

} // namespace algebra
} // namespace fractile

namespace AscendC::Std {

// Tuples of integers are equal when they are nested alike and have equal leaves, static or not.
template <class... As, class... Bs, enable_if_t<fractile::detail::kHoldsIntegers<tuple<As..., Bs...>>, int> = 0>
constexpr bool operator==(const tuple<As...>& a, const tuple<Bs...>& b)
{
    return fractile::algebra::HaveEqualLeaves(a, b);
}

template <class... As, class... Bs, enable_if_t<fractile::detail::kHoldsIntegers<tuple<As..., Bs...>>, int> = 0>
constexpr bool operator!=(const tuple<As...>& a, const tuple<Bs...>& b)
{
    return !fractile::algebra::HaveEqualLeaves(a, b);
}

} // namespace AscendC::Std

namespace AscendC::Te {

// Equal shapes and strides. Patterns do not count.
template <class ShapeA, class StrideA, class InfoA, class ShapeB, class StrideB, class InfoB>
constexpr bool operator==(const Layout<ShapeA, StrideA, InfoA>& a, const Layout<ShapeB, StrideB, InfoB>& b)
{
    return fractile::algebra::HaveEqualLeaves(a.Shape(), b.Shape()) &&
           fractile::algebra::HaveEqualLeaves(a.Stride(), b.Stride());
}

template <class ShapeA, class StrideA, class InfoA, class ShapeB, class StrideB, class InfoB>
constexpr bool operator!=(const Layout<ShapeA, StrideA, InfoA>& a, const Layout<ShapeB, StrideB, InfoB>& b)
{
    return !(a == b);
}

// No two coordinates share an offset.
template <class A, fractile::algebra::IfLayout<A> = 0>
constexpr bool IsInjective(const A& a)
{
    return fractile::algebra::IsInjective(a);
}

// A bijection onto [0, Size(a)).
template <class A, fractile::algebra::IfLayout<A> = 0>
constexpr bool IsCompact(const A& a)
{
    return fractile::algebra::IsCompact(a);
}

// Whether two layouts, or tuples of integers, are nested alike.
template <class A, class B,
          Std::enable_if_t<fractile::algebra::kHasNesting<A> && fractile::algebra::kHasNesting<B>, int> = 0>
constexpr bool IsCongruent([[maybe_unused]] const A& a, [[maybe_unused]] const B& b)
{
    namespace algebra = fractile::algebra;
    if constexpr (Std::is_same_v<A, fractile::DynamicLayout> || Std::is_same_v<B, fractile::DynamicLayout>) {
        return algebra::IsCongruent(a, b);
    } else {
        return Std::is_same_v<typename algebra::NestingOf<A>::type, typename algebra::NestingOf<B>::type>;
    }
}

} // namespace AscendC::Te

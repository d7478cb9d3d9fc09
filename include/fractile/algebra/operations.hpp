// The layout algebra. R is the result, and each law holds at every index in range; otherwise the call is refused.
// Typed operands give a typed layout, static wherever it depends on static values alone. If an operand is a
// DynamicLayout or a DynamicTiler, the result is a DynamicLayout.
#pragma once

#include <fractile/algebra/dynamic_layout.hpp>
#include <fractile/algebra/plan.hpp>

namespace fractile::algebra {

template <LayoutOp Call, class A, class B = Nothing>
constexpr auto Apply(const A& a, const B& b = {})
{
    constexpr bool dynamicB = std::is_same_v<B, DynamicLayout> || std::is_same_v<B, DynamicTiler>;
    constexpr bool needsLayout = Call == LayoutOp::BlockedProduct || Call == LayoutOp::RakedProduct;
    if constexpr (Call == LayoutOp::Complement && !detail::kIsInteger<B>) {
        static_assert(detail::kNever<B>, "Complement: the second argument must be an integer");
        return a;
    } else if constexpr (needsLayout && !kIsAnyLayout<B> && !detail::kIsInteger<B>) {
        static_assert(detail::kNever<B>,
                      "BlockedProduct, RakedProduct: the second argument must be a layout or an integer");
        return a;
    } else if constexpr (!IsUnary(Call) && !dynamicB && !kIsTiler<B>) {
        static_assert(detail::kNever<B>, "Composition, divides and products: the second argument must be a layout, an "
                                         "integer, or a tuple of them from MakeTile or MakeShape");
        return a;
    } else if constexpr (!dynamicB && !std::is_same_v<A, DynamicLayout>) {
        return ApplyTyped<Call>(a, b);
    } else if constexpr (IsUnary(Call)) {
        return DynamicLayout(EvaluateKnown(Call, a.Nodes(), Tree{}));
    } else {
        return DynamicLayout(EvaluateKnown(Call, DynamicLayout(a).Nodes(), DynamicTiler(b).Nodes()));
    }
}

template <LayoutOp Call, class Integer, class Shape, class Stride>
constexpr auto Split(Integer index, const Shape& shape, const Stride& stride)
{
    if constexpr (!detail::kIsInteger<Integer> || !detail::kHoldsIntegers<Shape> || !detail::kHoldsIntegers<Stride> ||
                  !detail::kSameNesting<Shape, Stride>) {
        static_assert(detail::kNever<Shape>,
                      "Idx2Crd: takes an integer, a shape, and perhaps a stride nested exactly like it");
        return shape;
    } else if constexpr (detail::kIsTuple<Shape>) {
        return ApplyTyped<Call>(detail::LayoutOf(shape, stride), Index<Integer>{index}).Shape();
    } else {
        return ApplyTyped<Call>(detail::LayoutOf(shape, stride), Index<Integer>{index}).template Shape<0>();
    }
}

} // namespace fractile::algebra

namespace AscendC::Te {

// R(i) = A(i), with A's leaves unnested.
template <class A, fractile::algebra::IfLayout<A> = 0>
constexpr auto Flatten(const A& a)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::Flatten>(a);
}

template <class... Entries>
constexpr auto Flatten(const Std::tuple<Entries...>& entries)
{
    return fractile::detail::LeavesOf(entries);
}

// R(i) = A(i), with as few leaves as the known values allow.
template <class A, fractile::algebra::IfLayout<A> = 0>
constexpr auto Coalesce(const A& a)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::Coalesce>(a);
}

// The same set of offsets as A, without its leaves of stride 0.
template <class A, fractile::algebra::IfLayout<A> = 0>
constexpr auto Filter(const A& a)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::Filter>(a);
}

// A(R(i)) = i. For an injective A, Size(R) is the first offset that A misses.
template <class A, fractile::algebra::IfLayout<A> = 0>
constexpr auto RightInverse(const A& a)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::RightInverse>(a);
}

// R(A(i)) = i. A must be injective and have a complement.
template <class A, fractile::algebra::IfLayout<A> = 0>
constexpr auto LeftInverse(const A& a)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::LeftInverse>(a);
}

// R strictly increases, and (Filter(A), R) is a bijection onto [0, N) for the least possible N >= bound.
template <class A, class Bound = _1, fractile::algebra::IfLayout<A> = 0>
constexpr auto Complement(const A& a, const Bound& bound = {})
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::Complement>(a, bound);
}

// R(i) = A(B(i)). R has B's shape, with leaves perhaps split.
template <class A, class B, fractile::algebra::IfLayout<A> = 0>
constexpr auto Composition(const A& a, const B& b)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::Composition>(a, b);
}

// Modes (tile, rest), where tile is Composition(A, B); by mode, ((T0,R0),(T1,R1),...). The last tile may overhang A.
template <class A, class B, fractile::algebra::IfLayout<A> = 0>
constexpr auto LogicalDivide(const A& a, const B& b)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::LogicalDivide>(a, b);
}

// LogicalDivide as ((T0,T1),(R0,R1,...)).
template <class A, class B, fractile::algebra::IfLayout<A> = 0>
constexpr auto ZippedDivide(const A& a, const B& b)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::ZippedDivide>(a, b);
}

// LogicalDivide as ((T0,T1),R0,R1,...).
template <class A, class B, fractile::algebra::IfLayout<A> = 0>
constexpr auto TiledDivide(const A& a, const B& b)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::TiledDivide>(a, b);
}

// LogicalDivide as (T0,T1,R0,R1,...).
template <class A, class B, fractile::algebra::IfLayout<A> = 0>
constexpr auto FlatDivide(const A& a, const B& b)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::FlatDivide>(a, b);
}

// Modes (A, repeat): Size(B) copies of A, placed as B says. R is injective if A and B are.
template <class A, class B, fractile::algebra::IfLayout<A> = 0>
constexpr auto LogicalProduct(const A& a, const B& b)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::LogicalProduct>(a, b);
}

// LogicalProduct as ((A0,A1),(R0,R1,...)).
template <class A, class B, fractile::algebra::IfLayout<A> = 0>
constexpr auto ZippedProduct(const A& a, const B& b)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::ZippedProduct>(a, b);
}

// LogicalProduct as ((A0,A1),R0,R1,...).
template <class A, class B, fractile::algebra::IfLayout<A> = 0>
constexpr auto TiledProduct(const A& a, const B& b)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::TiledProduct>(a, b);
}

// LogicalProduct as ((A0,R0),(A1,R1),...): each copy of A stays one block.
template <class A, class B, fractile::algebra::IfLayout<A> = 0>
constexpr auto BlockedProduct(const A& a, const B& b)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::BlockedProduct>(a, b);
}

// LogicalProduct as ((R0,A0),(R1,A1),...): the copies of A interleave.
template <class A, class B, fractile::algebra::IfLayout<A> = 0>
constexpr auto RakedProduct(const A& a, const B& b)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::RakedProduct>(a, b);
}

// The coordinate, nested like `shape`, that every layout of that shape maps to the same offset as `index`.
template <class Integer, class ShapeType>
constexpr auto Idx2Crd(const Integer& index, const ShapeType& shape)
{
    return fractile::algebra::Split<fractile::algebra::LayoutOp::Idx2Crd>(index, shape, shape);
}

// The coordinate c with Crd2Idx(c, shape, stride) = offset. An offset that the layout does not reach is refused.
template <class Integer, class ShapeType, class StrideType>
constexpr auto Idx2Crd(const Integer& offset, const ShapeType& shape, const StrideType& stride)
{
    return fractile::algebra::Split<fractile::algebra::LayoutOp::Offset2Crd>(offset, shape, stride);
}

} // namespace AscendC::Te

// The layout algebra. R is the result, and each law holds at every index in range; otherwise the call is refused.
// Typed operands give a typed layout, static wherever it depends on static values alone. If an operand is a
// DynamicLayout or a DynamicTiler, the result is a DynamicLayout. Of a tensor, it is a view of the same elements.
#pragma once

#include <fractile/algebra/apply.hpp>

namespace fractile::algebra {

template <class Value>
struct Always {
    template <class... Anything>
    FRACTILE_AICORE constexpr Value operator()(const Anything&...) const
    {
        return value;
    }

    Value value;
};

// Only the nesting of a profile counts, so its values must not become inputs of the tape.
template <class Profile>
FRACTILE_AICORE constexpr auto OnesLike(const Profile& profile)
{
    return detail::MapLeaves(Always<Te::_1>{}, profile);
}

template <LayoutOp Call, class Integer, class Shape, class Stride>
FRACTILE_AICORE constexpr auto CoordinateFrom(Integer index, const Shape& shape, const Stride& stride)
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
FRACTILE_AICORE constexpr auto Flatten(const A& a)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::Flatten>(a);
}

template <class... Entries>
FRACTILE_AICORE constexpr auto Flatten(const Std::tuple<Entries...>& entries)
{
    return fractile::detail::LeavesOf(entries);
}

// R(i) = A(i), with as few leaves as the known values allow.
template <class A, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto Coalesce(const A& a)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::Coalesce>(a);
}

// R(c) = A(c) for each coordinate c that is nested like `profile`: the mode under each of its leaves is coalesced.
template <class A, class Profile, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto Coalesce(const A& a, const Profile& profile)
{
    namespace algebra = fractile::algebra;
    return algebra::Apply<algebra::LayoutOp::CoalesceModes>(a, algebra::OnesLike(profile));
}

// The same set of offsets as A, without its leaves of stride 0.
template <class A, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto Filter(const A& a)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::Filter>(a);
}

// The mode under each leaf of `profile` is filtered.
template <class A, class Profile, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto Filter(const A& a, const Profile& profile)
{
    namespace algebra = fractile::algebra;
    return algebra::Apply<algebra::LayoutOp::FilterModes>(a, algebra::OnesLike(profile));
}

// The same set of offsets as A, and the same nesting: each leaf of stride 0 has the extent 1.
template <class A, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto FilterZeros(const A& a)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::FilterZeros>(a);
}

// The indices that A maps to 0, in rising order.
template <class A, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto Nullspace(const A& a)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::Nullspace>(a);
}

// A(R(i)) = i. For an injective A, Size(R) is the first offset that A misses.
template <class A, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto RightInverse(const A& a)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::RightInverse>(a);
}

// R(A(i)) = i. A must be injective, and each of its strides a multiple of the next smaller one.
template <class A, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto LeftInverse(const A& a)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::LeftInverse>(a);
}

// R strictly increases, and (Filter(A), R) is a bijection onto [0, N) for the least possible N >= bound. A shape
// as the bound stands for its size.
template <class A, class Bound = _1, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto Complement(const A& a, const Bound& bound = {})
{
    if constexpr (fractile::detail::kIsTuple<Bound> && fractile::detail::kHoldsIntegers<Bound>) {
        return Te::Complement(a, fractile::detail::ProductOf(bound));
    } else {
        return fractile::algebra::Apply<fractile::algebra::LayoutOp::Complement>(a, bound);
    }
}

// R(i) = A(B(i)). R has B's shape, with leaves perhaps split.
template <class A, class B, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto Composition(const A& a, const B& b)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::Composition>(a, b);
}

// Modes (tile, rest), where tile is Composition(A, B); by mode, ((T0,R0),(T1,R1),...). The last tile may overhang A.
template <class A, class B, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto LogicalDivide(const A& a, const B& b)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::LogicalDivide>(a, b);
}

// LogicalDivide as ((T0,T1),(R0,R1,...)).
template <class A, class B, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto ZippedDivide(const A& a, const B& b)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::ZippedDivide>(a, b);
}

// LogicalDivide as ((T0,T1),R0,R1,...).
template <class A, class B, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto TiledDivide(const A& a, const B& b)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::TiledDivide>(a, b);
}

// LogicalDivide as (T0,T1,R0,R1,...).
template <class A, class B, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto FlatDivide(const A& a, const B& b)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::FlatDivide>(a, b);
}

// Modes (A, repeat): Size(B) copies of A, placed as B says. R is injective if A and B are.
template <class A, class B, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto LogicalProduct(const A& a, const B& b)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::LogicalProduct>(a, b);
}

// LogicalProduct as ((A0,A1),(R0,R1,...)).
template <class A, class B, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto ZippedProduct(const A& a, const B& b)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::ZippedProduct>(a, b);
}

// LogicalProduct as ((A0,A1),R0,R1,...).
template <class A, class B, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto TiledProduct(const A& a, const B& b)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::TiledProduct>(a, b);
}

// LogicalProduct as (A0,A1,R0,R1,...).
template <class A, class B, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto FlatProduct(const A& a, const B& b)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::FlatProduct>(a, b);
}

// LogicalProduct as ((A0,R0),(A1,R1),...): each copy of A stays one block.
template <class A, class B, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto BlockedProduct(const A& a, const B& b)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::BlockedProduct>(a, b);
}

// LogicalProduct as ((R0,A0),(R1,A1),...): the copies of A interleave.
template <class A, class B, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto RakedProduct(const A& a, const B& b)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::RakedProduct>(a, b);
}

// The coordinate, nested like `shape`, that every layout of that shape maps to the same offset as `index`.
template <class Integer, class ShapeType>
FRACTILE_AICORE constexpr auto Idx2Crd(const Integer& index, const ShapeType& shape)
{
    return fractile::algebra::CoordinateFrom<fractile::algebra::LayoutOp::Idx2Crd>(index, shape, shape);
}

// The coordinate c with Crd2Idx(c, shape, stride) = offset. An offset that the layout does not reach is refused.
template <class Integer, class ShapeType, class StrideType>
FRACTILE_AICORE constexpr auto Idx2Crd(const Integer& offset, const ShapeType& shape, const StrideType& stride)
{
    return fractile::algebra::CoordinateFrom<fractile::algebra::LayoutOp::Offset2Crd>(offset, shape, stride);
}

} // namespace AscendC::Te

// Comparisons of tuples, of shapes and of typed layouts.
#pragma once

#include <fractile/algebra/tuples.hpp>

namespace fractile::algebra {

struct IsEqualLeaf {
    template <class A, class B>
    FRACTILE_AICORE constexpr bool operator()(A a, B b) const
    {
        return static_cast<uint64_t>(a) == static_cast<uint64_t>(b) && detail::IsNegative(a) == detail::IsNegative(b);
    }
};

struct IsSizeOfMode {
    template <class Leaf, class Mode>
    FRACTILE_AICORE constexpr bool operator()(Leaf leaf, const Mode& mode) const
    {
        return IsEqualLeaf{}(leaf, detail::ProductOf(mode));
    }
};

struct IsBelowMode {
    template <class Leaf, class Mode>
    FRACTILE_AICORE constexpr bool operator()(Leaf leaf, const Mode& mode) const
    {
        if constexpr (detail::kIsTuple<Mode>) {
            return (*this)(leaf, detail::ProductOf(mode));
        } else {
            return static_cast<int64_t>(leaf) < static_cast<int64_t>(mode);
        }
    }
};

// Keeps the verdict of the first leaves that differ, or of the last.
struct CompareLeaves {
    template <class A, class B>
    FRACTILE_AICORE constexpr bool operator()(A a, B b) const
    {
        const bool equal = IsEqualLeaf{}(a, b);
        less = equal ? less : IsBelowMode{}(a, b);
        return equal || lastDecides;
    }

    bool lastDecides;
    bool& less;
};

template <class A, class B>
FRACTILE_AICORE constexpr bool IsLess([[maybe_unused]] const A& a, [[maybe_unused]] const B& b,
                                      [[maybe_unused]] bool lastDecides)
{
    static_assert(detail::kSameNesting<A, B>, "LexLess, ColexLess: the tuples must be nested alike");
    bool less = false;
    if constexpr (detail::kSameNesting<A, B>) {
        detail::AllLeaves(CompareLeaves{lastDecides, less}, a, b);
    }
    return less;
}

template <class A, class B>
FRACTILE_AICORE constexpr bool HaveEqualLeaves([[maybe_unused]] const A& a, [[maybe_unused]] const B& b)
{
    if constexpr (detail::kSameNesting<A, B>) {
        return detail::AllLeaves(IsEqualLeaf{}, a, b);
    } else {
        return false;
    }
}

template <class Shape, class Tiler, size_t... Modes>
FRACTILE_AICORE constexpr bool TilesEvenly([[maybe_unused]] const Shape& shape, [[maybe_unused]] const Tiler& tiler,
                                           std::index_sequence<Modes...> = {})
{
    if constexpr (detail::kIsInteger<Tiler>) {
        return tiler > 0 && detail::ProductOf(shape) % detail::AsCount(tiler) == 0;
    } else if constexpr (!detail::kIsTuple<Tiler>) {
        const size_t size = detail::ProductOf(shape);
        return size_t{tiler.Size()} * Te::Complement(tiler, size).Size() == size;
    } else if constexpr (detail::kRankOf<Tiler> > detail::kRankOf<Shape>) {
        return false;
    } else if constexpr (sizeof...(Modes) == 0) {
        return algebra::TilesEvenly(detail::AsTuple(shape), tiler, detail::IndicesOf<Tiler>{});
    } else {
        return (algebra::TilesEvenly(detail::At<Modes>(shape), detail::At<Modes>(tiler)) && ...);
    }
}

template <class T>
inline constexpr bool kHasShape = detail::kHoldsIntegers<T> || (kHasLayout<T> && !detail::kAnyIsDynamic<T>);

template <class... Ts>
using IfShapes = std::enable_if_t<(kHasShape<Ts> && ...), int>;

// Beside a tuple, the shape of the layout (8):(2) is the leaf 8.
template <class T>
using ModeTypeOf =
    std::conditional_t<!detail::kIsTuple<T> && detail::kIsFlat<ShapeTypeOf<T>> && detail::kRankOf<ShapeTypeOf<T>> == 1,
                       int, ShapeTypeOf<T>>;

} // namespace fractile::algebra

namespace AscendC::Std {

// Tuples of integers are equal when they are nested alike and have equal leaves, static or not.
template <class... As, class... Bs, std::enable_if_t<fractile::detail::kHoldsIntegers<tuple<As..., Bs...>>, int> = 0>
FRACTILE_AICORE constexpr bool operator==(const tuple<As...>& a, const tuple<Bs...>& b)
{
    return fractile::algebra::HaveEqualLeaves(a, b);
}

template <class... As, class... Bs, std::enable_if_t<fractile::detail::kHoldsIntegers<tuple<As..., Bs...>>, int> = 0>
FRACTILE_AICORE constexpr bool operator!=(const tuple<As...>& a, const tuple<Bs...>& b)
{
    return !fractile::algebra::HaveEqualLeaves(a, b);
}

} // namespace AscendC::Std

namespace AscendC::Te {

// Equal shapes and strides. Patterns do not count.
template <class ShapeA, class StrideA, class InfoA, class ShapeB, class StrideB, class InfoB>
FRACTILE_AICORE constexpr bool operator==(const Layout<ShapeA, StrideA, InfoA>& a,
                                          const Layout<ShapeB, StrideB, InfoB>& b)
{
    return fractile::algebra::HaveEqualLeaves(a.Shape(), b.Shape()) &&
           fractile::algebra::HaveEqualLeaves(a.Stride(), b.Stride());
}

template <class ShapeA, class StrideA, class InfoA, class ShapeB, class StrideB, class InfoB>
FRACTILE_AICORE constexpr bool operator!=(const Layout<ShapeA, StrideA, InfoA>& a,
                                          const Layout<ShapeB, StrideB, InfoB>& b)
{
    return !(a == b);
}

// Whether each leaf of `coord` is below the size of the mode of `shape` under it.
template <class CoordType, class ShapeType, fractile::algebra::IfShapes<CoordType, ShapeType> = 0>
FRACTILE_AICORE constexpr bool ElemLess([[maybe_unused]] const CoordType& coord,
                                        [[maybe_unused]] const ShapeType& shape)
{
    if constexpr (fractile::detail::kIsCoordOf<CoordType, ShapeType>) {
        return fractile::detail::AllLeaves(fractile::algebra::IsBelowMode{}, coord, shape);
    } else {
        static_assert(fractile::detail::kNever<CoordType>,
                      "ElemLess: the first tuple must be nested like the second, or less deeply");
        return false;
    }
}

// The order in which the first leaf that differs decides.
template <class A, class B, fractile::algebra::IfTuples<A, B> = 0>
FRACTILE_AICORE constexpr bool LexLess(const A& a, const B& b)
{
    return fractile::algebra::IsLess(a, b, false);
}

// The order in which the last decides, which is that of the indices.
template <class A, class B, fractile::algebra::IfTuples<A, B> = 0>
FRACTILE_AICORE constexpr bool ColexLess(const A& a, const B& b)
{
    return fractile::algebra::IsLess(a, b, true);
}

// Whether two shapes are nested alike. Here and below, a layout or a tensor stands for its shape.
template <class A, class B, fractile::algebra::IfShapes<A, B> = 0>
FRACTILE_AICORE constexpr bool IsCongruent(const A&, const B&)
{
    return fractile::detail::kSameNesting<fractile::algebra::ShapeTypeOf<A>, fractile::algebra::ShapeTypeOf<B>>;
}

// Whether B is nested like A, or more deeply.
template <class A, class B, fractile::algebra::IfShapes<A, B> = 0>
FRACTILE_AICORE constexpr bool IsWeaklyCongruent(const A&, const B&)
{
    return fractile::detail::kIsCoordOf<fractile::algebra::ModeTypeOf<A>, fractile::algebra::ShapeTypeOf<B>>;
}

// Whether the sizes are equal, and each coordinate of A is one of B.
template <class A, class B, fractile::algebra::IfShapes<A, B> = 0>
FRACTILE_AICORE constexpr bool IsCompatible([[maybe_unused]] const A& a, [[maybe_unused]] const B& b)
{
    namespace algebra = fractile::algebra;
    if constexpr (!fractile::detail::kIsTuple<algebra::ModeTypeOf<A>>) {
        return algebra::IsSizeOfMode{}(fractile::detail::ProductOf(algebra::ShapeFrom(a)), algebra::ShapeFrom(b));
    } else if constexpr (fractile::detail::kIsCoordOf<algebra::ShapeTypeOf<A>, algebra::ShapeTypeOf<B>>) {
        return fractile::detail::AllLeaves(algebra::IsSizeOfMode{}, algebra::ShapeFrom(a), algebra::ShapeFrom(b));
    } else {
        return false;
    }
}

// Whether a divide of A by the tiler has no tile that overhangs.
template <class A, class Tiler,
          std::enable_if_t<fractile::algebra::kHasShape<A> && fractile::algebra::kIsTiler<Tiler>, int> = 0>
FRACTILE_AICORE constexpr bool EvenlyDivides(const A& a, const Tiler& tiler)
{
    return fractile::algebra::TilesEvenly(fractile::algebra::ShapeFrom(a), tiler);
}

} // namespace AscendC::Te

// Arithmetic and comparisons on nested tuples of integers. A result is static wherever its inputs are.
#pragma once

#include <fractile/algebra/operations.hpp>

namespace fractile::algebra {

struct SizeOfMode {
    template <class Guide, class Mode>
    FRACTILE_AICORE constexpr auto operator()(const Guide&, const Mode& mode) const
    {
        return detail::ProductOf(mode);
    }
};

template <size_t... Modes, class Shape>
FRACTILE_AICORE constexpr auto ModeSizesOf(std::index_sequence<Modes...>, const Shape& shape)
{
    return detail::TupleOf(detail::ProductOf(detail::At<Modes>(shape))...);
}

template <class Value>
struct Always {
    template <class... Anything>
    FRACTILE_AICORE constexpr Value operator()(const Anything&...) const
    {
        return value;
    }

    Value value;
};

struct ScaleLeaf {
    template <class Leaf, class Mode>
    FRACTILE_AICORE constexpr auto operator()(Leaf leaf, const Mode& mode) const
    {
        return detail::MultiplyOffsets(leaf, detail::ProductOf(mode));
    }
};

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

// A tuple has a divisor for each leading mode. An integer is used up by the modes in turn.
template <size_t Mode, class Shape, class Divisor>
FRACTILE_AICORE constexpr auto DivisorOfMode([[maybe_unused]] const Shape& shape,
                                             [[maybe_unused]] const Divisor& divisor)
{
    if constexpr (detail::kIsTuple<Divisor> && Mode >= detail::kRankOf<Divisor>) {
        return Te::_1{};
    } else if constexpr (detail::kIsTuple<Divisor>) {
        return detail::At<Mode>(divisor);
    } else if constexpr (Mode == 0) {
        return detail::AsCount(divisor);
    } else {
        return Std::ceil_division(algebra::DivisorOfMode<Mode - 1>(shape, divisor),
                                  detail::ProductOf(detail::At<Mode - 1>(shape)));
    }
}

template <bool Exact, class Shape, class Divisor, size_t... Modes>
FRACTILE_AICORE constexpr auto Quotient(const Shape& shape, const Divisor& divisor, std::index_sequence<Modes...> = {})
{
    if constexpr (!detail::kIsTuple<Shape>) {
        auto extent = detail::AsCount(shape);
        auto count = detail::ProductOf(divisor);
        auto quotient = Std::ceil_division(extent, count);
        if constexpr (Exact && detail::kIsStatic<decltype(quotient)>) {
            constexpr size_t left = decltype(extent)::value;
            constexpr size_t right = decltype(count)::value;
            static_assert(left % right == 0 || right % left == 0,
                          "ShapeDiv: of an extent and the divisor that it meets, one must divide the other");
        } else if (Exact && extent % count != 0 && count % extent != 0) {
            detail::Refuse("ShapeDiv meets the extent %zu with the divisor %zu; one must divide the other",
                           size_t{extent}, size_t{count});
        }
        return quotient;
    } else if constexpr (sizeof...(Modes) == 0) {
        static_assert(detail::kRankOf<Divisor> <= detail::kRankOf<Shape>,
                      "CeilDivide, ShapeDiv: the divisor must not have more modes than the shape");
        return algebra::Quotient<Exact>(shape, divisor, detail::IndicesOf<Shape>{});
    } else {
        return detail::TupleOf(
            algebra::Quotient<Exact>(detail::At<Modes>(shape), algebra::DivisorOfMode<Modes>(shape, divisor))...);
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

// Two plain integers are left to a program's own function of that name.
template <class A, class B>
using IfTuples = std::enable_if_t<
    detail::kHoldsIntegers<A> && detail::kHoldsIntegers<B> && (detail::kIsTuple<A> || detail::kIsTuple<B>), int>;

// The shape of a layout or a tensor, or the tuple itself.
template <class T>
FRACTILE_AICORE constexpr auto ShapeFrom(const T& value)
{
    return detail::ShapeIn(algebra::PlainLayoutOf(value));
}

template <class T>
using ShapeTypeOf = decltype(algebra::ShapeFrom(*static_cast<const T*>(nullptr)));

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

// `function` of each leaf, nested as the leaves are.
template <class... Entries, class Function>
FRACTILE_AICORE constexpr auto TransformLeaves(const Std::tuple<Entries...>& entries, const Function& function)
{
    return fractile::detail::MapLeaves(function, entries);
}

// `value` in the place of each leaf.
template <class Profile, class Value, std::enable_if_t<fractile::detail::kHoldsIntegers<Profile>, int> = 0>
FRACTILE_AICORE constexpr auto RepeatLike(const Profile& profile, const Value& value)
{
    return fractile::detail::MapLeaves(fractile::algebra::Always<Value>{value}, profile);
}

// The size of each mode.
template <class... Extents>
FRACTILE_AICORE constexpr auto ProductEach(const Std::tuple<Extents...>& shape)
{
    return fractile::algebra::ModeSizesOf(std::index_sequence_for<Extents...>{}, shape);
}

// The size of the mode under each leaf of `profile`.
template <class ShapeType, class Profile, fractile::algebra::IfTuples<ShapeType, Profile> = 0>
FRACTILE_AICORE constexpr auto ProductLike(const ShapeType& shape, [[maybe_unused]] const Profile& profile)
{
    if constexpr (fractile::detail::kIsCoordOf<Profile, ShapeType>) {
        return fractile::detail::MapLeaves(fractile::algebra::SizeOfMode{}, profile, shape);
    } else {
        static_assert(fractile::detail::kNever<Profile>,
                      "ProductLike: the profile must be nested like the shape, or less deeply");
        return shape;
    }
}

// Each leaf of `a` times the size of the mode of `b` under it: a tile's place times its shape is its origin.
template <class A, class B, fractile::algebra::IfTuples<A, B> = 0>
FRACTILE_AICORE constexpr auto ElemScale(const A& a, [[maybe_unused]] const B& b)
{
    if constexpr (fractile::detail::kIsCoordOf<A, B>) {
        return fractile::detail::MapLeaves(fractile::algebra::ScaleLeaf{}, a, b);
    } else {
        static_assert(fractile::detail::kNever<A>,
                      "ElemScale: the first tuple must be nested like the second, or less deeply");
        return a;
    }
}

// The sum of the products of corresponding leaves.
template <class A, class B, fractile::algebra::IfTuples<A, B> = 0>
FRACTILE_AICORE constexpr auto InnerProduct(const A& a, const B& b)
{
    return Te::Crd2Idx(a, a, b);
}

// How many tiles of `divisor` cover each leaf of `shape`.
template <class ShapeType, class Divisor, fractile::algebra::IfTuples<ShapeType, Divisor> = 0>
FRACTILE_AICORE constexpr auto CeilDivide(const ShapeType& shape, const Divisor& divisor)
{
    return fractile::algebra::Quotient<false>(shape, divisor);
}

// CeilDivide, refused unless each extent divides the divisor that it meets or is a multiple of it.
template <class ShapeType, class Divisor, fractile::algebra::IfTuples<ShapeType, Divisor> = 0>
FRACTILE_AICORE constexpr auto ShapeDiv(const ShapeType& shape, const Divisor& divisor)
{
    return fractile::algebra::Quotient<true>(shape, divisor);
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

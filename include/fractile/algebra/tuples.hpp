// Arithmetic on nested tuples of integers. A result is static wherever its inputs are.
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

struct ScaleLeaf {
    template <class Leaf, class Mode>
    FRACTILE_AICORE constexpr auto operator()(Leaf leaf, const Mode& mode) const
    {
        return detail::MultiplyOffsets(leaf, detail::ProductOf(mode));
    }
};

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

} // namespace fractile::algebra

namespace AscendC::Te {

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

} // namespace AscendC::Te

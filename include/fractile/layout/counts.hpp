// Arithmetic on extents and offsets, whose result is static whenever its inputs are.
#pragma once

#include <fractile/layout/refusal.hpp>

#if !FRACTILE_ON_CARD
#include <fractile/layout/type_traits.hpp>
#endif

namespace fractile::detail {

template <class T>
using RunTimeType = std::conditional_t<kIsStatic<T>, size_t, T>;

template <class A, class B>
using CommonType = std::common_type_t<RunTimeType<A>, RunTimeType<B>>;

template <class Integer>
FRACTILE_AICORE constexpr bool IsNegative([[maybe_unused]] Integer value)
{
    if constexpr (kIsStatic<Integer> || std::is_unsigned_v<Integer>) {
        return false;
    } else {
        return value < 0;
    }
}

// A number for printf's %lld.
template <class Integer>
FRACTILE_AICORE constexpr long long Printable(Integer value)
{
    return static_cast<long long>(value);
}

// A compiler may make the check a call of its run-time library, so the card goes without.
template <class A, class B, class Product>
[[gnu::always_inline]] FRACTILE_AICORE constexpr bool MultiplyOverflows(A a, B b, Product& product)
{
#if FRACTILE_ON_CARD
    product = a * b;
    return false;
#else
    return __builtin_mul_overflow(a, b, &product);
#endif
}

// A count: static if it was, and otherwise a size_t.
template <class Integer>
FRACTILE_AICORE constexpr auto AsCount(Integer value)
{
    if constexpr (kIsStatic<Integer>) {
        return value;
    } else {
        if (IsNegative(value)) {
            Refuse("a layout got the extent %lld; an extent must not be negative", Printable(value));
        }
        return static_cast<size_t>(value);
    }
}

template <class A, class B>
FRACTILE_AICORE constexpr auto MultiplyCounts(A a, B b)
{
    if constexpr (kIsStatic<A> && kIsStatic<B>) {
        return a * b;
    } else {
        size_t product = 0;
        if (MultiplyOverflows(size_t{AsCount(a)}, size_t{AsCount(b)}, product) || product > INT64_MAX) {
            Refuse("a layout needs the product %zu * %zu; sizes and strides must be below 2^63", static_cast<size_t>(a),
                   static_cast<size_t>(b));
        }
        return product;
    }
}

// Offsets are signed, so a negative coordinate or stride gives the true result and not a huge one.
template <class A, class B>
FRACTILE_AICORE constexpr auto MultiplyOffsets([[maybe_unused]] A a, [[maybe_unused]] B b)
{
    if constexpr (kIsStatic<A> && kIsStatic<B>) {
        return a * b;
    } else if constexpr (std::is_same_v<A, Std::Int<0>> || std::is_same_v<B, Std::Int<0>>) {
        return Std::Int<0>{};
    } else {
        return static_cast<int64_t>(a) * static_cast<int64_t>(b);
    }
}

template <class A, class B>
FRACTILE_AICORE constexpr auto AddOffsets(A a, B b)
{
    if constexpr (kIsStatic<A> && kIsStatic<B>) {
        return a + b;
    } else {
        return static_cast<int64_t>(a) + static_cast<int64_t>(b);
    }
}

} // namespace fractile::detail

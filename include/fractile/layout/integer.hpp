// Static integers, and arithmetic whose result is static whenever its inputs are.
#pragma once

#include <fractile/layout/counts.hpp>
#include <fractile/numeric/integer.hpp>

namespace AscendC::Std {

using _0 = Int<0>;
using _1 = Int<1>;
using _2 = Int<2>;
using _3 = Int<3>;
using _4 = Int<4>;
using _5 = Int<5>;
using _6 = Int<6>;
using _7 = Int<7>;
using _8 = Int<8>;
using _9 = Int<9>;
using _10 = Int<10>;
using _16 = Int<16>;
using _24 = Int<24>;
using _32 = Int<32>;
using _64 = Int<64>;
using _128 = Int<128>;
using _256 = Int<256>;
using _512 = Int<512>;
using _1024 = Int<1024>;
using _2048 = Int<2048>;
using _4096 = Int<4096>;

template <size_t A, size_t B>
constexpr Int<A + B> operator+(Int<A>, Int<B>)
{
    static_assert(A + B >= A, "Int + Int: the sum must fit in 64 bits");
    return {};
}

template <size_t A, size_t B>
constexpr Int<A - B> operator-(Int<A>, Int<B>)
{
    static_assert(A >= B, "Int - Int: static integers are unsigned, so the second must not exceed the first");
    return {};
}

template <size_t A, size_t B>
constexpr Int<A * B> operator*(Int<A>, Int<B>)
{
    static_assert(A == 0 || B <= SIZE_MAX / (A == 0 ? 1 : A), "Int * Int: the product must fit in 64 bits");
    return {};
}

template <size_t A, size_t B>
constexpr Int<A / (B == 0 ? 1 : B)> operator/(Int<A>, Int<B>)
{
    static_assert(B != 0, "Int / Int: the divisor must not be 0");
    return {};
}

template <size_t A, size_t B>
constexpr Int<A % (B == 0 ? 1 : B)> operator%(Int<A>, Int<B>)
{
    static_assert(B != 0, "Int % Int: the divisor must not be 0");
    return {};
}

} // namespace AscendC::Std

namespace fractile::detail {

template <class Common, class Divisor>
constexpr Common NonZeroDivisor(const char* call, Divisor divisor)
{
    if (std::is_integral_v<Common> && static_cast<Common>(divisor) == 0) {
        Refuse("%s got the divisor 0; it needs one that is not 0", call);
    }
    return static_cast<Common>(divisor);
}

} // namespace fractile::detail

namespace AscendC::Std {

template <class A, class B>
constexpr auto min(A a, B b)
{
    using Common = fractile::detail::CommonType<A, B>;
    return static_cast<Common>(b) < static_cast<Common>(a) ? static_cast<Common>(b) : static_cast<Common>(a);
}

template <class A, class B>
constexpr auto max(A a, B b)
{
    using Common = fractile::detail::CommonType<A, B>;
    return static_cast<Common>(a) < static_cast<Common>(b) ? static_cast<Common>(b) : static_cast<Common>(a);
}

template <class A, class B>
constexpr auto divide(A a, B b)
{
    using Common = fractile::detail::CommonType<A, B>;
    return static_cast<Common>(static_cast<Common>(a) / fractile::detail::NonZeroDivisor<Common>("Std::divide", b));
}

// (a + b - 1) / b, without the overflow of that sum.
template <class A, class B>
constexpr auto ceil_division(A a, B b)
{
    using Common = fractile::detail::CommonType<A, B>;
    const auto value = static_cast<Common>(a);
    const auto divisor = fractile::detail::NonZeroDivisor<Common>("Std::ceil_division", b);
    const bool negative = fractile::detail::IsNegative(value) || fractile::detail::IsNegative(divisor);
    return static_cast<Common>(negative ? (value + divisor - 1) / divisor : fractile::DivideUp(value, divisor));
}

template <class A, class B>
constexpr auto ceil_align(A a, B b)
{
    using Common = fractile::detail::CommonType<A, B>;
    const auto multiple = fractile::detail::NonZeroDivisor<Common>("Std::ceil_align", b);
    Common aligned = 0;
    if (__builtin_mul_overflow(Std::ceil_division(a, multiple), multiple, &aligned)) {
        fractile::detail::Refuse("Std::ceil_align(%lld, %lld) does not fit in its %zu-bit arguments; pass a wider type",
                                 fractile::detail::Printable(a), fractile::detail::Printable(b), sizeof(Common) * 8);
    }
    return aligned;
}

template <size_t A, size_t B>
constexpr Int<(A < B ? A : B)> min(Int<A>, Int<B>)
{
    return {};
}

template <size_t A, size_t B>
constexpr Int<(A < B ? B : A)> max(Int<A>, Int<B>)
{
    return {};
}

template <size_t A, size_t B>
constexpr auto divide(Int<A> a, Int<B> b)
{
    return a / b;
}

template <size_t A, size_t B>
constexpr auto ceil_division(Int<A> a, Int<B> b)
{
    return a / b + Int<(B != 0 && A % (B == 0 ? 1 : B) != 0)>{};
}

template <size_t A, size_t B>
constexpr auto ceil_align(Int<A> a, Int<B> b)
{
    return Std::ceil_division(a, b) * b;
}

template <class Number>
constexpr Number abs(Number value)
{
    static_assert(std::is_signed_v<Number>, "Std::abs: the argument must be a signed integer or a float");
    if constexpr (std::is_floating_point_v<Number>) {
        return static_cast<Number>(__builtin_fabsl(value));
    } else {
        return static_cast<Number>(value < 0 ? -value : value);
    }
}

// The root of an integer is rounded down.
template <class Number>
Number sqrt(Number value)
{
    static_assert(is_one_of_v<Number, float, int64_t>, "Std::sqrt: the argument must be a float or an int64_t");
    if constexpr (std::is_floating_point_v<Number>) {
        return __builtin_sqrtf(value);
    } else {
        if (value < 0) {
            fractile::detail::Refuse("Std::sqrt got %lld; an integer argument must not be negative",
                                     fractile::detail::Printable(value));
        }
        const auto root = static_cast<Number>(__builtin_sqrt(static_cast<double>(value)));
        return root * root > value ? root - 1 : root;
    }
}

} // namespace AscendC::Std

namespace AscendC::Te {

// clang-format off
using Std::Int;
using Std::_0, Std::_1, Std::_2, Std::_3, Std::_4, Std::_5, Std::_6, Std::_7, Std::_8, Std::_9, Std::_10;
using Std::_16, Std::_24, Std::_32, Std::_64, Std::_128, Std::_256, Std::_512, Std::_1024, Std::_2048, Std::_4096;
// clang-format on

// The mark that keeps a mode, or a leaf.
struct Underscore {};
inline constexpr Underscore _;

template <class T>
inline constexpr bool IsIntegralConstantV = fractile::detail::kIsStatic<Std::remove_cvref_t<T>>;

} // namespace AscendC::Te

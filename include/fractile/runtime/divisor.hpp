// Kernels compute integer quotients by zero that they then leave unused, which is harmless on a device but traps on a
// CPU. So in device code the rewriter turns `a / b` into `a / Divisor{}->*b` and `a /= b` into `a /= Divisor{} = b`,
// and does the same for `%` with Modulus. These operators bind so that it need not find where either operand ends.
#pragma once

#include <limits>
#include <type_traits>
#include <utility>

namespace fractile::detail {

// Converts to its value, but for zero to the largest one: the quotient is then 0, and the remainder the dividend.
template <class Integer>
struct NeverZero {
    using Promoted = decltype(+Integer{});

    Integer value;

    constexpr operator Promoted() const
    {
        return value != 0 || __builtin_is_constant_evaluated() ? value : std::numeric_limits<Promoted>::max();
    }
};

// A divisor that waits to see its dividend: a float must be divided by the true zero, to give an infinity or a NaN.
template <class Integer>
struct IntegerDivisor : NeverZero<Integer> {
};

template <class Left, class Right>
using QuotientOf = decltype(std::declval<Left>() / std::declval<Right>());
template <class Left, class Right>
using AssignedQuotientOf = decltype(std::declval<Left>() /= std::declval<Right>());

template <template <class, class> class Result, class Left, class Right, class = void>
inline constexpr bool kCompiles = false;
template <template <class, class> class Result, class Left, class Right>
inline constexpr bool kCompiles<Result, Left, Right, std::void_t<Result<Left, Right>>> = true;

// For the built-in floats, and for `half` and its kin.
template <class Float, class Integer, std::enable_if_t<std::is_convertible_v<Float, float>, int> = 0,
          std::enable_if_t<std::is_floating_point_v<QuotientOf<Float, Integer>>, int> = 0>
constexpr auto operator/(Float dividend, IntegerDivisor<Integer> divisor)
{
    return dividend / divisor.value;
}

template <class Float, class Integer, std::enable_if_t<std::is_floating_point_v<Float>, int> = 0>
constexpr Float& operator/=(Float& dividend, IntegerDivisor<Integer> divisor)
{
    dividend = dividend / divisor.value;
    return dividend;
}

// For a class whose own operator takes no conversion, such as a template over the integer types.
template <class Object, class Integer, std::enable_if_t<!kCompiles<QuotientOf, Object, NeverZero<Integer>>, int> = 0>
constexpr QuotientOf<Object, Integer> operator/(Object&& dividend, IntegerDivisor<Integer> divisor)
{
    return std::forward<Object>(dividend) / static_cast<Integer>(divisor);
}

template <class Object, class Integer,
          std::enable_if_t<!kCompiles<AssignedQuotientOf, Object, NeverZero<Integer>>, int> = 0>
constexpr AssignedQuotientOf<Object, Integer> operator/=(Object&& dividend, IntegerDivisor<Integer> divisor)
{
    return std::forward<Object>(dividend) /= static_cast<Integer>(divisor);
}

// Turns an integer into a Guarded<Integer>, and lets any other operand through.
template <template <class> class Guarded>
struct OperandGuard {
    template <class T>
    using IfScalar = std::enable_if_t<std::is_scalar_v<T>, int>;
    template <class T>
    using IfObject = std::enable_if_t<!std::is_scalar_v<std::remove_reference_t<T>>, T&&>;

    template <class T, IfScalar<T> = 0>
    constexpr auto operator->*(T value) const
    {
        if constexpr (std::is_integral_v<T>) {
            return Guarded<T>(IntegerDivisor<T>{{value}});
        } else {
            return value;
        }
    }

    // clang-format off
    template <class T, IfScalar<T> = 0> constexpr auto operator=(T value) const { return *this->*value; }
    template <class T> constexpr IfObject<T> operator->*(T&& value) const { return static_cast<T&&>(value); }
    template <class T> constexpr IfObject<T> operator=(T&& value) const { return static_cast<T&&>(value); }
    // clang-format on
};

template <class Integer>
using PromotedOf = typename NeverZero<Integer>::Promoted;

using Divisor = OperandGuard<IntegerDivisor>;
using Modulus = OperandGuard<PromotedOf>;

} // namespace fractile::detail

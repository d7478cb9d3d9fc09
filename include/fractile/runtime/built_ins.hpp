// Functions and type names that the vendor's compiler knows without any header.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <fractile/numeric/forward.hpp>

using __fp8e4m3 = fp8_e4m3fn_t;
using __fp8e5m2 = fp8_e5m2_t;
using __fp8e8m0 = fp8_e8m0_t;
using __fp4e2m1x2 = fp4x2_e2m1_t;
using __fp4e1m2x2 = fp4x2_e1m2_t;

// The T that has these bytes, also in a constant expression.
template <class T, class Byte>
constexpr T convert_from_bytes(const Byte* bytes)
{
    static_assert(sizeof(Byte) == 1, "convert_from_bytes: the argument must point to bytes, such as uint8_t");
    uint8_t copy[sizeof(T)] = {};
    for (size_t at = 0; at < sizeof(T); ++at) {
        copy[at] = static_cast<uint8_t>(bytes[at]);
    }
    return __builtin_bit_cast(T, copy);
}

// Of two integers of one type. The second parameter is a pack only so that overload resolution prefers std::min, or a
// program's own, where a plain template would be ambiguous.
template <class A, class... B, std::enable_if_t<std::is_integral_v<A> && std::is_same_v<void(A), void(B...)>, int> = 0>
constexpr A min(A a, B... b)
{
    return ((b < a ? b : a), ...);
}

template <class A, class... B, std::enable_if_t<std::is_integral_v<A> && std::is_same_v<void(A), void(B...)>, int> = 0>
constexpr A max(A a, B... b)
{
    return ((a < b ? b : a), ...);
}

// Stands in for the vendor's header of this name: the dialect, Trap, and the part of AscendC::Std that the algebra
// uses. As in the vendor's library, a tuple has no constant value, no conversion and no comparison.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#ifndef __aicore__
#define __aicore__
#endif

namespace AscendC {

__aicore__ inline void Trap();

namespace Std {

struct ignore_t {};

template <class T, class... Candidates>
inline constexpr bool is_one_of_v = (std::is_same_v<T, Candidates> || ...);

template <class T, T Value>
struct integral_constant {
    static constexpr T value = Value;
    __aicore__ constexpr operator T() const { return Value; }
};

template <size_t Value>
using Int = integral_constant<size_t, Value>;

// clang-format off
template <size_t A, size_t B> __aicore__ constexpr Int<A + B> operator+(Int<A>, Int<B>) { return {}; }
template <size_t A, size_t B> __aicore__ constexpr Int<A - B> operator-(Int<A>, Int<B>) { return {}; }
template <size_t A, size_t B> __aicore__ constexpr Int<A * B> operator*(Int<A>, Int<B>) { return {}; }
template <size_t A, size_t B> __aicore__ constexpr Int<A / B> operator/(Int<A>, Int<B>) { return {}; }
template <size_t A, size_t B> __aicore__ constexpr Int<A % B> operator%(Int<A>, Int<B>) { return {}; }
template <size_t A, size_t B> __aicore__ constexpr Int<(A < B ? A : B)> min(Int<A>, Int<B>) { return {}; }
template <size_t A, size_t B> __aicore__ constexpr Int<(A + B - 1) / B> ceil_division(Int<A>, Int<B>) { return {}; }
template <class T, class U> __aicore__ constexpr auto min(const T& a, const U& b) { return size_t(a) < size_t(b) ? size_t(a) : size_t(b); }
template <class T, class U> __aicore__ constexpr auto max(const T& a, const U& b) { return size_t(a) < size_t(b) ? size_t(b) : size_t(a); }
template <class T, class U> __aicore__ constexpr auto divide(const T& a, const U& b) { return a / b; }
template <class T, class U> __aicore__ constexpr auto ceil_division(const T& a, const U& b) { return (size_t(a) + b - 1) / b; }
// clang-format on

template <class... Ts>
class tuple {
};

template <class First, class... Rest>
class tuple<First, Rest...> {
public:
    __aicore__ tuple() : first(), rest() {}
    __aicore__ tuple(const First& head, const Rest&... tail) : first(head), rest(tail...) {}

    First first;
    tuple<Rest...> rest;
};

template <size_t Index, class... Ts>
struct tuple_element;
template <size_t Index, class First, class... Rest>
struct tuple_element<Index, tuple<First, Rest...>> : tuple_element<Index - 1, tuple<Rest...>> {
};
template <class First, class... Rest>
struct tuple_element<0, tuple<First, Rest...>> {
    using type = First;
};

} // namespace Std
} // namespace AscendC

// The standard type traits under the vendor's names, in AscendC::Std.
#pragma once

#include <fractile/layout/portable.hpp>
#include <fractile/numeric/forward.hpp>

namespace AscendC::Std {

// clang-format off
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t, std::decay, std::decay_t;
using std::is_same, std::is_same_v, std::is_base_of, std::is_base_of_v, std::is_convertible, std::is_convertible_v;
using std::is_void, std::is_void_v, std::is_array, std::is_array_v, std::is_class, std::is_class_v;
using std::is_union, std::is_union_v, std::is_function, std::is_function_v, std::is_pointer, std::is_pointer_v;
using std::is_const, std::is_const_v, std::is_reference, std::is_reference_v;
using std::is_lvalue_reference, std::is_lvalue_reference_v, std::is_rvalue_reference, std::is_rvalue_reference_v;
using std::add_const, std::add_const_t, std::add_volatile, std::add_volatile_t, std::add_cv, std::add_cv_t;
using std::add_pointer, std::add_pointer_t, std::add_lvalue_reference, std::add_lvalue_reference_t;
using std::add_rvalue_reference, std::add_rvalue_reference_t;
using std::remove_const, std::remove_const_t, std::remove_volatile, std::remove_volatile_t;
using std::remove_cv, std::remove_cv_t, std::remove_reference, std::remove_reference_t;
using std::remove_pointer, std::remove_pointer_t, std::remove_extent, std::remove_extent_t;
using std::move, std::forward, std::declval, std::index_sequence, std::make_index_sequence;
// clang-format on

template <class A, class B>
using IsSame = is_same<A, B>;

template <class T>
using remove_cvref_t = remove_cv_t<remove_reference_t<T>>;

template <class T>
struct remove_cvref {
    using type = remove_cvref_t<T>;
};

// Not the standard's, so that argument-dependent lookup finds the static arithmetic, and does not find std::min.
template <class T, T Value>
struct integral_constant {
    using value_type = T;
    using type = integral_constant;
    static constexpr T value = Value;

    constexpr operator T() const noexcept { return Value; }
    constexpr T operator()() const noexcept { return Value; }
};

template <bool Value>
using bool_constant = integral_constant<bool, Value>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <size_t Value>
using Int = integral_constant<size_t, Value>;

// Takes any value and keeps none. As a type it stands for "no pattern".
struct ignore_t {
    constexpr ignore_t() = default;
    template <class... Anything>
    constexpr ignore_t(const Anything&...)
    {
    }
    template <class Anything>
    constexpr const ignore_t& operator=(const Anything&) const
    {
        return *this;
    }
    constexpr const ignore_t& operator=(const ignore_t&) const { return *this; }
    constexpr ignore_t(const ignore_t&) = default;
};
inline constexpr ignore_t ignore;

template <class T>
inline constexpr bool is_integral_v = std::is_integral_v<T> || fractile::detail::kIsStatic<remove_cv_t<T>>;
template <class T>
struct is_integral : bool_constant<is_integral_v<T>> {
};

template <class T>
inline constexpr bool is_floating_point_v = std::is_floating_point_v<T> || is_same_v<remove_cv_t<T>, half>;
template <class T>
struct is_floating_point : bool_constant<is_floating_point_v<T>> {
};

template <class T, class... Candidates>
inline constexpr bool is_one_of_v = (is_same_v<T, Candidates> || ...);
template <class T, class... Candidates>
struct is_one_of : bool_constant<is_one_of_v<T, Candidates...>> {
};

template <class T, T Value, T... Candidates>
inline constexpr bool is_one_of_value_v = ((Value == Candidates) || ...);
template <class T, T Value, T... Candidates>
struct is_one_of_value : bool_constant<is_one_of_value_v<T, Value, Candidates...>> {
};

template <auto Value, class T>
struct is_constant : false_type {
};
template <auto Value, class T, T Held>
struct is_constant<Value, integral_constant<T, Held>> : bool_constant<static_cast<__int128_t>(Value) == Held> {
};
template <auto Value, class T>
struct is_constant<Value, const T> : is_constant<Value, T> {
};
template <auto Value, class T>
struct is_constant<Value, T&> : is_constant<Value, T> {
};
template <auto Value, class T>
struct is_constant<Value, T&&> : is_constant<Value, T> {
};
template <auto Value, class T>
inline constexpr bool is_constant_v = is_constant<Value, T>::value;

} // namespace AscendC::Std

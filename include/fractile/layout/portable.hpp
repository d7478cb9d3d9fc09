// Lets a header compile both here and for a card, where it uses the vendor's own types. Such a header marks each
// function with FRACTILE_AICORE, and uses small structs for lambdas, which would need a mark of their own. It reads
// static values from types, since the vendor's tuples cannot be constants.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

// INCLUDE_TENSOR_API_TENSOR_H is the include guard of the vendor's tensor_api/tensor.h.
#if defined(INCLUDE_TENSOR_API_TENSOR_H) || (defined(__CCE__) && !defined(FRACTILE_REWRITING))
#define FRACTILE_ON_CARD 1
#define FRACTILE_AICORE __aicore__ inline
#include "kernel_operator.h"
#include "tensor_api/tensor.h"
#else
#define FRACTILE_ON_CARD 0
#define FRACTILE_AICORE inline
#endif

// Marks a form of one of the vendor's calls that the vendor's library does not have.
#ifndef FRACTILE_ONLY
#define FRACTILE_ONLY
#endif

namespace AscendC {
namespace Std {
template <class T, T Value>
struct integral_constant;
} // namespace Std
namespace Te {
}
} // namespace AscendC

namespace fractile {

namespace Std = AscendC::Std;
namespace Te = AscendC::Te;

namespace detail {

template <class T>
inline constexpr bool kIsStatic = false;
template <size_t Value>
inline constexpr bool kIsStatic<Std::integral_constant<size_t, Value>> = true;

// What an extent, a stride or a coordinate may be. Kernels also pass unscoped enums.
template <class T>
inline constexpr bool kIsInteger = std::is_integral_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, size_t>);
template <class T, T Value>
inline constexpr bool kIsInteger<Std::integral_constant<T, Value>> = true;

// For a static_assert in the branch that rejects its arguments.
template <class...>
inline constexpr bool kNever = false;

} // namespace detail
} // namespace fractile

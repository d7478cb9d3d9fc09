// Rounding of counts and sizes.
#pragma once

#include <type_traits>

namespace fractile {

// For value >= 0 and divisor > 0. It cannot overflow.
template <class Value, class Divisor>
constexpr std::common_type_t<Value, Divisor> DivideUp(Value value, Divisor divisor)
{
    return value / divisor + (value % divisor != 0);
}

template <class Value, class Multiple>
constexpr std::common_type_t<Value, Multiple> RoundUp(Value value, Multiple multiple)
{
    return DivideUp(value, multiple) * multiple;
}

} // namespace fractile

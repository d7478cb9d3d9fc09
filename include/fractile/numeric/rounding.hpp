// How a value that a format cannot hold is replaced.
#pragma once

#include <cstdint>

namespace fractile {

// Hybrid is hifloat8_t's alone: the low bits of the float decide. Odd sets the last bit of an inexact result.
enum class Rounding : uint8_t { NearestEven, Floor, Ceil, NearestAway, Truncate, Odd, Hybrid };

// Saturation turns overflow and inf into the largest finite value, and NaN into zero.
enum class Saturation : uint8_t { Off, On, OnKeepingFp8NaN };

// Whether a finite value that is too large stays finite.
constexpr bool IsTowardsZero(Rounding rounding, bool negative)
{
    return rounding == Rounding::Truncate || rounding == Rounding::Odd ||
           rounding == (negative ? Rounding::Ceil : Rounding::Floor);
}

// The magnitude of a number without its low `shift` bits, for 0 < shift < 64.
constexpr uint64_t ShiftRounding(uint64_t magnitude, int shift, bool negative, Rounding rounding)
{
    const uint64_t halfway = uint64_t{1} << (shift - 1);
    const uint64_t fraction = 2 * halfway - 1;
    const uint64_t whole = magnitude >> shift;
    switch (rounding) {
    case Rounding::NearestEven: return (magnitude + halfway - 1 + (whole & 1)) >> shift;
    case Rounding::Floor: return negative ? (magnitude + fraction) >> shift : whole;
    case Rounding::Ceil: return negative ? whole : (magnitude + fraction) >> shift;
    case Rounding::Truncate: return whole;
    case Rounding::Odd: return (magnitude & fraction) != 0 ? whole | 1 : whole;
    default: return (magnitude + halfway) >> shift;
    }
}

} // namespace fractile

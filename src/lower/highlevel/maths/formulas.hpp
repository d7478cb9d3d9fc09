// The formula of each elementwise call, and the pieces that several share. They are right whether MulAdd rounds once or
// twice. Each polynomial is a minimax fit, weighted by its share of the result, to the range that its comment gives.
#pragma once

#include <initializer_list>
#include <limits>
#include <numbers>

#include <boost/container/static_vector.hpp>

#include <fractile/numeric/codec.hpp>

#include "lower/highlevel/routine.hpp"

namespace fractile::highlevel::maths {

// The sources of a call, in the order of its parameters. A number has no axes, and a bool is a uint8_t.
struct Sources {
    boost::container::static_vector<Array, 3> arrays;
    uint32_t refinement; // see Invocation

    const Array& operator[](size_t index) const { return arrays[index]; }
    // Of the first source that is a tensor, where one of two may be a number.
    const Dims& Extents() const { return arrays[arrays[0].Extents().empty() ? 1 : 0].Extents(); }
    Array Real(size_t index = 0) const { return arrays[index].AsFloat(); }
};

// A formula that gives a mask is stored as ones and zeros.
#define FRACTILE_MATHS(Name, ...) Array Name##Of(const Sources& in);
#include <fractile/highlevel/maths/calls.def>

inline constexpr double kPi = std::numbers::pi;
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

// Where a subnormal that is taken for zero would change the result entirely.
inline constexpr vector::Choices kWithSubnormals = {.keepsSubnormals = true};

inline Array NumberLike(const Array& like, Operand value) { return value.Like(like); }

// For bit patterns, of which a long double holds too few on some hosts.
inline Array BitsLike(const Array& like, uint64_t bits) { return like.Owner().Element(like.Type(), bits); }

// Of at least two coefficients, from the constant term up.
inline Array Polynomial(const Array& x, std::initializer_list<double> coefficients)
{
    auto next = std::rbegin(coefficients);
    Array sum = x * next[0] + next[1];
    for (next += 2; next != std::rend(coefficients); ++next) {
        sum = MulAdd(sum, x, *next);
    }
    return sum;
}

// x + x^3 P(x^2)
inline Array OddSeries(const Array& x, const Array& square, std::initializer_list<double> coefficients)
{
    return MulAdd(Polynomial(square, coefficients) * square, x, x);
}

inline Array SignBitOf(const Array& x) { return x & -0.0; }

// The first 12 bits of a float. The product of two such is exact.
inline Array HighPart(const Array& x) { return x & BitsLike(x, 0xFFFFF000); }

// For angles of at most pi / 2 either way.
Array SineNearZero(const Array& angle);

std::pair<Array, Array> SinesAndCosinesOf(const Array& source);

} // namespace fractile::highlevel::maths

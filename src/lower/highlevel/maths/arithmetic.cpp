// Roundings, remainders, limits and sums of products.
#include <algorithm>

#include "lower/highlevel/maths/formulas.hpp"

namespace fractile::highlevel::maths {
namespace {

// A float that is not negative, as mantissa * 2^(exponent - 150) in int64_t.
struct Unpacked {
    explicit Unpacked(const Array& size) : Unpacked(size.BitsAs(DataType::Int32).As(DataType::Int64), 23) {}

    Array exponent;
    Array mantissa;

private:
    Unpacked(const Array& bits, int point) : exponent(Max(bits >> point, 1)), mantissa(bits - ((exponent - 1) << point))
    {
    }
};

} // namespace

Array FloorOf(const Sources& in) { return Rounded(in.Real(), Rounding::Floor); }
Array CeilOf(const Sources& in) { return Rounded(in.Real(), Rounding::Ceil); }
Array RoundOf(const Sources& in) { return Rounded(in.Real(), Rounding::NearestEven); }
Array RintOf(const Sources& in) { return RoundOf(in); }
Array TruncOf(const Sources& in) { return Rounded(in.Real(), Rounding::Truncate); }

Array FracOf(const Sources& in)
{
    const Array x = in.Real();
    return x - Rounded(x, Rounding::Truncate);
}

Array SignOf(const Sources& in) { return Where(in[0] > 0, 1, Where(in[0] < 0, NumberLike(in[0], -1), 0)); }

// Exact, by long division of the mantissas. A quotient that is too long for the algorithm gives NaN.
Array FmodOf(const Sources& in)
{
    constexpr uint32_t kBitsPerDivision = 39; // what an int64_t has beside a mantissa; and all that two halves need
    constexpr uint32_t kBitsPerIteration = 24;
    constexpr uint32_t kWidestGap = 253; // between two exponents
    const Array x = in.Real(0);
    const Array size = Abs(x);
    const Array divisorSize = Abs(in.Real(1));
    const Unpacked dividend(size);
    const Unpacked divisor(divisorSize);

    Array rest = dividend.mantissa;
    Array gap = dividend.exponent - divisor.exponent;
    const uint32_t covered = std::clamp(in.refinement * kBitsPerIteration, kBitsPerDivision, kWidestGap);
    for (uint32_t done = 0; done < covered; done += kBitsPerDivision) {
        const Array places = Min(gap, kBitsPerDivision);
        const Array shifted = rest << places;
        rest = shifted - shifted / divisor.mantissa * divisor.mantissa;
        gap = gap - places;
    }
    const Array scale = (divisor.exponent << 23).As(DataType::Int32).BitsAs(DataType::Float);
    const Array isDefined = (size < kInfinity) & (divisorSize > 0) & Equal(gap, 0);
    return Where(size < divisorSize, x,
                 Where(isDefined, (rest.AsFloat() * 0x1p-23 * scale) | SignBitOf(x), kNotANumber));
}

// A power of two keeps the squares within range.
Array HypotOf(const Sources& in)
{
    const Array a = Abs(in.Real(0));
    const Array b = Abs(in.Real(1));
    const Array larger = Max(a, b);
    const Array scale = Where(larger > 0x1p60, 0x1p-70, Where(larger < 0x1p-50, NumberLike(a, 0x1p100), 1));
    const Array x = a * scale;
    const Array y = b * scale;
    return Where(Equal(a, kInfinity) | Equal(b, kInfinity), kInfinity,
                 Apply(Op::Div, Sqrt(MulAdd(x, x, y * y)), scale, kWithSubnormals));
}

// The third source is dst. Unlike the basic call, it does not round a product of halves to half.
Array AxpyOf(const Sources& in) { return in.Real(0) * in.Real(1) + in.Real(2); }

Array FmaOf(const Sources& in) { return MulAdd(in[0], in[1], in[2]); }

Array ClampOf(const Sources& in) { return Min(Max(in[0], in[1]), in[2]); }
Array ClampMinOf(const Sources& in) { return Max(in[0], in[1]); }
Array ClampMaxOf(const Sources& in) { return Min(in[0], in[1]); }

} // namespace fractile::highlevel::maths

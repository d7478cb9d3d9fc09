// Exponentials, logarithms, powers, and the hyperbolic functions and their inverses.
#include <bit>

#include "lower/highlevel/maths/formulas.hpp"

namespace fractile::highlevel::maths {
namespace {

// ln(1 + u). The quotient restores what the sum rounds away.
Array LnOfOnePlus(const Array& u)
{
    const Array sum = u + 1;
    return Ln(sum) + Where(sum < 0x1p24, (u - (sum - 1)) / sum, 0);
}

// e^size / 2, which is finite for a little longer than e^size.
Array HalfExp(const Array& size)
{
    const Array root = Exp(size * 0.5);
    return root * 0.5 * root;
}

// Far from zero, asinh and acosh are both ln(2 size), and the squares in `near` overflow.
Array InverseHyperbolic(const Array& size, const Array& near)
{
    return Where(size > 0x1p12, Ln(size) + std::numbers::ln2, LnOfOnePlus(near));
}

// It has 15 bits, so its product with an exponent is exact.
constexpr double kShortLn2 = 0.693145751953125;

// A sum of two floats, of which `high` has 12 bits.
struct TwoParts {
    Array high;
    Array low;
};

// To about 31 bits, for a finite size above zero. With size = 2^e m, it is e ln 2 + 2 atanh((m - 1) / (m + 1)).
TwoParts PreciseLn(const Array& size)
{
    constexpr int32_t kBitsOfRootOfHalf = 0x3F3504F3;
    const Array isSubnormal = size < 0x1p-126;
    const Array bits = Where(isSubnormal, size * 0x1p24, size).BitsAs(DataType::Int32);
    const Array binades = (bits - kBitsOfRootOfHalf) >> 23;
    const Array mantissa = (bits - (binades << 23)).BitsAs(DataType::Float);
    const Array scaledExponent = binades.AsFloat();
    const Array exponent = Where(isSubnormal, scaledExponent - 24, scaledExponent);

    const Array above = mantissa - 1;
    const Array below = mantissa + 1;
    const Array ratio = above / below;
    const Array ratioHigh = HighPart(ratio);
    const Array aboveHigh = HighPart(above);
    const Array head = ratioHigh * 2;
    const Array ratioLow = (above - head - ratioHigh * aboveHigh - ratioHigh * (above - aboveHigh)) / below;
    const Array square = ratio * ratio;
    const Array series = Polynomial(square, {0.66666776, 0.3997758, 0.29870942}) * square; // up to 0.1716
    const Array tail = MulAdd(series, ratio, MulAdd(exponent, std::numbers::ln2 - kShortLn2, ratioLow * 2));

    const Array whole = exponent * kShortLn2;
    const Array high = HighPart(whole + head + tail);
    return {high, whole - high + head + tail};
}

// e^(leading + trailing), for a sum within 110 of zero. Only its last sum rounds by much, so 6^4 is exactly 1296.
Array PreciseExp(const Array& leading, const Array& trailing)
{
    const Array binades = Rounded((leading + trailing) * std::numbers::log2e, Rounding::NearestEven);
    const Array high = MulAdd(binades, -kShortLn2, leading);
    const Array low = MulAdd(binades, kShortLn2 - std::numbers::ln2, trailing);
    const Array rest = high + low;
    const Array series = Polynomial(rest, {1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040});
    // The power of two need not be a normal float, but its two halves are.
    const Array whole = binades.As(DataType::Int32);
    const Array first = whole >> 1;
    const auto twoTo = [](const Array& exponent) { return ((exponent + 127) << 23).BitsAs(DataType::Float); };
    return (high + MulAdd(series, rest * rest, low) + 1) * twoTo(first) * twoTo(whole - first);
}

// size^y. In floats alone, y ln(size) would lose as many bits of the result as it has before its point.
Array PrecisePower(const Array& size, const Array& y)
{
    const auto [high, low] = PreciseLn(size);
    const Array yHigh = HighPart(y);
    return PreciseExp(yHigh * high, MulAdd(y - yHigh, high, y * low));
}

// With the special cases of C's pow.
Array RealPower(const Array& x, const Array& y, bool isPrecise)
{
    const Array size = Abs(x);
    const Array exponent = y * Apply(Op::Ln, size, kWithSubnormals);
    const Array rough = Apply(Op::Exp, exponent, kWithSubnormals);
    const Array magnitude = Where(Equal(y, 0) | Equal(size, 1), 1,
                                  isPrecise ? Where(Abs(exponent) < 110, PrecisePower(size, y), rough) : rough);
    const Array isOdd = Equal(Abs(y - Rounded(y * 0.5, Rounding::Truncate) * 2), 1);
    const Array isComplex = (x < 0) & (size < kInfinity) & ~Equal(Rounded(y, Rounding::Truncate), y);
    return Where(isComplex, kNotANumber, Where(isOdd, magnitude | SignBitOf(x), magnitude));
}

// By squaring, so it wraps. A known exponent takes only the products that it needs.
Array WrappingPower(const Array& base, const Array& exponent, uint32_t bits, const uint64_t* known)
{
    Array result = NumberLike(base, 1);
    Array square = base;
    const uint32_t used = known != nullptr ? static_cast<uint32_t>(std::bit_width(*known)) : bits;
    for (uint32_t bit = 0; bit < used; ++bit) {
        square = bit == 0 ? square : square * square;
        if (known == nullptr) {
            result = Where(Equal(exponent & BitsLike(exponent, uint64_t{1} << bit), 0), result, result * square);
        } else if ((*known >> bit & 1) != 0) {
            result = result * square;
        }
    }
    return result;
}

// A negative exponent leaves a fraction, which is truncated to 0, unless the base is 1 or -1.
Array IntegerPower(const Array& base, const Array& exponent)
{
    const routines::Step& source = base.Owner().StepAt(exponent.Index());
    const uint64_t scalar = source.scalar; // a copy, since the steps move as they grow
    const uint64_t* known = source.action == routines::Action::Constant ? &scalar : nullptr;
    // No chip multiplies bytes.
    const auto widened = [](const Array& bytes) { return bytes.BitsAs(DataType::UInt8).As(DataType::UInt16); };
    const Array power =
        base.Bits() == 8
            ? (WrappingPower(widened(base), widened(exponent), 8, known) & 0xFF).As(DataType::UInt8).BitsAs(base.Type())
            : WrappingPower(base, exponent, base.Bits(), known);
    return IsSignedInteger(base.Type()) ? Where((exponent >= 0) | Equal(Abs(base), 1), power, 0) : power;
}

} // namespace

// With terms, it is e^floor(x) times that many terms of the series of the fraction, and as inexact as they are.
Array ExpOf(const Sources& in)
{
    if (in.refinement == 0) {
        return Exp(in.Real());
    }
    const Array x = Min(Max(in.Real(), -200), 200); // an infinity has no fraction
    const Array whole = Rounded(x, Rounding::Floor);
    const Array fraction = x - whole;
    Array series = NumberLike(x, 1);
    for (uint32_t term = in.refinement; term != 0; --term) {
        series = MulAdd(fraction * (1.0 / term), series, 1);
    }
    return Exp(whole) * series;
}

Array LogOf(const Sources& in) { return Ln(in.Real()); }
Array Log2Of(const Sources& in) { return Apply(Op::Log2, in.Real()); }
Array Log10Of(const Sources& in) { return Apply(Op::Log10, in.Real()); }

Array PowerOf(const Sources& in)
{
    if (IsInteger(in[0].Type())) {
        return IntegerPower(in[0], in[1]);
    }
    // A number is repeated once here, and not by each mask that is made from it.
    const Dims& extents = in.Extents();
    return RealPower(in.Real(0).BroadcastTo(extents), in.Real(1).BroadcastTo(extents), in[0].Type() == DataType::Float);
}

Array SinhOf(const Sources& in)
{
    const Array x = in.Real();
    const Array size = Abs(x);
    const Array half = HalfExp(size);
    const Array near = OddSeries(size, size * size, {0.16666716, 0.008330274, 0.00020372833}); // up to 1
    return Where(size < 1, near, half - 0.25 / half) | SignBitOf(x);
}

Array CoshOf(const Sources& in)
{
    const Array half = HalfExp(Abs(in.Real()));
    return half + 0.25 / half;
}

Array TanhOf(const Sources& in)
{
    const Array x = in.Real();
    const Array size = Abs(x);
    const Array near =
        OddSeries(size, size * size, {-0.3333328, 0.13331412, -0.053737383, 0.020631978, -0.005697483}); // up to 0.625
    return Where(size < 0.625, near, 1 - 2 / (Exp(size * 2) + 1)) | SignBitOf(x);
}

Array AsinhOf(const Sources& in)
{
    const Array x = in.Real();
    const Array size = Abs(x);
    const Array square = x * x;
    return InverseHyperbolic(size, size + square / (Sqrt(square + 1) + 1)) | SignBitOf(x);
}

// The Abs keeps the root NaN below -1 too.
Array AcoshOf(const Sources& in)
{
    const Array x = in.Real();
    const Array excess = x - 1;
    return InverseHyperbolic(x, excess + Sqrt(excess * (Abs(x) + 1)));
}

Array AtanhOf(const Sources& in)
{
    const Array x = in.Real();
    const Array size = Abs(x);
    return (LnOfOnePlus(size * 2 / (1 - size)) * 0.5) | SignBitOf(x);
}

} // namespace fractile::highlevel::maths

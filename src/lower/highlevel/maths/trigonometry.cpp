// Sines, tangents and their inverses.
#include <optional>

#include "lower/highlevel/maths/formulas.hpp"

namespace fractile::highlevel::maths {
namespace {

// The manual's limit for every algorithm but RADIAN_REDUCTION.
constexpr double kLargestPlainAngle = 65504;

// Adding this to a float below 2^22 rounds it to a whole number, which is then in the low bits of the sum.
constexpr double kRoundingShift = 0x1.8p23;

// x - halfTurns * pi. The first five pieces of pi have 8 bits, so their products with a count of 16 bits are exact.
Array MinusHalfTurns(const Array& x, const Array& halfTurns)
{
    Array rest = x;
    for (const double piece : {0x1.92p+1, 0x1.fcp-11, -0x1.58p-20, 0x1.1p-29, 0x1.68p-38, 0x1.84698ap-47}) {
        rest = MulAdd(halfTurns, -piece, rest);
    }
    return rest;
}

// For a sum with kRoundingShift: -0 where its whole number is odd, and +0 elsewhere.
Array OddnessOf(const Array& shifted) { return (shifted.BitsAs(DataType::UInt32) << 31).BitsAs(DataType::Float); }

// Past the manual's limit, the plain reduction is as if x were off by an ulp. Where that leaves no digit, it gives NaN.
Array NanIfTooLarge(const Array& x, const Array& result) { return Where(Abs(x) < 0x1p22, result, kNotANumber); }

enum class Wave : uint8_t { Sine, Cosine };

// An angle within pi / 2 of zero, whose sine is the wave at x.
Array FoldedAngle(const Array& x, Wave wave)
{
    if (wave == Wave::Sine) {
        const Array shifted = x * (1 / kPi) + kRoundingShift;
        return MinusHalfTurns(x, shifted - kRoundingShift) ^ OddnessOf(shifted);
    }
    const Array shifted = x * (1 / kPi) + 0.5 + kRoundingShift;
    return MinusHalfTurns(x, shifted - kRoundingShift - 0.5) ^ OddnessOf(shifted);
}

// The fraction of x / 2 pi in 64 bits, for x of 2^15 or more (Payne and Hanek). The exponent chooses the 96 bits of
// 1 / 2 pi whose product with the mantissa is neither whole nor negligible.
Array TurnsOf(const Array& x)
{
    constexpr uint64_t kInverseOverTwoToTheEight[] = {0x0028BE60DB939105, 0x4A7F09D5F47D4D37, 0x7036D8A5664F10E4,
                                                      0x107F9458EAF7AEF1};
    const Array bits = x.BitsAs(DataType::Int32).As(DataType::Int64).BitsAs(DataType::UInt64);
    const Array mantissa = (bits & 0x7FFFFF) | 0x800000;
    const Array offset = (bits >> 23 & 0xFF) - (127 + 15);
    const Array startsLater = offset >= 64;
    const auto word = [&](size_t index) {
        return Where(startsLater, BitsLike(bits, kInverseOverTwoToTheEight[index + 1]),
                     BitsLike(bits, kInverseOverTwoToTheEight[index]));
    };
    const Array up = offset & 63;
    const Array down = 64 - up;
    const Array middle = word(1);
    const Array high = word(0) << up | middle >> down;
    const Array low = (middle << up | word(2) >> down) >> 32;
    return (mantissa * high + (mantissa * low >> 32)).BitsAs(DataType::Int64);
}

// Gives the sine or the cosine of one source. With `wholeRange` it takes every float, and the two share TurnsOf.
class Waves {
public:
    Waves(const Array& source, bool wholeRange) : x_(source.AsFloat())
    {
        if (wholeRange && source.Type() == DataType::Float) {
            turns_ = TurnsOf(x_);
        }
    }

    Array operator()(Wave wave) const
    {
        const Array angle = FoldedAngle(x_, wave);
        if (!turns_) {
            return NanIfTooLarge(x_, SineNearZero(angle));
        }
        // A triangle wave of the turns: sin(2 pi t) is sin(2 pi (|t + 1/4| - 1/4)) once the sum has wrapped.
        const Array quarter = BitsLike(*turns_, uint64_t{1} << 62);
        const Array ahead = *turns_ + BitsLike(*turns_, uint64_t{wave == Wave::Sine ? 1U : 2U} << 62);
        const Array far = (Abs(ahead) - quarter).AsFloat() * (kPi * 0x1p-63);
        const Array size = Abs(x_);
        return SineNearZero(Where((size > kLargestPlainAngle) & (size < kInfinity),
                                  wave == Wave::Sine ? far ^ SignBitOf(x_) : far, angle));
    }

private:
    Array x_;
    std::optional<Array> turns_;
};

// asin(size) up to 1/2, and from there on half of acos(size).
Array SmallArc(const Array& size)
{
    const Array rest = 0.5 - size * 0.5;
    return OddSeries(Min(size, Sqrt(rest)), Min(size * size, rest),
                     {0.16666752, 0.0749531, 0.04546902, 0.024185503, 0.042157013}); // up to 1/2
}

} // namespace

Array SineNearZero(const Array& angle)
{
    return OddSeries(angle, angle * angle, {-0.16666658, 0.00833303, -0.00019806842, 2.5994664e-06}); // up to 1.59
}

Array SinOf(const Sources& in) { return Waves(in[0], in.refinement != 0)(Wave::Sine); }
Array CosOf(const Sources& in) { return Waves(in[0], in.refinement != 0)(Wave::Cosine); }

std::pair<Array, Array> SinesAndCosinesOf(const Array& source)
{
    const Waves waves(source, true);
    return {waves(Wave::Sine), waves(Wave::Cosine)};
}

Array TanOf(const Sources& in)
{
    const Array x = in.Real();
    const Array shifted = x * (2 / kPi) + kRoundingShift;
    const Array rest = MinusHalfTurns(x, (shifted - kRoundingShift) * 0.5);
    const Array tangent = OddSeries(
        rest, rest * rest, {0.33333123, 0.13339688, 0.0533373, 0.024695601, 0.002692012, 0.00963978}); // up to 0.795
    return NanIfTooLarge(x, Where(Equal(shifted.BitsAs(DataType::UInt32) & 1, 0), tangent, -1 / tangent));
}

Array AsinOf(const Sources& in)
{
    const Array x = in.Real();
    const Array size = Abs(x);
    const Array arc = SmallArc(size);
    return Where(size > 0.5, kPi / 2 - arc * 2, arc) | SignBitOf(x);
}

Array AcosOf(const Sources& in)
{
    const Array x = in.Real();
    const Array arc = SmallArc(Abs(x)) | SignBitOf(x);
    const Array twice = arc * 2;
    return Where(x > 0.5, twice, Where(x < -0.5, twice + kPi, kPi / 2 - arc));
}

Array AtanOf(const Sources& in)
{
    const Array x = in.Real();
    const Array size = Abs(x);
    const Array slope = Min(size, 1 / size);
    const Array arc = OddSeries(slope, slope * slope,
                                {-0.33333153, 0.19993769, -0.14211024, 0.10665893, -0.075519934, 0.043209426,
                                 -0.01636652, 0.0029203598}); // up to 1
    return Where(size > 1, kPi / 2 - arc, arc) | SignBitOf(x);
}

} // namespace fractile::highlevel::maths

// exp and the logarithms, within one unit in the last place. They are written out, since no two libraries agree on the
// last bit. The polynomials are those of Stephen Moshier's Cephes library.
#if defined(FRACTILE_LANES_EXP_LOG_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FRACTILE_LANES_EXP_LOG_INL
#undef FRACTILE_LANES_EXP_LOG_INL
#else
#define FRACTILE_LANES_EXP_LOG_INL
#endif

#include "device/units/vector/lanes/elements-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::lanes::HWY_NAMESPACE {

// ln 2 in two parts. A product of the first and an exponent is exact.
inline constexpr float kLn2High = 0.693359375F;
inline constexpr float kLn2Low = -2.12194440e-4F;

template <size_t kCount, class... Lower>
HWY_INLINE void Polynomial(Several<kCount>& sum, const Several<kCount>& x, float highest, Lower... lower)
{
    Each<kCount>([&](size_t i) FRACTILE_INLINE_LAMBDA { sum[i] = Splat(highest); });
    (Each<kCount>([&](size_t i) FRACTILE_INLINE_LAMBDA { sum[i] = Fused(sum[i], x[i], Splat(lower)); }), ...);
}

// e^x = 2^n power, where n is in the low bits of a sum with kRounder.
template <size_t kCount>
struct SplitExponentials {
    Several<kCount> shiftedN;
    Several<kCount> power;

    HWY_INLINE explicit SplitExponentials(const Several<kCount>& x)
    {
        const Floats rounder = Splat(kRounder<float>);
        Several<kCount> r;
        Each<kCount>([&](size_t i) FRACTILE_INLINE_LAMBDA { shiftedN[i] = Fused(x[i], Splat(1.44269504F), rounder); });
        Each<kCount>([&](size_t i) FRACTILE_INLINE_LAMBDA {
            const Floats n = shiftedN[i] - rounder;
            r[i] = Fused(n, Splat(-kLn2Low), Fused(n, Splat(-kLn2High), x[i]));
        });
        Polynomial(power, r, 1.9875691500e-4F, 1.3981999507e-3F, 8.3334519073e-3F, 4.1665795894e-2F, 1.6666665459e-1F,
                   5.0000001201e-1F, 1.0F, 1.0F);
    }
};

// Below this magnitude the result is a normal float, so that n can be added to its exponent field.
inline constexpr float kModerateExponent = 87;

template <size_t kCount>
HWY_INLINE void ExponentiateModerate(Several<kCount>& x)
{
    const SplitExponentials split(x);
    Each<kCount>([&](size_t i) FRACTILE_INLINE_LAMBDA {
        x[i] =
            As<float>(As<int32_t>(split.power[i]) + hn::ShiftLeft<kFloatMantissaBits>(As<int32_t>(split.shiftedN[i])));
    });
}

// Two factors, because 2^n itself may be no normal float. Results that vanish take no slow underflow.
template <size_t kCount>
HWY_INLINE void Exponentiate(Several<kCount>& x)
{
    const Floats vanishing = Splat(-104.0F);
    Several<kCount> bounded;
    Each<kCount>([&](size_t i) FRACTILE_INLINE_LAMBDA {
        bounded[i] = hn::Min(hn::IfThenZeroElse(x[i] < vanishing, x[i]), Splat(89.0F));
    });
    const SplitExponentials split(bounded);
    Each<kCount>([&](size_t i) FRACTILE_INLINE_LAMBDA {
        const auto fields =
            As<int32_t>(split.shiftedN[i]) - As<int32_t>(Splat(kRounder<float>)) + Splat(2 * kFloatBias);
        const auto first = hn::ShiftRight<1>(fields);
        const Floats result = split.power[i] * As<float>(hn::ShiftLeft<kFloatMantissaBits>(first)) *
                              As<float>(hn::ShiftLeft<kFloatMantissaBits>(fields - first));
        x[i] = hn::IfThenElse(hn::IsNaN(x[i]), x[i], hn::IfThenZeroElse(x[i] < vanishing, result));
    });
}

// ln value = e ln 2 + x - x^2 / 2 + x^3 tail, where 1 + x lies between the roots of 1/2 and 2.
struct SplitLogarithm {
    Floats value;
    Floats e;
    Floats x;
    Floats tail;

    HWY_INLINE explicit SplitLogarithm(Floats of) : value(of)
    {
        const auto subnormal = value < Splat(0x1p-126F);
        const auto bits = As<int32_t>(hn::Abs(hn::IfThenElse(subnormal, value * Splat(0x1p23F), value)));
        const auto exponent = hn::ShiftRight<kFloatMantissaBits>(bits - As<int32_t>(Splat(0.70710678F)));
        e = hn::ConvertTo(Tag<float>(), exponent) - hn::IfThenElseZero(subnormal, Splat(23.0F));
        x = As<float>(bits - hn::ShiftLeft<kFloatMantissaBits>(exponent)) - Splat(1.0F);
        Several<1> sum;
        Polynomial(sum, {x}, 7.0376836292e-2F, -1.1514610310e-1F, 1.1676998740e-1F, -1.2420140846e-1F, 1.4249322787e-1F,
                   -1.6668057665e-1F, 2.0000714765e-1F, -2.4999993993e-1F, 3.3333331174e-1F);
        tail = sum[0];
    }

    HWY_INLINE Floats Natural() const
    {
        return WithEdges(Fused(e, Splat(kLn2High), x + Fused(Fused(tail, x, Splat(-0.5F)), x * x, e * Splat(kLn2Low))));
    }

    // To the base whose logarithms of Euler's number and of 2 are given. Each sum and product keeps its error.
    HWY_INLINE Floats ToBase(double ofEuler, double ofTwo) const
    {
        const auto scale = static_cast<float>(ofEuler);
        const float twoHigh = static_cast<float>(static_cast<int>(ofTwo * 0x1p16)) * 0x1p-16F;
        const Floats halved = x * Splat(-0.5F);
        const Floats leading = Fused(halved, x, x);
        const Floats trailing = Fused(tail, x * x * x, Fused(halved, x, x - leading));
        const Floats whole = e * Splat(twoHigh);
        const Floats part = leading * Splat(scale);
        const Floats sum = whole + part;
        Floats rest = Fused(leading, Splat(scale), hn::Neg(part)) + (whole - sum + part);
        rest = Fused(leading, Splat(static_cast<float>(ofEuler - scale)), rest);
        rest = Fused(e, Splat(static_cast<float>(ofTwo - twoHigh)), rest);
        return WithEdges(sum + Fused(trailing, Splat(scale), rest));
    }

private:
    HWY_INLINE Floats WithEdges(Floats result) const
    {
        const Floats infinity = hn::Inf(Tag<float>());
        result = hn::IfThenElse(value < infinity, result, value);
        result = hn::IfThenElse(value == Splat(0.0F), hn::Neg(infinity), result);
        return hn::IfThenElse(value < Splat(0.0F), hn::NaN(Tag<float>()), result);
    }
};

} // namespace fractile::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// exp and log, within one unit in the last place. The reference runs this same code on one lane, since no two libraries
// agree on the last bit. The polynomials are those of Stephen Moshier's Cephes library.
#if defined(FRACTILE_EXEC_EXP_LOG_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FRACTILE_EXEC_EXP_LOG_INL
#undef FRACTILE_EXEC_EXP_LOG_INL
#else
#define FRACTILE_EXEC_EXP_LOG_INL
#endif

#include <cmath>

#include <hwy/highway.h>

#include <fractile/numeric/float_format.hpp>

HWY_BEFORE_NAMESPACE();
namespace fractile::units::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// ln 2 in two parts. A product of the first and an exponent is exact.
inline constexpr float kLn2High = 0.693359375F;
inline constexpr float kLn2Low = -2.12194440e-4F;

// Highway's one-lane fallback would round the product.
template <class D, class V>
HWY_INLINE V Fused(D d, V a, V b, V addend)
{
    if constexpr (hn::MaxLanes(D()) == 1) {
        return hn::Set(d, std::fma(hn::GetLane(a), hn::GetLane(b), hn::GetLane(addend)));
    } else {
        return hn::MulAdd(a, b, addend);
    }
}

template <class D, class V, class... Lower>
HWY_INLINE V Polynomial(D d, V x, float highest, Lower... lower)
{
    V sum = hn::Set(d, highest);
    ((sum = Fused(d, sum, x, hn::Set(d, lower))), ...);
    return sum;
}

template <class D, class V>
HWY_INLINE V Exp(D d, V value)
{
    const hn::RebindToSigned<D> di;
    const V x = hn::Min(hn::Max(value, hn::Set(d, -104.0F)), hn::Set(d, 89.0F));

    // x = n ln 2 + r. Adding 1.5 * 2^23 rounds n and leaves it in the low bits.
    const V rounder = hn::Set(d, 0x1.8p23F);
    const V shifted = Fused(d, x, hn::Set(d, 1.44269504F), rounder);
    const V n = shifted - rounder;
    const V r = Fused(d, n, hn::Set(d, -kLn2Low), Fused(d, n, hn::Set(d, -kLn2High), x));
    const V tail = Polynomial(d, r, 1.9875691500e-4F, 1.3981999507e-3F, 8.3334519073e-3F, 4.1665795894e-2F,
                              1.6666665459e-1F, 5.0000001201e-1F);
    const V power = Fused(d, tail, r * r, r) + hn::Set(d, 1.0F);

    // Two factors, because 2^n itself may be no normal float.
    const auto fields = hn::BitCast(di, shifted) - hn::BitCast(di, rounder) + hn::Set(di, 2 * kFloatBias);
    const auto first = hn::ShiftRight<1>(fields);
    const V result = power * hn::BitCast(d, hn::ShiftLeft<kFloatMantissaBits>(first)) *
                     hn::BitCast(d, hn::ShiftLeft<kFloatMantissaBits>(fields - first));
    return hn::IfThenElse(hn::IsNaN(value), value, result);
}

template <class D, class V>
HWY_INLINE V Log(D d, V value)
{
    const hn::RebindToSigned<D> di;
    const auto subnormal = value < hn::Set(d, 0x1p-126F);
    const auto bits = hn::BitCast(di, hn::Abs(hn::IfThenElse(subnormal, value * hn::Set(d, 0x1p23F), value)));

    // value = 2^e (1 + x), with 1 + x between the roots of 1/2 and 2.
    const auto exponent = hn::ShiftRight<kFloatMantissaBits>(bits - hn::BitCast(di, hn::Set(d, 0.70710678F)));
    const V x = hn::BitCast(d, bits - hn::ShiftLeft<kFloatMantissaBits>(exponent)) - hn::Set(d, 1.0F);
    const V e = hn::ConvertTo(d, exponent) - hn::IfThenElseZero(subnormal, hn::Set(d, 23.0F));
    const V tail =
        Polynomial(d, x, 7.0376836292e-2F, -1.1514610310e-1F, 1.1676998740e-1F, -1.2420140846e-1F, 1.4249322787e-1F,
                   -1.6668057665e-1F, 2.0000714765e-1F, -2.4999993993e-1F, 3.3333331174e-1F, -0.5F);
    V result = Fused(d, e, hn::Set(d, kLn2High), x + Fused(d, tail, x * x, e * hn::Set(d, kLn2Low)));

    result = hn::IfThenElse(value < hn::Inf(d), result, value);
    result = hn::IfThenElse(value == hn::Zero(d), hn::Neg(hn::Inf(d)), result);
    return hn::IfThenElse(value < hn::Zero(d), hn::NaN(d), result);
}

} // namespace fractile::units::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

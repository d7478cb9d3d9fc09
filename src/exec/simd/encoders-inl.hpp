// numeric/codec.hpp's Encode on whole vectors. Each encoder stores one vector of floats as kBytes bytes a lane.
#if defined(FRACTILE_EXEC_ENCODERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FRACTILE_EXEC_ENCODERS_INL
#undef FRACTILE_EXEC_ENCODERS_INL
#else
#define FRACTILE_EXEC_ENCODERS_INL
#endif

#include <array>

#include <fractile/numeric/codec.hpp>

#include "exec/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::exec::HWY_NAMESPACE {

using Floats = Lanes<float>;
using Words = Lanes<uint32_t>;

// fractile::ShiftRounding on unsigned lanes. `negative` is all ones or zero.
template <class V>
HWY_INLINE V ShiftLanesRounding(V magnitude, V shift, V negative, Rounding rounding)
{
    const V one = hn::Set(hn::DFromV<V>(), 1);
    const V fraction = (one << shift) - one;
    const V belowHalfway = hn::ShiftRight<1>(fraction);
    const V whole = magnitude >> shift;
    switch (rounding) {
    case Rounding::NearestEven: return (magnitude + belowHalfway + (whole & one)) >> shift;
    case Rounding::Floor: return (magnitude + (negative & fraction)) >> shift;
    case Rounding::Ceil: return (magnitude + hn::AndNot(negative, fraction)) >> shift;
    case Rounding::Truncate: return whole;
    case Rounding::Odd: return whole | ((magnitude & fraction) + fraction) >> shift;
    default: return (magnitude + belowHalfway + one) >> shift;
    }
}

struct FloatEncoder {
    static constexpr int64_t kBytes = 4;

    HWY_INLINE void operator()(uint8_t* dst, Floats value) const
    {
        Put(dst, hn::IfThenElse(hn::IsNaN(value), As<float>(Splat(kFloatNaN)), value));
    }
};

// Rounds to nearest even. Overflow and NaN are first replaced by floats that round to the codes they should give.
template <DataType kType>
class NearestEncoder {
public:
    static constexpr int64_t kBytes = BitsOf(kType) == 16 ? 2 : 1;

    explicit NearestEncoder(Saturation saturation)
        : limit_(Splat(StandIn(saturation == Saturation::Off ? kFormat.overflow : kFormat.largest))),
          nan_(Splat(StandIn(kFormat.NaNUnder(saturation))))
    {
    }

    HWY_INLINE void operator()(uint8_t* dst, Floats input) const
    {
        const Floats value = hn::IfThenElse(hn::IsNaN(input), nan_, hn::Min(hn::Max(input, hn::Neg(limit_)), limit_));
        const Words bits = As<uint32_t>(value);
        if constexpr (kType == DataType::Half) {
            Put(dst, hn::DemoteTo(hn::Rebind<hwy::float16_t, Tag<float>>(), value));
        } else if constexpr (kType == DataType::BFloat16) {
            const Words odd = hn::ShiftRight<16>(bits) & Splat(1U);
            PutNarrowed<uint16_t>(dst, hn::ShiftRight<16>(bits + Splat(0x7FFFU) + odd));
        } else {
            // A sum with the power of two whose last place is the format's own step does the rounding.
            const Words least = As<uint32_t>(Splat(PowerOfTwo(1 - kFormat.bias)));
            const Words binade = hn::Max(bits & Splat(kFloatInfinity), least);
            const Words rounder = binade + Splat<uint32_t>(kCut << kFloatMantissaBits);
            const Words steps = As<uint32_t>(hn::Abs(value) + As<float>(rounder)) - rounder;
            const Words sign = hn::ShiftLeft<kFormat.SignShift()>(hn::ShiftRight<31>(bits));
            PutNarrowed<uint8_t>(dst, (hn::ShiftRight<kCut>(binade - least) + steps) | sign);
        }
    }

private:
    static constexpr FloatFormat kFormat = FormatOf(kType);
    static constexpr int kCut = kFloatMantissaBits - kFormat.mantissaBits;

    // The narrow formats are rounded as if every code were finite.
    static constexpr float StandIn(uint32_t code)
    {
        FloatFormat format = kFormat;
        format.largest = kBytes == 1 ? ~0U : format.largest;
        return format.Decode(code);
    }

    Floats limit_;
    Floats nan_;
};

// Any format of at most 16 bits, with any rounding.
template <class Code>
struct RoundingEncoder {
    static constexpr int64_t kBytes = sizeof(Code);

    FloatFormat format;
    Rounding rounding;
    Saturation saturation;

    HWY_INLINE void operator()(uint8_t* dst, Floats value) const
    {
        const Words magnitude = As<uint32_t>(hn::Abs(value));
        const Words negative = As<uint32_t>(hn::BroadcastSignBit(As<int32_t>(value)));
        const Words field = hn::Max(hn::ShiftRight<kFloatMantissaBits>(magnitude), Splat(1U));
        const Words leastField = Splat<uint32_t>(kFloatBias + 1 - format.bias);

        // The exponent field is rebased to the format's; below its range only the significand is left.
        const Words kept = hn::Min(field, leastField);
        const Words rebased = magnitude - hn::ShiftLeft<kFloatMantissaBits>(kept - Splat(1U));
        const Words shift = Splat<uint32_t>(kFloatMantissaBits - format.mantissaBits) + leastField - kept;
        const Words code = ShiftLanesRounding(rebased, hn::Min(shift, Splat(30U)), negative, rounding);

        const Words limit = Splat(saturation == Saturation::Off ? format.overflow : format.largest);
        const Words finiteLimit = hn::IfVecThenElse(negative, Splat(LimitOf(true)), Splat(LimitOf(false)));
        const Words bounded = hn::IfThenElse(magnitude == Splat(kFloatInfinity), limit, hn::Min(code, finiteLimit));
        const Words result = bounded | (negative & Splat(1U << format.SignShift()));
        PutNarrowed<Code>(
            dst, hn::IfThenElse(magnitude > Splat(kFloatInfinity), Splat(format.NaNUnder(saturation)), result));
    }

    uint32_t LimitOf(bool negative) const
    {
        return saturation != Saturation::Off || IsTowardsZero(rounding, negative) ? format.largest : format.overflow;
    }
};

// Rounds in the float's own bits, then looks the code up by the exponent and the top three bits of the mantissa.
struct HiFloat8Encoder {
    static constexpr int64_t kBytes = 1;

    Rounding rounding;
    Saturation saturation;

    HWY_INLINE void operator()(uint8_t* dst, Floats value) const
    {
        const Words magnitude = As<uint32_t>(hn::Abs(value));
        const auto exponent = As<int32_t>(hn::ShiftRight<kFloatMantissaBits>(magnitude)) - Splat(kFloatBias);
        const auto beyond = [distance = hn::Abs(exponent)](int32_t bound) HWY_ATTR {
            return As<uint32_t>(hn::VecFromMask(Tag<int32_t>(), distance > Splat(bound)));
        };
        const Words cut = Splat<uint32_t>(kCut) - beyond(3) - beyond(7) - beyond(15);
        const Words tiny = As<uint32_t>(hn::VecFromMask(Tag<int32_t>(), exponent < Splat(hifloat8::kLeastExponent)));
        const Words rest =
            hn::IfVecThenElse(tiny, hn::ShiftLeft<8>(magnitude) | Splat(kFloatSign), magnitude << (Splat(32U) - cut));
        Words threshold = Splat(kFloatSign);
        if (rounding == Rounding::Hybrid) {
            threshold = hn::IfVecThenElse(beyond(3), hn::ShiftLeft<32 - hifloat8::kHybridBits>(magnitude), threshold);
        }
        const Words rounded = ((magnitude >> cut) + hn::IfThenZeroElse(rest < threshold, Splat(1U))) << cut;

        const auto index = hn::Clamp(As<int32_t>(hn::ShiftRight<kCut>(rounded)), Splat(kFirst), Splat(kLast));
        const Words code = hn::GatherIndex(Tag<uint32_t>(), kCodes.data(), index - Splat(kFirst));
        const bool saturates = saturation != Saturation::Off;
        const Words limited = hn::IfThenElse(code == Splat(hifloat8::kInfinity),
                                             Splat(saturates ? hifloat8::kLargest : hifloat8::kInfinity), code);
        const Words sign = hn::ShiftRight<24>(As<uint32_t>(value)) & Splat(hifloat8::kSign);
        const Words result = hn::IfThenZeroElse(code == Splat(0U), limited | sign);
        PutNarrowed<uint8_t>(
            dst, hn::IfThenElse(magnitude > Splat(kFloatInfinity), Splat(saturates ? 0 : hifloat8::kNaN), result));
    }

private:
    static constexpr int kCut = kFloatMantissaBits - 3;
    static constexpr int32_t kFirst = (kFloatBias + hifloat8::kLeastExponent) * 8 - 1; // stands for zero
    static constexpr int32_t kLast = (kFloatBias + hifloat8::kGreatestExponent + 1) * 8;
    static constexpr auto kCodes = [] {
        std::array<uint32_t, kLast - kFirst + 1> codes{};
        for (int32_t index = kFirst + 1; index <= kLast; ++index) {
            codes[index - kFirst] = Encode(DataType::HiFloat8, BitCast<float>(index << kCut));
        }
        return codes;
    }();
};

struct ExponentEncoder {
    static constexpr int64_t kBytes = 1;

    HWY_INLINE void operator()(uint8_t* dst, Floats value) const
    {
        const Words magnitude = As<uint32_t>(hn::Abs(value));
        const Words field = hn::ShiftRight<kFloatMantissaBits>(magnitude);
        PutNarrowed<uint8_t>(dst, hn::IfThenElse(magnitude == Splat(kFloatInfinity), Splat(0xFEU), field));
    }
};

} // namespace fractile::exec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

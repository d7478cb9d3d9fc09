// numeric/codec.hpp's Encode on whole vectors. Each encoder stores two vectors of floats as kBytes bytes a lane.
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

// The low bits of each lane of two vectors.
template <class Code>
HWY_INLINE void PutCodes(uint8_t* dst, Words first, Words second)
{
    if constexpr (sizeof(Code) == 4) {
        Put(dst, first);
        Put(dst + kVectorBytes, second);
    } else if constexpr (sizeof(Code) == 2) {
        Put(dst, hn::ConcatEven(Tag<uint16_t>(), As<uint16_t>(second), As<uint16_t>(first)));
    } else {
        PutNarrowed<uint8_t>(dst, hn::ConcatEven(Tag<uint16_t>(), As<uint16_t>(second), As<uint16_t>(first)));
    }
}

// The encoder for a function from floats to codes.
template <class Code, class Codes>
struct EncoderOf {
    static constexpr int64_t kBytes = sizeof(Code);

    Codes codes;

    HWY_INLINE void operator()(uint8_t* dst, Floats first, Floats second) const
    {
        PutCodes<Code>(dst, codes(first), codes(second));
    }
};

struct FloatCodes {
    HWY_INLINE Words operator()(Floats value) const
    {
        return As<uint32_t>(hn::IfThenElse(hn::IsNaN(value), As<float>(Splat(kFloatNaN)), value));
    }
};
using FloatEncoder = EncoderOf<uint32_t, FloatCodes>;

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

    HWY_INLINE void operator()(uint8_t* dst, Floats first, Floats second) const
    {
        const auto magnitude = [](Floats value) HWY_ATTR { return As<int32_t>(hn::Abs(value)); };
        if (HWY_UNLIKELY(
                !hn::AllFalse(Tag<int32_t>(), hn::Max(magnitude(first), magnitude(second)) > As<int32_t>(limit_)))) {
            first = Limited(first);
            second = Limited(second);
        }
        if constexpr (kType == DataType::Half) {
            const hn::Rebind<hwy::float16_t, Tag<float>> halves;
            Put(dst, hn::DemoteTo(halves, first));
            Put(dst + kVectorBytes / 2, hn::DemoteTo(halves, second));
        } else if constexpr (kType == DataType::BFloat16) {
            Put(dst, hn::ConcatOdd(Tag<uint16_t>(), InHighHalves(second), InHighHalves(first)));
        } else {
            PutCodes<uint8_t>(dst, Codes(first), Codes(second));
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

    HWY_INLINE Floats Limited(Floats value) const
    {
        return hn::IfThenElse(hn::IsNaN(value), nan_, hn::Clamp(value, hn::Neg(limit_), limit_));
    }

    static HWY_INLINE Lanes<uint16_t> InHighHalves(Floats value)
    {
        const Words bits = As<uint32_t>(value);
        return As<uint16_t>(bits + Splat(0x7FFFU) + (hn::ShiftRight<16>(bits) & Splat(1U)));
    }

    // A sum with the power of two whose last place is the format's own step does the rounding.
    static HWY_INLINE Words Codes(Floats value)
    {
        const Words bits = As<uint32_t>(value);
        const Words least = As<uint32_t>(Splat(PowerOfTwo(1 - kFormat.bias)));
        const Words binade = hn::Max(bits & Splat(kFloatInfinity), least);
        const Words rounder = binade + Splat<uint32_t>(kCut << kFloatMantissaBits);
        const Words steps = As<uint32_t>(hn::Abs(value) + As<float>(rounder)) - rounder;
        return (hn::ShiftRight<kCut>(binade - least) + steps) |
               hn::ShiftLeft<kFormat.SignShift()>(hn::ShiftRight<31>(bits));
    }

    Floats limit_;
    Floats nan_;
};

// Any format of at most 16 bits, with any rounding.
struct RoundedCodes {
    FloatFormat format;
    Rounding rounding;
    Saturation saturation;

    HWY_INLINE Words operator()(Floats value) const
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
        return hn::IfThenElse(magnitude > Splat(kFloatInfinity), Splat(format.NaNUnder(saturation)), result);
    }

    uint32_t LimitOf(bool negative) const
    {
        return saturation != Saturation::Off || IsTowardsZero(rounding, negative) ? format.largest : format.overflow;
    }
};

// Ties go away from zero, so the exponent and four bits of mantissa decide the code, and a table holds them all.
struct HiFloat8Codes {
    Rounding rounding;
    Saturation saturation;

    HWY_INLINE Words operator()(Floats value) const
    {
        const Words magnitude = As<uint32_t>(hn::Abs(value));
        const Words decided = rounding == Rounding::Hybrid ? RoundedHybrid(magnitude) : magnitude;
        const auto index = hn::Clamp(As<int32_t>(hn::ShiftRight<kCut>(decided)), Splat(kFirst), Splat(kLast));
        const Words code = hn::GatherIndex(Tag<uint32_t>(), kCodes.data(), index - Splat(kFirst));

        const bool saturates = saturation != Saturation::Off;
        const Words limit = Splat(saturates ? hifloat8::kLargest : hifloat8::kInfinity);
        const Words limited = hn::IfThenElse(code == Splat(hifloat8::kInfinity), limit, code);
        const Words sign = hn::ShiftRight<24>(As<uint32_t>(value)) & Splat(hifloat8::kSign);
        return hn::IfThenElse(hn::RebindMask(Tag<uint32_t>(), hn::IsNaN(value)), Splat(saturates ? 0 : hifloat8::kNaN),
                              hn::IfThenZeroElse(code == Splat(0U), limited | sign));
    }

private:
    static constexpr int kCut = kFloatMantissaBits - 4;
    static constexpr int32_t kFirst = (kFloatBias + hifloat8::kLeastExponent - 1) * 16 - 1; // all below give zero
    static constexpr int32_t kLast = (kFloatBias + hifloat8::kGreatestExponent + 1) * 16;
    static constexpr auto kCodes = [] {
        std::array<uint32_t, kLast - kFirst + 1> codes{};
        for (int32_t index = kFirst; index <= kLast; ++index) {
            codes[index - kFirst] = Encode(DataType::HiFloat8, BitCast<float>(index << kCut));
        }
        return codes;
    }();

    // Where the hybrid rule applies, the value that it picks.
    static HWY_INLINE Words RoundedHybrid(Words magnitude)
    {
        const auto exponent = As<int32_t>(hn::ShiftRight<kFloatMantissaBits>(magnitude)) - Splat(kFloatBias);
        const auto all = [](auto mask) HWY_ATTR { return As<uint32_t>(hn::VecFromMask(Tag<int32_t>(), mask)); };
        const auto beyond = [&](int32_t bound) HWY_ATTR { return all(hn::Abs(exponent) > Splat(bound)); };
        const Words cut = Splat<uint32_t>(kFloatMantissaBits - 2) - beyond(7) - beyond(15);
        const Words tiny = all(exponent < Splat(hifloat8::kLeastExponent));
        const Words rest =
            hn::IfVecThenElse(tiny, hn::ShiftLeft<8>(magnitude) | Splat(kFloatSign), magnitude << (Splat(32U) - cut));
        const auto stays = rest < hn::ShiftLeft<32 - hifloat8::kHybridBits>(magnitude);
        const Words picked = ((magnitude >> cut) + hn::IfThenZeroElse(stays, Splat(1U))) << cut;
        const Words vanishes =
            all(As<int32_t>(hn::ShiftRight<kFloatMantissaBits>(picked)) < Splat(kFloatBias + hifloat8::kLeastExponent));
        return hn::IfVecThenElse(beyond(3), hn::AndNot(vanishes, picked), magnitude);
    }
};
using HiFloat8Encoder = EncoderOf<uint8_t, HiFloat8Codes>;

struct ExponentCodes {
    HWY_INLINE Words operator()(Floats value) const
    {
        const Words magnitude = As<uint32_t>(hn::Abs(value));
        return hn::IfThenElse(magnitude == Splat(kFloatInfinity), Splat(0xFEU),
                              hn::ShiftRight<kFloatMantissaBits>(magnitude));
    }
};

} // namespace fractile::exec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

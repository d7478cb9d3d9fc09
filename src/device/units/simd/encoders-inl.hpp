// numeric/codec.hpp's Encode on whole vectors. Each encoder stores two vectors of floats as kBytes bytes a lane.
#if defined(FRACTILE_UNITS_ENCODERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FRACTILE_UNITS_ENCODERS_INL
#undef FRACTILE_UNITS_ENCODERS_INL
#else
#define FRACTILE_UNITS_ENCODERS_INL
#endif

#include <limits>

#include <fractile/numeric/codec.hpp>

#include "device/units/simd/hifloat8-inl.hpp"
#include "device/units/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::units::HWY_NAMESPACE {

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

// Rounds to nearest even, for values that need no saturation.
struct FiniteBFloat16Encoder {
    static constexpr int64_t kBytes = 2;

    HWY_INLINE void operator()(uint8_t* dst, Floats first, Floats second) const
    {
        Put(dst, hn::ConcatOdd(Tag<uint16_t>(), InHighHalves(second), InHighHalves(first)));
    }

private:
    static HWY_INLINE Lanes<uint16_t> InHighHalves(Floats value)
    {
        const Words bits = As<uint32_t>(value);
        return As<uint16_t>(bits + Splat(0x7FFFU) + (hn::ShiftRight<16>(bits) & Splat(1U)));
    }
};

// Rounds to nearest even. Overflow and NaN are first replaced by floats that round to the codes they should give.
template <DataType kType>
class NearestEncoder {
public:
    static constexpr int64_t kBytes = BitsOf(kType) == 16 ? 2 : 1;

    explicit NearestEncoder(Saturation saturation)
        : limit_(Splat(saturation == Saturation::Off ? kStandIn<kFormat.overflow> : kStandIn<kFormat.largest>)),
          nan_(Splat(kFormat.NaNUnder(saturation) != 0 ? kStandIn<kFormat.nan> : 0.0F))
    {
    }

    HWY_INLINE void operator()(uint8_t* dst, Floats first, Floats second) const
    {
        // Not Abs, which a compiler drops after a square root, although its NaN may have the sign set.
        const auto magnitude = [](Floats value) HWY_ATTR { return As<int32_t>(value) & Splat(INT32_MAX); };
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
            FiniteBFloat16Encoder()(dst, first, second);
        } else {
            PutCodes<uint8_t>(dst, Codes(first), Codes(second));
        }
    }

private:
    static constexpr FloatFormat kFormat = FormatOf(kType);
    static constexpr int kCut = kFloatMantissaBits - kFormat.mantissaBits;

    // The narrow formats are rounded as if every code were finite.
    template <uint32_t kCode>
    static constexpr float kStandIn = [] {
        FloatFormat format = kFormat;
        format.largest = kBytes == 1 ? ~0U : format.largest;
        return format.Decode(kCode);
    }();

    HWY_INLINE Floats Limited(Floats value) const
    {
        return hn::IfThenElse(hn::IsNaN(value), nan_, hn::Clamp(value, hn::Neg(limit_), limit_));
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

// Floats or doubles to any narrower format, with any rounding. Each code is in the low bits of its lane.
struct RoundedCodes {
    FloatFormat format;
    Rounding rounding;
    Saturation saturation;

    template <class V>
    HWY_INLINE auto operator()(V value) const
    {
        using Real = hn::TFromV<V>;
        using Word = hwy::MakeUnsigned<Real>;
        constexpr int kWidth = std::numeric_limits<Real>::digits - 1;
        constexpr int kBias = std::numeric_limits<Real>::max_exponent - 1;
        const auto word = [](Word bits) HWY_ATTR { return Splat(bits); };
        const auto infinity = word(hwy::ExponentMask<Real>());
        const auto magnitude = As<Word>(hn::Abs(value));
        const auto negative = As<Word>(hn::BroadcastSignBit(As<hwy::MakeSigned<Real>>(value)));
        const auto field = hn::Max(hn::ShiftRight<kWidth>(magnitude), word(1));
        const auto leastField = word(kBias + 1 - format.bias);

        // The exponent field is rebased to the format's; below its range only the significand is left.
        const auto kept = hn::Min(field, leastField);
        const auto rebased = magnitude - hn::ShiftLeft<kWidth>(kept - word(1));
        const auto shift = word(kWidth - format.mantissaBits) + leastField - kept;
        const auto code = ShiftLanesRounding(rebased, hn::Min(shift, word(8 * sizeof(Word) - 2)), negative, rounding);

        const auto limit = word(saturation == Saturation::Off ? format.overflow : format.largest);
        const auto finiteLimit = hn::IfVecThenElse(negative, word(LimitOf(true)), word(LimitOf(false)));
        const auto bounded = hn::IfThenElse(magnitude == infinity, limit, hn::Min(code, finiteLimit));
        const auto result = bounded | (negative & word(Word{1} << format.SignShift()));
        return hn::IfThenElse(magnitude > infinity, word(format.NaNUnder(saturation)), result);
    }

    uint32_t LimitOf(bool negative) const
    {
        return saturation != Saturation::Off || IsTowardsZero(rounding, negative) ? format.largest : format.overflow;
    }
};

struct ExponentCodes {
    HWY_INLINE Words operator()(Floats value) const
    {
        const Words magnitude = As<uint32_t>(hn::Abs(value));
        return hn::IfThenElse(magnitude == Splat(kFloatInfinity), Splat(0xFEU),
                              hn::ShiftRight<kFloatMantissaBits>(magnitude));
    }
};

} // namespace fractile::units::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// hifloat8::Encode on two vectors of floats. It works on their high halves, in 16-bit lanes: the sign, the exponent
// field and 7 bits of mantissa.
#if defined(FRACTILE_UNITS_HIFLOAT8_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FRACTILE_UNITS_HIFLOAT8_INL
#undef FRACTILE_UNITS_HIFLOAT8_INL
#else
#define FRACTILE_UNITS_HIFLOAT8_INL
#endif

#include <array>

#include <fractile/numeric/codec.hpp>

#include "device/units/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::units::HWY_NAMESPACE {

inline constexpr int kMantissaBits = kFloatMantissaBits - 16;
inline constexpr int kLargest = (kFloatBias + hifloat8::kGreatestExponent) << kMantissaBits;
inline constexpr int kOverflow = kLargest + (1 << (kMantissaBits - 1)); // the value that inf's code would have

#if HWY_TARGET == HWY_AVX3

// How many of the 7 bits a code leaves out.
constexpr int CutOf(int exponent) { return kMantissaBits - hifloat8::MantissaBits(exponent); }
constexpr int StepOf(int exponent) { return 1 << CutOf(exponent); }
constexpr int HalfStepOf(int exponent) { return StepOf(exponent) / 2; }

// One shuffle looks up 64 entries, which is one for each exponent that matters. Highway has no such shuffle.
class HiFloat8Encoder {
public:
    static constexpr int64_t kBytes = 1;

    HiFloat8Encoder(Rounding rounding, Saturation saturation)
        : hybrid_(rounding == Rounding::Hybrid), limit_(Short(saturation == Saturation::Off ? kOverflow : kLargest)),
          nan_(Short(saturation == Saturation::Off ? hifloat8::kNaN : 0))
    {
    }

    HWY_INLINE void operator()(uint8_t* dst, Lanes<float> first, Lanes<float> second) const
    {
        const Shorts high = hn::ConcatOdd(Tag<uint16_t>(), As<uint16_t>(second), As<uint16_t>(first));
        const Shorts unbounded = hn::AndNot(sign_, high);
        const Shorts magnitude = hn::Clamp(unbounded, vanishing_, limit_);
        const Shorts field = hn::ShiftRight<kMantissaBits>(magnitude);
        const Shorts cut = cuts_[field];

        Shorts rounded;
        if (hybrid_) {
            // The next 16 bits after the cut. Just below the least value they start with the leading 1.
            const Shorts low = hn::ConcatEven(Tag<uint16_t>(), As<uint16_t>(second), As<uint16_t>(first));
            const Shorts rest = (high | leadingOne_) << (sixteen_ - cut) | low >> cut;
            const Shorts threshold =
                hn::IfThenElse(cut == leastCut_, sign_, hn::ShiftLeft<16 - hifloat8::kHybridBits>(low));
            rounded = hn::Min(hn::IfThenElse(rest < threshold, magnitude, magnitude + steps_[field]), limit_);
        } else {
            rounded = magnitude + halfSteps_[field];
        }

        // A carry out of the mantissa leaves less than one old step, so `cut` still serves.
        const Shorts code = powers_[hn::ShiftRight<kMantissaBits>(rounded)] + ((rounded & mantissa_) >> cut);
        Shorts result = hn::IfThenElse(code == Short(0), code, hn::OrAnd(code, hn::ShiftRight<8>(high), leadingOne_));
        if (HWY_UNLIKELY(!hn::AllFalse(Tag<uint16_t>(), unbounded > largestFinite_))) {
            const auto nans = _mm512_kunpackw(hn::IsNaN(second).raw, hn::IsNaN(first).raw);
            result = hn::IfThenElse(hn::Mask<Tag<uint16_t>>{nans}, nan_, result);
        }
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(dst), _mm512_maskz_cvtepi16_epi8(UINT32_MAX, result.raw));
    }

private:
    using Shorts = Lanes<uint16_t>;
    using Entries = std::array<uint16_t, 64>;

    static constexpr int kVanishing = hifloat8::kLeastExponent - 2; // this exponent always gives 0

    // By the low bits of the exponent field.
    struct Table {
        explicit Table(const Entries& entries)
            : lower(hn::LoadU(Tag<uint16_t>(), entries.data())), upper(hn::LoadU(Tag<uint16_t>(), &entries[32]))
        {
        }
        HWY_INLINE Shorts operator[](Shorts field) const
        {
            return Shorts{_mm512_permutex2var_epi16(lower.raw, field.raw, upper.raw)};
        }

        Shorts lower;
        Shorts upper;
    };

    // For the two exponents below the least, and for those that have codes.
    template <int kBelow, int kJustBelow, auto kEntryOf>
    static constexpr Entries kEntries = [] {
        Entries entries = {};
        entries[(kFloatBias + kVanishing) % entries.size()] = kBelow;
        entries[(kFloatBias + kVanishing + 1) % entries.size()] = kJustBelow;
        for (int exponent = hifloat8::kLeastExponent; exponent <= hifloat8::kGreatestExponent; ++exponent) {
            entries[(kFloatBias + exponent) % entries.size()] = kEntryOf(exponent);
        }
        return entries;
    }();

    static HWY_INLINE Shorts Short(int value) { return Splat(static_cast<uint16_t>(value)); }

    bool hybrid_;
    Shorts limit_;
    Shorts nan_;

    // These are members, because g++ would rebuild a constant in every turn of the loop.
    Shorts sign_ = Short(0x8000);
    Shorts vanishing_ = Short((kFloatBias + kVanishing) << kMantissaBits);
    Shorts largestFinite_ = Short((kFloatInfinity >> 16) - 1);
    Shorts leadingOne_ = Short(1 << kMantissaBits); // also the sign of a code
    Shorts mantissa_ = Short((1 << kMantissaBits) - 1);
    Shorts sixteen_ = Short(16);
    Shorts leastCut_ = Short(CutOf(0));
    Table cuts_{kEntries<kMantissaBits, kMantissaBits + 1, CutOf>};
    Table steps_{kEntries<0, 1 << kMantissaBits, StepOf>};
    Table halfSteps_{kEntries<0, 1 << kMantissaBits, HalfStepOf>};
    Table powers_{kEntries<0, 0, hifloat8::CodeOfPower>};
};

#else

// Whatever depends on the exponent comes from byte shuffles, which are several times as fast as a gather.
class HiFloat8Encoder {
public:
    static constexpr int64_t kBytes = 1;

    HiFloat8Encoder(Rounding rounding, Saturation saturation)
        : hybrid_(rounding == Rounding::Hybrid), limit_(Short(saturation == Saturation::Off ? kOverflow : kLargest)),
          nan_(Short(saturation == Saturation::Off ? hifloat8::kNaN : 0))
    {
    }

    HWY_INLINE void operator()(uint8_t* dst, Lanes<float> first, Lanes<float> second) const
    {
        const Shorts high = hn::ConcatOdd(Tag<int16_t>(), As<int16_t>(second), As<int16_t>(first));
        const Shorts unbounded = hn::AndNot(topBit_, high);
        const Shorts magnitude = hn::Min(unbounded, overflow_);
        const Shorts exponent = hn::ShiftRight<kMantissaBits>(magnitude) - bias_;
        const Shorts group = hn::ShiftRight<2>(hn::Min(hn::Abs(exponent), farthest_)) | topBit_;
        const Shorts steps = hn::TableLookupBytesOr0(stepsByGroup_, group);
        const Shorts halfStep = hn::TableLookupBytesOr0(halfStepByGroup_, group);
        const auto justBelowLeast = exponent == belowLeast_;

        Shorts added;
        if (hybrid_) {
            const Shorts low = hn::ConcatEven(Tag<int16_t>(), As<int16_t>(second), As<int16_t>(first));
            const Shorts mantissa = hn::ShiftLeft<16 - kMantissaBits>(high) | ShiftedDown<kMantissaBits>(low);
            const Shorts rest = hn::IfThenElse(justBelowLeast, ShiftedDown<1>(mantissa) | topBit_, mantissa * steps);
            const auto stays = ShiftedDown<16 - hifloat8::kHybridBits>(rest) < (low & hybridMask_);
            added = hn::IfThenElse(group == topBit_, halfStep, hn::IfThenZeroElse(stays, halfStep + halfStep));
        } else {
            added = hn::IfThenElse(justBelowLeast, halfStep + halfStep, halfStep);
        }
        const Shorts code = CodeOf(hn::Min(magnitude + added, limit_), steps);
        const auto isZero = As<uint8_t>(code) == Splat<uint8_t>(0);
        Shorts result = As<int16_t>(hn::IfThenZeroElse(isZero, As<uint8_t>(code | ShiftedDown<8>(high ^ unbounded))));

        if (HWY_UNLIKELY(!hn::AllFalse(Tag<int16_t>(), unbounded > largestFinite_))) {
            const auto nans = [](Lanes<float> value)
                                  HWY_ATTR { return As<int16_t>(hn::VecFromMask(Tag<float>(), hn::IsNaN(value))); };
            result = hn::IfVecThenElse(hn::ConcatOdd(Tag<int16_t>(), nans(second), nans(first)), nan_, result);
        }
        PutNarrowed<uint8_t>(dst, As<uint16_t>(result));
    }

private:
    using Shorts = Lanes<int16_t>;
    using Table = std::array<uint8_t, 16>;

    static constexpr int kLastTinyCode = 7;

    // By a quarter of the exponent's magnitude: how many values lie between two powers of two, and half their distance.
    alignas(16) static constexpr Table kSteps = {8, 4, 2, 2, 1};
    alignas(16) static constexpr Table kHalfStep = {8, 16, 32, 32, 64};

    // The codes of 2^0 upwards, or of 2^-1 downwards, less kLastTinyCode.
    template <bool kNegative>
    alignas(16) static constexpr Table kPowers = [] {
        Table codes = {};
        for (int index = 0; index < 16; ++index) {
            codes[index] = hifloat8::CodeOfPower(kNegative ? ~index : index) - kLastTinyCode;
        }
        return codes;
    }();

    static HWY_INLINE Shorts Short(int value) { return Splat(static_cast<int16_t>(value)); }
    static HWY_INLINE Lanes<uint8_t> Loaded(const Table& table) { return hn::LoadDup128(Tag<uint8_t>(), table.data()); }

    template <int kBits>
    static HWY_INLINE Shorts ShiftedDown(Shorts value)
    {
        return As<int16_t>(hn::ShiftRight<kBits>(As<uint16_t>(value)));
    }

    // In the low byte of each lane. A carry out of the mantissa leaves less than one old step, so `steps` still serves.
    HWY_INLINE Shorts CodeOf(Shorts rounded, Shorts steps) const
    {
        const Shorts exponent = hn::ShiftRight<kMantissaBits>(rounded) - bias_;
        const Shorts tiny = hn::Clamp(exponent - belowLeast_, Short(0), lastTinyCode_);
        const Shorts mantissa = hn::ShiftRight<kMantissaBits>((rounded & mantissaMask_) * steps);
        return tiny + hn::TableLookupBytesOr0(powersUp_, exponent) +
               hn::TableLookupBytesOr0(powersDown_, hn::Min(hn::Not(exponent), lastIndex_)) + mantissa;
    }

    bool hybrid_;
    Shorts limit_;
    Shorts nan_;

    // These are members, because g++ would rebuild a constant in every turn of the loop.
    Shorts topBit_ = Short(0x8000); // the sign; in an index, it makes the high byte look up 0
    Shorts overflow_ = Short(kOverflow);
    Shorts largestFinite_ = Short((kFloatInfinity >> 16) - 1);
    Shorts bias_ = Short(kFloatBias);
    Shorts farthest_ = Short(hifloat8::kGreatestExponent + 1);
    Shorts belowLeast_ = Short(hifloat8::kLeastExponent - 1);
    Shorts hybridMask_ = Short((1 << hifloat8::kHybridBits) - 1);
    Shorts mantissaMask_ = Short((1 << kMantissaBits) - 1);
    Shorts lastTinyCode_ = Short(kLastTinyCode);
    Shorts lastIndex_ = Short(15);
    Lanes<uint8_t> stepsByGroup_ = Loaded(kSteps);
    Lanes<uint8_t> halfStepByGroup_ = Loaded(kHalfStep);
    Lanes<uint8_t> powersUp_ = Loaded(kPowers<false>);
    Lanes<uint8_t> powersDown_ = Loaded(kPowers<true>);
};

#endif

} // namespace fractile::units::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

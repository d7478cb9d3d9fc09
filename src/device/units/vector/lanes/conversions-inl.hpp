// The lane functions that change the type.
#if defined(FRACTILE_LANES_CONVERSIONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FRACTILE_LANES_CONVERSIONS_INL
#undef FRACTILE_LANES_CONVERSIONS_INL
#else
#define FRACTILE_LANES_CONVERSIONS_INL
#endif

#include <fractile/vector/table/casts.hpp>

#include "device/units/quant_parameter.hpp"
#include "device/units/vector/lanes/loops-inl.hpp"
#include "device/units/vector/lanes/rounding-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::lanes::HWY_NAMESPACE {

// In the loops below a 4-bit element takes a byte, which for int4b_t is an int8_t.
constexpr uint8_t UnpackedBits(DataType type) { return HWY_MAX(BitsOf(type), 8); }
constexpr DataType Unpacked(DataType type) { return type == DataType::Int4 ? DataType::Int8 : type; }

constexpr int64_t GreatestOf(DataType integer)
{
    return static_cast<int64_t>(~uint64_t{0} >> (64 - BitsOf(integer) + (IsSignedInteger(integer) ? 1 : 0)));
}
constexpr int64_t LeastOf(DataType integer) { return IsSignedInteger(integer) ? ~GreatestOf(integer) : 0; }

// Calls step(dst, src) for every kStep elements.
template <DataType kDst, DataType kSrc, size_t kStep, class Step>
HWY_INLINE void Convert(Loop self, const Call& call, const Step& step)
{
    ForSteps<Widths{UnpackedBits(kDst), UnpackedBits(kSrc)}, kStep>(
        self, call,
        [&](uint8_t* dst, const uint8_t* src, const uint8_t*, uint8_t*) FRACTILE_INLINE_LAMBDA { step(dst, src); });
}

// A wider type always clamps, which matters only from signed to unsigned.
template <DataType kDst, DataType kSrc>
HWY_INLINE void IntegersToIntegers(Loop self, const Call& call)
{
    using Source = IntegerType<Unpacked(kSrc)>;
    using Signed = hwy::SignedFromSize<HWY_MAX(UnpackedBits(kDst), UnpackedBits(kSrc)) / 8>;
    using Lane = std::conditional_t<std::is_signed_v<Source>, Signed, hwy::MakeUnsigned<Signed>>;
    using Limits = std::numeric_limits<Source>;
    const bool clamps = call.mode.clampsCasts || BitsOf(kDst) > BitsOf(kSrc);
    const auto least = Splat<Lane>(clamps ? HWY_MAX(LeastOf(kDst), int64_t{Limits::min()}) : Limits::min());
    const auto greatest = Splat<Lane>(clamps ? HWY_MIN(GreatestOf(kDst), int64_t{Limits::max()}) : Limits::max());
    Convert<kDst, kSrc, kLanes<Lane>>(self, call, [&](uint8_t* dst, const uint8_t* src) FRACTILE_INLINE_LAMBDA {
        StoreNarrowed<IntegerType<Unpacked(kDst)>>(dst, hn::Clamp(LoadWidened<Lane, Source>(src), least, greatest));
    });
}

#if HWY_TARGET == HWY_AVX2
// Highway cannot pack four vectors at once, and its conversion takes three more steps to mend what is found here.
template <class Byte>
HWY_INLINE bool TryToStoreBytes(uint8_t* dst, const Several<4>& values)
{
    const auto shortsOf = [&](size_t i) FRACTILE_INLINE_LAMBDA {
        return Lanes<int16_t>{
            _mm256_packs_epi32(_mm256_cvtps_epi32(values[i].raw), _mm256_cvtps_epi32(values[i + 1].raw))};
    };
    const auto low = shortsOf(0);
    const auto high = shortsOf(2);
    // The processor gives the least integer for NaN and for overflow of either sign.
    if (HWY_UNLIKELY(!hn::AllFalse(Tag<int16_t>(), hn::Min(low, high) == Splat<int16_t>(INT16_MIN)))) {
        return false;
    }
    const __m256i bytes =
        std::is_signed_v<Byte> ? _mm256_packs_epi16(low.raw, high.raw) : _mm256_packus_epi16(low.raw, high.raw);
    Put(dst, Lanes<int32_t>{_mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))});
    return true;
}
#endif

// Rounds to nearest even and clamps, if all numbers are small, as nearly all are. A sum with kRounder converts those.
template <DataType kDst, class Real, size_t kCount>
HWY_INLINE bool TryToStoreIntegers(uint8_t* dst, const Several<kCount, Real>& values)
{
    using Lane = hwy::MakeSigned<Real>;
    using Element = IntegerType<Unpacked(kDst)>;
#if HWY_TARGET == HWY_AVX2
    if constexpr (BitsOf(kDst) == 8) {
        return TryToStoreBytes<Element>(dst, values);
    }
#endif
    if (HWY_UNLIKELY(!AllBelow(kRounder<Real> / 4, values))) {
        return false;
    }
    Each<kCount>([&](size_t i) FRACTILE_INLINE_LAMBDA {
        const auto lanes = As<Lane>(values[i] + Splat(kRounder<Real>)) - As<Lane>(Splat(kRounder<Real>));
        uint8_t* to = dst + i * kLanes<Lane> * sizeof(Element);
        if constexpr (sizeof(Element) == sizeof(Lane)) {
            Put(to, lanes);
        } else if constexpr (BitsOf(kDst) == 4 || sizeof(Lane) == 8) {
            StoreNarrowed<Element>(to, hn::Clamp(lanes, Like(lanes, LeastOf(kDst)), Like(lanes, GreatestOf(kDst))));
        } else {
            Put(to, hn::DemoteTo(hn::Rebind<Element, Tag<Lane>>(), lanes));
        }
    });
    return true;
}

template <DataType kDst, DataType kSrc>
HWY_INLINE void RealsToIntegers(Loop self, const Call& call)
{
    using Lane = std::conditional_t<BitsOf(kDst) == 64 || BitsOf(kSrc) == 64, int64_t, int32_t>;
    using Real = hwy::MakeFloat<Lane>;
    using Element = IntegerType<Unpacked(kDst)>;
    constexpr size_t kN = kLanes<Lane>;
    constexpr size_t kVectors = BitsOf(kDst) == 8 ? 4 : 2;
    const Mode mode = call.mode;
    const auto load = [](const uint8_t* src, size_t vector) FRACTILE_INLINE_LAMBDA {
        if constexpr (std::is_same_v<Real, double>) {
            return LoadDoubles<kSrc>(src + vector * kN * kBytes<kSrc>);
        } else {
            return LoadFloats<kSrc>(src + vector * kN * kBytes<kSrc>);
        }
    };
    Convert<kDst, kSrc, kVectors * kN>(self, call, [&](uint8_t* dst, const uint8_t* src) FRACTILE_INLINE_LAMBDA {
        Several<kVectors, Real> values;
        Each<kVectors>([&](size_t i) FRACTILE_INLINE_LAMBDA { values[i] = load(src, i); });
        if (HWY_UNLIKELY(mode.rounding != Rounding::NearestEven)) {
            Each<kVectors>([&](size_t i) FRACTILE_INLINE_LAMBDA { values[i] = Whole(values[i], mode.rounding); });
        }
        if (HWY_LIKELY(mode.clampsCasts) && TryToStoreIntegers<kDst, Real>(dst, values)) {
            return;
        }
        for (size_t i = 0; i < kVectors; ++i) {
            const auto whole = Whole(load(src, i), mode.rounding);
            StoreNarrowed<Element>(dst + i * kN * sizeof(Element),
                                   IntegersOf<Lane>(whole, LeastOf(kDst), GreatestOf(kDst), mode.clampsCasts));
        }
    });
}

// The floats that are to be encoded as kDst.
template <DataType kDst, DataType kSrc>
HWY_INLINE Floats FloatsFor(const uint8_t* src, Rounding rounding)
{
    if constexpr (kSrc == DataType::Int32) {
        return RealsOf(Get(Tag<int32_t>(), src), rounding);
    } else {
        const Floats value = LoadFloats<Unpacked(kSrc)>(src);
        if constexpr (kDst == kSrc) {
            return Whole(value, rounding) + Splat(0.0F); // the device gives no -0
        } else if constexpr (kDst == DataType::HiFloat8 && kSrc == DataType::Half) {
            // Hybrid rounding takes its threshold from the last bit of a half, followed by a 1.
            return value | hn::IfThenElseZero(hn::IsFinite(value), As<float>(Splat(0x1000)));
        } else {
            return value;
        }
    }
}

template <DataType kDst, DataType kSrc>
HWY_INLINE void ToFloats(Loop self, const Call& call)
{
    constexpr size_t kN = kLanes<float>;
    const Rounding rounding = call.mode.rounding;
    const Saturation saturation = vector::NeedsSatMode(kDst, kSrc) ? call.mode.castsToFloats : Saturation::Off;
    const auto convertWith = [&](const auto& encode) FRACTILE_INLINE_LAMBDA {
        Convert<kDst, kSrc, 2 * kN>(self, call, [&](uint8_t* dst, const uint8_t* src) FRACTILE_INLINE_LAMBDA {
            encode(dst, FloatsFor<kDst, kSrc>(src, rounding),
                   FloatsFor<kDst, kSrc>(src + kN * UnpackedBits(kSrc) / 8, rounding));
        });
    };
    constexpr bool kIsFp8 = kDst == DataType::Fp8E4M3 || kDst == DataType::Fp8E5M2;
    if constexpr (kDst == DataType::Float || kDst == kSrc || kIsFp8 || BitsOf(kDst) > BitsOf(kSrc)) {
        convertWith(NearestEncoder<kDst>(saturation));
    } else {
        if constexpr (BitsOf(kDst) == 16) {
            if (rounding == Rounding::NearestEven) {
                return convertWith(NearestEncoder<kDst>(saturation));
            }
        }
        convertWith(Encoder<kDst>(rounding, saturation));
    }
}

// From int64_t or double. On the way to a narrower float an integer is rounded to odd, which hides that rounding.
template <DataType kDst, DataType kSrc>
HWY_INLINE void WideToReals(Loop self, const Call& call)
{
    const Rounding rounding = call.mode.rounding;
    const Saturation saturation = kDst == DataType::BFloat16 ? call.mode.castsToFloats : Saturation::Off;
    Convert<kDst, kSrc, kLanes<double>>(self, call, [&](uint8_t* dst, const uint8_t* src) FRACTILE_INLINE_LAMBDA {
        if constexpr (kDst == DataType::Double) {
            Put(dst, RealsOf(Get(Tag<int64_t>(), src), rounding));
        } else {
            const Doubles reals =
                kSrc == DataType::Double ? Get(Tag<double>(), src) : RealsOf(Get(Tag<int64_t>(), src), Rounding::Odd);
            StoreNarrowed<BitsType<kDst>>(dst, CodesOf<kDst>(reals, rounding, saturation));
        }
    });
}

template <DataType kDst, DataType kSrc>
HWY_NOINLINE void CastUnpacked(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode)
{
    constexpr Loop kSelf = &CastUnpacked<kDst, kSrc>;
    const Call call = {dst, a, b, extra, count, mode};
    if constexpr (IsInteger(kDst) && IsInteger(kSrc)) {
        IntegersToIntegers<kDst, kSrc>(kSelf, call);
    } else if constexpr (IsInteger(kDst)) {
        RealsToIntegers<kDst, kSrc>(kSelf, call);
    } else if constexpr (BitsOf(kSrc) == 64) {
        WideToReals<kDst, kSrc>(kSelf, call);
    } else {
        ToFloats<kDst, kSrc>(kSelf, call);
    }
}

// These two count bytes of two nibbles. Each nibble is sign-extended, as int4b_t needs.
inline void UnpackNibbles(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode)
{
    Convert<DataType::UInt16, DataType::UInt8, kLanes<uint16_t>>(
        &UnpackNibbles, {dst, a, b, extra, count, mode}, [](uint8_t* to, const uint8_t* from) FRACTILE_INLINE_LAMBDA {
            const auto pairs = LoadWidened<uint16_t, uint8_t>(from);
            const auto nibbles = (pairs | hn::ShiftLeft<4>(pairs)) & Splat<uint16_t>(0x0F0F);
            Put(to, nibbles | (nibbles & Splat<uint16_t>(0x0808)) * Splat<uint16_t>(0xF0 / 8));
        });
}

inline void PackNibbles(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode)
{
    Convert<DataType::UInt8, DataType::UInt16, kLanes<uint16_t>>(
        &PackNibbles, {dst, a, b, extra, count, mode}, [](uint8_t* to, const uint8_t* from) FRACTILE_INLINE_LAMBDA {
            const auto nibbles = Get(Tag<uint16_t>(), from) & Splat<uint16_t>(0x0F0F);
            StoreNarrowed<uint8_t>(to, nibbles | hn::ShiftRight<4>(nibbles));
        });
}

template <DataType kDst, DataType kSrc>
void CastChunkOfNibbles(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode)
{
    uint8_t bytes[kChunk] = {};
    if constexpr (BitsOf(kSrc) == 4) {
        UnpackNibbles(bytes, a, b, extra, (count + 1) / 2, mode);
        CastUnpacked<kDst, kSrc>(dst, bytes, b, extra, count, mode);
    } else {
        CastUnpacked<kDst, kSrc>(bytes, a, b, extra, count, mode);
        PackNibbles(bytes, bytes, b, extra, (count + 1) / 2, mode);
        CopyBits(dst, bytes, 4 * count);
    }
}

// Multiplies by the scale of SetDeqScale. A double holds the product exactly.
struct Dequantise : Function {
    template <DataType kDst, DataType kSrc>
    static void Run(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode)
    {
        if constexpr (kDst == DataType::Half) {
            ToHalf(dst, a, b, extra, count, mode);
        } else {
            ToBytes(dst, a, b, extra, count, mode);
        }
    }

    static void ToHalf(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode)
    {
        const Doubles scale = Splat<double>(Decode(DataType::Half, WordAt(extra, 0) & 0xFFFF));
        Convert<DataType::Half, DataType::Int32, kLanes<double>>(
            &ToHalf, {dst, a, b, extra, count, mode}, [&](uint8_t* to, const uint8_t* from) FRACTILE_INLINE_LAMBDA {
                const Doubles product = LoadDoubles<DataType::Int32>(from) * scale;
                StoreNarrowed<uint16_t>(to,
                                        CodesOf<DataType::Half>(product, Rounding::NearestEven, mode.castsToFloats));
            });
    }

    static void ToBytes(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode)
    {
        constexpr size_t kWords = 16;
        double scales[kWords];
        double offsets[kWords];
        double least[kWords];
        for (size_t i = 0; i < kWords; ++i) {
            const units::QuantParameter parameter{WordAt(extra, i)};
            scales[i] = parameter.Scale();
            offsets[i] = parameter.Offset();
            least[i] = parameter.Least();
        }
        Convert<DataType::Int8, DataType::Int16, kWords>(
            &ToBytes, {dst, a, b, extra, count, mode}, [&](uint8_t* to, const uint8_t* from) FRACTILE_INLINE_LAMBDA {
                const Tag<double> tag;
                for (size_t i = 0; i < kWords; i += kLanes<double>) {
                    const Doubles value = LoadDoubles<DataType::Int16>(from + 2 * i) * hn::LoadU(tag, scales + i) +
                                          hn::LoadU(tag, offsets + i);
                    const Doubles low = hn::LoadU(tag, least + i);
                    StoreWhole<uint8_t>(
                        to + i, hn::Clamp(hn::IfThenZeroElse(hn::IsNaN(value), value), low, low + Splat(255.0)));
                }
            });
    }

private:
    static uint64_t WordAt(const void* words, size_t index)
    {
        return units::ReadElement(static_cast<const uint8_t*>(words), index, 64);
    }
};

// Between floats of one type it rounds to a whole number.
struct Cast : Function {
    template <DataType kDst, DataType kSrc>
    static void Run(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode)
    {
        if constexpr (IsComplex(kSrc)) {
            CastUnpacked<PartOf(kDst), PartOf(kSrc)>(dst, a, b, extra, 2 * count, mode);
        } else if constexpr (kDst == DataType::Half && kSrc == DataType::Int32) {
            Dequantise::ToHalf(dst, a, b, extra, count, mode);
        } else if constexpr (BitsOf(kDst) == 4 || BitsOf(kSrc) == 4) {
            RunInChunks(dst, a, b, extra, count, mode, &CastChunkOfNibbles<kDst, kSrc>, {BitsOf(kDst), BitsOf(kSrc)});
        } else {
            CastUnpacked<kDst, kSrc>(dst, a, b, extra, count, mode);
        }
    }
};

} // namespace fractile::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

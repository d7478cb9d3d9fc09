// Arrays of elements to arrays of lanes and back. Every count is a multiple of kGranule, and 4-bit elements take a
// byte.
#if defined(FRACTILE_EXEC_CONVERSIONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FRACTILE_EXEC_CONVERSIONS_INL
#undef FRACTILE_EXEC_CONVERSIONS_INL
#else
#define FRACTILE_EXEC_CONVERSIONS_INL
#endif

#include <algorithm>
#include <array>

#include "device/units/elements.hpp"
#include "device/units/simd/encoders-inl.hpp"
#include "device/units/vector/rules.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::units::HWY_NAMESPACE {

inline constexpr int64_t kGranule = 32;

// Calls step(dst, src) for each vector of the wider of two element sizes.
template <int64_t kDstBytes, int64_t kSrcBytes, class Step>
HWY_INLINE void ForVectors(uint8_t* dst, const uint8_t* src, int64_t count, const Step& step)
{
    constexpr int64_t kStep = kVectorBytes / std::max(kDstBytes, kSrcBytes);
    for (int64_t i = 0; i < count; i += kStep) {
        step(dst + i * kDstBytes, src + i * kSrcBytes);
    }
}

template <class Wide, class Narrow>
void Extend(uint8_t* dst, const uint8_t* src, int64_t count)
{
    ForVectors<sizeof(Wide), sizeof(Narrow)>(
        dst, src, count, [](uint8_t* to, const uint8_t* from) HWY_ATTR { Put(to, GetWidened<Wide, Narrow>(from)); });
}

template <class Narrow, class Wide>
void Truncate(uint8_t* dst, const uint8_t* src, int64_t count)
{
    ForVectors<sizeof(Narrow), sizeof(Wide)>(
        dst, src, count, [](uint8_t* to, const uint8_t* from) HWY_ATTR { PutNarrowed<Narrow>(to, Get<Wide>(from)); });
}

// To bytes, sign-extended as int4b_t needs.
inline void UnpackNibbles(uint8_t* dst, const uint8_t* src, int64_t count)
{
    ForVectors<2, 1>(dst, src, count / 2, [](uint8_t* to, const uint8_t* from) HWY_ATTR {
        const auto pairs = GetWidened<uint16_t, uint8_t>(from);
        const auto nibbles = As<uint8_t>((pairs | hn::ShiftLeft<4>(pairs)) & Splat<uint16_t>(0x0F0F));
        Put(to, (nibbles ^ Splat<uint8_t>(8)) - Splat<uint8_t>(8));
    });
}

inline void PackNibbles(uint8_t* dst, const uint8_t* src, int64_t count)
{
    ForVectors<1, 2>(dst, src, count / 2, [](uint8_t* to, const uint8_t* from) HWY_ATTR {
        const auto nibbles = Get<uint16_t>(from) & Splat<uint16_t>(0x0F0F);
        PutNarrowed<uint8_t>(to, nibbles | hn::ShiftRight<4>(nibbles));
    });
}

inline void LookUp(uint8_t* dst, const uint8_t* src, int64_t count, const std::array<float, 256>& values)
{
    ForVectors<4, 1>(dst, src, count, [&](uint8_t* to, const uint8_t* from) HWY_ATTR {
        Put(to, hn::GatherIndex(Tag<float>(), values.data(), GetWidened<int32_t, uint8_t>(from)));
    });
}

// To 32-bit lanes, from any narrower type.
inline void DecodeNarrow(uint8_t* dst, const uint8_t* src, DataType type, int64_t count)
{
    switch (type) {
    case DataType::Int4:
    case DataType::Int8: return Extend<int32_t, int8_t>(dst, src, count);
    case DataType::UInt8: return Extend<int32_t, uint8_t>(dst, src, count);
    case DataType::Int16: return Extend<int32_t, int16_t>(dst, src, count);
    case DataType::UInt16: return Extend<int32_t, uint16_t>(dst, src, count);
    case DataType::Half: return Extend<float, hwy::float16_t>(dst, src, count);
    case DataType::BFloat16: return Extend<float, hwy::bfloat16_t>(dst, src, count);
    case DataType::Fp8E4M3: return LookUp(dst, src, count, kValuesOf<DataType::Fp8E4M3>);
    case DataType::Fp8E5M2: return LookUp(dst, src, count, kValuesOf<DataType::Fp8E5M2>);
    case DataType::Fp8E8M0: return LookUp(dst, src, count, kValuesOf<DataType::Fp8E8M0>);
    case DataType::HiFloat8: return LookUp(dst, src, count, kValuesOf<DataType::HiFloat8>);
    case DataType::Fp4E2M1: return LookUp(dst, src, count, kValuesOf<DataType::Fp4E2M1>);
    default: return LookUp(dst, src, count, kValuesOf<DataType::Fp4E1M2>);
    }
}

template <class Encoder>
HWY_NOINLINE void EncodeWith(uint8_t* dst, const uint8_t* src, int64_t count, const Encoder encode)
{
    for (int64_t i = 0; i < count; i += 2 * kLanesOf<float>) {
        const uint8_t* pair = src + i * sizeof(float);
        encode(dst + i * Encoder::kBytes, Get<float>(pair), Get<float>(pair + kVectorBytes));
    }
}

inline void EncodeFloats(uint8_t* dst, const uint8_t* src, int64_t count, DataType type, Rounding rounding,
                         Saturation saturation)
{
    const auto with = [&](const auto& encoder) HWY_ATTR { EncodeWith(dst, src, count, encoder); };
    switch (type) {
    case DataType::Float: return with(FloatEncoder());
    case DataType::HiFloat8: return with(HiFloat8Encoder(rounding, saturation));
    case DataType::Fp8E8M0: return with(EncoderOf<uint8_t, ExponentCodes>());
    default: break;
    }
    switch (rounding == Rounding::NearestEven ? type : DataType::Other) {
    case DataType::Half: return with(NearestEncoder<DataType::Half>(saturation));
    case DataType::BFloat16: return with(NearestEncoder<DataType::BFloat16>(saturation));
    case DataType::Fp8E4M3: return with(NearestEncoder<DataType::Fp8E4M3>(saturation));
    case DataType::Fp8E5M2: return with(NearestEncoder<DataType::Fp8E5M2>(saturation));
    default:
        BitsOf(type) == 16 ? with(EncoderOf<uint16_t, RoundedCodes>{{FormatOf(type), rounding, saturation}})
                           : with(EncoderOf<uint8_t, RoundedCodes>{{FormatOf(type), rounding, saturation}});
    }
}

HWY_INLINE Floats RoundLanes(Floats value, Rounding rounding)
{
    switch (rounding) {
    case Rounding::NearestEven: return hn::Round(value);
    case Rounding::Floor: return hn::Floor(value);
    case Rounding::Ceil: return hn::Ceil(value);
    case Rounding::Truncate: return hn::Trunc(value);
    default: break;
    }
    const Floats magnitude = hn::Abs(value);
    const Floats whole = hn::Floor(magnitude);
    const Floats even = hn::Floor(magnitude * Splat(0.5F)) * Splat(2.0F);
    const auto up =
        rounding == Rounding::Odd ? hn::And(magnitude > whole, whole == even) : magnitude - whole >= Splat(0.5F);
    return hn::CopySignToAbs(whole + hn::IfThenElseZero(up, Splat(1.0F)), value);
}

inline void RoundToWhole(uint8_t* dst, const uint8_t* src, int64_t count, Rounding rounding)
{
    ForVectors<4, 4>(dst, src, count, [=](uint8_t* to, const uint8_t* from) HWY_ATTR {
        Put(to, RoundLanes(Get<float>(from), rounding));
    });
}

// Whole floats to lanes, clamped to the range of an integer type that int32_t holds. NaN gives 0.
inline void WholeToInt32(uint8_t* dst, const uint8_t* src, int64_t count, DataType type)
{
    const auto least = Splat<int32_t>(LeastOf(type));
    const auto greatest = Splat<int32_t>(GreatestOf(type));
    ForVectors<4, 4>(dst, src, count, [=](uint8_t* to, const uint8_t* from) HWY_ATTR {
        const Floats whole = Get<float>(from);
        Put(to, hn::Clamp(hn::ConvertTo(Tag<int32_t>(), hn::IfThenZeroElse(hn::IsNaN(whole), whole)), least, greatest));
    });
}

// The same for the other integer types, by shifting the significand into place.
inline void WholeToInt64(uint8_t* dst, const uint8_t* src, int64_t count, DataType type)
{
    const auto greatest = Splat(GreatestOf(type));
    const auto greatestNegated = Splat(0 - static_cast<uint64_t>(LeastOf(type)));
    ForVectors<8, 4>(dst, src, count, [=](uint8_t* to, const uint8_t* from) HWY_ATTR {
        const auto constant = [](uint64_t value) HWY_ATTR { return Splat(value); };
        const auto bits = GetWidened<uint64_t, uint32_t>(from);
        const auto absolute = bits & constant(~kFloatSign);
        const auto field = hn::ShiftRight<kFloatMantissaBits>(absolute);
        const auto topField = constant(kFloatBias + 63);
        const auto significand = hn::ShiftLeft<63 - kFloatMantissaBits>(bits) | constant(uint64_t{1} << 63);
        const auto magnitude = hn::IfThenElse(field > topField, constant(~uint64_t{0}),
                                              significand >> ((topField - field) & constant(63)));
        const auto result = hn::IfThenElse(bits == absolute, hn::Min(magnitude, greatest),
                                           constant(0) - hn::Min(magnitude, greatestNegated));
        Put(to, hn::IfThenZeroElse(hn::Or(absolute == constant(0), absolute > constant(kFloatInfinity)), result));
    });
}

// 64-bit lanes to floats, rounded once: the steps through double are exact, or round to odd.
template <class Lane>
void Int64ToFloats(uint8_t* dst, const uint8_t* src, int64_t count, Rounding rounding)
{
    ForVectors<4, 8>(dst, src, count, [=](uint8_t* to, const uint8_t* from) HWY_ATTR {
        constexpr int kCut = 52 - kFloatMantissaBits;
        const auto value = Get<Lane>(from);
        const auto negative = As<uint64_t>(hn::VecFromMask(Tag<Lane>(), value < Splat<Lane>(0)));
        const auto magnitude = (As<uint64_t>(value) ^ negative) - negative;
        const auto odd = hn::ShiftLeft<11>(ShiftLanesRounding(magnitude, Splat<uint64_t>(11), negative, Rounding::Odd));
        const auto held = hn::IfThenElse(hn::ShiftRight<53>(magnitude) == Splat<uint64_t>(0), magnitude, odd);
        const auto bits = As<uint64_t>(hn::ConvertTo(Tag<double>(), held));
        const auto rounded = hn::ShiftLeft<kCut>(ShiftLanesRounding(bits, Splat<uint64_t>(kCut), negative, rounding));
        Put(to, hn::DemoteTo(hn::Rebind<float, Tag<double>>(), As<double>(rounded | hn::ShiftLeft<63>(negative))));
    });
}

} // namespace fractile::units::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

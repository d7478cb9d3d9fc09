// One codec for every format made of a sign, an exponent field and a mantissa field.
#pragma once

#include <cstdint>

#include <fractile/numeric/data_type.hpp>
#include <fractile/numeric/rounding.hpp>

namespace fractile {

template <class To, class From>
constexpr To BitCast(const From& from)
{
    return __builtin_bit_cast(To, from);
}

inline constexpr uint32_t kFloatSign = 0x80000000;
inline constexpr uint32_t kFloatInfinity = 0x7F800000;
inline constexpr uint32_t kFloatNaN = 0x7FFFFFFF;
inline constexpr int kFloatMantissaBits = 23;
inline constexpr int kFloatBias = 127;

// 2^exponent, from float's smallest subnormal up.
constexpr float PowerOfTwo(int exponent)
{
    const int field = exponent + kFloatBias;
    return BitCast<float>(field > 0 ? field << kFloatMantissaBits : 1 << (field + kFloatMantissaBits - 1));
}

// `largest`, `overflow` and `nan` are bit patterns, with the sign clear.
struct FloatFormat {
    int exponentBits;
    int mantissaBits;
    int bias;
    uint32_t largest;
    uint32_t overflow; // what overflow gives: inf, or NaN if there is no inf, or else `largest`
    uint32_t nan;      // 0 if there is none

    constexpr int SignShift() const { return exponentBits + mantissaBits; }
    constexpr bool HasInfinity() const { return overflow != nan && overflow != largest; }

    constexpr uint32_t NaNUnder(Saturation saturation) const
    {
        const bool kept = saturation == Saturation::OnKeepingFp8NaN && SignShift() == 7;
        return saturation == Saturation::Off || kept ? nan : 0;
    }

    // Exact. A NaN keeps its payload and, as in a processor's own conversion of half, becomes quiet.
    constexpr float Decode(uint32_t code) const
    {
        const int widening = kFloatMantissaBits - mantissaBits;
        if (bias == kFloatBias) {
            return BitCast<float>(code << widening);
        }
        const uint32_t magnitude = code & ((1U << SignShift()) - 1);
        uint32_t bits = (magnitude << widening) + ((kFloatBias - bias) << kFloatMantissaBits);
        if (magnitude >> mantissaBits == 0) {
            bits = BitCast<uint32_t>(static_cast<float>(magnitude) * PowerOfTwo(1 - bias - mantissaBits));
        } else if (magnitude > largest) {
            bits = HasInfinity() && magnitude == overflow ? kFloatInfinity : magnitude << widening | 0x7FC00000;
        }
        return BitCast<float>(bits | (code >> SignShift()) << 31);
    }

    // Rounds once, from a double, which holds every float and 32-bit integer. Overflow is judged after rounding.
    constexpr uint32_t Encode(double value, Rounding rounding, Saturation saturation) const
    {
        constexpr int kWidth = 52;
        constexpr int kBias = 1023;
        constexpr uint64_t kOne = uint64_t{1} << kWidth;
        const auto bits = BitCast<uint64_t>(value);
        const bool negative = bits >> 63 != 0;
        const uint32_t sign = static_cast<uint32_t>(negative) << SignShift();
        const int field = static_cast<int>(bits >> kWidth & 0x7FF);
        const uint32_t limit = saturation == Saturation::Off ? overflow : largest;
        if (field == 0x7FF) {
            return (bits & (kOne - 1)) != 0 ? NaNUnder(saturation) : sign | limit;
        }

        // The leading 1 of a normal value, and any carry, add themselves to the exponent field.
        const int binade = field - kBias + bias - 1;
        const uint64_t significand = (bits & (kOne - 1)) | (field != 0 ? kOne : 0);
        const int shift = kWidth - mantissaBits + (binade < 0 ? -binade : 0);
        const uint64_t code = ShiftRounding(significand, shift < 62 ? shift : 62, negative, rounding) +
                              (static_cast<uint64_t>(binade < 0 ? 0 : binade) << mantissaBits);
        if (code <= largest) {
            return sign | static_cast<uint32_t>(code);
        }
        return sign | (IsTowardsZero(rounding, negative) ? largest : limit);
    }
};

// For every floating-point type but hifloat8_t and fp8_e8m0_t.
constexpr FloatFormat FormatOf(DataType type)
{
    switch (type) {
    case DataType::Half: return {5, 10, 15, 0x7BFF, 0x7C00, 0x7FFF};
    case DataType::BFloat16: return {8, 7, kFloatBias, 0x7F7F, 0x7F80, 0x7FFF};
    case DataType::Fp8E5M2: return {5, 2, 15, 0x7B, 0x7C, 0x7F};
    case DataType::Fp8E4M3: return {4, 3, 7, 0x7E, 0x7F, 0x7F};
    case DataType::Fp4E2M1: return {2, 1, 1, 7, 7, 0};
    case DataType::Fp4E1M2: return {1, 2, 1, 7, 7, 0};
    default: return {8, kFloatMantissaBits, kFloatBias, kFloatInfinity - 1, kFloatInfinity, kFloatNaN};
    }
}

// A float with only `mantissaBits` of mantissa, as the cube reads it in HF32 mode. Subnormals become zero.
constexpr float RoundToHf32(float value, int mantissaBits, Rounding rounding = Rounding::NearestEven)
{
    const auto bits = BitCast<uint32_t>(value);
    const uint32_t sign = bits & kFloatSign;
    const uint32_t exponent = bits & kFloatInfinity;
    if (exponent == kFloatInfinity) {
        return value;
    }
    const int shift = kFloatMantissaBits - mantissaBits;
    const uint64_t magnitude = exponent == 0 ? 0 : ShiftRounding(bits ^ sign, shift, sign != 0, rounding) << shift;
    return BitCast<float>(sign | static_cast<uint32_t>(magnitude));
}

} // namespace fractile

// The codec of hifloat8_t, whose mantissa narrows as its exponent moves away from zero.
#pragma once

#include <cstdint>

#include <fractile/numeric/float_format.hpp>

namespace fractile::hifloat8 {

inline constexpr uint32_t kSign = 0x80;
inline constexpr uint32_t kNaN = 0x80; // so zero has no sign
inline constexpr uint32_t kLargest = 0x6E;
inline constexpr uint32_t kInfinity = 0x6F;
inline constexpr int kLeastExponent = -22;
inline constexpr int kGreatestExponent = 15;
inline constexpr int kHybridBits = 14; // hybrid rounding takes so many low bits of the float as its threshold

constexpr int MantissaBits(int exponent)
{
    const int distance = exponent < 0 ? -exponent : exponent;
    return distance < 4 ? 3 : distance < 8 ? 2 : distance < 16 ? 1 : 0;
}

// The code of 2^exponent: a prefix, the exponent's sign, and its magnitude less the leading 1.
constexpr uint32_t CodeOfPower(int exponent)
{
    if (exponent < -kGreatestExponent) {
        return exponent - kLeastExponent + 1;
    }
    const uint32_t distance = exponent < 0 ? -exponent : exponent;
    if (distance < 2) {
        return distance == 0 ? 0x08 : exponent > 0 ? 0x10 : 0x18;
    }
    const uint32_t group = distance < 4 ? 1 : distance < 8 ? 2 : 3;
    return group << 5 | (exponent < 0 ? 0x10 : 0) | (distance - (1U << group)) << MantissaBits(exponent);
}

constexpr float Decode(uint32_t code)
{
    const uint32_t magnitude = code & 0x7F;
    if (magnitude == 0) {
        return BitCast<float>((code & kSign) != 0 ? kFloatNaN : 0);
    }
    const uint32_t group = magnitude >> 5;
    int exponent = 0;
    if (magnitude < 0x08) {
        exponent = kLeastExponent - 1 + static_cast<int>(magnitude);
    } else if (group == 0) {
        exponent = magnitude < 0x10 ? 0 : magnitude < 0x18 ? 1 : -1;
    } else {
        const int distance = static_cast<int>((0x10 | (magnitude & 0x0F)) >> (4 - group));
        exponent = (magnitude & 0x10) != 0 ? -distance : distance;
    }
    const uint32_t mantissa = (magnitude - CodeOfPower(exponent)) << (kFloatMantissaBits - MantissaBits(exponent));
    const uint32_t bits = magnitude == kInfinity ? kFloatInfinity : BitCast<uint32_t>(PowerOfTwo(exponent)) | mantissa;
    return BitCast<float>(bits | (code & kSign) << 24);
}

// Rounds to nearest with ties away from zero, unless `rounding` is Hybrid.
constexpr uint32_t Encode(float value, Rounding rounding, Saturation saturation)
{
    const auto bits = BitCast<uint32_t>(value);
    uint32_t magnitude = bits & ~kFloatSign;
    if (magnitude > kFloatInfinity) {
        return saturation == Saturation::Off ? kNaN : 0;
    }
    int exponent = static_cast<int>(magnitude >> kFloatMantissaBits) - kFloatBias;
    if (exponent < kLeastExponent - 1) {
        return 0;
    }

    // What is cut off, as a fraction of one step. Just below the smallest value, that includes the leading 1.
    const int cut = kFloatMantissaBits - MantissaBits(exponent);
    const uint32_t rest = exponent < kLeastExponent ? magnitude << 8 | kFloatSign : magnitude << (32 - cut);
    const bool hybrid = rounding == Rounding::Hybrid && MantissaBits(exponent) < 3;
    const uint32_t threshold = hybrid ? magnitude << (32 - kHybridBits) : kFloatSign;
    magnitude = ((magnitude >> cut) + (rest >= threshold ? 1 : 0)) << cut;

    exponent = static_cast<int>(magnitude >> kFloatMantissaBits) - kFloatBias;
    if (exponent < kLeastExponent) {
        return 0;
    }
    const uint32_t mantissa = (magnitude & 0x7FFFFF) >> (kFloatMantissaBits - MantissaBits(exponent));
    const uint32_t code = exponent > kGreatestExponent ? kInfinity : CodeOfPower(exponent) | mantissa;
    return (bits >> 24 & kSign) | (code == kInfinity && saturation != Saturation::Off ? kLargest : code);
}

} // namespace fractile::hifloat8

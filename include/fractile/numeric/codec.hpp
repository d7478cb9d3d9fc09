// From the bits of any element type to its value and back, with the type as a run-time value.
#pragma once

#include <cstdint>
#include <type_traits>

#include <fractile/numeric/data_type.hpp>
#include <fractile/numeric/float_format.hpp>
#include <fractile/numeric/hifloat8.hpp>

namespace fractile {

constexpr bool IsSignedInteger(DataType type)
{
    return type == DataType::Int4 || type == DataType::Int8 || type == DataType::Int16 || type == DataType::Int32 ||
           type == DataType::Int64;
}

// The value of an integer type's low bits. A uint64_t keeps its bits.
constexpr int64_t DecodeInteger(DataType type, uint64_t bits)
{
    const uint32_t unused = 64 - BitsOf(type);
    return IsSignedInteger(type) ? static_cast<int64_t>(bits << unused) >> unused
                                 : static_cast<int64_t>(bits << unused >> unused);
}

// The value of an element's low bits: exact for every type but the 32- and 64-bit integers.
[[gnu::always_inline]] constexpr float Decode(DataType type, uint64_t bits)
{
    const auto code = static_cast<uint32_t>(bits);
    if (IsInteger(type)) {
        return type == DataType::UInt64 ? static_cast<float>(bits) : static_cast<float>(DecodeInteger(type, bits));
    }
    if (type == DataType::Fp8E8M0) {
        const int exponent = static_cast<int>(code & 0xFF) - kFloatBias;
        return exponent > kFloatBias ? BitCast<float>(kFloatNaN) : PowerOfTwo(exponent);
    }
    return type == DataType::HiFloat8 ? hifloat8::Decode(code) : FormatOf(type).Decode(code);
}

// The code of `value` in a floating-point type. fp8_e8m0_t keeps the exponent, whatever the rounding.
[[gnu::always_inline]] constexpr uint32_t Encode(DataType type, double value, Rounding rounding = Rounding::NearestEven,
                                                 Saturation saturation = Saturation::Off)
{
    if (type != DataType::HiFloat8 && type != DataType::Fp8E8M0) {
        return FormatOf(type).Encode(value, rounding, saturation);
    }
    const uint32_t bits = FormatOf(DataType::Float).Encode(value, Rounding::Truncate, Saturation::Off);
    if (type == DataType::HiFloat8) {
        return hifloat8::Encode(BitCast<float>(bits), rounding, saturation);
    }
    return (bits & ~kFloatSign) == kFloatInfinity ? 0xFE : bits >> kFloatMantissaBits & 0xFF;
}

// A double that rounds to any narrower format as `value` itself would: a 64-bit integer is first rounded to odd.
template <class Value>
constexpr double ForRounding(Value value)
{
    if constexpr (std::is_integral_v<Value> && sizeof(Value) == 8) {
        constexpr Value kLow = 0x7FF;
        const bool fits = value >> 53 == 0 || value >> 53 == static_cast<Value>(-1);
        return static_cast<double>(fits || (value & kLow) == 0 ? value : (value & ~kLow) | (kLow + 1));
    } else if constexpr (std::is_same_v<Value, float>) {
        // A host that is set to flush subnormals would widen one to zero.
        const auto bits = BitCast<uint32_t>(value);
        const auto tiny = BitCast<uint64_t>((bits & ~kFloatSign) * 0x1p-149) | uint64_t{bits >> 31} << 63;
        return (bits & kFloatInfinity) == 0 ? BitCast<double>(tiny) : value;
    } else {
        return static_cast<double>(value);
    }
}

} // namespace fractile

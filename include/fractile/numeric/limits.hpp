// std::numeric_limits of the 16-bit floats and the two fp8 types. Unspecialised, it would answer 0 to everything.
#pragma once

#include <limits>

#include <fractile/numeric/types.hpp>

namespace fractile::number {

template <class Self>
struct Limits : std::numeric_limits<float> {
private:
    static constexpr FloatFormat kFormat = FormatOf(kDataTypeOf<Self>);

    // Times log10(2), towards zero.
    static constexpr int Decimal(int binary) { return binary * 30103 / 100000; }

public:
    static constexpr bool is_iec559 = kDataTypeOf<Self> == DataType::Half;
    static constexpr bool has_infinity = kFormat.HasInfinity();
    static constexpr bool has_signaling_NaN = has_infinity;
    static constexpr int digits = kFormat.mantissaBits + 1;
    static constexpr int digits10 = Decimal(digits - 1);
    static constexpr int max_digits10 = Decimal(digits) + 2;
    static constexpr int min_exponent = 2 - kFormat.bias;
    static constexpr int min_exponent10 = Decimal(min_exponent - 1);
    static constexpr int max_exponent = static_cast<int>(kFormat.largest >> kFormat.mantissaBits) - kFormat.bias + 1;
    static constexpr int max_exponent10 = Decimal(max_exponent);

    static constexpr Self min() { return Self::FromBits(1 << kFormat.mantissaBits); }
    static constexpr Self max() { return Self::FromBits(kFormat.largest); }
    static constexpr Self lowest() { return -max(); }
    static constexpr Self denorm_min() { return Self::FromBits(1); }
    static constexpr Self epsilon() { return PowerOfTwo(-kFormat.mantissaBits); }
    static constexpr Self round_error() { return 0.5F; }
    static constexpr Self infinity() { return Self::FromBits(kFormat.overflow); }
    static constexpr Self quiet_NaN() { return Self::FromBits(kFormat.nan); }
    static constexpr Self signaling_NaN() { return Self::FromBits(kFormat.largest + (has_infinity ? 2 : 1)); }
};

} // namespace fractile::number

// clang-format off
template <> struct std::numeric_limits<half> : fractile::number::Limits<half> {};
template <> struct std::numeric_limits<bfloat16_t> : fractile::number::Limits<bfloat16_t> {};
template <> struct std::numeric_limits<fp8_e4m3fn_t> : fractile::number::Limits<fp8_e4m3fn_t> {};
template <> struct std::numeric_limits<fp8_e5m2_t> : fractile::number::Limits<fp8_e5m2_t> {};
// clang-format on

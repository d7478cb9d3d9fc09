// The 64-bit parameter by which the copy out of L0C and CastDequant scale and offset a result.
#pragma once

#include <cstdint>

#include <fractile/arch/quant_parameter.hpp>
#include <fractile/numeric/codec.hpp>

namespace fractile::units {

struct QuantParameter {
    static constexpr uint32_t kScaleMask = UINT32_MAX << fractile::detail::kUnreadScaleBits;
    static constexpr int kShiftAt = 32; // 4 bits, less 1
    static constexpr int kShiftOnAt = 36;
    static constexpr int kOffsetAt = fractile::detail::kQuantOffsetAt; // 9 bits, signed
    static constexpr int kSignedAt = fractile::detail::kQuantSignedAt;

    // A result is clamped to 9 bits before its offset is added, and a shifted source to 16.
    static constexpr int32_t kResultLimit = 256;
    static constexpr int32_t kShiftedLimit = 32768;

    uint64_t bits;

    constexpr float Scale() const { return BitCast<float>(static_cast<uint32_t>(bits) & kScaleMask); }
    constexpr int Shift() const { return (bits >> kShiftOnAt & 1) != 0 ? (bits >> kShiftAt & 0xF) + 1 : 0; }
    constexpr int32_t Offset() const { return static_cast<int64_t>(bits << (64 - kOffsetAt - 9)) >> (64 - 9); }
    constexpr int32_t Least() const { return (bits >> kSignedAt & 1) != 0 ? -128 : 0; }
};

} // namespace fractile::units

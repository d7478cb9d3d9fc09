// The 64-bit parameter of a quantising copy out of L0C, packed on the host.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include <fractile/numeric/float_format.hpp>

namespace fractile {
namespace detail {

inline constexpr int kUnreadScaleBits = 13; // the hardware reads the top 19 bits of a float
inline constexpr int kQuantOffsetAt = 37;
inline constexpr int kQuantOffsetBits = 9; // signed
inline constexpr int kQuantSignedAt = 46;

// All but the scale. The offset must fit its bits.
constexpr uint64_t QuantOffsetAndSign(int64_t offset, bool isSigned)
{
    return (static_cast<uint64_t>(offset) & ((1U << kQuantOffsetBits) - 1)) << kQuantOffsetAt |
           static_cast<uint64_t>(isSigned) << kQuantSignedAt;
}

template <class... Figures>
[[noreturn]] void RefuseToPack(const char* format, Figures... figures)
{
    char text[200];
    std::snprintf(text, sizeof text, format, figures...);
    throw std::invalid_argument(text);
}

} // namespace detail

// The scale by which the hardware multiplies.
inline float QuantScaleOf(uint64_t parameter)
{
    return BitCast<float>(static_cast<uint32_t>(parameter) >> detail::kUnreadScaleBits << detail::kUnreadScaleBits);
}

// For a result of the type To: sum * scale + offset. The scale is rounded to the nearest that the hardware can read,
// with ties to even. Only int8_t and uint8_t have an offset. Throws std::invalid_argument for what cannot be packed.
template <class To>
uint64_t PackQuant(float scale, int offset = 0)
{
    constexpr bool isSigned = std::is_same_v<To, int8_t>;
    constexpr bool isByte = isSigned || std::is_same_v<To, uint8_t>;
    constexpr int unread = detail::kUnreadScaleBits;
    if (isByte ? offset < -256 || offset > 255 : offset != 0) {
        detail::RefuseToPack("PackQuant got the offset %d; it must be in -256..255 for int8_t and uint8_t, and "
                             "otherwise 0",
                             offset);
    }
    // Ties go to even whatever the sign, so the sign bit can pass through as part of the magnitude.
    const uint64_t bits = ShiftRounding(BitCast<uint32_t>(scale), unread, false, Rounding::NearestEven) << unread;
    const float kept = QuantScaleOf(bits);
    if (!std::isfinite(scale) || !std::isfinite(kept) || (scale != 0 && !std::isnormal(kept))) {
        detail::RefuseToPack("PackQuant got the scale %g; it must be 0, or round to a normal float", double{scale});
    }
    return bits | detail::QuantOffsetAndSign(offset, isSigned);
}

// One for each column. With no offsets each is 0.
template <class To>
std::vector<uint64_t> PackQuant(const std::vector<float>& scales, const std::vector<int>& offsets = {})
{
    if (!offsets.empty() && offsets.size() != scales.size()) {
        detail::RefuseToPack("PackQuant got %zu scales and %zu offsets; give an offset for each scale, or none",
                             scales.size(), offsets.size());
    }
    std::vector<uint64_t> parameters(scales.size());
    for (size_t column = 0; column < scales.size(); ++column) {
        parameters[column] = PackQuant<To>(scales[column], offsets.empty() ? 0 : offsets[column]);
    }
    return parameters;
}

} // namespace fractile

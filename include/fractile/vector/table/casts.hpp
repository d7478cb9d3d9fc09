// The pairs of types that Cast has on each chip, and what may be chosen for each.
#pragma once

#include <cstddef>
#include <cstdint>

#include <fractile/vector/table/choices.hpp>
#include <fractile/vector/table/types.hpp>

namespace fractile::vector {

struct CastsFrom {
    DataType src;
    TypesByColumn dst;
};

// NOLINTBEGIN(bugprone-macro-parentheses): a list of types is in parentheses already
inline constexpr CastsFrom kCasts[] = {
#define FRACTILE_CASTS(Source, on2201, on3510, countsOn3510, onRegisters)                                              \
    {kTypeOf<Source>, {kTypes<void on2201>, kTypes<void on3510>, kTypes<void countsOn3510>, kTypes<void onRegisters>}},
#include <fractile/vector/table/casts.def>
};
// NOLINTEND(bugprone-macro-parentheses)

constexpr Types DestinationsOf(Column column, DataType src)
{
    for (const CastsFrom& casts : kCasts) {
        if (casts.src == src) {
            return casts.dst[column];
        }
    }
    return {};
}

// The modes of a pair that the column has. Those of a pair that never rounds are CAST_NONE alone.
constexpr EnumSet<RoundMode> RoundModesOf(Column column, DataType dst, DataType src)
{
    using Mode = RoundMode;
    using Modes = EnumSet<Mode>;
    constexpr Modes kUsual = {Mode::CAST_RINT, Mode::CAST_FLOOR, Mode::CAST_CEIL, Mode::CAST_ROUND, Mode::CAST_TRUNC};
    const bool toInteger = IsInteger(dst);
    const bool fromInteger = IsInteger(src);
    if (dst == DataType::Fp8E8M0 || (toInteger ? fromInteger : BitsOf(dst) > BitsOf(src))) {
        return {Mode::CAST_NONE};
    }
    if (dst == DataType::HiFloat8) {
        return {Mode::CAST_ROUND, Mode::CAST_HYBRID};
    }
    if (dst == DataType::Fp8E4M3 || dst == DataType::Fp8E5M2) {
        return {Mode::CAST_RINT};
    }
    if (src == DataType::Double && toInteger) {
        return {Mode::CAST_TRUNC};
    }
    // From int32_t the mode is ignored: the scale of SetDeqScale is applied, and ties go to even.
    if (dst == DataType::Complex32 || (dst == DataType::Half && BitsOf(src) == 32)) {
        return kUsual | Modes{Mode::CAST_ODD} | (column == Column::Registers3510 ? Modes() : Modes{Mode::CAST_NONE});
    }
    const bool takesNone = fromInteger ? BitsOf(src) < 64 : BitsOf(dst) <= 8;
    return column == Column::Tensors2201 && takesNone ? kUsual | Modes{Mode::CAST_NONE} : kUsual;
}

// Whether a value can overflow, so that a Cast of registers must say SatMode::SAT or NO_SAT. fp4 and fp8_e8m0_t always
// saturate.
constexpr bool NeedsSatMode(DataType dst, DataType src)
{
    if (IsInteger(dst)) {
        return IsInteger(src) ? BitsOf(dst) < BitsOf(src) : src != DataType::Half || dst != DataType::Int32;
    }
    const bool narrower = BitsOf(dst) < BitsOf(src) || (dst == DataType::Half && src == DataType::BFloat16);
    return narrower && src > DataType::UInt64 && BitsOf(dst) != 4 && dst != DataType::Fp8E8M0;
}

} // namespace fractile::vector

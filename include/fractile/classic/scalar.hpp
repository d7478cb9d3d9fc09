// What the scalar unit computes: bit counts, conversions of one number, and rounding of counts.
#pragma once

#include <cstdint>
#include <type_traits>

#include <fractile/arch/target.hpp>
#include <fractile/numeric/integer.hpp>
#include <fractile/numeric/types.hpp>
#include <fractile/vector/table/choices.hpp>

namespace fractile::classic {

// Saturates, and gives 0 for NaN.
int32_t RoundToInt32(float value, Rounding rounding);

// `value` with the bits that equal `bit` set, and the others clear.
template <int bit>
constexpr uint64_t BitsEqualTo(uint64_t value)
{
    static_assert(bit == 0 || bit == 1, "GetBitCount, GetSFFValue: the bit to look for must be 0 or 1");
    return bit == 1 ? value : ~value;
}

template <class Number>
inline constexpr bool kIsNarrowFloat = EnumSet<DataType>{DataType::BFloat16, DataType::HiFloat8, DataType::Fp8E4M3,
                                                         DataType::Fp8E5M2,  DataType::Fp4E2M1,  DataType::Fp4E1M2}
                                           .Has(kDataTypeOf<Number>);

} // namespace fractile::classic

namespace AscendC {

template <int bit>
int64_t GetBitCount(uint64_t value)
{
    return __builtin_popcountll(fractile::classic::BitsEqualTo<bit>(value));
}

// The place of the lowest such bit, or -1.
template <int bit>
int64_t GetSFFValue(uint64_t value)
{
    return __builtin_ffsll(static_cast<int64_t>(fractile::classic::BitsEqualTo<bit>(value))) - 1;
}

inline int64_t CountLeadingZero(uint64_t value) { return value == 0 ? 64 : __builtin_clzll(value); }

// How many bits after the sign repeat it; but -1 if all do.
inline int64_t CountBitsCntSameAsSignBit(int64_t value)
{
    return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

template <class From, class To, fractile::vector::RoundMode mode>
To Cast(From value)
{
    using Mode = fractile::vector::RoundMode;
    constexpr bool toHalf = std::is_same_v<To, half> && mode == Mode::CAST_ODD;
    constexpr bool toInteger =
        std::is_same_v<To, int32_t> &&
        fractile::EnumSet<Mode>{Mode::CAST_RINT, Mode::CAST_FLOOR, Mode::CAST_CEIL, Mode::CAST_ROUND}.Has(mode);
    static_assert(std::is_same_v<From, float> && (toHalf || toInteger),
                  "Cast of a scalar: float becomes half with CAST_ODD, or int32_t with CAST_RINT, CAST_FLOOR, "
                  "CAST_CEIL or CAST_ROUND");
    if constexpr (toHalf) {
        return half::FromBits(fractile::Encode(fractile::DataType::Half, value, fractile::Rounding::Odd));
    } else {
        return To(fractile::classic::RoundToInt32(value, fractile::vector::RoundingOf(mode)));
    }
}

template <class From, std::enable_if_t<std::is_floating_point_v<From>, int> = 0>
constexpr bfloat16_t Cast(const From& value)
{
    return static_cast<float>(value);
}

// Of a pair of 4-bit numbers, the one in the low bits.
template <class From, class To = float, std::enable_if_t<fractile::classic::kIsNarrowFloat<From>, int> = 0>
constexpr To Cast(From value)
{
    static_assert(std::is_same_v<To, float>, "Cast of a scalar: bfloat16_t and narrower types become float only");
    return value;
}

// The older names.
// clang-format off
template <int bit> int64_t ScalarGetCountOfValue(uint64_t value) { return GetBitCount<bit>(value); }
template <int bit> int64_t ScalarGetSFFValue(uint64_t value) { return GetSFFValue<bit>(value); }
inline int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }
template <class From, class To, fractile::vector::RoundMode mode>
To ScalarCast(From value) { return Cast<From, To, mode>(value); }
// clang-format on

// Programs define these names too. These are templates so that a program's plain function is preferred, not ambiguous.
template <class...>
constexpr bfloat16_t ToBfloat16(float value)
{
    return value;
}

template <class...>
constexpr float ToFloat(const bfloat16_t& value)
{
    return value;
}

// Each gives 0 for a divisor of 0.
template <class...>
constexpr int32_t CeilDivision(int32_t value, int32_t divisor)
{
    return divisor == 0 ? 0 : static_cast<int32_t>((int64_t{value} + divisor - 1) / divisor);
}

template <class...>
constexpr uint32_t DivCeil(uint32_t value, uint32_t divisor)
{
    return divisor == 0 ? 0 : fractile::DivideUp(value, divisor);
}

template <class...>
constexpr uint32_t ConstCeil(uint32_t value, uint32_t divisor)
{
    return DivCeil(value, divisor);
}

template <class...>
constexpr uint32_t AlignUp(uint32_t value, uint32_t multiple)
{
    return DivCeil(value, multiple) * multiple;
}

} // namespace AscendC

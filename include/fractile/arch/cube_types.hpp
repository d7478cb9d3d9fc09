// The element types that Mmad multiplies, and the conversions that a copy out of L0C makes.
#pragma once

#include <fractile/arch/table.hpp>
#include <fractile/numeric/data_type.hpp>

namespace fractile {

constexpr bool HasMxScales(const Architecture& architecture) { return architecture.BytesOf(Space::ScaleA) != 0; }

constexpr bool CanMultiply(const Architecture& architecture, DataType a, DataType b, bool mx)
{
    constexpr EnumSet<DataType> fp8 = {DataType::Fp8E4M3, DataType::Fp8E5M2};
    constexpr EnumSet<DataType> fp4 = {DataType::Fp4E2M1, DataType::Fp4E1M2};
    const bool paired = a == b || (fp8.Has(a) && fp8.Has(b)) || (fp4.Has(a) && fp4.Has(b));
    return paired && (mx ? architecture.cube.mxTypes : architecture.cube.types).Has(a);
}

// The type of C and of its bias.
constexpr DataType AccumulatorOf(DataType input)
{
    return input == DataType::Int8 || input == DataType::Int4 ? DataType::Int32 : DataType::Float;
}

// Whether a copy out of L0C takes no quantisation parameter, one for all columns, or one for each.
enum class QuantKind : uint8_t { None, Scalar, Vector };

struct Conversion {
    DataType src;
    DataType dst;
    QuantKind quant;
    QuantMode_t mode;
    bool hybrid = false;
};

// Int8 also stands for UInt8, since bit 46 of the parameter chooses between the two ranges, whatever the type.
inline constexpr Conversion kConversions[] = {
    {DataType::Int32, DataType::Int32, QuantKind::None, NoQuant},
    {DataType::Int32, DataType::Half, QuantKind::Scalar, DEQF16},
    {DataType::Int32, DataType::Half, QuantKind::Vector, VDEQF16},
    {DataType::Int32, DataType::BFloat16, QuantKind::Scalar, QS322BF16_PRE},
    {DataType::Int32, DataType::BFloat16, QuantKind::Vector, VQS322BF16_PRE},
    {DataType::Int32, DataType::Int8, QuantKind::Scalar, REQ8},
    {DataType::Int32, DataType::Int8, QuantKind::Vector, VREQ8},
    {DataType::Float, DataType::Float, QuantKind::None, NoQuant},
    {DataType::Float, DataType::Float, QuantKind::Scalar, QF322F32_PRE},
    {DataType::Float, DataType::Float, QuantKind::Vector, VQF322F32_PRE},
    {DataType::Float, DataType::Half, QuantKind::None, F322F16},
    {DataType::Float, DataType::Half, QuantKind::Scalar, QF322F16_PRE},
    {DataType::Float, DataType::Half, QuantKind::Vector, VQF322F16_PRE},
    {DataType::Float, DataType::BFloat16, QuantKind::None, F322BF16},
    {DataType::Float, DataType::BFloat16, QuantKind::Scalar, QF322BF16_PRE},
    {DataType::Float, DataType::BFloat16, QuantKind::Vector, VQF322BF16_PRE},
    {DataType::Float, DataType::Int8, QuantKind::Scalar, QF322B8_PRE},
    {DataType::Float, DataType::Int8, QuantKind::Vector, VQF322B8_PRE},
    {DataType::Float, DataType::Fp8E4M3, QuantKind::Scalar, QF322FP8_PRE},
    {DataType::Float, DataType::Fp8E4M3, QuantKind::Vector, VQF322FP8_PRE},
    {DataType::Float, DataType::HiFloat8, QuantKind::Scalar, QF322HIF8_PRE},
    {DataType::Float, DataType::HiFloat8, QuantKind::Vector, VQF322HIF8_PRE},
    {DataType::Float, DataType::HiFloat8, QuantKind::Scalar, QF322HIF8_PRE_HYBRID, true},
    {DataType::Float, DataType::HiFloat8, QuantKind::Vector, VQF322HIF8_PRE_HYBRID, true},
};

inline constexpr auto kNoSuchMode = static_cast<QuantMode_t>(UINT8_MAX);

namespace detail {

constexpr bool IsBetween(const Conversion& conversion, DataType src, DataType dst)
{
    return conversion.src == src && conversion.dst == (dst == DataType::UInt8 ? DataType::Int8 : dst);
}

} // namespace detail

// The mode for these types on any architecture, or kNoSuchMode.
constexpr QuantMode_t QuantModeFor(DataType src, DataType dst, QuantKind quant, bool hybrid = false)
{
    for (const Conversion& conversion : kConversions) {
        if (detail::IsBetween(conversion, src, dst) && conversion.quant == quant && conversion.hybrid == hybrid) {
            return conversion.mode;
        }
    }
    return kNoSuchMode;
}

constexpr bool Converts(QuantMode_t mode, DataType src, DataType dst)
{
    for (const Conversion& conversion : kConversions) {
        if (conversion.mode == mode && detail::IsBetween(conversion, src, dst)) {
            return true;
        }
    }
    return false;
}

constexpr bool HasQuantMode(const Architecture& architecture, QuantMode_t mode)
{
    const QuantModes& modes = architecture.quantModes;
    return mode == NoQuant || modes.scalar.Has(mode) || modes.vector.Has(mode) || modes.direct.Has(mode);
}

} // namespace fractile

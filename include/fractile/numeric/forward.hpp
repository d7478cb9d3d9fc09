// The names of the device's number types, without their arithmetic, and the DataType of each.
#pragma once

#include <cstdint>
#include <type_traits>

#include <fractile/numeric/data_type.hpp>

struct half;
struct bfloat16_t;
struct fp8_e4m3fn_t;
struct fp8_e5m2_t;
struct fp8_e8m0_t;
struct hifloat8_t;
struct fp4x2_e2m1_t;
struct fp4x2_e1m2_t;
struct int4b_t;
struct int4x2_t;
struct mx_fp8_e4m3_t;
struct mx_fp8_e5m2_t;

namespace AscendC {
template <class Part>
struct Complex;
} // namespace AscendC
using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;

// The names that the vendor's compiler has for them.
using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e5m2_t = fp8_e5m2_t;
using float8_e8m0_t = fp8_e8m0_t;
using float4_e2m1x2_t = fp4x2_e2m1_t;
using float4_e1m2x2_t = fp4x2_e1m2_t;

namespace fractile {
namespace detail {

template <class T>
constexpr DataType IntegerDataType()
{
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
        constexpr DataType bySize[] = {DataType::Int8, DataType::Int16, DataType::Int32, DataType::Int64};
        constexpr DataType signedType = bySize[sizeof(T) == 8 ? 3 : sizeof(T) / 2];
        return static_cast<DataType>(static_cast<int>(signedType) + (std::is_signed_v<T> ? 0 : 1));
    } else {
        return DataType::Other;
    }
}

template <class T>
inline constexpr DataType kPlainDataType = IntegerDataType<T>();

// clang-format off
template <> inline constexpr DataType kPlainDataType<float> = DataType::Float;
template <> inline constexpr DataType kPlainDataType<half> = DataType::Half;
template <> inline constexpr DataType kPlainDataType<bfloat16_t> = DataType::BFloat16;
template <> inline constexpr DataType kPlainDataType<fp8_e4m3fn_t> = DataType::Fp8E4M3;
template <> inline constexpr DataType kPlainDataType<fp8_e5m2_t> = DataType::Fp8E5M2;
template <> inline constexpr DataType kPlainDataType<mx_fp8_e4m3_t> = DataType::Fp8E4M3;
template <> inline constexpr DataType kPlainDataType<mx_fp8_e5m2_t> = DataType::Fp8E5M2;
template <> inline constexpr DataType kPlainDataType<fp8_e8m0_t> = DataType::Fp8E8M0;
template <> inline constexpr DataType kPlainDataType<hifloat8_t> = DataType::HiFloat8;
template <> inline constexpr DataType kPlainDataType<fp4x2_e2m1_t> = DataType::Fp4E2M1;
template <> inline constexpr DataType kPlainDataType<fp4x2_e1m2_t> = DataType::Fp4E1M2;
template <> inline constexpr DataType kPlainDataType<int4b_t> = DataType::Int4;
template <> inline constexpr DataType kPlainDataType<bool> = DataType::Bool;
template <> inline constexpr DataType kPlainDataType<double> = DataType::Double;
template <> inline constexpr DataType kPlainDataType<complex32> = DataType::Complex32;
template <> inline constexpr DataType kPlainDataType<complex64> = DataType::Complex64;
// clang-format on

} // namespace detail

template <class T>
inline constexpr DataType kDataTypeOf = detail::kPlainDataType<std::remove_cv_t<T>>;

} // namespace fractile

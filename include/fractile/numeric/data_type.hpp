// Element types as run-time values, for code that must not be a template.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fractile {

enum class DataType : uint8_t {
    Int4,
    Int8,
    UInt8,
    Int16,
    UInt16,
    Int32,
    UInt32,
    Int64,
    UInt64,
    Half,
    BFloat16,
    Float,
    Fp8E4M3,
    Fp8E5M2,
    Fp8E8M0,
    HiFloat8,
    Fp4E2M1,
    Fp4E1M2,
    Bool, // from here on, see IsPlainNumber
    Double,
    Complex32,
    Complex64,
    Other, // any type that the device can only move
};
inline constexpr size_t kDataTypeCount = static_cast<size_t>(DataType::Other) + 1;

struct DataTypeFacts {
    const char* name; // as a kernel spells it
    uint32_t bits;
};

inline constexpr DataTypeFacts kDataTypes[kDataTypeCount] = {
    {"int4b_t", 4},     {"int8_t", 8},       {"uint8_t", 8},      {"int16_t", 16},   {"uint16_t", 16},
    {"int32_t", 32},    {"uint32_t", 32},    {"int64_t", 64},     {"uint64_t", 64},  {"half", 16},
    {"bfloat16_t", 16}, {"float", 32},       {"fp8_e4m3fn_t", 8}, {"fp8_e5m2_t", 8}, {"fp8_e8m0_t", 8},
    {"hifloat8_t", 8},  {"fp4x2_e2m1_t", 4}, {"fp4x2_e1m2_t", 4}, {"bool", 8},       {"double", 64},
    {"complex32", 32},  {"complex64", 64},   {"another type", 8},
};

constexpr const char* NameOf(DataType type) { return kDataTypes[static_cast<size_t>(type)].name; }
constexpr uint32_t BitsOf(DataType type) { return kDataTypes[static_cast<size_t>(type)].bits; }
constexpr bool IsInteger(DataType type) { return type <= DataType::UInt64; }

// One of the formats that Decode and Encode know, and that the Tensor API copies.
constexpr bool IsPlainNumber(DataType type) { return type < DataType::Bool; }

} // namespace fractile

// The macros that declare a kernel's template parameters, and pack a choice of their values into one tiling key.
#pragma once

#include <cstdint>
#include <vector>

enum C_DataType {
    C_DT_FLOAT = 0,
    C_DT_FLOAT16 = 1,
    C_DT_INT8 = 2,
    C_DT_INT32 = 3,
    C_DT_UINT8 = 4,
    C_DT_INT16 = 6,
    C_DT_UINT16 = 7,
    C_DT_UINT32 = 8,
    C_DT_INT64 = 9,
    C_DT_UINT64 = 10,
    C_DT_DOUBLE = 11,
    C_DT_BOOL = 12,
    C_DT_COMPLEX64 = 16,
    C_DT_BF16 = 27,
    C_DT_INT4 = 29,
    C_DT_UINT1 = 30,
    C_DT_INT2 = 31,
    C_DT_COMPLEX32 = 33,
    C_DT_HIFLOAT8 = 34,
    C_DT_FLOAT8_E5M2 = 35,
    C_DT_FLOAT8_E4M3FN = 36,
    C_DT_FLOAT4_E2M1 = 40,
    C_DT_FLOAT4_E1M2 = 41,
};

// clang-format off
enum C_Format {
    C_FORMAT_NCHW, C_FORMAT_NHWC, C_FORMAT_ND, C_FORMAT_NC1HWC0, C_FORMAT_FRACTAL_Z, C_FORMAT_NC1C0HWPAD,
    C_FORMAT_NHWC1C0, C_FORMAT_FSR_NCHW, C_FORMAT_FRACTAL_DECONV, C_FORMAT_C1HWNC0, C_FORMAT_FRACTAL_DECONV_TRANSPOSE,
    C_FORMAT_FRACTAL_DECONV_SP_STRIDE_TRANS, C_FORMAT_NC1HWC0_C04, C_FORMAT_FRACTAL_Z_C04, C_FORMAT_CHWN,
    C_FORMAT_FRACTAL_DECONV_SP_STRIDE8_TRANS, C_FORMAT_HWCN, C_FORMAT_NC1KHKWHWC0, C_FORMAT_BN_WEIGHT,
    C_FORMAT_FILTER_HWCK, C_FORMAT_HASHTABLE_LOOKUP_LOOKUPS, C_FORMAT_HASHTABLE_LOOKUP_KEYS,
    C_FORMAT_HASHTABLE_LOOKUP_VALUE, C_FORMAT_HASHTABLE_LOOKUP_OUTPUT, C_FORMAT_HASHTABLE_LOOKUP_HITS,
    C_FORMAT_C1HWNCoC0, C_FORMAT_MD, C_FORMAT_NDHWC, C_FORMAT_FRACTAL_ZZ, C_FORMAT_FRACTAL_NZ, C_FORMAT_NCDHW,
    C_FORMAT_DHWCN, C_FORMAT_NDC1HWC0, C_FORMAT_FRACTAL_Z_3D, C_FORMAT_CN, C_FORMAT_NC, C_FORMAT_DHWNC,
    C_FORMAT_FRACTAL_Z_3D_TRANSPOSE, C_FORMAT_FRACTAL_ZN_LSTM, C_FORMAT_FRACTAL_Z_G, C_FORMAT_RESERVED, C_FORMAT_ALL,
    C_FORMAT_NULL, C_FORMAT_ND_RNN_BIAS, C_FORMAT_FRACTAL_ZN_RNN, C_FORMAT_NYUV, C_FORMAT_NYUV_A, C_FORMAT_NCL,
    C_FORMAT_FRACTAL_Z_WINO, C_FORMAT_C1HWC0, C_FORMAT_FRACTAL_NZ_C0_16, C_FORMAT_FRACTAL_NZ_C0_32,
    C_FORMAT_FRACTAL_NZ_C0_2, C_FORMAT_FRACTAL_NZ_C0_4, C_FORMAT_FRACTAL_NZ_C0_8,
};
// clang-format on

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

// Whatever type or format that operand of an operator has.
#define ASCENDC_TPL_INPUT(index) (100000000 + (index))
#define ASCENDC_TPL_OUTPUT(index) (900000000 + (index))

inline constexpr uint64_t INVALID_TILING_KEY = UINT64_MAX;

namespace fractile::detail {

struct KeyField {
    const char* name; // null for a choice that is no part of the key
    uint32_t bits;
    bool isCounted; // its values start with a mode, and the key holds a value's place among them
    std::vector<uint64_t> values;
};

using KeyFields = std::vector<KeyField>;

template <class... Values>
std::vector<uint64_t> KeyValues(Values... values)
{
    return {static_cast<uint64_t>(values)...};
}

// The first field takes the lowest bits. Values that no selection allows give an error and INVALID_TILING_KEY.
uint64_t EncodeTilingKey(const KeyFields& declared, const std::vector<KeyFields>& selections,
                         const std::vector<uint64_t>& values);

} // namespace fractile::detail

#define FRACTILE_KEY_FIELD(name, bits, isCounted, ...)                                                                 \
    ::fractile::detail::KeyField { name, bits, isCounted, ::fractile::detail::KeyValues(__VA_ARGS__) }

#define ASCENDC_TPL_DTYPE_DECL(name, ...) FRACTILE_KEY_FIELD(#name, 8, false, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) FRACTILE_KEY_FIELD(#name, 8, false, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_DECL(name, ...) FRACTILE_KEY_FIELD(#name, 8, false, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) FRACTILE_KEY_FIELD(#name, 8, false, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(name, ...) FRACTILE_KEY_FIELD(#name, 1, false, __VA_ARGS__)
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) FRACTILE_KEY_FIELD(#name, bits, true, __VA_ARGS__)
#define ASCENDC_TPL_ARGS_DECL(operatorName, ...)                                                                       \
    static const ::fractile::detail::KeyFields g_tilingDeclareParams = {__VA_ARGS__}

#define ASCENDC_TPL_DTYPE_SEL(name, ...) FRACTILE_KEY_FIELD(#name, 0, false, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_SEL(name, ...) FRACTILE_KEY_FIELD(#name, 0, false, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_SEL(name, ...) FRACTILE_KEY_FIELD(#name, 0, false, __VA_ARGS__)
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(name, ...) FRACTILE_KEY_FIELD(#name, 0, false, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL(name, ...) FRACTILE_KEY_FIELD(#name, 0, false, __VA_ARGS__)
#define ASCENDC_TPL_UINT_SEL(name, ...) FRACTILE_KEY_FIELD(#name, 0, true, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) FRACTILE_KEY_FIELD(nullptr, 0, false, __VA_ARGS__)
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) FRACTILE_KEY_FIELD(nullptr, 0, false, __VA_ARGS__)
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) FRACTILE_KEY_FIELD(nullptr, 0, false, 0)
#define ASCENDC_TPL_ARGS_SEL(...)                                                                                      \
    ::fractile::detail::KeyFields { __VA_ARGS__ }
#define ASCENDC_TPL_SEL(...)                                                                                           \
    static const std::vector<::fractile::detail::KeyFields> g_tilingSelectParams = {__VA_ARGS__}

#define GET_TPL_TILING_KEY(...)                                                                                        \
    ::fractile::detail::EncodeTilingKey(g_tilingDeclareParams, g_tilingSelectParams,                                   \
                                        ::fractile::detail::KeyValues(__VA_ARGS__))
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

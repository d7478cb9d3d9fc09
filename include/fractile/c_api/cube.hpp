// The C API's matrix products, the copies out of L0C, and their modes.
#pragma once

#include <fractile/arch/cube_types.hpp>
#include <fractile/c_api/define.hpp>
#include <fractile/c_api/types.hpp>
#include <fractile/ops/modes.hpp>

namespace fractile::c_api {

struct Product {
    int64_t m, k, n, unitFlag;
    bool chipOption; // k_direction_align on 2201, and disable_gemv on 3510
    bool fromBiasTable, fromZero;
    bool scaled = false;
    bool offsetsWeights = false;
    bool sparse = false;
};

struct CopyOut {
    int64_t n, m, dstStride, srcStride, unitFlag, mode, relu;
    bool channelSplit, toNd;
    bool toDn = false;
    int64_t split = 0;
    bool secondVectorCore = false;
};

// The steps that follow the conversion and its ReLU. Fractile's device has none of them.
struct LaterSteps {
    int64_t clip, mode, relu, clipAgain, elementwise, dequantise, padC0, broadcast;
};

struct QuantAddresses {
    uint64_t relu = 0; // both count 128 bytes of the fixpipe buffer
    uint64_t quant = 0;
    bool unitFlag = false;
};

template <uint32_t version, bool scaled, class Sum, class Left, class Right>
inline constexpr bool
    kMultiplies = CanMultiply(ArchitectureOf(version), kDataTypeOf<Left>, kDataTypeOf<Right>, scaled) &&
                  kDataTypeOf<Sum> == AccumulatorOf(kDataTypeOf<Left>) && !std::is_same_v<Left, int4b_t>;

FRACTILE_KEEP_CALL_SITE void SetHf32Rounding(const char* call, int64_t mode);
FRACTILE_KEEP_CALL_SITE void SetHiFloat8Mode(bool enable);
FRACTILE_KEEP_CALL_SITE void SetSumMatrices(const char* call, int64_t count, int64_t srcStride, int64_t dstStride);
FRACTILE_KEEP_CALL_SITE void SetSumRowStride(uint64_t config);
FRACTILE_KEEP_CALL_SITE void SetQuantScalar(uint64_t parameter);
FRACTILE_KEEP_CALL_SITE void SetQuantAddresses(const QuantAddresses& addresses);
QuantAddresses CurrentQuantAddresses();

namespace on_cube {

FRACTILE_KEEP_CALL_SITE void Multiply(const char* call, Pointer c, Pointer a, Pointer b, const Product& product);

// If dst is void, the mode chooses its type.
FRACTILE_KEEP_CALL_SITE void CopySums(const char* call, Space to, Pointer dst, Pointer src, const CopyOut& request,
                                      const LaterSteps& later = {}, CacheHint hint = 0);

} // namespace on_cube
} // namespace fractile::c_api

// clang-format off
#define FRACTILE_C_SIZES int64_t left_height, int64_t n_dim, int64_t right_width
#define FRACTILE_C_PLAIN                                                                                               \
    FRACTILE_C_SIZES, int64_t unit_flag, bool chip_option, bool c_matrix_source, bool c_matrix_init_val
#define FRACTILE_C_OFFSETS                                                                                             \
    FRACTILE_C_SIZES, int64_t /*feat_offset*/, int64_t /*smask_offset*/, int64_t unit_flag, bool chip_option,          \
    bool is_weight_offset, bool c_matrix_source, bool c_matrix_init_val
#define FRACTILE_C_MULTIPLY(scaled, offsets)                                                                           \
    c::on_cube::Multiply(call, c_matrix, a_matrix, b_matrix, {left_height, n_dim, right_width, unit_flag, chip_option, \
                                                              c_matrix_source, c_matrix_init_val, scaled, offsets})
#define FRACTILE_C_PRODUCT(name, chips, scaled, rule, parameters, offsets)                                             \
    FRACTILE_C_WITH_SYNC(GENERIC, name, chips, (, class Sum, class Left, class Right),                                 \
        (c::kMultiplies<version, scaled, Sum, Left, Right>), rule,                                                     \
        (Sum* c_matrix, const Left* a_matrix, const Right* b_matrix, FRACTILE_C_LIST parameters),                      \
        FRACTILE_C_MULTIPLY(scaled, offsets))
#define FRACTILE_C_RULE                                                                                                \
    "int8_t matrices sum into int32_t, and half, bfloat16_t or float ones into float, as do fp8 and hifloat8_t on 3510"

FRACTILE_C_PRODUCT(asc_mmad,    OnBoth, false, FRACTILE_C_RULE, (FRACTILE_C_PLAIN), false)
FRACTILE_C_PRODUCT(asc_mmad,    On2201, false, FRACTILE_C_RULE, (FRACTILE_C_OFFSETS), is_weight_offset)
FRACTILE_C_PRODUCT(asc_mmad_mx, On3510, true, "both matrices must hold fp8 or both fp4, and they sum into float",
                   (FRACTILE_C_PLAIN), false)
FRACTILE_C_WITH_SYNC(CALL, asc_mmad_s4, On2201,
    (int32_t* c_matrix, const int4b_t* a_matrix, const int4b_t* b_matrix, FRACTILE_C_PLAIN), FRACTILE_C_MULTIPLY(false, false))
FRACTILE_C_WITH_SYNC(CALL, asc_mmad_s4, On2201,
    (int32_t* c_matrix, const int4b_t* a_matrix, const int4b_t* b_matrix, FRACTILE_C_OFFSETS),
    FRACTILE_C_MULTIPLY(false, is_weight_offset))
FRACTILE_C_WITH_SYNC(CALL, asc_mmad_sparse, On2201,
    (int32_t* c_matrix, const int8_t* a_matrix, const int8_t* b_matrix, FRACTILE_C_SIZES, int64_t unit_flag,
     bool c_matrix_source, bool c_matrix_init_val),
    c::on_cube::Multiply(call, c_matrix, a_matrix, b_matrix, {left_height, n_dim, right_width, unit_flag, false,
                                                              c_matrix_source, c_matrix_init_val, false, false, true}))
#undef FRACTILE_C_RULE
#undef FRACTILE_C_PRODUCT
#undef FRACTILE_C_MULTIPLY
#undef FRACTILE_C_OFFSETS
#undef FRACTILE_C_PLAIN
#undef FRACTILE_C_SIZES

FRACTILE_C_CALL(asc_enable_hf32,       OnBoth, (), AscendC::SetHF32Mode(true))
FRACTILE_C_CALL(asc_set_fp32_mode,     OnBoth, (), AscendC::SetHF32Mode(false))
FRACTILE_C_CALL(asc_enable_hf32_trans, OnBoth, (int64_t mode), c::SetHf32Rounding(call, mode))
FRACTILE_C_CALL(asc_enable_hif8,       On3510, (), c::SetHiFloat8Mode(true))
FRACTILE_C_CALL(asc_enable_fp8,        On3510, (), c::SetHiFloat8Mode(false))
FRACTILE_C_CALL(asc_set_mmad_direction_m, OnBoth, (), AscendC::SetMMColumnMajor())
FRACTILE_C_CALL(asc_set_mmad_direction_n, OnBoth, (), AscendC::SetMMRowMajor())

#define FRACTILE_C_COPY_OUT(name, chips, parameters, ...)                                                              \
    FRACTILE_C_WITH_SYNC(GENERIC, name, chips, (, class Sum), (c::is_one_of_v<Sum, float, int32_t>),                      \
        "src must hold float or int32_t",                                                                              \
        (fractile::c_api::Pointer dst, const Sum* src, int64_t n_size, int64_t m_size, int64_t dst_stride,             \
         int64_t src_stride, FRACTILE_C_LIST parameters), c::on_cube::CopySums(call, __VA_ARGS__))
#define FRACTILE_C_STEPS int64_t unit_flag, int64_t quant_pre, int64_t relu_pre, bool channel_split, bool nz2nd_en
#define FRACTILE_C_STEP_VALUES n_size, m_size, dst_stride, src_stride, unit_flag, quant_pre, relu_pre, channel_split, nz2nd_en
#define FRACTILE_C_LATER                                                                                               \
    int64_t quant_post, int64_t relu_post, bool clip_relu_post, int64_t eltwise_op, int64_t eltwise_antq_en, bool c0_pad_en
#define FRACTILE_C_LATER_VALUES clip_relu_pre, quant_post, relu_post, clip_relu_post, eltwise_op, eltwise_antq_en, c0_pad_en

FRACTILE_C_COPY_OUT(asc_copy_l0c2gm, On2201, (FRACTILE_C_STEPS), fractile::Space::GM, dst, src, {FRACTILE_C_STEP_VALUES})
FRACTILE_C_COPY_OUT(asc_copy_l0c2l1, On2201, (FRACTILE_C_STEPS), fractile::Space::L1, dst, src, {FRACTILE_C_STEP_VALUES})
FRACTILE_C_COPY_OUT(asc_copy_l0c2l1, On3510, (int64_t clip_relu_pre, FRACTILE_C_STEPS, FRACTILE_C_LATER),
    fractile::Space::L1, dst, src, {FRACTILE_C_STEP_VALUES}, {FRACTILE_C_LATER_VALUES, false})

#define FRACTILE_C_CACHED(name, to)                                                                                    \
    FRACTILE_C_COPY_OUT(name, On3510,                                                                                  \
        (fractile::c_api::CacheHint l2_cache_ctl, int64_t clip_relu_pre, FRACTILE_C_STEPS, FRACTILE_C_LATER,           \
         bool broadcast_en, bool nz2dn_en),                                                                            \
        fractile::Space::to, dst, src, {FRACTILE_C_STEP_VALUES, nz2dn_en}, {FRACTILE_C_LATER_VALUES, broadcast_en},    \
        l2_cache_ctl)
FRACTILE_C_CACHED(asc_copy_l0c2gm, GM)
FRACTILE_C_CACHED(asc_copy_l0c2l1, L1)
FRACTILE_C_COPY_OUT(asc_copy_l0c2ub, On3510,
    (int64_t dual_dst_ctl, bool sub_blockid, int64_t clip_relu_pre, FRACTILE_C_STEPS, FRACTILE_C_LATER,
     bool broadcast_en, bool nz2dn_en),
    fractile::Space::UB, dst, src, {FRACTILE_C_STEP_VALUES, nz2dn_en, dual_dst_ctl, sub_blockid},
    {FRACTILE_C_LATER_VALUES, broadcast_en})
#undef FRACTILE_C_CACHED
#undef FRACTILE_C_LATER_VALUES
#undef FRACTILE_C_LATER
#undef FRACTILE_C_STEP_VALUES
#undef FRACTILE_C_STEPS
#undef FRACTILE_C_COPY_OUT

FRACTILE_C_CALL(asc_set_l0c_copy_params, On2201, (int64_t nd_num, int64_t src_nd_stride, int64_t dst_nd_stride),
    c::SetSumMatrices(call, nd_num, src_nd_stride, dst_nd_stride))
FRACTILE_C_CALL(asc_set_l0c2gm_nz2nd, On3510, (int64_t nd_num, int64_t src_nd_stride, int64_t dst_nd_stride),
    c::SetSumMatrices(call, nd_num, src_nd_stride, dst_nd_stride))
FRACTILE_C_CALL(asc_set_l0c2gm_channel_para, On3510, (uint64_t config), c::SetSumRowStride(config))
FRACTILE_C_CALL(asc_set_l0c_copy_prequant, OnBoth, (uint64_t config), c::SetQuantScalar(config))
FRACTILE_C_CALL(asc_set_l0c2gm_config, OnBoth, (uint64_t relu_pre, uint64_t quant_pre, bool enable_unit_flag),
    c::SetQuantAddresses({relu_pre, quant_pre, enable_unit_flag}))

FRACTILE_C_VALUE(uint64_t, asc_get_l0c2gm_relu,     On2201, (), c::CurrentQuantAddresses().relu)
FRACTILE_C_VALUE(uint64_t, asc_get_l0c2gm_prequant, On2201, (), c::CurrentQuantAddresses().quant)
FRACTILE_C_VALUE(uint64_t, asc_get_l0c2gm_unitflag, On2201, (), c::CurrentQuantAddresses().unitFlag)

// Only a leaky ReLU or a second conversion reads these, and a copy that asks for one is refused.
FRACTILE_C_TYPED(asc_set_l0c2gm_lrelu_alpha, OnBoth, (half, float), (T /*config*/), )
FRACTILE_C_CALL(asc_set_l0c2gm_relu_alpha, On3510, (uint64_t /*config*/), )
FRACTILE_C_CALL(asc_set_l0c2gm_quant_post, On3510, (uint64_t /*config*/), )
// clang-format on

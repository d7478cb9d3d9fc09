// The C API's enums, and its unions: each is a 64-bit register, whole or by fields.
#pragma once

#include <cstdint>

#include <fractile/arch/quant_mode.hpp>

enum class asc_load_l2_cache_mode : uint8_t {
    NORMAL_FIRST_VICTIM,
    NORMAL_LAST_VICTIM,
    NORMAL_PERSISTENT,
    NOTALLOC_KEEP = 4,
    NOTALLOC_CLEAN,
    NOTALLOC_DROP,
};

enum class asc_store_l2_cache_mode : uint8_t {
    NORMAL_FIRST_VICTIM,
    NORMAL_LAST_VICTIM,
    NORMAL_PERSISTENT,
    NOTALLOC_CLEAN = 4,
};

// A second conversion in a copy out of L0C. Only NoConv is supported, and only its number is published.
// clang-format off
enum QuantMode_post : uint8_t {
    NoConv, QS162B8_POST, VQS162B8_POST, QF162B8_POST, VQF162B8_POST, QS162S4_POST, VQS162S4_POST, QF162S4_POST,
    VQF162S4_POST, QS162S16_POST, VQS162S16_POST, QF162S16_POST, VQF162S16_POST,
};
// clang-format on

inline constexpr uint64_t ASC_FILL_VALUE_DEFAULT_VALUE = 0;
inline constexpr uint64_t ASC_STORE_ATOMIC_DEFAULT_VALUE = 0;
inline constexpr uint64_t ASC_DEFAULT_SET_L0C_COPY_PARAMS_CONFIG_VALUE = 0;
inline constexpr uint64_t ASC_DEFAULT_LOAD3D_V2_CONFIG_VALUE = uint64_t{1} << 16; // one repeat
inline constexpr uint64_t ASC_DEFAULT_NDIM_PAD_COUNT_CONFIG_VALUE = 0;
inline constexpr uint64_t ASC_DEFAULT_L13D_FMATRIX_CONFIG_VALUE = 0;

// A block is 32 bytes in L1, and a fractal in L0A and L0B.
union asc_fill_value_config {
    uint64_t config = ASC_FILL_VALUE_DEFAULT_VALUE;
    __extension__ struct {
        uint64_t repeat : 15, reserved1 : 1, blk_num : 15, reserved2 : 1, dst_gap : 15, reserved3 : 17;
    };
};

union asc_store_atomic_config {
    uint64_t config = ASC_STORE_ATOMIC_DEFAULT_VALUE;
    __extension__ struct {
        uint64_t atomic_type : 3, atomic_op : 2, reserved1 : 59;
    };
};

union asc_set_l0c_copy_params_config {
    uint64_t config = ASC_DEFAULT_SET_L0C_COPY_PARAMS_CONFIG_VALUE;
    __extension__ struct {
        uint64_t nd_num : 16, src_nd_stride : 16, dst_nd_stride : 16;
    };
};

union asc_load3d_v2_config {
    uint64_t config = ASC_DEFAULT_LOAD3D_V2_CONFIG_VALUE;
    __extension__ struct {
        uint64_t rpt_stride : 16, rpt_time : 8, rpt_mode : 1, reserved2 : 39;
    };
};

// The elements to add on the left and on the right of loops 1 to 4.
union asc_ndim_pad_count_config {
    uint64_t config = ASC_DEFAULT_NDIM_PAD_COUNT_CONFIG_VALUE;
    __extension__ struct {
        uint8_t loop1_lp_count, loop1_rp_count, loop2_lp_count, loop2_rp_count;
        uint8_t loop3_lp_count, loop3_rp_count, loop4_lp_count, loop4_rp_count;
    };
};

union asc_l13d_fmatrix_config {
    uint64_t config = ASC_DEFAULT_L13D_FMATRIX_CONFIG_VALUE;
    __extension__ struct {
        uint16_t l1_height, l1_width;
        uint8_t padding_left_size, padding_right_size, padding_top_size, padding_bottom_size;
    };
};

inline constexpr asc_fill_value_config ASC_FILL_VALUE_DEFAULT_CFG{};
inline constexpr asc_store_atomic_config ASC_STORE_ATOMIC_DEFAULT_CFG{};
inline constexpr asc_set_l0c_copy_params_config ASC_DEFAULT_SET_L0C_COPY_PARAMS_CFG{};
inline constexpr asc_load3d_v2_config ASC_DEFAULT_LOAD3D_V2_CONFIG{};
inline constexpr asc_ndim_pad_count_config ASC_DEFAULT_NDIM_PAD_COUNT_CONFIG{};
inline constexpr asc_l13d_fmatrix_config ASC_DEFAULT_L13D_FMATRIX_CONFIG{};

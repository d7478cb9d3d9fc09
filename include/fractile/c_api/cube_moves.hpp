// The C API's moves of a cube core that keep the order of their bytes, those from GM to NZ, and fills.
#pragma once

#include <fractile/c_api/atom_moves.hpp>
#include <fractile/c_api/types.hpp>
#include <fractile/classic/intrinsics.hpp>

namespace fractile::c_api {

// Strides with NZ in their names count 32 bytes, and the rest elements.
struct NdMatrices {
    int64_t count, rows, columns, srcMatrixStride, srcRowStride, nzStripStride, nzRowStride, dstMatrixStride;
};

// Strides count bytes. The number of matrices and the destination's strides come from asc_set_gm2l1_nz_para.
struct SourceMatrices {
    bool columnMajor;
    int64_t lineStride, rows, columns, matrixStride;
    bool smallC0;
};

FRACTILE_KEEP_CALL_SITE void SetNzDestination(uint64_t config);
FRACTILE_KEEP_CALL_SITE void SetL1PadValue(uint32_t bits);

namespace on_cube {

// `size` counts bytes.
FRACTILE_KEEP_CALL_SITE void CopyBytes(const char* call, Space to, uint64_t dst, Space from, const void* src,
                                       int64_t size);
FRACTILE_KEEP_CALL_SITE void CopyGapped(const char* call, Space to, const void* dst, Space from, const void* src,
                                        const Bursts& bursts, bool secondVectorCore = false);
FRACTILE_KEEP_CALL_SITE void LoadBias(const char* call, uint64_t dst, Pointer src, int64_t widens,
                                      const Bursts& bursts);

// Modes 1 to 5 pad 1, 2, 4, 8 or 16 bytes to a block of 32, and 6 to 8 keep 4, 8 or 16 bytes of each block.
FRACTILE_KEEP_CALL_SITE void FetchBlocks(const char* call, const void* dst, const void* src, const Bursts& bursts,
                                         int64_t mode);
FRACTILE_KEEP_CALL_SITE void FetchBytesAsBlocks(const char* call, const void* dst, const void* src, int64_t size,
                                                int64_t mode);
FRACTILE_KEEP_CALL_SITE void FetchPitched(const char* call, Pointer dst, const void* src, const Bursts& bursts,
                                          const Pads& pads, CacheHint hint);
FRACTILE_KEEP_CALL_SITE void FetchToNz(const char* call, Pointer dst, const void* src, const NdMatrices& matrices);
FRACTILE_KEEP_CALL_SITE void FetchToNz(const char* call, Pointer dst, const void* src, const SourceMatrices& matrices,
                                       CacheHint hint);

} // namespace on_cube
} // namespace fractile::c_api

// clang-format off
#define FRACTILE_C_GAPS int64_t n_burst, int64_t len_burst, int64_t src_gap, int64_t dst_gap

// GM to L1.
FRACTILE_C_WITH_SYNC(CALL, asc_copy_gm2l1, On2201, (void* dst, const void* src, int64_t size),
    c::on_cube::FetchBytesAsBlocks(call, dst, src, size, 0))
FRACTILE_C_CALL(asc_copy_gm2l1, On2201, (void* dst, const void* src, FRACTILE_C_GAPS),
    c::on_cube::FetchBlocks(call, dst, src, {n_burst, len_burst, src_gap, dst_gap}, 0))

#define FRACTILE_C_PAD_MODE(mode)                                                                                      \
    FRACTILE_C_WITH_SYNC(CALL, asc_copy_gm2l1_pad##mode, On2201, (void* dst, const void* src, int64_t size),           \
        c::on_cube::FetchBytesAsBlocks(call, dst, src, size, mode))                                                    \
    FRACTILE_C_CALL(asc_copy_gm2l1_pad##mode, On2201, (void* dst, const void* src, FRACTILE_C_GAPS),                   \
        c::on_cube::FetchBlocks(call, dst, src, {n_burst, len_burst, src_gap, dst_gap}, mode))
FRACTILE_C_PAD_MODE(1) FRACTILE_C_PAD_MODE(2) FRACTILE_C_PAD_MODE(3) FRACTILE_C_PAD_MODE(4)
FRACTILE_C_PAD_MODE(5) FRACTILE_C_PAD_MODE(6) FRACTILE_C_PAD_MODE(7) FRACTILE_C_PAD_MODE(8)
#undef FRACTILE_C_PAD_MODE

FRACTILE_C_WITH_SYNC(CALL, asc_copy_gm2l1, On3510,
    (void* dst, const void* src, int64_t n_burst, int64_t len_burst, int64_t pad_func_mode, int64_t src_stride,
     int64_t dst_stride),
    c::on_cube::FetchBlocks(call, dst, src, {n_burst, len_burst, src_stride, dst_stride}, pad_func_mode))

FRACTILE_C_CALL(asc_set_gm2l1_pad, On3510, (uint32_t pad_val), c::SetL1PadValue(pad_val))
FRACTILE_C_WITH_SYNC(TYPED, asc_copy_gm2l1_align, On3510, (FRACTILE_C_NUMBERS, hifloat8_t),
    (T* dst, const T* src, int64_t n_burst, int64_t len_burst, int64_t left_padding_count, int64_t right_padding_count,
     bool data_select_bit, fractile::c_api::CacheHint l2_cache_ctl, int64_t burst_src_stride, int64_t burst_dst_stride),
    c::on_cube::FetchPitched(call, dst, src, {n_burst, len_burst, burst_src_stride, burst_dst_stride},
                             {left_padding_count, right_padding_count, data_select_bit}, l2_cache_ctl))

FRACTILE_C_WITH_SYNC(TYPED, asc_copy_gm2l1_nd2nz, On2201,
    (int8_t, uint8_t, int16_t, int32_t, uint32_t, half, bfloat16_t, float),
    (T* dst, const T* src, int64_t nd_num, int64_t n_value, int64_t d_value, int64_t src_nd_matrix_stride,
     int64_t src_d_value, int64_t dst_nz_c0_stride, int64_t dst_nz_n_stride, int64_t dst_nz_matrix_stride),
    c::on_cube::FetchToNz(call, dst, src, {nd_num, n_value, d_value, src_nd_matrix_stride, src_d_value,
                                           dst_nz_c0_stride, dst_nz_n_stride, dst_nz_matrix_stride}))

FRACTILE_C_CALL(asc_set_gm2l1_nz_para, On3510, (uint64_t config), c::SetNzDestination(config))
#define FRACTILE_C_TO_NZ(name, columnMajor)                                                                            \
    FRACTILE_C_WITH_SYNC(TYPED, name, On3510, (FRACTILE_C_NUMBERS, FRACTILE_C_BYTE_FLOATS),                            \
        (T* dst, const T* src, int64_t loop1_src_stride, fractile::c_api::CacheHint l2_cache_ctl, int64_t n_value,     \
         int64_t d_value, int64_t loop4_src_stride, bool smallc0_en),                                                  \
        c::on_cube::FetchToNz(call, dst, src,                                                                          \
                              {columnMajor, loop1_src_stride, n_value, d_value, loop4_src_stride, smallc0_en},         \
                              l2_cache_ctl))
FRACTILE_C_TO_NZ(asc_copy_gm2l1_nd2nz, false)
FRACTILE_C_TO_NZ(asc_copy_gm2l1_dn2nz, true)
#undef FRACTILE_C_TO_NZ

FRACTILE_C_WITH_SYNC(TYPED, asc_load_image_to_cbuf, On2201, (half, int8_t),
    (T* /*dst*/, int64_t /*hor_size*/, int64_t /*ver_size*/, int64_t /*hor_start_pos*/, int64_t /*ver_start_pos*/,
     int64_t /*src_hor_size*/, int64_t /*top*/, int64_t /*bottom*/, int64_t /*left*/, int64_t /*right*/),
    c::Refuse(call, "image preprocessing is not supported; prepare the image on the host, and use asc_copy_gm2l1"))

// Out of L1.
FRACTILE_C_WITH_SYNC(CALL, asc_copy_l12gm, On2201, (void* dst, const void* src, FRACTILE_C_GAPS),
    c::on_cube::CopyGapped(call, fractile::Space::GM, dst, fractile::Space::L1, src, {n_burst, len_burst, src_gap, dst_gap}))
FRACTILE_C_WITH_SYNC(CALL, asc_copy_l12ub, On3510, (void* dst, const void* src, bool sub_blockid, FRACTILE_C_GAPS),
    c::on_cube::CopyGapped(call, fractile::Space::UB, dst, fractile::Space::L1, src, {n_burst, len_burst, src_gap, dst_gap},
                           sub_blockid))
FRACTILE_C_WITH_SYNC(GENERIC, asc_copy_l12l0c, On2201, (, class Dst, class Src),
    (std::is_same_v<Dst, Src> && c::is_one_of_v<Src, half, bfloat16_t, float, int32_t, uint32_t>),
    "both must hold half, bfloat16_t, float, int32_t or uint32_t; the forms that narrow float are not supported",
    (Dst* dst, const Src* src, FRACTILE_C_GAPS),
    c::on_cube::CopyGapped(call, fractile::Space::L0C, dst, fractile::Space::L1, src, {n_burst, len_burst, src_gap, dst_gap}))

FRACTILE_C_CALL(asc_copy_l12fb, OnBoth, (void* dst, const void* src, FRACTILE_C_GAPS),
    c::on_cube::CopyGapped(call, fractile::Space::FixBuffer, dst, fractile::Space::L1, src,
                           {n_burst, len_burst, src_gap, dst_gap}))
FRACTILE_C_WITH_SYNC(CALL, asc_copy_l12fb, OnBoth, (void* dst, const void* src, int64_t size),
    c::on_cube::CopyBytes(call, fractile::Space::FixBuffer, reinterpret_cast<uintptr_t>(dst), fractile::Space::L1, src, size))

FRACTILE_C_CALL(asc_copy_l12bt, OnBoth, (uint64_t dst, fractile::c_api::Pointer src, int64_t conv_control, FRACTILE_C_GAPS),
    c::on_cube::LoadBias(call, dst, src, conv_control, {n_burst, len_burst, src_gap, dst_gap}))
FRACTILE_C_WITH_SYNC(CALL, asc_copy_l12bt, OnBoth, (uint64_t dst, const void* src, int64_t size),
    c::on_cube::CopyBytes(call, fractile::Space::Bias, dst, fractile::Space::L1, src, size))
#undef FRACTILE_C_GAPS

// The bits of `value` are repeated, whatever dst holds.
#define FRACTILE_C_FILL(name, chips, space)                                                                            \
    FRACTILE_C_WITH_SYNC(GENERIC, name, chips, (, class T, class Value),                                               \
        (c::is_one_of_v<T, int16_t, uint16_t, int32_t, uint32_t, half, bfloat16_t, float> &&                              \
         (std::is_integral_v<Value> || c::is_one_of_v<Value, half, bfloat16_t>)),                                         \
        "dst must hold numbers of 16 or 32 bits, and value must be a half, a bfloat16_t or the 32 bits to repeat",     \
        (T* dst, Value value, const asc_fill_value_config& config),                                                    \
        fractile::classic::FillWith(call, fractile::Space::space, dst, config.config, value))
FRACTILE_C_FILL(asc_fill_l1,  OnBoth, L1)
FRACTILE_C_FILL(asc_fill_l0a, On2201, L0A)
FRACTILE_C_FILL(asc_fill_l0b, On2201, L0B)
#undef FRACTILE_C_FILL
    // clang-format on

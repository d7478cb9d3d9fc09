// The C API's loads of whole fractals: plain, transposed, and as the patches of a convolution.
#pragma once

#include <fractile/c_api/built_ins.hpp>
#include <fractile/c_api/define.hpp>
#include <fractile/c_api/types.hpp>
#include <fractile/ops/scalar_bits.hpp>

namespace fractile::c_api {

// Everything counts fractals.
struct FractalRun {
    int64_t first, repeat, srcStride, dstGap;
};

struct Patches {
    int64_t k, m, kStart, mStart, strideW, strideH, filterW, filterH, dilationW, dilationH;
    bool wideFilter, tallFilter, transpose, ofRightMatrix;
    int64_t channels;
};

FRACTILE_KEEP_CALL_SITE void SetImage(const char* call, const asc_l13d_fmatrix_config& config, bool ofRightMatrix);
FRACTILE_KEEP_CALL_SITE void SetImagePadValue(const char* call, uint64_t config);
FRACTILE_KEEP_CALL_SITE void SetImageRepeats(const char* call, const asc_load3d_v2_config& config);
FRACTILE_KEEP_CALL_SITE void SetImageBoundary(const char* call, int64_t bytes);

template <class T>
inline constexpr bool kLoadsAsFractals = is_one_of_v<T, int8_t, uint8_t, int32_t, uint32_t, half, bfloat16_t, float>;

namespace on_cube {

FRACTILE_KEEP_CALL_SITE void LoadFractals(const char* call, Space to, Pointer dst, Space from, const void* src,
                                          const FractalRun& run);
FRACTILE_KEEP_CALL_SITE void FetchMatrix(const char* call, const void* dst, const void* src,
                                         const FractalMatrix& matrix, int64_t decompression, CacheHint hint);

// The call's seventh and eighth arguments are enable_addr_decrement and dst_frac_gap on 2201, but dst_frac_gap and
// src_frac_gap on 3510.
FRACTILE_KEEP_CALL_SITE void LoadSquares(const char* call, Space to, Pointer dst, const void* src,
                                         const FractalRun& run, int64_t seventh, int64_t eighth);
FRACTILE_KEEP_CALL_SITE void LoadSparse(const char* call, Pointer dst, const void* src, const void* indices,
                                        int64_t first, int64_t repeat);
FRACTILE_KEEP_CALL_SITE void LoadPatches(const char* call, Space to, Pointer dst, Pointer src, const Patches& patches);

} // namespace on_cube
} // namespace fractile::c_api

// clang-format off
#define FRACTILE_C_RUN int64_t first, int64_t repeat, int64_t src_stride, int64_t dst_gap
#define FRACTILE_C_FRACTAL_TYPES int8_t, uint8_t, int32_t, uint32_t, half, bfloat16_t, float
#define FRACTILE_C_NIBBLES int4b_t, fp4x2_e2m1_t, fp4x2_e1m2_t

// The types of the pointers alone tell this form from the one with bursts, which takes void*.
FRACTILE_C_WITH_SYNC(GENERIC, asc_copy_gm2l1, On2201,
    (, class T, std::enable_if_t<fractile::c_api::kLoadsAsFractals<T>, int> = 0), true, "",
    (T* dst, const T* src, FRACTILE_C_RUN),
    c::on_cube::LoadFractals(call, fractile::Space::L1, dst, fractile::Space::GM, src, {first, repeat, src_stride, dst_gap}))

FRACTILE_C_WITH_SYNC(CALL, asc_copy_gm2l1, On3510,
    (void* dst, const void* src, int64_t m_start_position, int64_t k_start_position, int64_t dst_stride, int64_t m_step,
     int64_t k_step, int64_t decomp_mode, fractile::c_api::CacheHint l2_cache_ctl),
    c::on_cube::FetchMatrix(call, dst, src, {m_start_position, k_start_position, m_step, k_step, 0, dst_stride, false},
                            decomp_mode, l2_cache_ctl))

#define FRACTILE_C_FRACTALS(name, to, from)                                                                            \
    FRACTILE_C_WITH_SYNC(TYPED, name, On2201, (FRACTILE_C_FRACTAL_TYPES, int4b_t), (T* dst, const T* src, FRACTILE_C_RUN), \
        c::on_cube::LoadFractals(call, fractile::Space::to, dst, fractile::Space::from, src,                           \
                                 {first, repeat, src_stride, dst_gap}))
FRACTILE_C_FRACTALS(asc_copy_gm2l0a, L0A, GM)
FRACTILE_C_FRACTALS(asc_copy_gm2l0b, L0B, GM)
FRACTILE_C_FRACTALS(asc_copy_l12l0a, L0A, L1)
FRACTILE_C_FRACTALS(asc_copy_l12l0b, L0B, L1)
#undef FRACTILE_C_FRACTALS

#define FRACTILE_C_MATRIX(name, to, transpose)                                                                         \
    FRACTILE_C_WITH_SYNC(TYPED, name, On3510, (FRACTILE_C_NUMBERS, FRACTILE_C_BYTE_FLOATS, FRACTILE_C_NIBBLES),        \
        (T* dst, const T* src, int64_t m_start_position, int64_t k_start_position, int64_t m_step, int64_t k_step,     \
         int64_t src_stride, int64_t dst_stride),                                                                      \
        c::on_cube::LoadMatrix(call, fractile::Space::to, dst, src,                                                    \
                               {m_start_position, k_start_position, m_step, k_step, src_stride, dst_stride, transpose}))
FRACTILE_C_MATRIX(asc_copy_l12l0a,           L0A, false)
FRACTILE_C_MATRIX(asc_copy_l12l0b,           L0B, false)
FRACTILE_C_MATRIX(asc_copy_l12l0a_transpose, L0A, true)
FRACTILE_C_MATRIX(asc_copy_l12l0b_transpose, L0B, true)
#undef FRACTILE_C_MATRIX

FRACTILE_C_WITH_SYNC(TYPED, asc_copy_l12l0a_trans, On2201, (FRACTILE_C_FRACTAL_TYPES),
    (T* dst, const T* src, FRACTILE_C_RUN, bool enable_addr_decrement, int64_t dst_frac_gap),
    c::on_cube::LoadSquares(call, fractile::Space::L0A, dst, src, {first, repeat, src_stride, dst_gap},
                            enable_addr_decrement, dst_frac_gap))
FRACTILE_C_WITH_SYNC(GENERIC, asc_copy_l12l0b_trans, OnBoth, (, class T),
    (c::kLoadsAsFractals<T> ||
     (c::Offers(version, c::Chips::On3510) && c::is_one_of_v<T, FRACTILE_C_BYTE_FLOATS, FRACTILE_C_NIBBLES>)),
    "the element type must be one of " FRACTILE_C_TEXT_OF(FRACTILE_C_FRACTAL_TYPES) "; on 3510 also the 8- and 4-bit formats",
    (T* dst, const T* src, FRACTILE_C_RUN, int64_t seventh, int64_t eighth),
    c::on_cube::LoadSquares(call, fractile::Space::L0B, dst, src, {first, repeat, src_stride, dst_gap}, seventh, eighth))

FRACTILE_C_WITH_SYNC(CALL, asc_copy_l12l0b_sparse, On2201,
    (int8_t* dst, const int8_t* src, const int8_t* index, int64_t start_index, int64_t repeat),
    c::on_cube::LoadSparse(call, dst, src, index, start_index, repeat))

#define FRACTILE_C_PATCHES(name, to)                                                                                   \
    FRACTILE_C_WITH_SYNC(TYPED, name, OnBoth, (FRACTILE_C_NUMBERS, FRACTILE_C_BYTE_FLOATS, int4b_t),                   \
        (T* dst, const T* src, int64_t k_extension, int64_t m_extension, int64_t k_start_pt, int64_t m_start_pt,       \
         int64_t stride_w, int64_t stride_h, int64_t filter_w, int64_t filter_h, int64_t dilation_filter_w,            \
         int64_t dilation_filter_h, bool filter_size_w, bool filter_size_h, bool transpose, bool f_matrix_ctrl,        \
         int64_t channel_size),                                                                                        \
        c::on_cube::LoadPatches(call, fractile::Space::to, dst, src,                                                   \
                                {k_extension, m_extension, k_start_pt, m_start_pt, stride_w, stride_h, filter_w,       \
                                 filter_h, dilation_filter_w, dilation_filter_h, filter_size_w, filter_size_h,         \
                                 transpose, f_matrix_ctrl, channel_size}))
FRACTILE_C_PATCHES(asc_copy_l12l0a, L0A)
FRACTILE_C_PATCHES(asc_copy_l12l0b, L0B)
#undef FRACTILE_C_PATCHES
#undef FRACTILE_C_NIBBLES
#undef FRACTILE_C_FRACTAL_TYPES
#undef FRACTILE_C_RUN

FRACTILE_C_CALL(asc_set_l13d_fmatrix, OnBoth, (const asc_l13d_fmatrix_config& config), c::SetImage(call, config, false))
FRACTILE_C_CALL(asc_set_l13d_fmatrix_b, OnBoth, (const asc_l13d_fmatrix_config& config), c::SetImage(call, config, true))
FRACTILE_C_CALL(asc_set_l13d_rpt, OnBoth, (const asc_load3d_v2_config& config), c::SetImageRepeats(call, config))
FRACTILE_C_CALL(asc_set_l13d_size, On2201, (int64_t value), c::SetImageBoundary(call, value))
FRACTILE_C_TYPED(asc_set_l13d_padding, OnBoth, (uint64_t, half, int16_t, uint16_t), (T config),
    c::SetImagePadValue(call, fractile::detail::ScalarBits(config)))

// On 3510 a load with f_matrix_ctrl would read these. Their fields are not published, so such a load is refused.
FRACTILE_C_CALL(asc_set_l3d_rpt_b, On3510, (uint64_t /*config*/), )
FRACTILE_C_CALL(asc_set_l12l0_padding_val, On3510, (uint64_t /*config*/), )
// clang-format on

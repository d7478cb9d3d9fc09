// The few moves of the C API that kernels call in copy atoms of their own. The C++ APIs' headers declare these too.
#pragma once

#include <fractile/c_api/define.hpp>
#include <fractile/ops/scalar_bits.hpp>
#include <fractile/runtime/core.hpp>

namespace fractile::c_api {

// Elements on each side of a burst.
struct Pads {
    int64_t left;
    int64_t right;
    bool constant; // from the pad register, and not the burst's first element
};

// In blocks of 32 bytes: x runs over rows of A or columns of B, and y along k.
struct ScaleWindow {
    int64_t xStart, yStart, xStep, yStep, srcStride, dstStride;
};

namespace on_vector {

// Lengths and pitches count bytes.
FRACTILE_KEEP_CALL_SITE void FetchPitched(const char* call, Pointer dst, const void* src, const Bursts& bursts,
                                          const Pads& pads, CacheHint hint);

// Lengths and gaps count 32 bytes.
FRACTILE_KEEP_CALL_SITE void CopyGapped(const char* call, Space to, const void* dst, Space from, const void* src,
                                        const Bursts& bursts);

} // namespace on_vector

namespace on_cube {

FRACTILE_KEEP_CALL_SITE void LoadScales(const char* call, Space to, uint64_t dst, const void* src,
                                        const ScaleWindow& window);

} // namespace on_cube
} // namespace fractile::c_api

// clang-format off
FRACTILE_C_TYPED(asc_set_copy_pad_val, OnBoth, (FRACTILE_C_NUMBERS), (T pad_value),
    fractile::CurrentCore().UseCopyPadValue(fractile::detail::ScalarBits(pad_value)))

FRACTILE_C_TYPED(asc_copy_gm2ub_align, On3510, (FRACTILE_C_NUMBERS, FRACTILE_C_BYTE_FLOATS),
    (T* dst, const T* src, int64_t n_burst, int64_t len_burst, int64_t left_padding_num, int64_t right_padding_num,
     bool enable_constant_pad, fractile::c_api::CacheHint l2_cache_mode, int64_t src_stride, int64_t dst_stride),
    c::on_vector::FetchPitched(call, dst, src, {n_burst, len_burst, src_stride, dst_stride},
                               {left_padding_num, right_padding_num, enable_constant_pad}, l2_cache_mode))

FRACTILE_C_CALL(asc_copy_ub2l1, On3510,
    (void* dst, const void* src, int64_t n_burst, int64_t len_burst, int64_t src_gap, int64_t dst_gap),
    c::on_vector::CopyGapped(call, fractile::Space::L1, dst, fractile::Space::UB, src,
                             {n_burst, len_burst, src_gap, dst_gap}))

// `dst` is the address of the data in L0A or L0B, divided by 16.
#define FRACTILE_C_SCALES(name, space)                                                                                 \
    FRACTILE_C_WITH_SYNC(CALL, name, On3510,                                                                           \
        (uint64_t dst, const void* src, int64_t x_start_pos, int64_t y_start_pos, int64_t x_step, int64_t y_step,      \
         int64_t src_stride, int64_t dst_stride),                                                                      \
        c::on_cube::LoadScales(call, fractile::Space::space, dst, src,                                                 \
                               {x_start_pos, y_start_pos, x_step, y_step, src_stride, dst_stride}))
FRACTILE_C_SCALES(asc_copy_l12l0a_mx, ScaleA)
FRACTILE_C_SCALES(asc_copy_l12l0b_mx, ScaleB)
#undef FRACTILE_C_SCALES
// clang-format on

// The C API's moves of a vector core, and the loops that repeat a move.
#pragma once

#include <fractile/c_api/atom_moves.hpp>
#include <fractile/c_api/types.hpp>
#include <fractile/classic/nd_copy.hpp>

namespace fractile::c_api {

// Elements, from the innermost dimension outwards.
struct Dimensions {
    int64_t sizes[5];
    Pads pads; // of the first
};

// For the copies from GM to `dst`; or, if `dst` is GM, for those from UB to GM.
FRACTILE_KEEP_CALL_SITE void SetLoopSizes(const char* call, Space dst, int64_t inner, int64_t outer);
FRACTILE_KEEP_CALL_SITE void SetLoopStrides(const char* call, Space dst, bool ofOuter, int64_t srcStride,
                                            int64_t dstStride);

FRACTILE_KEEP_CALL_SITE void SetDimensionStrides(const char* call, int dimension, int64_t dstStride, int64_t srcStride);
FRACTILE_KEEP_CALL_SITE void SetDimensionPads(uint64_t counts);
FRACTILE_KEEP_CALL_SITE void SetDimensionPadValue(uint64_t bits);

namespace on_vector {

// `size` counts bytes, and is a multiple of 32.
FRACTILE_KEEP_CALL_SITE void CopyBytes(const char* call, Space to, const void* dst, Space from, const void* src,
                                       int64_t size);

// These have gaps on 2201, and pitches on 3510. A store on 3510 takes the destination's pitch first, so there the two
// steps of `bursts` arrive swapped.
FRACTILE_KEEP_CALL_SITE void Fetch(const char* call, const void* dst, const void* src, const Bursts& bursts);
FRACTILE_KEEP_CALL_SITE void Store(const char* call, const void* dst, const void* src, const Bursts& bursts);

// Lengths and the gaps in GM count bytes, and the gaps in UB 32 bytes.
FRACTILE_KEEP_CALL_SITE void FetchGapped(const char* call, Pointer dst, const void* src, const Bursts& bursts,
                                         int64_t leftPad, int64_t rightPad);
FRACTILE_KEEP_CALL_SITE void StoreGapped(const char* call, const void* dst, const void* src, const Bursts& bursts,
                                         int64_t leftPad, int64_t rightPad);

// Lengths and pitches count bytes.
FRACTILE_KEEP_CALL_SITE void StorePitched(const char* call, const void* dst, const void* src, const Bursts& bursts,
                                          CacheHint hint);

FRACTILE_KEEP_CALL_SITE void FetchDimensions(const char* call, const void* dst, const void* src, uint8_t elementBytes,
                                             const Dimensions& dimensions, CacheHint hint);

} // namespace on_vector
} // namespace fractile::c_api

// clang-format off
#define FRACTILE_C_BYTES(name, chips, to, from)                                                                        \
    FRACTILE_C_WITH_SYNC(CALL, name, chips, (void* dst, const void* src, int64_t size),                                \
        c::on_vector::CopyBytes(call, fractile::Space::to, dst, fractile::Space::from, src, size))
FRACTILE_C_BYTES(asc_copy_gm2ub, OnBoth, UB, GM)
FRACTILE_C_BYTES(asc_copy_ub2gm, OnBoth, GM, UB)
FRACTILE_C_BYTES(asc_copy_ub2ub, OnBoth, UB, UB)
FRACTILE_C_BYTES(asc_copy_ub2l1, On3510, L1, UB)
#undef FRACTILE_C_BYTES

#define FRACTILE_C_BURSTS void* dst, const void* src, int64_t n_burst, int64_t len_burst, int64_t first, int64_t second
FRACTILE_C_CALL(asc_copy_gm2ub, OnBoth, (FRACTILE_C_BURSTS), c::on_vector::Fetch(call, dst, src, {n_burst, len_burst, first, second}))
FRACTILE_C_CALL(asc_copy_ub2gm, OnBoth, (FRACTILE_C_BURSTS), c::on_vector::Store(call, dst, src, {n_burst, len_burst, first, second}))
FRACTILE_C_CALL(asc_copy_ub2ub, OnBoth, (FRACTILE_C_BURSTS),
    c::on_vector::CopyGapped(call, fractile::Space::UB, dst, fractile::Space::UB, src, {n_burst, len_burst, first, second}))
#undef FRACTILE_C_BURSTS

// The forms that take any number of bytes. The fetch with pitches is in atom_moves.hpp.
#define FRACTILE_C_GAPS                                                                                                \
    T* dst, const T* src, int64_t n_burst, int64_t len_burst, int64_t left_padding_num, int64_t right_padding_num,     \
    int64_t src_gap, int64_t dst_gap
FRACTILE_C_WITH_SYNC(TYPED, asc_copy_gm2ub_align, OnBoth, (FRACTILE_C_NUMBERS, FRACTILE_C_BYTE_FLOATS),
    (T* dst, const T* src, int64_t size), c::on_vector::FetchGapped(call, dst, src, {1, size, 0, 0}, 0, 0))
FRACTILE_C_TYPED(asc_copy_gm2ub_align, On2201, (FRACTILE_C_NUMBERS), (FRACTILE_C_GAPS),
    c::on_vector::FetchGapped(call, dst, src, {n_burst, len_burst, src_gap, dst_gap}, left_padding_num, right_padding_num))

FRACTILE_C_WITH_SYNC(TYPED, asc_copy_ub2gm_align, OnBoth, (FRACTILE_C_NUMBERS, FRACTILE_C_BYTE_FLOATS, int64_t, uint64_t, double),
    (T* dst, const T* src, int64_t size), c::on_vector::StoreGapped(call, dst, src, {1, size, 0, 0}, 0, 0))
FRACTILE_C_TYPED(asc_copy_ub2gm_align, On2201, (FRACTILE_C_NUMBERS, int64_t, uint64_t, double), (FRACTILE_C_GAPS),
    c::on_vector::StoreGapped(call, dst, src, {n_burst, len_burst, src_gap, dst_gap}, left_padding_num, right_padding_num))
FRACTILE_C_TYPED(asc_copy_ub2gm_align, On3510, (FRACTILE_C_NUMBERS, FRACTILE_C_BYTE_FLOATS),
    (T* dst, const T* src, int64_t n_burst, int64_t len_burst, fractile::c_api::CacheHint l2_cache_mode, int64_t dst_stride,
     int64_t src_stride),
    c::on_vector::StorePitched(call, dst, src, {n_burst, len_burst, src_stride, dst_stride}, l2_cache_mode))
#undef FRACTILE_C_GAPS

FRACTILE_C_CALL(asc_set_gm2ub_pad, On3510, (uint32_t pad_val), fractile::CurrentCore().UseCopyPadValue(pad_val))

#define FRACTILE_C_LOOPS(path, to)                                                                                     \
    FRACTILE_C_CALL(asc_set_##path##_loop_size, On3510, (int64_t loop1_size, int64_t loop2_size),                      \
        c::SetLoopSizes(call, fractile::Space::to, loop1_size, loop2_size))                                            \
    FRACTILE_C_CALL(asc_set_##path##_loop1_stride, On3510, (int64_t src_stride, int64_t dst_stride),                   \
        c::SetLoopStrides(call, fractile::Space::to, false, src_stride, dst_stride))                                   \
    FRACTILE_C_CALL(asc_set_##path##_loop2_stride, On3510, (int64_t src_stride, int64_t dst_stride),                   \
        c::SetLoopStrides(call, fractile::Space::to, true, src_stride, dst_stride))
FRACTILE_C_LOOPS(gm2ub, UB)
FRACTILE_C_LOOPS(ub2gm, GM)
FRACTILE_C_LOOPS(gm2l1, L1)
#undef FRACTILE_C_LOOPS

#define FRACTILE_C_DIMENSION(number)                                                                                   \
    FRACTILE_C_CALL(asc_set_ndim_loop##number##_stride, On3510, (int64_t dst_stride, int64_t src_stride),              \
        c::SetDimensionStrides(call, number, dst_stride, src_stride))
FRACTILE_C_DIMENSION(0) FRACTILE_C_DIMENSION(1) FRACTILE_C_DIMENSION(2) FRACTILE_C_DIMENSION(3) FRACTILE_C_DIMENSION(4)
#undef FRACTILE_C_DIMENSION
FRACTILE_C_CALL(asc_set_ndim_pad_count, On3510, (const asc_ndim_pad_count_config& config), c::SetDimensionPads(config.config))
FRACTILE_C_TYPED(asc_set_ndim_pad_value, On3510, (FRACTILE_C_NUMBERS), (T pad_value),
    c::SetDimensionPadValue(fractile::detail::ScalarBits(pad_value)))
FRACTILE_C_TYPED(asc_ndim_copy_gm2ub, On3510,
    (FRACTILE_C_NUMBERS, fp8_e4m3fn_t, fp8_e5m2_t, fp8_e8m0_t, fp4x2_e2m1_t, fp4x2_e1m2_t),
    (T* dst, const T* src, int64_t loop0_size, int64_t loop1_size, int64_t loop2_size, int64_t loop3_size,
     int64_t loop4_size, int64_t loop0_lp_count, int64_t loop0_rp_count, bool padding_mode,
     fractile::c_api::CacheHint l2_cache_mode),
    c::on_vector::FetchDimensions(call, dst, src, sizeof(T), {{loop0_size, loop1_size, loop2_size, loop3_size, loop4_size},
                                                              {loop0_lp_count, loop0_rp_count, padding_mode}}, l2_cache_mode))

FRACTILE_C_CALL(asc_ndim_copy_dci, On3510, (), fractile::classic::RefreshNdCache())
    // clang-format on

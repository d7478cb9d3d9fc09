// What the C API's vector calls on UB share: each takes a count of elements, or repeats and strides under the mask.
#pragma once

#include <fractile/c_api/define.hpp>
#include <fractile/vector/memory/extent.hpp>

namespace fractile::c_api {

// Which elements of its operands a call goes through.
struct Walk {
    bool isCounted;
    int64_t count; // of elements, or of repeats
    classic::Strides dst = {};
    classic::Strides a = {};
    classic::Strides b = {};
};

} // namespace fractile::c_api

// The last parameters of a call with repeats, and the Walk that they make.
#define FRACTILE_C_ONE_SOURCE                                                                                          \
    int64_t repeat, int64_t dst_block_stride, int64_t src_block_stride, int64_t dst_repeat_stride,                     \
        int64_t src_repeat_stride
#define FRACTILE_C_ONE_SOURCE_WALK                                                                                     \
    c::Walk                                                                                                            \
    {                                                                                                                  \
        false, repeat, {dst_block_stride, dst_repeat_stride}, { src_block_stride, src_repeat_stride }                  \
    }

#define FRACTILE_C_TWO_SOURCES                                                                                         \
    int64_t repeat, int64_t dst_block_stride, int64_t src0_block_stride, int64_t src1_block_stride,                    \
        int64_t dst_repeat_stride, int64_t src0_repeat_stride, int64_t src1_repeat_stride
#define FRACTILE_C_TWO_SOURCES_WALK                                                                                    \
    c::Walk                                                                                                            \
    {                                                                                                                  \
        false, repeat, {dst_block_stride, dst_repeat_stride}, {src0_block_stride, src0_repeat_stride},                 \
        {                                                                                                              \
            src1_block_stride, src1_repeat_stride                                                                      \
        }                                                                                                              \
    }

// Defines name(operands, count), its `_sync` twin, and name(operands, repeats). `repeats` names a pair of macros like
// those above. Each form calls c::on_vector::lowering(call, arguments, walk).
#define FRACTILE_C_VECTOR(name, types, test, rule, operands, repeats, lowering, ...)                                   \
    FRACTILE_C_WITH_SYNC(GENERIC, name, On2201, types, test, rule, (FRACTILE_C_LIST operands, int64_t count),          \
                         c::on_vector::lowering(call, __VA_ARGS__, c::Walk{true, count}))                              \
    FRACTILE_C_GENERIC(name, On2201, types, test, rule, (FRACTILE_C_LIST operands, FRACTILE_C_##repeats),              \
                       c::on_vector::lowering(call, __VA_ARGS__, FRACTILE_C_##repeats##_WALK))

// The same for elements of one type T, which must be among `listed`.
#define FRACTILE_C_TYPED_VECTOR(name, listed, ...)                                                                     \
    FRACTILE_C_VECTOR(name, (, class T), (c::is_one_of_v<T, FRACTILE_C_LIST listed>),                                  \
                      "the element type must be one of " FRACTILE_C_TEXT listed, __VA_ARGS__)

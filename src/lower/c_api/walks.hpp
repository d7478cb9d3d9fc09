// Checks the repeats and strides of a vector call under the C API's names, and gives them to the classic lowerings.
#pragma once

#include <fractile/c_api/vector_walk.hpp>
#include <fractile/vector/memory/untyped.hpp>

#include "lower/c_api/fields.hpp"

namespace fractile::c_api {

inline classic::View InUb(Pointer pointer) { return ViewOf(Space::UB, pointer); }

inline classic::Extent ExtentOf(const Walk& walk)
{
    return walk.isCounted ? classic::Extent::Count(walk.count) : classic::Extent::RepeatsUnderCoreMask(walk.count);
}

inline classic::CallStrides StridesOf(const Walk& walk) { return {walk.dst, walk.a, walk.b, UINT16_MAX, UINT16_MAX}; }

// Whether this core carries out the call, and its fields hold its values.
inline bool AcceptsOneSource(const char* call, const Walk& walk, int64_t mostRepeatStride = UINT16_MAX)
{
    return Performs(call, CoreKind::Vector) &&
           (walk.isCounted || Fit(call, {{"repeat", walk.count, UINT8_MAX},
                                         {"dst_block_stride", walk.dst.block, UINT16_MAX},
                                         {"src_block_stride", walk.a.block, UINT16_MAX},
                                         {"dst_repeat_stride", walk.dst.repeat, mostRepeatStride},
                                         {"src_repeat_stride", walk.a.repeat, mostRepeatStride}}));
}

inline bool AcceptsTwoSources(const char* call, const Walk& walk)
{
    return Performs(call, CoreKind::Vector) &&
           (walk.isCounted || Fit(call, {{"repeat", walk.count, UINT8_MAX},
                                         {"dst_block_stride", walk.dst.block, UINT8_MAX},
                                         {"src0_block_stride", walk.a.block, UINT8_MAX},
                                         {"src1_block_stride", walk.b.block, UINT8_MAX},
                                         {"dst_repeat_stride", walk.dst.repeat, UINT8_MAX},
                                         {"src0_repeat_stride", walk.a.repeat, UINT8_MAX},
                                         {"src1_repeat_stride", walk.b.repeat, UINT8_MAX}}));
}

} // namespace fractile::c_api

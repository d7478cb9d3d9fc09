// The tilings and scratch space of Pad and UnPad. Shapes are [height, width].
#pragma once

#include <fractile/highlevel/host_types.hpp>
#include <fractile/highlevel/pad_tiling.hpp>
#include <fractile/runtime/platform.hpp>

FRACTILE_TILING_TWIN(PadTiling, FRACTILE_PAD_TILING)
FRACTILE_TILING_TWIN(UnPadTiling, FRACTILE_UNPAD_TILING)

namespace AscendC {

void GetPadMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue);

// oriSrcShape leaves out the columns of srcShape that hold no data.
void PadTilingFunc(const TensorShape& srcShape, const TensorShape& oriSrcShape, uint32_t stackBufferSize,
                   uint32_t typeSize, tiling::PadTiling& tiling);

void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& ascendcPlatform, const TensorShape& srcShape,
                           uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue);
void UnPadTilingFunc(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                     tiling::UnPadTiling& tiling);

} // namespace AscendC

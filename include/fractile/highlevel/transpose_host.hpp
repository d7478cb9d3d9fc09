// The tilings and scratch space of Transpose and TransData. transposeTypeIn is the number of a TransposeType.
#pragma once

#include <fractile/highlevel/host_types.hpp>
#include <fractile/highlevel/trans_data_config.hpp>
#include <fractile/highlevel/transpose_tiling.hpp>
#include <fractile/runtime/platform.hpp>

FRACTILE_TILING_TWIN(ConfusionTransposeTiling, FRACTILE_TRANSPOSE_TILING)

namespace AscendC {

void GetTransposeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t transposeTypeIn,
                               uint32_t& maxValue, uint32_t& minValue);
void GetTransposeTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                            uint32_t transposeTypeIn, tiling::ConfusionTransposeTiling& tiling);

// Their older names. The last is for TRANSPOSE_ND2ND_ONLY.
void GetConfusionTransposeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t transposeTypeIn,
                                        uint32_t& maxValue, uint32_t& minValue);
void GetConfusionTransposeTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                     uint32_t transposeTypeIn, tiling::ConfusionTransposeTiling& tiling);
void GetConfusionTransposeOnlyTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                         tiling::ConfusionTransposeTiling& tiling);

// False if TransData does not take these formats, shapes or elements.
bool GetTransDataMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const TensorShape& srcShape,
                               const TensorShape& dstShape, TensorDataType dataType, const TransDataConfig& config,
                               uint32_t& maxValue, uint32_t& minValue);

} // namespace AscendC

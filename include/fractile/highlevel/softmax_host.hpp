// The host's side of the softmax family. Sizes are in bytes.
#pragma once

#include <fractile/highlevel/host_types.hpp>
#include <fractile/highlevel/softmax_tiling.hpp>

// clang-format off
FRACTILE_TILING_TWIN(SoftMaxTiling, FRACTILE_SOFTMAX_TILING)
FRACTILE_TILING_TWIN(LogSoftMaxTiling, FRACTILE_SOFTMAX_TILING)
// clang-format on

namespace AscendC {

uint32_t GetSoftMaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isReuseSource);
uint32_t GetSoftMaxMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isReuseSource);
void SoftMaxTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                       SoftMaxTiling& tiling);
bool IsBasicBlockInSoftMax(const SoftMaxTiling& tiling, uint32_t dataTypeSize = 2);

uint32_t GetLogSoftMaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isReuseSource);
uint32_t GetLogSoftMaxMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isReuseSource);
void LogSoftMaxTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                          LogSoftMaxTiling& tiling);

uint32_t GetSoftMaxGradMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isFront, bool isReuseSource);
uint32_t GetSoftMaxGradMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isFront, bool isReuseSource);
void SoftMaxGradTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                           SoftMaxTiling& tiling, bool isFront = false);

uint32_t GetSoftMaxFlashMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isUpdate,
                                   bool isReuseSource);
uint32_t GetSoftMaxFlashMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isUpdate,
                                   bool isReuseSource);
void SoftMaxFlashTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                            SoftMaxTiling& tiling, bool isUpdate = false);

// dataTypeSize1 is that of src, and dataTypeSize2 that of the sums and maxima.
uint32_t GetSoftMaxFlashV2MinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                                     bool isUpdate, bool isBasicBlock = false, bool isFlashOutputBrc = false);
uint32_t GetSoftMaxFlashV2MaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                                     bool isUpdate, bool isBasicBlock = false, bool isFlashOutputBrc = false);
void SoftMaxFlashV2TilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                              uint32_t localWorkSpaceSize, SoftMaxTiling& tiling, bool isUpdate,
                              bool isBasicBlock = false, bool isFlashOutputBrc = false);

void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                                    uint32_t& maxValue, uint32_t& minValue, bool isUpdate, bool isBasicBlock = false);
void SoftMaxFlashV3TilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                              uint32_t localWorkSpaceSize, SoftMaxTiling& tiling, bool isUpdate,
                              bool isBasicBlock = false);

} // namespace AscendC

// The host's side of the norms. Sizes are in bytes. A call that returns bool gives false for what it cannot plan, and
// the others report an error.
#pragma once

#include <fractile/highlevel/host_types.hpp>
#include <fractile/highlevel/normalization_tiling.hpp>

// clang-format off
FRACTILE_TILING_TWIN(LayerNormTiling, FRACTILE_LAYER_NORM_TILING)
FRACTILE_TILING_TWIN(LayerNormSeparateTiling, FRACTILE_LAYER_NORM_SEPARATE_TILING)
FRACTILE_TILING_TWIN(LayerNormGradTiling, FRACTILE_LAYER_NORM_GRAD_TILING)
FRACTILE_TILING_TWIN(LayerNormGradBetaTiling, FRACTILE_LAYER_NORM_GRAD_BETA_TILING)
FRACTILE_TILING_TWIN(RmsNormTiling, FRACTILE_RMS_NORM_TILING)
FRACTILE_TILING_TWIN(BatchNormTiling, FRACTILE_BATCH_NORM_TILING)
FRACTILE_TILING_TWIN(GroupNormTiling, FRACTILE_GROUP_NORM_TILING)
FRACTILE_TILING_TWIN(DeepNormTiling, FRACTILE_LAYER_NORM_TILING)
// clang-format on

namespace AscendC {

// The shape is {B, S, H with its padding, H}.
void GetLayerNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t& maxValue,
                               uint32_t& minValue);
void GetLayerNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool isReuseSource, LayerNormTiling& tiling);
void GetLayerNormNDTillingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                               bool isReuseSource, LayerNormTiling& tiling);
void GetLayerNormGradMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                   uint32_t& maxValue, uint32_t& minValue);
void GetLayerNormGradNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                  bool isReuseSource, LayerNormGradTiling& tiling);
void GetLayerNormGradBetaMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                       uint32_t& maxValue, uint32_t& minValue);
void GetLayerNormGradBetaNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                      bool isReuseSource, LayerNormGradBetaTiling& tiling);

// {A, R}
void GetLayerNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource, bool isComputeRstd,
                               bool isOnlyOutput, uint32_t& maxValue, uint32_t& minValue);
void GetLayerNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool isReuseSource, bool isComputeRstd, LayerNormSeparateTiling& tiling);
void GetNormalizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSizeU, uint32_t typeSizeT, bool isReuseSource,
                               bool isComputeRstd, bool isOnlyOutput, uint32_t& maxValue, uint32_t& minValue);

// {B, S, H}, with and without padding.
bool GetRmsNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue,
                             bool isBasicBlock = false);
bool GetRmsNormTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape, uint32_t stackBufferSize,
                          uint32_t typeSize, RmsNormTiling& tiling, bool isBasicBlock = false);
bool GetDeepNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource, bool isBasicBlock,
                              uint32_t& maxValue, uint32_t& minValue);
bool GetDeepNormTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape, uint32_t stackBufferSize,
                           uint32_t typeSize, bool isReuseSource, bool isBasicBlock, DeepNormTiling& tiling);
bool GetBatchNormMaxMinTmpSize(const TensorShape& srcShape, const TensorShape& originSrcShape, uint32_t typeSize,
                               bool isReuseSource, uint32_t& maxValue, uint32_t& minValue, bool isBasicBlock = false);
bool GetBatchNormNDTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape, uint32_t stackBufferSize,
                              uint32_t typeSize, bool isReuseSource, BatchNormTiling& tiling,
                              bool isBasicBlock = false);

// {N, C, H, W}
void GetGroupNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t groupNum,
                               uint32_t& maxValue, uint32_t& minValue);
void GetGroupNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool isReuseSource, uint32_t groupNum, GroupNormTiling& tiling);

// {rnLength, abLength}, and {abLength}
void GetWelfordUpdateMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSizeT, uint32_t typeSizeU,
                                   bool isReuseSource, bool isInplace, uint32_t& maxValue, uint32_t& minValue);
void GetWelfordFinalizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                     uint32_t& maxValue, uint32_t& minValue);

} // namespace AscendC

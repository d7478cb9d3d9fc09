// The tilings of the norms. Kernels copy them word by word, so the order of the fields is fixed.
#pragma once

#include <fractile/highlevel/tiling_struct.hpp>

// clang-format off
#define FRACTILE_LAYER_NORM_TILING(Field)                                                                              \
    Field(uint32_t, bLength) Field(uint32_t, sLength) Field(uint32_t, hLength) Field(uint32_t, originalHLength)        \
    Field(uint32_t, inputXSize) Field(uint32_t, meanVarSize) Field(uint32_t, numberOfTmpBuf)                           \
    Field(uint32_t, meanTmpTensorPos) Field(uint32_t, meanTmpTensorSize) Field(uint32_t, varianceTmpTensorPos)         \
    Field(uint32_t, varianceTmpTensorSize) Field(uint32_t, tmpBufSize) Field(uint32_t, oneTmpSize)                     \
    Field(uint32_t, firstTmpStartPos) Field(uint32_t, secondTmpStartPos) Field(uint32_t, thirdTmpStartPos)             \
    Field(uint32_t, loopRound) Field(uint32_t, inputRoundSize) Field(uint32_t, inputTailSize)                          \
    Field(uint32_t, inputTailPos) Field(uint32_t, meanVarRoundSize) Field(uint32_t, meanVarTailSize)                   \
    Field(uint32_t, meanVarTailPos) Field(uint32_t, bshCurLength) Field(uint32_t, bsCurLength)                         \
    Field(float, lastDimValueBack)

#define FRACTILE_LAYER_NORM_SEPARATE_TILING(Field)                                                                     \
    Field(uint32_t, aLength) Field(uint32_t, rLength) Field(uint32_t, halfAddRepeatTimes) Field(uint32_t, rHeadLength) \
    Field(float, k2Rec) Field(float, k2RRec) Field(uint32_t, inputXSize) Field(uint32_t, meanVarSize)                  \
    Field(uint32_t, numberOfTmpBuf) Field(uint32_t, varianceTmpTensorPos) Field(uint32_t, varianceTmpTensorSize)       \
    Field(uint32_t, tmpBufSize) Field(uint32_t, oneTmpSize) Field(uint32_t, firstTmpStartPos)                          \
    Field(uint32_t, secondTmpStartPos) Field(uint32_t, thirdTmpStartPos) Field(uint32_t, loopRound)                    \
    Field(uint32_t, inputRoundSize) Field(uint32_t, inputTailSize) Field(uint32_t, inputTailPos)                       \
    Field(uint32_t, meanVarRoundSize) Field(uint32_t, meanVarTailSize) Field(uint32_t, meanVarTailPos)                 \
    Field(uint32_t, arCurLength) Field(uint32_t, aCurLength) Field(float, rValueBack)

#define FRACTILE_LAYER_NORM_GRAD_TILING(Field)                                                                         \
    Field(uint32_t, stackBufferSize) Field(uint32_t, bLength) Field(uint32_t, sLength) Field(uint32_t, hLength)        \
    Field(uint32_t, originalHLength) Field(uint32_t, oneCalSize) Field(uint32_t, nohCalSize) Field(uint32_t, loopNum)  \
    Field(uint32_t, tailSize) Field(uint32_t, nohTailSize) Field(uint32_t, tmpTensorBSHPos)                            \
    Field(uint32_t, tmpTensorBSHSize) Field(uint32_t, pdVarTensorPos) Field(uint32_t, pdVarTensorSize)                 \
    Field(uint32_t, pdMeanTensorPos) Field(uint32_t, pdMeanTensorSize) Field(uint32_t, x1TensorPos)                    \
    Field(uint32_t, x1TensorSize) Field(uint32_t, x2TensorPos) Field(uint32_t, x2TensorSize)                           \
    Field(uint32_t, x3TensorPos) Field(uint32_t, x3TensorSize) Field(uint32_t, tmpTensorPos)                           \
    Field(uint32_t, tmpTensorSize) Field(uint32_t, tmpTensor1Pos) Field(uint32_t, tmpTensor1Size)                      \
    Field(uint32_t, tmpTensor2Pos) Field(uint32_t, tmpTensor2Size) Field(uint32_t, lastDimValueBack)                   \
    Field(uint32_t, lastDimValueBackMulTwo)

#define FRACTILE_LAYER_NORM_GRAD_BETA_TILING(Field)                                                                    \
    Field(uint32_t, stackBufferSize) Field(uint32_t, bLength) Field(uint32_t, sLength) Field(uint32_t, hLength)        \
    Field(uint32_t, originalHLength) Field(uint32_t, bshLength) Field(uint32_t, bsLength) Field(uint32_t, oneCalSize)  \
    Field(uint32_t, numberOfTmpBuf) Field(uint32_t, loopRound) Field(uint32_t, inputTailSize)                          \
    Field(uint32_t, inputTailPos) Field(uint32_t, bsTailSize) Field(uint32_t, bshCurLength)                            \
    Field(uint32_t, bsCurLength) Field(uint32_t, gammaTempTensorPos) Field(uint32_t, betaTempTensorPos)                \
    Field(uint32_t, inputDyTmpTensorPos) Field(uint32_t, resForGammaTmpTensorPos) Field(uint32_t, reserved)

#define FRACTILE_RMS_NORM_TILING(Field)                                                                                \
    Field(uint32_t, bLength) Field(uint32_t, sLength) Field(uint32_t, hLength) Field(uint32_t, originalHLength)        \
    Field(float, reciprocalOfHLength) Field(uint32_t, mainBshLength) Field(uint32_t, mainBsLength)                     \
    Field(uint32_t, mainBsLengthAlign) Field(uint32_t, loopRound) Field(uint32_t, inputTailPos)                        \
    Field(uint32_t, tailBshLength) Field(uint32_t, tailBsLength)

#define FRACTILE_BATCH_NORM_TILING(Field)                                                                              \
    Field(uint32_t, originalBLength) Field(uint32_t, meanVarSize) Field(uint32_t, meanTmpTensorPos)                    \
    Field(uint32_t, varianceTmpTensorPos) Field(uint32_t, tmpBufSize) Field(uint32_t, oneTmpSize)                      \
    Field(uint32_t, firstTmpStartPos) Field(uint32_t, secondTmpStartPos) Field(uint32_t, thirdTmpStartPos)             \
    Field(uint32_t, loopRound) Field(uint32_t, inputTailSize) Field(uint32_t, inputTailPos)                            \
    Field(uint32_t, meanVarTailSize) Field(uint32_t, meanVarTailPos) Field(uint32_t, bshCurLength)                     \
    Field(uint32_t, shCurLength) Field(float, firstDimValueBack) Field(uint32_t, castHalfRepStride)                    \
    Field(uint32_t, shCurLengthBlockNum) Field(uint32_t, castHalfOutRepStride)

#define FRACTILE_GROUP_NORM_TILING(Field)                                                                              \
    Field(uint32_t, n) Field(uint32_t, c) Field(uint32_t, hw) Field(uint32_t, g) Field(uint32_t, d)                    \
    Field(uint32_t, hwAlignSize) Field(uint32_t, dhwAlignSize) Field(uint32_t, inputXSize)                             \
    Field(uint32_t, meanVarSize) Field(uint32_t, numberOfTmpBuf) Field(uint32_t, meanTmpTensorPos)                     \
    Field(uint32_t, meanTmpTensorSize) Field(uint32_t, varianceTmpTensorPos) Field(uint32_t, varianceTmpTensorSize)    \
    Field(uint32_t, tmpBufSize) Field(uint32_t, oneTmpSize) Field(uint32_t, firstTmpStartPos)                          \
    Field(uint32_t, secondTmpStartPos) Field(uint32_t, thirdTmpStartPos) Field(uint32_t, loopRound)                    \
    Field(uint32_t, inputRoundSize) Field(uint32_t, inputTailSize) Field(uint32_t, inputTailPos)                       \
    Field(uint32_t, meanVarRoundSize) Field(uint32_t, meanVarTailSize) Field(uint32_t, meanVarTailPos)                 \
    Field(uint32_t, bshCurLength) Field(uint32_t, bsCurLength) Field(float, factor) Field(bool, smallShape)

FRACTILE_TILING_STRUCT(LayerNormTiling, FRACTILE_LAYER_NORM_TILING)
FRACTILE_TILING_STRUCT(LayerNormSeparateTiling, FRACTILE_LAYER_NORM_SEPARATE_TILING)
FRACTILE_TILING_STRUCT(LayerNormGradTiling, FRACTILE_LAYER_NORM_GRAD_TILING)
FRACTILE_TILING_STRUCT(LayerNormGradBetaTiling, FRACTILE_LAYER_NORM_GRAD_BETA_TILING)
FRACTILE_TILING_STRUCT(RmsNormTiling, FRACTILE_RMS_NORM_TILING)
FRACTILE_TILING_STRUCT(BatchNormTiling, FRACTILE_BATCH_NORM_TILING)
FRACTILE_TILING_STRUCT(GroupNormTiling, FRACTILE_GROUP_NORM_TILING)
FRACTILE_TILING_STRUCT(DeepNormTiling, FRACTILE_LAYER_NORM_TILING)
// clang-format on

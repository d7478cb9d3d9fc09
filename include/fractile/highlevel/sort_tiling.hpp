// The tiling of TopK.
#pragma once

#include <fractile/highlevel/tiling_struct.hpp>

// The call takes its sizes from TopKInfo. TopKTilingFunc fills in the first four fields and the two roundings of k.
// clang-format off
#define FRACTILE_TOPK_TILING(Field) \
    Field(int32_t, tmpLocalSize) Field(int32_t, allDataSize) Field(int32_t, innerDataSize) \
    Field(uint32_t, sortRepeat) Field(int32_t, mrgSortRepeat) Field(int32_t, kAlignFourBytes) \
    Field(int32_t, kAlignTwoBytes) Field(int32_t, maskOffset) Field(int32_t, maskVreducev2FourBytes) \
    Field(int32_t, maskVreducev2TwoBytes) Field(int32_t, mrgSortSrc1offset) Field(int32_t, mrgSortSrc2offset) \
    Field(int32_t, mrgSortSrc3offset) Field(int32_t, mrgSortTwoQueueSrc1Offset) Field(int32_t, mrgFourQueueTailPara1) \
    Field(int32_t, mrgFourQueueTailPara2) Field(int32_t, srcIndexOffset) Field(uint32_t, copyUbToUbBlockCount) \
    Field(int32_t, topkMrgSrc1MaskSizeOffset) Field(int32_t, topkNSmallSrcIndexOffset) \
    Field(uint32_t, vreduceValMask0) Field(uint32_t, vreduceValMask1) Field(uint32_t, vreduceIdxMask0) \
    Field(uint32_t, vreduceIdxMask1) Field(uint16_t, vreducehalfValMask0) Field(uint16_t, vreducehalfValMask1) \
    Field(uint16_t, vreducehalfValMask2) Field(uint16_t, vreducehalfValMask3) Field(uint16_t, vreducehalfValMask4) \
    Field(uint16_t, vreducehalfValMask5) Field(uint16_t, vreducehalfValMask6) Field(uint16_t, vreducehalfValMask7)
// clang-format on
FRACTILE_TILING_STRUCT(TopkTiling, FRACTILE_TOPK_TILING)

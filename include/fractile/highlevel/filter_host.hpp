// The scratch space of Select with a mask of bytes, and of DropOut.
#pragma once

#include <fractile/highlevel/host_types.hpp>

namespace AscendC {

// The shape of the scalar is {1}.
void GetSelectMaxMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape, uint32_t srcTypeSize,
                            const TensorShape& maskShape, uint32_t maskTypeSize, bool isReuseMask, uint32_t& maxValue,
                            uint32_t& minValue);
uint32_t GetSelectMaxTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape, uint32_t srcTypeSize,
                             const TensorShape& maskShape, uint32_t maskTypeSize, bool isReuseMask);
uint32_t GetSelectMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape, uint32_t srcTypeSize,
                             const TensorShape& maskShape, uint32_t maskTypeSize, bool isReuseMask);

// Their older names.
void GetSelectWithBytesMaskMaxMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape,
                                         uint32_t srcTypeSize, const TensorShape& maskShape, uint32_t maskTypeSize,
                                         bool isReuseMask, uint32_t& maxValue, uint32_t& minValue);
uint32_t GetSelectWithBytesMaskMaxTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape,
                                          uint32_t srcTypeSize, const TensorShape& maskShape, uint32_t maskTypeSize,
                                          bool isReuseMask);
uint32_t GetSelectWithBytesMaskMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape,
                                          uint32_t srcTypeSize, const TensorShape& maskShape, uint32_t maskTypeSize,
                                          bool isReuseMask);

void GetDropOutMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t& maxValue,
                             uint32_t& minValue);
uint32_t GetDropOutMaxTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource);
uint32_t GetDropOutMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource);

} // namespace AscendC

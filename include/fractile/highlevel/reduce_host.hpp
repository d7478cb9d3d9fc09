// The scratch space of the high-level reductions. The least and the greatest size are the same.
#pragma once

#include <fractile/highlevel/host_types.hpp>
#include <fractile/highlevel/reduce_pattern.hpp>

namespace AscendC {

void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool isReuseSource, uint32_t& maxSize, uint32_t& minSize);
void GetMeanMaxMinTmpSize(uint32_t n, uint32_t srcTypeSize, uint32_t accTypeSize, bool isReuseSource, uint32_t& maxSize,
                          uint32_t& minSize);

// The scratch space is at most maxLiveNodeCount times the bytes of a row, and extraBuffer more.
void GetMeanTmpBufferFactorSize(uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuffer);

void GetReduceXorSumMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                  uint32_t& maxValue, uint32_t& minValue);

void GetReduceSumMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern,
                               bool isSrcInnerPad, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue);
void GetReduceMeanMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern,
                                bool isSrcInnerPad, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue);
void GetReduceProdMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern,
                                bool isSrcInnerPad, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue);
void GetReduceMaxMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern,
                               bool isSrcInnerPad, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue);
void GetReduceMinMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern,
                               bool isSrcInnerPad, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue);
void GetReduceAnyMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern,
                               bool isSrcInnerPad, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue);
void GetReduceAllMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern,
                               bool isSrcInnerPad, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue);

} // namespace AscendC

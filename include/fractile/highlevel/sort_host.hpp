// The tiling of TopK, and the scratch space of all sorts.
#pragma once

#include <fractile/highlevel/host_types.hpp>
#include <fractile/highlevel/sort_config.hpp>
#include <fractile/highlevel/sort_tiling.hpp>
#include <fractile/runtime/platform.hpp>

FRACTILE_TILING_TWIN(TopkTiling, FRACTILE_TOPK_TILING)

namespace AscendC {

// These three give false if TopK does not take such sizes or elements. The first is for MERGE_SORT.
bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC& ascendcPlatform, int32_t inner, int32_t outter,
                          bool isReuseSource, bool isInitIndex, TopKMode mode, bool isLargest, uint32_t dataTypeSize,
                          uint32_t& maxValue, uint32_t& minValue);
bool GetTopKMaxMinTmpSize(int32_t inner, int32_t outter, int32_t k, bool isReuseSource, bool isInitIndex, TopKMode mode,
                          bool isLargest, TensorDataType dataType, const TopKConfig& config, uint32_t& maxValue,
                          uint32_t& minValue);
bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& ascendcPlatform, int32_t inner, int32_t outter, int32_t k,
                    uint32_t dataTypeSize, bool isInitIndex, TopKMode mode, bool isLargest,
                    tiling::TopkTiling& topKTiling);

// For the Sort of plain values.
void GetSortMaxMinTmpSize(const TensorShape& srcShape, TensorDataType valueType, TensorDataType indexType,
                          bool isReuseSource, const SortConfig& config, uint32_t& maxValue, uint32_t& minValue);

// For the Sort that makes records, and the Concat before it. They give bytes.
uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& ascendcPlatform, uint32_t elemCount,
                        uint32_t dataTypeSize);
uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& ascendcPlatform, uint32_t elemCount,
                          uint32_t dataTypeSize);

} // namespace AscendC

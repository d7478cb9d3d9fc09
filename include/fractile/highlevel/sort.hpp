// TopK, and the Sort of plain values. The Sort that makes records is in vector/memory/sorting.hpp.
#pragma once

#include <fractile/highlevel/element_types.hpp>
#include <fractile/highlevel/scratch.hpp>
#include <fractile/highlevel/sort_config.hpp>
#include <fractile/highlevel/sort_tiling.hpp>

namespace AscendC {

// `outter` rows of n elements each, which start `inner` elements apart.
struct TopKInfo {
    int32_t outter = 1;
    int32_t inner = 0;
    int32_t n = 0;
};

} // namespace AscendC

namespace fractile::highlevel::shaping {

struct RankedTensors {
    View dst;
    View dstIndex;
    View src;
    View srcIndex;
};

struct TopKRequest {
    AscendC::TopKInfo rows;
    int32_t k;
    AscendC::TopKMode mode;
    AscendC::TopKConfig config;
    bool isLargest;
    bool hasSrcIndex;
    bool hasFinish;
    bool isReused;
};

FRACTILE_VECTOR_WORK void FindTopK(const RankedTensors& tensors, const View& finish, const TopKRequest& request,
                                   const AscendC::tiling::TopkTiling& tiling, Scratch scratch);

// The config says which index tensors there are.
FRACTILE_VECTOR_WORK void SortPlainValues(const RankedTensors& tensors, AscendC::SortConfig config, uint32_t count,
                                          bool isReused, Scratch scratch);

template <class Value, class Index, const AscendC::SortConfig& config>
constexpr AscendC::SortConfig CheckedSortConfig(bool hasSrcIndex, bool hasDstIndex)
{
    constexpr bool merges = config.type == AscendC::SortType::MERGE_SORT;
    static_assert(classic::kIsBuiltOnRegisters<Value>,
                  "Sort: only 3510 sorts plain values; on 2201 call Sort<T, isFullSort> and Extract");
    static_assert(merges || (kIsOrdinaryNumber<Value> && kIsAmong<Index, int32_t, uint32_t, int64_t, uint64_t>),
                  "Sort: RADIX_SORT takes integers, half, bfloat16_t and float, with indices of 32 or 64 bits");
    static_assert(!merges || (kIsHalfOrFloat<Value> && kIsAmong<Index, uint32_t>),
                  "Sort: MERGE_SORT takes half and float, with indices of uint32_t");
    return {config.type, config.isDescend, hasSrcIndex, hasDstIndex};
}

} // namespace fractile::highlevel::shaping

namespace AscendC {

template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode topkMode = TopKMode::TOPK_NORMAL, const TopKConfig& config = defaultTopKConfig>
void TopK(const LocalTensor<T>& dstValueLocal, const LocalTensor<int32_t>& dstIndexLocal,
          const LocalTensor<T>& srcLocal, const LocalTensor<int32_t>& srcIndexLocal,
          const LocalTensor<bool>& finishLocal, fractile::highlevel::Scratch tmpLocal, int32_t k,
          const tiling::TopkTiling& tilling, const TopKInfo& topKInfo, bool isLargest = true)
{
    namespace shaping = fractile::highlevel::shaping;
    constexpr bool merges = config.algo == TopKAlgo::MERGE_SORT;
    static_assert(fractile::classic::kIsBuiltOnRegisters<T> || (merges && config.order == TopKOrder::UNSET),
                  "TopK: only 3510 takes a TopKConfig; on 2201 leave it out");
    static_assert(merges ? fractile::highlevel::kIsHalfOrFloat<T> : fractile::highlevel::kIsOrdinaryNumber<T>,
                  "TopK: the elements must be half or float, or with RADIX_SELECT also bfloat16_t or integers");
    static_assert(merges || !isHasfinish, "TopK: RADIX_SELECT needs isHasfinish = false");
    shaping::FindTopK({dstValueLocal.Untyped(), dstIndexLocal.Untyped(), srcLocal.Untyped(), srcIndexLocal.Untyped()},
                      finishLocal.Untyped(),
                      {topKInfo, k, topkMode, config, isLargest, isInitIndex, isHasfinish, isReuseSrc}, tilling,
                      tmpLocal);
}

template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode topkMode = TopKMode::TOPK_NORMAL, const TopKConfig& config = defaultTopKConfig>
void TopK(const LocalTensor<T>& dstValueLocal, const LocalTensor<int32_t>& dstIndexLocal,
          const LocalTensor<T>& srcLocal, const LocalTensor<int32_t>& srcIndexLocal,
          const LocalTensor<bool>& finishLocal, int32_t k, const tiling::TopkTiling& tilling, const TopKInfo& topKInfo,
          bool isLargest = true)
{
    AscendC::TopK<T, isInitIndex, isHasfinish, isReuseSrc, topkMode, config>(
        dstValueLocal, dstIndexLocal, srcLocal, srcIndexLocal, finishLocal, {}, k, tilling, topKInfo, isLargest);
}

// The values alone. The scratch tensor's type keeps the overloads apart.
template <class T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const LocalTensor<uint8_t>& sharedTmpBuffer,
          uint32_t calCount)
{
    namespace shaping = fractile::highlevel::shaping;
    shaping::SortPlainValues({dstTensor.Untyped(), {}, srcTensor.Untyped(), {}},
                             shaping::CheckedSortConfig<T, uint32_t, config>(false, false), calCount, isReuseSource,
                             sharedTmpBuffer);
}

template <class T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, uint32_t calCount)
{
    namespace shaping = fractile::highlevel::shaping;
    shaping::SortPlainValues({dstTensor.Untyped(), {}, srcTensor.Untyped(), {}},
                             shaping::CheckedSortConfig<T, uint32_t, config>(false, false), calCount, isReuseSource,
                             {});
}

// With the place that each value had.
template <class T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dstTensor, const LocalTensor<uint32_t>& dstIndexTensor, const LocalTensor<T>& srcTensor,
          const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t calCount)
{
    namespace shaping = fractile::highlevel::shaping;
    shaping::SortPlainValues({dstTensor.Untyped(), dstIndexTensor.Untyped(), srcTensor.Untyped(), {}},
                             shaping::CheckedSortConfig<T, uint32_t, config>(false, true), calCount, isReuseSource,
                             sharedTmpBuffer);
}

template <class T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dstTensor, const LocalTensor<uint32_t>& dstIndexTensor, const LocalTensor<T>& srcTensor,
          uint32_t calCount)
{
    namespace shaping = fractile::highlevel::shaping;
    shaping::SortPlainValues({dstTensor.Untyped(), dstIndexTensor.Untyped(), srcTensor.Untyped(), {}},
                             shaping::CheckedSortConfig<T, uint32_t, config>(false, true), calCount, isReuseSource, {});
}

// With the index that each value came with.
template <class T, class U, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dstTensor, const LocalTensor<U>& dstIndexTensor, const LocalTensor<T>& srcTensor,
          const LocalTensor<U>& srcIndexTensor, fractile::highlevel::Scratch sharedTmpBuffer, uint32_t calCount)
{
    namespace shaping = fractile::highlevel::shaping;
    shaping::SortPlainValues(
        {dstTensor.Untyped(), dstIndexTensor.Untyped(), srcTensor.Untyped(), srcIndexTensor.Untyped()},
        shaping::CheckedSortConfig<T, U, config>(true, true), calCount, isReuseSource, sharedTmpBuffer);
}

template <class T, class U, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dstTensor, const LocalTensor<U>& dstIndexTensor, const LocalTensor<T>& srcTensor,
          const LocalTensor<U>& srcIndexTensor, uint32_t calCount)
{
    AscendC::Sort<T, U, isReuseSource, config>(dstTensor, dstIndexTensor, srcTensor, srcIndexTensor, {}, calCount);
}

} // namespace AscendC

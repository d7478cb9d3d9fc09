// The choices of TopK and Sort, for kernels and the host.
#pragma once

namespace AscendC {

// NSMALL is for rows of 32 elements.
enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };
enum class TopKAlgo { RADIX_SELECT, MERGE_SORT };

// UNSET leaves it to the argument isLargest.
enum class TopKOrder { UNSET, LARGEST, SMALLEST };

struct TopKConfig {
    TopKAlgo algo = TopKAlgo::MERGE_SORT;
    TopKOrder order = TopKOrder::UNSET;
    bool sorted = true;
};

inline constexpr TopKConfig defaultTopKConfig = {};

enum class SortType { RADIX_SORT, MERGE_SORT };

struct SortConfig {
    SortType type = SortType::RADIX_SORT;
    bool isDescend = false;
    bool hasSrcIndex = false; // these two are for GetSortMaxMinTmpSize
    bool hasDstIndex = false;
};

inline constexpr SortConfig DEFAULT_SORT_CONFIG = {};

} // namespace AscendC

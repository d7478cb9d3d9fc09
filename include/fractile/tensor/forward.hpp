// The two tensor templates, which the Tensor API and the classic API share.
#pragma once

#include <cstdint>

namespace AscendC {

// A hint for the L2 cache. It has no effect on values.
enum class CacheMode : uint8_t {
    CACHE_MODE_NORMAL = 0,
    CACHE_MODE_DISABLE = 4,
    CACHE_MODE_LAST = 5,
    CACHE_MODE_PERSISTENT = 6,
};

enum class CacheRwMode : uint8_t { READ = 1, WRITE = 2, RW = 3 };

template <class EngineType, class LayoutType>
struct TensorAttribute {
};

// T is an element type in the classic API, and a TensorAttribute in the Tensor API.
template <class T>
class GlobalTensor;
template <class T>
class LocalTensor;

namespace Te {
using AscendC::CacheMode, AscendC::TensorAttribute;
} // namespace Te

} // namespace AscendC

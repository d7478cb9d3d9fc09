// The two tensor templates. The classic API defines them, and the Tensor API specialises them.
#pragma once

#include <cstdint>

namespace AscendC {

template <class Element>
class GlobalTensor;

template <class Element>
class LocalTensor;

enum class CacheMode : uint8_t {
    CACHE_MODE_NORMAL = 0,
    CACHE_MODE_DISABLE = 4,
    CACHE_MODE_LAST = 5,
    CACHE_MODE_PERSISTENT = 6,
};

namespace Te {
using AscendC::CacheMode;
} // namespace Te

} // namespace AscendC

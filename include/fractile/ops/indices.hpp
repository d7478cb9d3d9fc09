// Which core this is.
#pragma once

#include <cstdint>

#include <fractile/runtime/core.hpp>

namespace AscendC {

// Vector cores of a mixed kernel are numbered through the whole launch, but GetBlockNum still counts blocks.
inline int64_t GetBlockIdx()
{
    const fractile::CoreState& core = fractile::CurrentCore();
    return core.block * core.subBlockCount + core.subBlock;
}

inline int64_t GetBlockNum() { return fractile::CurrentCore().blockCount; }
inline int64_t GetSubBlockIdx() { return fractile::CurrentCore().subBlock; }
inline int64_t GetSubBlockNum() { return fractile::CurrentCore().subBlockCount; }
inline int64_t GetTaskRatio() { return GetSubBlockNum(); }
inline int64_t GetTaskRation() { return GetSubBlockNum(); }

} // namespace AscendC

// Variables, not macros, so that a kernel may have locals and members with these names.
extern __thread int64_t block_idx;
extern __thread int64_t block_num;

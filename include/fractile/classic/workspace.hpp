// The system workspace. The vendor's Matmul passes messages through it; ours only keeps the kernel's tensors out.
#pragma once

#include <cstdint>

namespace fractile {

inline constexpr uint32_t kSystemWorkspaceBytes = 16 << 20;

} // namespace fractile

// Kernels leave early if it is null, and otherwise only pass it on.
inline uint8_t* GetSysWorkSpacePtr()
{
    static uint8_t placeholder;
    return &placeholder;
}

namespace AscendC {

using ::GetSysWorkSpacePtr;

inline void SetSysWorkspace(const void* /*workspace*/) {}
inline uint8_t* GetUserWorkspace(uint8_t* workspace) { return workspace + fractile::kSystemWorkspaceBytes; }

} // namespace AscendC

// The on-chip buffers of one core.
#pragma once

#include <cstdint>

#include <fractile/arch/hardware.hpp>

namespace fractile::memory {

// Taken from a pool and never cleared, so a kernel finds what an earlier one left, as on a device. Every core has room
// for every buffer of any architecture that runs kernels.
class CoreMemory {
public:
    explicit CoreMemory(CoreKind kind);
    CoreMemory(const CoreMemory&) = delete;
    CoreMemory& operator=(const CoreMemory&) = delete;
    ~CoreMemory();

    // Null for GM.
    uint8_t* BaseOf(Space space) const;

private:
    CoreKind kind_;
    uint8_t* arena_ = nullptr;
};

} // namespace fractile::memory

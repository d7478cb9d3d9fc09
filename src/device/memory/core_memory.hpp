// The on-chip buffers of one core.
#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <vector>

#include <fractile/arch/hardware.hpp>

namespace fractile::memory {

enum class Purpose : uint8_t { CubeCore, VectorCore, Shadow };

// Taken from the current card's pool and never cleared, so a kernel finds what an earlier one left, as on a device.
// Every core has room for every buffer of any architecture that runs kernels.
class CoreMemory {
public:
    explicit CoreMemory(Purpose purpose);
    CoreMemory(const CoreMemory&) = delete;
    CoreMemory& operator=(const CoreMemory&) = delete;
    ~CoreMemory();

    // Null for GM.
    uint8_t* BaseOf(Space space) const;
    static uint32_t BytesOf(Space space);

    // For each buffer, whether it holds the checker's pattern. This stays with the memory in the pool.
    std::array<bool, kSpaceCount>& Poisoned() { return arena_.poisoned; }

    struct Arena {
        uint8_t* start = nullptr;
        std::array<bool, kSpaceCount> poisoned = {};
    };

    struct Pool {
        ~Pool();

        std::mutex mutex;
        std::vector<Arena> idle; // last in, first out, so the next core finds its buffers in the cache
    };

private:
    Pool& pool_;
    Arena arena_;
};

} // namespace fractile::memory

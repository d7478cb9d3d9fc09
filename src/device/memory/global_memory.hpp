// The blocks that aclrtMalloc and aclrtMallocHost have handed out.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>

namespace fractile::memory {

enum class Owner : uint8_t { Device, Host };

struct Allocation {
    uint64_t start = 0;
    uint64_t bytes = 0;
    Owner owner = Owner::Device;
    int32_t card = 0; // the number of the device that it is on
    bool freed = false;

    bool Holds(uint64_t address, uint64_t count) const
    {
        return address >= start && address - start <= bytes && count <= bytes - (address - start);
    }
};

class GlobalMemory {
public:
    ~GlobalMemory();

    // Zeroed memory, or null if this machine has too little.
    void* Allocate(uint64_t bytes, Owner owner, int32_t card);

    // False unless `pointer` is the start of a live allocation of that owner.
    bool Free(void* pointer, Owner owner);

    // The allocation that `address` lies in or near. Each has unused addresses on both sides, so that an overrun is
    // blamed on it rather than landing in another, and the latest freed ones are remembered.
    std::optional<Allocation> Near(uint64_t address);

private:
    struct Mapping {
        uint64_t bytes;
        Allocation allocation;
    };

    std::map<uint8_t*, Mapping>::iterator Find(uint64_t address);

    std::mutex mutex_;
    std::map<uint8_t*, Mapping> mappings_;
    std::deque<uint8_t*> freed_;
};

// The same, among what the cores of this thread's card can reach.
std::optional<Allocation> AllocationNear(uint64_t address);

// The most that one allocation may have.
uint64_t LargestAllocation();

} // namespace fractile::memory

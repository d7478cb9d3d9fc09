// The blocks that aclrtMalloc and aclrtMallocHost have handed out.
#pragma once

#include <cstdint>
#include <optional>

namespace fractile::memory {

enum class Owner : uint8_t { Device, Host };

struct Allocation {
    uint64_t start = 0;
    uint64_t bytes = 0;
    Owner owner = Owner::Device;
    bool freed = false;

    bool Holds(uint64_t address, uint64_t count) const
    {
        return address >= start && address - start <= bytes && count <= bytes - (address - start);
    }
};

// Zeroed memory, or null if this machine has too little.
void* Allocate(uint64_t bytes, Owner owner);

// False unless `pointer` is the start of a live allocation of that owner.
bool Free(void* pointer, Owner owner);

// The allocation that `address` lies in or near. Each has unused addresses on both sides, so that an overrun is blamed
// on it rather than landing in another, and the latest freed ones are remembered.
std::optional<Allocation> AllocationNear(uint64_t address);

// The most that one allocation may have.
uint64_t LargestAllocation();

} // namespace fractile::memory

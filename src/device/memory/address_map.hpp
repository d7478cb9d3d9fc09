// Where an instruction's addresses lie in host memory.
#pragma once

#include <cstdint>

#include <fractile/isa/operands.hpp>

namespace fractile::memory {

// The buffers as one core sees them. The checker points one at its shadows, to run a move on those.
struct AddressMap {
    // By space and vector core. Only the UBs that a cube core sees differ, and GM's offsets are host addresses.
    uint8_t* bases[kSpaceCount][2] = {};

    void Place(Space space, uint8_t* base, uint8_t* ofSecondCore = nullptr)
    {
        bases[static_cast<size_t>(space)][0] = base;
        bases[static_cast<size_t>(space)][1] = ofSecondCore != nullptr ? ofSecondCore : base;
    }

    uint8_t* At(const isa::Address& address) const
    {
        const uint8_t* base = bases[static_cast<size_t>(address.space)][address.vectorCore];
        return reinterpret_cast<uint8_t*>(reinterpret_cast<uintptr_t>(base) + address.offset);
    }
};

} // namespace fractile::memory

// Where an instruction's addresses lie in host memory.
#pragma once

#include <cstdint>

#include <fractile/isa/operands.hpp>

namespace fractile::memory {

// The buffers as one core sees them. The checker points one at its shadows, to run a move on those.
struct View {
    uint8_t* bases[kSpaceCount] = {}; // null for GM, whose offsets are host addresses
    uint8_t* vectorUb[2] = {};        // a vector core has its own in both

    uint8_t* At(const isa::Address& address) const
    {
        const uint8_t* base =
            address.space == Space::UB ? vectorUb[address.vectorCore] : bases[static_cast<size_t>(address.space)];
        return reinterpret_cast<uint8_t*>(reinterpret_cast<uintptr_t>(base) + address.offset);
    }
};

} // namespace fractile::memory

// What each mode of a load or store does to bytes. The same functions move their taints.
#pragma once

#include <cstdint>

#include <fractile/isa/distributions.hpp>

namespace fractile::units {

// Its two arrays do not overlap, and need no alignment.
using Rearrangement = void (*)(uint8_t* to, const uint8_t* from);

struct LoadMode {
    uint32_t bytes; // of UB
    uint32_t alignment;
    Rearrangement spread;
};

struct StoreMode {
    uint32_t laneBytes; // in the register
    uint32_t keptBytes; // the low ones of each lane
    bool firstLaneOnly; // whatever the mask says
    Rearrangement pack; // null if all bytes are kept
};

// For the modes of one register. DIST_NORM of a store has lanes of `elementBytes`.
const LoadMode& ModeOf(isa::LoadDist dist);
StoreMode ModeOf(isa::StoreDist dist, uint32_t elementBytes);

// Between two registers and the 512 bytes in which their elements of 1, 2 or 4 bytes alternate.
void DealOut(uint8_t* even, uint8_t* odd, const uint8_t* from, uint32_t elementBytes);
void Alternate(uint8_t* to, const uint8_t* even, const uint8_t* odd, uint32_t elementBytes);

} // namespace fractile::units

// A loop works in steps of whole vectors. These give it any count, whatever its types and its instruction set.
#pragma once

#include <cstddef>
#include <cstdint>

#include "device/units/vector/lanes/lanes.hpp"

namespace fractile::lanes {

// The bits of one element of each operand; 0 for one that is absent, or the same for all elements.
struct Widths {
    uint8_t dst = 0;
    uint8_t a = 0;
    uint8_t b = 0;
    uint8_t extra = 0;
    bool writesExtra = false;
};

inline constexpr size_t kLargestStepBytes = 128;
inline constexpr size_t kChunk = 256;

// For a loop that takes only multiples of `step`. The last elements go through padded copies.
void RunRagged(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode, Loop loop, Widths widths,
               size_t step);

// For a loop that takes at most kChunk elements.
void RunInChunks(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode, Loop loop,
                 Widths widths);

// Leaves the rest of the last byte as it is.
void CopyBits(void* dst, const void* src, size_t bits);

} // namespace fractile::lanes

// Whether two strided ranges share a byte.
#pragma once

#include "device/units/footprint.hpp"

namespace fractile::units {

inline bool SpansOverlap(const Range& first, const Range& second)
{
    return first.start.offset < second.start.offset + second.span &&
           second.start.offset < first.start.offset + first.span;
}

// Exact. It looks at offsets alone, and takes constant time for ranges with the same steps.
bool Overlap(const Range& first, const Range& second);

// More runs than this fit no buffer on the chip.
inline constexpr uint64_t kMostRuns = uint64_t{1} << 20;

// What a copy overwrites of its own bytes. It must not be empty.
enum class SelfOverlap : uint8_t { None, Destination, Source };
SelfOverlap SelfOverlapOf(const isa::Burst& copy);
SelfOverlap SelfOverlapOf(const isa::NdToNz& copy);
SelfOverlap SelfOverlapOf(const isa::Load2D& load);

} // namespace fractile::units

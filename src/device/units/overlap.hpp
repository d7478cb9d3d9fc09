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

} // namespace fractile::units

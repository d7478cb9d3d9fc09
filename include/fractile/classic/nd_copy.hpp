// The copy of up to five dimensions from GM to UB (NDDMA), without its types.
#pragma once

#include <cstdint>

#include <fractile/runtime/issue.hpp>

namespace fractile::classic {

// Everything counts elements, and the first dimension is the innermost.
struct NdCopy {
    struct Dimension {
        uint64_t size = 1;
        uint64_t srcStride = 0;
        uint64_t dstStride = 0;
        uint32_t leftPad = 0;
        uint32_t rightPad = 0;
    };

    uint8_t elementBytes = 1;
    Dimension dimensions[5] = {};
    bool padsWithNearest = false;
    uint64_t padValue = 0;
};

FRACTILE_VECTOR_WORK void CopyDimensions(const char* call, const isa::Address& dst, const isa::Address& src,
                                         const NdCopy& copy);

// NdDmaDci. Here this copy has no cache to refresh, but some kernels rely on the delay, so the race checker is told.
FRACTILE_KEEP_CALL_SITE void RefreshNdCache();

} // namespace fractile::classic

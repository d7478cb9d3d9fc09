// Pointers into a core's buffers, and what a copy should do to them.
#pragma once

#include <fractile/c_api.hpp>

#include "support/classic.hpp"

namespace fractile::test {

template <class Element = uint8_t>
Element* In(Space space, uint64_t offset = 0)
{
    return static_cast<Element*>(PointerTo({space, offset}));
}

template <class Element = uint8_t>
Element* InUb(uint64_t offset = 0)
{
    return In<Element>(Space::UB, offset);
}

// What `count` runs of `bytes` do to `dst`. Places and steps count bytes.
inline void CopyRuns(Bytes& dst, size_t to, size_t dstStep, const Bytes& src, size_t from, size_t srcStep, size_t count,
                     size_t bytes)
{
    for (size_t run = 0; run < count; ++run) {
        for (size_t byte = 0; byte < bytes; ++byte) {
            dst.at(to + run * dstStep + byte) = src.at(from + run * srcStep + byte);
        }
    }
}

} // namespace fractile::test

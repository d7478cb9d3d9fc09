// A strided way through an array of elements, of any width from one bit on.
#pragma once

#include <cstdint>
#include <vector>

#include <boost/container/static_vector.hpp>

#include "device/units/footprint.hpp"

namespace fractile::routines {

inline constexpr size_t kMostAxes = 12;

// Extents or strides, in elements, with the outermost axis first.
using Dims = boost::container::static_vector<int64_t, kMostAxes>;

// It stops growing at INT64_MAX.
int64_t CountOf(const Dims& extents);

// Row-major, with no gaps.
Dims DenseStrides(const Dims& extents);

// Element (i, j, ...) is element first + i * strides[0] + j * strides[1] + ... of the array. A stride may be 0.
struct Walk {
    Dims extents;
    Dims strides;
    int64_t first = 0;

    static Walk Dense(const Dims& extents) { return {extents, DenseStrides(extents)}; }

    bool IsDense() const;
    int64_t InnermostStride() const; // of the last axis that has more than one element

    // Calls visit(index) for each element, in row-major order.
    template <class Visit>
    void ForEach(Visit&& visit, size_t axis = 0, int64_t offset = 0) const
    {
        if (axis == extents.size()) {
            visit(first + offset);
            return;
        }
        for (int64_t index = 0; index < extents[axis]; ++index) {
            ForEach(visit, axis + 1, offset + index * strides[axis]);
        }
    }
};

// The two walks have the same extents. Elements narrower than a byte start at its low end.
void CopyAlong(uint8_t* dst, const Walk& to, const uint8_t* src, const Walk& from, uint32_t bits);

// The bytes of a walk through elements that start at this byte of UB.
std::vector<units::Range> RangesOf(uint64_t offset, const Walk& walk, uint32_t bits);

} // namespace fractile::routines

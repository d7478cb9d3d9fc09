// Checks the shapes and the sizes of types that the host calls of the softmaxes, norms and quantisers are given.
#pragma once

#include <fractile/highlevel/host_types.hpp>

#include "lower/highlevel/host_arguments.hpp"
#include "lower/highlevel/networks/scratch_sizes.hpp"

namespace fractile::highlevel::networks {

// Each extent, and the number of elements, fits a field of a tiling.
inline bool IsTileShape(const AscendC::TensorShape& shape)
{
    const std::vector<int64_t> extents = shape.GetDims();
    const auto fits = [](int64_t count) { return count >= 0 && count <= UINT32_MAX; };
    return !extents.empty() && std::ranges::all_of(extents, fits) && fits(shape.GetShapeSize());
}

inline bool RejectShape(const char* call, const AscendC::TensorShape& shape, const char* wanted)
{
    return Reject("{} got the shape {}; it takes {}", call, ShapeText(shape.GetDims()), wanted);
}

// 0 after a finding.
inline int64_t ElementsOfTile(const char* call, const AscendC::TensorShape& shape)
{
    return IsTileShape(shape) || RejectShape(call, shape, "that of one tile, with no unknown extent")
               ? shape.GetShapeSize()
               : 0;
}

inline bool IsFloatSize(uint32_t bytes) { return bytes == 2 || bytes == 4; }

inline bool RequireFloatSize(const char* call, uint32_t bytes)
{
    return IsFloatSize(bytes) || Reject("{} got a type of {} bytes; it takes 2 or 4", call, bytes);
}

} // namespace fractile::highlevel::networks

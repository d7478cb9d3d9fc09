// The element types, and the paths between buffers, that an architecture can copy.
#pragma once

#include <fractile/arch/cube_types.hpp>

namespace fractile {

// The types that exist only for the cube unit come and go with it.
constexpr bool HasElementType(const Architecture& architecture, DataType type)
{
    if (type == DataType::Fp8E8M0) {
        return HasMxScales(architecture);
    }
    const bool forCubeOnly =
        BitsOf(type) == 4 || EnumSet<DataType>{DataType::Fp8E4M3, DataType::Fp8E5M2, DataType::HiFloat8}.Has(type);
    return !forCubeOnly || architecture.cube.types.Has(type) || architecture.cube.mxTypes.Has(type);
}

// For two buffers that some architecture links.
constexpr bool HasPath(const Architecture& architecture, Space from, Space to)
{
    if (to == Space::ScaleA || to == Space::ScaleB) {
        return HasMxScales(architecture);
    }
    const bool betweenCores = from != Space::GM && to != Space::GM && (from == Space::UB) != (to == Space::UB);
    return !betweenCores || architecture.cube.storesToUb;
}

} // namespace fractile

// The element types, and the paths between buffers, that an architecture can copy.
#pragma once

#include <fractile/arch/cube_types.hpp>

namespace fractile {

// A chip has the 4-bit types, fp8 and hifloat8_t only if its cube unit multiplies them.
constexpr bool HasElementType(const Architecture& architecture, DataType type)
{
    if (type == DataType::Fp8E8M0) {
        return HasMxScales(architecture);
    }
    const bool forCubeOnly =
        BitsOf(type) == 4 || EnumSet<DataType>{DataType::Fp8E4M3, DataType::Fp8E5M2, DataType::HiFloat8}.Has(type);
    return !forCubeOnly || architecture.cube.types.Has(type) || architecture.cube.mxTypes.Has(type);
}

// Whether this chip has a path that at least one architecture has. It says nothing of other pairs of buffers.
constexpr bool HasPath(const Architecture& architecture, Space from, Space to)
{
    if (to == Space::ScaleA || to == Space::ScaleB) {
        return HasMxScales(architecture);
    }
    const bool betweenCores = from != Space::GM && to != Space::GM && (from == Space::UB) != (to == Space::UB);
    return !betweenCores || architecture.cube.storesToUb;
}

} // namespace fractile

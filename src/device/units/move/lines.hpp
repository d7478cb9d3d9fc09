// Strided runs of host bytes: the step that most moves end with.
#pragma once

#include <cstdint>

#include "device/units/execute.hpp"

namespace fractile::units {

inline constexpr int64_t kCacheLineBytes = 64;

constexpr int64_t Stride(uint64_t index, int64_t step) { return static_cast<int64_t>(index) * step; }

// In ascending order. A line may overlap its own source.
void CopyLines(uint8_t* dst, const uint8_t* src, uint64_t bytes, const isa::Repeat& lines);

// Copies, unless `dst` lies in GM and an atomic mode is on: then each element is combined with the one that is there.
void StoreLines(const Context& context, const isa::Address& dst, const uint8_t* src, uint64_t bytes,
                const isa::Repeat& lines);

constexpr bool IsAtomic(const Context& context, const isa::Address& dst)
{
    return dst.space == Space::GM && context.modes.atomic != isa::Atomic::None;
}

} // namespace fractile::units

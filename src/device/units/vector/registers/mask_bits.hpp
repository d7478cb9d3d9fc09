// Moves the bits of masks a word at a time.
#pragma once

#include <array>
#include <cstdint>

#include <fractile/isa/registers.hpp>

namespace fractile::units {

using MaskWords = std::array<uint64_t, isa::MaskRegister::kWords>;

// Every `pitch`-th bit of a mask from `start` on, side by side; and the reverse, with zeros between. The pitch is 1, 2,
// 4 or 8.
MaskWords BitsOfLanes(const uint64_t* mask, uint32_t pitch, uint32_t start = 0);
void SetBitsOfLanes(uint64_t* mask, const MaskWords& bits, uint32_t pitch);

// Two masks end to end, with groups of 1, 2 or 4 bits. The one takes a group from each mask in turn, and the other
// undoes that.
using MaskPair = std::array<uint64_t, 2 * isa::MaskRegister::kWords>;
MaskPair AlternateGroups(const MaskPair& masks, uint32_t width);
MaskPair DealOutGroups(const MaskPair& masks, uint32_t width);

} // namespace fractile::units

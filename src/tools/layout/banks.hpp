// A tile in the banks of UB: where its blocks lie, how often the vector unit waits for them, and what padding helps.
#pragma once

#include <fractile/arch/table.hpp>

#include "tools/layout/calculator.hpp"
#include "tools/layout/picture.hpp"

namespace fractile::layout {

struct PlaceInUb {
    uint32_t architecture = kDefaultArchitecture; // one that has `ubBanks`
    uint32_t elementBits = 0;
    int64_t address = 0; // a multiple of 32 bytes
};

// What one vector call takes of the picture. A row is one block high, and a column one block wide.
enum class Access : uint8_t { Rows, Columns, Tiles };

// Labels a picture of the swizzled offsets of `layout` with their banks, in one cell for each block where the blocks
// form a grid. Throws std::invalid_argument if the tile leaves UB.
void ShowBanks(Picture& picture, const DynamicLayout& layout, const Swizzler& swizzle, const PlaceInUb& place,
               std::optional<Access> access);

} // namespace fractile::layout

// Cuts a product into blocks, one for each core.
#pragma once

#include "lower/tiling/planner.hpp"

namespace fractile {

struct Grid {
    int64_t m = 0; // of a block
    int64_t n = 0;
    int64_t k = 0;
    int64_t cores = 0;
};

struct GridRequest {
    const PlanRequest& plan;
    Extents shape;
    Extents tile; // m and n
    Extents unit; // at whose multiples a block may start
    int64_t mostPartsOfK = 1;
};

// Blocks of whole tiles, on as many cores as they can use. Throws PlanError.
Grid GridOfTiles(const GridRequest& request);

// Many programs take every block at full size. So if `ragged` has shorter blocks at its edges, this is a grid without
// them, unless every such grid would idle half of its cores.
Grid EvenedOut(const GridRequest& request, const Grid& ragged);

} // namespace fractile

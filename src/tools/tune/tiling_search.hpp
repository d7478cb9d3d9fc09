// Times tilings of the Matmul object, and searches for the fastest.
#pragma once

#include "host/record.hpp"
#include "lower/tiling/planner.hpp"

namespace fractile::tune {

// Runs the scalar code of the real Matmul object on a valid case. Throws if the case cannot be launched.
timing::Recording RecordTiling(const TilingCase& product);

struct TimedTiling {
    TilingCase product;
    double microseconds;
};

struct TilingSearch {
    TimedTiling fastest;
    double recipeMicroseconds; // of what Plan gives, which is always among those replayed
    size_t valid;
    size_t replayed;
};

// Keeps whatever the request fixes. Throws PlanError if it has no tiling.
TilingSearch SearchTilings(const PlanRequest& request);

} // namespace fractile::tune

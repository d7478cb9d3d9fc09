// What other cores do to a line of GM while it stays in one core's data cache.
#pragma once

#include "device/check/cache/cached_line.hpp"
#include "device/check/race/between_cores.hpp"

namespace fractile::check {

// When the launch has ended. The stays of each core are in the order of their flushes.
void FindCacheHazards(std::vector<CachedLine> lines, const GmUse& use, const units::Grid& grid, report::Drafts& drafts);

} // namespace fractile::check

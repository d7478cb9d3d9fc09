// How a finding names a core.
#pragma once

#include "device/report/message.hpp"
#include "device/units/grid.hpp"

namespace fractile::check {

// "vector core 3"
inline report::Message NameOfCore(const units::Grid& grid, uint32_t core)
{
    return report::Say("{} core {}", NameOf(grid.KindOf(core)), grid.NumberOf(core));
}

} // namespace fractile::check

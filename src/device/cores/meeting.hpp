// A call at which the blocks of a launch wait for one another.
#pragma once

#include "device/report/site.hpp"

namespace fractile::device {

struct Meeting {
    const char* call = nullptr; // null for none
    const report::Site* site = nullptr;
    uint32_t core = 0;
};

} // namespace fractile::device

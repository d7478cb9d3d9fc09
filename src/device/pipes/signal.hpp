// Every kind of synchronisation comes down to this: one operation releases a signal, and another acquires it.
#pragma once

#include <cstdint>

#include "device/check/clock.hpp"
#include "device/report/site.hpp"

namespace fractile::device {

struct Signal {
    uint32_t core = 0;
    uint32_t event = 0; // the releasing operation, counted in its core's order of issue
    Pipe pipe = Pipe::S;
    const report::Site* site = nullptr;
    check::Clock clock = {}; // what is complete by then; empty with checks off
};

} // namespace fractile::device

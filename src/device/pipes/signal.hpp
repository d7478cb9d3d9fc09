// Every kind of synchronisation comes down to this: one instruction releases a signal, and another acquires it.
#pragma once

#include <cstdint>

#include "device/check/clock.hpp"
#include "device/report/site.hpp"

namespace fractile::device {

struct Signal {
    uint32_t core = 0;
    uint32_t event = 0; // the releasing instruction, counted in its core's order of issue
    const report::Site* site = nullptr;
    check::Clock clock = {}; // what is complete by then; empty with checks off

    // Whether this comes after what a pipe of any core did at `tick`.
    bool Follows(uint32_t otherCore, Pipe otherPipe, check::Tick tick) const
    {
        return tick <= (otherCore == core ? clock.local[check::IndexOf(otherPipe)]
                                          : check::KnownTick(clock.remote, otherCore, otherPipe));
    }
};

} // namespace fractile::device

// Orders the events of all cores in modelled time.
#pragma once

#include "device/timing/memory_system.hpp"
#include "device/timing/recording.hpp"

namespace fractile::timing {

// In cycles from the launch. An event that moves data works from start to end; any other one waits.
struct Span {
    double start = 0;
    double end = -1; // negative until it is known
};

struct CoreSchedule {
    uint32_t lane = 0; // which of the chip's groups of cores ran its block
    Span life;
    std::array<double, kPipeCount> busy = {}; // cycles
    std::vector<Span> spans;                  // one for each event
};

struct Schedule {
    std::vector<CoreSchedule> cores;
    Traffic traffic;
    double microseconds = 0; // from the launch to the report of its completion
};

// The result depends on what each core issued, and not on how the host's threads ran the cores.
Schedule Replay(const Recording& recording, const Speeds& speeds);

// The event that `event` of `core` waited for longest; null if it waited for none.
const Wait* LastAwaited(const Recording& recording, const Schedule& schedule, uint32_t core, uint32_t event);

} // namespace fractile::timing

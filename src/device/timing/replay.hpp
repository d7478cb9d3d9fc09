// Orders the events of all cores in modelled time.
#pragma once

#include <map>

#include "device/timing/recording.hpp"

namespace fractile::timing {

struct Traffic {
    double l2Bytes = 0;     // to and from the cores
    double storedBytes = 0; // of those
    double gmBytes = 0;     // misses and write-backs
};

// What a kernel could avoid.
enum class Loss : uint8_t {
    BankConflicts,
    ShortVectors,
    ScalarAccesses,
    SmallTransfers,
    NarrowRows,
    MisalignedRows,
    SameLines,
    WriteBacks,
    Refetches
};
inline constexpr size_t kLossCount = 9;

// Write-backs and refetches take GM's time, which all cores share. The other losses take that of one core.
constexpr bool IsOfChip(Loss loss) { return loss >= Loss::WriteBacks; }

// In cycles from the launch. An event that moves data works from start to end; any other one waits. The spans of a pipe
// do not overlap: one that is under way before the last has ended shows only the rest.
struct Span {
    double start = 0;
    double end = -1; // negative until it is known
};

struct CoreSchedule {
    uint32_t group = 0; // which of the chip's groups of cores ran its block
    Span life;
    std::array<double, kPipeCount> busy = {}; // cycles
    std::vector<Span> spans;                  // one for each event
};

struct Schedule {
    std::vector<CoreSchedule> cores;
    Traffic traffic;
    std::map<std::pair<Loss, const report::Site*>, double> losses; // cycles of the mean core; only with origins
    double microseconds = 0;                                       // from the launch to the report of its completion
};

// From the dispatch of the first blocks to their first instructions.
double StartCycles(const units::Grid& grid, const Speeds& speeds);

// The result depends on what each core issued, and not on how the host's threads ran the cores.
Schedule Replay(const Recording& recording, const Speeds& speeds);

// The event that `event` of `core` waited for longest; null if it waited for none.
const Wait* LastAwaited(const Recording& recording, const Schedule& schedule, uint32_t core, uint32_t event);

} // namespace fractile::timing

// The figures of one launch, and a way to get them without printing anything.
#pragma once

#include <functional>
#include <optional>

#include "device/timing/replay.hpp"

namespace fractile::timing {

// Means over the cores of one kind, in microseconds. Blocks of later rounds add to the core that runs them.
struct CoreTimes {
    uint32_t cores = 0;
    double total = 0;
    double longest = 0;
    std::array<double, kPipeCount> pipes = {};

    double Of(Pipe pipe) const { return pipes[static_cast<size_t>(pipe)]; }
    double RatioOf(Pipe pipe) const { return total == 0 ? 0 : Of(pipe) / total; }
};

struct Estimate {
    double microseconds = 0;
    CoreTimes cube;
    CoreTimes vector;
    double shareOfCubePeak = 0; // of the whole chip, over the whole launch
    double shareOfL2Bandwidth = 0;
    double shareOfGmBandwidth = 0;
    Traffic traffic;
};

Estimate Summarise(const Recording& recording, const Schedule& schedule);

// Replays with the constants of the architecture table.
Estimate EstimateOf(const Recording& recording);

// The most that a command records of one product. Each costs some 600 bytes, with the instructions round it.
inline constexpr double kMostMmads = 6e6;

// Runs the scalar code of the one launch that `launch` makes, with no arithmetic, no race check and no output.
// Throws with the findings if the kernel has an error. Several threads may call this at once.
Recording Record(const std::function<void()>& launch, Recording::Detail detail = Recording::Detail::TimeOnly);

struct RecordingRequest {
    Recording::Detail detail;
    std::optional<Recording> recording = {};
};

// Where a launch of this thread leaves its recording; null outside Record.
RecordingRequest* CurrentRecordingRequest();

} // namespace fractile::timing

// Connects launches to the timing model: --profile, --trace and --timing-only.
#pragma once

#include <memory>
#include <mutex>

#include <fractile/runtime/findings.hpp>
#include <fractile/runtime/options.hpp>

#include "device/timing/timeline.hpp"

namespace fractile::device {

// What a device keeps of its estimated launches.
struct Profiles {
    std::mutex mutex;
    bool arePrinted = false; // and then their text is not kept
    std::vector<LaunchEstimate> launches;
    timing::Timeline timeline;
};

// The device's options, unless this thread is inside timing::Record.
Options OptionsOfLaunch(const Options& ofDevice);

// Null unless the options ask for an estimate.
std::unique_ptr<timing::Recording> StartRecording(const units::Grid& grid, const Options& options);

// After the last core has ended. Reports as the options ask, and returns the launch's modelled duration in seconds.
double FinishRecording(timing::Recording&& recording, const Options& options, Profiles& profiles);

// A failed run leaves an existing file alone, and writes beside it. Throws if it cannot write.
void WriteTrace(const Options& options, Profiles& profiles, bool failed);

} // namespace fractile::device

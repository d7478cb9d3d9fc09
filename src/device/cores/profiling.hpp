// Connects launches to the timing model: --profile, --trace and --timing-only.
#pragma once

#include <memory>

#include <fractile/runtime/options.hpp>

#include "device/timing/recording.hpp"

namespace fractile::device {

// The program's options, unless this thread is inside timing::Record.
Options OptionsOfLaunch();

// Null unless the options ask for an estimate.
std::unique_ptr<timing::Recording> StartRecording(const units::Grid& grid, const Options& options);

// After the last core has ended. Reports as the options ask, and returns the launch's modelled duration in seconds.
double FinishRecording(timing::Recording&& recording, const Options& options);

// At the program's exit. A failed run leaves an existing file alone, and writes beside it. Throws if it cannot write.
void WriteTrace(const Options& options, bool hasErrorFindings);

} // namespace fractile::device

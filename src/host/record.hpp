// Times a launch without running its arithmetic or printing anything, for the tuner and the planner.
#pragma once

#include <functional>

#include "device/timing/estimate.hpp"

namespace fractile::timing {

// The most that a command times of one product. Each takes a few microseconds, with the instructions round it.
inline constexpr double kMostMmads = 6e6;

// Runs the scalar code of the one launch that `launch` makes. Throws with the findings if the kernel has an error.
// Several threads may call this at once.
Recording Record(const std::function<void()>& launch, RecordingRequest request = {});

} // namespace fractile::timing

// Runs a kernel that is staged.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <fractile/runtime/acl.hpp>
#include <fractile/runtime/launch.hpp>

namespace fractile::host {

struct Staged {
    detail::StagedKernel kernel;
    std::unique_ptr<void, void (*)(void*)> body;
};

// The kernel that this thread staged last, if it has not run.
std::optional<Staged> TakeStaged();

struct RunSettings {
    bool inBatchMode = false;
    bool outlivesCrashes = false;        // as every launch does in a test
    std::function<bool()> wasTrial = {}; // asked at its end: a launch that is to be restarted gets no profile
};

// Success means that it started. A null `kernel` is the user's mistake.
aclError RunKernel(const char* name, const LaunchConfig& config, const detail::StagedKernel* kernel,
                   const RunSettings& settings);

// The same for this thread's staged kernel.
aclError RunStaged(const char* name, const LaunchConfig& config, bool inBatchMode = false);

} // namespace fractile::host

// Tells the timing model what the cores of a launch do. Each core calls for itself alone, on its own thread.
#pragma once

#include <memory>

#include <fractile/runtime/options.hpp>

#include "access/grid.hpp"
#include "access/operation.hpp"
#include "device/signal.hpp"

namespace fractile::device {

class Profiling {
public:
    virtual ~Profiling() = default;

    // In the core's order of issue, which numbers the events from 0. `footprint` is null for synchronisation.
    virtual void Issued(uint32_t core, const access::Operation& operation, const access::Footprint* footprint) = 0;

    // `event` of `core` could not go on before `signal` was released.
    virtual void Waited(uint32_t core, uint32_t event, const Signal& signal) = 0;

    virtual void ScalarAccessed(uint32_t core, Space space) = 0;

    // After the last core has ended. Returns the launch's modelled duration in seconds.
    virtual double Finish() = 0;
};

// Null unless the options ask for an estimate.
std::unique_ptr<Profiling> StartProfiling(const access::Grid& grid, const Options& options);

} // namespace fractile::device

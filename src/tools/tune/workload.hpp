// The matrices in GM on which all the operations of one kind run.
#pragma once

#include <fractile/runtime/device.hpp>

#include "tools/tune/kernels/launch.hpp"
#include "tools/tune/operations.hpp"

namespace fractile::tune {

// Why the operation cannot run on the problem; empty if it can.
std::string WhyCannotRun(const Kernel& kernel, const Problem& problem);

// Throws if the operation would take too long to time.
void RequireFewEnoughMmads(const TiledKernel& operation, const Problem& problem);

class Workload {
public:
    // `kernel` is any of the kind. Throws if the matrices do not fit this machine.
    Workload(const Kernel& kernel, const Problem& problem, uint32_t architecture);

    // In microseconds. Several threads may call this at once. Throws with the findings if the kernel has an error.
    double Time(const TiledKernel& operation) const;

    // Runs the operation with its arithmetic and every check. Returns what is wrong, or nothing.
    std::string FaultOf(const TiledKernel& operation);

private:
    void Launch(const TiledKernel& operation) const;

    mutable Device device_;
    void (*launch_)(const Kernel& kernel, const GemmArguments& arguments);
    GemmArguments arguments_ = {};
    bool hasInputs_ = false;
};

} // namespace fractile::tune

// What an estimate costs: beside the real run, and for a whole search beside sgemm.
#include <cstdio>

#include "bench/example_kernels.hpp"
#include "tools/driver/process.hpp"

namespace fractile::bench {
namespace {

const Benchmark kTimingOnly("timing-only", "half at 2048 cubed on one thread, time as a share of the real run's", [] {
    const Task kernel = VerifiedKernel(kHalf, kCube);
    const Task timingOnly = [&] {
        CurrentOptions().timingOnly = true;
        kernel();
        CurrentOptions().timingOnly = false;
    };
    // Each launch prints its estimate.
    Verify(std::freopen("/dev/null", "w", stderr) != nullptr, "silencing the estimates");
    const std::vector<double> seconds = Race({kernel, timingOnly, WithChecks(false, timingOnly)});
    const auto report = [&](const char* label, double ours) {
        ReportTimeRatio(label, ours, seconds[0], AtMost(1.0 / 20));
    };
    report("--timing-only", seconds[1]);
    report("--timing-only --no-check", seconds[2]);
});

const Benchmark kTune("tune", "the whole command on one thread, in sgemm calls at 2048 cubed", [] {
    const Task tune = [] {
        const driver::Outcome outcome = driver::Execute(
            {{FRACTILE_COMMAND, "tune", "--kernels=00_basic_matmul"}, {{"FRACTILE_THREADS", "1"}}, true, true});
        Verify(outcome.status == 0 && outcome.output.find("case_id : 1701\n") != std::string::npos, "fractile tune");
    };
    if (const Task peer = OpenBlasSgemm(kCube)) {
        const std::vector<double> seconds = Race({peer, tune}, 3);
        ReportTimeRatio("kernel 00's 1701 operations", seconds[1], seconds[0], AtMost(20));
    }
});

} // namespace
} // namespace fractile::bench

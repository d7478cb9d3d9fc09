// What the virtual device and its checker cost, in time and in memory.
#include <malloc.h>

#include <fstream>

#include <fmt/format.h>

#include <fractile/runtime/options.hpp>

#include "bench/example_kernels.hpp"

namespace fractile::bench {
namespace {

constexpr KernelPlan kSmallestTiles = {.tileSide = 16};
constexpr double kMiB = 1 << 20;

double PeakResidentMiB()
{
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "VmHWM:") {
    }
    double kib = 0;
    status >> kib;
    return kib / 1024;
}

// How far the process's resident memory rises above its present size.
double GrowthDuring(const Task& task)
{
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << 5; // resets the peak
    const double before = PeakResidentMiB();
    task();
    return PeakResidentMiB() - before;
}

void ReportCheckerCost(const std::string& label, const Task& kernel, double most, int rounds)
{
    const std::vector<double> seconds = Race({kernel, WithChecks(false, kernel)}, rounds);
    ReportTimeRatio(label, seconds[0], seconds[1], AtMost(most));
}

const Benchmark kLaunch("launch", "a launch of one 16 x 16 x 16 block, checks on", [] {
    if (const Task peer = OpenBlasSgemm({512, 512, 512})) {
        const std::vector<double> seconds = Race({VerifiedKernel(kHalf, {16, 16, 16}), peer});
        ReportTimeRatio("our time / that of sgemm at 512 cubed", seconds[0], seconds[1], AtMost(0.01));
    }
});

// Memories are pooled, so each figure adds what the launches before it took.
const Benchmark kMemory("memory", "peak memory beyond the user's buffers at 2048 cubed in half, in MiB", [] {
    const ExampleKernel large = PrepareKernel(kHalf, kCube);
    const ExampleKernel small = PrepareKernel(kHalf, kCube, kSmallestTiles);
    const Target checkerLimit = AtMost(static_cast<double>(large.gmBytes) / kMiB / 4 + 2);

    const double device = GrowthDuring(WithChecks(false, large.run));
    double checker = GrowthDuring(large.run);
    Report("one live core, checks off", device, AtMost(4));
    Report("one live core, checks on", device + checker, AtMost(4));
    Report("the checker's share", checker, checkerLimit);

    CurrentOptions().threads = 2;
    Report("two live cores, checks on", device + checker + GrowthDuring(large.run), AtMost(8));

    CurrentOptions().threads = 1;
    checker += GrowthDuring(small.run);
    Report("the checker's share with tiles of 16 cubed", checker, checkerLimit);
    large.verify();
    small.verify();
});

const Benchmark kChecker("checker", "time with checks on / time with checks off, at 2048 cubed", [] {
    ReportCheckerCost("half", VerifiedKernel(kHalf, kCube), 1.25, 5);
    ReportCheckerCost("int8_t", VerifiedKernel(kInt8, kCube), 1.6, 5);
    ReportCheckerCost("half in tiles of 16 cubed", VerifiedKernel(kHalf, kCube, kSmallestTiles), 3, 2);
});

const Benchmark kLongRuns("checker-growth", "checks on / off at ten times the work, over the same at one time", [] {
    constexpr KernelPlan kOneCore = {.tileSide = 16, .mostBlocks = 1};
    const auto report = [&](const char* label, const GemmShape& brief, const GemmShape& lengthy) {
        // Larger matrices miss the caches more often, with checks off too, so each run is set against that.
        const Task first = VerifiedKernel(kHalf, brief, kOneCore);
        const Task second = VerifiedKernel(kHalf, lengthy, kOneCore);
        const std::vector<double> seconds = Race({first, WithChecks(false, first), second, WithChecks(false, second)});
        const double before = seconds[0] / seconds[1];
        const double after = seconds[2] / seconds[3];
        Report(label, after / before, AtMost(1.1), fmt::format("{:.2f} against {:.2f}", after, before));
    };
    report("ten times the rows", {256, 512, 256}, {2560, 512, 256});
    report("ten times the depth", {256, 256, 512}, {256, 256, 5120});
    report("ten times the batches", {16, 16, 16, false, 5000}, {16, 16, 16, false, 50000});
});

} // namespace
} // namespace fractile::bench

// How time and memory grow with a program's size. Each run is a process of its own.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>

#include <fmt/format.h>

#include <fractile/runtime/acl.hpp>

#include "bench/harness.hpp"
#include "tools/driver/process.hpp"

namespace fractile::bench {
namespace {

using driver::Path;

constexpr int kFindingStatus = 3;

struct Cost {
    double seconds = HUGE_VAL; // of CPU time
    double mebibytes = HUGE_VAL;

    // Keeps the least so far.
    void Measure(const std::string& label, const Task& task, int expectedStatus)
    {
        const pid_t child = fork();
        if (child == 0) {
            const int nowhere = open("/dev/null", O_WRONLY);
            dup2(nowhere, STDOUT_FILENO);
            dup2(nowhere, STDERR_FILENO);
            task();
            _exit(0);
        }
        int status = 0;
        rusage usage = {};
        Verify(wait4(child, &status, 0, &usage) == child && WIFEXITED(status) && WEXITSTATUS(status) == expectedStatus,
               label);
        seconds = std::min(seconds, CpuSecondsOf(usage));
        mebibytes = std::min(mebibytes, static_cast<double>(usage.ru_maxrss) / 1024);
    }
};

void ReportGrowth(const std::string& label, const Task& usual, const Task& tenfold, int expectedStatus = 0)
{
    Cost before;
    Cost after;
    for (int round = 0; round < 5; ++round) {
        before.Measure(label, usual, expectedStatus);
        after.Measure(label, tenfold, expectedStatus);
    }
    ReportTimeRatio(label + ": time", after.seconds, before.seconds, AtMost(12));
    Report(label + ": memory", after.mebibytes / before.mebibytes, AtMost(12),
           fmt::format("{:.0f} MiB against {:.0f} MiB", after.mebibytes, before.mebibytes));
}

Task HoldAllocations(size_t count)
{
    return [count] {
        std::vector<void*> blocks(count);
        for (void*& block : blocks) {
            Verify(aclrtMalloc(&block, 64, ACL_MEM_MALLOC_NORMAL_ONLY) == ACL_SUCCESS, "aclrtMalloc");
        }
        for (void* block : blocks) {
            Verify(aclrtFree(block) == ACL_SUCCESS, "aclrtFree");
        }
    };
}

const Benchmark kScaling("scaling", "cost at ten times the size / cost at the usual size", [] {
    const driver::ScratchFolder scratch;
    const Path data = FRACTILE_TEST_DATA;
    const auto build = [&](const std::string& name, const std::string& option) {
        Path program = scratch.Get() / (name + option);
        const Path source = data / "cases/scaling" / (name + ".asc");
        Verify(driver::Execute({{FRACTILE_COMMAND, "c++", option, "-I", data / "kernels", source, "-o", program}})
                       .status == 0,
               name);
        return program;
    };
    const auto run = [](const driver::Words& words) -> Task {
        return [words] { driver::ReplaceProcess({words, {{"FRACTILE_THREADS", "1"}}}); };
    };
    const auto byArgument = [&](const char* label, const char* name, int size) {
        const Path program = build(name, "-O2");
        ReportGrowth(fmt::format("{} {}", size, label), run({program, std::to_string(size)}),
                     run({program, std::to_string(10 * size)}));
    };
    const auto byMacro = [&](const char* label, const char* name, const std::string& macro, int size) {
        ReportGrowth(fmt::format("{} {}", size, label), run({build(name, macro + std::to_string(size))}),
                     run({build(name, macro + std::to_string(10 * size))}), kFindingStatus);
    };
    byArgument("scattered GM stores", "scattered_small_stores", 10000);
    byArgument("blocks that write strips", "blocks_write_column_strips", 80);
    byArgument("launches over two streams", "launches_alternate_over_two_streams", 2000);
    byMacro("racing calls", "many_racing_calls", "-DCALLS=CALLS_", 200);
    byMacro("racing blocks", "many_racing_blocks", "-DBLOCKS=", 2400);
    ReportGrowth("100000 small allocations", HoldAllocations(100'000), HoldAllocations(1'000'000));
});

} // namespace
} // namespace fractile::bench

// Runs the benchmark that the argument names. Use it through the script `run`.
#include "bench/harness.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <map>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "bench/peers.hpp"

namespace fractile::bench {
namespace {

struct Entry {
    const char* heading;
    void (*run)();
    std::optional<InstructionSet> instructionSet;
};

std::map<std::string_view, Entry>& Benchmarks()
{
    static std::map<std::string_view, Entry> benchmarks;
    return benchmarks;
}

// CPU time ignores other programs on a busy machine, but it misses child processes and adds up threads.
double Now()
{
    static const clockid_t kClock =
        std::getenv("BENCH_CPU_TIME") != nullptr ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC;
    timespec time = {};
    clock_gettime(kClock, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

double SecondsOf(const Task& task, int repeats)
{
    const double start = Now();
    for (int i = 0; i < repeats; ++i) {
        task();
    }
    return Now() - start;
}

std::string BothTimes(double ours, double theirs) { return Duration(ours) + " against " + Duration(theirs); }

} // namespace

Benchmark::Benchmark(const char* name, const char* heading, void (*run)(), std::optional<InstructionSet> instructionSet)
{
    Benchmarks()[name] = {heading, run, instructionSet};
}

std::vector<double> Race(const std::vector<Task>& tasks, int leastRounds)
{
    constexpr double kShortestTurn = 1e-3;
    std::vector<double> best(tasks.size(), HUGE_VAL);
    double total = 0;
    for (int round = 0; round < leastRounds || total < 1; ++round) {
        for (size_t i = 0; i < tasks.size(); ++i) {
            const int repeats = 1 + static_cast<int>(kShortestTurn / best[i]);
            const double seconds = SecondsOf(tasks[i], repeats);
            best[i] = std::min(best[i], seconds / repeats);
            total += seconds;
        }
    }
    return best;
}

Task WithChecks(bool check, Task task)
{
    return [check, task = std::move(task)] {
        const bool before = std::exchange(CurrentOptions().check, check);
        task();
        CurrentOptions().check = before;
    };
}

void Report(const std::string& label, double figure, std::optional<Target> target, const std::string& detail)
{
    std::string verdict;
    if (target) {
        const bool met = target->atLeast ? figure >= target->bound : figure <= target->bound;
        verdict = fmt::format("{} {:<5.3g} {}", target->atLeast ? ">=" : "<=", target->bound, met ? "ok" : "MISSED");
    }
    fmt::print("  {:<52} {:>7.{}f}  {:<15} {}\n", label, figure, figure < 0.1 ? 4 : 2, verdict, detail);
    std::fflush(stdout);
}

void ReportTimeRatio(const std::string& label, double ours, double theirs, std::optional<Target> target)
{
    Report(label, ours / theirs, target, BothTimes(ours, theirs));
}

void ReportSpeedRatio(const std::string& label, double ours, double theirs, std::optional<Target> target)
{
    Report(label, theirs / ours, target, BothTimes(ours, theirs));
}

void Verify(bool right, const std::string& what)
{
    if (!right) {
        fmt::print(stderr, "wrong result: {}\n", what);
        std::exit(1);
    }
}

std::string Duration(double seconds)
{
    return seconds < 1e-3 ? fmt::format("{:.1f} us", seconds * 1e6) : fmt::format("{:.1f} ms", seconds * 1e3);
}

double CpuSecondsOf(const rusage& usage)
{
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

} // namespace fractile::bench

int main(int argc, char* argv[])
{
    using namespace fractile;
    using namespace fractile::bench;

    const std::string_view request = argc == 2 ? argv[1] : "";
    const auto found = Benchmarks().find(request);
    const std::optional<InstructionSet> only =
        found != Benchmarks().end() ? found->second.instructionSet : std::nullopt;
    if (only && !IsAvailable(*only)) {
        fmt::print("\n{}: skipped, since this CPU lacks {}\n", request, NameOf(*only));
        return 0;
    }
    CurrentOptions().instructionSet = only.value_or(CurrentOptions().instructionSet);
    PreparePeers(argv);
    if (request == "--machine") {
        fmt::print("{}\n", DescribeInstructionSets());
    } else if (found != Benchmarks().end()) {
        CurrentOptions().threads = 1;
        CurrentOptions().check = true;
        fmt::print("\n{}: {}\n", request, found->second.heading);
        if (only) {
            fmt::print("  {}\n", DescribeInstructionSets());
        }
        found->second.run();
    } else {
        const bool listing = request == "--list";
        if (!listing) {
            fmt::print(stderr, "there is no benchmark '{}'; there are:\n", request);
        }
        for (const auto& [name, entry] : Benchmarks()) {
            fmt::print(listing ? stdout : stderr, "{}\n", name);
        }
        return listing ? 0 : 2;
    }
}

// Runs the benchmark that the argument names. Use it through the script `run`.
#include "bench/harness.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include <fractile/runtime/options.hpp>

#include "bench/peers.hpp"

namespace fractile::bench {
namespace {

struct Entry {
    const char* heading;
    void (*run)();
};

std::map<std::string_view, Entry>& Benchmarks()
{
    static std::map<std::string_view, Entry> benchmarks;
    return benchmarks;
}

double SecondsOf(const Task& task, int repeats)
{
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < repeats; ++i) {
        task();
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

} // namespace

Benchmark::Benchmark(const char* name, const char* heading, void (*run)()) { Benchmarks()[name] = {heading, run}; }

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

} // namespace fractile::bench

int main(int argc, char* argv[])
{
    using namespace fractile;
    using namespace fractile::bench;

    const std::string_view request = argc == 2 ? argv[1] : "";
    const auto found = Benchmarks().find(request);
    PreparePeers(argv);
    if (request == "--machine") {
        fmt::print("Fractile: {}. {}\n", NameOf(CurrentOptions().instructionSet), DescribePeers());
    } else if (found != Benchmarks().end()) {
        CurrentOptions().threads = 1;
        CurrentOptions().check = true;
        fmt::print("\n{}: {}\n", request, found->second.heading);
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

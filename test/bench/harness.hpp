// How a benchmark is declared, timed and reported. To add one, list its file in meson.build.
#pragma once

#include <sys/resource.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <fractile/runtime/options.hpp>

namespace fractile::bench {

// Declare one at namespace scope. Each runs in a process of its own, which starts with one thread and checks on.
// If it names an instruction set, the peers are held to that too.
struct Benchmark {
    Benchmark(const char* name, const char* heading, void (*run)(), std::optional<InstructionSet> instructionSet = {});
};

using Task = std::function<void()>;

// The least wall time of each task, in seconds. The tasks take turns, so that a busy machine slows them alike, for at
// least `leastRounds` rounds and a second in all. A quick task is repeated within its turn.
std::vector<double> Race(const std::vector<Task>& tasks, int leastRounds = 7);

// `task` with the checker on or off.
Task WithChecks(bool check, Task task);

struct Target {
    bool atLeast;
    double bound;
};

constexpr Target AtLeast(double bound) { return {true, bound}; }
constexpr Target AtMost(double bound) { return {false, bound}; }

// Prints one line of the table. A missed target is marked, but only a wrong result fails the run.
void Report(const std::string& label, double figure, std::optional<Target> target = {}, const std::string& detail = "");

// Reports ours / theirs, with both times beside it.
void ReportTimeRatio(const std::string& label, double ours, double theirs, std::optional<Target> target = {});

// Reports theirs / ours, which is our speed as a share of theirs, with both times beside it.
void ReportSpeedRatio(const std::string& label, double ours, double theirs, std::optional<Target> target = {});

// Ends the run unless `right`.
void Verify(bool right, const std::string& what);

// Such as "12.3 ms".
std::string Duration(double seconds);

// In user and system mode together.
double CpuSecondsOf(const rusage& usage);

} // namespace fractile::bench

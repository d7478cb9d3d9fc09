// Times every selected operation, reports, and then runs the winners for real.
#include "tools/tune/tuner.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <future>
#include <map>

#include <fmt/format.h>

#include "tools/tune/interrupts.hpp"
#include "tools/tune/log.hpp"
#include "tools/tune/results.hpp"
#include "tools/tune/workload.hpp"

namespace fractile::tune {
namespace {

// Cases are timed on all threads, and printed in order after each batch.
constexpr size_t kBatch = 16;
constexpr std::chrono::seconds kProgressInterval(2);
constexpr size_t kLeastProgressLines = 4;

// Each thread holds the recording of a whole launch.
constexpr size_t kMostTimingThreads = 8;

using Workloads = std::map<GemmKind, Workload>;

// Each case with a time of 0.
std::vector<Result> CasesOf(const std::vector<TiledKernel>& selected, const GemmRun& run)
{
    std::vector<Result> cases;
    for (const TiledKernel& operation : selected) {
        Problem problem = run.problem;
        problem.groupCount = operation.kernel->IsGrouped() ? problem.groupCount : std::nullopt;
        problem.elementSize = operation.kernel->HasGelu() ? problem.elementSize : std::nullopt;
        cases.push_back({cases.size() + 1, 0, run.deviceId, operation, problem});
    }
    return cases;
}

// Only for the kinds of which something can run.
Workloads WorkloadsFor(const std::vector<Result>& cases, uint32_t architecture)
{
    Workloads workloads;
    const Kernel* previous = nullptr;
    for (const Result& one : cases) {
        const Kernel& kernel = *one.operation.kernel;
        const std::string reason = WhyCannotRun(kernel, one.problem);
        if (reason.empty()) {
            RequireFewEnoughMmads(one.operation, one.problem);
            workloads.try_emplace(kernel.kind, kernel, one.problem, architecture);
        } else if (&kernel != previous) {
            Log(Level::Warning, fmt::format("{} cannot run, and is listed with time 0: {}", kernel.name, reason));
        }
        previous = &kernel;
    }
    return workloads;
}

// Rounded as it is printed, so that equal times rank in the order of their cases.
double TimeOf(const Result& one, const Workloads& workloads)
{
    const Kernel& kernel = *one.operation.kernel;
    return WhyCannotRun(kernel, one.problem).empty()
               ? std::round(workloads.at(kernel.kind).Time(one.operation) * 1000) / 1000
               : 0;
}

// Returns how many were timed, from the first on: all, unless an interrupt came.
size_t TimeBatch(std::span<Result> batch, const Workloads& workloads, size_t threads)
{
    std::atomic<size_t> next = 0;
    const auto work = [&] {
        for (size_t index = 0; !IsInterrupted() && (index = next++) < batch.size();) {
            batch[index].microseconds = TimeOf(batch[index], workloads);
        }
    };
    std::vector<std::future<void>> others(threads - 1);
    std::ranges::generate(others, [&] { return std::async(std::launch::async, work); });
    work();
    std::ranges::for_each(others, &std::future<void>::get);
    return std::min<size_t>(next, batch.size());
}

// Likewise, and prints each case.
size_t TimeAll(std::span<Result> cases, const Workloads& workloads, size_t threads)
{
    using Clock = std::chrono::steady_clock;
    Log(Level::Info,
        fmt::format("timing {} operations; every time is a model's estimate, not a measurement", cases.size()));
    Clock::time_point reportedAt = Clock::now();
    size_t done = 0;
    for (size_t reported = 0; done < cases.size() && !IsInterrupted();) {
        std::span<Result> batch = cases.subspan(done, std::min(kBatch * threads, cases.size() - done));
        batch = batch.first(TimeBatch(batch, workloads, threads));
        for (const Result& result : batch) {
            fmt::print("{}", CaseText(result));
        }
        done += batch.size();
        if (Clock::now() - reportedAt > kProgressInterval || done - reported >= cases.size() / kLeastProgressLines) {
            Log(Level::Info, fmt::format("timed {} of {}", done, cases.size()));
            reportedAt = Clock::now();
            reported = done;
        }
    }
    return done;
}

bool CheckAll(const std::vector<Result>& winners, Workloads& workloads)
{
    bool allRight = true;
    for (const Result& winner : winners) {
        if (IsInterrupted()) {
            Log(Level::Warning, "interrupted, so the fastest are not verified");
            return allRight;
        }
        const std::string fault = workloads.at(winner.operation.kernel->kind).FaultOf(winner.operation);
        if (!fault.empty()) {
            Log(Level::Error, fmt::format("case {} is wrong: {}", winner.caseId, fault));
            allRight = false;
        }
    }
    if (allRight && !winners.empty()) {
        Log(Level::Info,
            fmt::format("ran the fastest {} for real: the results and the synchronisation are right", winners.size()));
    }
    return allRight;
}

} // namespace

bool TuneGemm(const std::vector<TiledKernel>& selected, uint32_t architecture, const GemmRun& run,
              const std::string& output)
{
    std::vector<Result> results = CasesOf(selected, run);
    Workloads workloads = WorkloadsFor(results, architecture);
    if (!output.empty()) {
        PrepareOutput(output);
    }
    if (results.empty()) {
        Log(Level::Warning, "no operation matches --kernels, --A, --B and --C; --list prints the names");
    }
    NoteInterrupts();
    const size_t timed = TimeAll(results, workloads, std::min(run.jobs, kMostTimingThreads));
    results.erase(results.begin() + static_cast<ptrdiff_t>(timed), results.end());
    fmt::print("{}", TopTenText(results));
    if (!CheckAll(Fastest(results, run.winners), workloads)) {
        return false;
    }
    if (!output.empty() && WriteResults(output, CsvText(results))) {
        Log(Level::Info, fmt::format("wrote {}", output));
    }
    return true;
}

} // namespace fractile::tune

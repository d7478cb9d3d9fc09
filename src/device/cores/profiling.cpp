// Replays each launch as it ends, and keeps the program's timeline until it exits.
#include "device/cores/profiling.hpp"

#include <strings.h>

#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <mutex>

#include <fmt/format.h>

#include "device/report/output_file.hpp"
#include "device/timing/profile.hpp"
#include "device/timing/timeline.hpp"

namespace fractile::device {
namespace {

namespace fs = std::filesystem;
using Detail = timing::Recording::Detail;

std::atomic<uint64_t> launchCount = 0;

struct Trace {
    std::mutex mutex;
    timing::Timeline timeline;
    fs::path file; // absolute, since the program may change its folder
    int exitStatus = 0;
};

// Never destroyed: it is written after the program's static destructors.
Trace& TheTrace()
{
    static auto& trace = *new Trace;
    return trace;
}

bool IsPicture(const fs::path& file) { return strcasecmp(file.extension().c_str(), ".svg") == 0; }

void AddToTrace(const timing::Recording& recording, const timing::Schedule& schedule, const char* file)
{
    Trace& trace = TheTrace();
    const std::lock_guard lock(trace.mutex);
    if (trace.file.empty()) {
        trace.file = fs::absolute(file);
        on_exit([](int status, void*) { TheTrace().exitStatus = status; }, nullptr);
    }
    trace.timeline.Add(recording, schedule, IsPicture(trace.file) ? 1 : UINT32_MAX);
}

} // namespace

Options OptionsOfLaunch()
{
    return timing::CurrentRecordingRequest() != nullptr ? Options{.check = false, .timingOnly = true}
                                                        : CurrentOptions();
}

std::unique_ptr<timing::Recording> StartRecording(const units::Grid& grid, const Options& options)
{
    if (const timing::RecordingRequest* request = timing::CurrentRecordingRequest()) {
        return std::make_unique<timing::Recording>(grid, request->detail);
    }
    const Detail detail = options.profile || options.traceFile != nullptr ? Detail::WithOrigins : Detail::TimeOnly;
    return options.Estimates() ? std::make_unique<timing::Recording>(grid, detail) : nullptr;
}

double FinishRecording(timing::Recording&& recording, const Options& options)
{
    if (timing::RecordingRequest* request = timing::CurrentRecordingRequest()) {
        request->recording.emplace(std::move(recording));
        return 0;
    }
    const timing::Schedule schedule = timing::Replay(recording, SpeedsOf(recording.grid.architecture));
    const uint64_t launch = ++launchCount;
    if (options.profile || options.timingOnly) {
        std::fflush(stdout);
        fmt::print(stderr, "{}", timing::ProfileText(launch, recording, schedule));
    }
    if (options.traceFile != nullptr) {
        AddToTrace(recording, schedule, options.traceFile);
    }
    return schedule.microseconds * 1e-6;
}

void WriteTrace(const Options& options, bool hasErrorFindings)
{
    Trace& trace = TheTrace();
    const std::lock_guard lock(trace.mutex);
    if (trace.timeline.launches.empty()) {
        fmt::print(stderr, "fractile: warning: no launch ran to its end, so {} is not written\n", options.traceFile);
        return;
    }
    // Without the arithmetic, a program that checks its results is bound to fail.
    const bool failed = hasErrorFindings || (trace.exitStatus != 0 && !options.timingOnly);
    fs::path file = trace.file;
    if (failed && fs::is_regular_file(file) && !fs::is_empty(file)) {
        file.replace_extension(".failed" + file.extension().string());
        fmt::print(stderr, "fractile: warning: the run failed, so {} is kept, and this trace goes to {}\n",
                   options.traceFile, file.filename().string());
    }
    if (trace.timeline.isCutShort) {
        fmt::print(stderr, "fractile: warning: a trace holds at most {} slices, so this one leaves some work out\n",
                   timing::Timeline::kMostSlices);
    }
    report::WriteFileAtomically(file, IsPicture(trace.file) ? timing::TimelinePicture(trace.timeline)
                                                            : timing::ChromeTrace(trace.timeline));
}

} // namespace fractile::device

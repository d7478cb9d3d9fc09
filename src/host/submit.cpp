// The two halves of kernel<<<config>>>(arguments): the call stages the kernel, and Submit runs it.
#include "host/submit.hpp"

#include <utility>

#include <fmt/format.h>

#include <fractile/runtime/core.hpp>

#include "device/cores/float_mode.hpp"
#include "device/cores/launch.hpp"
#include "host/call.hpp"
#include "host/faults.hpp"

namespace fractile {
namespace {

constexpr int64_t kMostBlocks = 65535;

thread_local std::optional<host::Staged> staged;

// Why this launch cannot start; empty if it can.
report::Message ObjectionToLaunch(const host::Host& host, const detail::StagedKernel* kernel,
                                  const LaunchConfig& config)
{
    if (kernel == nullptr) {
        return "<<<...>>> follows a function that is not a kernel; declare it __global__";
    }
    if (InKernel()) {
        return "a kernel is launched from a kernel; launch it from host code";
    }
    const uint32_t version = kernel->architecture;
    if (const std::string objection = host::ObjectionToArchitecture(version); !objection.empty()) {
        return report::Say("this kernel is compiled for {}", objection);
    }
    if (host.architecture != 0 && host.architecture != version) {
        return report::Say("this kernel is compiled for architecture {}, and its Device is a {}", version,
                           host.architecture);
    }
    const Architecture& architecture = ArchitectureOf(version);
    if (config.blocks < 1 || config.blocks > kMostBlocks) {
        return report::Say("launch: the number of blocks is {}; it must be in 1..{}", config.blocks, kMostBlocks);
    }
    if (config.ub.bytes > architecture.BytesOf(Space::UB)) {
        return report::Say("launch: the size of dynamic UB is {}; it must be in 0..{}",
                           static_cast<int64_t>(config.ub.bytes), architecture.BytesOf(Space::UB));
    }
    return {};
}

struct FinishedLaunch {
    device::Launch::Result result;
    double modelledSeconds = 0;
};

// The host's mutex is not held, so other threads may launch meanwhile.
FinishedLaunch RunOnCard(host::Host& host, int32_t card, const detail::StagedKernel& kernel, uint32_t blocks,
                         const host::RunSettings& settings, bool isInTest)
{
    std::optional<host::CrashGuard> guard;
    const bool outlivesCrashes = isInTest || settings.outlivesCrashes || host.isSupervised;
    device::Launch launch(outlivesCrashes ? guard.emplace(kernel).Kernel() : kernel, blocks,
                          device::OptionsOfLaunch(host.options), host.cards[card], host.launches);
    FinishedLaunch finished = {launch.Run()};
    if (launch.recording && finished.result.completed && !(settings.wasTrial && settings.wasTrial())) {
        const device::DeviceFloatMode floatMode;
        finished.modelledSeconds = FinishRecording(std::move(*launch.recording), launch.options, host.profiles);
    }
    return finished;
}

} // namespace

std::string host::ObjectionToArchitecture(uint32_t version)
{
    std::vector<uint32_t> running;
    for (const Architecture& architecture : kArchitectures) {
        if (architecture.RunsKernels()) {
            running.push_back(architecture.version);
        }
    }
    return std::ranges::count(running, version) != 0
               ? ""
               : fmt::format("architecture {}; kernels run on {}", version, fmt::join(running, " and "));
}

__thread int detail::openLaunches = 0;

void detail::StageErased(const StagedKernel& kernel)
{
    if (staged) {
        report::PublishFromHost(Severity::Error, FindingKind::Parameter,
                                "an earlier kernel was called like a function, and never ran; launch it with "
                                "<<<blocks, nullptr, stream>>>");
    }
    staged = host::Staged{kernel, {kernel.body, kernel.destroy}};
}

std::optional<host::Staged> host::TakeStaged() { return std::exchange(staged, std::nullopt); }

aclError host::RunStaged(const char* name, const LaunchConfig& config, bool inBatchMode)
{
    const std::optional<Staged> taken = TakeStaged();
    return RunKernel(name, config, taken ? &taken->kernel : nullptr, {.inBatchMode = inBatchMode});
}

aclError host::RunKernel(const char* name, const LaunchConfig& config, const detail::StagedKernel* kernel,
                         const RunSettings& settings)
{
    Call call(name, Severity::Error);
    Host& host = call.host;
    if (const report::Message objection = ObjectionToLaunch(host, kernel, config); !objection.text.empty()) {
        report::PublishFromHost(Severity::Error, FindingKind::Parameter, objection);
        if (Stream* stream = InKernel() ? nullptr : call.StreamForWork(config.stream)) {
            stream->error = ACL_ERROR_RT_AICORE_EXCEPTION;
        }
        return RememberFailure(ACL_ERROR_INVALID_PARAM, objection.text);
    }
    Stream* stream = call.StreamForWork(config.stream);
    if (stream == nullptr) {
        return call.error;
    }
    const int32_t card = stream->context->card;
    void* const handle = stream->handle;
    const void* const test = report::TestOfThisThread().id;
    if (test != nullptr && std::exchange(host.lastTest, test) != test) {
        std::ranges::for_each(host.cards, &Card::ForgetModes);
    }
    call.lock.unlock();

    const auto blocks = static_cast<uint32_t>(config.blocks);
    const auto [result, modelledSeconds] =
        host.badEnvironment ? FinishedLaunch{} : RunOnCard(host, card, *kernel, blocks, settings, test != nullptr);

    call.lock.lock();
    if (stream = host.streams.Find(handle); stream != nullptr) { // another thread may have destroyed it
        host.AddWork(card, stream, result.gmUse);
        if (result.meeting.call != nullptr && kernel->traits.takesAnyFreeCores && !settings.inBatchMode) {
            const units::Grid grid(kernel->kind, blocks, ArchitectureOf(kernel->architecture));
            host.meetings.Add(card, stream->Number(), host.order.ClockOf(stream->Number()), grid, result.meeting);
        }
        stream->modelledSeconds += modelledSeconds;
        if (!result.completed) {
            stream->error = ACL_ERROR_RT_AICORE_EXCEPTION;
            stream->context->failure = stream->context->stopsOnFailure ? stream->error : ACL_SUCCESS;
        }
    }
    return ACL_SUCCESS;
}

void Submit(const LaunchConfig& config) { host::RunStaged("the launch", config); }

} // namespace fractile

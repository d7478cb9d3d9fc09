// The two halves of kernel<<<config>>>(arguments): the call stages the kernel, and Submit runs it.
#include <utility>

#include <fmt/format.h>

#include "device/cores/float_mode.hpp"
#include "device/cores/launch.hpp"
#include "host/host.hpp"

#include <fractile/runtime/core.hpp>

namespace fractile {
namespace {

constexpr int64_t kMostBlocks = 65535;

struct Staged {
    detail::StagedKernel kernel;
    std::unique_ptr<void, void (*)(void*)> body;
};

thread_local std::optional<Staged> staged;

// Why this launch cannot start; empty if it can.
report::Message Objection(host::Host& host, const std::optional<Staged>& taken, const LaunchConfig& config)
{
    if (!taken) {
        return "<<<...>>> follows a function that is not a kernel; declare it __global__";
    }
    if (InKernel()) {
        return "a kernel is launched from a kernel; launch it from host code";
    }
    const uint32_t version = taken->kernel.architecture;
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
    const std::lock_guard lock(host.mutex);
    const host::Stream* stream = host.FindStream(config.stream);
    if (stream != nullptr && stream->card != host.CurrentCard().number) {
        return report::Say(
            "launch: the stream is of device {}, and this thread uses device {}; call aclrtSetDevice first",
            stream->card, host.CurrentCard().number);
    }
    return stream != nullptr ? "" : "launch: the stream is not one that aclrtCreateStream made, or it is destroyed";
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
    staged = Staged{kernel, {kernel.body, kernel.destroy}};
}

void Submit(const LaunchConfig& config)
{
    const std::optional<Staged> taken = std::exchange(staged, std::nullopt);
    host::Host& host = host::CurrentHost();
    device::Launch::Result result;
    double modelledSeconds = 0;
    if (const report::Message objection = Objection(host, taken, config); !objection.text.empty()) {
        report::PublishFromHost(Severity::Error, FindingKind::Parameter, objection);
    } else if (!host.badEnvironment) {
        device::Launch launch(taken->kernel, static_cast<uint32_t>(config.blocks),
                              device::OptionsOfLaunch(host.options), host.CurrentCard(), host.launches);
        result = launch.Run();
        if (launch.recording && result.completed) {
            const device::DeviceFloatMode floatMode;
            modelledSeconds = FinishRecording(std::move(*launch.recording), launch.options, host.profiles);
        }
    }

    const std::lock_guard lock(host.mutex);
    if (host::Stream* stream = host.FindStream(config.stream)) {
        host.AddWork(stream->number, result.gmUse);
        stream->modelledSeconds += modelledSeconds;
        stream->error = result.completed ? stream->error : ACL_ERROR_RT_AICORE_EXCEPTION;
    }
}

} // namespace fractile

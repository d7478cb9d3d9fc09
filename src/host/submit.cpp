// The two halves of kernel<<<config>>>(arguments): the call stages the kernel, and Submit runs it.
#include <atomic>
#include <utility>

#include <fmt/format.h>

#include "device/cores/float_mode.hpp"
#include "device/cores/launch.hpp"
#include "host/call.hpp"

#include <fractile/runtime/core.hpp>
#include <fractile/runtime/cpu_debug.hpp>

namespace fractile {
namespace {

constexpr int64_t kMostBlocks = 65535;

struct Staged {
    detail::StagedKernel kernel;
    std::unique_ptr<void, void (*)(void*)> body;
};

thread_local std::optional<Staged> staged;
std::atomic<KernelMode> kernelMode = KernelMode::MIX_MODE;

// Why this launch cannot start; empty if it can.
report::Message Objection(const host::Host& host, const std::optional<Staged>& taken, const LaunchConfig& config)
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
    return {};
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

aclError host::RunStaged(const char* name, const LaunchConfig& config, bool inBatchMode)
{
    const std::optional<Staged> taken = std::exchange(staged, std::nullopt);
    Call call(name, Severity::Error);
    Host& host = call.host;
    if (const report::Message objection = Objection(host, taken, config); !objection.text.empty()) {
        report::PublishFromHost(Severity::Error, FindingKind::Parameter, objection);
        if (Stream* stream = InKernel() ? nullptr : call.StreamForWork(config.stream)) {
            stream->error = ACL_ERROR_RT_AICORE_EXCEPTION;
        }
        return Remember(ACL_ERROR_INVALID_PARAM, objection.text);
    }
    Stream* stream = call.StreamForWork(config.stream);
    if (stream == nullptr) {
        return call.error;
    }
    const int32_t card = stream->context->card;
    void* const handle = stream->handle;
    call.lock.unlock();

    device::Launch::Result result;
    double modelledSeconds = 0;
    if (!host.badEnvironment) {
        device::Launch launch(taken->kernel, static_cast<uint32_t>(config.blocks),
                              device::OptionsOfLaunch(host.options), host.cards[card], host.launches);
        result = launch.Run();
        if (launch.recording && result.completed) {
            const device::DeviceFloatMode floatMode;
            modelledSeconds = FinishRecording(std::move(*launch.recording), launch.options, host.profiles);
        }
    }

    call.lock.lock();
    if (stream = host.streams.Find(handle); stream != nullptr) {
        host.AddWork(card, stream, result.gmUse);
        if (result.meeting.call != nullptr && taken->kernel.traits.takesAnyFreeCores && !inBatchMode) {
            const units::Grid grid(taken->kernel.kind, static_cast<uint32_t>(config.blocks),
                                   ArchitectureOf(taken->kernel.architecture));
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

void detail::RunInKernelMode(int64_t blocks)
{
    if (const KernelMode mode = kernelMode; staged && mode != KernelMode::MIX_MODE) {
        using enum KernelKind;
        const bool isCube = mode == KernelMode::AIC_MODE;
        KernelKind& kind = staged->kernel.kind;
        if (isCube ? kind == Vector || kind == MixVectorOnly : kind == Cube || kind == MixCubeOnly) {
            report::PublishFromHost(Severity::Error, FindingKind::Parameter,
                                    report::Say("ICPU_RUN_KF got a kernel for {} cores; give SetKernelMode {}",
                                                isCube ? "vector" : "cube", isCube ? "AIV_MODE" : "AIC_MODE"));
        } else if (kind == MixOneVector || kind == MixTwoVectors) {
            kind = isCube ? MixCubeOnly : MixVectorOnly;
        }
    }
    host::RunStaged("ICPU_RUN_KF", blocks);
    aclrtSynchronizeStream(nullptr);
}

void detail::RequireTilingKey(uint64_t key, uint64_t compiledFor)
{
    if (key != compiledFor) {
        report::PublishFromHost(Severity::Error, FindingKind::Parameter,
                                report::Say("ICPU_SET_TILING_KEY got {0}, and the kernel is compiled for {1}; compile "
                                            "it with -DTILING_KEY_VAR={0}",
                                            key, compiledFor));
    }
}

} // namespace fractile

void AscendC::SetKernelMode(KernelMode mode) { fractile::kernelMode = mode; }

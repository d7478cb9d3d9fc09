// The two halves of kernel<<<config>>>(arguments): the call stages the kernel, and Submit runs it.
#include <utility>

#include <fmt/format.h>

#include "device/cores/launch.hpp"
#include "device/report/publish.hpp"
#include "host/streams.hpp"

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
std::string Objection(const std::optional<Staged>& taken, const LaunchConfig& config)
{
    if (!taken) {
        return "<<<...>>> follows a function that is not a kernel; declare it __global__";
    }
    if (InKernel()) {
        return "a kernel is launched from a kernel; launch it from host code";
    }
    const Architecture& architecture = ArchitectureOf(taken->kernel.architecture);
    if (!architecture.RunsKernels()) {
        std::vector<uint32_t> running;
        for (const Architecture& other : kArchitectures) {
            if (other.RunsKernels()) {
                running.push_back(other.version);
            }
        }
        return fmt::format("this kernel is compiled for architecture {}; kernels run on {}", architecture.version,
                           fmt::join(running, " and "));
    }
    if (config.blocks < 1 || config.blocks > kMostBlocks) {
        return fmt::format("launch: the number of blocks is {}; it must be in 1..{}", config.blocks, kMostBlocks);
    }
    if (config.ub.bytes > architecture.BytesOf(Space::UB)) {
        return fmt::format("launch: the size of dynamic UB is {}; it must be in 0..{}",
                           static_cast<int64_t>(config.ub.bytes), architecture.BytesOf(Space::UB));
    }
    const std::lock_guard lock(device::TheHost().mutex);
    return device::TheHost().FindStream(config.stream) != nullptr
               ? ""
               : "launch: the stream is not one that aclrtCreateStream made, or it is destroyed";
}

} // namespace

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
    device::Launch::Result result{false, 0, {}};
    if (const std::string objection = Objection(taken, config); objection.empty()) {
        result = device::Launch(taken->kernel, static_cast<uint32_t>(config.blocks), device::OptionsOfLaunch()).Run();
    } else {
        report::PublishFromHost(Severity::Error, FindingKind::Parameter, report::Say("{}", objection));
    }

    const std::lock_guard lock(device::TheHost().mutex);
    if (device::Stream* stream = device::TheHost().FindStream(config.stream)) {
        device::TheHost().AddWork(stream->number, result.gmUse);
        stream->modelledSeconds += result.modelledSeconds;
        stream->error = result.completed ? stream->error : ACL_ERROR_RT_AICORE_EXCEPTION;
    }
}

} // namespace fractile

// ICPU_RUN_KF. It runs any callable on each core, but only a __global__ function knows its kind of core. So the first
// one that the callable enters returns at once, and the launch starts again on the cores that it needs.
#include <fractile/runtime/cpu_debug.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <list>

#include "device/cores/core.hpp"
#include "host/host.hpp"
#include "host/submit.hpp"

uint64_t g_tilingKey = 0;

namespace fractile {
namespace {

std::atomic<KernelMode> kernelMode = KernelMode::MIX_MODE;

// A copy in GM of the host memory that an argument points to. The size of that object is unknown, so the copy takes all
// that can be read from there on, up to a limit.
class HostMemoryCopy {
public:
    static constexpr size_t kMostBytes = 16 << 20;

    explicit HostMemoryCopy(uintptr_t address) : original_(std::make_unique_for_overwrite<char[]>(kMostBytes))
    {
        // Read through the system, which stops at the end of the mapping, and which no sanitizer watches.
        if (const int memory = open("/proc/self/mem", O_RDONLY | O_CLOEXEC); memory >= 0) {
            bytes_ = std::max<ssize_t>(pread(memory, original_.get(), kMostBytes, static_cast<off_t>(address)), 0);
            close(memory);
        }
        inGm_.reset(bytes_ != 0 ? AscendC::GmAlloc(bytes_) : nullptr);
        if (inGm_) {
            std::memcpy(inGm_.get(), original_.get(), bytes_);
        }
    }

    void* InGm() const { return inGm_.get(); }
    bool IsChanged() const { return inGm_ && std::memcmp(inGm_.get(), original_.get(), bytes_) != 0; }

private:
    std::unique_ptr<char[]> original_;
    size_t bytes_ = 0;
    std::unique_ptr<void, void (*)(void*)> inGm_{nullptr, AscendC::GmFree};
};

thread_local std::list<HostMemoryCopy> hostMemoryCopies;

void ReportUseOf(const std::list<HostMemoryCopy>& copies)
{
    if (std::ranges::any_of(copies, &HostMemoryCopy::IsChanged)) {
        report::PublishFromHost(Severity::Error, FindingKind::Bounds,
                                "ICPU_RUN_KF got a pointer to the host's own memory, and what the kernel stores there "
                                "is lost; take that memory from GmAlloc");
    } else if (std::ranges::any_of(copies, &HostMemoryCopy::InGm)) {
        report::PublishFromHost(Severity::Warning, FindingKind::Bounds,
                                "ICPU_RUN_KF got a pointer to the host's own memory, so the kernel reads a copy whose "
                                "end is not checked; take that memory from GmAlloc");
    }
}

// What has chosen the kind of kernel. A later one overrides an earlier one.
enum class KindSource : uint8_t { Mode, Kernel, TilingKey };

class CallableRun {
public:
    explicit CallableRun(const detail::StagedKernel& callable) : callable_(callable), launched_(callable)
    {
        launched_.kind = Narrowed(KernelKind::MixTwoVectors);
        launched_.body = this;
        launched_.runCopy = RunOnCore;
    }

    void Run(int64_t blocks)
    {
        const host::RunSettings settings = {.outlivesCrashes = true,
                                            .wasTrial = [this] { return restart_.has_value(); }};
        while (host::RunKernel("ICPU_RUN_KF", blocks, &launched_, settings) == ACL_SUCCESS &&
               aclrtSynchronizeStream(nullptr) == ACL_SUCCESS && restart_) {
            source_ = restart_->source;
            launched_.kind = restart_->kind;
            launched_.architecture = restart_->architecture;
            launched_.traits = restart_->traits;
            restart_.reset();
        }
        ReportWrongMode();
    }

    // A core has entered a __global__ function. In the first launch that only asks for a restart of its kind.
    void Enter(const detail::StagedKernel& kernel)
    {
        if (source_ == KindSource::Mode) {
            AskForRestart({KindSource::Kernel, Narrowed(kernel.kind), kernel.architecture, kernel.traits});
        } else {
            kernel.runCopy(kernel.body);
        }
    }

    // A core has reached the KERNEL_TASK_TYPE of the tiling key.
    bool RestartsForKey(KernelKind kind)
    {
        const bool restarts = source_ != KindSource::TilingKey && Narrowed(kind) != launched_.kind;
        if (restarts) {
            AskForRestart({KindSource::TilingKey, Narrowed(kind), launched_.architecture, launched_.traits});
        }
        return restarts;
    }

    // Null on the host, and in any other launch.
    static CallableRun* OfThisCore()
    {
        return InKernel() ? static_cast<CallableRun*>(device::Core::Current().callableRun) : nullptr;
    }

private:
    struct Restart {
        KindSource source;
        KernelKind kind;
        uint32_t architecture;
        detail::KernelTraits traits;
    };

    static void RunOnCore(const void* body)
    {
        auto* run = static_cast<CallableRun*>(const_cast<void*>(body));
        device::Core::Current().callableRun = run;
        run->callable_.runCopy(run->callable_.body);
    }

    // The cores of a mixed kind that SetKernelMode leaves.
    KernelKind Narrowed(KernelKind kind) const
    {
        using enum KernelKind;
        if ((kind != MixOneVector && kind != MixTwoVectors) || mode_ == KernelMode::MIX_MODE) {
            return kind;
        }
        return mode_ == KernelMode::AIC_MODE   ? MixCubeOnly
               : mode_ == KernelMode::AIV_MODE ? MixVectorOnly
                                               : MixOneVector;
    }

    void AskForRestart(const Restart& restart)
    {
        const std::lock_guard lock(mutex_);
        if (!restart_) {
            restart_ = restart;
        } else if (restart_->kind != restart.kind) { // the callable has kernels of several kinds
            restart_->kind = Narrowed(KernelKind::MixTwoVectors);
        }
    }

    void ReportWrongMode() const
    {
        using enum KernelKind;
        const KernelKind kind = launched_.kind;
        const bool isCube = mode_ == KernelMode::AIC_MODE;
        if (isCube ? kind == Vector || kind == MixVectorOnly
                   : mode_ == KernelMode::AIV_MODE && (kind == Cube || kind == MixCubeOnly)) {
            report::PublishFromHost(Severity::Error, FindingKind::Parameter,
                                    report::Say("ICPU_RUN_KF got a kernel for {} cores; give SetKernelMode {}",
                                                isCube ? "vector" : "cube", isCube ? "AIV_MODE" : "AIC_MODE"));
        }
    }

    const KernelMode mode_ = kernelMode;
    const detail::StagedKernel callable_;
    detail::StagedKernel launched_;
    KindSource source_ = KindSource::Mode;
    std::mutex mutex_;
    std::optional<Restart> restart_;
};

} // namespace

void* detail::ForCores(const volatile void* pointer)
{
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    const bool isHosts = pointer != nullptr && !InKernel() && !host::CurrentHost().gm.Near(address);
    void* copy = isHosts ? hostMemoryCopies.emplace_back(address).InGm() : nullptr;
    return copy != nullptr ? copy : const_cast<void*>(pointer);
}

void detail::RunInKernelMode(int64_t blocks)
{
    const std::list<HostMemoryCopy> copies = std::exchange(hostMemoryCopies, {});
    if (const std::optional<host::Staged> callable = host::TakeStaged()) {
        CallableRun(callable->kernel).Run(blocks);
    }
    ReportUseOf(copies);
}

void detail::CallKernel(const char* name, const StagedKernel& kernel)
{
    if (CallableRun* run = CallableRun::OfThisCore()) {
        run->Enter(kernel);
    } else {
        Reject("the kernel '{0}' is called like a function, so it does not run; launch it with {0}<<<blocks, nullptr, "
               "stream>>>(arguments)",
               name);
    }
}

bool detail::RestartsAs(KernelKind kind)
{
    if (CallableRun* run = CallableRun::OfThisCore()) {
        return run->RestartsForKey(kind);
    }
    if (kind != device::Core::Current().Grid().kind) {
        Reject("KERNEL_TASK_TYPE asks for other cores than those of this launch; run the kernel with ICPU_RUN_KF, or "
               "write KERNEL_TASK_TYPE_DEFAULT");
    }
    return false;
}

void detail::RequireTilingKey(uint64_t key, uint64_t compiledFor)
{
    if (key != compiledFor) {
        report::PublishFromHost(Severity::Error, FindingKind::Parameter,
                                report::Say("ICPU_SET_TILING_KEY got {0}, and the kernel is compiled for {1}; compile "
                                            "it with -DTILING_KEY_VAR={0}, or with no such option",
                                            key, compiledFor));
    }
}

} // namespace fractile

void AscendC::SetKernelMode(KernelMode mode) { fractile::kernelMode = mode; }

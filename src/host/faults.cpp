// Finds the line of a crash, and lets a launch outlive one.
#include "host/faults.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <gnu/libc-version.h>

#include <algorithm>
#include <csetjmp>
#include <cstring>
#include <mutex>

#include "device/cores/core.hpp"
#include "host/endings.hpp"
#include "host/page_watch.hpp"

namespace fractile::host {
namespace {

thread_local void* returnFromSignal = nullptr;

// The stack of a thread that is in a signal handler.
struct FaultStack {
    [[gnu::noinline]] FaultStack() : taken(frames.data(), backtrace(frames.data(), frames.size()))
    {
        if (const auto last = std::ranges::find(taken, returnFromSignal); last < taken.end() - 1) {
            // Lines are looked up just before each return address, but this frame is the faulting instruction itself.
            last[1] = static_cast<char*>(last[1]) + 1;
            fromFault = {last + 1, taken.end()};
        }
    }

    std::array<void*, 32> frames = {};
    std::span<void*> taken;
    std::span<void*> fromFault;
};

// The load address of the program or library that holds `address`.
const void* FileOf(const void* address)
{
    Dl_info found = {};
    return dladdr(address, &found) != 0 ? found.dli_fbase : nullptr;
}

// Only then is it safe to jump out of the crash: our own code and the C++ library's may hold a lock, such as the
// heap's.
bool IsInKernelsOwnCode(const FaultStack& stack)
{
    const auto caller = std::ranges::find_if(
        stack.fromFault, [](const void* frame) { return FileOf(frame) != FileOf(gnu_get_libc_version()); });
    if (caller == stack.fromFault.end()) {
        return false;
    }
    Dl_info found = {};
    return dladdr(*caller, &found) == 0 ||
           (found.dli_fbase != FileOf(std::data(kFaults)) && std::strstr(found.dli_fname, "/libstdc++") == nullptr);
}

// Where the handler jumps to after a crash, and what it found. It is not on the stack, because a queued __VEC_SCOPE__
// block replaces the stack with an older copy while it runs.
struct CrashExit {
    bool isSet = false;
    sigjmp_buf place;
    int signal;
    void* address;
    const report::Site* site;
};
thread_local CrashExit crashExit;

// A test framework and a sanitizer have handlers of their own, so ours stand in only while a guard lives.
struct Handlers {
    std::mutex mutex;
    int guards = 0;
    struct sigaction earlier[NSIG];
} handlers;

void OnCrash(int signal, siginfo_t* details, void* /*context*/)
{
    if (HandleWatchedPage(signal, *details, __builtin_return_address(0))) {
        return;
    }
    if (InKernel() && std::exchange(crashExit.isSet, false)) {
        const FaultStack stack;
        if (IsInKernelsOwnCode(stack)) {
            crashExit.signal = signal;
            crashExit.address = details->si_addr;
            crashExit.site = report::SiteOf(stack.taken);
            siglongjmp(crashExit.place, 1);
        }
        HaltIfSupervised(signal, stack.taken);
    }
    // The instruction faults again, for the earlier handler. A signal that was sent does not come back by itself.
    sigaction(signal, &handlers.earlier[signal], nullptr);
    if (details->si_code <= 0 || signal == SIGTRAP) {
        raise(signal);
    }
}

void EndCrashedCore()
{
    device::Core& core = device::Core::Current();
    const bool isAccess = crashExit.signal == SIGSEGV || crashExit.signal == SIGBUS;
    const FindingKind kind = isAccess ? FindingKind::Bounds : FindingKind::Assertion;
    const report::Message message =
        report::Say("{} core {} crashes with SIG{} ({}){}", NameOf(core.kind), core.Grid().NumberOf(core.Index()),
                    sigabbrev_np(crashExit.signal), sigdescr_np(crashExit.signal),
                    isAccess ? fmt::format(", at the address {}", crashExit.address) : "");
    if (!core.IsAbandoned()) { // otherwise it has run on past an error, with its instructions ignored
        core.Drafts().Add({Severity::Error, kind, crashExit.site, message});
        core.Abandon();
    }
    core.Stop(kind, message);
}

void RunGuarded(const void* inner)
{
    const auto& kernel = *static_cast<const detail::StagedKernel*>(inner);
    const std::unique_ptr<CrashExit, void (*)(CrashExit*)> closer(&crashExit,
                                                                  [](CrashExit* own) { own->isSet = false; });
    if (sigsetjmp(crashExit.place, 0) != 0) {
        EndCrashedCore();
    }
    crashExit.isSet = true;
    kernel.runCopy(kernel.body);
}

} // namespace

bool HandleWatchedPage(int signal, const siginfo_t& details, void* afterHandler)
{
    const int error = errno;
    returnFromSignal = afterHandler;
    const bool isExplained = signal == SIGSEGV && details.si_code == SEGV_ACCERR &&
                             PageWatch::HandleFault(reinterpret_cast<uintptr_t>(details.si_addr),
                                                    [] { return report::SiteOf(FaultStack().taken); });
    errno = error;
    return isExplained;
}

CrashGuard::CrashGuard(const detail::StagedKernel& kernel) : inner_(kernel), guarded_(kernel)
{
    guarded_.body = &inner_;
    guarded_.runCopy = RunGuarded;
    const std::lock_guard lock(handlers.mutex);
    if (handlers.guards++ == 0) {
        struct sigaction action = {};
        action.sa_sigaction = OnCrash;
        action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
        for (const int signal : kFaults) {
            sigaction(signal, &action, &handlers.earlier[signal]);
        }
    }
}

CrashGuard::~CrashGuard()
{
    const std::lock_guard lock(handlers.mutex);
    if (--handlers.guards == 0) {
        for (const int signal : kFaults) {
            sigaction(signal, &handlers.earlier[signal], nullptr);
        }
    }
}

} // namespace fractile::host

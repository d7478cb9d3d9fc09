// The signals with which code crashes.
#pragma once

#include <csignal>

#include <fractile/runtime/launch.hpp>

#include "device/report/site.hpp"

namespace fractile::host {

inline constexpr int kFaults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};

// For a signal handler, whose return address is `afterHandler`. True if the fault was on a page of a PageWatch. That
// page is then open, and the handler should just return.
bool HandleWatchedPage(int signal, const siginfo_t& details, void* afterHandler);

// While one lives, a crash in the code of its kernel is a finding, and ends that core alone.
class CrashGuard {
public:
    explicit CrashGuard(const detail::StagedKernel& kernel);
    CrashGuard(const CrashGuard&) = delete;
    CrashGuard& operator=(const CrashGuard&) = delete;
    ~CrashGuard();

    // To be launched in the place of that one.
    const detail::StagedKernel& Kernel() const { return guarded_; }

private:
    detail::StagedKernel inner_;
    detail::StagedKernel guarded_;
};

} // namespace fractile::host

// Captures and interns chains of return addresses.
#include "device/report/site.hpp"

#include <execinfo.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <set>

namespace fractile::report {
namespace {

constexpr size_t kDeepestChain = 32;

const Site* Intern(std::span<const uintptr_t> chain)
{
    // Never destroyed: findings may be reported while the program exits.
    static auto& sites = *new std::set<Site>;
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    return &*sites.emplace(chain.begin(), chain.end()).first;
}

struct Waits {
    std::mutex mutex;
    std::map<const Site*, const char*> names;
};

Waits& AllWaits()
{
    static auto& waits = *new Waits;
    return waits;
}

struct Frame {
    const Frame* caller;
    uintptr_t returnAddress;
};

} // namespace

__attribute__((noinline, no_sanitize("address", "thread"))) const Site* CaptureSite(const void* outermost)
{
    std::array<uintptr_t, kDeepestChain> chain;
    size_t depth = 0;
    uint64_t hash = 0;
    for (const auto* frame = static_cast<const Frame*>(__builtin_frame_address(0)); depth < kDeepestChain;) {
        chain[depth++] = frame->returnAddress;
        hash = hash * 31 + frame->returnAddress;
        // Code built without frame pointers leaves any value here, so never follow one out of the live stack.
        const Frame* caller = frame->caller;
        if (caller <= frame || caller >= outermost || reinterpret_cast<uintptr_t>(caller) % alignof(Frame) != 0) {
            break;
        }
        frame = caller;
    }

    constexpr int cacheBits = 12;
    static std::array<std::atomic<const Site*>, 1 << cacheBits> cache = {};
    std::atomic<const Site*>& slot = cache[hash * 0x9E3779B97F4A7C15 >> (64 - cacheBits)];
    const Site* cached = slot;
    const std::span<const uintptr_t> captured(chain.data(), depth);
    if (cached == nullptr || !std::ranges::equal(*cached, captured)) {
        cached = Intern(captured);
        slot = cached;
    }
    return cached;
}

const Site* SiteOf(std::span<void* const> frames)
{
    Site chain(frames.size());
    std::ranges::transform(frames, chain.begin(), [](void* address) { return reinterpret_cast<uintptr_t>(address); });
    return Intern(chain);
}

void NameWaitFor(const Site* site, const char* wait)
{
    const std::lock_guard lock(AllWaits().mutex);
    AllWaits().names[site] = wait;
}

const char* WaitFor(const Site* site)
{
    const std::lock_guard lock(AllWaits().mutex);
    return AllWaits().names[site];
}

const Site* UnwindSite()
{
    std::array<void*, kDeepestChain> frames;
    return SiteOf(std::span(frames).first(backtrace(frames.data(), frames.size())));
}

} // namespace fractile::report

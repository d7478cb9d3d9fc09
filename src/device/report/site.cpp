// Captures and interns chains of return addresses.
#include "device/report/site.hpp"

#include <execinfo.h>

#include <algorithm>
#include <array>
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

} // namespace

const Site* CacheSite(uint64_t hash, const StackFrame* frame, const void* outermost, const Site* callers)
{
    static auto& known = *new std::map<uint64_t, HashedSite>;
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    HashedSite& entry = known[hash];
    if (entry.site == nullptr) {
        Site chain = {reinterpret_cast<uintptr_t>(&Intern)}; // the kernel's frames are those after one of ours
        WalkFrames(frame, outermost, [&](uintptr_t address) { chain.push_back(address); });
        if (callers != nullptr) {
            chain.insert(chain.end(), callers->begin(), callers->end());
        }
        chain.resize(std::min(chain.size(), kDeepestChain));
        entry = {hash, Intern(chain)};
    }
    siteCache[hash >> (64 - kSiteCacheBits)] = &entry;
    return entry.site;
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

const Site* SiteOfLaunch()
{
    static const Site* const kSite = new Site;
    return kSite;
}

const Site* UnwindSite()
{
    std::array<void*, kDeepestChain> frames;
    return SiteOf(std::span(frames).first(backtrace(frames.data(), frames.size())));
}

} // namespace fractile::report

// Where a call was made. A site is cheap to capture and compare; it becomes source lines only when it is reported.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include <fractile/runtime/findings.hpp>

namespace fractile::report {

// Return addresses, innermost first. Sites are interned, so equal chains are one pointer, and live for ever.
using Site = std::vector<uintptr_t>;

struct StackFrame {
    const StackFrame* caller;
    uintptr_t returnAddress;
};

// Calls visit(returnAddress) for each frame below `outermost`. Code built without frame pointers leaves any value in
// their place, so none is followed out of the live stack.
template <class Visit>
__attribute__((no_sanitize("address", "thread", "undefined"))) inline void
WalkFrames(const StackFrame* frame, const void* outermost, Visit&& visit)
{
    for (const StackFrame* callee = nullptr; frame > callee && frame < outermost; frame = frame->caller) {
        visit(frame->returnAddress);
        callee = frame;
    }
}

// A chain is known by a 64-bit hash, which spares a second walk to compare it.
struct HashedSite {
    uint64_t hash;
    const Site* site;
};
inline constexpr uint64_t kHashFactor = 0x9E3779B97F4A7C15; // 2^64 over the golden ratio; use a product's high bits
inline constexpr int kSiteCacheBits = 12;
[[gnu::visibility("hidden")]] inline std::array<std::atomic<const HashedSite*>, 1 << kSiteCacheBits> siteCache = {};
const Site* CacheSite(uint64_t hash, const StackFrame* frame, const void* outermost, const Site* callers);

// Only the frames below `steady` are hashed: the caller promises that `key` determines the rest. Beyond `outermost`
// come those of `callers`, if any.
[[gnu::always_inline]] inline const Site* CaptureSite(const void* steady, const void* key, const void* outermost,
                                                      const Site* callers)
{
    const auto* frame = static_cast<const StackFrame*>(__builtin_frame_address(0));
    uint64_t hash = reinterpret_cast<uintptr_t>(key) * kHashFactor;
    WalkFrames(frame, steady, [&](uintptr_t address) { hash = (hash ^ address) * kHashFactor; });
    const HashedSite* cached = siteCache[hash >> (64 - kSiteCacheBits)].load(std::memory_order_acquire);
    return cached != nullptr && cached->hash == hash ? cached->site : CacheSite(hash, frame, outermost, callers);
}

// Follows frame pointers from the caller up to the frame `outermost`. At -O2 one return address is usually the wrong
// line, and unwinding costs hundreds of times as much.
[[gnu::always_inline]] inline const Site* CaptureSite(const void* outermost)
{
    return CaptureSite(outermost, nullptr, outermost, nullptr);
}

// For host code, which need not keep frame pointers.
const Site* UnwindSite();

// Stands for the host code that publishes a finding, and so for the launch. It is unwound only then.
const Site* SiteOfLaunch();

// From what `backtrace` gave.
const Site* SiteOf(std::span<void* const> frames);

// The work of some calls is done by another core, or after they return. `wait` names the call that waits for it, and
// is "" if the call itself does. WaitFor is null for any other site.
void NameWaitFor(const Site* site, const char* wait);
const char* WaitFor(const Site* site);

// The user's lines, innermost first: frames in Fractile and in the standard library are left out.
std::vector<SourceLine> SourceLinesOf(const Site* site);

// Whether both have the same lines, as the copies of a call in an unrolled loop do. False if no line is known.
bool AreOneLine(const Site* first, const Site* second);

} // namespace fractile::report

// A stay is the time that one line of GM spends in the data cache of one core, from its fetch to its flush. The cache
// fetches and writes back only whole lines, and hears nothing of what other cores, copies or atomics do to them
// meanwhile.
#pragma once

#include <algorithm>
#include <vector>

#include "device/check/race/touch.hpp"
#include "device/report/drafts.hpp"

namespace fractile::check {

inline constexpr uint64_t kCachedLineBytes = 64;

// A bit for each byte of a line.
using LineMask = uint64_t;

// The bytes from `begin` to `end` that lie in the line at address `line`. There must be one.
constexpr LineMask MaskOf(uint64_t line, uint64_t begin, uint64_t end)
{
    const uint64_t first = std::max(begin, line) - line;
    const uint64_t last = std::min(end, line + kCachedLineBytes) - 1 - line;
    return UINT64_MAX << first & UINT64_MAX >> (kCachedLineBytes - 1 - last);
}

// Who made an access, as a finding names it.
struct Party {
    const char* call = nullptr;
    const report::Site* site = nullptr;
};

struct CachedLine {
    // The first store to some bytes; or the last read of some, if the core has synchronised with others since the
    // fetch.
    struct Use {
        LineMask bytes;
        Party by;
        Tick tick;
        RemoteTicks known;
        bool stores;
    };

    uint64_t address;
    uint32_t core;
    const report::Site* fetchSite;
    RemoteTicks knownAtFetch;
    Tick flushTick = UINT64_MAX; // if the kernel ends first
    LineMask dirty = 0;
    bool isReadBack = false; // since the last store
    std::vector<Use> uses = {};

    // Whether the core seems to keep these values for itself, and has them whatever becomes of the line in GM.
    bool IsScratch() const { return isReadBack && flushTick == UINT64_MAX; }
};

// A finding about the cache. The two `where` texts name the core of each access, and are empty if it is the same.
struct CacheHazard {
    enum class Kind : uint8_t { LostWrite, UnseenStore, StaleRead };

    Kind kind;
    const CachedLine& line;
    Party cached; // the access through that line
    Party other;
    std::string whereCached = {};
    std::string whereOther = {};

    report::Draft Describe(Severity severity) const;
};

// "the 64-byte line at GM byte 128 of a 512-byte allocation"
std::string NameOfLine(uint64_t address);

} // namespace fractile::check

// A device fetches the next tiles while it multiplies; we run one instruction at a time. To hide the wait for memory
// all the same, each fetch from GM guesses the one after it, and Mmad prefetches that. A wrong guess costs only time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "device/units/move/lines.hpp"

namespace fractile::units {

// Into the second-level cache, since rows that lie whole pages apart would all meet in a few sets of the first. Returns
// the count of cache lines.
inline int64_t Prefetch(uintptr_t start, int64_t bytes)
{
    int64_t count = 0;
    for (uintptr_t line = start / kCacheLineBytes * kCacheLineBytes; line < start + bytes; line += kCacheLineBytes) {
        __builtin_prefetch(reinterpret_cast<const void*>(line), 0, 2);
        ++count;
    }
    return count;
}

class Lookahead {
public:
    static Lookahead& OfThisThread();

    // `lines` runs of `bytes` have been read, `pitch` apart.
    void Fetched(const uint8_t* start, int64_t bytes, int64_t lines, int64_t pitch);

    // Asks for a few more cache lines of the guesses, if any are left. Calls should come at an even pace.
    void Advance()
    {
        ++calls_;
        if (unfinished_ != 0 && (credit_ += pace_) > 0) {
            PrefetchSome();
        }
    }

private:
    struct Fetch {
        uintptr_t start = 0;
        int64_t bytes = 0;
        int64_t lines = 0;
        int64_t pitch = 0;
        int64_t step = 0;       // from the fetch before it in the same matrix
        uintptr_t guess = 0;    // the start of the one after it
        int64_t linesAsked = 0; // of that
    };

    static constexpr size_t kRemembered = 4; // A, B and the scales of each

    void PrefetchSome();

    std::array<Fetch, kRemembered> fetches_;
    uint32_t unfinished_ = 0; // a bit for each guess
    size_t oldest_ = 0;

    // The cache lines are spread over as many calls as there were between the last fetches and those before.
    uint32_t calls_ = 0;
    uint32_t expectedCalls_ = 1;
    uint32_t wanted_ = 0; // by the fetches since the last call
    int64_t pace_ = 0;    // for each call
    int64_t credit_ = 0;  // cache lines that may be asked for now; negative after a run that was longer
};

} // namespace fractile::units

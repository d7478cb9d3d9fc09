// A device fetches the next tiles while it multiplies; we run one instruction at a time. To hide the wait for memory
// all the same, each fetch from GM guesses the one after it, and Mmad prefetches that. A wrong guess costs only time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace fractile::units {

class Lookahead {
public:
    static Lookahead& OfThisThread();

    // `lines` runs of `bytes` have been read, `pitch` apart.
    void Fetched(const uint8_t* start, int64_t bytes, int64_t lines, int64_t pitch);

    // Asks for a few more cache lines of the guesses, if any are left.
    void Advance()
    {
        if (unfinished_ != 0) {
            PrefetchSome();
        }
    }

private:
    struct Region {
        uintptr_t start = 0;
        int64_t bytes = 0;
        int64_t lines = 0;
        int64_t pitch = 0;
        int64_t step = 0; // from the fetch before it in the same matrix
    };

    static constexpr size_t kRemembered = 4; // A, B and the scales of each

    void PrefetchSome();

    std::array<Region, kRemembered> fetches_;
    std::array<Region, kRemembered> guesses_; // what is left of each
    uint32_t unfinished_ = 0;                 // a bit for each guess
    size_t oldest_ = 0;
};

} // namespace fractile::units

// Guesses each fetch from the step between two earlier ones of its shape.
#include "device/units/lookahead.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "device/units/move/lines.hpp"

namespace fractile::units {

Lookahead& Lookahead::OfThisThread()
{
    thread_local Lookahead lookahead;
    return lookahead;
}

void Lookahead::Fetched(const uint8_t* start, int64_t bytes, int64_t lines, int64_t pitch)
{
    // A and B may have one shape, so the nearest is taken for the same matrix.
    const auto address = reinterpret_cast<uintptr_t>(start);
    int64_t step = 0;
    int64_t stepBefore = 0;
    for (const Region& earlier : fetches_) {
        const auto distance = static_cast<int64_t>(address - earlier.start);
        const bool alike = earlier.bytes == bytes && earlier.lines == lines && earlier.pitch == pitch;
        if (alike && distance != 0 && (step == 0 || std::abs(distance) < std::abs(step))) {
            step = distance;
            stepBefore = earlier.step;
        }
    }
    // After a leap to another tile, the short steps along K go on.
    const bool leapt = stepBefore != 0 && std::abs(stepBefore) < std::abs(step);
    fetches_[oldest_] = {address, bytes, lines, pitch, step};
    guesses_[oldest_] = {address + (leapt ? stepBefore : step), bytes, lines, pitch};
    unfinished_ = step != 0 ? unfinished_ | 1U << oldest_ : unfinished_ & ~(1U << oldest_);
    oldest_ = (oldest_ + 1) % kRemembered;
}

void Lookahead::PrefetchSome()
{
    // A core can wait for about 24 lines at once, and the multiplication needs some of those.
    constexpr int64_t kLinesAtOnce = 12;
    constexpr int64_t kLongestRun = 2048; // the processor's own prefetcher follows a longer one
    const int index = std::countr_zero(unfinished_);
    Region& guess = guesses_[index];
    for (int64_t asked = 0; asked < kLinesAtOnce && guess.lines != 0; --guess.lines, guess.start += guess.pitch) {
        const uintptr_t end = guess.start + std::min(guess.bytes, kLongestRun);
        for (uintptr_t line = guess.start / kCacheLineBytes * kCacheLineBytes; line < end; line += kCacheLineBytes) {
            __builtin_prefetch(reinterpret_cast<const void*>(line)); // a hint for an outer cache gains nothing on Zen 4
            ++asked;
        }
    }
    if (guess.lines == 0) {
        unfinished_ &= ~(1U << index);
    }
}

} // namespace fractile::units

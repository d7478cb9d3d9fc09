// A cross-core counter holds at most 15, so the sender must never be able to run 16 sets ahead of the waits.
#pragma once

#include <deque>
#include <map>

#include "device/check/clock.hpp"

namespace fractile::check {

inline constexpr size_t kCounterDepth = 15;

// The waits of one core.
class CounterDepth {
public:
    struct Wait {
        Pipe pipe;
        Tick tick;
    };

    // Returns the earlier wait that must have ended before the set that this wait takes, or null.
    const Wait* Add(uint32_t counter, const Wait& wait)
    {
        std::deque<Wait>& waits = waits_[counter];
        waits.push_back(wait);
        if (waits.size() > kCounterDepth + 1) {
            waits.pop_front();
        }
        return waits.size() > kCounterDepth ? &waits.front() : nullptr;
    }

private:
    std::map<uint32_t, std::deque<Wait>> waits_;
};

} // namespace fractile::check

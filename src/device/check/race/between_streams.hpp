// Races in GM between launches and host copies. Work on one stream is ordered; across streams, and for the host, only
// synchronise calls and events order it. The default stream is no exception.
#pragma once

#include <map>

#include "device/check/race/between_cores.hpp"

namespace fractile::check {

// How many pieces of work of each stream are known to be complete.
using StreamClock = std::map<uint64_t, uint64_t>;

class StreamOrder {
public:
    static constexpr uint64_t kHost = 0; // for calls that return only when they are done

    // A launch or a copy, submitted to `stream`.
    void Add(uint64_t stream, const GmUse& use, report::Drafts& drafts);

    // A warning if work that the host has not waited for uses the allocation. If a new one may then take its place
    // before that work ends, reading the work's results is an error.
    void Free(const char* call, uint64_t allocation, report::Drafts& drafts);
    void Allocate();

    StreamClock ClockOf(uint64_t stream) const;
    void Await(uint64_t waiter, const StreamClock& clock);
    void Forget(uint64_t stream) { clocks_.erase(stream); }

private:
    struct Outstanding {
        Touch touch; // its tick counts the stream's work
        uint64_t stream;
    };

    struct Allocation {
        std::vector<Outstanding> outstanding; // not yet known to the host
        StreamClock latest;
        size_t dueAt = 0;
    };

    static void Compare(const Allocation& allocation, uint64_t stream, const StreamClock& clock,
                        const std::vector<Touch>& touches, report::Drafts& drafts);
    static void DropRepeats(Allocation& allocation);

    std::map<uint64_t, StreamClock> clocks_;
    std::map<uint64_t, Allocation> allocations_;

    // By each allocation that was written by work which lost one of its own; and then the new one has come.
    std::map<uint64_t, report::Draft> atRisk_;
    std::map<uint64_t, report::Draft> spoiled_;
};

} // namespace fractile::check

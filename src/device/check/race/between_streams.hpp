// Races in GM between launches and host copies. Work on one stream is ordered; across streams, and for the host, only
// synchronise calls and events order it. The default stream is no exception.
#pragma once

#include <map>
#include <set>

#include "device/check/race/between_cores.hpp"
#include "device/check/race/log.hpp"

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
    // What one stream has done to one allocation, until the host has waited for all of that. Ticks count its work.
    struct StreamUse {
        Log reads = {{.pipe = Pipe::MTE2}, false};
        Log writes = {{.pipe = Pipe::MTE3}, true};
        uint64_t latest = 0;
        uint64_t listedAt = 0; // among the backlog's results, or 0
    };

    using Uses = std::map<uint64_t, StreamUse>; // by stream

    // The starts of the allocations that one stream has used, in the order of its work.
    struct Backlog {
        using Entries = std::set<std::pair<uint64_t, uint64_t>>;

        Entries byLatestUse;
        Entries results; // by their first write, unless they are at risk already
    };

    static void Compare(Uses& uses, uint64_t stream, const StreamClock& clock, const std::vector<const Touch*>& touches,
                        report::Drafts& drafts);
    void Remember(uint64_t allocation, uint64_t stream, uint64_t count, const std::vector<const Touch*>& touches);
    void Retire(uint64_t stream, uint64_t count);
    const Touch& FirstOutstanding(Uses& uses) const;

    std::map<uint64_t, StreamClock> clocks_;
    std::map<uint64_t, Uses> allocations_;
    std::map<uint64_t, Backlog> backlogs_; // by stream

    // If unfinished work uses an allocation that is freed, the allocations that it writes are at risk. They are spoiled
    // once a new allocation may have taken the freed memory. Each has the error that a read of it will draw.
    std::map<uint64_t, report::Draft> atRisk_;
    std::map<uint64_t, report::Draft> spoiled_;
};

} // namespace fractile::check

// The reads, or the writes, that one pipe has made in one buffer or allocation. It tracks ranges, never bytes.
#pragma once

#include <vector>

#include "device/check/race/touch.hpp"
#include "device/units/overlap.hpp"

namespace fractile::check {

class Log {
public:
    explicit Log(const Touch& first) : core(first.core), pipe(first.pipe), writes(first.Writes()) {}

    bool Takes(const Touch& touch) const
    {
        return touch.core == core && touch.pipe == pipe && touch.Writes() == writes;
    }

    // A repeat of a recent entry replaces it: whatever races with the earlier races with the later too.
    void Add(const Touch& touch);

    // Calls visit(entry) for the entries newer than `known` that share a byte with `range`.
    template <class Visit>
    void ForEachOverlap(const units::Range& range, Tick known, Visit&& visit) const
    {
        if (range.start.offset >= end_ || range.start.offset + range.span <= begin_) {
            return;
        }
        for (auto entry = entries_.rbegin(); entry != entries_.rend() && entry->tick > known; ++entry) {
            if (units::SpansOverlap(entry->range, range) && units::Overlap(entry->range, range)) {
                visit(*entry);
            }
        }
    }

    // Compacting only when the log has doubled keeps the cost of an access constant.
    bool IsDue() const { return entries_.size() >= dueAt_; }

    // A clock may still be in flight between two pipes, so the latest entries are never merged.
    Tick SettledTick() const;

    // Drops repeats, and merges the ranges of one site that lie between the same two `cuts` (see Order::CutsOf).
    void Compact(const std::vector<Tick>& cuts);

    // Forgets the oldest entries beyond `count`.
    void Limit(size_t count);

    std::vector<Touch>& Entries() { return entries_; }

    uint32_t core;
    Pipe pipe;
    bool writes;

private:
    static constexpr size_t kFirstCompaction = 256;

    std::vector<Touch> entries_; // by tick
    uint64_t begin_ = UINT64_MAX;
    uint64_t end_ = 0;
    size_t dueAt_ = kFirstCompaction;
};

} // namespace fractile::check

// The reads, or the writes, that one pipe has made in one buffer or allocation. It tracks ranges, never bytes, and
// forgets none: repeats and neighbours are merged, and the rest is indexed.
#pragma once

#include <algorithm>
#include <vector>

#include "device/check/race/touch_index.hpp"

namespace fractile::check {

class Log {
public:
    explicit Log(const Touch& first)
        : core(first.core), pipe(first.pipe), writes(first.Writes()), compilerSynchronised(first.compilerSynchronised)
    {
    }

    bool Takes(const Touch& touch) const
    {
        return touch.pipe == pipe && touch.core == core && touch.Writes() == writes &&
               touch.compilerSynchronised == compilerSynchronised;
    }

    // A repeat only renews its entry: whatever races with the earlier races with the later too.
    void Add(const Touch& touch)
    {
        newest_ = touch.tick;
        if (uint32_t& slot = SlotOf(touch); slot != kNoEntry) {
            entries_[slot].tick = touch.tick;
        } else {
            Append(touch, slot);
        }
    }

    Tick Newest() const { return newest_; }

    // Calls visit(entry) for the entries newer than `known` that share a byte with `range`. If that returns true,
    // further entries with the same site and effect may be left out.
    template <class Visit>
    void ForEachOverlap(const units::Range& range, Tick known, Visit&& visit)
    {
        if (newest_ <= known || range.start.offset >= end_ || range.start.offset + range.span <= begin_) {
            return;
        }
        if (entries_.size() - indexed_ > kMostUnindexed) {
            ExtendIndexes();
        }
        for (const Touch *entry = entries_.data() + entries_.size(), *last = entries_.data() + indexed_;
             entry != last;) {
            --entry;
            if (entry->tick > known && units::SpansOverlap(entry->range, range) &&
                units::Overlap(entry->range, range)) {
                visit(*entry);
            }
        }
        for (const TouchIndex& index : indexes_) {
            index.ForEachOverlap(entries_, range, [&](uint32_t position) {
                return entries_[position].tick > known && visit(entries_[position]);
            });
        }
    }

    // A clock may still be in flight between two pipes, so the latest entries are never merged.
    Tick SettledTick() const { return std::ranges::min(std::span(entries_).last(32), {}, &Touch::tick).tick; }

    // Compacting only when the log has doubled keeps the cost of an access constant.
    bool IsDue() const { return entries_.size() >= dueAt_; }

    // Merges the ranges of one site that lie between the same two `cuts` (see Order::CutsOf).
    void Compact(const std::vector<Tick>& cuts);

    std::vector<Touch>& Entries() { return entries_; }

    uint32_t core;
    Pipe pipe;
    bool writes;
    bool compilerSynchronised;

private:
    static constexpr size_t kFirstCompaction = 256;
    static constexpr size_t kMostUnindexed = 32;
    static constexpr uint32_t kNoEntry = UINT32_MAX;

    // The slot that names an entry which `touch` repeats, or else a free one.
    uint32_t& SlotOf(const Touch& touch)
    {
        const units::Range& range = touch.range;
        const uint64_t key = reinterpret_cast<uintptr_t>(touch.site) + reinterpret_cast<uintptr_t>(touch.remote.get()) +
                             range.start.offset + (range.span << 20);
        for (size_t probe = key * 0x9E3779B97F4A7C15 >> 32;; ++probe) {
            uint32_t& slot = slots_[probe & slotMask_];
            if (slot == kNoEntry || (SameSource(entries_[slot], touch) && SameBytes(entries_[slot].range, range))) {
                return slot;
            }
        }
    }

    void Append(const Touch& touch, uint32_t& slot);
    void Rehash();
    void ExtendIndexes();

    Tick newest_ = 0;
    uint64_t begin_ = UINT64_MAX;
    uint64_t end_ = 0;
    std::vector<Touch> entries_;
    std::vector<uint32_t> slots_ = std::vector<uint32_t>(16, kNoEntry); // positions of entries; at most half full
    size_t slotMask_ = slots_.size() - 1;
    std::vector<TouchIndex> indexes_; // of consecutive entries; each is less than half as large as the one before
    size_t indexed_ = 0;
    size_t dueAt_ = kFirstCompaction;
};

} // namespace fractile::check

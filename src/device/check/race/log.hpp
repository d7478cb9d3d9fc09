// The reads, or the writes, that one pipe has made in one buffer or allocation. It tracks ranges, never bytes, and
// forgets none: repeats and neighbours are merged, and the rest is indexed.
#pragma once

#include <algorithm>
#include <vector>

#include "device/check/race/touch_index.hpp"

namespace fractile::check {

class Log {
public:
    Log(Accessor owner, bool ofWrites) : who(owner), writes(ofWrites) {}

    // A repeat only renews its entry: whatever races with the earlier races with the later too.
    void Add(const Touch& touch)
    {
        newest_ = touch.tick;
        if (uint32_t& slot = SlotOf(touch); slot != kNoEntry) {
            entries_[slot].tick = touch.tick;
            lastRenewal_ = std::max(lastRenewal_, touch.tick);
        } else {
            Append(touch, slot);
        }
    }

    // The same for one run of bytes on chip, but false unless it is a repeat.
    [[gnu::always_inline]] bool Renew(const report::Site* site, Effect effect, uint64_t offset, uint64_t bytes,
                                      Tick tick)
    {
        for (size_t probe = HashOf(site, nullptr, offset, bytes); slots_[probe & slotMask_] != kNoEntry; ++probe) {
            Touch& entry = entries_[slots_[probe & slotMask_]];
            if (entry.range.start.offset == offset && entry.site == site && entry.range.bytes == bytes &&
                entry.range.span == bytes && entry.effect == effect) [[likely]] {
                newest_ = lastRenewal_ = entry.tick = tick;
                return true;
            }
        }
        return false;
    }

    Tick Newest() const { return newest_; }

    // Calls visit(begin, end) for spans that together hold every entry newer than `known`.
    template <class Visit>
    void ForEachSpan(Tick known, Visit&& visit) const
    {
        if (newest_ <= known) {
            return;
        }
        if (entries_.size() > kMostUnindexed) {
            visit(begin_, end_);
            return;
        }
        for (const Touch& entry : entries_) {
            if (entry.tick > known) {
                visit(entry.range.start.offset, entry.range.start.offset + entry.range.span);
            }
        }
    }

    // Calls visit(entry) for the entries newer than `known` that share a byte with `range`. If that returns true,
    // further entries with the same site and effect may be left out. `visit` may raise `known`.
    template <class Visit>
    void ForEachOverlap(const units::Range& range, const Tick& known, Visit&& visit)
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
        const auto mayBeNewer = [&](const TouchIndex::Summary& some) {
            return std::max(some.newest, lastRenewal_) > known;
        };
        for (const TouchIndex& index : indexes_) {
            index.ForEachOverlap(entries_, range, mayBeNewer, [&](uint32_t position) {
                return entries_[position].tick > known && visit(entries_[position]);
            });
        }
    }

    // Scalar code may yet wait for any one recent copy, so the latest entries are never merged.
    Tick SettledTick() const { return std::ranges::min(std::span(entries_).last(32), {}, &Touch::tick).tick; }

    // Compacting only when the log has doubled keeps the cost of an access constant.
    bool IsDue() const { return entries_.size() >= dueAt_; }

    // Merges the ranges of one site that lie between the same two `cuts` (see Order::CutsOf).
    void Compact(const std::vector<Tick>& cuts);

    std::vector<Touch>& Entries() { return entries_; }

    Accessor who;
    bool writes;

private:
    static constexpr size_t kFirstCompaction = 256;
    static constexpr size_t kMostUnindexed = 32;
    static constexpr uint32_t kNoEntry = UINT32_MAX;

    static size_t HashOf(const void* site, const void* remote, uint64_t offset, uint64_t span)
    {
        const uint64_t key =
            reinterpret_cast<uintptr_t>(site) + reinterpret_cast<uintptr_t>(remote) + offset + (span << 20);
        return key * report::kHashFactor >> 32;
    }

    // The slot that names an entry which `touch` repeats, or else a free one.
    uint32_t& SlotOf(const Touch& touch)
    {
        const units::Range& range = touch.range;
        for (size_t probe = HashOf(touch.site, touch.remote.get(), range.start.offset, range.span);; ++probe) {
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
    Tick lastRenewal_ = 0; // the indexes keep the ticks from before their entries were renewed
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

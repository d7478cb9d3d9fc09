// Keeps a log small, however long the kernel runs.
#include "device/check/race/log.hpp"

#include <algorithm>
#include <span>

namespace fractile::check {
namespace {

using units::Loop;
using units::Range;

constexpr size_t kRecentEntries = 4;
constexpr size_t kUnsettledEntries = 32;

// Accesses that no finding would tell apart, but for their bytes and their time.
auto OriginOf(const Touch& touch) { return std::tuple(touch.site, touch.effect, touch.remote.get()); }

// Two ranges of one shape whose runs touch or overlap: tiles side by side.
bool Widen(Range& range, const Range& next)
{
    if (range.loops != next.loops || next.start.offset < range.start.offset ||
        next.start.offset > range.start.offset + range.bytes) {
        return false;
    }
    range =
        Range::Of(range.start, std::max(range.bytes, next.start.offset - range.start.offset + next.bytes), range.loops);
    return true;
}

auto StackKeyOf(const Range& range)
{
    const auto& loops = range.loops;
    return std::tuple(range.bytes, loops[0].step, loops[1].step, loops[1].count, loops[2].step, loops[2].count,
                      loops[0].step == 0 ? 0 : range.start.offset % loops[0].step);
}

// Two ranges with the same runs, of which one goes on where the other ends: tiles one above the other.
bool Lengthen(Range& range, const Range& next)
{
    std::array<Loop, 3> loops = range.loops;
    if (loops[0].step == 0 || StackKeyOf(range) != StackKeyOf(next) || next.start.offset < range.start.offset) {
        return false;
    }
    const uint64_t skipped = (next.start.offset - range.start.offset) / loops[0].step;
    if (skipped > loops[0].count) {
        return false;
    }
    loops[0].count = std::max(loops[0].count, skipped + next.loops[0].count);
    range = Range::Of(range.start, range.bytes, loops);
    return true;
}

// Merges each entry into the one before it where `absorb` can, and returns those that are left.
template <class Absorb>
std::span<Touch> MergeNeighbours(std::span<Touch> entries, Absorb absorb)
{
    size_t kept = 0;
    for (Touch& entry : entries) {
        if (kept != 0 && OriginOf(entries[kept - 1]) == OriginOf(entry) &&
            absorb(entries[kept - 1].range, entry.range)) {
            entries[kept - 1].tick = std::max(entries[kept - 1].tick, entry.tick);
        } else if (&entries[kept++] != &entry) {
            entries[kept - 1] = std::move(entry);
        }
    }
    return entries.first(kept);
}

void SortByShape(std::span<Touch> entries)
{
    std::ranges::sort(entries, [](const Touch& first, const Touch& second) {
        return OriginOf(first) != OriginOf(second) ? OriginOf(first) < OriginOf(second)
                                                   : KeyOf(first.range) < KeyOf(second.range);
    });
}

std::span<Touch> MergeAll(std::span<Touch> entries)
{
    // A walk through a matrix leaves neighbours in order, and merging those first makes the sorts short.
    const auto either = [](Range& range, const Range& next) { return Widen(range, next) || Lengthen(range, next); };
    entries = MergeNeighbours(entries, either);
    for (size_t before = 0; entries.size() != before && entries.size() > 1;) {
        before = entries.size();
        SortByShape(entries);
        entries = MergeNeighbours(entries, Widen);
        std::ranges::sort(entries, {}, [](const Touch& touch) {
            return std::tuple(OriginOf(touch), StackKeyOf(touch.range), touch.range.start.offset);
        });
        entries = MergeNeighbours(entries, Lengthen);
    }
    return entries;
}

} // namespace

void Log::Add(const Touch& touch)
{
    begin_ = std::min(begin_, touch.range.start.offset);
    end_ = std::max(end_, touch.range.start.offset + touch.range.span);
    for (auto entry = entries_.end(); entry != entries_.end() - std::min(entries_.size(), kRecentEntries);) {
        if (OriginOf(*--entry) != OriginOf(touch)) {
            continue;
        }
        // Scalar code walks through elements with no operation in between, and so at one tick.
        if (entry->tick == touch.tick && Widen(entry->range, touch.range)) {
            return;
        }
        if (entry->range.start.offset == touch.range.start.offset && KeyOf(entry->range) == KeyOf(touch.range)) {
            entries_.erase(entry);
            break;
        }
    }
    entries_.push_back(touch);
}

Tick Log::SettledTick() const
{
    // Those of the newest tick share every clock, so a long scalar walk is settled at once.
    const size_t count = entries_.size();
    return count <= kUnsettledEntries ? 0 : entries_[count - 1 - kUnsettledEntries].tick;
}

void Log::Compact(const std::vector<Tick>& cuts)
{
    std::vector<Touch> kept;
    auto first = entries_.begin();
    for (const Tick cut : cuts) {
        const auto last = std::ranges::upper_bound(first, entries_.end(), cut, {}, &Touch::tick);
        std::ranges::move(MergeAll({first, last}), std::back_inserter(kept));
        first = last;
    }
    std::move(first, entries_.end(), std::back_inserter(kept));

    SortByShape(kept);
    const auto same = [](const Range& range, const Range& next) { return KeyOf(range) == KeyOf(next); };
    kept.resize(MergeNeighbours(kept, same).size());
    std::ranges::sort(kept, {}, [](const Touch& touch) { return std::tuple(touch.tick, touch.range.start.offset); });
    entries_.assign(std::make_move_iterator(kept.begin()), std::make_move_iterator(kept.end()));
    dueAt_ = std::max(kFirstCompaction, 2 * entries_.size());
}

void Log::Limit(size_t count)
{
    if (entries_.size() > count) {
        entries_.erase(entries_.begin(), entries_.end() - count);
        dueAt_ = 2 * count;
    }
}

} // namespace fractile::check

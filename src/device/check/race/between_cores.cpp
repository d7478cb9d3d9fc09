// Compares each access to an allocation with the writes of other cores that it overlaps.
#include "device/check/race/between_cores.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "device/check/race/rivals.hpp"
#include "device/check/race/touch_index.hpp"
#include "device/memory/global_memory.hpp"

namespace fractile::check {
namespace {

// The accesses of one site of one core to one range, by tick. A workspace that is used over and over makes long ones.
using Series = std::span<const Touch>;

bool SameSeries(const Touch& first, const Touch& second)
{
    return first.core == second.core && first.site == second.site && first.pipe == second.pipe &&
           first.effect == second.effect && SameBytes(first.range, second.range);
}

bool Precedes(const Touch& first, const Touch& second)
{
    return first.tick <= KnownTick(second.remote, first.core, first.pipe);
}

// The earliest of `series` that is neither before nor after `touch`, or null.
const Touch* FindUnordered(Series series, const Touch& touch)
{
    const auto first = std::ranges::partition_point(series, [&](const Touch& other) { return Precedes(other, touch); });
    return first == series.end() || Precedes(touch, *first) ? nullptr : &*first;
}

enum class Rivalry : uint8_t { None, Harmless, Harmful };

// Blocks that are too many to run at once cannot all be ordered. So one that stores other values than the rest races
// with some of the first few, and need not be sought among all.
constexpr size_t kMostHarmlessRivals = 4;

class Rivalries {
public:
    Rivalries(const AllocationUse& use, const units::Grid& grid, RaceReports& reports)
        : use_(use), grid_(grid), reports_(reports)
    {
    }

    // Only if `reported` does a race become a finding.
    Rivalry Judge(Series other, Series series, bool reported)
    {
        for (const Touch& touch : series) {
            const Touch* rival = FindUnordered(other, touch);
            if (rival == nullptr) {
                continue;
            }
            const bool harmless =
                StoresSameAsTwin(*rival, touch) || StoresSameAsTwin(touch, *rival) || StoreOneResult(*rival, touch);
            if (reported) {
                reports_.Add(harmless ? Hazard::SameValues : Hazard::Unordered, *rival, touch);
            }
            return harmless ? Rivalry::Harmless : Rivalry::Harmful;
        }
        return Rivalry::None;
    }

private:
    // Whether each fills the whole allocation, and with the same values. Blocks that fill one part of it alike have
    // more likely forgotten their offsets.
    bool StoreOneResult(const Touch& first, const Touch& second) const
    {
        const auto one = use_.digests.find({first.core, first.site});
        const auto other = use_.digests.find({second.core, first.site});
        if (first.site != second.site || !first.Writes() || !second.Writes() || one == use_.digests.end() ||
            other == use_.digests.end() || one->second != other->second) {
            return false;
        }
        const auto allocation = memory::AllocationNear(first.range.start.offset);
        return allocation && first.range.bytes == allocation->bytes;
    }

    // Whether `store` only repeats what the block's other vector core stores, and `other` is that store or is ordered
    // after it.
    bool StoresSameAsTwin(const Touch& store, const Touch& other) const
    {
        const auto digest = use_.digests.find({store.core, store.site});
        if (grid_.vectorsPerBlock != 2 || !store.Writes() || digest == use_.digests.end()) {
            return false;
        }
        const uint32_t twin =
            grid_.CoreOf(grid_.BlockOf(store.core), CoreKind::Vector, 1 - grid_.SubBlockOf(store.core));
        const auto twinDigest = use_.digests.find({twin, store.site});
        if (twinDigest == use_.digests.end() || twinDigest->second != digest->second) {
            return false;
        }
        return other.core == twin ? other.site == store.site || !other.Writes()
                                  : !other.Writes() && KnownTick(other.remote, twin, store.pipe) != 0;
    }

    const AllocationUse& use_;
    const units::Grid& grid_;
    RaceReports& reports_;
};

void ClearStoresOfOthers(GmMarks& marks, uint32_t core, std::span<const Touch> touches, const TouchIndex& stores)
{
    std::set<uint32_t> cleared;
    const auto matter = [&](const TouchIndex::Summary& some) { return !marks.IsEmpty() && !some.AreAllOf(core); };
    for (const units::Range& marked : marks.Ranges()) {
        stores.ForEachOverlap(touches, marked, matter, [&](uint32_t position) {
            if (touches[position].core != core && cleared.insert(position).second) {
                marks.Clear(touches[position].range);
            }
            return false;
        });
    }
}

} // namespace

void FindRacesBetweenCores(AllocationUse& use, const units::Grid& grid, RaceReports& reports)
{
    std::vector<Touch>& touches = use.touches;
    if (touches.empty() || std::ranges::none_of(touches, [&](const Touch& touch) {
            return Conflict(touch.effect, touches.front().effect);
        })) {
        return;
    }
    // Sites are compared by their return addresses, which keep their order from run to run.
    std::ranges::sort(touches, {}, [](const Touch& touch) {
        return std::tuple<uint64_t, uint32_t, const report::Site&, Pipe, Effect, decltype(KeyOf(touch.range)), Tick>(
            touch.range.start.offset, touch.core, *touch.site, touch.pipe, touch.effect, KeyOf(touch.range),
            touch.tick);
    });
    const auto seriesAt = [&](size_t position) {
        const auto first = touches.begin() + static_cast<ptrdiff_t>(position);
        return Series(first, std::partition_point(first, touches.end(),
                                                  [&](const Touch& touch) { return SameSeries(*first, touch); }));
    };
    std::vector<uint32_t> heads;
    std::vector<uint32_t> writers;
    for (uint32_t position = 0; position < touches.size(); ++position) {
        if (position == 0 || !SameSeries(touches[position - 1], touches[position])) {
            heads.push_back(position);
            if (touches[position].Writes()) {
                writers.push_back(position);
            }
        }
    }
    const TouchIndex index(touches, writers);
    const auto rank = [&](uint32_t position) { return std::pair(index.RankOf(touches[position].range), position); };
    Rivalries rivalries(use, grid, reports);
    for (const uint32_t head : heads) {
        const Touch& touch = touches[head];
        Rivals rivals;
        size_t harmless = 0;
        const auto matter = [&](const TouchIndex::Summary& some) {
            return !rivals.AreEnough() && !some.AreAllOf(touch.core);
        };
        index.ForEachOverlap(touches, touch.range, matter, [&](uint32_t rival) {
            if (const bool conflicts = Conflict(touches[rival].effect, touch.effect);
                !conflicts || touches[rival].core == touch.core) {
                return !conflicts;
            }
            // Two writers find each other, and the later one reports it.
            const Rivalry rivalry =
                rivalries.Judge(seriesAt(rival), seriesAt(head), !touch.Writes() || rank(rival) < rank(head));
            if (rivalry == Rivalry::Harmful) {
                rivals.Add(touches[rival].site);
            }
            return rivalry == Rivalry::Harmful || (rivalry == Rivalry::Harmless && grid.blocks > grid.BlocksAtOnce() &&
                                                   ++harmless >= kMostHarmlessRivals);
        });
    }
}

void ReportMarks(GmUse& use, report::Drafts& drafts)
{
    for (auto& [start, used] : use) {
        if (used.marks.empty()) {
            continue;
        }
        std::vector<uint32_t> stores;
        for (uint32_t position = 0; position < used.touches.size(); ++position) {
            if (Overwrites(used.touches[position].effect)) {
                stores.push_back(position);
            }
        }
        const TouchIndex index(used.touches, stores);
        for (auto& [core, marks] : used.marks) {
            ClearStoresOfOthers(marks, core, used.touches, index);
            marks.Report(start, drafts);
        }
    }
}

} // namespace fractile::check

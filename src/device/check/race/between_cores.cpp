// Sweeps an allocation from its start, comparing the accesses whose spans overlap.
#include "device/check/race/between_cores.hpp"

#include <algorithm>
#include <span>

#include "device/units/overlap.hpp"

namespace fractile::check {
namespace {

// The accesses of one site of one core to one range, by tick. Ping-pong through a workspace makes long ones.
using Series = std::span<const Touch>;

bool SameSeries(const Touch& first, const Touch& second)
{
    return first.core == second.core && first.site == second.site && first.pipe == second.pipe &&
           first.effect == second.effect && KeyOf(first.range) == KeyOf(second.range);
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

class Sweep {
public:
    Sweep(const AllocationUse& use, const units::Grid& grid, RaceReports& reports)
        : use_(use), grid_(grid), reports_(reports)
    {
    }

    void Add(Series series)
    {
        const Touch& head = series.front();
        CompareWith(writes_, series);
        if (head.Writes()) {
            CompareWith(reads_, series);
        }
        (head.Writes() ? writes_ : reads_).push_back(series);
    }

private:
    void CompareWith(std::vector<Series>& open, Series series)
    {
        const Touch& head = series.front();
        std::erase_if(open, [&](Series other) { return !units::SpansOverlap(other.front().range, head.range); });
        size_t found = 0;
        for (const Series other : open) {
            const Touch& otherHead = other.front();
            if (otherHead.core == head.core || !Conflict(otherHead.effect, head.effect) ||
                !units::Overlap(otherHead.range, head.range)) {
                continue;
            }
            for (const Touch& touch : series) {
                if (const Touch* rival = FindUnordered(other, touch)) {
                    const bool harmless = StoresSameAsTwin(*rival, touch) || StoresSameAsTwin(touch, *rival);
                    reports_.Add(harmless ? Hazard::SameValues : Hazard::Unordered, *rival, touch);
                    found += harmless ? 0 : 1;
                    break;
                }
            }
            // When thousands of blocks all store to one place, every pair of them races.
            if (found == kMostRivals) {
                break;
            }
        }
    }

    // Whether `store` only repeats what its core's twin stores, and `other` is that store or is ordered after it.
    bool StoresSameAsTwin(const Touch& store, const Touch& other) const
    {
        const auto digest = use_.digests.find({store.core, store.site});
        if (!store.Writes() || digest == use_.digests.end()) {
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

    static constexpr size_t kMostRivals = 64;

    const AllocationUse& use_;
    const units::Grid& grid_;
    RaceReports& reports_;
    std::vector<Series> reads_;
    std::vector<Series> writes_;
};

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
        return std::tuple<uint64_t, uint32_t, const report::Site&, Effect, decltype(KeyOf(touch.range)), Tick>(
            touch.range.start.offset, touch.core, *touch.site, touch.effect, KeyOf(touch.range), touch.tick);
    });
    Sweep sweep(use, grid, reports);
    for (auto first = touches.begin(); first != touches.end();) {
        const auto last =
            std::find_if_not(first, touches.end(), [&](const Touch& touch) { return SameSeries(*first, touch); });
        sweep.Add({first, last});
        first = last;
    }
}

void ReportMarks(GmUse& use, report::Drafts& drafts)
{
    for (auto& [start, used] : use) {
        for (auto& [core, marks] : used.marks) {
            for (const Touch& touch : used.touches) {
                if (touch.core != core && touch.effect == Effect::Write) {
                    marks.Clear(touch.range);
                }
            }
            marks.Report(start, drafts);
        }
    }
}

} // namespace fractile::check

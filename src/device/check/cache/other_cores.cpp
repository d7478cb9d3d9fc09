// Compares each access to GM with the stays of its lines in the caches of other cores.
#include "device/check/cache/other_cores.hpp"

#include <map>
#include <span>
#include <tuple>

#include "device/check/core_name.hpp"
#include "device/memory/global_memory.hpp"

namespace fractile::check {
namespace {

using Stays = std::span<const CachedLine>;

std::pair<uint64_t, uint32_t> PlaceOf(const CachedLine& line) { return {line.address, line.core}; }

class Hazards {
public:
    explicit Hazards(const units::Grid& grid) : grid_(grid) {}

    // `stays` are those of the touch's allocation.
    void Compare(const Touch& touch, Stays stays, uint64_t allocationStart)
    {
        stays_ = stays;
        origin_ = allocationStart;
        touch.range.ForEachRun([&](uint64_t begin) {
            const uint64_t end = begin + touch.range.bytes;
            auto first = std::ranges::partition_point(
                stays, [&](const CachedLine& line) { return line.address + kCachedLineBytes <= begin; });
            while (first != stays.end() && first->address < end) {
                const auto isOfSame = [&](const CachedLine& line) {
                    return line.address == first->address && line.core == first->core;
                };
                auto last = std::next(first);
                last =
                    last != stays.end() && isOfSame(*last) ? std::partition_point(last, stays.end(), isOfSame) : last;
                if (first->core != touch.core) {
                    CompareWithCore(touch, MaskOf(first->address, begin, end), {first, last});
                }
                first = last;
            }
        });
    }

    void MoveTo(report::Drafts& drafts) const
    {
        std::vector<const Found*> all;
        for (const auto& [key, found] : found_) {
            all.push_back(&found);
        }
        std::ranges::sort(all, {}, &Found::rank);
        for (const Found* found : all) {
            drafts.Add(CacheHazard{found->kind, *found->line, found->cached, found->other, Where(found->line->core),
                                   Where(found->otherCore)}
                           .Describe(found->severity));
        }
    }

private:
    struct Found {
        std::tuple<uint32_t, Tick, uint64_t, uint32_t, Tick> rank; // by which the same is shown for all thread counts
        CacheHazard::Kind kind;
        Severity severity;
        const CachedLine* line;
        Party cached;
        Party other;
        uint32_t otherCore;
    };

    std::string Where(uint32_t core) const { return fmt::format(" on {}", NameOfCore(grid_, core)); }

    bool IsScratchOf(uint32_t core, uint64_t address) const
    {
        const auto stay = std::ranges::lower_bound(stays_, std::pair(address, core), {}, PlaceOf);
        return stay != stays_.end() && PlaceOf(*stay) == std::pair(address, core) && stay->IsScratch();
    }

    // The stays are of one line in one core. Those that ended before the touch, or began after it, are not disturbed.
    void CompareWithCore(const Touch& touch, LineMask bytes, Stays stays)
    {
        const Tick heard = KnownTick(touch.remote, stays.front().core, Pipe::S);
        const auto precedes = [&](const RemoteTicks& known) {
            return touch.tick <= KnownTick(known, touch.core, touch.pipe);
        };
        auto line =
            std::ranges::partition_point(stays, [&](const CachedLine& stay) { return stay.flushTick <= heard; });
        for (; line != stays.end() && !precedes(line->knownAtFetch); ++line) {
            for (const CachedLine::Use& use : line->uses) {
                const bool shares = (use.bytes & bytes) != 0;
                if (!use.stores) {
                    if (shares && touch.Writes() && precedes(use.known)) {
                        return Add(CacheHazard::Kind::StaleRead, *line, use, touch);
                    }
                } else if (shares && use.tick <= heard) { // with no order they race, which is told elsewhere
                    return Add(touch.Writes() ? CacheHazard::Kind::LostWrite : CacheHazard::Kind::UnseenStore, *line,
                               use, touch);
                } else if (touch.Writes() && touch.effect != Effect::Rewrite && (bytes & ~line->dirty) != 0) {
                    const bool mayBeHarmless = line->IsScratch() && IsScratchOf(touch.core, line->address);
                    return Add(CacheHazard::Kind::LostWrite, *line, use, touch,
                               mayBeHarmless && touch.pipe == Pipe::S ? Severity::Warning : Severity::Error);
                }
            }
            // A read knows of no store after a flush that it does not know of.
            if (!touch.Writes()) {
                return;
            }
        }
    }

    void Add(CacheHazard::Kind kind, const CachedLine& line, const CachedLine::Use& use, const Touch& touch,
             Severity severity = Severity::Error)
    {
        const Found found{{line.core, use.tick, line.address - origin_, touch.core, touch.tick},
                          kind,
                          severity,
                          &line,
                          use.by,
                          {touch.call, touch.site},
                          touch.core};
        Found& kept = found_.try_emplace({kind, severity, use.by.site, touch.site}, found).first->second;
        if (found.rank < kept.rank) {
            kept = found;
        }
    }

    const units::Grid& grid_;
    Stays stays_;
    uint64_t origin_ = 0;
    std::map<std::tuple<CacheHazard::Kind, Severity, const report::Site*, const report::Site*>, Found> found_;
};

} // namespace

void FindCacheHazards(std::vector<CachedLine> lines, const GmUse& use, const units::Grid& grid, report::Drafts& drafts)
{
    if (lines.empty()) {
        return;
    }
    std::ranges::stable_sort(lines, {}, PlaceOf);
    Hazards hazards(grid);
    for (const auto& [start, used] : use) {
        const uint64_t end = start + memory::AllocationNear(start).value_or(memory::Allocation{}).bytes;
        const Stays stays(std::ranges::lower_bound(lines, start, {}, &CachedLine::address),
                          std::ranges::lower_bound(lines, end, {}, &CachedLine::address));
        if (stays.empty()) {
            continue;
        }
        const bool hasStores = std::ranges::any_of(stays, [](const CachedLine& line) { return line.dirty != 0; });
        for (const Touch& touch : used.touches) {
            if (hasStores || touch.Writes()) {
                hazards.Compare(touch, stays, start);
            }
        }
    }
    hazards.MoveTo(drafts);
}

} // namespace fractile::check

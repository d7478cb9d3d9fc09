// The text of a `race` finding: both accesses, and what would order them.
#include "device/check/race/race_reports.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include <fractile/ops/sync.hpp>

#include "device/check/core_name.hpp"
#include "device/memory/global_memory.hpp"
#include "device/report/spelling.hpp"

namespace fractile::check {
namespace {

bool HasEvent(Pipe from, Pipe to)
{
    return std::ranges::any_of(kHardEvents,
                               [&](const isa::Flag& event) { return event.from == from && event.to == to; });
}

bool IsError(Hazard hazard)
{
    return hazard == Hazard::Unordered || hazard == Hazard::StoreWithoutAutoSync ||
           hazard == Hazard::ResultWithoutAutoSync;
}

// Within a core the order of issue says which access was meant to come first. Between cores, guess that it is the
// write.
bool ComesFirst(const Touch& first, const Touch& second)
{
    if (first.core == second.core) {
        return std::tuple(first.tick, first.pipe) < std::tuple(second.tick, second.pipe);
    }
    return std::tuple(!first.Writes(), first.core) < std::tuple(!second.Writes(), second.core);
}

// `inC` asks for the names of the C API.
std::string RemedyWithinCore(Pipe earlier, Pipe later, const Architecture& architecture, bool inC)
{
    const char* from = NameOf(earlier);
    const char* to = NameOf(later);
    if (earlier == later) {
        return inC ? fmt::format("put asc_sync_pipe(PIPE_{}) between them", from)
                   : fmt::format("put PipeBarrier<PIPE_{}> between them", from);
    }
    if (HasEvent(earlier, later)) {
        return inC ? fmt::format("put asc_sync_notify and asc_sync_wait(PIPE_{}, PIPE_{}, id) between them", from, to)
                   : fmt::format("put SetFlag and WaitFlag<HardEvent::{}_{}> between them", from, to);
    }
    if (inC) {
        return "put asc_sync() between them";
    }
    if (!architecture.Has(Quirk::Mutexes)) {
        return fmt::format("put PipeBarrier<PIPE_ALL> between them, since no flag leads from {} to {}", from, to);
    }
    return fmt::format(
        "put Mutex::Unlock<PIPE_{}> and Mutex::Lock<PIPE_{}> of one id, or PipeBarrier<PIPE_ALL>, between them", from,
        to);
}

std::string RemedyBetweenCores(const Touch& earlier, const Touch& later, const units::Grid& grid, bool inC)
{
    if (earlier.pipe == Pipe::S && later.pipe == Pipe::S && !later.Writes() && later.range.start.space == Space::GM) {
        return fmt::format(
            "order the two with {}; or, if this is a signal, go past the data cache with {}",
            inC ? "asc_sync_inter_arrive and _wait" : "SyncAll",
            inC ? "asc_store_dev, or call asc_dcci_single after the store, and call that before each read"
                : "WriteGmByPassDCache and ReadGmByPassDCache, or call DataCacheCleanAndInvalid after the store and "
                  "before each read");
    }
    if (grid.BlockOf(earlier.core) != grid.BlockOf(later.core)) {
        return fmt::format("give each block its own bytes, {}or order the blocks with {} in a __mix__ kernel",
                           earlier.Writes() && later.Writes() ? "make both stores atomic, " : "",
                           inC ? "asc_sync_inter_arrive and asc_sync_inter_wait"
                               : "SyncAll or CrossCoreSetFlag and CrossCoreWaitFlag");
    }
    // S cannot signal, but any pipe starts after the scalar code that issues to it.
    const auto sender = [&](const Touch& touch) {
        const Pipe afterScalar = grid.KindOf(touch.core) == CoreKind::Cube ? Pipe::FIX : Pipe::MTE3;
        return NameOf(touch.pipe == Pipe::S ? afterScalar : touch.pipe);
    };
    return fmt::format(
        "put {} on PIPE_{} and {} on PIPE_{} between them, or, if this access is meant to come first, the "
        "same from PIPE_{} to PIPE_{}",
        inC ? "asc_sync_block_arrive (among vector cores, _subblock_arrive)" : "CrossCoreSetFlag", sender(earlier),
        inC ? "its _wait" : "CrossCoreWaitFlag", NameOf(later.pipe), sender(later), NameOf(earlier.pipe));
}

} // namespace

const char* VerbOf(Effect effect) { return effect == Effect::Read ? "reads" : "writes"; }

std::string SharedBytes(const units::Range& first, const units::Range& second)
{
    const uint64_t begin = std::max(first.start.offset, second.start.offset);
    const uint64_t end = std::min(first.start.offset + first.span, second.start.offset + second.span);
    const auto allocation = first.start.space == Space::GM ? memory::AllocationNear(begin) : std::nullopt;
    const uint64_t origin = allocation ? allocation->start : 0;
    const bool isPinned = allocation && allocation->owner == memory::Owner::Host;
    return fmt::format("{} bytes {}..{}{}", isPinned ? "host" : NameOf(first.start.space), begin - origin,
                       end - 1 - origin, allocation ? fmt::format(" of a {}-byte allocation", allocation->bytes) : "");
}

void RaceReports::Add(Hazard hazard, const Touch& first, const Touch& second)
{
    const Touch& earlier = ComesFirst(first, second) ? first : second;
    const Touch& later = &earlier == &first ? second : first;
    const bool crossCore = first.core != second.core;
    // The cores of a block come here in any order, so each keeps its own example of a race.
    const Space space = first.range.start.space;
    const auto cores = space == Space::GM ? std::pair(0U, crossCore ? 1U : 0U) : std::pair(earlier.core, later.core);
    const auto [position, isNew] =
        positions_.try_emplace({earlier.site, later.site, space, hazard, cores}, races_.size());
    if (isNew) {
        races_.push_back({hazard, earlier, later});
    }
    Race& race = races_[position->second];
    if (crossCore && space != Space::GM) {
        // How often the cores of a block meet depends on how they were scheduled; that they do, does not.
        race.count = 1;
    } else {
        ++race.count;
    }
}

bool RaceReports::StoresSameValues(const Race& race) const
{
    const auto earlier = digests_.find({race.earlier.core, race.earlier.site});
    const auto later = digests_.find({race.later.core, race.earlier.site});
    return race.later.site == race.earlier.site && race.later.range.start.space == Space::L1 && earlier != later &&
           earlier != digests_.end() && later != digests_.end() && earlier->second == later->second;
}

bool RaceReports::HasRaceBetweenCores() const
{
    return std::ranges::any_of(races_, [&](const Race& race) {
        return race.earlier.core != race.later.core && race.hazard == Hazard::Unordered && !StoresSameValues(race);
    });
}

std::string RaceReports::Remedy(const Race& race) const
{
    const bool oneBlock = grid_.BlockOf(race.earlier.core) == grid_.BlockOf(race.later.core);
    const bool oneCore = race.earlier.core == race.later.core;

    // A kernel has no flag to put among what its cube core does for it.
    bool served = false;
    for (const Touch* touch : {&race.earlier, &race.later}) {
        const char* wait = oneBlock ? report::WaitFor(touch->site) : nullptr;
        const bool onCube = grid_.KindOf(touch->core) == CoreKind::Cube;
        if (wait != nullptr && *wait != 0 && (onCube || (touch == &race.earlier && race.later.pipe == Pipe::V))) {
            return fmt::format(
                "this {} is asynchronous: call {} between them{}", touch->call, wait,
                onCube && grid_.vectorsPerBlock == 2 ? ", then SyncAll if the other vector core makes the access" : "");
        }
        served = served || (wait != nullptr && onCube);
    }
    if (served && !oneCore) {
        return "give each vector core its own bytes, or order the two with SyncAll";
    }
    const bool inC = report::IsOfCApi(race.later.call) || report::IsOfCApi(race.earlier.call);
    return oneCore ? RemedyWithinCore(race.earlier.pipe, race.later.pipe, grid_.architecture, inC)
                   : RemedyBetweenCores(race.earlier, race.later, grid_, inC);
}

report::Draft RaceReports::Describe(const Race& race) const
{
    const Touch& earlier = race.earlier;
    const Touch& later = race.later;
    const auto place = [&](const Touch& touch) {
        return fmt::format("on {} of {}", NameOf(touch.pipe), NameOfCore(grid_, touch.core));
    };
    const char* aside = "";
    switch (race.hazard) {
    case Hazard::Unordered: break;
    case Hazard::OverlappingCopies: aside = "; copies on one pipe may finish in either order"; break;
    case Hazard::ScalarStore: aside = "; a scalar store need not land before a later instruction starts"; break;
    case Hazard::VectorResult: aside = "; this architecture's V pipe does not wait for its own results"; break;
    case Hazard::SmallProduct: aside = "; the cube does not wait for a product of fewer than 10 whole fractals"; break;
    case Hazard::FillAsOnMte1: aside = "; a fill of L1 runs on MTE2, so a barrier on MTE1 need not wait for it"; break;
    case Hazard::SameValues: aside = "; both vector cores store the same values there"; break;
    case Hazard::AcrossCacheRefresh: aside = "; only the time that NdDmaDci takes keeps them apart"; break;
    case Hazard::StoreWithoutAutoSync: aside = "; with --cce-auto-sync=off nothing waits for a scalar store"; break;
    case Hazard::ResultWithoutAutoSync:
    case Hazard::VectorOverwrite: aside = "; with --cce-auto-sync=off no vector call waits for another"; break;
    case Hazard::ResultAtRoutine:
        aside = "; --cce-auto-sync is off, and a high-level call need not begin or end with a barrier";
        break;
    }
    const std::string where = earlier.core == later.core ? "" : ", " + place(later) + ",";
    return {IsError(race.hazard) ? Severity::Error : Severity::Warning,
            FindingKind::Race,
            later.site,
            report::Say("{}{} {} {} while {} may still be {} them{}", later.call, where, VerbOf(later.effect),
                        SharedBytes(earlier.range, later.range), earlier.call, earlier.Writes() ? "writing" : "reading",
                        aside),
            {{earlier.site, fmt::format("{} here, {}", earlier.Writes() ? "written" : "read", place(earlier))},
             {later.site, Remedy(race)}},
            race.count};
}

// A refill that does not wait for the buffer's reader does not wait for the fill before that either. The flag from the
// reader mends both, and a barrier between the fills would mend the lesser one alone.
void RaceReports::DropConsequences()
{
    const auto callOf = [](const Race& race) { return std::pair(race.later.site, race.later.range.start.space); };
    std::set<std::pair<const report::Site*, Space>> tooEarly;
    for (const Race& race : races_) {
        if (IsError(race.hazard) && race.earlier.core == race.later.core) {
            tooEarly.insert(callOf(race));
        }
    }
    std::erase_if(races_, [&](const Race& race) {
        return (race.hazard == Hazard::OverlappingCopies || race.hazard == Hazard::VectorOverwrite) &&
               tooEarly.contains(callOf(race));
    });
}

void RaceReports::MoveTo(report::Drafts& drafts)
{
    DropConsequences();
    std::ranges::stable_sort(races_, {}, [](const Race& race) {
        return std::tuple(race.later.core, race.later.tick, race.earlier.core, race.earlier.tick);
    });
    for (Race& race : races_) {
        race.hazard = StoresSameValues(race) ? Hazard::SameValues : race.hazard;
        drafts.Add(Describe(race));
    }
    races_.clear();
    positions_.clear();
}

} // namespace fractile::check

// Remembers what each stream touched until the host has waited for it.
#include "device/check/race/between_streams.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "device/check/race/rivals.hpp"

namespace fractile::check {
namespace {

void Raise(StreamClock& clock, const StreamClock& other)
{
    for (const auto& [stream, count] : other) {
        clock[stream] = std::max(clock[stream], count);
    }
}

uint64_t KnownCount(const StreamClock& clock, uint64_t stream)
{
    const auto found = clock.find(stream);
    return found != clock.end() ? found->second : 0;
}

// Cores end in any order, and no finding may depend on that.
std::vector<const Touch*> InCoreOrder(const std::vector<Touch>& touches)
{
    std::vector<const Touch*> ordered(touches.size());
    std::ranges::transform(touches, ordered.begin(), [](const Touch& touch) { return &touch; });
    std::ranges::sort(ordered, {}, [](const Touch* touch) { return std::pair(touch->core, touch); });
    return ordered;
}

report::Draft DescribeStreamRace(const Touch& earlier, const Touch& later, bool byHost)
{
    return {
        Severity::Error,
        FindingKind::Race,
        later.site,
        report::Say("{} {} {} while {} may still be {} them", later.call, VerbOf(later.effect),
                    SharedBytes(earlier.range, later.range), earlier.call, earlier.Writes() ? "writing" : "reading"),
        {{earlier.site, fmt::format("{} here, by earlier work on {} stream", earlier.Writes() ? "written" : "read",
                                    byHost ? "a" : "another")},
         {later.site, byHost ? "call aclrtSynchronizeStream first"
                             : "use one stream, or put aclrtSynchronizeStream or aclrtStreamWaitEvent between them"}}};
}

} // namespace

StreamClock StreamOrder::ClockOf(uint64_t stream) const
{
    StreamClock clock;
    for (const uint64_t source : {kHost, stream}) {
        if (const auto found = clocks_.find(source); found != clocks_.end()) {
            Raise(clock, found->second);
        }
    }
    return clock;
}

void StreamOrder::Compare(Uses& uses, uint64_t stream, const StreamClock& clock,
                          const std::vector<const Touch*>& touches, report::Drafts& drafts)
{
    std::set<std::tuple<const report::Site*, const report::Site*, bool>> reported;
    const auto compare = [&](Log& log, Tick known, const Touch& later) {
        Rivals rivals;
        std::vector<const Touch*> found;
        log.ForEachOverlap(later.range, known, [&](const Touch& earlier) {
            if (Conflict(earlier.effect, later.effect)) {
                found.push_back(&earlier);
                rivals.Add(earlier.site);
                known = rivals.AreEnough() ? UINT64_MAX : known;
            }
            return true;
        });
        std::ranges::sort(found, {}, [](const Touch* earlier) { return std::pair(earlier->tick, earlier); });
        for (const Touch* earlier : found) {
            if (reported.emplace(earlier->site, later.site, log.writes).second) {
                drafts.Add(DescribeStreamRace(*earlier, later, stream == kHost));
            }
        }
    };
    for (auto& [earlierStream, use] : uses) {
        const Tick known = KnownCount(clock, earlierStream);
        if (use.latest <= known) {
            continue;
        }
        for (const Touch* later : touches) {
            compare(use.writes, known, *later);
            if (later->Writes()) {
                compare(use.reads, known, *later);
            }
        }
    }
}

void StreamOrder::Remember(uint64_t allocation, uint64_t stream, uint64_t count,
                           const std::vector<const Touch*>& touches)
{
    StreamUse& use = allocations_[allocation][stream];
    Backlog& backlog = backlogs_[stream];
    backlog.byLatestUse.erase({std::exchange(use.latest, count), allocation});
    backlog.byLatestUse.emplace(count, allocation);
    for (const Touch* touch : touches) {
        Touch added = *touch;
        added.tick = count;
        added.remote = nullptr;
        (added.Writes() ? use.writes : use.reads).Add(added);
    }
    if (use.writes.Newest() == count && use.listedAt == 0) {
        backlog.results.emplace(use.listedAt = count, allocation);
    }
}

void StreamOrder::Add(uint64_t stream, const GmUse& use, report::Drafts& drafts)
{
    const StreamClock clock = ClockOf(stream);
    const uint64_t count = stream == kHost ? 0 : ++clocks_[stream][stream];
    for (const auto& [start, used] : use) {
        if (const auto found = spoiled_.find(start); found != spoiled_.end()) {
            if (const auto reader = std::ranges::find(used.touches, Effect::Read, &Touch::effect);
                reader != used.touches.end()) {
                found->second.notes.push_back({reader->site, "a result of that work is read here, and a later "
                                                             "aclrtMalloc may have reused the memory under it"});
                drafts.Add(std::move(spoiled_.extract(found).mapped()));
            }
        }
        const std::vector<const Touch*> touches = InCoreOrder(used.touches);
        if (const auto found = allocations_.find(start); found != allocations_.end()) {
            Compare(found->second, stream, clock, touches, drafts);
        }
        if (stream != kHost && !touches.empty()) {
            Remember(start, stream, count, touches);
        }
    }
}

const Touch& StreamOrder::FirstOutstanding(Uses& uses) const
{
    auto& [stream, use] = *uses.begin();
    const Tick known = KnownCount(ClockOf(kHost), stream);
    const auto age = [&](const Touch& touch) { return std::pair(touch.tick <= known, touch.tick); };
    const Touch* first = nullptr;
    for (Log* log : {&use.reads, &use.writes}) {
        for (const Touch& touch : log->Entries()) {
            first = first == nullptr || age(touch) < age(*first) ? &touch : first;
        }
    }
    return *first;
}

void StreamOrder::Free(const char* call, uint64_t allocation, report::Drafts& drafts)
{
    atRisk_.erase(allocation);
    spoiled_.erase(allocation);
    auto freed = allocations_.extract(allocation);
    if (!freed) {
        return;
    }
    const report::Site* site = report::UnwindSite();
    const Touch& user = FirstOutstanding(freed.mapped());
    report::Draft draft = {Severity::Warning,
                           FindingKind::Race,
                           site,
                           report::Say("{} releases an allocation that {} may still be using", call, user.call),
                           {{user.site, "used here"}, {site, "call aclrtSynchronizeStream first"}}};
    drafts.Add(draft);
    draft.severity = Severity::Error;
    for (const auto& [stream, use] : freed.mapped()) {
        auto& [byLatestUse, results] = backlogs_.at(stream);
        byLatestUse.erase({use.latest, allocation});
        results.erase({use.listedAt, allocation});
        for (; !results.empty() && results.begin()->first <= use.latest; results.erase(results.begin())) {
            const uint64_t result = results.begin()->second;
            allocations_.at(result).at(stream).listedAt = 0;
            atRisk_.try_emplace(result, draft);
        }
    }
}

void StreamOrder::Allocate()
{
    spoiled_.merge(atRisk_);
    atRisk_.clear();
}

// The host has waited for this much of the stream's work.
void StreamOrder::Retire(uint64_t stream, uint64_t count)
{
    const auto backlog = backlogs_.find(stream);
    if (backlog == backlogs_.end()) {
        return;
    }
    auto& [byLatestUse, results] = backlog->second;
    while (!results.empty() && results.begin()->first <= count) {
        const uint64_t result = results.extract(results.begin()).value().second;
        StreamUse& use = allocations_.at(result).at(stream);
        use.listedAt = use.writes.Newest() > count ? use.writes.Newest() : 0;
        if (use.listedAt != 0) {
            results.emplace(use.listedAt, result);
        }
    }
    for (; !byLatestUse.empty() && byLatestUse.begin()->first <= count; byLatestUse.erase(byLatestUse.begin())) {
        const auto uses = allocations_.find(byLatestUse.begin()->second);
        uses->second.erase(stream);
        if (uses->second.empty()) {
            atRisk_.erase(uses->first);
            allocations_.erase(uses);
        }
    }
    if (byLatestUse.empty()) {
        backlogs_.erase(backlog);
    }
}

void StreamOrder::Await(uint64_t waiter, const StreamClock& clock)
{
    Raise(clocks_[waiter], clock);
    if (waiter != kHost) {
        return;
    }
    for (const auto& [stream, count] : clock) {
        Retire(stream, count);
    }
    // With nothing outstanding the past no longer matters, and streams that are gone leave no trace.
    if (allocations_.empty()) {
        clocks_.erase(kHost);
    }
}

} // namespace fractile::check

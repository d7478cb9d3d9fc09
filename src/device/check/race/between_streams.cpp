// Remembers what each stream touched until the host has waited for it.
#include "device/check/race/between_streams.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "device/units/overlap.hpp"

namespace fractile::check {
namespace {

void Raise(StreamClock& clock, const StreamClock& other)
{
    for (const auto& [stream, count] : other) {
        clock[stream] = std::max(clock[stream], count);
    }
}

bool Knows(const StreamClock& clock, uint64_t stream, uint64_t count)
{
    const auto found = clock.find(stream);
    return found != clock.end() && found->second >= count;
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

void StreamOrder::Compare(const Allocation& allocation, uint64_t stream, const StreamClock& clock,
                          const std::vector<Touch>& touches, report::Drafts& drafts)
{
    if (std::ranges::all_of(allocation.latest,
                            [&](const auto& entry) { return Knows(clock, entry.first, entry.second); })) {
        return;
    }
    const bool onlyReads = std::ranges::none_of(touches, &Touch::Writes);
    for (const auto& [earlier, earlierStream] : allocation.outstanding) {
        if ((onlyReads && !earlier.Writes()) || Knows(clock, earlierStream, earlier.tick)) {
            continue;
        }
        const auto later = std::ranges::find_if(touches, [&, &earlier = earlier](const Touch& touch) {
            return Conflict(earlier.effect, touch.effect) && units::Overlap(earlier.range, touch.range);
        });
        if (later == touches.end()) {
            continue;
        }
        drafts.Add(
            {Severity::Error,
             FindingKind::Race,
             later->site,
             report::Say("{} {} {} while {} may still be {} them", later->call, VerbOf(later->effect),
                         SharedBytes(earlier.range, later->range), earlier.call,
                         earlier.Writes() ? "writing" : "reading"),
             {{earlier.site, fmt::format("{} here, by earlier work on {} stream", earlier.Writes() ? "written" : "read",
                                         stream == kHost ? "a" : "another")},
              {later->site,
               stream == kHost
                   ? "call aclrtSynchronizeStream first"
                   : "use one stream, or put aclrtSynchronizeStream or aclrtStreamWaitEvent between them"}}});
    }
}

void StreamOrder::DropRepeats(Allocation& allocation)
{
    std::vector<Outstanding>& outstanding = allocation.outstanding;
    const auto identity = [](const Outstanding& entry) {
        return std::tuple(entry.stream, entry.touch.site, entry.touch.effect, KeyOf(entry.touch.range));
    };
    std::ranges::sort(outstanding, {},
                      [&](const Outstanding& entry) { return std::tuple(identity(entry), ~entry.touch.tick); });
    const auto repeats = [&](const Outstanding& a, const Outstanding& b) { return identity(a) == identity(b); };
    // clang 14 cannot compile the subrange that std::ranges::unique returns.
    outstanding.erase(std::unique(outstanding.begin(), outstanding.end(), repeats), outstanding.end());
    allocation.dueAt = 2 * outstanding.size();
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
        if (const auto found = allocations_.find(start); found != allocations_.end()) {
            Compare(found->second, stream, clock, used.touches, drafts);
        }
        if (stream == kHost) {
            continue;
        }
        Allocation& allocation = allocations_[start];
        const bool repeatsAreLikely = !allocation.outstanding.empty();
        allocation.latest[stream] = count;
        for (const Touch& touch : used.touches) {
            Touch& added = allocation.outstanding.emplace_back(Outstanding{touch, stream}).touch;
            added.tick = count;
            added.remote = nullptr;
        }
        if (repeatsAreLikely && allocation.outstanding.size() > allocation.dueAt) {
            DropRepeats(allocation);
        }
    }
}

void StreamOrder::Free(const char* call, uint64_t allocation, report::Drafts& drafts)
{
    atRisk_.erase(allocation);
    spoiled_.erase(allocation);
    const auto freed = allocations_.extract(allocation);
    if (!freed) {
        return;
    }
    const report::Site* site = report::UnwindSite();
    const Touch& user = freed.mapped().outstanding.front().touch;
    report::Draft draft = {Severity::Warning,
                           FindingKind::Race,
                           site,
                           report::Say("{} releases an allocation that {} may still be using", call, user.call),
                           {{user.site, "used here"}, {site, "call aclrtSynchronizeStream first"}}};
    drafts.Add(draft);
    draft.severity = Severity::Error;
    for (const auto& [start, other] : allocations_) {
        if (std::ranges::any_of(other.outstanding, [&](const Outstanding& entry) {
                return entry.touch.Writes() && Knows(freed.mapped().latest, entry.stream, entry.touch.tick);
            })) {
            atRisk_.try_emplace(start, draft);
        }
    }
}

void StreamOrder::Allocate()
{
    spoiled_.merge(atRisk_);
    atRisk_.clear();
}

void StreamOrder::Await(uint64_t waiter, const StreamClock& clock)
{
    Raise(clocks_[waiter], clock);
    if (waiter != kHost) {
        return;
    }
    for (auto& [start, allocation] : allocations_) {
        std::erase_if(allocation.outstanding,
                      [&](const Outstanding& entry) { return Knows(clock, entry.stream, entry.touch.tick); });
    }
    std::erase_if(allocations_, [](const auto& entry) { return entry.second.outstanding.empty(); });
    std::erase_if(atRisk_, [&](const auto& entry) { return !allocations_.contains(entry.first); });
    // With nothing outstanding the past no longer matters, and streams that are gone leave no trace.
    if (allocations_.empty()) {
        clocks_.erase(kHost);
    }
}

} // namespace fractile::check

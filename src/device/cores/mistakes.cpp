// Hands each mistake to the current core.
#include "device/cores/mistakes.hpp"

#include <algorithm>

#include <fractile/layout/refusal.hpp>
#include <fractile/ops/sync.hpp>

#include "device/cores/core.hpp"
#include "device/report/publish.hpp"
#include "device/units/overlap.hpp"

namespace fractile {
namespace {

report::Message RuleSuffix(const char* rule) { return rule == nullptr ? "" : report::Say(" (rule {})", rule); }

void ReportInMode(Severity severity, report::Message message, const report::Site* turnedOn)
{
    if (device::Core& core = device::Core::Current(); !core.IsAbandoned()) {
        report::Draft draft{severity, FindingKind::Parameter, core.Site(), std::move(message)};
        if (turnedOn != nullptr) {
            draft.notes.push_back({turnedOn, "the mode was turned on here"});
        }
        core.Drafts().Add(std::move(draft));
    }
}

} // namespace

void detail::OnRefusal(const char* text)
{
    if (InKernel()) {
        Reject("{}", text);
        device::Core::Current().Abandon();
    }
}

bool detail::OnStrayView(const volatile void* start, bool isEmpty, const char* format, const char* text)
{
    if (InKernel()) {
        device::Core& core = device::Core::Current();
        core.strayViews[{start, isEmpty}] = {core.Site(), {report::Message::TopicOf(format), text}};
    }
    return InKernel();
}

void Report(Severity severity, FindingKind kind, report::Message message)
{
    if (InKernel()) {
        device::Core::Current().Report(severity, kind, std::move(message));
    } else {
        report::PublishFromHost(severity, kind, std::move(message));
    }
}

void ReportUbAlignment(const char* call, const char* operand, uint64_t offset, uint64_t alignment)
{
    Report(
        Severity::Error, FindingKind::Alignment,
        Say("{} has its {} at UB byte {}; it must start at a multiple of {} bytes", call, operand, offset, alignment));
}

bool HasErred() { return device::Core::Current().Drafts().HasErrors(); }

void ReportInAtomicMode(Severity severity, report::Message message)
{
    ReportInMode(severity, std::move(message), device::Core::Current().atomicSite);
}

void ReportInCounterMode(Severity severity, report::Message message)
{
    ReportInMode(severity, std::move(message), device::Core::Current().counterModeSite);
}

void detail::WarnOfNoMutexes(const char* call)
{
    Warn(FindingKind::Flag, "{} does nothing on {}, which has no mutexes; order the pipes with SetFlag and WaitFlag",
         call, CurrentCore().architecture->version);
}

void detail::ReportNoFreeMutex()
{
    Report(Severity::Error, FindingKind::Flag,
           Say("AllocMutexID: all {} ids are taken; give one back with ReleaseMutexID", kUsableMutexes));
}

void detail::ReportRange(const char* call, const char* field, int64_t value, int64_t least, int64_t most,
                         const char* rule)
{
    Reject("{}: {} is {}; it must be in {}..{}{}", call, field, value, least, most, RuleSuffix(rule));
}

void detail::ReportMultiple(const char* call, const char* field, int64_t value, int64_t multiple, const char* rule)
{
    Reject("{}: {} is {}; it must be a multiple of {}{}", call, field, value, multiple, RuleSuffix(rule));
}

bool detail::ReportSyncId(const char* call, int64_t id, int64_t count)
{
    Report(Severity::Error, FindingKind::Flag, Say("{}: the id is {}; it must be in 0..{}", call, id, count - 1));
    return false;
}

// A byte is right if both copies fill it from the same distance. So the ends of all runs are sorted by that distance,
// and what lies between two neighbours belongs to one copy alone.
WrongBytes Misplaced(const isa::Burst& meant, const isa::Burst& made)
{
    WrongBytes wrong{units::ExecutorOf(made).pipe};
    std::vector<std::pair<int64_t, int64_t>> ends;
    for (const isa::Burst& copy : {meant, made}) {
        if (std::max(copy.batches.count, copy.lines.count) > units::kMostRuns ||
            copy.batches.count * copy.lines.count > units::kMostRuns) {
            return wrong;
        }
        for (uint64_t batch = 0; batch < copy.batches.count; ++batch) {
            for (uint64_t line = 0; line < copy.lines.count; ++line) {
                const uint64_t to = batch * copy.batches.dstStep + line * copy.lines.dstStep;
                const uint64_t distance = batch * copy.batches.srcStep + line * copy.lines.srcStep - to;
                ends.emplace_back(distance, to);
                ends.emplace_back(distance, to + copy.bytes);
            }
        }
    }
    std::ranges::sort(ends);
    for (size_t index = 0; index < ends.size(); index += 2) {
        if (const int64_t bytes = ends[index + 1].second - ends[index].second; bytes != 0) {
            wrong.ranges.push_back(units::Range::Of(made.dst + ends[index].second, bytes));
        }
    }
    return wrong;
}

void MarkWrong(WrongBytes wrong, report::Message why, const report::Site* site)
{
    device::Core& core = device::Core::Current();
    const check::Cause cause{site != nullptr ? site : core.Site(), std::move(why), wrong.rightAtStripStep, wrong.kind};
    core.Mark(wrong.pipe, {std::make_shared<check::Cause>(cause), std::move(wrong.ranges), wrong.dropped});
}

const StrayView* FindStrayView(const volatile void* start, bool isEmpty)
{
    const auto& views = device::Core::Current().strayViews;
    const auto found = views.find({start, isEmpty});
    return found == views.end() ? nullptr : &found->second;
}

void ReportStore(const char* call, const StrayView& view)
{
    if (device::Core& core = device::Core::Current(); !core.IsAbandoned()) {
        core.Drafts().Add({Severity::Error,
                           FindingKind::Parameter,
                           view.site,
                           view.why,
                           {{core.Site(), fmt::format("{} stores to GM through that view", call)}}});
    }
}

} // namespace fractile

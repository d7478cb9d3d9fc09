// The `extent` findings, and that of a tensor which is used after FreeTensor.
#include "device/check/extents/overruns.hpp"

#include <fmt/format.h>

#include "device/check/extents/landing.hpp"
#include "device/memory/global_memory.hpp"
#include "device/units/overlap.hpp"

namespace fractile::check {
namespace {

// The most by which a kernel rounds a size up: to whole repeats, or to whole fractals.
uint64_t RoundingUnitOf(Space space)
{
    return space == Space::UB ? isa::kRepeatBytes : space == Space::L0C ? 2 * kFractalBytes : kFractalBytes;
}

// How far the range reaches past the end, or everything if it starts too early.
uint64_t ExcessOf(const units::Range& range, const Extent& own)
{
    return range.start.offset < own.start ? UINT64_MAX : range.start.offset + range.span - own.end;
}

bool IsEnteredBy(const Extent& other, const units::Range& range, const Extent& own)
{
    return other.kind != Extent::Kind::Gone && other.space == own.space && other.Bytes() != 0 &&
           (other.start >= own.end || other.end <= own.start) &&
           units::Overlap(range, units::Range::Of({own.space, other.start}, other.Bytes()));
}

report::Message NameOfExtent(const Extent& extent)
{
    switch (extent.kind) {
    case Extent::Kind::Plain: return "TBuf";
    case Extent::Kind::Queued: return report::Say("{} queue's buffer", extent.name);
    case Extent::Kind::Array: return report::Say("array '{}'", extent.name);
    case Extent::Kind::Global: return "GlobalTensor";
    default: return "LocalTensor";
    }
}

const char* RemedyFor(const Extent& extent)
{
    switch (extent.kind) {
    case Extent::Kind::Plain:
    case Extent::Kind::Queued: return "give InitBuffer more, which counts bytes";
    case Extent::Kind::Global: return "give SetGlobalBuffer the true count of elements";
    default: return "give it more elements";
    }
}

Cause DescribeOverrun(const Overrun& overrun, const Extent& own, const Extent* other, bool writes)
{
    const units::Range& range = overrun.access.range;
    const uint64_t origin = own.space == Space::GM ? own.start : 0;
    const auto bytes = [&](uint64_t start, uint64_t end) {
        return fmt::format("bytes {}..{}", static_cast<int64_t>(start - origin),
                           static_cast<int64_t>(end - 1 - origin));
    };
    const report::Message entered = other == nullptr ? ""
                                                     : report::Say(", and into the {} at {}", NameOfExtent(*other),
                                                                   bytes(other->start, other->end));
    Cause cause{.site = overrun.site,
                .message =
                    report::Say("{} {} {} {} (its {}), {} its {} at {}{}", overrun.call, writes ? "writes" : "reads",
                                NameOf(own.space), bytes(range.start.offset, range.start.offset + range.span),
                                overrun.access.operand, range.start.offset < own.start ? "before" : "past",
                                NameOfExtent(own), bytes(own.start, own.end), entered),
                .kind = FindingKind::Extent};
    cause.notes.push_back({own.site, fmt::format("its own has {} bytes; keep the call within those, or {}", own.Bytes(),
                                                 RemedyFor(own))});
    if (other != nullptr) {
        cause.notes.push_back({other->site, "the other one is made here"});
    }
    return cause;
}

Cause DescribeLateUse(const Overrun& overrun, const Extent& own, bool writes)
{
    Cause cause{.site = overrun.site,
                .message = report::Say("{} {} its {} after FreeTensor has given that buffer back to its {} queue",
                                       overrun.call, writes ? "writes" : "reads", overrun.access.operand, own.name),
                .kind = FindingKind::Lifetime,
                .notes = {{own.freedAt, "it was last freed here; free a tensor after its last use"}}};
    if (own.isHeld) {
        cause.notes.push_back({own.takenAt, "AllocTensor has handed it out again here"});
    }
    return cause;
}

// Whether a store that is rounded up to whole blocks ends in bytes that are set aside for that.
bool EndsInPadding(const units::Range& range, const Extent& own, const memory::Allocation& allocation,
                   std::span<const Extent> others)
{
    constexpr uint64_t kUsualAlignment = 512; // of the parts of a workspace
    const uint64_t end = range.start.offset + range.span;
    const auto comesNext = [&](uint64_t start) { return start >= end && start - end < kUsualAlignment; };
    return ExcessOf(range, own) < kLineBytes && (allocation.start + allocation.bytes - end < kLineBytes ||
                                                 std::ranges::any_of(others, [&](const Extent& other) {
                                                     return other.kind == Extent::Kind::Global &&
                                                            allocation.Holds(other.start, 1) && comesNext(other.start);
                                                 }));
}

} // namespace

// `other` is `own` for a tensor that has been freed. A site's first overrun gives the text for its later ones.
std::shared_ptr<const Cause> OverrunJudge::CauseFor(const Overrun& overrun, const Extent& own, const Extent* other,
                                                    bool writes, Severity severity)
{
    const uint32_t identity = Extents::IdentityOf(own.owner);
    std::shared_ptr<const Cause>& known =
        causes_[{overrun.site, identity, other != nullptr ? Extents::IdentityOf(other->owner) : 0, writes, severity}];
    if (!known) {
        Cause cause =
            other == &own ? DescribeLateUse(overrun, own, writes) : DescribeOverrun(overrun, own, other, writes);
        cause.severity = severity;
        cause.overrunner = writes ? identity : 0;
        known = std::make_shared<const Cause>(std::move(cause));
    }
    return known;
}

void OverrunJudge::AddTrespass(const Overrun& overrun, const Extent& own, const Extent& other, Severity severity,
                               Trespasses& trespasses)
{
    const units::Access& access = overrun.access;
    const uint32_t overrunner = Extents::IdentityOf(own.owner);
    if (access.use != units::Use::Write) {
        trespasses.onChip.push_back({Trespass::Act::Reads, access.range, other.start, other.end, overrunner,
                                     CauseFor(overrun, own, &other, false, severity)});
    }
    if (access.use != units::Use::Read) {
        const bool isFree = other.kind == Extent::Kind::Queued && !other.isHeld && !overrun.isLate;
        trespasses.onChip.push_back({Trespass::Act::Writes, access.range, other.start, other.end, overrunner,
                                     CauseFor(overrun, own, &other, true, isFree ? Severity::Warning : severity),
                                     CauseFor(overrun, own, &other, true, Severity::Warning)});
    }
}

void OverrunJudge::JudgeFreed(const Overrun& overrun, const Extent& own, Trespasses& trespasses)
{
    Report(*CauseFor(overrun, own, &own, overrun.access.use != units::Use::Read, Severity::Warning));
    if (own.isHeld && own.isWritten) {
        AddTrespass(overrun, own, own, Severity::Error, trespasses);
    }
}

void OverrunJudge::JudgeOnChip(const Overrun& overrun, const Extent& own, Trespasses& trespasses)
{
    const units::Range& range = overrun.access.range;
    const bool writes = overrun.access.use != units::Use::Read;
    std::vector<const Extent*> entered;
    for (const bool laidOut : {true, false}) {
        for (const Extent& other : extents_.OfSameCoreAs(own)) {
            const auto overlaps = [&](const Extent* known) {
                return known->start < other.end && other.start < known->end;
            };
            if (other.IsLaidOut() == laidOut && (!overrun.isLate || other.since <= overrun.tick) &&
                IsEnteredBy(other, range, own) && std::ranges::none_of(entered, overlaps)) {
                entered.push_back(&other);
                AddTrespass(overrun, own, other, own.IsLaidOut() && laidOut ? Severity::Error : Severity::Warning,
                            trespasses);
            }
        }
    }
    const bool isRounded = ExcessOf(range, own) < std::min(RoundingUnitOf(own.space), own.Bytes());
    if (own.IsLaidOut() && (overrun.isScalar || (writes && !isRounded))) {
        Report(*CauseFor(overrun, own, entered.empty() ? nullptr : entered.front(), writes, Severity::Warning));
    }
}

// Nothing on a device depends on the length of a GlobalTensor, and kernels state it loosely. So what lies past it is
// known to be data only if the kernel has bound another tensor to it.
void OverrunJudge::JudgeInGm(const Overrun& overrun, const Extent& own, Trespasses& trespasses)
{
    const units::Range& range = overrun.access.range;
    const bool writes = overrun.access.use != units::Use::Read;
    const std::optional<memory::Allocation> allocation = memory::AllocationNear(own.start);
    if (!allocation || !allocation->Holds(range.start.offset, 1)) {
        return; // the kernel has changed the tensor's address_
    }
    const std::span<const Extent> others = extents_.OfSameCoreAs(own);
    const auto entered = std::ranges::find_if(
        others, [&](const Extent& other) { return other.site != own.site && IsEnteredBy(other, range, own); });
    const Extent* other = entered != others.end() ? &*entered : nullptr;
    const auto cause = CauseFor(overrun, own, other, writes, other != nullptr ? Severity::Error : Severity::Warning);
    if (overrun.isScalar || overrun.instruction == nullptr) {
        Report(*cause);
    } else if (writes && other != nullptr) {
        Mark& mark = trespasses.inGm.emplace_back(Mark{cause, {}});
        Trespass{Trespass::Act::Writes, range, other->start, other->end}.ForEachRun(
            [&](uint64_t offset, uint64_t bytes) {
                mark.ranges.push_back(units::Range::Of({Space::GM, offset}, bytes));
            });
    } else if (writes) {
        if (!EndsInPadding(range, own, *allocation, others)) {
            Report(*cause);
        }
    } else if (const bool startsInside = own.Holds(range.start.offset, 1);
               range.start.offset >= own.start && (startsInside || other != nullptr)) {
        for (const units::Range& landing : LandingOf(*overrun.instruction, own.end)) {
            trespasses.onChip.push_back({.act = Trespass::Act::Receives, .range = landing, .cause = cause});
        }
    } else {
        Report(*CauseFor(overrun, own, other, writes, Severity::Warning));
    }
}

void OverrunJudge::Judge(const Overrun& overrun, const Extent& own, Trespasses& trespasses)
{
    const units::Range& range = overrun.access.range;
    if (own.space != range.start.space || range.TotalBytes() / range.bytes > units::kMostRuns) {
        return;
    }
    if (range.start.owner != 0 && range.start.owner != own.owner && !overrun.isLate) {
        JudgeFreed(overrun, own, trespasses);
    }
    if (!own.Holds(range.start.offset, range.span)) {
        own.space == Space::GM ? JudgeInGm(overrun, own, trespasses) : JudgeOnChip(overrun, own, trespasses);
    }
}

void OverrunJudge::Judge(const Overrun& overrun, Trespasses& trespasses)
{
    const isa::Address& start = overrun.access.range.start;
    if (const Extent* own = start.owner != 0 ? extents_.Find(start.owner) : extents_.At(start, overrun.tick)) {
        Judge(overrun, *own, trespasses);
    }
}

} // namespace fractile::check

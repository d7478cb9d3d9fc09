// The rarer parts of issuing an instruction.
#include "device/cores/issuing.hpp"

#include "device/check/extents/landing.hpp"
#include "device/memory/unwritten_bytes.hpp"

namespace fractile::device {

Core::Admission Core::CheckBounds(const char* call, const report::Site* site, const units::Footprint& footprint,
                                  bool mayReadPadding)
{
    Admission admission = Admission::Whole;
    for (const units::Access& access : footprint) {
        if (!bounds_.Allows(call, site, access, mayReadPadding)) {
            admission =
                std::max(admission, access.range.start.space == Space::L0C ? Admission::None : Admission::UnitFlagOnly);
        }
    }
    return admission;
}

// A copy that rounds its length up may read what aclrtMalloc has added to a size. Those bytes are nobody's data.
void Core::MarkPaddingOfAllocation(const char* call, const report::Site* site, const isa::Burst& fetch)
{
    const units::Access source = *units::FootprintOf(fetch).begin();
    const auto allocation = bounds_.LeavesForPadding(source.range);
    if (!allocation) {
        return;
    }
    std::vector<units::Range> ranges = check::LandingOf(fetch, allocation->start + allocation->bytes);
    const check::Cause cause{
        .site = site, .message = check::WhyOutside(call, source, allocation), .kind = FindingKind::Bounds};
    Mark(units::ExecutorOf(fetch).pipe, {std::make_shared<check::Cause>(cause), std::move(ranges)});
}

// The vendor's own examples clear GM in a cube kernel, where that does nothing. It is harmless if GM holds zeros.
bool Core::IsNeedlessClearing(const char* call, const isa::Fill& fill)
{
    const bool needless = vectorCores == 0 && fill.dst.space == Space::GM && fill.value == 0 && fill.lines.count == 1 &&
                          CheckBounds(call, Site(), units::FootprintOf(fill)) == Admission::Whole &&
                          launch_.WasZero(addresses_.At(fill.dst), fill.bytes);
    if (needless) {
        Warn(FindingKind::Parameter,
             "{} does nothing in a kernel with no vector core; these bytes are zero already, but "
             "a device does not promise that of new memory, so clear them with aclrtMemset",
             call);
        // The warning covers the mistake, so a later atomic add to these bytes must not draw another finding.
        if (const auto bytes = memory::UnwrittenBytesNear(fill.dst.offset)) {
            bytes->MarkWritten(fill.dst.offset, fill.dst.offset + fill.bytes);
        }
    }
    return needless;
}

void Core::StageFill(const char* call, const units::Range& staging, uint64_t pattern)
{
    if (!checker_ || IsAbandoned() || kind != CoreKind::Vector || staging.bytes == 0) {
        return;
    }
    const check::Order& order = checker_->order;
    const check::Touch copy{staging, order.ScalarTick(), Site(), call, index_, Pipe::MTE3};
    const std::optional<check::Touch> earlier = checker_->fillStaging.Add(copy, pattern, pipe != nullptr);
    if (earlier && earlier->tick > order.ClockOf(Pipe::S).local[check::IndexOf(Pipe::MTE3)]) {
        pipes_.CheckWhenReached(Pipe::V,
                                [=, this] { checker_->fillStaging.RequireEnded(*earlier, copy, checker_->order); });
    }
}

void Core::NoteUseOfMode(LastingMode mode, const char* call)
{
    if (ModeUse& use = launch_.leftModes.UseOf(index_, mode); use.call == nullptr) {
        use = {call, Site()};
    }
}

void Core::ReportSelfOverlap(const char* call, Space space, units::SelfOverlap overlap)
{
    if (overlap == units::SelfOverlap::Source) {
        Reject("{} overwrites its own source in {}, in no fixed order; copy to bytes that it does not read", call,
               NameOf(space));
    } else if (space != Space::GM || modes.atomic == isa::Atomic::None) {
        Reject("{} overwrites its own destination in {}, in no fixed order: its lines, strips or matrices are longer "
               "than the steps between them; give dst room for all that src holds, or slice src",
               call, NameOf(space));
    }
}

bool Core::MayUse(const char* call, const isa::CrossCoreFlag& flag)
{
    if (!pipes_.Takes(flag.pipe)) {
        return false;
    }
    if (service.open && flag.mode < CrossCore::kAllVectorCoresMode && flag.id < service.flagIds) {
        Warn(FindingKind::Flag, "{} has id {}, which on a device a Matmul object uses too; take an id from {} on", call,
             flag.id, service.flagIds);
    }
    const std::string objection = launch_.crossCore.Objection(index_, flag);
    if (!objection.empty()) {
        Report(Severity::Error, FindingKind::Flag, report::Say("{} {}", call, objection));
    }
    if (flag.mode == 0 || flag.mode == isa::kWorkspaceMode) {
        launch_.NoteMeeting({call, Site(), index_});
    }
    return objection.empty();
}

void Core::Issue(const char* call, const isa::SyncAll& barrier)
{
    service.hasSynchronised = true;
    if (barrier.vectorCoresOnly && kind == CoreKind::Cube) {
        RequireCoreOf(CoreKind::Vector, call);
        return;
    }
    if (!barrier.vectorCoresOnly && launch_.grid.cubesPerBlock == 0) {
        Report(Severity::Error, FindingKind::Deadlock,
               "SyncAll<false> waits for ever for cube cores, and this kernel has none; call SyncAll<true>");
    }
    const uint8_t mode = barrier.vectorCoresOnly ? CrossCore::kAllVectorCoresMode : CrossCore::kAllCoresMode;
    launch_.NoteMeeting({call, Site(), index_});
    if (barrier.signals == Pipe::S) {
        Issue(call, isa::Barrier{Pipe::S, true});
    }
    IssueOn(barrier.signals, call, isa::CrossCoreSet{{barrier.signals, mode, 0}}, Site());
    IssueOn(barrier.waits, call, isa::CrossCoreWait{{barrier.waits, mode, 0}}, Site());
}

} // namespace fractile::device

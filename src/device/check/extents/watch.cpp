// How a core's checker and its vector functions carry an overrun from its issue to its run.
#include <algorithm>
#include <utility>

#include "device/check/core_checker.hpp"

namespace fractile::check {
namespace {

bool AreOneLine(const report::Site* first, const report::Site* second)
{
    const std::vector<SourceLine> lines = report::SourceLinesOf(first);
    return !lines.empty() && std::ranges::equal(lines, report::SourceLinesOf(second), [](const auto& a, const auto& b) {
        return a.line == b.line && a.file == b.file;
    });
}

} // namespace

std::vector<Mark> CoreChecker::Judge(const Overrun& overrun)
{
    if (overrun.isLate ? extents.HoldsLate(overrun.access.range) : extents.Hold(overrun.access)) {
        return {};
    }
    Trespasses& trespasses = trespasses_[overrun.tick];
    overruns_.Judge(overrun, trespasses);
    std::vector<Mark> marks = std::exchange(trespasses.inGm, {});
    if (trespasses.IsEmpty() || !followsData_) {
        trespasses_.erase(overrun.tick);
    }
    return marks;
}

bool CoreChecker::BeginTrespasses(Tick tick, const memory::AddressMap& addresses)
{
    const auto found = trespasses_.find(tick);
    if (found != trespasses_.end()) {
        found->second.Begin(block_, addresses);
    }
    return found != trespasses_.end();
}

bool CoreChecker::BeginScalarTrespass(const Touch& touch, const units::Access& element,
                                      const memory::AddressMap& addresses)
{
    Trespasses trespasses;
    overruns_.Judge({.call = touch.call, .site = touch.site, .access = element, .tick = touch.tick, .isScalar = true},
                    trespasses);
    if (trespasses.IsEmpty() || !followsData_) {
        return false;
    }
    trespasses_[kScalarTrespass] = std::move(trespasses);
    return BeginTrespasses(kScalarTrespass, addresses);
}

void CoreChecker::EndTrespasses(Tick tick, const units::Footprint& footprint, const memory::AddressMap& addresses)
{
    trespasses_.extract(tick).mapped().End(block_, addresses, footprint);
}

void FunctionChecker::FindBuffer(Trail& trail)
{
    // One line has several sites where its loop is unrolled, or its last turn has a mask.
    for (const Trail* earlier : open_) {
        if (earlier->end == trail.begin && earlier->end >= earlier->limit && earlier->name == trail.name &&
            earlier->effect == trail.effect) {
            const auto [known, isNew] = areOneLine_.try_emplace({earlier->site, trail.site});
            known->second = isNew ? AreOneLine(earlier->site, trail.site) : known->second;
            if (known->second) {
                trail.owner = earlier->owner;
                trail.limit = earlier->limit;
                return;
            }
        }
    }
    const Extent* buffer = around_.extents.At({Space::UB, trail.begin}, tick_);
    trail.owner = buffer != nullptr ? buffer->owner : 0;
    trail.limit = buffer != nullptr ? buffer->end : UINT32_MAX;
}

// A register call has a pointer alone. So its buffer is the one in which its line began a run of neighbouring bytes.
Trespasses FunctionChecker::JudgeOverrun(const Trail& trail, uint32_t offset, uint32_t bytes)
{
    const bool reads = trail.effect == Effect::Read;
    const units::Access access{units::Range::Of({Space::UB, offset}, bytes),
                               reads ? units::Use::Read : units::Use::Write, reads ? "source" : "destination"};
    Trespasses trespasses;
    if (const Extent* own = around_.extents.Find(trail.owner); own != nullptr && around_.followsData) {
        around_.overruns.Judge(
            {.call = trail.call, .site = trail.site, .access = access, .tick = tick_, .isLate = true}, *own,
            trespasses);
    }
    return trespasses;
}

bool FunctionChecker::ReadPast(const Mover& load, const Trail& trail, uint32_t offset, uint32_t bytes, Taint* taints)
{
    Trespasses trespasses = JudgeOverrun(trail, offset, bytes);
    trespasses.Begin(around_.block, around_.addresses);
    const bool isTainted = ReadTaints(load, offset, bytes, taints);
    trespasses.End(around_.block, around_.addresses, {});
    return isTainted;
}

void FunctionChecker::WritePast(const Trail& trail, uint32_t offset, uint32_t bytes, const Taint* taints)
{
    Trespasses trespasses = JudgeOverrun(trail, offset, bytes);
    trespasses.Begin(around_.block, around_.addresses);
    WriteTaints(offset, bytes, taints);
    trespasses.End(around_.block, around_.addresses, {});
}

} // namespace fractile::check

// Puts the marks of an overrun into the shadow.
#include "device/check/extents/trespasses.hpp"

#include <algorithm>
#include <span>

namespace fractile::check {
namespace {

// Calls change(taints) for these bytes.
template <class Change>
void ChangeTaints(Shadow& shadow, const isa::Address& start, uint64_t bytes, Change&& change)
{
    const units::Range range = units::Range::Of(start, bytes);
    shadow.BeginChange(range);
    change(std::span(shadow.Taints() + start.offset, bytes));
    shadow.EndChange(range);
}

// If the table of origins is full the bytes get no mark, since a taint with no origin is reported as unwritten bytes.
Taint MarkFor(Origins& origins, const std::shared_ptr<const Cause>& cause)
{
    const Taint taint = origins.TaintFor(cause);
    return origins.CauseOf(taint) != nullptr ? taint : kWritten;
}

const Cause* OwnOverrunIn(const Origins& origins, Taint taint, const Trespass& trespass)
{
    const Cause* cause = taint != kWritten ? origins.CauseOf(taint) : nullptr;
    return cause != nullptr && cause->overrunner == trespass.overrunner ? cause : nullptr;
}

void MarkWhileRead(const Origins& origins, const Trespass& trespass, Taint mark, std::span<Taint> taints)
{
    for (Taint& taint : taints) {
        taint = taint == kWritten ? mark : OwnOverrunIn(origins, taint, trespass) != nullptr ? kWritten : taint;
    }
}

// Bytes that the instruction has written keep their new taints.
void RestoreTaints(Shadow& shadow, const TrespassedRun& run, const units::Footprint& footprint)
{
    const isa::Address start = {run.trespass->range.start.space, run.offset};
    std::vector<bool> isOverwritten(run.before.size());
    for (const units::Access& access : footprint) {
        if (access.use != units::Use::Read && access.range.start.space == start.space) {
            Trespass{Trespass::Act::Writes, access.range, run.offset, run.offset + run.before.size()}.ForEachRun(
                [&](uint64_t offset, uint64_t bytes) {
                    std::fill_n(isOverwritten.begin() + static_cast<int64_t>(offset - run.offset), bytes, true);
                });
        }
    }
    ChangeTaints(shadow, start, run.before.size(), [&](std::span<Taint> taints) {
        for (size_t byte = 0; byte < taints.size(); ++byte) {
            taints[byte] = isOverwritten[byte] ? taints[byte] : run.before[byte];
        }
    });
}

// Whether the value comes from a read past a buffer.
bool IsOfOverread(const Origins& origins, Taint taint)
{
    const Cause* cause = taint != kWritten ? origins.CauseOf(taint) : nullptr;
    return cause != nullptr && cause->kind == FindingKind::Extent && cause->overrunner == 0;
}

void MarkOverwritten(Origins& origins, Shadow& shadow, const TrespassedRun& run)
{
    const Trespass& trespass = *run.trespass;
    const Taint overData = MarkFor(origins, trespass.cause);
    const Taint overNothing = MarkFor(origins, trespass.causeIfUnwritten);
    ChangeTaints(shadow, {trespass.range.start.space, run.offset}, run.before.size(), [&](std::span<Taint> taints) {
        for (size_t byte = 0; byte < taints.size(); ++byte) {
            const Cause* earlierOverrun = OwnOverrunIn(origins, run.before[byte], trespass);
            const bool heldData = earlierOverrun != nullptr ? earlierOverrun->severity == Severity::Error
                                                            : run.before[byte] != kNeverWritten;
            if (taints[byte] == kWritten || (heldData && trespass.cause->severity == Severity::Error &&
                                             overData != kWritten && !IsOfOverread(origins, taints[byte]))) {
                taints[byte] = heldData ? overData : overNothing;
            }
        }
    });
}

} // namespace

void Trespasses::Begin(Block& block, const memory::AddressMap& addresses)
{
    // Writes come first, to see the bytes as they were.
    for (const Trespass::Act act : {Trespass::Act::Writes, Trespass::Act::Reads}) {
        for (const Trespass& trespass : onChip) {
            if (trespass.act != act) {
                continue;
            }
            const Space space = trespass.range.start.space;
            Shadow& shadow = block.BufferAt(addresses, trespass.range.start).shadow;
            const Taint mark = act == Trespass::Act::Reads ? MarkFor(block.origins, trespass.cause) : kWritten;
            trespass.ForEachRun([&](uint64_t offset, uint64_t bytes) {
                shadow.Inspect(units::Range::Of({space, offset}, bytes));
                ChangeTaints(shadow, {space, offset}, bytes, [&](std::span<Taint> taints) {
                    runs_.push_back({&trespass, offset, {taints.begin(), taints.end()}});
                    if (act == Trespass::Act::Reads) {
                        MarkWhileRead(block.origins, trespass, mark, taints);
                    }
                });
            });
        }
    }
}

void Trespasses::End(Block& block, const memory::AddressMap& addresses, const units::Footprint& footprint)
{
    for (; !runs_.empty(); runs_.pop_back()) {
        const TrespassedRun& run = runs_.back();
        Shadow& shadow = block.BufferAt(addresses, run.trespass->range.start).shadow;
        run.trespass->act == Trespass::Act::Reads ? RestoreTaints(shadow, run, footprint)
                                                  : MarkOverwritten(block.origins, shadow, run);
    }
    for (const Trespass& trespass : onChip) {
        if (trespass.act == Trespass::Act::Receives) {
            Shadow& shadow = block.BufferAt(addresses, trespass.range.start).shadow;
            const Taint mark = MarkFor(block.origins, trespass.cause);
            trespass.ForEachRun([&](uint64_t offset, uint64_t bytes) { shadow.SetWhereWritten(offset, bytes, mark); });
        }
    }
}

} // namespace fractile::check

// Stores, ranges and overlap rules that several shapes need.
#include "device/units/vector/arrange/common.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "device/memory/core_memory.hpp"
#include "device/units/overlap.hpp"

namespace fractile::units {
namespace {

// Calls visit(write, read) for each such pair of accesses whose spans meet, until it returns true.
template <class Visit>
bool AnyMeeting(const Footprint& footprint, Visit&& visit)
{
    return std::ranges::any_of(footprint, [&](const Access& write) {
        return write.use != Use::Read && std::ranges::any_of(footprint, [&](const Access& read) {
                   return read.use == Use::Read && SpansOverlap(write.range, read.range) && visit(write, read);
               });
    });
}

// The rest is reported as out of bounds.
bool FitsSomeUb(const Footprint& footprint)
{
    const uint64_t most = memory::CoreMemory::BytesOf(Space::UB);
    return std::ranges::all_of(footprint, [most](const Access& access) {
        return access.range.start.offset <= most && access.range.span <= most - access.range.start.offset;
    });
}

void AddOneRepeat(Footprint& footprint, const char* name, Use use, isa::VectorOperand operand, isa::VectorLanes lanes,
                  uint64_t repeat)
{
    operand.offset += repeat * operand.repeatStep;
    lanes.count = lanes.LeadingOf(repeat);
    AddLanes(footprint, name, use, operand, lanes, 1);
}

} // namespace

Taint FirstTaintOf(const Taint* taints, uint64_t bytes)
{
    const Taint* found = std::find_if(taints, taints + bytes, [](Taint taint) { return taint != 0; });
    return found == taints + bytes ? 0 : *found;
}

void WriteLanes(uint8_t* ub, const isa::VectorOperand& operand, const isa::VectorLanes& lanes, const uint8_t* packed)
{
    const uint64_t repeatBytes = operand.BytesOf(lanes.width);
    const bool joinsUp =
        lanes.count <= lanes.leading || (lanes.leading == lanes.width && operand.repeatStep == repeatBytes);
    if (operand.IsPacked() && !lanes.HasHoles() && joinsUp) {
        std::memcpy(ub + operand.offset, packed, operand.BytesOf(lanes.count));
        return;
    }
    const RepeatWriter writer(ub, operand, lanes);
    for (uint64_t repeat = 0, repeats = lanes.Repeats(); repeat < repeats; ++repeat) {
        writer.Write(repeat, packed + repeat * repeatBytes);
    }
}

void RunJoiner::Add(uint64_t offset, uint64_t bytes)
{
    if (runs_.count == 1 && bytes == bytes_ && (offset - first_) % alignment_ == 0) {
        runs_ = {2, static_cast<int64_t>(offset - first_)};
    } else if (runs_.count > 1 && bytes == bytes_ && offset == first_ + runs_.count * runs_.step) {
        ++runs_.count;
    } else {
        Finish();
        first_ = offset;
        bytes_ = bytes;
        runs_ = {1, 0};
    }
}

void RunJoiner::Finish()
{
    if (runs_.count != 0) {
        footprint_.Add(name_, use_, InUb(first_, bytes_, std::exchange(runs_, {0, 0}), repeats_), alignment_);
    }
}

Complaint SharedBytesIn(const char* call, const Footprint& footprint)
{
    Complaint complaint;
    AnyMeeting(footprint, [&](const Access& write, const Access& read) {
        if (FitsSomeUb(footprint) && Overlap(write.range, read.range)) {
            complaint =
                report::Say("{}: its {} (from UB byte {}) overlaps its {} (from byte {}), and this call cannot "
                            "work in place; write to bytes that it does not read",
                            call, write.operand, write.range.start.offset, read.operand, read.range.start.offset);
        }
        return complaint.has_value();
    });
    return complaint;
}

RepeatOrder::RepeatOrder(const Footprint& whole)
{
    if (!AnyMeeting(whole, [](const Access&, const Access&) { return true; }) || !FitsSomeUb(whole)) {
        return;
    }
    uint64_t end = 0;
    start_ = UINT64_MAX;
    for (const Access& access : whole) {
        start_ = std::min(start_, access.range.start.offset);
        end = std::max(end, access.range.start.offset + access.range.span);
    }
    written_.resize(end - start_);
}

Complaint RepeatOrder::Next(const char* call, const Footprint& repeat)
{
    Complaint complaint;
    for (const Access& access : repeat) {
        access.range.ForEachRun([&](uint64_t offset) {
            const uint8_t* flags = &written_[offset - start_];
            const void* hit = access.use == Use::Read ? std::memchr(flags, 1, access.range.bytes) : nullptr;
            if (hit != nullptr && !complaint) {
                complaint =
                    report::Say("{}: repeat {} reads UB byte {} of its {}, which an earlier repeat overwrites, "
                                "in no fixed order; put the destination elsewhere",
                                call, repeat_, offset + (static_cast<const uint8_t*>(hit) - flags), access.operand);
            }
        });
    }
    for (const Access& access : repeat) {
        if (access.use != Use::Read) {
            access.range.ForEachRun(
                [&](uint64_t offset) { std::memset(&written_[offset - start_], 1, access.range.bytes); });
        }
    }
    ++repeat_;
    return complaint;
}

Complaint LaterRepeatSpoilt(const char* call, const isa::VectorOperand& dst, const isa::VectorLanes& dstLanes,
                            const char* name, const isa::VectorOperand& src, const isa::VectorLanes& srcLanes)
{
    const uint64_t repeats = srcLanes.Repeats();
    const auto endOf = [](const isa::VectorOperand& operand, const isa::VectorLanes& lanes, uint64_t repeat) {
        const uint64_t inRepeat = operand.IsPacked()
                                      ? operand.BytesOf(lanes.width)
                                      : uint64_t{isa::kRepeatBlocks - 1} * operand.blockStep + kLineBytes;
        return operand.offset + repeat * operand.repeatStep + inRepeat;
    };
    const bool trails = endOf(dst, dstLanes, 0) <= src.offset + src.repeatStep && dst.repeatStep <= src.repeatStep;
    if (repeats == 1 || trails || endOf(dst, dstLanes, repeats - 1) <= src.offset ||
        endOf(src, srcLanes, repeats - 1) <= dst.offset) {
        return {};
    }
    Footprint whole;
    AddLanes(whole, name, Use::Read, src, srcLanes, 1);
    AddLanes(whole, "destination", Use::Write, dst, dstLanes, 1);
    RepeatOrder order(whole);
    for (uint64_t repeat = 0; repeat < repeats && order.MayBeBroken(); ++repeat) {
        Footprint one;
        AddOneRepeat(one, name, Use::Read, src, srcLanes, repeat);
        AddOneRepeat(one, "destination", Use::Write, dst, dstLanes, repeat);
        if (Complaint complaint = order.Next(call, one)) {
            return complaint;
        }
    }
    return {};
}

std::array<Range, 2> UsedScratch::Parts() const
{
    const uint64_t end = offset + bytes;
    const uint64_t before = std::clamp(sparedOffset, offset, end);
    const uint64_t after = std::clamp(sparedOffset + sparedBytes, offset, end);
    return {InUb(offset, before - offset), InUb(after, end - after)};
}

void UsedScratch::Describe(Footprint& footprint) const
{
    for (const Range& part : Parts()) {
        footprint.Add("scratch tensor", Use::Write, part, part.start.offset == offset ? kLineBytes : 1);
    }
}

void UsedScratch::Fill(uint8_t* ub, uint8_t value) const
{
    for (const Range& part : Parts()) {
        std::memset(ub + part.start.offset, value, part.bytes);
    }
}

void UsedScratch::Spread(const Context& /*context*/, Taints& taints) const { Fill(taints.ub, taints.Unspecified()); }

void UsedScratch::Execute(const Context& context) const { Fill(UbOf(context), kSpoiltByte); }

} // namespace fractile::units

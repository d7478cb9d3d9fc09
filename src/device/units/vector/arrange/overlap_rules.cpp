// Compares spans first, and bytes only where those meet.
#include "device/units/vector/arrange/overlap_rules.hpp"

#include <algorithm>
#include <cstring>

#include "device/memory/core_memory.hpp"
#include "device/units/overlap.hpp"
#include "device/units/vector/shapes/walk.hpp"

namespace fractile::units {
namespace {

// Calls visit(write, read) for each write and read whose spans meet, until it returns true.
template <class Visit>
bool AnyWriteMeetsRead(const Footprint& footprint, Visit&& visit)
{
    return std::ranges::any_of(footprint, [&](const Access& write) {
        return write.use != Use::Read && std::ranges::any_of(footprint, [&](const Access& read) {
                   return read.use == Use::Read && SpansOverlap(write.range, read.range) && visit(write, read);
               });
    });
}

// A footprint that does not is left to the bounds check.
bool FitsLargestUb(const Footprint& footprint)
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

MaybeError AnyOverlapError(const char* call, const Footprint& footprint)
{
    MaybeError error;
    AnyWriteMeetsRead(footprint, [&](const Access& write, const Access& read) {
        if (FitsLargestUb(footprint) && Overlap(write.range, read.range)) {
            error = report::Say("{}: its {} (from UB byte {}) overlaps its {} (from byte {}), and this call cannot "
                                "work in place; write to bytes that it does not read",
                                call, write.operand, write.range.start.offset, read.operand, read.range.start.offset);
        }
        return error.has_value();
    });
    return error;
}

RepeatOrder::RepeatOrder(const Footprint& whole)
{
    if (!AnyWriteMeetsRead(whole, [](const Access&, const Access&) { return true; }) || !FitsLargestUb(whole)) {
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

MaybeError RepeatOrder::Next(const char* call, const Footprint& repeat)
{
    MaybeError error;
    for (const Access& access : repeat) {
        access.range.ForEachRun([&](uint64_t offset) {
            const uint8_t* flags = &written_[offset - start_];
            const void* hit = access.use == Use::Read ? std::memchr(flags, 1, access.range.bytes) : nullptr;
            if (hit != nullptr && !error) {
                error = report::Say("{}: repeat {} reads UB byte {} of its {}, which an earlier repeat overwrites, "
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
    return error;
}

MaybeError RepeatOrderError(const char* call, const isa::VectorOperand& dst, const isa::VectorLanes& dstLanes,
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
        if (MaybeError error = order.Next(call, one)) {
            return error;
        }
    }
    return {};
}

} // namespace fractile::units

// Stores and ranges that several shapes need.
#include "device/units/vector/arrange/common.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace fractile::units {

Taint FirstTaintOf(const Taint* taints, uint64_t bytes)
{
    const Taint* found = std::find_if(taints, taints + bytes, [](Taint taint) { return taint != 0; });
    return found == taints + bytes ? 0 : *found;
}

void WriteLanes(uint8_t* ub, const isa::VectorOperand& operand, const isa::VectorLanes& lanes, const uint8_t* packed)
{
    const uint64_t repeatBytes = operand.BytesOf(lanes.width);
    const bool hasNoGaps =
        lanes.count <= lanes.leading || (lanes.leading == lanes.width && operand.repeatStep == repeatBytes);
    if (operand.IsPacked() && !lanes.HasHoles() && hasNoGaps) {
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
        part.FillIn(ub, value);
    }
}

void UsedScratch::PassTaints(const Context& /*context*/, Taints& taints) const
{
    Fill(taints.ub, taints.Unspecified());
}

void UsedScratch::Execute(const Context& context) const { Fill(UbOf(context), kSpoiltByte); }

} // namespace fractile::units

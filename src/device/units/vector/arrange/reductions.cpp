// Reductions on UB: which lanes go in, and where the results go.
#include "device/units/vector/arrange/reductions.hpp"

#include <algorithm>
#include <cstring>

#include <fractile/numeric/integer.hpp>

#include "device/units/elements.hpp"

namespace fractile::units {
namespace {

using isa::VectorLanes;

// `count` must divide 64, and `first` be a multiple of it.
bool HasAnyLane(const std::array<uint64_t, 2>& chosen, uint32_t first, uint32_t count)
{
    return (chosen[first / 64] >> first % 64 & VectorLanes::LowBits(count)) != 0;
}

// Repeats with one mask. A block with no lane that takes part may lie outside UB, so another is read in its place.
Rows RowsOf(const uint8_t* ub, const isa::VectorOperand& src, const VectorLanes& lanes, uint64_t first, uint64_t count)
{
    Rows rows{{}, src.repeatStep, count, ChosenLanes(lanes, lanes.LeadingOf(first))};
    const uint32_t inBlock = lanes.width / isa::kRepeatBlocks;
    const uint64_t lastUsed = (lanes.LeadingOf(first) - 1) / inBlock;
    const uint8_t* start = ub + src.offset + first * src.repeatStep;
    for (uint64_t block = 0; block < isa::kRepeatBlocks; ++block) {
        const bool used = lanes.HasHoles() ? HasAnyLane(rows.lanes, block * inBlock, inBlock) : block <= lastUsed;
        rows.blocks[block] = start + (used ? block : lastUsed) * src.blockStep;
    }
    return rows;
}

// Of every repeat. In counter mode the last has a mask of its own.
void ReduceRepeats(const Context& context, const Reduction& reduction, uint8_t* results, uint32_t* indices,
                   const uint8_t* ub, const isa::VectorOperand& src, const VectorLanes& lanes)
{
    const uint64_t repeats = lanes.Repeats();
    const uint64_t alike = lanes.LeadingOf(repeats - 1) == lanes.leading ? repeats : repeats - 1;
    if (alike != 0) {
        Reduce(context.instructionSet, reduction, results, indices, RowsOf(ub, src, lanes, 0, alike));
    }
    if (alike != repeats) {
        Reduce(context.instructionSet, reduction,
               results + alike * reduction.ResultsInRow() * BitsOf(reduction.ResultType()) / 8,
               indices != nullptr ? indices + alike : nullptr, RowsOf(ub, src, lanes, alike, 1));
    }
}

// The bits of what `count` consecutive elements come to. They must have a repeat to spare after them.
uint64_t ReduceToOne(const Context& context, const Reduction& reduction, const uint8_t* elements, uint64_t count)
{
    const uint32_t bits = BitsOf(reduction.type);
    if (count == 1) {
        return ReadElement(elements, 0, bits);
    }
    const VectorLanes lanes = VectorLanes::Counted(count, reduction.LanesInRow());
    Staging results(lanes.Repeats() * bits / 8);
    ReduceRepeats(context, reduction, results.Bytes(), nullptr, elements,
                  isa::VectorOperand::Dense(0, reduction.type, lanes.width), lanes);
    return ReduceToOne(context, reduction, results.Bytes(), lanes.Repeats());
}

struct Peak {
    uint64_t bits;
    uint64_t repeat;
    uint32_t lane;
};

// The first of the greatest, or of the least, given the result of each repeat.
Peak PeakOf(const Context& context, const Reduction& reduction, const uint8_t* ofRepeats, const isa::VectorOperand& src,
            const VectorLanes& lanes, bool needsLane)
{
    Peak peak{ReduceToOne(context, reduction, ofRepeats, lanes.Repeats()), 0, 0};
    const auto find = [&]<class Bits>(Bits wanted) {
        while (ReadElement(ofRepeats, peak.repeat, 8 * sizeof(Bits)) != wanted && peak.repeat + 1 < lanes.Repeats()) {
            ++peak.repeat;
        }
    };
    src.bits == 16   ? find(static_cast<uint16_t>(peak.bits))
    : src.bits == 32 ? find(static_cast<uint32_t>(peak.bits))
                     : find(peak.bits);
    if (needsLane) {
        uint8_t again[sizeof(uint64_t)];
        Reduce(context.instructionSet, reduction, again, &peak.lane, RowsOf(UbOf(context), src, lanes, peak.repeat, 1));
    }
    return peak;
}

// Calls visit(n, taint) with a taint of group n, or 0. The greatest of some taints is one of them.
template <class Visit>
void ForEachGroupTaint(const Context& context, const Taints& taints, isa::Group group, const isa::VectorOperand& src,
                       const VectorLanes& lanes, Visit&& visit)
{
    const uint32_t bytes = src.bits / 8;
    const Reduction greatest{isa::Fold::Max, isa::UnsignedOf(bytes), group};
    const uint64_t groups = lanes.Repeats() * greatest.ResultsInRow();
    Staging found(groups * bytes);
    ReduceRepeats(context, greatest, found.Bytes(), nullptr, taints.ub, src, lanes);
    for (uint64_t index = 0; index < groups; ++index) {
        visit(index, FirstTaintOf(found.Bytes() + index * bytes, bytes));
    }
}

uint64_t CyclesOfRepeats(isa::Group group, const Architecture& architecture, DataType type, uint64_t repeats)
{
    constexpr vector::Op kRowsByGroup[] = {vector::Op::ReducePairElem, vector::Op::ReduceDataBlock,
                                           vector::Op::ReduceRepeat};
    return repeats * vector::CyclesOf(kRowsByGroup[static_cast<size_t>(group)], architecture, type, type);
}

} // namespace

// A value and its index count as one lane.
isa::VectorOperand GroupReduction::Dst() const
{
    const Reduction reduction{fold, src.type, group};
    const uint32_t valueBits = BitsOf(reduction.ResultType());
    const uint32_t bits = outcome == isa::Outcome::Value   ? valueBits
                          : outcome == isa::Outcome::Index ? 32
                                                           : 2 * valueBits;
    return {dstOffset, kLineBytes, dstStride * reduction.ResultsInRow() * bits / 8, src.type,
            static_cast<uint8_t>(bits)};
}

VectorLanes GroupReduction::DstLanes() const
{
    const uint32_t width = Reduction{fold, src.type, group}.ResultsInRow();
    const uint32_t inGroup = lanes.width / width;
    if (fillsIdleGroups || group == isa::Group::Repeat) {
        return VectorLanes::Leading(width, lanes.Repeats(), width);
    }
    if (!lanes.HasHoles()) {
        return {DivideUp(lanes.count, inGroup), width, DivideUp(lanes.leading, inGroup)};
    }
    uint64_t used = 0;
    for (uint32_t result = 0; result < width; ++result) {
        used |= HasAnyLane(ChosenLanes(lanes, lanes.leading), result * inGroup, inGroup) ? uint64_t{1} << result : 0;
    }
    return VectorLanes::Masked(used, 0, lanes.Repeats(), width);
}

void GroupReduction::Describe(Footprint& footprint) const
{
    const isa::VectorOperand dst = Dst();
    const VectorLanes dstLanes = DstLanes();
    AddLanes(footprint, "source", Use::Read, src, lanes);
    AddLanes(footprint, "destination", Use::Write, dst, dstLanes,
             std::min<uint32_t>(dst.BytesOf(dstLanes.width), kLineBytes));
}

MaybeError GroupReduction::OverlapError(const char* call) const
{
    return RepeatOrderError(call, Dst(), DstLanes(), "source", src, lanes);
}

void GroupReduction::PassTaints(const Context& context, Taints& taints) const
{
    const isa::VectorOperand dst = Dst();
    const VectorLanes dstLanes = DstLanes();
    const uint32_t bytes = dst.bits / 8;
    Staging results(lanes.Repeats() * dstLanes.width * bytes);
    ForEachGroupTaint(context, taints, group, src, lanes, [&](uint64_t index, Taint taint) {
        std::memset(results.Bytes() + index * bytes, taint, bytes);
        if (peak != nullptr && taint != 0) {
            peak->nextIsTainted = true;
        }
    });
    WriteLanes(taints.ub, dst, dstLanes, results.Bytes());
}

void GroupReduction::Execute(const Context& context) const
{
    const Reduction reduction{fold, src.type, group, ModeOf(context).saturatesHalf};
    const uint64_t repeats = lanes.Repeats();
    const uint32_t bytes = BitsOf(reduction.ResultType()) / 8;
    const bool hasIndices = outcome != isa::Outcome::Value;
    Staging values(repeats * reduction.ResultsInRow() * bytes);
    Staging indices(hasIndices ? repeats * sizeof(uint32_t) : 0);
    ReduceRepeats(context, reduction, values.Bytes(), hasIndices ? indices.Words() : nullptr, UbOf(context), src,
                  lanes);
    if (peak != nullptr) {
        const Peak found = PeakOf(context, reduction, values.Bytes(), src, lanes, true);
        peak->Receive(found.bits | (found.repeat * lanes.width + found.lane) << 32);
    }
    if (outcome == isa::Outcome::Value || outcome == isa::Outcome::Index) {
        WriteLanes(UbOf(context), Dst(), DstLanes(), (hasIndices ? indices : values).Bytes());
        return;
    }
    Staging pairs(2 * repeats * bytes);
    if (bytes != sizeof(uint32_t)) {
        KernelsOf(context).deinterleave(pairs.Bytes(), pairs.Bytes() + repeats * bytes, indices.Bytes(), repeats,
                                        bytes);
        std::memcpy(indices.Bytes(), pairs.Bytes(), repeats * bytes);
    }
    const bool valueFirst = outcome == isa::Outcome::ValueThenIndex;
    KernelsOf(context).interleave(pairs.Bytes(), (valueFirst ? values : indices).Bytes(),
                                  (valueFirst ? indices : values).Bytes(), repeats, bytes);
    WriteLanes(UbOf(context), Dst(), DstLanes(), pairs.Bytes());
}

uint64_t GroupReduction::Cycles(const Architecture& architecture) const
{
    return CyclesOfRepeats(group, architecture, src.type, lanes.Repeats());
}

void WholeReduction::Describe(Footprint& footprint) const
{
    AddLanes(footprint, "source", Use::Read, src, lanes);
    footprint.Add("destination", Use::Write, InUb(dstOffset, DstBytes()), DstBytes());
}

void WholeReduction::PassTaints(const Context& context, Taints& taints) const
{
    Taint any = 0;
    ForEachGroupTaint(context, taints, isa::Group::Repeat, src, lanes,
                      [&](uint64_t /*index*/, Taint taint) { any = any != 0 ? any : taint; });
    std::memset(taints.ub + dstOffset, any, DstBytes());
    if (result != nullptr) {
        result->nextIsTainted = any != 0;
    }
}

void WholeReduction::Execute(const Context& context) const
{
    const lanes::Mode mode = ModeOf(context);
    const Reduction reduction{fold, src.type, isa::Group::Repeat, mode.saturatesHalf};
    const uint64_t repeats = lanes.Repeats();
    const uint32_t bytes = src.bits / 8;
    const lanes::Loop add = lanes::Find(context.instructionSet, vector::Op::Add, src.type, src.type);
    uint8_t* ub = UbOf(context);
    Staging partial(repeats * bytes);
    uint8_t* values = partial.Bytes();
    Peak found{0, 0, 0};
    if (order == Order::LanesFirst) {
        std::memcpy(values, ub + src.offset, size_t{lanes.LeadingOf(0)} * bytes);
        for (uint64_t repeat = 1; repeat < repeats; ++repeat) {
            add(values, values, ub + src.OffsetOf(repeat, 0), nullptr, lanes.LeadingOf(repeat), mode);
        }
        found.bits = ReduceToOne(context, reduction, values, lanes.LeadingOf(0));
    } else {
        ReduceRepeats(context, reduction, values, nullptr, ub, src, lanes);
        for (uint64_t repeat = 1; order == Order::InSequence && repeat < repeats; ++repeat) {
            add(values, values, values + repeat * bytes, nullptr, 1, mode);
        }
        found = fold != isa::Fold::Sum
                    ? PeakOf(context, reduction, values, src, lanes, withIndex)
                    : Peak{ReduceToOne(context, reduction, values, order == Order::Tree ? repeats : 1), 0, 0};
    }
    WriteElement(ub + dstOffset, 0, src.bits, found.bits);
    if (withIndex) {
        WriteElement(ub + dstOffset, 1, src.bits, found.repeat * lanes.width + found.lane);
    }
    // The register's index is that of the last pass, over pairs of a value and an index.
    if (result != nullptr) {
        result->Receive(found.bits | 2 * found.repeat << 32);
    }
}

uint64_t WholeReduction::Cycles(const Architecture& architecture) const
{
    const uint64_t repeats = lanes.Repeats();
    const uint64_t ofOne = CyclesOfRepeats(isa::Group::Repeat, architecture, src.type, 1);
    if (order == Order::LanesFirst) {
        return repeats * vector::CyclesOf(vector::Op::Add, architecture, src.type, src.type) + ofOne;
    }
    return ofOne * (repeats + (order == Order::Tree && repeats > 1 ? DivideUp(repeats, lanes.width) : 0));
}

} // namespace fractile::units

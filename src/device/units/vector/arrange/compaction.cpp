// GatherMask.
#include "device/units/vector/arrange/compaction.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include <fractile/numeric/integer.hpp>

#include "device/units/overlap.hpp"

namespace fractile::units {

void Compaction::Describe(Footprint& footprint) const
{
    const uint64_t blocks = src.BytesOf(elements) / kLineBytes;
    const Loop each{repeats, src.repeatStep};
    footprint.Add("source", Use::Read, InUb(src.offset, kLineBytes, {blocks, src.blockStep}, each));
    footprint.Add("source", Use::Read,
                  InUb(src.offset + blocks * src.blockStep, src.BytesOf(elements) % kLineBytes, each),
                  blocks == 0 ? kLineBytes : 1);
    if (pattern == 0) {
        footprint.Add("pattern", Use::Read, InUb(bitsOffset, DivideUp(elements, 8U), {repeats, bitsStep}));
    }
}

uint64_t Compaction::CountKept(const Context& context) const
{
    const auto inLast = static_cast<uint8_t>(isa::VectorLanes::LowBits(elements % 8));
    if (pattern != 0) {
        return repeats * (elements / 8 * std::popcount(pattern) + std::popcount<uint8_t>(pattern & inLast));
    }
    uint64_t count = 0;
    for (uint64_t repeat = 0; repeat < (bitsStep == 0 ? 1 : repeats); ++repeat) {
        const uint8_t* bits = UbOf(context) + bitsOffset + repeat * bitsStep;
        for (uint64_t first = 0; first < elements; first += 64) {
            uint64_t word = 0;
            std::memcpy(&word, bits + first / 8, sizeof word);
            count += std::popcount(word & isa::VectorLanes::LowBits(std::min<uint64_t>(elements - first, 64)));
        }
    }
    return bitsStep == 0 ? count * repeats : count;
}

// It works in place as long as the destination cannot overtake what is read.
MaybeError Compaction::DescribeReach(const char* call, const Context& context, Footprint& footprint) const
{
    const Range dst = InUb(dstOffset, src.BytesOf(CountKept(context)));
    const uint64_t repeatSpan = DivideUp(src.BytesOf(elements), kLineBytes) * src.blockStep;
    const bool trailsSource =
        dstOffset <= src.offset && src.blockStep != 0 && (repeats == 1 || src.repeatStep >= repeatSpan);
    const bool isOneStep = repeats == 1 && src.BytesOf(elements) <= isa::kRepeatBytes;
    Footprint readLater;
    for (const Access& access : footprint) {
        const bool isPattern = pattern == 0 && &access == footprint.end() - 1;
        if (!isOneStep && (isPattern || !trailsSource)) {
            readLater.Add(access.operand, access.use, access.range);
        }
    }
    footprint.Add("destination", Use::Write, dst);
    for (const Access& access : readLater) {
        if (dst.bytes != 0 && dst.bytes <= UbBytesOf(context) && Overlap(dst, access.range)) {
            return report::Say("{}: its destination (UB bytes {}..{}) overwrites its {} before all of that is read; "
                               "start it where a source with no overlapping repeats starts, or put it elsewhere",
                               call, dstOffset, dstOffset + dst.bytes - 1, access.operand);
        }
    }
    return {};
}

// `ub` is UB or its taints. All is read before anything is stored, and no more is stored than UB has room for.
uint64_t Compaction::Move(const Context& context, uint8_t* ub) const
{
    const uint32_t bytes = src.bits / 8;
    const uint64_t width = isa::kRepeatBytes / bytes;
    const uint64_t room = dstOffset < UbBytesOf(context) ? (UbBytesOf(context) - dstOffset) / bytes : 0;
    const uint64_t most = std::min(CountKept(context), room);
    std::array<uint8_t, isa::kRepeatBytes / 8> fixed = {};
    fixed.fill(pattern);
    Staging packed(most * bytes + kLineBytes);
    RepeatBuffer buffer;
    uint64_t count = 0;
    for (uint64_t repeat = 0; repeat < repeats && count < most; ++repeat) {
        isa::VectorOperand part = src;
        for (uint64_t first = 0; first < elements && count < most; first += width) {
            const auto some = static_cast<uint32_t>(std::min(width, elements - first));
            const uint8_t* bits =
                pattern != 0 ? fixed.data() : UbOf(context) + bitsOffset + repeat * bitsStep + first / 8;
            count += KernelsOf(context).compact(packed.Bytes() + count * bytes,
                                                ReadRepeat(ub, part, repeat, some, buffer), bits, some, bytes);
            part.offset += uint64_t{isa::kRepeatBlocks} * src.blockStep;
        }
    }
    if (most != 0) {
        std::memcpy(ub + dstOffset, packed.Bytes(), most * bytes);
    }
    return most;
}

// One tainted bit shifts all that follows it, and changes the count.
void Compaction::PassTaints(const Context& context, Taints& taints) const
{
    Taint ofPattern = 0;
    for (uint64_t repeat = 0; pattern == 0 && repeat < repeats && ofPattern == 0; ++repeat) {
        const Taint* bits = taints.ub + bitsOffset + repeat * bitsStep;
        ofPattern = FirstTaintOf(bits, elements / 8);
        if (const uint64_t inLast = isa::VectorLanes::LowBits(elements % 8);
            ofPattern == 0 && inLast != 0 && (taints.BitsOf(bits[elements / 8]) & inLast) != 0) {
            ofPattern = bits[elements / 8];
        }
    }
    const uint64_t count = Move(context, taints.ub);
    if (ofPattern != 0 && count != 0) {
        std::memset(taints.ub + dstOffset, taints.InBits(ofPattern, 0xFF), src.BytesOf(count));
    }
    kept->nextIsTainted = ofPattern != 0;
}

void Compaction::Execute(const Context& context) const { kept->Receive(Move(context, UbOf(context))); }

uint64_t Compaction::Cycles(const Architecture& architecture) const
{
    return repeats * DivideUp(src.BytesOf(elements), isa::kRepeatBytes) *
           vector::CyclesOf(vector::Op::GatherMask, architecture, src.type, src.type);
}

} // namespace fractile::units

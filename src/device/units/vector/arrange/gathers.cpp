// Gather, Gatherb, Scatter and BilinearInterpolation. Each checks its own copy of the offsets before it follows one.
#include "device/units/vector/arrange/gathers.hpp"

#include <algorithm>
#include <cstring>

namespace fractile::units {
namespace {

constexpr uint32_t kHalfBytes = 2;

// `ub` is UB or its taints.
void Fetch(const Context& context, uint8_t* packed, const uint8_t* ub, const Offsets& offsets, const uint32_t* places)
{
    if (offsets.bytes != kLineBytes) {
        KernelsOf(context).gather(packed, ub + offsets.base, places, offsets.lanes.count, offsets.bytes);
        return;
    }
    for (uint64_t block = 0; block < offsets.lanes.count; ++block) {
        std::memcpy(packed + block * kLineBytes, ub + offsets.base + places[block], kLineBytes);
    }
}

// Adds the bytes that the offsets point at. If they are read they must not meet what `footprint` writes, and the
// other way round.
MaybeError DescribeTargets(const char* call, const Context& context, const Offsets& offsets, Footprint& footprint,
                           const char* name, Use use)
{
    Footprint mustBeApart;
    MaybeError error = Places(context, offsets).Describe(call, mustBeApart, name, use);
    const auto known = footprint.end() - footprint.begin();
    for (const Access& access : mustBeApart) {
        footprint.Add(access.operand, access.use, access.range, access.alignment);
    }
    for (const Access* access = footprint.begin(); access != footprint.begin() + known; ++access) {
        if (access->use != use) {
            mustBeApart.Add(access->operand, access->use, access->range);
        }
    }
    return error ? error : AnyOverlapError(call, mustBeApart);
}

} // namespace

isa::VectorLanes Gathering::DstLanes() const
{
    const uint32_t inBlock = dst.LanesInBlock();
    return offsets.bytes != kLineBytes
               ? offsets.lanes
               : isa::VectorLanes::Counted(offsets.lanes.count * inBlock, isa::kRepeatBlocks * inBlock);
}

void Gathering::Describe(Footprint& footprint) const
{
    offsets.Describe(footprint);
    AddLanes(footprint, "destination", Use::Write, dst, DstLanes());
}

MaybeError Gathering::DescribeReach(const char* call, const Context& context, Footprint& footprint) const
{
    return DescribeTargets(call, context, offsets, footprint, "source plus an offset", Use::Read);
}

MaybeError Gathering::OverlapError(const char* call) const
{
    return RepeatOrderError(call, dst, DstLanes(), "offsets", offsets.Operand(), offsets.lanes);
}

void Gathering::PassTaints(const Context& context, Taints& taints) const
{
    Places places(context, offsets);
    if (!places.AreInUb()) {
        return;
    }
    Staging packed(offsets.lanes.count * offsets.bytes);
    Fetch(context, packed.Bytes(), taints.ub, offsets, places.All());
    ForEachLaneOf(offsets.lanes, [&](uint64_t number, uint64_t /*repeat*/, uint32_t /*lane*/) {
        if (const Taint taint = offsets.TaintOf(taints, number); taint != 0) {
            std::memset(packed.Bytes() + number * offsets.bytes, taint, offsets.bytes);
        }
    });
    WriteLanes(taints.ub, dst, DstLanes(), packed.Bytes());
}

void Gathering::Execute(const Context& context) const
{
    if (Places places(context, offsets); places.AreInUb()) {
        Staging packed(offsets.lanes.count * offsets.bytes);
        Fetch(context, packed.Bytes(), UbOf(context), offsets, places.All());
        WriteLanes(UbOf(context), dst, DstLanes(), packed.Bytes());
    }
}

uint64_t Gathering::Cycles(const Architecture& architecture) const
{
    const vector::Op row = offsets.bytes == kLineBytes ? vector::Op::Gatherb : vector::Op::Gather;
    return offsets.lanes.Repeats() * vector::CyclesOf(row, architecture, dst.type, dst.type);
}

void Scattering::Describe(Footprint& footprint) const
{
    offsets.Describe(footprint);
    AddLanes(footprint, "source", Use::Read, src, offsets.lanes);
}

MaybeError Scattering::DescribeReach(const char* call, const Context& context, Footprint& footprint) const
{
    return DescribeTargets(call, context, offsets, footprint, "destination plus an offset", Use::Write);
}

void Scattering::PassTaints(const Context& context, Taints& taints) const
{
    Places places(context, offsets);
    if (!places.AreInUb()) {
        return;
    }
    std::vector<bool> isTaken(UbBytesOf(context));
    ForEachLaneOf(offsets.lanes, [&](uint64_t number, uint64_t repeat, uint32_t lane) {
        const uint64_t place = offsets.base + places.All()[number];
        const Taint ofOffset = offsets.TaintOf(taints, number);
        if (ofOffset != 0 || isTaken[place]) {
            std::memset(taints.ub + place, ofOffset != 0 ? ofOffset : taints.Unspecified(), offsets.bytes);
        } else {
            std::memmove(taints.ub + place, taints.ub + src.OffsetOf(repeat, lane), offsets.bytes);
        }
        isTaken[place] = true;
    });
}

// No instruction set that we use has a scatter worth its while.
void Scattering::Execute(const Context& context) const
{
    Places places(context, offsets);
    if (!places.AreInUb()) {
        return;
    }
    uint8_t* ub = UbOf(context);
    const uint32_t* all = places.All();
    const auto scatter = [&]<class Element>(Element element) {
        ForEachLaneOf(offsets.lanes, [&](uint64_t number, uint64_t repeat, uint32_t lane) {
            std::memcpy(&element, ub + src.offset + repeat * src.repeatStep + lane * sizeof element, sizeof element);
            std::memcpy(ub + offsets.base + all[number], &element, sizeof element);
        });
    };
    switch (offsets.bytes) {
    case 1: return scatter(uint8_t());
    case 2: return scatter(uint16_t());
    case 4: return scatter(uint32_t());
    default: return scatter(uint64_t());
    }
}

uint64_t Scattering::Cycles(const Architecture& architecture) const
{
    return offsets.lanes.Repeats() * vector::CyclesOf(vector::Op::Scatter, architecture, src.type, src.type);
}

uint64_t WeightedGathering::WeightOf(uint64_t block) const
{
    return weightsOffset + (weightForEachBlock ? block : block / isa::kRepeatBlocks) * kHalfBytes;
}

void WeightedGathering::Describe(Footprint& footprint) const
{
    offsets.Describe(footprint);
    footprint.Add("weights", Use::Read,
                  InUb(weightsOffset, WeightOf(offsets.lanes.count - 1) + kHalfBytes - weightsOffset));
    AddLanes(footprint, "destination", Use::Write, dst, lanes);
}

MaybeError WeightedGathering::DescribeReach(const char* call, const Context& context, Footprint& footprint) const
{
    return Places(context, offsets).Describe(call, footprint, "source plus an offset", Use::Read);
}

void WeightedGathering::PassTaints(const Context& context, Taints& taints) const
{
    Places places(context, offsets);
    if (!places.AreInUb()) {
        return;
    }
    const uint32_t inBlock = dst.LanesInBlock();
    Staging packed(lanes.Repeats() * isa::kRepeatBytes);
    ForEachLaneOf(lanes, [&](uint64_t number, uint64_t repeat, uint32_t lane) {
        Taint taint = 0;
        for (uint64_t term = repeat * terms; term < (repeat + 1) * terms; ++term) {
            const uint64_t block = term * isa::kRepeatBlocks + lane / inBlock;
            const uint64_t place = offsets.base + places.All()[block] + uint64_t{lane % inBlock} * kHalfBytes;
            taint = std::max({taint, offsets.TaintOf(taints, block), FirstTaintOf(taints.ub + place, kHalfBytes),
                              FirstTaintOf(taints.ub + WeightOf(block), kHalfBytes)});
        }
        std::memset(packed.Bytes() + number * kHalfBytes, taint, kHalfBytes);
    });
    WriteLanes(taints.ub, dst, lanes, packed.Bytes());
}

// Each product and each sum is rounded to half.
void WeightedGathering::Execute(const Context& context) const
{
    Places places(context, offsets);
    if (!places.AreInUb()) {
        return;
    }
    uint8_t* ub = UbOf(context);
    const lanes::Loop multiply = lanes::Find(context.instructionSet, vector::Op::Mul, dst.type, dst.type);
    const lanes::Loop add = lanes::Find(context.instructionSet, vector::Op::Add, dst.type, dst.type);
    const lanes::Mode byScalar = lanes::ModeOf({.scalar = vector::Scalar::Second}, context.modes, context.architecture);
    Staging packed(lanes.Repeats() * isa::kRepeatBytes);
    RepeatBuffer later;
    for (uint64_t term = 0; term < lanes.Repeats() * terms; ++term) {
        uint8_t* sum = packed.Bytes() + term / terms * isa::kRepeatBytes;
        uint8_t* products = term % terms == 0 ? sum : later.bytes;
        for (uint64_t block = 0; block < isa::kRepeatBlocks; ++block) {
            // A block past the mask may have no offset, and is not stored.
            const uint64_t number = std::min(term * isa::kRepeatBlocks + block, offsets.lanes.count - 1);
            multiply(products + block * kLineBytes, ub + offsets.base + places.All()[number], ub + WeightOf(number),
                     nullptr, dst.LanesInBlock(), byScalar);
        }
        if (products != sum) {
            add(sum, sum, products, nullptr, lanes.width, ModeOf(context));
        }
    }
    WriteLanes(ub, dst, lanes, packed.Bytes());
}

uint64_t WeightedGathering::Cycles(const Architecture& architecture) const
{
    return lanes.Repeats() * terms *
           vector::CyclesOf(vector::Op::BilinearInterpolation, architecture, dst.type, dst.type);
}

} // namespace fractile::units

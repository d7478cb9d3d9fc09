// Mull and CastDequant.
#include "device/units/vector/shapes/extra_operands.hpp"

#include "device/units/vector/shapes/lane_overlap.hpp"
#include "device/units/vector/shapes/lane_taints.hpp"

namespace fractile::units {

void WideProduct::Describe(Footprint& footprint) const
{
    Elementwise{vector}.Describe(footprint);
    AddLanes(footprint, "second destination", Use::Write, high, vector.lanes);
}

MaybeError WideProduct::OverlapError(const char* call) const
{
    if (Covers(vector.dst, vector.lanes, Range::Of(high.Start(), high.BytesOf(vector.lanes.count)))) {
        return report::Say("{}: dst0 (from UB byte {}) overlaps dst1 (from byte {}); keep them apart", call,
                           vector.dst.offset, high.offset);
    }
    const MaybeError ofLow = OverlapErrorOfSources(call, vector, vector.dst);
    return ofLow ? ofLow : OverlapErrorOfSources(call, vector, high);
}

void WideProduct::PassTaints(const Context& context, Taints& taints) const
{
    Elementwise{vector}.PassTaints(context, taints);
    std::memmove(taints.ub + high.offset, taints.ub + vector.dst.offset, high.BytesOf(vector.lanes.count));
}

void WideProduct::Execute(const Context& context) const
{
    uint8_t* ub = UbOf(context);
    LaneLoop(context, vector, vector.dst.type)(ub + vector.dst.offset, ub + vector.a.offset, ub + vector.b.offset,
                                               ub + high.offset, vector.lanes.count);
}

void ScaledBytes::Describe(Footprint& footprint) const
{
    Elementwise{vector}.Describe(footprint);
    if (wordsAreInUb) {
        footprint.Add("table of scales", Use::Read, Range::Of({Space::UB, vector.scalar}, kWords * sizeof(uint64_t)));
    }
}

void ScaledBytes::PassTaints(const Context& context, Taints& taints) const
{
    const Taint ofTable = wordsAreInUb ? GreatestTaintOf(taints.ub + vector.scalar, kWords * sizeof(uint64_t)) : 0;
    const LaneTaints rule{
        .dstBits = vector.dst.bits, .srcBits = vector.a.bits, .walksA = true, .walksB = false, .ofScalar = ofTable};
    ForEachRepeat(
        taints.ub, context, vector, 0,
        [&](Taint* dst, const Taint* a, const Taint* b, uint64_t count, uint64_t) { rule.Pass(dst, a, b, count); });
}

void ScaledBytes::Execute(const Context& context) const
{
    std::array<uint64_t, kWords> words;
    words.fill(vector.scalar);
    if (wordsAreInUb) {
        std::memcpy(words.data(), UbOf(context) + vector.scalar, sizeof words);
    }
    const LaneLoop loop(context, vector, vector.dst.type);
    ForEachRepeat(UbOf(context), context, vector, 0,
                  [&](uint8_t* dst, const uint8_t* a, const uint8_t* b, uint64_t count, uint64_t) {
                      loop(dst, a, b, words.data(), count);
                  });
}

} // namespace fractile::units

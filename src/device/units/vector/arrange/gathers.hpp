// The shapes that find their places in a tensor of offsets.
#pragma once

#include "device/units/vector/arrange/offsets.hpp"
#include "device/units/vector/arrange/overlap_rules.hpp"

namespace fractile::units {

// Calls visit(number, repeat, lane) for each lane that takes part.
template <class Visit>
void ForEachLaneOf(const isa::VectorLanes& lanes, Visit&& visit)
{
    for (uint64_t repeat = 0; repeat < lanes.Repeats(); ++repeat) {
        for (uint32_t lane = 0; lane < lanes.LeadingOf(repeat); ++lane) {
            if (!lanes.IsHole(lane)) {
                visit(repeat * lanes.width + lane, repeat, lane);
            }
        }
    }
}

// Each lane of the destination, or each of its blocks if the offsets point at blocks, comes from where its offset says.
struct Gathering {
    isa::VectorOperand dst;
    Offsets offsets;

    void Describe(Footprint& footprint) const;
    MaybeError DescribeReach(const char* call, const Context& context, Footprint& footprint) const;
    MaybeError OverlapError(const char* call) const;
    void PassTaints(const Context& context, Taints& taints) const;
    void Execute(const Context& context) const;
    uint64_t Cycles(const Architecture& architecture) const;

private:
    isa::VectorLanes DstLanes() const;
};

// Each lane of the source goes to where its offset says. An element that two lanes go to has no defined value.
struct Scattering {
    static constexpr bool kAlwaysPassesTaints = true;

    isa::VectorOperand src;
    Offsets offsets;

    void Describe(Footprint& footprint) const;
    MaybeError DescribeReach(const char* call, const Context& context, Footprint& footprint) const;
    void PassTaints(const Context& context, Taints& taints) const;
    void Execute(const Context& context) const;
    uint64_t Cycles(const Architecture& architecture) const;
};

// Each repeat of the destination is a sum of `terms` repeats of halves, which are gathered by blocks and weighted.
struct WeightedGathering {
    isa::VectorOperand dst;
    isa::VectorLanes lanes;
    Offsets offsets; // eight for each term
    uint64_t weightsOffset;
    uint32_t terms;
    bool weightForEachBlock; // and not for each term

    void Describe(Footprint& footprint) const;
    MaybeError DescribeReach(const char* call, const Context& context, Footprint& footprint) const;
    void PassTaints(const Context& context, Taints& taints) const;
    void Execute(const Context& context) const;
    uint64_t Cycles(const Architecture& architecture) const;

    // Where the weight of gathered block number `block` lies.
    uint64_t WeightOf(uint64_t block) const;
};

} // namespace fractile::units

// The shapes that fill a destination with more than one value.
#pragma once

#include "device/units/vector/arrange/common.hpp"
#include "device/units/vector/arrange/overlap_rules.hpp"

namespace fractile::units {

// Consecutive elements of the source, each repeated through one block.
struct BlockFill {
    isa::VectorOperand dst;
    uint64_t srcOffset;
    uint64_t repeats;

    void Describe(Footprint& footprint) const;
    MaybeError OverlapError(const char* call) const;
    void Move(const Context& context, uint8_t* ub) const;
    uint64_t Cycles(const Architecture& architecture) const;
};

// Lane number n receives first + n.
struct Ramp {
    isa::VectorOperand dst;
    isa::VectorLanes lanes;
    uint64_t first; // the bits of one element

    void Describe(Footprint& footprint) const { AddLanes(footprint, "destination", Use::Write, dst, lanes); }
    static void PassTaints(const Context& /*context*/, Taints& /*taints*/) {} // it reads nothing
    void Execute(const Context& context) const;
    uint64_t Cycles(const Architecture& architecture) const;
};

} // namespace fractile::units

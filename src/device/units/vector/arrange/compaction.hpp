// The shape that keeps some elements and closes the gaps between them.
#pragma once

#include "device/units/vector/arrange/common.hpp"

namespace fractile::units {

struct Compaction {
    uint64_t dstOffset;
    isa::VectorOperand src;
    uint64_t elements; // in each repeat, which may so have more than eight blocks
    uint64_t repeats;
    uint8_t pattern; // for every eight elements; or 0, for the bits at bitsOffset
    uint64_t bitsOffset;
    uint32_t bitsStep; // from one repeat to the next
    isa::ResultRegister* kept;

    void Describe(Footprint& footprint) const;
    MaybeError DescribeReach(const char* call, const Context& context, Footprint& footprint) const;
    void PassTaints(const Context& context, Taints& taints) const;
    void Execute(const Context& context) const;
    uint64_t Cycles(const Architecture& architecture) const;

private:
    uint64_t CountKept(const Context& context) const;
    uint64_t Move(const Context& context, uint8_t* ub) const;
};

} // namespace fractile::units

// The shapes that fold many lanes into few.
#pragma once

#include "device/units/vector/arrange/common.hpp"
#include "device/units/vector/arrange/overlap_rules.hpp"

namespace fractile::units {

// One result for each pair, block or repeat of the source.
struct GroupReduction {
    isa::Fold fold;
    isa::Group group;
    isa::Outcome outcome;
    bool fillsIdleGroups; // otherwise a group with no lane that takes part leaves its result unwritten
    isa::VectorOperand src;
    isa::VectorLanes lanes;
    uint64_t dstOffset;
    uint32_t dstStride;                  // from one repeat to the next, in all the results of a repeat
    isa::ResultRegister* peak = nullptr; // receives the peak of all repeats

    void Describe(Footprint& footprint) const;
    MaybeError OverlapError(const char* call) const;
    void PassTaints(const Context& context, Taints& taints) const;
    void Execute(const Context& context) const;
    uint64_t Cycles(const Architecture& architecture) const;

private:
    isa::VectorOperand Dst() const;
    isa::VectorLanes DstLanes() const;
};

// One result for all the source. On a device it is a sequence of reductions of repeats.
struct WholeReduction {
    // How the repeats are joined, which decides the last bits of a sum.
    enum class Order : uint8_t {
        Tree,       // the results of the repeats are reduced as the source was
        InSequence, // they are added one by one
        LanesFirst, // the repeats are added lane by lane, and that one is reduced
    };

    isa::Fold fold;
    Order order;
    bool withIndex;
    isa::VectorOperand src;
    isa::VectorLanes lanes;
    uint64_t dstOffset;
    isa::ResultRegister* result = nullptr;

    uint32_t DstBytes() const { return src.bits / 8 * (withIndex ? 2 : 1); }

    void Describe(Footprint& footprint) const;
    void PassTaints(const Context& context, Taints& taints) const;
    void Execute(const Context& context) const;
    uint64_t Cycles(const Architecture& architecture) const;
};

} // namespace fractile::units

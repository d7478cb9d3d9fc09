// The shapes in which a bit for each lane picks one of two sources. Only the one that it picks can taint the result.
#pragma once

#include "device/units/vector/shapes/comparison.hpp"

namespace fractile::units {

struct Selection {
    isa::Vector vector;
    isa::VectorOperand bits; // with a repeat step of 0, every repeat takes the same

    void Describe(Footprint& footprint) const;
    MaybeError OverlapError(const char* call) const;
    void PassTaints(const Context& context, Taints& taints) const;
    uint64_t Cycles(const Architecture& architecture) const { return CyclesOf(vector, architecture); }
    void Execute(const Context& context) const;
};

// The compare register gives one of the operands, as it is when the instruction runs.
struct SelectionByRegister {
    static constexpr bool kAlwaysPassesTaints = true;

    enum class Holds : uint8_t { Bits, Scalar, AddressOfBits };

    Selection selection;
    const isa::CompareRegister* held;
    Holds holds;

    void Describe(Footprint& footprint) const;
    MaybeError DescribeReach(const char* call, const Context& context, Footprint& footprint) const;
    MaybeError OverlapError(const char* call) const;
    void PassTaints(const Context& context, Taints& taints) const;
    uint64_t Cycles(const Architecture& architecture) const { return selection.Cycles(architecture); }
    void Execute(const Context& context) const;
};

} // namespace fractile::units

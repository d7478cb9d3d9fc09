// The shapes that make a bit for each lane, and that move those of the compare register.
#pragma once

#include <fractile/isa/vector_state.hpp>

#include "device/units/vector/shapes/elementwise.hpp"

namespace fractile::units {

// The bits of a repeat with `width` lanes.
constexpr isa::VectorOperand BitsAt(uint64_t offset, uint32_t width)
{
    return {offset, kLineBytes, width / 8, DataType::UInt8, 1};
}

// Writes whole repeats of bits to UB, with 0 for a lane that takes no part.
struct Comparison {
    isa::Vector vector; // its dst is BitsAt, and its lanes fill whole repeats if they are contiguous

    void Describe(Footprint& footprint) const;
    MaybeError OverlapError(const char* call) const { return OverlapErrorOfSources(call, vector, vector.dst); }
    void PassTaints(const Context& context, Taints& taints) const;
    uint64_t Cycles(const Architecture& architecture) const { return CyclesOf(vector, architecture); }
    void Execute(const Context& context) const;
};

// Compares one repeat. A lane that takes no part keeps its bit.
struct ComparisonToRegister {
    static constexpr bool kAlwaysPassesTaints = true;

    isa::Vector vector;
    isa::CompareRegister* target;

    void Describe(Footprint& footprint) const { DescribeSources(footprint, vector); }
    void PassTaints(const Context& context, Taints& taints) const;
    uint64_t Cycles(const Architecture& architecture) const { return CyclesOf(vector, architecture); }
    void Execute(const Context& context) const;
};

struct CompareRegisterMove {
    static constexpr bool kAlwaysPassesTaints = true;

    uint64_t offset;
    isa::CompareRegister* held;
    bool toUb;

    void Describe(Footprint& footprint) const;
    void PassTaints(const Context& context, Taints& taints) const;
    static uint64_t Cycles(const Architecture& /*architecture*/) { return 1; }
    void Execute(const Context& context) const;
};

} // namespace fractile::units

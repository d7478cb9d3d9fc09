// The elementwise shapes that have one more operand in UB.
#pragma once

#include "device/units/vector/shapes/elementwise.hpp"

namespace fractile::units {

// Mull, on consecutive elements.
struct WideProduct {
    isa::Vector vector; // its dst takes the low halves
    isa::VectorOperand high;

    void Describe(Footprint& footprint) const;
    MaybeError OverlapError(const char* call) const;
    void PassTaints(const Context& context, Taints& taints) const;
    uint64_t Cycles(const Architecture& architecture) const { return CyclesOf(vector, architecture); }
    void Execute(const Context& context) const;
};

// CastDequant from int16_t. Each of the 16 lanes of a block has a word of scale, offset and sign.
struct ScaledBytes {
    static constexpr uint32_t kWords = 16;

    isa::Vector vector; // its scalar is the word of every lane, or the offset of all 16 in UB
    bool wordsAreInUb;

    void Describe(Footprint& footprint) const;
    MaybeError OverlapError(const char* call) const { return Elementwise{vector}.OverlapError(call); }
    void PassTaints(const Context& context, Taints& taints) const;
    uint64_t Cycles(const Architecture& architecture) const { return CyclesOf(vector, architecture); }
    void Execute(const Context& context) const;
};

} // namespace fractile::units

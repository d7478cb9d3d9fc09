// A routine is a short program of the vector unit's operations on whole arrays. Like a vector function, it is one
// instruction of the V pipe, whose footprint, taints and cost all follow from its steps.
#pragma once

#include <vector>

#include <fractile/numeric/integer.hpp>

#include "device/units/vector/routines/walk.hpp"
#include "device/units/vector/shapes/shape.hpp"

namespace fractile::routines {

// Of an earlier step, whose result is meant.
using StepIndex = int32_t;
inline constexpr StepIndex kNoStep = -1;

enum class Action : uint8_t {
    Load,        // along `walk` from byte `scalar` of UB
    Constant,    // one element, whose bits are `scalar`
    Ramp,        // 0, 1, 2 and so on, as int32_t
    Rearrange,   // along `walk` through a
    Reinterpret, // the bytes of a
    Lanes,       // op(a, b, c) in each lane, where `choices` may make a or b a scalar; for Select, c is the mask
    Fold,        // a is `walk.extents`, of three axes, and op reduces the middle one; by pairs if `scalar` is 1
    Scan,        // a is `walk.extents`, of two axes, and each row joins the result for the row before by op
    Order,       // for each row of a, of `walk.extents`, its indices in a stable sort; descending if `scalar` is 1
    Take,        // in each row of a, of `walk.extents`, the elements that that row of b names
};

// Its result is a dense array.
struct Step {
    Action action;
    DataType type;
    uint32_t bits; // of an element; 1 for a mask
    int64_t count;
    std::array<StepIndex, 3> sources = {kNoStep, kNoStep, kNoStep}; // a, b and c
    vector::Op op = vector::Op::Duplicate;
    vector::Choices choices = {};
    uint64_t scalar = 0;
    Walk walk = {};

    // For a Constant that is a scalar of the caller's, the name of that argument.
    const char* argument = nullptr;

    uint64_t Bytes() const { return DivideUp(static_cast<uint64_t>(count) * bits, 8U); }
};

struct Store {
    StepIndex source;
    uint64_t offset; // in UB
    Walk walk;
};

// It loads, then leaves `spoilt` with no defined value, and then stores. So any operands may overlap.
struct Program {
    std::vector<Step> steps;
    std::vector<units::Range> spoilt;
    std::vector<Store> stores;
    std::vector<units::Access> accesses;
    uint64_t passes = 1; // a chip without registers goes through the arrays in parts that fit its scratch space

    void Execute(const units::Context& context) const;
    void PassTaints(const units::Context& context, units::Taints& taints) const;
    uint64_t Cycles(const Architecture& architecture) const;
};

// The instruction. Whoever issues it gives AnyShape the program to keep.
template <bool kSpoils>
struct RoutineCall {
    static constexpr bool kAlwaysPassesTaints = kSpoils;

    const Program* program;

    void Describe(units::Footprint& footprint) const
    {
        for (const units::Access& access : program->accesses) {
            footprint.Add(access.operand, access.use, access.range, 1);
        }
    }
    void PassTaints(const units::Context& context, units::Taints& taints) const
    {
        program->PassTaints(context, taints);
    }
    void Execute(const units::Context& context) const { program->Execute(context); }
    uint64_t Cycles(const Architecture& architecture) const { return program->Cycles(architecture); }
};

} // namespace fractile::routines

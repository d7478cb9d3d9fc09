// Fills in the operands and lanes of an elementwise instruction from a call's arguments.
#pragma once

#include <fractile/vector/memory/untyped.hpp>

#include "device/units/vector/shapes/elementwise.hpp"
#include "device/units/vector/shapes/lane_overlap.hpp"
#include "lower/vector/memory/lowering.hpp"

namespace fractile::classic {

// Each of these is false after a finding, or if there is nothing to do.

// vector.choices must be set. If both sources are scalars or absent, they have the type of vector.dst.
[[gnu::always_inline]] inline bool BindSources(const char* call, isa::Vector& vector, Source a, Source b)
{
    if ((a.tensor != nullptr && !IsInUb(call, b.tensor != nullptr ? "src0" : "src", *a.tensor)) ||
        (b.tensor != nullptr && !IsInUb(call, "src1", *b.tensor))) {
        return false;
    }
    const View* typed = a.tensor != nullptr ? a.tensor : b.tensor;
    vector.a = vector.b = typed != nullptr ? UnstridedOperand(*typed) : vector.dst;
    vector.b.offset = b.tensor != nullptr ? b.tensor->address.offset : 0;
    vector.b.owner = b.tensor != nullptr ? b.tensor->address.owner : 0;
    vector.scalar = a.scalar | b.scalar;
    if (vector.choices.scalar != vector::Scalar::None) {
        vector.scalarIsInUb = (vector.WalksA() ? b : a).tensor != nullptr;
    }
    return true;
}

[[gnu::always_inline]] inline bool BindOperands(const char* call, isa::Vector& vector, const View& dst, Source a,
                                                Source b)
{
    vector.dst = UnstridedOperand(dst);
    return IsInUb(call, "dst", dst) && BindSources(call, vector, a, b);
}

// The steps of the operands, for lanes that have a width: as the strides say, or with a count, consecutive.
bool BindSteps(const char* call, isa::Vector& vector, Extent::Form form, const CallStrides& strides);

// The lanes, with a width, and the steps.
bool BindRepeats(const char* call, isa::Vector& vector, const Extent& extent, const CallStrides& strides);

// If the mask and the steps leave no gaps, makes the repeats one run of lanes, which is a single loop.
void FlattenIfDense(isa::Vector& vector);

[[gnu::always_inline]] inline bool BindLanes(const char* call, isa::Vector& vector, const Extent& extent,
                                             const CallStrides& strides)
{
    if (extent.form == Extent::Form::Count && extent.setsMask && extent.count > 0 && extent.count <= INT32_MAX &&
        vector.dst.bits != 4 && vector.a.bits != 4) [[likely]] {
        EndCountForm(CurrentCore().vector);
        vector.lanes.count = extent.count;
        return true;
    }
    if (!BindRepeats(call, vector, extent, strides)) {
        return false;
    }
    FlattenIfDense(vector);
    return true;
}

// Gives the instruction the scale that SetDeqScale left, which must be of this kind.
bool BindScale(const char* call, isa::Vector& vector, isa::DeqKind wanted);

// The slower way to issue, for an instruction whose operands may overlap in a way that is not allowed.
void IssueAndCheckOverlap(const char* call, const isa::Vector& vector);

[[gnu::always_inline]] inline void IssueElementwise(const char* call, const isa::Vector& vector)
{
    const uint64_t count = vector.lanes.count;
    if (!vector.IsPlain() || (vector.WalksA() && !units::AreSurelyHarmless(vector.dst, vector.a, count)) ||
        (vector.WalksB() && !units::AreSurelyHarmless(vector.dst, vector.b, count))) [[unlikely]] {
        IssueAndCheckOverlap(call, vector);
    } else {
        Issue(call, vector);
    }
}

} // namespace fractile::classic

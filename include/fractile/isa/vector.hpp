// An elementwise operation of the vector unit.
#pragma once

#include <fractile/isa/lanes.hpp>
#include <fractile/vector/table/rows.hpp>

namespace fractile::isa {

// dst = op(a, b) in each lane that takes part. The other lanes are neither read nor written. Repeats run in order, and
// each reads all its sources before it writes.
struct Vector {
    vector::Op op = vector::Op::Add;
    vector::Choices choices = {};
    bool scalarIsInUb = false; // the source that choices.scalar names is then the element at its operand's offset
    VectorOperand dst = {};
    VectorOperand a = {}; // its type is that of both sources, also where it is the scalar
    VectorOperand b = {};
    VectorLanes lanes = {};
    uint64_t scalar = 0; // the bits of one element; from int32_t to half, those of the scale

    constexpr vector::Shape Shape() const { return vector::RowOf(op).shape; }

    // Whether the source is an array in UB, and not a scalar or absent.
    constexpr bool WalksA() const { return choices.scalar != vector::Scalar::First; }
    constexpr bool WalksB() const { return choices.scalar != vector::Scalar::Second && HasTwoSources(Shape()); }
    constexpr const VectorOperand& ScalarOperand() const { return WalksA() ? b : a; }

    // Whether each operand in UB is one run of lanes.count elements.
    constexpr bool IsPlain() const { return lanes.IsContiguous() && !scalarIsInUb; }
};

} // namespace fractile::isa

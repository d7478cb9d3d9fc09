// What both paths of the vector unit must agree on.
#pragma once

#include <cstdint>
#include <initializer_list>

#include <fractile/isa/vector.hpp>
#include <fractile/numeric/codec.hpp>

namespace fractile::units {

// So many elements are read before any of their results is written, which settles what overlapping operands give.
inline constexpr uint64_t kVectorChunk = 256;

// A reduction keeps this many running results, element i going to i % kReductionWays, and then folds them in halves.
inline constexpr uint64_t kReductionWays = 64;

constexpr isa::Vector::Op StepOf(isa::Vector::Op reduction)
{
    return reduction == isa::Vector::Op::ReduceSum ? isa::Vector::Op::Add : isa::Vector::Op::Max;
}

constexpr DataType UnsignedOfWidth(uint32_t bits)
{
    return bits == 32 ? DataType::UInt32 : (bits == 16 ? DataType::UInt16 : DataType::UInt8);
}

// Logic and shifts see the bits of a float as an unsigned integer.
constexpr isa::Vector WithOperandTypes(isa::Vector vector)
{
    using Op = isa::Vector::Op;
    const bool bitwise = vector.op == Op::Not || (vector.op >= Op::And && vector.op <= Op::ShiftRight);
    for (DataType* type : {&vector.dstType, &vector.srcType}) {
        if (*type == DataType::Other || (bitwise && !IsInteger(*type))) {
            *type = BitsOf(*type) == 4 ? DataType::Int4 : UnsignedOfWidth(BitsOf(*type));
        }
    }
    return vector;
}

constexpr uint64_t GreatestOf(DataType integer)
{
    return ~uint64_t{0} >> (64 - BitsOf(integer) + (IsSignedInteger(integer) ? 1 : 0));
}

constexpr int64_t LeastOf(DataType integer) { return IsSignedInteger(integer) ? ~GreatestOf(integer) : 0; }

} // namespace fractile::units

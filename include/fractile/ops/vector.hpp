// What the classic vector calls and Te::Transform share: rounding modes, and the types that each operation takes.
#pragma once

#include <cstdint>

#include <fractile/arch/table.hpp>
#include <fractile/isa/vector.hpp>
#include <fractile/numeric/codec.hpp>
#include <fractile/numeric/forward.hpp>
#include <fractile/vector/table/choices.hpp>

namespace fractile::detail {

using VectorOp = isa::Vector::Op;

using vector::RoundingOf;

// Gives one compile error, and false, unless the vector unit can apply `op` to this type.
template <VectorOp op, class Element>
constexpr bool RequireVectorType()
{
    constexpr DataType type = kDataTypeOf<Element>;
    constexpr bool isFloat = type == DataType::Half || type == DataType::BFloat16 || type == DataType::Float;
    constexpr bool isInteger = IsInteger(type) && type != DataType::Int4;
    if constexpr (op == VectorOp::Convert) {
        static_assert(IsPlainNumber(type), "Cast: both tensors must hold an integer or a floating-point type");
        return IsPlainNumber(type);
    } else if constexpr (EnumSet<VectorOp>{VectorOp::Sqrt, VectorOp::Exp, VectorOp::Ln, VectorOp::ExpSub}.Has(op)) {
        static_assert(isFloat, "Exp, Ln, Sqrt, ExpSub: the tensors must hold half, bfloat16_t or float");
        return isFloat;
    } else if constexpr (EnumSet<VectorOp>{VectorOp::ShiftLeft, VectorOp::ShiftRight, VectorOp::MulWide}.Has(op)) {
        static_assert(isInteger, "ShiftLeft, ShiftRight, Mull: the tensors must hold integers of 8 to 64 bits");
        return isInteger;
    } else {
        static_assert(isFloat || isInteger, "vector arithmetic: the tensors must hold half, bfloat16_t, float or "
                                            "integers of 8 to 64 bits; Cast narrower types first");
        return isFloat || isInteger;
    }
}

// A scalar operand as an instruction carries it.
template <class Element>
uint64_t ScalarBits(const Element& value)
{
    static_assert(sizeof(Element) <= sizeof(uint64_t), "a fill or pad value must have at most 64 bits");
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof(Element) < sizeof bits ? sizeof(Element) : sizeof bits);
    return bits;
}

} // namespace fractile::detail

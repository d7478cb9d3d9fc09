// Arithmetic on consecutive elements of UB.
#pragma once

#include <fractile/isa/operands.hpp>
#include <fractile/numeric/rounding.hpp>

namespace fractile::isa {

using fractile::Rounding;

// dst[i] = op(a[i], b[i]) for i < count. dst may start where a source does, also if its elements are narrower.
struct Vector {
    enum class Op : uint8_t {
        // Of a alone. Convert changes the type; between floats of one type it rounds to a whole number.
        Not,
        Abs,
        Sqrt,
        Exp,
        Ln,
        Relu,
        Convert,
        // Of a and b.
        Add,
        Sub,
        Mul,
        Div,
        Min,
        Max,
        And,
        Or,
        Xor,
        ShiftLeft,
        ShiftRight,
        AbsSub,  // |a - b|
        Prelu,   // a > 0 ? a : a * b
        ExpSub,  // exp(a - b)
        MulWide, // the low half of the product to dst, the high half to `high`
        // Of dst too.
        Madd, // dst * a + b
        Axpy, // dst + a * b
        // Over all of a, into dst[0]. ArgMax adds the index of the first maximum in dst[1], as integer bits.
        ReduceSum,
        ReduceMax,
        ArgMax,
    };

    Op op = Op::Add;
    Address dst;
    Address a;
    Address b = {Space::UB, 0};
    DataType dstType = DataType::Float;
    DataType srcType = DataType::Float;
    uint64_t count = 0;
    bool bIsScalar = false;
    uint64_t scalar = 0; // the bits of one element of srcType
    Rounding rounding = Rounding::NearestEven;
    bool saturate = false; // Convert: floats overflow to their largest value, not to inf. Integers always clamp
    uint8_t srcStep = 1;   // 2 takes every other source element, for the Even and Odd forms
    Address high = {Space::UB, 0};

    constexpr bool IsReduction() const { return op >= Op::ReduceSum; }
    constexpr bool ReadsB() const { return op >= Op::Add && !IsReduction() && !bIsScalar; }
    constexpr bool ReadsDst() const { return op == Op::Madd || op == Op::Axpy; }
};

} // namespace fractile::isa

// The arrays in which a high-level call is written. An operation on them computes nothing: it adds a step to the call's
// routine. Operands of one operation have one type, and their axes line up from the last, as in NumPy.
#pragma once

#include <concepts>

#include "device/units/vector/routines/program.hpp"

namespace fractile::highlevel {

using routines::Dims;
using vector::Op;

class Routine;

class Array {
public:
    Array(Routine& routine, routines::StepIndex step, Dims extents)
        : routine_(&routine), step_(step), extents_(std::move(extents))
    {
    }

    Routine& Owner() const { return *routine_; }
    routines::StepIndex Index() const { return step_; }
    const Dims& Extents() const { return extents_; }
    int64_t Count() const { return routines::CountOf(extents_); }
    DataType Type() const;
    uint32_t Bits() const; // of an element; 1 for a mask, which is what a comparison gives

    // By one Cast of casts.def; or to float, through a 16-bit type that holds the same values.
    Array As(DataType type, Rounding rounding = Rounding::NearestEven) const;
    Array AsFloat() const { return As(DataType::Float); }

    // The same bytes. The last axis grows or shrinks with the width.
    Array BitsAs(DataType type) const;

    Array Reshaped(const Dims& extents) const { return {*routine_, step_, extents}; }
    Array BroadcastTo(const Dims& extents) const;
    Array Permuted(const Dims& axes) const; // axis i of the result is axes[i]
    Array Slice(size_t axis, int64_t first, int64_t count) const;
    Array Along(const routines::Walk& walk) const; // through the elements, which lie row-major

private:
    Routine* routine_;
    routines::StepIndex step_;
    Dims extents_;
};

// An array, or a number, which takes the type of the other operands.
class Operand {
public:
    Operand(const Array& array) : array_(&array) {}
    template <class Number>
    requires std::is_arithmetic_v<Number> Operand(Number number) : number_(static_cast<long double>(number)) {}

    const Array* AsArray() const { return array_; }
    Array Like(const Array& other) const;

private:
    const Array* array_ = nullptr;
    long double number_ = 0; // holds every 64-bit integer
};

// Any row of elementwise.def of one or two sources, in a type that the row has on some chip.
Array Apply(Op op, const Array& a, vector::Choices choices = {});
Array Apply(Op op, Operand a, Operand b, vector::Choices choices = {});
Array Compare(AscendC::CMPMODE comparison, Operand a, Operand b);

// a * b + c, which 2201 rounds twice and 3510 once.
Array MulAdd(const Array& a, Operand b, Operand c);

// At least one of `yes` and `no` is an array. What the mask does not choose may be unwritten.
Array Where(const Array& mask, Operand yes, Operand no);

// To a whole number, in the same floating-point type.
inline Array Rounded(const Array& a, Rounding rounding) { return Apply(Op::Cast, a, {.rounding = rounding}); }

// Reduces an axis to one element, as a tree of halves. The axis must not be empty.
Array Fold(Op op, const Array& a, size_t axis);

// Reduces the last axis in the order of ReduceSum: neighbours, then neighbouring results, and so on.
Array FoldNeighbours(Op op, const Array& a);

// The running results along an axis, in sequence.
Array Scan(Op op, const Array& a, size_t axis);

// Along the last axis: the uint32_t indices of a stable sort, and the elements that such indices name.
Array Order(const Array& a, bool descending);
Array Take(const Array& a, const Array& indices);

// clang-format off
inline Array operator+(Operand a, Operand b) { return Apply(Op::Add, a, b); }
inline Array operator-(Operand a, Operand b) { return Apply(Op::Sub, a, b); }
inline Array operator*(Operand a, Operand b) { return Apply(Op::Mul, a, b); }
inline Array operator/(Operand a, Operand b) { return Apply(Op::Div, a, b); }
inline Array operator&(Operand a, Operand b) { return Apply(Op::And, a, b); }
inline Array operator|(Operand a, Operand b) { return Apply(Op::Or, a, b); }
inline Array operator^(Operand a, Operand b) { return Apply(Op::Xor, a, b); }
inline Array operator<<(const Array& a, Operand places) { return Apply(Op::ShiftLeft, a, places); }
inline Array operator>>(const Array& a, Operand places) { return Apply(Op::ShiftRight, a, places); }
inline Array operator-(const Array& a) { return Apply(Op::Neg, a); }
inline Array operator~(const Array& a) { return Apply(Op::Not, a); }
inline Array operator<(Operand a, Operand b) { return Compare(AscendC::CMPMODE::LT, a, b); }
inline Array operator>(Operand a, Operand b) { return Compare(AscendC::CMPMODE::GT, a, b); }
inline Array operator<=(Operand a, Operand b) { return Compare(AscendC::CMPMODE::LE, a, b); }
inline Array operator>=(Operand a, Operand b) { return Compare(AscendC::CMPMODE::GE, a, b); }
inline Array Equal(Operand a, Operand b) { return Compare(AscendC::CMPMODE::EQ, a, b); }
inline Array Max(Operand a, Operand b) { return Apply(Op::Max, a, b); }
inline Array Min(Operand a, Operand b) { return Apply(Op::Min, a, b); }
inline Array Abs(const Array& a) { return Apply(Op::Abs, a); }
inline Array Exp(const Array& a) { return Apply(Op::Exp, a); }
inline Array Ln(const Array& a) { return Apply(Op::Ln, a); }
inline Array Sqrt(const Array& a) { return Apply(Op::Sqrt, a); }
// clang-format on

} // namespace fractile::highlevel

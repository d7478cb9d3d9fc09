// Te::Transform: a vector function that applies one operation on registers to dst.Size() consecutive elements of UB.
#pragma once

#include <fractile/numeric/codec.hpp>
#include <fractile/ops/scalar_bits.hpp>
#include <fractile/tensor/pointer.hpp>
#include <fractile/tensor/tensor.hpp>
#include <fractile/vector/registers/conversions.hpp>

namespace fractile::registers {

// A tensor of any layout, as the leaves of its shape and its stride.
struct FlatTensor {
    static constexpr size_t kMostLeaves = 8;

    const volatile void* data;
    size_t leaves;
    int64_t extents[kMostLeaves];
    int64_t strides[kMostLeaves];
    uint32_t firstLeaves; // a bit for each that starts a mode
};

// The tensors are those of the call, dst first. The hardware takes consecutive elements, so other layouts are refused.
// `scalar` has the bits of an element of the sources' type, or for a shift those of an int64_t.
FRACTILE_KEEP_CALL_SITE void TransformTensors(const RegisterOperation& operation, uint64_t scalar,
                                              const FlatTensor* tensors, size_t count);

} // namespace fractile::registers

namespace fractile::detail {

// The base of each struct of Te::Inst. `place` is a RegLayout, as a number.
template <vector::Op kOp, int kPlace = isa::kPacked, vector::RoundMode kRound = vector::RoundMode::CAST_NONE>
struct Transformation {
    static constexpr vector::Op op = kOp;
    static constexpr int place = kPlace;
    static constexpr vector::RoundMode round = kRound;
};

template <vector::RoundMode round>
using RoundingTransformation = Transformation<vector::Op::Cast, isa::kPacked, round>;

} // namespace fractile::detail

namespace AscendC::Te::Inst {

// clang-format off
#define FRACTILE_TRANSFORM(Name, ...) struct Name : fractile::detail::Transformation<fractile::vector::Op::__VA_ARGS__> {};
FRACTILE_TRANSFORM(Add, Add)
FRACTILE_TRANSFORM(Sub, Sub)
FRACTILE_TRANSFORM(Mul, Mul)
FRACTILE_TRANSFORM(Div, Div)
FRACTILE_TRANSFORM(Min, Min)
FRACTILE_TRANSFORM(Max, Max)
FRACTILE_TRANSFORM(And, And)
FRACTILE_TRANSFORM(Or, Or)
FRACTILE_TRANSFORM(Xor, Xor)
FRACTILE_TRANSFORM(ShiftLeft, ShiftLeft)
FRACTILE_TRANSFORM(ShiftRight, ShiftRight)
FRACTILE_TRANSFORM(AbsSub, AbsSub)
FRACTILE_TRANSFORM(Prelu, Prelu)
FRACTILE_TRANSFORM(Madd, FusedMulAdd)
FRACTILE_TRANSFORM(Select, Select)
FRACTILE_TRANSFORM(Mull, Mull)

FRACTILE_TRANSFORM(AddScalar, Adds)
FRACTILE_TRANSFORM(MulScalar, Muls)
FRACTILE_TRANSFORM(MinScalar, Mins)
FRACTILE_TRANSFORM(MaxScalar, Maxs)
FRACTILE_TRANSFORM(ShiftLeftScalar, ShiftLefts)
FRACTILE_TRANSFORM(ShiftRightScalar, ShiftRights)
FRACTILE_TRANSFORM(Axpy, Axpy)

// Float i goes with half 2 * i, or with half 2 * i + 1.
FRACTILE_TRANSFORM(ExpSubEven, ExpSub, 0)
FRACTILE_TRANSFORM(ExpSubOdd, ExpSub, 1)
FRACTILE_TRANSFORM(MulsEven, MulsCast, 0)
FRACTILE_TRANSFORM(MulsOdd, MulsCast, 1)

FRACTILE_TRANSFORM(Not, Not)
FRACTILE_TRANSFORM(Abs, Abs)
FRACTILE_TRANSFORM(Sqrt, Sqrt)
FRACTILE_TRANSFORM(Exp, Exp)
FRACTILE_TRANSFORM(Ln, Ln)
FRACTILE_TRANSFORM(Cast, Cast)
#undef FRACTILE_TRANSFORM

struct Rint : fractile::detail::RoundingTransformation<fractile::vector::RoundMode::CAST_RINT> {};
struct Ceil : fractile::detail::RoundingTransformation<fractile::vector::RoundMode::CAST_CEIL> {};
struct Floor : fractile::detail::RoundingTransformation<fractile::vector::RoundMode::CAST_FLOOR> {};
struct Round : fractile::detail::RoundingTransformation<fractile::vector::RoundMode::CAST_ROUND> {};
struct Trunc : fractile::detail::RoundingTransformation<fractile::vector::RoundMode::CAST_TRUNC> {};
// clang-format on

} // namespace AscendC::Te::Inst

namespace fractile::detail {

template <class Instruction, class = void>
inline constexpr bool kIsTransformation = false;
template <class Instruction>
inline constexpr bool kIsTransformation<Instruction, std::void_t<decltype(Instruction::op)>> = true;

// The members of a conversion's trait are static, and each is optional.
template <class Trait, class = void>
inline constexpr vector::RoundMode kTraitRoundMode = vector::RoundMode::CAST_NONE;
template <class Trait>
inline constexpr vector::RoundMode kTraitRoundMode<Trait, std::void_t<decltype(Trait::roundMode)>> = Trait::roundMode;

template <class Trait, class = void>
inline constexpr bool kTraitSaturates = true;
template <class Trait>
inline constexpr bool kTraitSaturates<Trait, std::void_t<decltype(Trait::satMode)>> = static_cast<bool>(Trait::satMode);

template <class Trait, class = void>
inline constexpr int kTraitPlace = isa::kPacked;
template <class Trait>
inline constexpr int kTraitPlace<Trait, std::void_t<decltype(Trait::indexPos)>> = static_cast<int>(Trait::indexPos);

// What Transform needs to know of an argument's type.
struct TransformOperand {
    bool isUbTensor = false;
    bool isNumber = false;
    DataType type = DataType::Other;
};

template <class Argument>
constexpr TransformOperand OperandOf()
{
    if constexpr (kIsTensor<Argument>) {
        return {std::is_same_v<Te::GetMemLocation<Argument>, Te::Location::UB>, false,
                kDataTypeOf<typename Argument::valueType>};
    } else {
        return {false, std::is_convertible_v<Argument, float>};
    }
}

enum class TransformFault : uint8_t { None, Arguments, Types };

template <size_t count>
constexpr TransformFault FaultOfTransform(vector::Shape shape, const TransformOperand (&operands)[count])
{
    using vector::Shape;
    const size_t scalars = TakesScalar(shape) ? 1 : 0;
    const size_t tensors = shape == Shape::TwoResults ? 4 : HasTwoSources(shape) ? 3 - scalars : 2;
    if (count != tensors + scalars) {
        return TransformFault::Arguments;
    }
    const bool changesType = shape == Shape::Convert || shape == Shape::MixedBinary || shape == Shape::MixedScalar;
    const DataType type = operands[count > 1 ? 1 : 0].type;
    bool typesAgree = true;
    for (size_t index = 0; index < count; ++index) {
        const TransformOperand& operand = operands[index];
        if (!(index < tensors ? operand.isUbTensor : operand.isNumber)) {
            return TransformFault::Arguments;
        }
        const bool isCount =
            index == 2 && shape == Shape::Shift && IsInteger(operand.type) && BitsOf(operand.type) == BitsOf(type);
        typesAgree &= index >= tensors || operand.type == type || isCount || (index == 0 && changesType);
    }
    return typesAgree ? TransformFault::None : TransformFault::Types;
}

template <size_t First = 0, class Visit, class Shape, class Stride>
void ForEachLeaf(const Visit& visit, const Shape& shape, const Stride& stride)
{
    if constexpr (!kIsTuple<Shape>) {
        visit(shape, stride);
    } else if constexpr (First < kRankOf<Shape>) {
        detail::ForEachLeaf(visit, storage::At<First>(shape), storage::At<First>(stride));
        detail::ForEachLeaf<First + 1>(visit, shape, stride);
    }
}

template <class Shape>
inline constexpr uint32_t kFirstLeaves = 0;
template <class First, class... Rest>
inline constexpr uint32_t kFirstLeaves<Std::tuple<First, Rest...>> =
    1 | kFirstLeaves<Std::tuple<Rest...>> << kLeafCount<First>;

template <class Argument>
registers::FlatTensor Flattened(const Argument& argument)
{
    registers::FlatTensor flat = {};
    if constexpr (kIsTensor<Argument>) {
        static_assert(kLeafCount<ShapeOf<typename Argument::layoutType>> <= registers::FlatTensor::kMostLeaves,
                      "Transform: a layout may have at most 8 leaves; Coalesce it");
        flat.data = detail::RawPointer(argument.Data());
        flat.firstLeaves = kFirstLeaves<ShapeOf<typename Argument::layoutType>>;
        const auto add = [&](auto extent, auto stride) {
            flat.extents[flat.leaves] = static_cast<int64_t>(extent);
            flat.strides[flat.leaves++] = static_cast<int64_t>(stride);
        };
        detail::ForEachLeaf(add, argument.Shape(), argument.Stride());
    }
    return flat;
}

template <class Element, class Argument>
uint64_t ScalarBitsOf([[maybe_unused]] const Argument& argument)
{
    if constexpr (kIsTensor<Argument>) {
        return 0;
    } else {
        return detail::ScalarBits(static_cast<Element>(argument));
    }
}

template <class Instruction, class Trait, class Dst, class First, class... Rest>
void IssueTransform(const Dst& dst, const First& first, const Rest&... rest)
{
    using namespace registers;
    using Mode = vector::RoundMode;
    using To = Vector<std::remove_cv_t<typename Dst::valueType>>;
    using From = Vector<std::remove_cv_t<typename First::valueType>>;
    constexpr bool kConverts = Instruction::op == Op::Cast;
    constexpr Op op = kConverts && std::is_same_v<To, From> ? Op::Truncate : Instruction::op;
    constexpr int kPlace = kConverts ? kTraitPlace<Trait> : Instruction::place;
    constexpr Mode kChosen = Instruction::round != Mode::CAST_NONE ? Instruction::round : kTraitRoundMode<Trait>;
    constexpr Mode kUsual = kTypeIn<To>.element == DataType::HiFloat8 ? Mode::CAST_ROUND : Mode::CAST_RINT;
    constexpr Mode kRound = kConverts && kChosen != Mode::CAST_NONE ? kChosen : kUsual;

    if constexpr (!FurtherTypesInC(op).Has(kTypeIn<From>.element)) {
        vector::Require<op, vector::Form::Registers, ElementOf<To>, ElementOf<From>>();
    }
    if constexpr (kConverts) {
        AllowRoundMode<op, kRound, To, From>();
        AllowLayout<op, kPlace == isa::kPacked ? RegLayout::ZERO : static_cast<RegLayout>(kPlace), To, From>();
    }
    static constexpr RegisterOperation kTransform = isa::OperationOn(
        kTarget, op, kTypeIn<To>, kTypeIn<From>, kPlace, false,
        {vector::Scalar::None, vector::RoundingOf(kRound), AscendC::CMPMODE::LT, false, kTraitSaturates<Trait>});

    using Scalar = std::conditional_t<vector::RowOf(op).shape == vector::Shape::ScalarShift, int64_t, ElementOf<From>>;
    const FlatTensor tensors[] = {detail::Flattened(dst), detail::Flattened(first), detail::Flattened(rest)...};
    TransformTensors(kTransform, (detail::ScalarBitsOf<Scalar>(rest) | ... | 0), tensors,
                     2 + (size_t{kIsTensor<Rest>} + ... + 0));
}

} // namespace fractile::detail

namespace AscendC::Te {

// The arguments are (dst, a), (dst, a, b), (dst, a, scalar) or, for Mull, (low, high, a, b).
template <class Instruction, class Trait = Std::ignore_t, class Dst, class... Sources>
void Transform(const Dst& dst, const Sources&... sources)
{
    namespace detail = fractile::detail;
    static_assert(detail::kIsTransformation<Instruction>,
                  "Transform: the first template argument must be an operation of Te::Inst, such as Inst::Add");
    if constexpr (detail::kIsTransformation<Instruction>) {
        constexpr detail::TransformOperand operands[] = {detail::OperandOf<Dst>(), detail::OperandOf<Sources>()...};
        constexpr detail::TransformFault fault =
            detail::FaultOfTransform(fractile::vector::RowOf(Instruction::op).shape, operands);
        static_assert(fault != detail::TransformFault::Arguments,
                      "Transform: the arguments must be tensors in UB, as the operation takes them: (dst, a), "
                      "(dst, a, b), (dst, a, scalar) or (low, high, a, b)");
        static_assert(fault != detail::TransformFault::Types,
                      "Transform: the tensors must have one element type; convert with Inst::Cast first");
        if constexpr (fault == detail::TransformFault::None) {
            detail::IssueTransform<Instruction, Trait>(dst, sources...);
        }
    }
}

} // namespace AscendC::Te

// Te::Transform: one vector operation over dst.Size() consecutive elements of UB.
#pragma once

#include <fractile/isa/vector.hpp>
#include <fractile/numeric/codec.hpp>
#include <fractile/ops/vector.hpp>
#include <fractile/runtime/issue.hpp>
#include <fractile/tensor/tensor.hpp>

namespace fractile::ops {

// A tensor of any layout, as the leaves of its shape and its stride.
struct FlatTensor {
    static constexpr size_t kMostLeaves = 8;

    const volatile void* data;
    size_t leaves;
    int64_t extents[kMostLeaves];
    int64_t strides[kMostLeaves];
};

// The tensors are those of the call, dst first. The hardware takes consecutive elements, so other layouts are refused.
FRACTILE_KEEP_CALL_SITE void TransformTensors(const isa::Vector& vector, const FlatTensor* tensors, size_t count);

} // namespace fractile::ops

namespace fractile::detail {

using VectorOp = vector::Op;
using vector::RoundingOf;

enum class TransformForm : uint8_t { Unary, Binary, Scalar, Wide, Conversion, Selection, Unknown };

template <VectorOp kOp, TransformForm kForm, bool kChangesType = false, Rounding kRounding = Rounding::NearestEven>
struct TransformFacts {
    static constexpr VectorOp op = kOp;
    static constexpr TransformForm form = kForm;
    static constexpr bool changesType = kChangesType;
    static constexpr Rounding rounding = kRounding;
};

template <class Instruction>
struct FactsOfTransform : TransformFacts<VectorOp::Add, TransformForm::Unknown> {
};

} // namespace fractile::detail

#define FRACTILE_TRANSFORM(Name, Op, ...)                                                                              \
    namespace AscendC::Te::Inst {                                                                                      \
    struct Name {};                                                                                                    \
    }                                                                                                                  \
    template <>                                                                                                        \
    struct fractile::detail::FactsOfTransform<AscendC::Te::Inst::Name>                                                 \
        : TransformFacts<VectorOp::Op, TransformForm::__VA_ARGS__> {                                                   \
    };

FRACTILE_TRANSFORM(Add, Add, Binary)
FRACTILE_TRANSFORM(Sub, Sub, Binary)
FRACTILE_TRANSFORM(Mul, Mul, Binary)
FRACTILE_TRANSFORM(Div, Div, Binary)
FRACTILE_TRANSFORM(Min, Min, Binary)
FRACTILE_TRANSFORM(Max, Max, Binary)
FRACTILE_TRANSFORM(And, And, Binary)
FRACTILE_TRANSFORM(Or, Or, Binary)
FRACTILE_TRANSFORM(Xor, Xor, Binary)
FRACTILE_TRANSFORM(ShiftLeft, ShiftLeft, Binary)
FRACTILE_TRANSFORM(ShiftRight, ShiftRight, Binary)
FRACTILE_TRANSFORM(AbsSub, AbsSub, Binary)
FRACTILE_TRANSFORM(Prelu, Prelu, Binary)
FRACTILE_TRANSFORM(Madd, FusedMulAdd, Binary)
FRACTILE_TRANSFORM(Select, Or, Selection)
FRACTILE_TRANSFORM(Mull, Mull, Wide)

FRACTILE_TRANSFORM(AddScalar, Adds, Scalar)
FRACTILE_TRANSFORM(MulScalar, Muls, Scalar)
FRACTILE_TRANSFORM(MinScalar, Mins, Scalar)
FRACTILE_TRANSFORM(MaxScalar, Maxs, Scalar)
FRACTILE_TRANSFORM(ShiftLeftScalar, ShiftLefts, Scalar)
FRACTILE_TRANSFORM(ShiftRightScalar, ShiftRights, Scalar)
FRACTILE_TRANSFORM(Axpy, Axpy, Scalar)

// Even and Odd choose lanes of a register. In memory the elements are consecutive either way.
FRACTILE_TRANSFORM(ExpSubEven, ExpSub, Binary, true)
FRACTILE_TRANSFORM(ExpSubOdd, ExpSub, Binary, true)
FRACTILE_TRANSFORM(MulsEven, MulsCast, Scalar, true)
FRACTILE_TRANSFORM(MulsOdd, MulsCast, Scalar, true)

FRACTILE_TRANSFORM(Not, Not, Unary)
FRACTILE_TRANSFORM(Abs, Abs, Unary)
FRACTILE_TRANSFORM(Sqrt, Sqrt, Unary)
FRACTILE_TRANSFORM(Exp, Exp, Unary)
FRACTILE_TRANSFORM(Ln, Ln, Unary)

FRACTILE_TRANSFORM(Cast, Cast, Conversion, true)
FRACTILE_TRANSFORM(Rint, Cast, Unary, true)
FRACTILE_TRANSFORM(Ceil, Cast, Unary, true, Rounding::Ceil)
FRACTILE_TRANSFORM(Floor, Cast, Unary, true, Rounding::Floor)
FRACTILE_TRANSFORM(Round, Cast, Unary, true, Rounding::NearestAway)
FRACTILE_TRANSFORM(Trunc, Cast, Unary, true, Rounding::Truncate)

#undef FRACTILE_TRANSFORM

namespace fractile::detail {

// A trait's members are static, and each is optional.
template <class Trait, class = void>
inline constexpr Rounding kTraitRounding = Rounding::NearestEven;
template <class Trait>
inline constexpr Rounding kTraitRounding<Trait, std::void_t<decltype(Trait::roundMode)>> = RoundingOf(Trait::roundMode);

template <class Trait>
constexpr auto TraitSaturates(int /*preferred*/) -> decltype(static_cast<bool>(Trait::satMode))
{
    return static_cast<bool>(Trait::satMode);
}

template <class Trait>
bool TraitSaturates(...)
{
    return CurrentCore().modes.saturate;
}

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

enum class TransformFault : uint8_t { None, Operation, Selection, Arguments, Types };

template <class Facts, size_t count>
constexpr TransformFault FaultOfTransform(const TransformOperand (&operands)[count])
{
    using Form = TransformForm;
    if (Facts::form == Form::Unknown) {
        return TransformFault::Operation;
    }
    if (Facts::form == Form::Selection) {
        return TransformFault::Selection;
    }
    const size_t tensors = Facts::form == Form::Wide ? 4 : Facts::form == Form::Binary ? 3 : 2;
    if (count != tensors + (Facts::form == Form::Scalar ? 1 : 0)) {
        return TransformFault::Arguments;
    }
    bool typesAgree = true;
    for (size_t index = 0; index < count; ++index) {
        const TransformOperand& operand = operands[index];
        if (!(index < tensors ? operand.isUbTensor : operand.isNumber)) {
            return TransformFault::Arguments;
        }
        // Shift counts may differ in sign, and only the operations that say so may change the type.
        const DataType type = operands[count > 1 ? 1 : 0].type;
        const bool isCount = index == 2 && (Facts::op == VectorOp::ShiftLeft || Facts::op == VectorOp::ShiftRight) &&
                             IsInteger(operand.type) && BitsOf(operand.type) == BitsOf(type);
        typesAgree &= index >= tensors || operand.type == type || isCount || (index == 0 && Facts::changesType);
    }
    return typesAgree ? TransformFault::None : TransformFault::Types;
}

template <class Tensor>
isa::Address UbAddressOf(const Tensor& tensor)
{
    return AddressOf(Space::UB, detail::RawPointer(tensor.Data()));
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

template <class Argument>
ops::FlatTensor Flattened(const Argument& argument)
{
    ops::FlatTensor flat = {};
    if constexpr (kIsTensor<Argument>) {
        static_assert(kLeafCount<ShapeOf<typename Argument::layoutType>> <= ops::FlatTensor::kMostLeaves,
                      "Transform: a layout may have at most 8 leaves; Coalesce it");
        flat.data = detail::RawPointer(argument.Data());
        const auto add = [&](auto extent, auto stride) {
            flat.extents[flat.leaves] = static_cast<int64_t>(extent);
            flat.strides[flat.leaves++] = static_cast<int64_t>(stride);
        };
        detail::ForEachLeaf(add, argument.Shape(), argument.Stride());
    }
    return flat;
}

template <class Facts, class Trait, class Dst, class First, class... Rest>
void IssueTransform(const Dst& dst, const First& first, const Rest&... rest)
{
    using Element = typename First::valueType;
    const auto operand = [](const auto& tensor) {
        using Value = typename std::decay_t<decltype(tensor)>::valueType;
        return isa::VectorOperand::Dense(detail::UbAddressOf(tensor).offset, kDataTypeOf<Value>);
    };
    isa::Vector vector{Facts::op, {}, false, operand(dst), operand(first), operand(first)};
    vector.op = Facts::op == VectorOp::MulsCast && vector.dst.type == vector.a.type ? VectorOp::Muls : Facts::op;
    vector.lanes.count = dst.Size();
    vector.choices.rounding = Facts::form == TransformForm::Conversion ? kTraitRounding<Trait> : Facts::rounding;
    vector.choices.saturates = TraitSaturates<Trait>(0);
    if constexpr (Facts::form == TransformForm::Scalar) {
        vector.choices.scalar = vector::Scalar::Second;
        vector.scalar = detail::ScalarBits(static_cast<Element>(rest)...);
    } else if constexpr (Facts::form == TransformForm::Binary) {
        vector.b = operand(rest...);
    } else if constexpr (Facts::form == TransformForm::Wide) {
        const isa::VectorOperand factors[] = {operand(rest)...};
        vector.scalar = vector.a.offset;
        vector.a = factors[0];
        vector.b = factors[1];
    }
    const ops::FlatTensor tensors[] = {detail::Flattened(dst), detail::Flattened(first), detail::Flattened(rest)...};
    ops::TransformTensors(vector, tensors, 2 + (size_t{kIsTensor<Rest>} + ... + 0));
}

} // namespace fractile::detail

namespace AscendC::Te {

// The arguments are (dst, a), (dst, a, b), (dst, a, scalar) or, for Mull, (low, high, a, b).
template <class Instruction, class Trait = Std::ignore_t, class Dst, class... Sources>
void Transform(const Dst& dst, const Sources&... sources)
{
    namespace detail = fractile::detail;
    using Facts = detail::FactsOfTransform<Instruction>;
    constexpr detail::TransformOperand operands[] = {detail::OperandOf<Dst>(), detail::OperandOf<Sources>()...};
    constexpr detail::TransformFault fault = detail::FaultOfTransform<Facts>(operands);
    static_assert(fault != detail::TransformFault::Operation,
                  "Transform: the first template argument must be an operation of Te::Inst, such as Inst::Add");
    static_assert(
        fault != detail::TransformFault::Selection,
        "Transform: Inst::Select has no mask to choose by, and would give its first source; copy that instead");
    static_assert(fault != detail::TransformFault::Arguments,
                  "Transform: the arguments must be tensors in UB, as the operation takes them: (dst, a), (dst, a, b), "
                  "(dst, a, scalar) or (low, high, a, b)");
    static_assert(fault != detail::TransformFault::Types,
                  "Transform: the tensors must have one element type; convert with Inst::Cast first");
    if constexpr (fault == detail::TransformFault::None) {
        detail::IssueTransform<Facts, Trait>(dst, sources...);
    }
}

} // namespace AscendC::Te

// The arithmetic, logic and compound calls on tensors in UB, made from the rows of the table. Each has a form with a
// count of elements, and one with a mask, a number of repeats and strides. They run on V.
#pragma once

#include <fractile/vector/memory/typed.hpp>

// Each of these defines one overload. FRACTILE_COUNT_FORM and FRACTILE_REPEAT_FORM in typed.hpp give their arguments.
// clang-format off
#define FRACTILE_UNARY(op, Name, form, more, parameters, arguments)                                                    \
    template <class Element FRACTILE_UNPACK more>                                                                      \
    void Name(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, FRACTILE_UNPACK parameters)            \
    {                                                                                                                  \
        fractile::classic::OnTensors<fractile::vector::Op::op, form, Element>(                                         \
            #Name, {}, dst.address_, src.address_, src.address_, FRACTILE_UNPACK arguments);                           \
    }

#define FRACTILE_UNARY_WITH_ALGO(op, Name, form, more, parameters, arguments)                                          \
    template <class Element FRACTILE_UNPACK more, const op##Config& config = fractile::vector::kDefaultConfig<op##Config>> \
    void Name(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, FRACTILE_UNPACK parameters)            \
    {                                                                                                                  \
        fractile::classic::OnTensors<fractile::vector::Op::op, form, Element>(                                         \
            #Name, fractile::classic::ChoicesOf<op##Config, config>(), dst.address_, src.address_, src.address_,       \
            FRACTILE_UNPACK arguments);                                                                                \
    }

#define FRACTILE_MIXED_UNARY(op, Name, form, more, parameters, arguments)                                              \
    template <class Dst, class Src FRACTILE_UNPACK more>                                                               \
    void Name(const LocalTensor<Dst>& dst, const LocalTensor<Src>& src, FRACTILE_UNPACK parameters)                    \
    {                                                                                                                  \
        fractile::classic::OnTensors<fractile::vector::Op::op, form, Dst, Src>(                                        \
            #Name, {}, dst.address_, src.address_, src.address_, FRACTILE_UNPACK arguments);                           \
    }

#define FRACTILE_BINARY(op, Name, form, more, parameters, arguments)                                                   \
    template <class Element FRACTILE_UNPACK more>                                                                      \
    void Name(const LocalTensor<Element>& dst, const LocalTensor<Element>& src0, const LocalTensor<Element>& src1,     \
              FRACTILE_UNPACK parameters)                                                                              \
    {                                                                                                                  \
        fractile::classic::OnTensors<fractile::vector::Op::op, form, Element>(                                         \
            #Name, {}, dst.address_, src0.address_, src1.address_, FRACTILE_UNPACK arguments);                         \
    }

#define FRACTILE_BINARY_WITH_ALGO(op, Name, form, more, parameters, arguments)                                         \
    template <class Element FRACTILE_UNPACK more, const op##Config& config = fractile::vector::kDefaultConfig<op##Config>> \
    void Name(const LocalTensor<Element>& dst, const LocalTensor<Element>& src0, const LocalTensor<Element>& src1,     \
              FRACTILE_UNPACK parameters)                                                                              \
    {                                                                                                                  \
        fractile::classic::OnTensors<fractile::vector::Op::op, form, Element>(                                         \
            #Name, fractile::classic::ChoicesOf<op##Config, config>(), dst.address_, src0.address_, src1.address_,     \
            FRACTILE_UNPACK arguments);                                                                                \
    }

#define FRACTILE_MIXED_BINARY(op, Name, form, more, parameters, arguments)                                             \
    template <class Dst, class Src FRACTILE_UNPACK more>                                                               \
    void Name(const LocalTensor<Dst>& dst, const LocalTensor<Src>& src0, const LocalTensor<Src>& src1,                 \
              FRACTILE_UNPACK parameters)                                                                              \
    {                                                                                                                  \
        fractile::classic::OnTensors<fractile::vector::Op::op, form, Dst, Src>(                                        \
            #Name, {}, dst.address_, src0.address_, src1.address_, FRACTILE_UNPACK arguments);                         \
    }

#define FRACTILE_SHIFT(op, Name, form, more, parameters, arguments)                                                    \
    template <class Element, class Count>                                                                              \
    void Name(const LocalTensor<Element>& dst, const LocalTensor<Element>& src0, const LocalTensor<Count>& src1,       \
              FRACTILE_UNPACK parameters)                                                                              \
    {                                                                                                                  \
        static_assert(std::is_integral_v<PrimT<Count>> && std::is_signed_v<PrimT<Count>> &&                            \
                          sizeof(PrimT<Count>) == sizeof(PrimT<Element>),                                              \
                      #Name ": src1 must hold signed integers as wide as the elements of src0");                       \
        fractile::classic::OnTensors<fractile::vector::Op::op, form, Element>(                                         \
            #Name, {}, dst.address_, src0.address_, src1.address_, FRACTILE_UNPACK arguments);                         \
    }

#define FRACTILE_SCALAR_TERNARY(op, Name, form, more, parameters, arguments)                                           \
    template <class Dst, class Src FRACTILE_UNPACK more>                                                               \
    void Name(const LocalTensor<Dst>& dst, const LocalTensor<Src>& src, const PrimT<Src>& scalar,                      \
              FRACTILE_UNPACK parameters)                                                                              \
    {                                                                                                                  \
        fractile::classic::OnScalar<fractile::vector::Op::op, form, Dst>(#Name, dst.address_, src, scalar,             \
                                                                         FRACTILE_UNPACK arguments);                   \
    }

// The second overload is for those who spell out the scalar's type, as with a TensorTrait.
#define FRACTILE_SCALAR(op, Name, form, more, parameters, arguments)                                                   \
    template <class Named = BinaryDefaultType, bool isSetMask = true,                                                  \
              const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class Dst, class Left, class Right>                  \
    void Name(const LocalTensor<Dst>& dst, const Left& src0, const Right& src1, FRACTILE_UNPACK parameters)            \
    {                                                                                                                  \
        fractile::classic::OnScalar<fractile::vector::Op::op, form, Dst, config.scalarTensorIndex, Named>(             \
            #Name, dst.address_, src0, src1, FRACTILE_UNPACK arguments);                                               \
    }                                                                                                                  \
    FRACTILE_SPELT_SCALAR(op, Name, form, more, parameters, arguments)

#define FRACTILE_SPELT_SCALAR(op, Name, form, more, parameters, arguments)                                             \
    template <class Element, class Scalar, bool isSetMask = true>                                                      \
    void Name(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, const PrimT<Scalar>& scalar,           \
              FRACTILE_UNPACK parameters)                                                                              \
    {                                                                                                                  \
        fractile::classic::OnScalar<fractile::vector::Op::op, form, Element>(#Name, dst.address_, src, scalar,         \
                                                                             FRACTILE_UNPACK arguments);               \
    }

#define FRACTILE_SCALAR_SHIFT(op, Name, form, more, parameters, arguments)                                             \
    template <class Element, bool isSetMask = true>                                                                    \
    void Name(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, const PrimT<Element>& scalar,          \
              FRACTILE_UNPACK parameters)                                                                              \
    {                                                                                                                  \
        fractile::classic::OnScalar<fractile::vector::Op::op, form, Element>(#Name, dst.address_, src, scalar,         \
                                                                             FRACTILE_UNPACK arguments);               \
    }                                                                                                                  \
    FRACTILE_SPELT_SCALAR(op, Name, form, more, parameters, arguments)

#define FRACTILE_MIXED_SCALAR(op, Name, form, more, parameters, arguments)                                             \
    template <class NamedDst = BinaryDefaultType, class Named = BinaryDefaultType,                                     \
              const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class Dst, class Left, class Right>                  \
    void Name(const LocalTensor<Dst>& dst, const Left& src0, const Right& src1, FRACTILE_UNPACK parameters)            \
    {                                                                                                                  \
        fractile::classic::OnScalar<fractile::vector::Op::op, form, Dst, config.scalarTensorIndex, Named>(             \
            #Name, dst.address_, src0, src1, FRACTILE_UNPACK arguments);                                               \
    }

// With a scalar, the count form takes isSetMask too.
#define FRACTILE_SCALAR_FORMS(Define, op, Name)                                                                        \
    Define(op, Name, fractile::vector::Form::Count, (), (int64_t count),                                               \
           (fractile::classic::Extent::Count(count, isSetMask)))                                                       \
    FRACTILE_REPEAT_FORM(Define, op, Name, UnaryRepeatParams)

#define FRACTILE_CALL_Unary(op, Name) FRACTILE_BOTH_FORMS(FRACTILE_UNARY, op, Name, UnaryRepeatParams)
#define FRACTILE_CALL_UnaryWithAlgo(op, Name) FRACTILE_BOTH_FORMS(FRACTILE_UNARY_WITH_ALGO, op, Name, UnaryRepeatParams)
#define FRACTILE_CALL_MixedUnary(op, Name) FRACTILE_COUNT_FORM(FRACTILE_MIXED_UNARY, op, Name)
#define FRACTILE_CALL_Binary(op, Name) FRACTILE_BOTH_FORMS(FRACTILE_BINARY, op, Name, BinaryRepeatParams)
#define FRACTILE_CALL_BinaryWithAlgo(op, Name) FRACTILE_BOTH_FORMS(FRACTILE_BINARY_WITH_ALGO, op, Name, BinaryRepeatParams)
#define FRACTILE_CALL_MixedBinary(op, Name) FRACTILE_BOTH_FORMS(FRACTILE_MIXED_BINARY, op, Name, BinaryRepeatParams)
#define FRACTILE_CALL_Shift(op, Name) FRACTILE_COUNT_FORM(FRACTILE_SHIFT, op, Name)
#define FRACTILE_CALL_Ternary FRACTILE_CALL_Binary
#define FRACTILE_CALL_MixedTernary FRACTILE_CALL_MixedBinary
#define FRACTILE_CALL_ScalarTernary(op, Name) FRACTILE_BOTH_FORMS(FRACTILE_SCALAR_TERNARY, op, Name, UnaryRepeatParams)
#define FRACTILE_CALL_Scalar(op, Name) FRACTILE_SCALAR_FORMS(FRACTILE_SCALAR, op, Name)
#define FRACTILE_CALL_ScalarShift(op, Name) FRACTILE_SCALAR_FORMS(FRACTILE_SCALAR_SHIFT, op, Name)
#define FRACTILE_CALL_MixedScalar(op, Name) FRACTILE_COUNT_FORM(FRACTILE_MIXED_SCALAR, op, Name)

// These shapes have one or two rows each, whose calls are written out: below, and in the headers beside this one.
#define FRACTILE_CALL_TwoResults(op, Name)
#define FRACTILE_CALL_Convert(op, Name)
#define FRACTILE_CALL_Fill(op, Name)
#define FRACTILE_CALL_Compare(op, Name)
#define FRACTILE_CALL_ScalarCompare(op, Name)
#define FRACTILE_CALL_Select(op, Name)

namespace AscendC {
inline namespace FRACTILE_ARCH_NAMESPACE {

#define FRACTILE_ROW FRACTILE_TENSOR_CALL
#include <fractile/vector/table/elementwise.def>

// Older names.
FRACTILE_CALL_Ternary(MulAddRelu, FusedMulAddRelu)
FRACTILE_CALL_Binary(AbsSub, FusedAbsSub)
FRACTILE_CALL_MixedBinary(ExpSub, FusedExpSub)
FRACTILE_CALL_MixedScalar(MulsCast, FusedMulsCast)

// The form that names no types. Its `half` depends on isSetMask, so that the types are checked only if it is called.
template <bool isSetMask>
void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0, const LocalTensor<int32_t>& src1,
                fractile::classic::MaskArgument mask, int64_t repeatTime, const BinaryRepeatParams& params)
{
    using Half = std::conditional_t<isSetMask, half, half>;
    AddDeqRelu<Half, int32_t, isSetMask>(dst, src0, src1, mask, repeatTime, params);
}
// clang-format on

// With `roundEn`, a signed result takes in the last bit that was shifted out.
template <class Element, bool isSetMask = true>
void ShiftRight(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, const PrimT<Element>& scalar,
                fractile::classic::MaskArgument mask, int64_t repeatTime, const UnaryRepeatParams& params, bool roundEn)
{
    using namespace fractile::classic;
    using fractile::vector::Op;
    if constexpr (fractile::vector::Require<Op::ShiftRights, fractile::vector::Form::Repeats, PrimT<Element>>()) {
        const Op op = roundEn && std::is_signed_v<PrimT<Element>> ? Op::ShiftRightRounding : Op::ShiftRights;
        Compute({"ShiftRight", op, {fractile::vector::Scalar::Second}}, dst.Untyped(), Source::Of(src.Untyped()),
                SourceOf<PrimT<Element>>(scalar), Extent::Repeats(mask, repeatTime, isSetMask), StridesOf(params));
    }
}

template <class Element, class Scalar, bool isSetMask = true>
void ShiftRight(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, const PrimT<Scalar>& scalar,
                fractile::classic::MaskArgument mask, int64_t repeatTime, const UnaryRepeatParams& params, bool roundEn)
{
    ShiftRight<Element, isSetMask>(dst, src, scalar, mask, repeatTime, params, roundEn);
}

// The low and the high halves of the products.
template <class Element>
void Mull(const LocalTensor<Element>& dst0, const LocalTensor<Element>& dst1, const LocalTensor<Element>& src0,
          const LocalTensor<Element>& src1, int64_t count)
{
    fractile::vector::Require<fractile::vector::Op::Mull, fractile::vector::Form::Count, PrimT<Element>>();
    fractile::classic::MultiplyWide(dst0.Untyped(), dst1.Untyped(), src0.Untyped(), src1.Untyped(), count);
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC

#undef FRACTILE_UNARY
#undef FRACTILE_UNARY_WITH_ALGO
#undef FRACTILE_MIXED_UNARY
#undef FRACTILE_BINARY
#undef FRACTILE_BINARY_WITH_ALGO
#undef FRACTILE_MIXED_BINARY
#undef FRACTILE_SHIFT
#undef FRACTILE_SCALAR_TERNARY
#undef FRACTILE_SCALAR
#undef FRACTILE_SPELT_SCALAR
#undef FRACTILE_SCALAR_SHIFT
#undef FRACTILE_MIXED_SCALAR
#undef FRACTILE_SCALAR_FORMS
#include <fractile/vector/table/forget_calls.def>

// The vector calls that make a bit for each element, and that select by such bits. Bit i, counted from the low end of
// the first byte, belongs to element i.
#pragma once

#include <fractile/vector/memory/typed.hpp>

namespace fractile::classic {

// The default config of Select, in which neither of two tensors is a scalar.
inline constexpr AscendC::BinaryConfig kNoScalarTensor = {-1};

constexpr Operation ComparisonOf(const char* call, vector::Op op, AscendC::CMPMODE mode, vector::Choices choices = {})
{
    choices.comparison = mode;
    return {call, op, choices};
}

template <class Bits>
constexpr void RequireBytesForBits()
{
    static_assert(std::is_integral_v<Bits> && sizeof(Bits) == 1,
                  "Compare, Compares: dst takes a bit for each element, and must hold uint8_t");
}

inline namespace FRACTILE_ARCH_NAMESPACE {

template <vector::Form form, class Bits, int index, class Named, class Left, class Right>
void CompareWithScalar(const char* call, const View& dst, const Left& left, const Right& right, AscendC::CMPMODE mode,
                       const Extent& extent, const CallStrides& strides = kNoStrides)
{
    using Sources = WithScalar<Left, Right, index, Named>;
    using Element = typename Sources::Element;
    RequireBytesForBits<AscendC::PrimT<Bits>>();
    if constexpr (Sources::Require()) {
        vector::Require<vector::Op::Compares, form, Element>();
        CompareLanes(ComparisonOf(call, vector::Op::Compares, mode, Sources::kChoices), &dst, SourceOf<Element>(left),
                     SourceOf<Element>(right), extent, strides);
    }
}

template <vector::Form form, class Dst, class Bits, int index, class Left, class Right>
void SelectAmong(const View& dst, const View& bits, const Left& left, const Right& right, AscendC::SELMODE mode,
                 const Extent& extent, const CallStrides& strides = kNoStrides)
{
    using Sources = WithScalar<Left, Right, index == 0 ? 0 : 1, Dst>;
    using Element = AscendC::PrimT<Dst>;
    static_assert(std::is_unsigned_v<AscendC::PrimT<Bits>>, "Select: selMask must hold unsigned integers");
    vector::Require<vector::Op::Select, form, Element>();
    vector::Choices choices;
    if constexpr (Sources::kBothTensors && index < 0) {
        static_assert(std::is_same_v<Left, Right> && std::is_same_v<typename Sources::Element, Element>,
                      "Select: dst and both sources must have one element type");
    } else if constexpr (Sources::Require()) {
        const bool hasScalar = !Sources::kBothTensors || mode == AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE;
        choices = hasScalar ? Sources::kChoices : choices;
    }
    SelectLanes({"Select", vector::Op::Select, choices}, dst, &bits, SourceOf<Element>(left), SourceOf<Element>(right),
                mode, extent, strides);
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::classic

namespace AscendC {
inline namespace FRACTILE_ARCH_NAMESPACE {

#define FRACTILE_COMPARE(op, Name, form, more, parameters, arguments)                                                  \
    template <class Element, class Bits FRACTILE_UNPACK more>                                                          \
    void Name(const LocalTensor<Bits>& dst, const LocalTensor<Element>& src0, const LocalTensor<Element>& src1,        \
              CMPMODE mode, FRACTILE_UNPACK parameters)                                                                \
    {                                                                                                                  \
        using namespace fractile::classic;                                                                             \
        RequireBytesForBits<PrimT<Bits>>();                                                                            \
        fractile::vector::Require<fractile::vector::Op::op, form, PrimT<Element>>();                                   \
        CompareLanes(ComparisonOf(#Name, fractile::vector::Op::op, mode), dst.Untyped().AsOptional(),                  \
                     Source::Of(src0.Untyped()), Source::Of(src1.Untyped()), FRACTILE_UNPACK arguments);               \
    }

#define FRACTILE_COMPARE_WITH_SCALAR(op, Name, form, more, parameters, arguments)                                      \
    template <class Named = BinaryDefaultType, class NamedBits = BinaryDefaultType, bool isSetMask = true,             \
              const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class Bits, class Left, class Right>                 \
    void Name(const LocalTensor<Bits>& dst, const Left& src0, const Right& src1, CMPMODE mode,                         \
              FRACTILE_UNPACK parameters)                                                                              \
    {                                                                                                                  \
        fractile::classic::CompareWithScalar<form, Bits, config.scalarTensorIndex, Named>(                             \
            #Name, dst.Untyped(), src0, src1, mode, FRACTILE_UNPACK arguments);                                        \
    }

// A set bit takes src0.
#define FRACTILE_SELECT(op, Name, form, more, parameters, arguments)                                                   \
    template <class Named = BinaryDefaultType, class Bits FRACTILE_UNPACK more,                                        \
              const BinaryConfig& config = fractile::classic::kNoScalarTensor, class Dst, class Left, class Right>     \
    void Name(const LocalTensor<Dst>& dst, const LocalTensor<Bits>& selMask, const Left& src0, const Right& src1,      \
              SELMODE mode, FRACTILE_UNPACK parameters)                                                                \
    {                                                                                                                  \
        fractile::classic::SelectAmong<form, Dst, Bits, config.scalarTensorIndex>(                                     \
            dst.Untyped(), selMask.Untyped(), src0, src1, mode, FRACTILE_UNPACK arguments);                            \
    }

FRACTILE_BOTH_FORMS(FRACTILE_COMPARE, Compare, Compare, BinaryRepeatParams)
FRACTILE_BOTH_FORMS(FRACTILE_COMPARE_WITH_SCALAR, Compares, Compares, UnaryRepeatParams)
FRACTILE_BOTH_FORMS(FRACTILE_COMPARE_WITH_SCALAR, Compares, CompareScalar, UnaryRepeatParams)
FRACTILE_BOTH_FORMS(FRACTILE_SELECT, Select, Select, BinaryRepeatParams)

#undef FRACTILE_COMPARE
#undef FRACTILE_COMPARE_WITH_SCALAR
#undef FRACTILE_SELECT

// One repeat, into the compare register.
template <class Element, bool isSetMask = true>
void Compare(const LocalTensor<Element>& src0, const LocalTensor<Element>& src1, CMPMODE mode,
             fractile::classic::MaskArgument mask, const BinaryRepeatParams& params)
{
    using namespace fractile::classic;
    static_assert(std::is_same_v<PrimT<Element>, half> || std::is_same_v<PrimT<Element>, float>,
                  "Compare: into the compare register, the type must be half or float");
    CompareLanes(ComparisonOf("Compare", fractile::vector::Op::Compare, mode), nullptr, Source::Of(src0.Untyped()),
                 Source::Of(src1.Untyped()), Extent::Repeats(mask, 1, isSetMask), StridesOf(params));
}

// Under the core's mask. The compare register holds the bits, or in VSEL_TENSOR_TENSOR_MODE their address.
template <class Element, SELMODE mode>
void Select(const LocalTensor<Element>& dst, const LocalTensor<Element>& src0, const LocalTensor<Element>& src1,
            int64_t repeatTime, const BinaryRepeatParams& params)
{
    using namespace fractile::classic;
    using fractile::vector::Op;
    fractile::vector::Require<Op::Select, fractile::vector::Form::Repeats, PrimT<Element>>();
    SelectLanes({"Select", Op::Select}, dst.Untyped(), nullptr, Source::Of(src0.Untyped()), Source::Of(src1.Untyped()),
                mode, Extent::RepeatsUnderCoreMask(repeatTime), StridesOf(params));
}

// Under the core's mask. A clear bit takes the scalar that the compare register holds.
template <class Element, class Bits>
void Select(const LocalTensor<Element>& dst, const LocalTensor<Bits>& selMask, const LocalTensor<Element>& src0,
            int64_t repeatTime, const BinaryRepeatParams& params)
{
    static_assert(std::is_unsigned_v<PrimT<Bits>>, "Select: selMask must hold unsigned integers");
    fractile::vector::Require<fractile::vector::Op::Select, fractile::vector::Form::Repeats, PrimT<Element>>();
    fractile::classic::SelectOrRegister("Select", dst.Untyped(), selMask.Untyped(), src0.Untyped(), repeatTime,
                                        fractile::classic::StridesOf(params));
}

} // namespace FRACTILE_ARCH_NAMESPACE

// These two move the register's 16 bytes.
template <class Element>
void GetCmpMask(const LocalTensor<Element>& dst)
{
    fractile::classic::ReadCompareRegister("GetCmpMask", dst.Untyped());
}

template <class Element>
void SetCmpMask(const LocalTensor<Element>& src)
{
    fractile::classic::WriteCompareRegister("SetCmpMask", src.Untyped());
}

} // namespace AscendC

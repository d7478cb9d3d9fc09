// From the template arguments of a computing call on registers to its operation, or to one compile error.
#pragma once

#include <type_traits>

#include <fractile/vector/registers/compute_modes.hpp>
#include <fractile/vector/registers/computing.hpp>
#include <fractile/vector/registers/types.hpp>
#include <fractile/vector/table/require.hpp>

namespace fractile::registers {

using AscendC::Reg::DefaultType;
using AscendC::Reg::MaskMergeMode;
using AscendC::Reg::RegLayout;
using vector::Op;

// As a default template argument, it also leaves calls on masks and on pointers to their own overloads.
template <class Tensor>
using ElementOf = typename Tensor::ActualT;

template <class Tensor>
inline constexpr isa::RegisterType kTypeIn = {vector::kTypeOf<ElementOf<Tensor>>, Tensor::REG_NUM};

template <Op op, class Dst, class Src = Dst, MaskMergeMode mode = MaskMergeMode::ZEROING, bool keepsSubnormals = false>
inline constexpr RegisterOperation
    kOperation = isa::OperationOn(kTarget, op, kTypeIn<Dst>, kTypeIn<Src>, isa::kPacked, mode == MaskMergeMode::MERGING,
                                  {vector::Scalar::None, Rounding::NearestEven, AscendC::CMPMODE::LT, keepsSubnormals});

// Of a call whose narrower operand has a RegLayout.
template <Op op, class Dst, class Src, RegLayout layout, vector::RoundMode round = vector::RoundMode::CAST_NONE,
          bool saturates = true>
inline constexpr RegisterOperation kConversion = isa::OperationOn(
    kTarget, op, kTypeIn<Dst>, kTypeIn<Src>, layout == RegLayout::UNKNOWN ? 0 : static_cast<int>(layout), false,
    {vector::Scalar::None, vector::RoundingOf(round), AscendC::CMPMODE::LT, false, saturates});

template <Op op, class Src, AscendC::CMPMODE comparison>
inline constexpr RegisterOperation kComparison = isa::OperationOn(kTarget, op, kTypeIn<Src>, kTypeIn<Src>, 0, false,
                                                                  {vector::Scalar::None, Rounding::NearestEven,
                                                                   comparison});

constexpr bool TakesMergeMode(Op op, MaskMergeMode mode)
{
    if (mode == MaskMergeMode::MERGING) {
        return op == Op::Add || op == Op::Max || op == Op::Min || op == Op::Duplicate || op == Op::Move;
    }
    return mode == MaskMergeMode::ZEROING && op != Op::Move;
}

template <class Named, class Tensor>
inline constexpr bool kIsNamedRightly =
    std::is_same_v<Named, DefaultType> || vector::kTypeOf<Named> == kTypeIn<Tensor>.element;

template <Op op, class Dst, class Src>
inline constexpr bool kIsInTable = vector::Takes(op, vector::Column::Registers3510, kTypeIn<Dst>.element,
                                                 kTypeIn<Src>.element);

// Gives one compile error unless the call has these types and this mode.
// NamedDst and NamedSrc are the element types that the caller may have spelt out.
template <Op op, MaskMergeMode mode, class NamedDst, class Dst, class NamedSrc = NamedDst, class Src = Dst>
void Allow()
{
    if constexpr (!kIsInTable<op, Dst, Src>) {
        vector::Require<op, vector::Form::Registers, ElementOf<Dst>, ElementOf<Src>>();
    } else if constexpr (!TakesMergeMode(op, mode)) {
        static_assert(op != Op::Move, "Move: the mode must be MaskMergeMode::MERGING; Select can put zeros elsewhere");
        static_assert(op == Op::Move, "the mode of this register call must be MaskMergeMode::ZEROING; only Add, Max, "
                                      "Min, Duplicate and Move merge, so follow it with Select or Move");
    } else {
        static_assert(kIsNamedRightly<NamedDst, Dst> && kIsNamedRightly<NamedSrc, Src>,
                      "the element types in the template arguments of a register call must be those of its "
                      "registers; leave them out, or cast the reference to the register");
    }
}

// The calls that only move or combine bits have more types under their C names, and in Transform.
constexpr vector::Types FurtherTypesInC(Op op)
{
    constexpr vector::Types kFp8 = vector::kTypes<void(fp8_e4m3fn_t, fp8_e5m2_t)>;
    constexpr vector::Types kByteFloats = kFp8 | vector::kTypes<void(hifloat8_t, fp8_e8m0_t)>;
    switch (op) {
    case Op::And: return kFp8 | vector::kTypes<void(half, bfloat16_t, float)>;
    case Op::Or: return vector::kTypes<void(half, float)>;
    case Op::Select: return kFp8 | vector::kTypes<hifloat8_t>;
    case Op::Squeeze: return kByteFloats | vector::kTypes<bfloat16_t>;
    case Op::InterleaveLanes:
    case Op::DeinterleaveLanes: return kByteFloats;
    default: return {};
    }
}

// The `mode` of Exp and its kin: a MaskMergeMode, or the address of the call's own struct.
template <class Specific>
constexpr Specific SpecificModeOf(MaskMergeMode mode)
{
    Specific specific;
    specific.mrgMode = mode;
    return specific;
}

template <class Specific>
constexpr Specific SpecificModeOf(const Specific* mode)
{
    return *mode;
}

template <class Algo>
constexpr bool TakesAlgorithm(Algo /*algo*/, DataType /*type*/)
{
    return true;
}

constexpr bool TakesAlgorithm(AscendC::SqrtAlgo algo, DataType type)
{
    using Algo = AscendC::SqrtAlgo;
    return type == DataType::Float || (algo != Algo::FAST_INVERSE && algo != Algo::PRECISION_0ULP_FTZ_FALSE);
}

constexpr bool TakesAlgorithm(AscendC::DivAlgo algo, DataType type)
{
    switch (algo) {
    case AscendC::DivAlgo::DIFF_COMPENSATION:
    case AscendC::DivAlgo::PRECISION_0ULP_FTZ_TRUE: return type == DataType::Float || type == DataType::Complex64;
    case AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE: return type == DataType::Float;
    case AscendC::DivAlgo::PRECISION_1ULP_FTZ_FALSE: return type == DataType::Float || type == DataType::Half;
    default: return true;
    }
}

template <Op op, class Specific, auto mode, class Named, class Tensor>
const RegisterOperation& OperationWithAlgorithm()
{
    constexpr Specific kSpecific = SpecificModeOf<Specific>(mode);
    Allow<op, kSpecific.mrgMode, Named, Tensor>();
    static_assert(!kIsInTable<op, Tensor, Tensor> || TakesAlgorithm(kSpecific.algo, kTypeIn<Tensor>.element),
                  "Div, Sqrt: the algorithms of 0 ulp are for float (and, if they flush subnormals, for Div of "
                  "complex64), and PRECISION_1ULP_FTZ_FALSE is for half and float; other types take INTRINSIC");
    return kOperation<op, Tensor, Tensor, MaskMergeMode::ZEROING, vector::KeepsSubnormals(kSpecific.algo)>;
}

// Any layout will do for operands with as many elements as each other.
template <class Dst, class Src>
constexpr bool TakesLayout(RegLayout layout)
{
    const RegisterOperation& operation = kConversion<Op::Cast, Dst, Src, RegLayout::ZERO>;
    const int layouts = operation.dst.spread * operation.src.spread;
    return layouts == 1 || (layout != RegLayout::UNKNOWN && static_cast<int>(layout) < layouts);
}

template <Op op, RegLayout layout, class Dst, class Src>
void AllowLayout()
{
    static_assert(!kIsInTable<op, Dst, Src> || TakesLayout<Dst, Src>(layout),
                  "between types of two widths, the RegLayout must say which narrow elements take part: ZERO or ONE, "
                  "and also TWO or THREE if the wide type has four times the bits");
}

template <Op op, class Values, class Counts>
void AllowShiftCounts()
{
    static_assert(!kIsInTable<op, Values, Values> ||
                      (std::is_integral_v<ElementOf<Counts>> && std::is_signed_v<ElementOf<Counts>> &&
                       sizeof(ElementOf<Counts>) == sizeof(ElementOf<Values>) && Counts::REG_NUM == Values::REG_NUM),
                  "ShiftLeft, ShiftRight: the counts must be signed integers as wide as the values, with one RegTrait");
}

// A scalar operand in the registers' type. The temporary lasts as long as the call that it is made for.
template <class Tensor>
struct ScalarFor {
    template <class Scalar>
    explicit ScalarFor(const Scalar& scalar) : element(static_cast<ElementOf<Tensor>>(scalar))
    {
    }

    const void* Address() const { return &element; }

    ElementOf<Tensor> element;
};

} // namespace fractile::registers

namespace AscendC::Reg {
namespace compute = fractile::registers;
} // namespace AscendC::Reg

// The calls of AscendC::Reg that work lane by lane. There is one signature for each shape, and the table's rows do the
// rest. The template parameters are the vendor's: T and U are element types, which may be left to the registers.
#pragma once

#include <fractile/vector/registers/compute_rules.hpp>

namespace AscendC::Reg {

// clang-format off
#define FRACTILE_CALL_Unary(op, Name)                                                                                  \
    template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class R,                             \
              class = compute::ElementOf<R>>                                                                           \
    void Name(R& dst, const R& src, const MaskReg& mask)                                                               \
    {                                                                                                                  \
        compute::Allow<compute::Op::op, mode, T, R>();                                                                 \
        compute::Compute(#Name, compute::kOperation<compute::Op::op, R, R, mode>, dst, src, src, mask);                \
    }

#define FRACTILE_CALL_UnaryWithAlgo(op, Name)                                                                          \
    template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, class R>                                      \
    void Name(R& dst, const R& src, const MaskReg& mask)                                                               \
    {                                                                                                                  \
        compute::Compute(#Name, compute::OperationWithAlgorithm<compute::Op::op, Name##SpecificMode, mode, T, R>(),    \
                         dst, src, src, mask);                                                                         \
    }

#define FRACTILE_CALL_MixedUnary(op, Name)                                                                             \
    template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class Dst,    \
              class Src>                                                                                               \
    void Name(Dst& dst, const Src& src, const MaskReg& mask)                                                           \
    {                                                                                                                  \
        compute::Allow<compute::Op::op, mode, T, Dst, U, Src>();                                                       \
        compute::Compute(#Name, compute::kOperation<compute::Op::op, Dst, Src, mode>, dst, src, src, mask);            \
    }

#define FRACTILE_CALL_Binary(op, Name)                                                                                 \
    template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class R,                             \
              class = compute::ElementOf<R>>                                                                           \
    void Name(R& dst, const R& a, const R& b, const MaskReg& mask)                                                     \
    {                                                                                                                  \
        compute::Allow<compute::Op::op, mode, T, R>();                                                                 \
        compute::Compute(#Name, compute::kOperation<compute::Op::op, R, R, mode>, dst, a, b, mask);                    \
    }
#define FRACTILE_CALL_Ternary FRACTILE_CALL_Binary
#define FRACTILE_CALL_MixedTernary FRACTILE_CALL_Binary

#define FRACTILE_CALL_BinaryWithAlgo(op, Name)                                                                         \
    template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, class R>                                      \
    void Name(R& dst, const R& a, const R& b, const MaskReg& mask)                                                     \
    {                                                                                                                  \
        compute::Compute(#Name, compute::OperationWithAlgorithm<compute::Op::op, Name##SpecificMode, mode, T, R>(),    \
                         dst, a, b, mask);                                                                             \
    }

#define FRACTILE_CALL_MixedBinary(op, Name)                                                                            \
    template <class T = DefaultType, class U = DefaultType, RegLayout layout = RegLayout::ZERO,                        \
              MaskMergeMode mode = MaskMergeMode::ZEROING, class Dst, class Src>                                       \
    void Name(Dst& dst, const Src& a, const Src& b, const MaskReg& mask)                                               \
    {                                                                                                                  \
        compute::Allow<compute::Op::op, mode, T, Dst, U, Src>();                                                       \
        compute::AllowLayout<compute::Op::op, layout, Dst, Src>();                                                     \
        compute::Compute(#Name, compute::kConversion<compute::Op::op, Dst, Src, layout>, dst, a, b, mask);             \
    }

#define FRACTILE_CALL_Shift(op, Name)                                                                                  \
    template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class R,      \
              class Counts>                                                                                            \
    void Name(R& dst, const R& src, const Counts& counts, const MaskReg& mask)                                         \
    {                                                                                                                  \
        compute::Allow<compute::Op::op, mode, T, R>();                                                                 \
        compute::AllowShiftCounts<compute::Op::op, R, Counts>();                                                       \
        compute::Compute(#Name, compute::kOperation<compute::Op::op, R, R, mode>, dst, src, counts, mask);             \
    }

#define FRACTILE_CALL_Scalar(op, Name)                                                                                 \
    template <class T = DefaultType, class Scalar, MaskMergeMode mode = MaskMergeMode::ZEROING, class R>               \
    void Name(R& dst, const R& src, Scalar scalar, const MaskReg& mask)                                                \
    {                                                                                                                  \
        compute::Allow<compute::Op::op, mode, T, R>();                                                                 \
        compute::ComputeWithScalar(#Name, compute::kOperation<compute::Op::op, R, R, mode>, dst, src,                  \
                                   compute::ScalarFor<R>(scalar).Address(), mask);                                     \
    }
#define FRACTILE_CALL_ScalarTernary FRACTILE_CALL_Scalar

#define FRACTILE_CALL_MixedScalar(op, Name)                                                                            \
    template <class T = DefaultType, class U = DefaultType, class Scalar, RegLayout layout = RegLayout::ZERO,          \
              class Dst, class Src>                                                                                    \
    void Name(Dst& dst, const Src& src, Scalar scalar, const MaskReg& mask)                                            \
    {                                                                                                                  \
        compute::Allow<compute::Op::op, MaskMergeMode::ZEROING, T, Dst, U, Src>();                                     \
        compute::AllowLayout<compute::Op::op, layout, Dst, Src>();                                                     \
        compute::ComputeWithScalar(#Name, compute::kConversion<compute::Op::op, Dst, Src, layout>, dst, src,           \
                                   compute::ScalarFor<Src>(scalar).Address(), mask);                                   \
    }

#define FRACTILE_CALL_ScalarShift(op, Name)                                                                            \
    template <class T = DefaultType, class Scalar, MaskMergeMode mode = MaskMergeMode::ZEROING, class R>               \
    void Name(R& dst, const R& src, Scalar bits, const MaskReg& mask)                                                  \
    {                                                                                                                  \
        compute::Allow<compute::Op::op, mode, T, R>();                                                                 \
        compute::ShiftByScalar(#Name, compute::kOperation<compute::Op::op, R, R, mode>, dst, src,                      \
                               static_cast<int64_t>(bits), mask);                                                      \
    }

#define FRACTILE_CALL_TwoResults(op, Name)                                                                             \
    template <class T = DefaultType, class R>                                                                          \
    void Name(R& low, R& high, const R& a, const R& b, const MaskReg& mask)                                            \
    {                                                                                                                  \
        compute::Allow<compute::Op::op, MaskMergeMode::ZEROING, T, R>();                                               \
        compute::MultiplyWide(#Name, compute::kOperation<compute::Op::op, R>, low, high, a, b, mask);                  \
    }

#define FRACTILE_CALL_Carry(op, Name)                                                                                  \
    template <class T = DefaultType, class R>                                                                          \
    void Name(MaskReg& carry, R& dst, const R& a, const R& b, const MaskReg& carryIn, const MaskReg& mask)             \
    {                                                                                                                  \
        compute::Allow<compute::Op::op, MaskMergeMode::ZEROING, T, R>();                                               \
        compute::ComputeWithCarry(#Name, compute::kOperation<compute::Op::op, R>, carry, dst, a, b, &carryIn, mask);   \
    }

#define FRACTILE_CALL_CarryOut(op, Name)                                                                               \
    template <class T = DefaultType, class R>                                                                          \
    void Name(MaskReg& carry, R& dst, const R& a, const R& b, const MaskReg& mask)                                     \
    {                                                                                                                  \
        compute::Allow<compute::Op::op, MaskMergeMode::ZEROING, T, R>();                                               \
        compute::ComputeWithCarry(#Name, compute::kOperation<compute::Op::op, R>, carry, dst, a, b, nullptr, mask);    \
    }

#define FRACTILE_CALL_Compare(op, Name)                                                                                \
    template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, class R>                                              \
    void Name(MaskReg& dst, const R& a, const R& b, const MaskReg& mask)                                               \
    {                                                                                                                  \
        compute::Allow<compute::Op::op, MaskMergeMode::ZEROING, T, R>();                                               \
        compute::CompareLanes(#Name, compute::kComparison<compute::Op::op, R, mode>, dst, a, b, mask);                 \
    }

#define FRACTILE_CALL_ScalarCompare(op, Name)                                                                          \
    template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, class R, class Scalar>                                \
    void Name(MaskReg& dst, const R& src, Scalar scalar, const MaskReg& mask)                                          \
    {                                                                                                                  \
        compute::Allow<compute::Op::op, MaskMergeMode::ZEROING, T, R>();                                               \
        compute::CompareWithScalar(#Name, compute::kComparison<compute::Op::op, R, mode>, dst, src,                    \
                                   compute::ScalarFor<R>(scalar).Address(), mask);                                     \
    }

#define FRACTILE_CALL_Select(op, Name)                                                                                 \
    template <class T = DefaultType, class R, class = compute::ElementOf<R>>                                           \
    void Name(R& dst, const R& selected, const R& other, const MaskReg& mask)                                          \
    {                                                                                                                  \
        compute::Allow<compute::Op::op, MaskMergeMode::ZEROING, T, R>();                                               \
        compute::SelectLanes(#Name, compute::kOperation<compute::Op::op, R>, dst, selected, other, mask);              \
    }

// Duplicate is written out below, and Cast and Truncate in conversions.hpp.
#define FRACTILE_CALL_Fill(op, Name)
#define FRACTILE_CALL_Convert(op, Name)

#define FRACTILE_ROW FRACTILE_REGISTER_CALL
#include <fractile/vector/table/elementwise.def>

FRACTILE_CALL_CarryOut(AddC, Add)
FRACTILE_CALL_CarryOut(SubC, Sub)

// Older names, which operators still use.
FRACTILE_CALL_Binary(AbsSub, FusedAbsSub)
FRACTILE_CALL_Ternary(FusedMulAdd, FusedMulDstAdd)
FRACTILE_CALL_MixedBinary(ExpSub, FusedExpSub)
FRACTILE_CALL_MixedScalar(MulsCast, FusedMulsCast)
FRACTILE_CALL_ScalarCompare(Compares, CompareScalar)
FRACTILE_CALL_CarryOut(AddC, AddCarryOut)
FRACTILE_CALL_CarryOut(SubC, SubCarryOut)
FRACTILE_CALL_Carry(AddC, AddCarryOuts)
FRACTILE_CALL_Carry(SubC, SubCarryOuts)

#undef FRACTILE_CALL_CarryOut
#include <fractile/vector/table/forget_calls.def>
template <class T = DefaultType, class Scalar, class R>
void Duplicate(R& dst, Scalar scalar)
{
    compute::Allow<compute::Op::Duplicate, MaskMergeMode::ZEROING, T, R>();
    compute::FillLanes("Duplicate", compute::kOperation<compute::Op::Duplicate, R>, dst,
                       compute::ScalarFor<R>(scalar).Address(), compute::kEveryLane);
}
// clang-format on

template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class Scalar, class R>
void Duplicate(R& dst, const Scalar& scalar, const MaskReg& mask)
{
    compute::Allow<compute::Op::Duplicate, mode, T, R>();
    compute::FillLanes("Duplicate", compute::kOperation<compute::Op::Duplicate, R, R, mode>, dst,
                       compute::ScalarFor<R>(scalar).Address(), mask);
}

template <class T = DefaultType, HighLowPart pos = HighLowPart::LOWEST, MaskMergeMode mode = MaskMergeMode::ZEROING,
          class R>
void Duplicate(R& dst, const R& src, const MaskReg& mask)
{
    compute::Allow<compute::Op::Duplicate, mode, T, R>();
    static_assert(pos == HighLowPart::LOWEST, "Duplicate: only HighLowPart::LOWEST exists; Gather can take any lane");
    compute::RepeatFirstLane("Duplicate", compute::kOperation<compute::Op::Duplicate, R, R, mode>, dst, src, mask);
}

#define FRACTILE_MOVE(Name)                                                                                            \
    template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, class R,                             \
              class = compute::ElementOf<R>>                                                                           \
    void Name(R& dst, const R& src, const MaskReg& mask = compute::kEveryLane)                                         \
    {                                                                                                                  \
        compute::Allow<compute::Op::Move, mode, T, R>();                                                               \
        compute::SelectLanes(#Name, compute::kOperation<compute::Op::Move, R>, dst, src, dst, mask);                   \
    }
FRACTILE_MOVE(Move)
FRACTILE_MOVE(Copy) // its older name
#undef FRACTILE_MOVE

} // namespace AscendC::Reg

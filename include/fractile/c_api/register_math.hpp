// The C API's names for the computing calls on registers. Those that work lane by lane come from the table's rows.
#pragma once

#include <fractile/c_api/define.hpp>
#include <fractile/vector/registers/across_lanes.hpp>

namespace fractile::registers {

template <Op op, class Dst, class Src = Dst>
const RegisterOperation& OperationInC()
{
    constexpr DataType kSrc = kTypeIn<Src>.element;
    if constexpr (kIsInTable<op, Dst, Src>) {
        static_assert(BitsOf(kSrc) < 64 && BitsOf(kTypeIn<Dst>.element) < 64 && kSrc != DataType::Complex32,
                      "the C API computes on real types of at most 32 bits; AscendC::Reg has the others");
        static_assert(vector::RowOf(op).shape != vector::Shape::Carry || kSrc == DataType::UInt32,
                      "asc_add, asc_sub, asc_addc, asc_subc: with a carry, the registers must be vector_uint32_t");
    } else if constexpr (!FurtherTypesInC(op).Has(kTypeIn<Dst>.element, kSrc)) {
        vector::Require<op, vector::Form::Registers, ElementOf<Dst>, ElementOf<Src>>();
    }
    return kOperation<op, Dst, Src>;
}

template <Op op, RegLayout layout, class Dst, class Src>
const RegisterOperation& ConversionInC()
{
    OperationInC<op, Dst, Src>();
    return kConversion<op, Dst, Src, layout>;
}

template <Op op, AscendC::CMPMODE comparison, class Src>
const RegisterOperation& ComparisonInC()
{
    OperationInC<op, Src>();
    return kComparison<op, Src, comparison>;
}

} // namespace fractile::registers

// clang-format off

// Defines `name` for registers of a type R and, with _OF_TWO_TYPES, of another type S. The body sees the name as `call`.
#define FRACTILE_ON_REGISTERS(name, parameters, ...) FRACTILE_ON_REGISTERS_WITH(name, (), parameters, __VA_ARGS__)
#define FRACTILE_ON_REGISTERS_OF_TWO_TYPES(name, parameters, ...)                                                      \
    FRACTILE_ON_REGISTERS_WITH(name, (class S,), parameters, __VA_ARGS__)
#define FRACTILE_ON_REGISTERS_WITH(name, types, parameters, ...)                                                       \
    template <class R, FRACTILE_C_LIST types class = typename R::ActualT>                                              \
    void name parameters                                                                                               \
    {                                                                                                                  \
        using namespace fractile::registers;                                                                           \
        const char* const call = #name;                                                                                \
        __VA_ARGS__;                                                                                                   \
    }

#define FRACTILE_CALL_Unary(op, name)                                                                                  \
    FRACTILE_ON_REGISTERS(name, (R& dst, const R& src, const vector_bool& mask),                                       \
        Compute(call, OperationInC<Op::op, R>(), dst, src, src, mask))
#define FRACTILE_CALL_UnaryWithAlgo FRACTILE_CALL_Unary

#define FRACTILE_CALL_Binary(op, name)                                                                                 \
    FRACTILE_ON_REGISTERS(name, (R& dst, const R& a, const R& b, const vector_bool& mask),                             \
        Compute(call, OperationInC<Op::op, R>(), dst, a, b, mask))
#define FRACTILE_CALL_BinaryWithAlgo FRACTILE_CALL_Binary
#define FRACTILE_CALL_Ternary FRACTILE_CALL_Binary
#define FRACTILE_CALL_MixedTernary FRACTILE_CALL_Binary

#define FRACTILE_CALL_Shift(op, name)                                                                                  \
    FRACTILE_ON_REGISTERS_OF_TWO_TYPES(name, (R& dst, const R& src, const S& counts, const vector_bool& mask),         \
        AllowShiftCounts<Op::op, R, S>(); Compute(call, OperationInC<Op::op, R>(), dst, src, counts, mask))

#define FRACTILE_CALL_Scalar(op, name)                                                                                 \
    FRACTILE_ON_REGISTERS_OF_TWO_TYPES(name, (R& dst, const R& src, S scalar, const vector_bool& mask),                \
        ComputeWithScalar(call, OperationInC<Op::op, R>(), dst, src, ScalarFor<R>(scalar).Address(), mask))
#define FRACTILE_CALL_ScalarTernary FRACTILE_CALL_Scalar

#define FRACTILE_CALL_ScalarShift(op, name)                                                                            \
    FRACTILE_ON_REGISTERS(name, (R& dst, const R& src, int64_t bits, const vector_bool& mask),                         \
        ShiftByScalar(call, OperationInC<Op::op, R>(), dst, src, bits, mask))

// The suffix _v2 takes the odd elements of the narrower operand.
#define FRACTILE_BINARY_AT(op, name, layout)                                                                           \
    FRACTILE_ON_REGISTERS_OF_TWO_TYPES(name, (R& dst, const S& a, const S& b, const vector_bool& mask),                \
        Compute(call, ConversionInC<Op::op, RegLayout::layout, R, S>(), dst, a, b, mask))
#define FRACTILE_CALL_MixedBinary(op, name) FRACTILE_BINARY_AT(op, name, ZERO) FRACTILE_BINARY_AT(op, name##_v2, ONE)

#define FRACTILE_SCALAR_AT(op, name, layout)                                                                           \
    FRACTILE_ON_REGISTERS_WITH(name, (class S, class Scalar,),                                                         \
        (R& dst, const S& src, Scalar scalar, const vector_bool& mask),                                                \
        ComputeWithScalar(call, ConversionInC<Op::op, RegLayout::layout, R, S>(), dst, src,                            \
                          ScalarFor<S>(scalar).Address(), mask))
#define FRACTILE_CALL_MixedScalar(op, name) FRACTILE_SCALAR_AT(op, name, ZERO) FRACTILE_SCALAR_AT(op, name##_v2, ONE)

#define FRACTILE_CALL_TwoResults(op, name)                                                                             \
    FRACTILE_ON_REGISTERS(name, (R& low, R& high, const R& a, const R& b, const vector_bool& mask),                    \
        MultiplyWide(call, OperationInC<Op::op, R>(), low, high, a, b, mask))

#define FRACTILE_CALL_Carry(op, name)                                                                                  \
    FRACTILE_ON_REGISTERS(name,                                                                                        \
        (vector_bool& carry, R& dst, const R& a, const R& b, const vector_bool& carryIn, const vector_bool& mask),     \
        ComputeWithCarry(call, OperationInC<Op::op, R>(), carry, dst, a, b, &carryIn, mask))

#define FRACTILE_CALL_Select(op, name)                                                                                 \
    FRACTILE_ON_REGISTERS(name, (R& dst, const R& selected, const R& other, const vector_bool& mask),                  \
        SelectLanes(call, OperationInC<Op::op, R>(), dst, selected, other, mask))

#define FRACTILE_CALL_Fill(op, name)                                                                                   \
    FRACTILE_ON_REGISTERS_OF_TWO_TYPES(name,                                                                           \
        (R& dst, S scalar, const vector_bool& mask = fractile::registers::kEveryLane),                                 \
        FillLanes(call, OperationInC<Op::op, R>(), dst, ScalarFor<R>(scalar).Address(), mask))

#define FRACTILE_ROW FRACTILE_REGISTER_C_CALL
#include <fractile/vector/table/elementwise.def>
#include <fractile/vector/table/forget_calls.def>

#define FRACTILE_CARRY_OUT(op, name)                                                                                   \
    FRACTILE_ON_REGISTERS(name, (vector_bool& carry, R& dst, const R& a, const R& b, const vector_bool& mask),         \
        ComputeWithCarry(call, OperationInC<Op::op, R>(), carry, dst, a, b, nullptr, mask))
FRACTILE_CARRY_OUT(AddC, asc_add)
FRACTILE_CARRY_OUT(SubC, asc_sub)

#define FRACTILE_COMPARISON(name, mode)                                                                                \
    FRACTILE_ON_REGISTERS(name, (vector_bool& dst, const R& a, const R& b, const vector_bool& mask),                   \
        CompareLanes(call, ComparisonInC<Op::Compare, AscendC::CMPMODE::mode, R>(), dst, a, b, mask))                  \
    FRACTILE_ON_REGISTERS_OF_TWO_TYPES(name##_scalar,                                                                  \
        (vector_bool& dst, const R& src, S scalar, const vector_bool& mask),                                           \
        CompareWithScalar(call, ComparisonInC<Op::Compares, AscendC::CMPMODE::mode, R>(), dst, src,                    \
                          ScalarFor<R>(scalar).Address(), mask))
FRACTILE_COMPARISON(asc_lt, LT)
FRACTILE_COMPARISON(asc_gt, GT)
FRACTILE_COMPARISON(asc_eq, EQ)
FRACTILE_COMPARISON(asc_le, LE)
FRACTILE_COMPARISON(asc_ge, GE)
FRACTILE_COMPARISON(asc_ne, NE)

#define FRACTILE_REDUCTION(name, op, fold)                                                                             \
    FRACTILE_ON_REGISTERS_OF_TWO_TYPES(name, (R& dst, const S& src, const vector_bool& mask),                          \
        ReduceLanes(call, OperationInC<Op::op, R, S>(), dst, src, mask, fractile::isa::Fold::fold))
FRACTILE_REDUCTION(asc_reduce_sum,           SumOfRegister,  Sum)
FRACTILE_REDUCTION(asc_reduce_max,           PeakOfRegister, Max)
FRACTILE_REDUCTION(asc_reduce_min,           PeakOfRegister, Min)
FRACTILE_REDUCTION(asc_reduce_sum_datablock, SumsOfBlocks,   Sum)
FRACTILE_REDUCTION(asc_reduce_max_datablock, PeaksOfBlocks,  Max)
FRACTILE_REDUCTION(asc_reduce_min_datablock, PeaksOfBlocks,  Min)
FRACTILE_REDUCTION(asc_pair_reduce_sum,      SumsOfPairs,    Sum)

#define FRACTILE_HISTOGRAM(name, upperHalf, cumulative)                                                                \
    FRACTILE_ON_REGISTERS_OF_TWO_TYPES(name, (R& counts, const S& src, const vector_bool& mask),                       \
        CountValues(call, OperationInC<Op::Histograms, R, S>(), counts, src, mask, upperHalf, cumulative))
FRACTILE_HISTOGRAM(asc_frequency_histogram_bin0,  false, false)
FRACTILE_HISTOGRAM(asc_frequency_histogram_bin1,  true,  false)
FRACTILE_HISTOGRAM(asc_cumulative_histogram_bin0, false, true)
FRACTILE_HISTOGRAM(asc_cumulative_histogram_bin1, true,  true)

#define FRACTILE_ARANGE(name, descending)                                                                              \
    FRACTILE_ON_REGISTERS_OF_TWO_TYPES(name, (R& dst, S least),                                                        \
        NumberLanes(call, OperationInC<Op::NumberLanes, R>(), dst, ScalarFor<R>(least).Address(), descending))
FRACTILE_ARANGE(asc_arange,         false)
FRACTILE_ARANGE(asc_arange_descend, true)

#define FRACTILE_SQUEEZE(name, tellsStore)                                                                             \
    FRACTILE_ON_REGISTERS(name, (R& dst, const R& src, const vector_bool& mask),                                       \
        SqueezeLanes(call, OperationInC<Op::Squeeze, R>(), dst, src, mask, tellsStore))
FRACTILE_SQUEEZE(asc_squeeze,             false)
FRACTILE_SQUEEZE(asc_squeeze_with_status, true)
FRACTILE_SQUEEZE(asc_squeeze_v2,          true)

#define FRACTILE_PACKING(name, Lowering, op, upperHalf)                                                                \
    FRACTILE_ON_REGISTERS_OF_TWO_TYPES(name, (R& dst, const S& src),                                                   \
        Lowering(call, OperationInC<Op::op, R, S>(), dst, src, upperHalf))
FRACTILE_PACKING(asc_pack_to_low,  PackLanes,   Pack,   false)
FRACTILE_PACKING(asc_pack_to_high, PackLanes,   Pack,   true)
FRACTILE_PACKING(asc_pack,         PackLanes,   Pack,   false)
FRACTILE_PACKING(asc_pack_v2,      PackLanes,   Pack,   true)
FRACTILE_PACKING(asc_unpack_lower, UnpackLanes, UnPack, false)
FRACTILE_PACKING(asc_unpack_upper, UnpackLanes, UnPack, true)

FRACTILE_ON_REGISTERS(asc_copy, (R& dst, const R& src, const vector_bool& mask),
    SelectLanes(call, OperationInC<Op::Move, R>(), dst, src, dst, mask))
FRACTILE_ON_REGISTERS(asc_duplicate, (R& dst, const R& src, const vector_bool& mask),
    RepeatFirstLane(call, OperationInC<Op::Duplicate, R>(), dst, src, mask))
FRACTILE_ON_REGISTERS(asc_unsqueeze, (R& dst, const vector_bool& mask),
    CountEarlierLanes(call, OperationInC<Op::Unsqueeze, R>(), dst, mask))
FRACTILE_ON_REGISTERS_OF_TWO_TYPES(asc_gather, (R& dst, const R& src, const S& indices),
    AllowIndices<R, S>(); GatherLanes(call, OperationInC<Op::GatherLanes, R>(), dst, src, indices))
FRACTILE_ON_REGISTERS(asc_intlv, (R& first, R& second, const R& a, const R& b),
    InterleaveLanes(call, OperationInC<Op::InterleaveLanes, R>(), first, second, a, b))
FRACTILE_ON_REGISTERS(asc_deintlv, (R& even, R& odd, const R& a, const R& b),
    DeinterleaveLanes(call, OperationInC<Op::DeinterleaveLanes, R>(), even, odd, a, b))

#undef FRACTILE_ON_REGISTERS
#undef FRACTILE_ON_REGISTERS_OF_TWO_TYPES
#undef FRACTILE_ON_REGISTERS_WITH
#undef FRACTILE_BINARY_AT
#undef FRACTILE_SCALAR_AT
#undef FRACTILE_CARRY_OUT
#undef FRACTILE_COMPARISON
#undef FRACTILE_REDUCTION
#undef FRACTILE_HISTOGRAM
#undef FRACTILE_ARANGE
#undef FRACTILE_SQUEEZE
#undef FRACTILE_PACKING
// clang-format on

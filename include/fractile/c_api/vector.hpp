// The C API's elementwise calls on UB, made from the rows of the table; its comparisons; and the vector mask.
#pragma once

#include <fractile/c_api/vector_walk.hpp>
#include <fractile/ops/modes.hpp>
#include <fractile/ops/scalar_bits.hpp>
#include <fractile/vector/memory/untyped.hpp>

namespace fractile::c_api {

using vector::Op;

// Two names stand for a second row where dst is narrower than the sources.
template <class Dst, class Src>
constexpr Op OpFor(Op op)
{
    if (std::is_same_v<Dst, Src>) {
        return op;
    }
    return op == Op::AddRelu ? Op::AddReluCast : op == Op::SubRelu ? Op::SubReluCast : op;
}

template <Op op, class Dst, class Src>
inline constexpr bool kTakes =
    vector::RowOf(OpFor<Dst, Src>(op)).types[vector::Column::Tensors2201].Has(kDataTypeOf<Dst>, kDataTypeOf<Src>);

template <AscendC::CMPMODE comparison, class T>
inline constexpr bool kCompares = kTakes<Op::Compare, T, T>&& vector::TakesComparison(Op::Compare, ArchitectureOf(2201),
                                                                                      kDataTypeOf<T>, comparison);

namespace on_vector {

// A scalar is the bits of one element of the source.
FRACTILE_KEEP_CALL_SITE void Apply(const char* call, Op op, Pointer dst, Pointer src, const Walk& walk);
FRACTILE_KEEP_CALL_SITE void Combine(const char* call, Op op, Pointer dst, Pointer a, Pointer b, const Walk& walk);
FRACTILE_KEEP_CALL_SITE void CombineWithScalar(const char* call, Op op, Pointer dst, Pointer src, uint64_t scalar,
                                               const Walk& walk);
FRACTILE_KEEP_CALL_SITE void Shift(const char* call, Op op, Pointer dst, Pointer src, int64_t places, const Walk& walk);
FRACTILE_KEEP_CALL_SITE void Duplicate(const char* call, Pointer dst, uint64_t scalar, const Walk& walk);
FRACTILE_KEEP_CALL_SITE void CopyLanes(const char* call, Pointer dst, Pointer src, const Walk& walk);

FRACTILE_KEEP_CALL_SITE void Compare(const char* call, AscendC::CMPMODE comparison, Pointer dst, Pointer a, Pointer b,
                                     const Walk& walk);
FRACTILE_KEEP_CALL_SITE void CompareWithScalar(const char* call, AscendC::CMPMODE comparison, Pointer dst, Pointer src,
                                               uint64_t scalar, const Walk& walk);
FRACTILE_KEEP_CALL_SITE void CompareToRegister(const char* call, AscendC::CMPMODE comparison, Pointer a, Pointer b,
                                               const Walk& walk);
FRACTILE_KEEP_CALL_SITE void SelectByRegister(const char* call, Pointer dst, Pointer a, Pointer b, const Walk& walk);
FRACTILE_KEEP_CALL_SITE void LoadCompareRegister(const char* call, const void* src);
FRACTILE_KEEP_CALL_SITE void StoreCompareRegister(const char* call, const void* dst);

} // namespace on_vector
} // namespace fractile::c_api

// clang-format off
FRACTILE_C_CALL(asc_set_mask_count,  On2201, (), fractile::detail::TurnCounterModeOn())
FRACTILE_C_CALL(asc_set_mask_norm,   On2201, (), fractile::CurrentCore().vector.counterMode = false)
FRACTILE_C_CALL(asc_set_vector_mask, On2201, (uint64_t mask1, uint64_t mask0), fractile::classic::SetMaskWords(mask1, mask0))

// One macro for each shape of the table. `listed` is the text of the row's types.
#define FRACTILE_C_OF_ROW(op, name, listed, ...)                                                                       \
    FRACTILE_C_VECTOR(name, (, class Dst, class Src), (c::kTakes<c::Op::op, Dst, Src>),                                \
                      "the element type must be one of " listed, __VA_ARGS__)
#define FRACTILE_C_Unary(op, name, listed)                                                                             \
    FRACTILE_C_OF_ROW(op, name, listed, (Dst* dst, const Src* src), ONE_SOURCE, Apply, c::Op::op, dst, src)
#define FRACTILE_C_Binary(op, name, listed)                                                                            \
    FRACTILE_C_OF_ROW(op, name, listed, (Dst* dst, const Src* src0, const Src* src1), TWO_SOURCES,                     \
                      Combine, (c::OpFor<Dst, Src>(c::Op::op)), dst, src0, src1)
#define FRACTILE_C_Scalar(op, name, listed)                                                                            \
    FRACTILE_C_OF_ROW(op, name, listed, (Dst* dst, const Src* src, fractile::c_api::Same<Src> value), ONE_SOURCE,      \
                      CombineWithScalar, c::Op::op, dst, src, fractile::detail::ScalarBits(value))
#define FRACTILE_C_ScalarShift(op, name, listed)                                                                       \
    FRACTILE_C_OF_ROW(op, name, listed, (Dst* dst, const Src* src, int64_t value), ONE_SOURCE,                         \
                      Shift, c::Op::op, dst, src, value)
#define FRACTILE_C_Select(op, name, listed)                                                                            \
    FRACTILE_C_OF_ROW(op, name, listed, (Dst* dst, const Src* src0, const Src* src1), TWO_SOURCES,                     \
                      SelectByRegister, dst, src0, src1)
#define FRACTILE_C_NO_SOURCE int64_t repeat, int64_t dst_block_stride, int64_t dst_repeat_stride
#define FRACTILE_C_NO_SOURCE_WALK c::Walk{false, repeat, {dst_block_stride, dst_repeat_stride}}
#define FRACTILE_C_Fill(op, name, listed)                                                                              \
    FRACTILE_C_VECTOR(name, (, class T), (c::kTakes<c::Op::op, T, T>), "the element type must be one of " listed,      \
                      (T* dst, fractile::c_api::Same<T> src), NO_SOURCE, Duplicate, dst, fractile::detail::ScalarBits(src))
#define FRACTILE_C_UnaryWithAlgo  FRACTILE_C_Unary
#define FRACTILE_C_BinaryWithAlgo FRACTILE_C_Binary
#define FRACTILE_C_Ternary        FRACTILE_C_Binary
#define FRACTILE_C_MixedTernary   FRACTILE_C_Binary
#define FRACTILE_C_ScalarTernary  FRACTILE_C_Scalar

#define FRACTILE_ROW(op, shape, lane, classicName, name, cycles, on2201, ...)                                          \
    FRACTILE_SECOND(FRACTILE_NAMED##name, FRACTILE_C_##shape, )(op, name, FRACTILE_C_TEXT on2201)
#include <fractile/vector/table/elementwise.def>

// Names that no row has of its own.
FRACTILE_C_VECTOR(asc_sub_scalar, (, class T), (c::kTakes<c::Op::Adds, T, T>),
    "the element type must be one of int16_t, half, int32_t, float", (T* dst, const T* src, fractile::c_api::Same<T> value),
    ONE_SOURCE, CombineWithScalar, c::Op::Subs, dst, src, fractile::detail::ScalarBits(value))
FRACTILE_C_VECTOR(asc_mul_cast_half2int8, (), true, "", (int8_t* dst, const half* src0, const half* src1),
    TWO_SOURCES, Combine, c::Op::MulCast, dst, src0, src1)
FRACTILE_C_VECTOR(asc_mul_cast_half2uint8, (), true, "", (uint8_t* dst, const half* src0, const half* src1),
    TWO_SOURCES, Combine, c::Op::MulCast, dst, src0, src1)
FRACTILE_C_TYPED_VECTOR(asc_copy, (int16_t, uint16_t, int32_t, uint32_t), (T* dst, const T* src),
    ONE_SOURCE, CopyLanes, dst, src)

// Without dst, the bits go to the register that asc_select and asc_get_cmp_mask read.
#define FRACTILE_C_COMPARISON(name, mode)                                                                              \
    FRACTILE_C_WITH_SYNC(TYPED, name, On2201, (half, float), (const T* src0, const T* src1, FRACTILE_C_TWO_SOURCES),   \
        c::on_vector::CompareToRegister(call, AscendC::CMPMODE::mode, src0, src1, FRACTILE_C_TWO_SOURCES_WALK))        \
    FRACTILE_C_WITH_SYNC(GENERIC, name, On2201, (, class T), (c::kCompares<AscendC::CMPMODE::mode, T>),                \
        "the sources must hold half or float; asc_eq also takes int32_t",                                              \
        (uint8_t* dst, const T* src0, const T* src1, FRACTILE_C_TWO_SOURCES),                                          \
        c::on_vector::Compare(call, AscendC::CMPMODE::mode, dst, src0, src1, FRACTILE_C_TWO_SOURCES_WALK))             \
    FRACTILE_C_WITH_SYNC(GENERIC, name##_scalar, On2201, (, class T), (c::kCompares<AscendC::CMPMODE::mode, T>),       \
        "the source must hold half or float; asc_eq_scalar also takes int32_t",                                        \
        (uint8_t* dst, const T* src, fractile::c_api::Same<T> value, FRACTILE_C_ONE_SOURCE),                           \
        c::on_vector::CompareWithScalar(call, AscendC::CMPMODE::mode, dst, src, fractile::detail::ScalarBits(value),   \
                                        FRACTILE_C_ONE_SOURCE_WALK))
FRACTILE_C_COMPARISON(asc_eq, EQ)
FRACTILE_C_COMPARISON(asc_ne, NE)
FRACTILE_C_COMPARISON(asc_lt, LT)
FRACTILE_C_COMPARISON(asc_le, LE)
FRACTILE_C_COMPARISON(asc_gt, GT)
FRACTILE_C_COMPARISON(asc_ge, GE)

FRACTILE_C_CALL(asc_set_cmp_mask, On2201, (const void* sel_mask), c::on_vector::LoadCompareRegister(call, sel_mask))
FRACTILE_C_CALL(asc_get_cmp_mask, On2201, (void* dst), c::on_vector::StoreCompareRegister(call, dst))
// clang-format on

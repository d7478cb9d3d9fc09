// The C API's scalar calls: bits, conversions of one number, and the accesses to GM that go past the data cache.
#pragma once

#include <fractile/c_api/define.hpp>
#include <fractile/classic/scalar.hpp>
#include <fractile/classic/uncached.hpp>

inline int64_t asc_popc(uint64_t value) { return AscendC::GetBitCount<1>(value); }
inline int64_t asc_zero_bits_cnt(uint64_t value) { return AscendC::GetBitCount<0>(value); }
inline int64_t asc_ffs(uint64_t value) { return AscendC::GetSFFValue<1>(value); }
inline int64_t asc_ffz(uint64_t value) { return AscendC::GetSFFValue<0>(value); }
inline int64_t asc_clz(uint64_t value) { return AscendC::CountLeadingZero(value); }
inline int64_t asc_sflbits(int64_t value) { return AscendC::CountBitsCntSameAsSignBit(value); }

// The index counts modulo 64.
inline uint64_t asc_set_nthbit(uint64_t bits, int64_t idx) { return bits | uint64_t{1} << (idx & 63); }
inline uint64_t asc_clear_nthbit(uint64_t bits, int64_t idx) { return bits & ~(uint64_t{1} << (idx & 63)); }

// clang-format off
#define FRACTILE_C_TO_INT32(name, rounding)                                                                            \
    FRACTILE_C_VALUE(int32_t, name, On3510, (float value), fractile::classic::RoundToInt32(value, fractile::Rounding::rounding))
FRACTILE_C_TO_INT32(asc_float2int32_rn,  NearestEven)
FRACTILE_C_TO_INT32(asc_float2int32_rna, NearestAway)
FRACTILE_C_TO_INT32(asc_float2int32_rd,  Floor)
FRACTILE_C_TO_INT32(asc_float2int32_ru,  Ceil)
#undef FRACTILE_C_TO_INT32

FRACTILE_C_TYPED(asc_store_dev, On3510, (int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t),
    (T* addr, fractile::c_api::Same<T> value), fractile::classic::StoreUncached<T>(call, addr, value))

// Each stores `result`, and returns `old`.
#define FRACTILE_C_ATOMIC(name, listed, operands, result)                                                              \
    FRACTILE_C_FUNCTION(T, name, On3510, (, class T), (c::is_one_of_v<T, FRACTILE_C_LIST listed>),                        \
        "the type must be one of " FRACTILE_C_TEXT_OF(FRACTILE_C_LIST listed), (T* address, FRACTILE_C_LIST operands), \
        return fractile::classic::UpdateAtomically(call, address, [&]([[maybe_unused]] T old) { return static_cast<T>(result); }))
#define FRACTILE_C_WORDS int32_t, uint32_t, int64_t, uint64_t
#define FRACTILE_C_SUM fractile::classic::WrappingSum<T>
#define FRACTILE_C_VAL fractile::c_api::Same<T> val
FRACTILE_C_ATOMIC(asc_atomic_add,  (FRACTILE_C_WORDS, float), (FRACTILE_C_VAL), FRACTILE_C_SUM(old) + FRACTILE_C_SUM(val))
FRACTILE_C_ATOMIC(asc_atomic_sub,  (FRACTILE_C_WORDS, float), (FRACTILE_C_VAL), FRACTILE_C_SUM(old) - FRACTILE_C_SUM(val))
FRACTILE_C_ATOMIC(asc_atomic_max,  (FRACTILE_C_WORDS, float), (FRACTILE_C_VAL), old < val ? val : old)
FRACTILE_C_ATOMIC(asc_atomic_min,  (FRACTILE_C_WORDS, float), (FRACTILE_C_VAL), val < old ? val : old)
FRACTILE_C_ATOMIC(asc_atomic_exch, (FRACTILE_C_WORDS, float), (FRACTILE_C_VAL), val)
FRACTILE_C_ATOMIC(asc_atomic_cas,  (FRACTILE_C_WORDS, float), (fractile::c_api::Same<T> compare, FRACTILE_C_VAL), old == compare ? val : old)
FRACTILE_C_ATOMIC(asc_atomic_and,  (FRACTILE_C_WORDS),        (FRACTILE_C_VAL), old & val)
FRACTILE_C_ATOMIC(asc_atomic_or,   (FRACTILE_C_WORDS),        (FRACTILE_C_VAL), old | val)
FRACTILE_C_ATOMIC(asc_atomic_xor,  (FRACTILE_C_WORDS),        (FRACTILE_C_VAL), old ^ val)
FRACTILE_C_ATOMIC(asc_atomic_inc,  (uint32_t, uint64_t),      (FRACTILE_C_VAL), old >= val ? 0 : old + 1)
FRACTILE_C_ATOMIC(asc_atomic_dec,  (uint32_t, uint64_t),      (FRACTILE_C_VAL), old == 0 || old > val ? val : old - 1)
#undef FRACTILE_C_VAL
#undef FRACTILE_C_SUM
#undef FRACTILE_C_WORDS
#undef FRACTILE_C_ATOMIC
// clang-format on

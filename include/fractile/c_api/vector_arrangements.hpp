// The C API's calls on UB that work across lanes: reductions, gathers, transposes and sorts.
#pragma once

#include <fractile/c_api/vector_walk.hpp>
#include <fractile/isa/arrangement.hpp>

inline constexpr uint32_t ASC_C_API_MRGSORT_ELEMENT_LEN = fractile::isa::kMergedLists;

// Each of these registers holds the addresses of eight blocks.
enum ub_addr8_t : uint8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };

namespace fractile::c_api {

struct ListsToTranspose {
    ub_addr8_t dst, src; // each with the register after it
    uint32_t elementBytes;
    int64_t repeat, dstStride, srcStride;
    bool dstHighHalf = false;
    bool srcHighHalf = false;
};

struct ListsToMerge {
    Pointer lists[isa::kMergedLists];
    int64_t lengths[isa::kMergedLists];
    int64_t repeat;
    bool stopsWhenOneEnds;
    int64_t validBits;
};

FRACTILE_KEEP_CALL_SITE void SetBlockAddresses(const char* call, ub_addr8_t which, const void* const* blocks);

namespace on_vector {

FRACTILE_KEEP_CALL_SITE void Reduce(const char* call, isa::Fold fold, isa::Group group, isa::Outcome outcome,
                                    Pointer dst, Pointer src, const Walk& walk);
FRACTILE_KEEP_CALL_SITE void FillBlocks(const char* call, Pointer dst, Pointer src, const Walk& walk);
FRACTILE_KEEP_CALL_SITE void Gather(const char* call, Pointer dst, Pointer src, Pointer offsets, const Walk& walk);
FRACTILE_KEEP_CALL_SITE void GatherBlocks(const char* call, Pointer dst, Pointer src, Pointer offsets,
                                          const Walk& walk);

// Pattern 0 keeps the elements whose bit is set in `bits`.
FRACTILE_KEEP_CALL_SITE void Compact(const char* call, Pointer dst, Pointer src, Pointer bits, int64_t pattern,
                                     const Walk& walk);
FRACTILE_KEEP_CALL_SITE void Squeeze(const char* call, Pointer dst, Pointer src, Pointer bits, const Walk& walk);
FRACTILE_KEEP_CALL_SITE void TransposeSquare(const char* call, Pointer dst, Pointer src);
FRACTILE_KEEP_CALL_SITE void TransposeLists(const char* call, const ListsToTranspose& lists);
FRACTILE_KEEP_CALL_SITE void Sort(const char* call, Pointer dst, Pointer scores, Pointer indices, int64_t repeat);
FRACTILE_KEEP_CALL_SITE void Merge(const char* call, Pointer dst, const ListsToMerge& lists);
FRACTILE_KEEP_CALL_SITE uint64_t ReadResult(const char* call, isa::ResultRegister::Kind kind,
                                            DataType type = DataType::Other);

template <class Element>
void ReadPeak(const char* call, Element& value, uint32_t& index)
{
    const uint64_t bits = ReadResult(call, isa::ResultRegister::Kind::Peak, kDataTypeOf<Element>);
    __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof value);
    index = static_cast<uint32_t>(bits >> 32);
}

inline void ReadMerged(const char* call, uint16_t* counts)
{
    const uint64_t bits = ReadResult(call, isa::ResultRegister::Kind::Merged);
    __builtin_memcpy(counts, &bits, sizeof bits);
}

} // namespace on_vector
} // namespace fractile::c_api

// clang-format off

// dst_repeat_stride counts the results of one repeat.
#define FRACTILE_C_FOLDS int64_t repeat, int64_t dst_repeat_stride, int64_t src_block_stride, int64_t src_repeat_stride
#define FRACTILE_C_FOLDS_WALK c::Walk{false, repeat, {1, dst_repeat_stride}, {src_block_stride, src_repeat_stride}}
#define FRACTILE_C_REDUCE(name, fold, group, outcome)                                                                  \
    FRACTILE_C_TYPED_VECTOR(name, (half, float), (T* dst, const T* src), FOLDS, Reduce, fractile::isa::Fold::fold,     \
                            fractile::isa::Group::group, fractile::isa::Outcome::outcome, dst, src)
FRACTILE_C_REDUCE(asc_pair_reduce_sum,               Sum, Pair,   Value)
FRACTILE_C_REDUCE(asc_datablock_reduce_sum,          Sum, Block,  Value)
FRACTILE_C_REDUCE(asc_datablock_reduce_max,          Max, Block,  Value)
FRACTILE_C_REDUCE(asc_datablock_reduce_min,          Min, Block,  Value)
FRACTILE_C_REDUCE(asc_repeat_reduce_sum,             Sum, Repeat, Value)
FRACTILE_C_REDUCE(asc_repeat_reduce_max_only_value,  Max, Repeat, Value)
FRACTILE_C_REDUCE(asc_repeat_reduce_max_only_index,  Max, Repeat, Index)
FRACTILE_C_REDUCE(asc_repeat_reduce_max_value_index, Max, Repeat, ValueThenIndex)
FRACTILE_C_REDUCE(asc_repeat_reduce_max_index_value, Max, Repeat, IndexThenValue)
FRACTILE_C_REDUCE(asc_repeat_reduce_min_only_value,  Min, Repeat, Value)
FRACTILE_C_REDUCE(asc_repeat_reduce_min_only_index,  Min, Repeat, Index)
FRACTILE_C_REDUCE(asc_repeat_reduce_min_value_index, Min, Repeat, ValueThenIndex)
FRACTILE_C_REDUCE(asc_repeat_reduce_min_index_value, Min, Repeat, IndexThenValue)
#undef FRACTILE_C_REDUCE
#undef FRACTILE_C_FOLDS_WALK
#undef FRACTILE_C_FOLDS

FRACTILE_C_TYPED(asc_get_reduce_max_cnt, On2201, (half, float), (T& val, uint32_t& index), c::on_vector::ReadPeak(call, val, index))
FRACTILE_C_TYPED(asc_get_reduce_min_cnt, On2201, (half, float), (T& val, uint32_t& index), c::on_vector::ReadPeak(call, val, index))
FRACTILE_C_VALUE(int64_t, asc_get_acc_val, On2201, (), c::on_vector::ReadResult(call, fractile::isa::ResultRegister::Kind::Sum))

FRACTILE_C_WITH_SYNC(TYPED, asc_brcb, On2201, (uint16_t, uint32_t),
    (T* dst, const T* src, int64_t dst_block_stride, int64_t dst_repeat_stride, int64_t repeat),
    c::on_vector::FillBlocks(call, dst, src, {false, repeat, {dst_block_stride, dst_repeat_stride}}))

// The offsets count bytes from src.
#define FRACTILE_C_GATHERS int64_t dst_repeat_stride, int64_t repeat
#define FRACTILE_C_GATHERS_WALK c::Walk{false, repeat, {1, dst_repeat_stride}}
FRACTILE_C_TYPED_VECTOR(asc_gather, (int16_t, uint16_t, half, bfloat16_t, int32_t, uint32_t, float),
    (T* dst, const T* src, const uint32_t* src_offset), GATHERS, Gather, dst, src, src_offset)
#undef FRACTILE_C_GATHERS_WALK
#undef FRACTILE_C_GATHERS
FRACTILE_C_WITH_SYNC(TYPED, asc_gather_datablock, On2201, (uint16_t, uint32_t),
    (T* dst, const T* src, const uint32_t* src_offset, int64_t dst_repeat_stride, int64_t dst_block_stride, int64_t repeat),
    c::on_vector::GatherBlocks(call, dst, src, src_offset, {false, repeat, {dst_block_stride, dst_repeat_stride}}))

// These keep some elements and drop the rest.
FRACTILE_C_WITH_SYNC(TYPED, asc_reduce, On2201, (uint16_t, uint32_t), (T* dst, const T* src0, const T* src1, int64_t count),
    c::on_vector::Compact(call, dst, src0, src1, 0, {true, count}))
FRACTILE_C_TYPED(asc_reduce, On2201, (uint16_t, uint32_t),
    (T* dst, const T* src0, const fractile::c_api::Same<T>* src1, int64_t repeat, int64_t src0_block_stride,
     int64_t pattern_mode, int64_t src0_repeat_stride, int64_t src1_repeat_stride),
    c::on_vector::Compact(call, dst, src0, src1, pattern_mode,
                          {false, repeat, {}, {src0_block_stride, src0_repeat_stride}, {1, src1_repeat_stride}}))
FRACTILE_C_TYPED(asc_squeeze, On2201, (uint16_t, uint32_t), (T* dst, const T* src0, const T* src1, FRACTILE_C_TWO_SOURCES),
    c::on_vector::Squeeze(call, dst, src0, src1, FRACTILE_C_TWO_SOURCES_WALK))
FRACTILE_C_VALUE(int64_t, asc_get_rsvd_count, On2201, (), c::on_vector::ReadResult(call, fractile::isa::ResultRegister::Kind::Kept))

FRACTILE_C_WITH_SYNC(TYPED, asc_transpose, OnBoth, (int16_t, uint16_t), (T* dst, const T* src),
    c::on_vector::TransposeSquare(call, dst, src))

FRACTILE_C_TYPED(asc_set_va_reg, OnBoth, (int8_t, uint8_t, int16_t, uint16_t, half, int32_t, uint32_t, float),
    (ub_addr8_t addr, T* const* src_array),
    const void* const blocks[] = {src_array[0], src_array[1], src_array[2], src_array[3],
                                  src_array[4], src_array[5], src_array[6], src_array[7]};
    c::SetBlockAddresses(call, addr, blocks))
#define FRACTILE_C_LISTS ub_addr8_t dst, ub_addr8_t src, int64_t repeat, int64_t dst_stride, int64_t src_stride
FRACTILE_C_WITH_SYNC(CALL, asc_transto5hd_b8, OnBoth, (FRACTILE_C_LISTS, bool dst_high_half, bool src_high_half),
    c::on_vector::TransposeLists(call, {dst, src, 1, repeat, dst_stride, src_stride, dst_high_half, src_high_half}))
FRACTILE_C_WITH_SYNC(CALL, asc_transto5hd_b16, OnBoth, (FRACTILE_C_LISTS),
    c::on_vector::TransposeLists(call, {dst, src, 2, repeat, dst_stride, src_stride}))
FRACTILE_C_WITH_SYNC(CALL, asc_transto5hd_b32, OnBoth, (FRACTILE_C_LISTS),
    c::on_vector::TransposeLists(call, {dst, src, 4, repeat, dst_stride, src_stride}))
#undef FRACTILE_C_LISTS

FRACTILE_C_WITH_SYNC(TYPED, asc_bitsort, OnBoth, (half, float), (T* dst, const T* src0, const uint32_t* src1, int64_t repeat),
    c::on_vector::Sort(call, dst, src0, src1, repeat))
FRACTILE_C_WITH_SYNC(TYPED, asc_mrgsort4, OnBoth, (half, float),
    (T* dst, T* const* src, int64_t repeat, int64_t element_length_0, int64_t element_length_1, int64_t element_length_2,
     int64_t element_length_3, bool if_exhausted_suspension, int64_t valid_bit),
    c::on_vector::Merge(call, dst, {{src[0], src[1], src[2], src[3]},
                                    {element_length_0, element_length_1, element_length_2, element_length_3},
                                    repeat, if_exhausted_suspension, valid_bit}))
FRACTILE_C_CALL(asc_get_vms4_sr, On2201, (uint16_t* sorted_num), c::on_vector::ReadMerged(call, sorted_num))
// clang-format on

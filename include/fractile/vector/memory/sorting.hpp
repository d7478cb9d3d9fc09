// The calls that sort records in UB by falling score. A record has 8 bytes: a score first, and a uint32_t index last.
#pragma once

#include <fractile/vector/memory/typed.hpp>
#include <fractile/vector/memory/untyped_arrangements.hpp>

namespace AscendC {

inline constexpr int32_t MRG_SORT_ELEMENT_LEN = fractile::isa::kMergedLists;

struct MrgSort4Info {
    constexpr MrgSort4Info() = default;
    constexpr MrgSort4Info(const uint16_t* lengths, bool stopsWhenOneEnds, uint16_t validBits, int64_t repeats)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]}, ifExhaustedSuspension(stopsWhenOneEnds),
          validBit(validBits), repeatTimes(repeats)
    {
    }

    uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {}; // in records
    bool ifExhaustedSuspension = false;
    uint16_t validBit = 0;
    int64_t repeatTimes = 1;
};

template <class T>
struct MrgSortSrcList {
    MrgSortSrcList() = default;
    MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& third,
                   const LocalTensor<T>& fourth)
        : src1(first), src2(second), src3(third), src4(fourth)
    {
    }

    LocalTensor<T> src1, src2, src3, src4;
};

// Each repeat makes 32 records from the scores in src0 and the indices in src1, and sorts those.
template <class T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<uint32_t>& src1,
            int64_t repeatTime)
{
    fractile::vector::Require<fractile::vector::Op::Sort32, fractile::vector::Form::Repeats, PrimT<T>>();
    fractile::classic::SortRecords("Sort32", dst.Untyped(), src0.Untyped(), src1.Untyped(), repeatTime);
}

// Merges two to four sorted lists.
template <class T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params)
{
    fractile::vector::Require<fractile::vector::Op::MrgSort, fractile::vector::Form::Repeats, PrimT<T>>();
    const uint16_t* lengths = params.elementLengths;
    fractile::classic::MergeRecords("MrgSort", dst.Untyped(),
                                    {{src.src1.Untyped(), src.src2.Untyped(), src.src3.Untyped(), src.src4.Untyped()},
                                     {lengths[0], lengths[1], lengths[2], lengths[3]},
                                     params.validBit,
                                     params.ifExhaustedSuspension,
                                     params.repeatTimes});
}

// How many records the last MrgSort took from each list before one ended. It waits for V.
inline void GetMrgSortResult(uint16_t& mrgSortList1, uint16_t& mrgSortList2, uint16_t& mrgSortList3,
                             uint16_t& mrgSortList4)
{
    const uint64_t counts = fractile::classic::ReadResult(
        "GetMrgSortResult", fractile::isa::ResultRegister::Kind::Merged, fractile::classic::Ordering::ByCompiler);
    mrgSortList1 = static_cast<uint16_t>(counts);
    mrgSortList2 = static_cast<uint16_t>(counts >> 16);
    mrgSortList3 = static_cast<uint16_t>(counts >> 32);
    mrgSortList4 = static_cast<uint16_t>(counts >> 48);
}

// The merge with its parameters as arguments. If it stops where a list ends, it tells how far it came.
template <class T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& sortList, const uint16_t* elementCountList,
             uint32_t* sortedNum, uint16_t validBit, int64_t repeatTime)
{
    MrgSort(dst, sortList, {elementCountList, isExhaustedSuspension, validBit, repeatTime});
    if constexpr (isExhaustedSuspension) {
        uint16_t taken[MRG_SORT_ELEMENT_LEN];
        GetMrgSortResult(taken[0], taken[1], taken[2], taken[3]);
        for (int32_t list = 0; list < MRG_SORT_ELEMENT_LEN; ++list) {
            sortedNum[list] = taken[list];
        }
    }
}

// Older chips first put scores into records. These sort them as they are, so `concat` becomes `src`.
template <class T>
void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>& /*tmp*/, int64_t /*repeatTime*/)
{
    fractile::vector::Require<fractile::vector::Op::Sort32, fractile::vector::Form::Repeats, PrimT<T>>();
    concat = src;
}

// Sort32, and with isFullSort a merge of all its repeats, for which `tmp` must be as large as the result.
template <class T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& concat, const LocalTensor<uint32_t>& index,
          const LocalTensor<T>& tmp, int64_t repeatTime)
{
    fractile::vector::Require<fractile::vector::Op::Sort32, fractile::vector::Form::Repeats, PrimT<T>>();
    if constexpr (isFullSort) {
        fractile::classic::SortAllRecords("Sort", dst.Untyped(), concat.Untyped(), index.Untyped(), tmp.Untyped(),
                                          repeatTime);
    } else {
        fractile::classic::SortRecords("Sort", dst.Untyped(), concat.Untyped(), index.Untyped(), repeatTime);
    }
}

// Each repeat splits 32 records into their scores and their indices.
template <class T>
void Extract(const LocalTensor<T>& dstValue, const LocalTensor<uint32_t>& dstIndex, const LocalTensor<T>& sorted,
             int64_t repeatTime)
{
    fractile::vector::Require<fractile::vector::Op::Sort32, fractile::vector::Form::Repeats, PrimT<T>>();
    fractile::classic::SplitRecords("Extract", dstValue.Untyped(), dstIndex.Untyped(), sorted.Untyped(), repeatTime);
}

// How many elements of T so many records take.
template <class T>
constexpr uint32_t GetSortLen(uint32_t records)
{
    return records * (fractile::isa::kRecordBytes / sizeof(T));
}

template <class T>
constexpr uint32_t GetSortOffset(uint32_t record)
{
    return GetSortLen<T>(record);
}

} // namespace AscendC

// The calls that fold the elements of a tensor in UB: all of them, or each repeat, block or pair.
#pragma once

#include <fractile/isa/reduce_type.hpp>
#include <fractile/vector/memory/typed.hpp>
#include <fractile/vector/memory/untyped_arrangements.hpp>

namespace fractile::classic {
inline namespace FRACTILE_ARCH_NAMESPACE {

template <isa::Group group, AscendC::ReduceType type, bool isSetMask, class Dst, class Src>
void ReduceEach(const char* call, const AscendC::LocalTensor<Dst>& dst, const AscendC::LocalTensor<Src>& src,
                MaskArgument mask, int64_t repeats, int64_t dstRepeatStride, Strides srcStrides,
                AscendC::ReduceOrder order = AscendC::ReduceOrder::ORDER_ONLY_VALUE)
{
    using vector::Op;
    constexpr bool sums = type == AscendC::ReduceType::SUM;
    constexpr Op op = group == isa::Group::Pair    ? Op::ReducePairElem
                      : group == isa::Group::Block ? Op::ReduceDataBlock
                      : sums                       ? Op::ReduceRepeatSum
                                                   : Op::ReduceRepeat;
    static_assert(sums || group != isa::Group::Pair, "ReducePairElem: reduceType must be ReduceType::SUM");
    vector::Require<op, vector::Form::Repeats, AscendC::PrimT<Dst>, AscendC::PrimT<Src>>();
    ReduceGroups(call, {isa::FoldOf(type), group, isa::OutcomeOf(order)}, dst.Untyped(), src.Untyped(),
                 Extent::Repeats(mask, repeats, isSetMask), dstRepeatStride, srcStrides);
}

template <vector::Op op, class Element>
uint64_t ReadReduced(const char* call, isa::ResultRegister::Kind kind)
{
    vector::Require<op, vector::Form::Count, Element>();
    return ReadResult(call, kind, Ordering::ByCompiler, vector::kTypeOf<Element>);
}

} // namespace FRACTILE_ARCH_NAMESPACE

template <class Element>
Element FromLowBits(uint64_t bits)
{
    Element value;
    __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof value);
    return value;
}

} // namespace fractile::classic

namespace AscendC {

// One result for each repeat. dstRepStride counts results, of which a value and its index are one.
template <ReduceType reduceType, class T, class U, bool isSetMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, fractile::classic::MaskArgument mask,
                  int64_t repeatTime, int64_t dstRepStride, int64_t srcBlkStride, int64_t srcRepStride,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX)
{
    fractile::classic::ReduceEach<fractile::isa::Group::Repeat, reduceType, isSetMask>(
        "ReduceRepeat", dst, src, mask, repeatTime, dstRepStride, {srcBlkStride, srcRepStride}, order);
}

// Eight results for each repeat, and dstRepStride counts eights.
template <ReduceType reduceType, class T, class U, bool isSetMask = true>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, fractile::classic::MaskArgument mask,
                     int64_t repeatTime, int64_t dstRepStride, int64_t srcBlkStride, int64_t srcRepStride)
{
    fractile::classic::ReduceEach<fractile::isa::Group::Block, reduceType, isSetMask>(
        "ReduceDataBlock", dst, src, mask, repeatTime, dstRepStride, {srcBlkStride, srcRepStride});
}

// 128 bytes for each repeat, and dstRepStride counts those.
template <ReduceType reduceType, class T, class U, bool isSetMask = true>
void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, fractile::classic::MaskArgument mask,
                    int64_t repeatTime, int64_t dstRepStride, int64_t srcBlkStride, int64_t srcRepStride)
{
    fractile::classic::ReduceEach<fractile::isa::Group::Pair, reduceType, isSetMask>(
        "ReducePairElem", dst, src, mask, repeatTime, dstRepStride, {srcBlkStride, srcRepStride});
}

template <class T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               int64_t count)
{
    fractile::vector::Require<fractile::vector::Op::ReduceSum, fractile::vector::Form::Count, PrimT<T>>();
    fractile::classic::ReduceAll("ReduceSum", fractile::isa::Fold::Sum, false, dst.Untyped(), src.Untyped(),
                                 sharedTmpBuffer.Untyped(), fractile::classic::Extent::Count(count, isSetMask));
}

template <class T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               fractile::classic::MaskArgument mask, int64_t repeatTime, int64_t srcRepStride)
{
    fractile::vector::Require<fractile::vector::Op::ReduceSum, fractile::vector::Form::Repeats, PrimT<T>>();
    fractile::classic::ReduceAll("ReduceSum", fractile::isa::Fold::Sum, false, dst.Untyped(), src.Untyped(),
                                 sharedTmpBuffer.Untyped(), fractile::classic::Extent::Repeats(mask, repeatTime),
                                 srcRepStride);
}

// clang-format off

// With calIndex, dst[1] receives the index of the first peak, as the bits of an integer.
#define FRACTILE_PEAK(Name, fold)                                                                                      \
    template <class T>                                                                                                 \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,             \
              int64_t count, bool calIndex = false)                                                                    \
    {                                                                                                                  \
        fractile::vector::Require<fractile::vector::Op::Name, fractile::vector::Form::Count, PrimT<T>>();              \
        fractile::classic::ReduceAll(#Name, fractile::isa::Fold::fold, calIndex, dst.Untyped(), src.Untyped(),         \
                                     sharedTmpBuffer.Untyped(), fractile::classic::Extent::Count(count));              \
    }                                                                                                                  \
    template <class T>                                                                                                 \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,             \
              fractile::classic::MaskArgument mask, int64_t repeatTime, int64_t srcRepStride, bool calIndex = false)   \
    {                                                                                                                  \
        fractile::vector::Require<fractile::vector::Op::Name, fractile::vector::Form::Repeats, PrimT<T>>();            \
        fractile::classic::ReduceAll(#Name, fractile::isa::Fold::fold, calIndex, dst.Untyped(), src.Untyped(),         \
                                     sharedTmpBuffer.Untyped(), fractile::classic::Extent::Repeats(mask, repeatTime),  \
                                     srcRepStride);                                                                    \
    }

FRACTILE_PEAK(ReduceMax, Max)
FRACTILE_PEAK(ReduceMin, Min)

// These wait for V, unless automatic synchronisation is off. The second name of each pair is the older one.
#define FRACTILE_GETTERS(SumName, PeakName)                                                                            \
    template <class T>                                                                                                 \
    T SumName()                                                                                                        \
    {                                                                                                                  \
        const uint64_t bits = fractile::classic::ReadReduced<fractile::vector::Op::GetReduceRepeatSumSpr, T>(          \
            #SumName, fractile::isa::ResultRegister::Kind::Sum);                                                       \
        return fractile::classic::FromLowBits<T>(bits);                                                                \
    }                                                                                                                  \
    template <class T>                                                                                                 \
    void PeakName(T& maxMinValue, T& maxMinIndex)                                                                      \
    {                                                                                                                  \
        const uint64_t both = fractile::classic::ReadReduced<fractile::vector::Op::GetReduceRepeatMaxMinSpr, T>(       \
            #PeakName, fractile::isa::ResultRegister::Kind::Peak);                                                     \
        maxMinValue = fractile::classic::FromLowBits<T>(both);                                                         \
        maxMinIndex = fractile::classic::FromLowBits<T>(both >> 32);                                                   \
    }                                                                                                                  \
    template <class T>                                                                                                 \
    void PeakName(T& /*maxMinValue*/)                                                                                  \
    {                                                                                                                  \
        static_assert(sizeof(T) == 0, #PeakName ": only 2002 has it with one argument; on 2201 pass the index too");   \
    }

FRACTILE_GETTERS(GetReduceRepeatSumSpr, GetReduceRepeatMaxMinSpr)
FRACTILE_GETTERS(GetAccVal, GetReduceMaxMinCount)

// The older names of the reductions. Some take the repeats before the mask.
#define FRACTILE_REPEATS_FIRST(Name, group, type)                                                                      \
    template <class T, bool isSetMask = true>                                                                          \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeatTime,                                \
              fractile::classic::MaskArgument mask, int64_t dstRepStride, int64_t srcBlkStride, int64_t srcRepStride)  \
    {                                                                                                                  \
        fractile::classic::ReduceEach<fractile::isa::Group::group, ReduceType::type, isSetMask>(                       \
            #Name, dst, src, mask, repeatTime, dstRepStride, {srcBlkStride, srcRepStride});                            \
    }

#define FRACTILE_PEAK_OF_REPEATS(Name, type)                                                                           \
    template <class T, bool isSetMask = true>                                                                          \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, fractile::classic::MaskArgument mask,              \
              int64_t repeatTime, int64_t dstRepStride, int64_t srcBlkStride, int64_t srcRepStride,                    \
              ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX)                                                      \
    {                                                                                                                  \
        fractile::classic::ReduceEach<fractile::isa::Group::Repeat, ReduceType::type, isSetMask>(                      \
            #Name, dst, src, mask, repeatTime, dstRepStride, {srcBlkStride, srcRepStride}, order);                     \
    }

FRACTILE_REPEATS_FIRST(BlockReduceSum, Block, SUM)
FRACTILE_REPEATS_FIRST(BlockReduceMax, Block, MAX)
FRACTILE_REPEATS_FIRST(BlockReduceMin, Block, MIN)
FRACTILE_REPEATS_FIRST(PairReduceSum, Pair, SUM)
FRACTILE_PEAK_OF_REPEATS(WholeReduceMax, MAX)
FRACTILE_PEAK_OF_REPEATS(WholeReduceMin, MIN)

// clang-format on
#undef FRACTILE_PEAK
#undef FRACTILE_GETTERS
#undef FRACTILE_REPEATS_FIRST
#undef FRACTILE_PEAK_OF_REPEATS

template <class T, bool isSetMask = true, class U = T>
void WholeReduceSum(const LocalTensor<U>& dst, const LocalTensor<T>& src, fractile::classic::MaskArgument mask,
                    int64_t repeatTime, int64_t dstRepStride, int64_t srcBlkStride, int64_t srcRepStride)
{
    fractile::classic::ReduceEach<fractile::isa::Group::Repeat, ReduceType::SUM, isSetMask>(
        "WholeReduceSum", dst, src, mask, repeatTime, dstRepStride, {srcBlkStride, srcRepStride});
}

// A repeat has one result, so its dstBlkStride means nothing.
template <class T, bool isSetMask = true, class U = T>
void RepeatReduceSum(const LocalTensor<U>& dst, const LocalTensor<T>& src, int64_t repeatTime, int64_t mask,
                     int64_t /*dstBlkStride*/, int64_t srcBlkStride, int64_t dstRepStride, int64_t srcRepStride)
{
    fractile::classic::ReduceEach<fractile::isa::Group::Repeat, ReduceType::SUM, isSetMask>(
        "RepeatReduceSum", dst, src, mask, repeatTime, dstRepStride, {srcBlkStride, srcRepStride});
}

} // namespace AscendC

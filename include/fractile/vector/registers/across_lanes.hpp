// The calls of AscendC::Reg that combine lanes or move them.
#pragma once

#include <fractile/vector/registers/compute_rules.hpp>

namespace fractile::registers {

template <Op sum, Op peak, AscendC::ReduceType type, MaskMergeMode mode, class NamedDst, class NamedSrc, class Dst,
          class Src>
void ReduceRegister(const char* call, Dst& dst, const Src& src, const MaskRegister& mask)
{
    constexpr Op op = type == AscendC::ReduceType::SUM ? sum : peak;
    Allow<op, mode, NamedDst, Dst, NamedSrc, Src>();
    ReduceLanes(call, kOperation<op, Dst, Src>, dst, src, mask, isa::FoldOf(type));
}

template <Op op, class Named, class Tensor>
void AllowInterleaving()
{
    Allow<op, MaskMergeMode::ZEROING, Named, Tensor>();
    static_assert(!kIsInTable<op, Tensor, Tensor> || sizeof(ElementOf<Tensor>) < 8 || Tensor::REG_NUM == 2,
                  "Interleave, DeInterleave: registers of a 64-bit type must have RegTraitNumTwo");
}

template <Op op, AscendC::Reg::HighLowPart part, class NamedDst, class Dst, class NamedSrc, class Src>
void AllowPacking()
{
    Allow<op, MaskMergeMode::ZEROING, NamedDst, Dst, NamedSrc, Src>();
    static_assert(
        part == AscendC::Reg::HighLowPart::LOWEST || Dst::REG_NUM == Src::REG_NUM,
        "Pack, UnPack: two registers of 64-bit elements match a whole narrow one, so the part must be LOWEST");
}

template <class Values, class Indices>
void AllowIndices()
{
    static_assert(std::is_unsigned_v<ElementOf<Indices>> && sizeof(ElementOf<Indices>) == sizeof(ElementOf<Values>),
                  "Gather: the indices into a register must be unsigned integers as wide as its elements");
}

} // namespace fractile::registers

namespace AscendC::Reg {

// The result is lane 0. A maximum or a minimum has its first index in lane 1, as an integer. All else is zero.
template <ReduceType type = ReduceType::SUM, class T = DefaultType, class U = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class Dst, class Src>
void Reduce(Dst& dst, const Src& src, const MaskReg& mask)
{
    compute::ReduceRegister<compute::Op::SumOfRegister, compute::Op::PeakOfRegister, type, mode, T, U>("Reduce", dst,
                                                                                                       src, mask);
}

// The eight 32-byte blocks give the first eight lanes.
template <ReduceType type = ReduceType::SUM, class T = DefaultType, class U = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class Dst, class Src>
void ReduceDataBlock(Dst& dst, const Src& src, const MaskReg& mask)
{
    compute::ReduceRegister<compute::Op::SumsOfBlocks, compute::Op::PeaksOfBlocks, type, mode, T, U>("ReduceDataBlock",
                                                                                                     dst, src, mask);
}

template <ReduceType type = ReduceType::SUM, class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,
          class R>
void ReduceDataBlock(R& dst, const R& src, const MaskReg& mask)
{
    ReduceDataBlock<type, T, T, mode>(dst, src, mask);
}

template <PairReduce type = PairReduce::SUM, class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,
          class R>
void PairReduceElem(R& dst, const R& src, const MaskReg& mask)
{
    constexpr compute::Op kOp = compute::Op::SumsOfPairs;
    compute::ReduceRegister<kOp, kOp, ReduceType::SUM, mode, T, T>("PairReduceElem", dst, src, mask);
}

// Adds to 128 counts, those of the values from 0 (BIN0) or from 128 (BIN1). T is the type of the values.
template <class T = DefaultType, class U = DefaultType, HistogramsBinType bin, HistogramsType type, class Src,
          class Dst>
void Histograms(Dst& counts, const Src& src, const MaskReg& mask)
{
    compute::Allow<compute::Op::Histograms, MaskMergeMode::ZEROING, U, Dst, T, Src>();
    static_assert(bin <= HistogramsBinType::BIN1, "Histograms: 3510 has two bins of 128 values, BIN0 and BIN1");
    compute::CountValues("Histograms", compute::kOperation<compute::Op::Histograms, Dst, Src>, counts, src, mask,
                         bin == HistogramsBinType::BIN1, type == HistogramsType::ACCUMULATE);
}

// In either order `least` is the smallest value.
template <class T = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, class Scalar, class R>
void Arange(R& dst, Scalar least)
{
    compute::Allow<compute::Op::NumberLanes, MaskMergeMode::ZEROING, T, R>();
    compute::NumberLanes("Arange", compute::kOperation<compute::Op::NumberLanes, R>, dst,
                         compute::ScalarFor<R>(least).Address(), order == IndexOrder::DECREASE_ORDER);
}

// Moves the selected lanes to the front, and clears the rest.
template <class T = DefaultType, GatherMaskMode store = GatherMaskMode::NO_STORE_REG, class R>
void Squeeze(R& dst, const R& src, const MaskReg& mask)
{
    compute::Allow<compute::Op::Squeeze, MaskMergeMode::ZEROING, T, R>();
    compute::SqueezeLanes("Squeeze", compute::kOperation<compute::Op::Squeeze, R>, dst, src, mask,
                          store == GatherMaskMode::STORE_REG);
}

// Each lane receives the number of selected lanes before it.
template <class T = DefaultType, class R>
void Unsqueeze(R& dst, const MaskReg& mask)
{
    compute::Allow<compute::Op::Unsqueeze, MaskMergeMode::ZEROING, T, R>();
    compute::CountEarlierLanes("Unsqueeze", compute::kOperation<compute::Op::Unsqueeze, R>, dst, mask);
}

// Indices wrap around the register.
template <class T = DefaultType, class U = DefaultType, class R, class Indices>
void Gather(R& dst, const R& src, const Indices& indices)
{
    compute::Allow<compute::Op::GatherLanes, MaskMergeMode::ZEROING, T, R>();
    compute::AllowIndices<R, Indices>();
    compute::GatherLanes("Gather", compute::kOperation<compute::Op::GatherLanes, R>, dst, src, indices);
}

// The low half of each element goes to one half of dst, and the other half is cleared.
template <class T = DefaultType, class U = DefaultType, HighLowPart part = HighLowPart::LOWEST, class Dst, class Src,
          class = compute::ElementOf<Dst>>
void Pack(Dst& dst, const Src& src)
{
    compute::AllowPacking<compute::Op::Pack, part, T, Dst, U, Src>();
    compute::PackLanes("Pack", compute::kOperation<compute::Op::Pack, Dst, Src>, dst, src,
                       part == HighLowPart::HIGHEST);
}

template <class T = DefaultType, class U = DefaultType, HighLowPart part = HighLowPart::LOWEST, class Dst, class Src,
          class = compute::ElementOf<Dst>>
void UnPack(Dst& dst, const Src& src)
{
    compute::AllowPacking<compute::Op::UnPack, part, T, Dst, U, Src>();
    compute::UnpackLanes("UnPack", compute::kOperation<compute::Op::UnPack, Dst, Src>, dst, src,
                         part == HighLowPart::HIGHEST);
}

template <class T = DefaultType, class R, class = compute::ElementOf<R>>
void Interleave(R& first, R& second, const R& a, const R& b)
{
    compute::AllowInterleaving<compute::Op::InterleaveLanes, T, R>();
    compute::InterleaveLanes("Interleave", compute::kOperation<compute::Op::InterleaveLanes, R>, first, second, a, b);
}

template <class T = DefaultType, class R, class = compute::ElementOf<R>>
void DeInterleave(R& even, R& odd, const R& a, const R& b)
{
    compute::AllowInterleaving<compute::Op::DeinterleaveLanes, T, R>();
    compute::DeinterleaveLanes("DeInterleave", compute::kOperation<compute::Op::DeinterleaveLanes, R>, even, odd, a, b);
}

// Older names, which operators still use.
// clang-format off
#define FRACTILE_OLDER_REDUCTION(Name, ...)                                                                            \
    template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class R>                             \
    void Name(R& dst, const R& src, const MaskReg& mask) { __VA_ARGS__(dst, src, mask); }

FRACTILE_OLDER_REDUCTION(ReduceMax, Reduce<ReduceType::MAX, T, T, mode>)
FRACTILE_OLDER_REDUCTION(ReduceMin, Reduce<ReduceType::MIN, T, T, mode>)
FRACTILE_OLDER_REDUCTION(ReduceSumWithDataBlock, ReduceDataBlock<ReduceType::SUM, T, mode>)
FRACTILE_OLDER_REDUCTION(ReduceMaxWithDataBlock, ReduceDataBlock<ReduceType::MAX, T, mode>)
FRACTILE_OLDER_REDUCTION(ReduceMinWithDataBlock, ReduceDataBlock<ReduceType::MIN, T, mode>)
FRACTILE_OLDER_REDUCTION(PairReduceSum, PairReduceElem<PairReduce::SUM, T, mode>)
#undef FRACTILE_OLDER_REDUCTION
// clang-format on

template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class Dst,
          class Src>
void ReduceSum(Dst& dst, const Src& src, const MaskReg& mask)
{
    Reduce<ReduceType::SUM, T, U, mode>(dst, src, mask);
}

template <class T = DefaultType, GatherMaskMode store = GatherMaskMode::NO_STORE_REG, class R>
void GatherMask(R& dst, const R& src, const MaskReg& mask)
{
    Squeeze<T, store>(dst, src, mask);
}

template <class T = DefaultType, class R>
void PrefixSum(R& dst, const MaskReg& mask)
{
    Unsqueeze<T>(dst, mask);
}

} // namespace AscendC::Reg

// The calls that fill a tensor in UB with more than one value.
#pragma once

#include <fractile/vector/memory/typed.hpp>
#include <fractile/vector/memory/untyped_arrangements.hpp>

namespace AscendC {

struct BrcbRepeatParams : fractile::classic::DstRepeatParams {
    using DstRepeatParams::DstRepeatParams;
};

// Each repeat reads the next eight elements of src, and fills a block of dst with each.
template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeatTime,
          const BrcbRepeatParams& repeatParams)
{
    fractile::vector::Require<fractile::vector::Op::Brcb, fractile::vector::Form::Repeats, PrimT<T>>();
    fractile::classic::BroadcastToBlocks("Brcb", dst.Untyped(), src.Untyped(), repeatTime,
                                         {repeatParams.dstBlkStride, repeatParams.dstRepStride});
}

// dst[i] = firstValue + i
template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, const PrimT<T>& firstValue, int64_t count)
{
    fractile::vector::Require<fractile::vector::Op::CreateVecIndex, fractile::vector::Form::Count, PrimT<T>>();
    fractile::classic::FillWithRamp("CreateVecIndex", dst.Untyped(), fractile::detail::ScalarBits(firstValue),
                                    fractile::classic::Extent::Count(count));
}

// The lanes that the mask leaves out are counted too.
template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, const PrimT<T>& firstValue, fractile::classic::MaskArgument mask,
                    int64_t repeatTime, int64_t dstBlkStride, int64_t dstRepStride)
{
    fractile::vector::Require<fractile::vector::Op::CreateVecIndex, fractile::vector::Form::Repeats, PrimT<T>>();
    fractile::classic::FillWithRamp("CreateVecIndex", dst.Untyped(), fractile::detail::ScalarBits(firstValue),
                                    fractile::classic::Extent::Repeats(mask, repeatTime), {dstBlkStride, dstRepStride});
}

} // namespace AscendC

// The calls that pick elements of a tensor in UB by offsets or by bits. Offsets and base addresses count bytes.
#pragma once

#include <fractile/vector/memory/typed.hpp>
#include <fractile/vector/memory/untyped_arrangements.hpp>

namespace AscendC {

struct GatherRepeatParams : fractile::classic::DstRepeatParams {
    using DstRepeatParams::DstRepeatParams;
};

// Reserved: it changes nothing.
enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
inline namespace FRACTILE_ARCH_NAMESPACE {
inline constexpr GatherMaskMode defaultGatherMaskMode =
    fractile::kTarget.Has(fractile::Quirk::VectorRegisters) ? GatherMaskMode::VERSION_V1 : GatherMaskMode::VERSION_V2;
inline constexpr GatherMaskMode defaultGahterMaskMode = defaultGatherMaskMode;
} // namespace FRACTILE_ARCH_NAMESPACE

struct GatherMaskParams {
    constexpr GatherMaskParams() = default;
    constexpr GatherMaskParams(int64_t srcBlock, int64_t repeats, int64_t srcRepeat, int64_t patternRepeat)
        : src0BlockStride(srcBlock), repeatTimes(repeats), src0RepeatStride(srcRepeat), src1RepeatStride(patternRepeat)
    {
    }

    int64_t src0BlockStride = DEFAULT_BLK_STRIDE;
    int64_t repeatTimes = 0;
    int64_t src0RepeatStride = DEFAULT_REPEAT_STRIDE;
    int64_t src1RepeatStride = DEFAULT_REPEAT_STRIDE;
};

// dst[i] is the element that lies srcBaseAddr + srcOffset[i] bytes into src.
template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& srcOffset,
            int64_t srcBaseAddr, int64_t count)
{
    fractile::vector::Require<fractile::vector::Op::Gather, fractile::vector::Form::Count, PrimT<T>>();
    fractile::classic::GatherElements("Gather", dst.Untyped(), src.Untyped(), srcOffset.Untyped(), srcBaseAddr,
                                      fractile::classic::Extent::Count(count));
}

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& srcOffset,
            int64_t srcBaseAddr, fractile::classic::MaskArgument mask, int64_t repeatTime, int64_t dstRepStride)
{
    fractile::vector::Require<fractile::vector::Op::Gather, fractile::vector::Form::Repeats, PrimT<T>>();
    fractile::classic::GatherElements("Gather", dst.Untyped(), src.Untyped(), srcOffset.Untyped(), srcBaseAddr,
                                      fractile::classic::Extent::Repeats(mask, repeatTime), dstRepStride);
}

// One offset for each block of dst.
template <class T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offset,
             int64_t repeatTime, const GatherRepeatParams& repeatParams)
{
    fractile::vector::Require<fractile::vector::Op::Gatherb, fractile::vector::Form::Repeats, PrimT<T>>();
    fractile::classic::GatherBlocks("Gatherb", dst.Untyped(), src.Untyped(), offset.Untyped(), repeatTime,
                                    {repeatParams.dstBlkStride, repeatParams.dstRepStride});
}

// src[i] goes dstBaseAddr + dstOffset[i] bytes into dst.
template <class T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& dstOffset,
             int64_t dstBaseAddr, int64_t count)
{
    fractile::vector::Require<fractile::vector::Op::Scatter, fractile::vector::Form::Count, PrimT<T>>();
    fractile::classic::ScatterElements("Scatter", dst.Untyped(), src.Untyped(), dstOffset.Untyped(), dstBaseAddr,
                                       fractile::classic::Extent::Count(count));
}

template <class T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& dstOffset,
             int64_t dstBaseAddr, fractile::classic::MaskArgument mask, int64_t repeatTime, int64_t srcRepStride)
{
    fractile::vector::Require<fractile::vector::Op::Scatter, fractile::vector::Form::Repeats, PrimT<T>>();
    fractile::classic::ScatterElements("Scatter", dst.Untyped(), src.Untyped(), dstOffset.Untyped(), dstBaseAddr,
                                       fractile::classic::Extent::Repeats(mask, repeatTime), srcRepStride);
}

// Keeps the elements whose bit is set, and waits for V to count them in rsvdCnt. With reduceMode a repeat has `mask`
// elements, and otherwise 256 bytes.
template <class T, class U, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<U>& src1Pattern,
                bool reduceMode, int64_t mask, const GatherMaskParams& params, uint64_t& rsvdCnt)
{
    if constexpr (fractile::vector::Require<fractile::vector::Op::GatherMask, fractile::vector::Form::Repeats,
                                            PrimT<T>>()) {
        static_assert(
            std::is_unsigned_v<PrimT<U>> && sizeof(PrimT<U>) == sizeof(PrimT<T>),
            "GatherMask: src1Pattern must hold unsigned integers as wide as the elements; ReinterpretCast it");
    }
    rsvdCnt = fractile::classic::CompactAndCount("GatherMask", dst.Untyped(), src0.Untyped(),
                                                 {src1Pattern.Untyped().AsOptional(),
                                                  0,
                                                  reduceMode,
                                                  mask,
                                                  params.repeatTimes,
                                                  {params.src0BlockStride, params.src0RepeatStride},
                                                  params.src1RepeatStride});
}

// Patterns 1 and 2 keep the even or the odd elements, 3 to 6 one of every four, and 7 all.
template <class T, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, int64_t src1Pattern, bool reduceMode,
                int64_t mask, const GatherMaskParams& params, uint64_t& rsvdCnt)
{
    fractile::vector::Require<fractile::vector::Op::GatherMask, fractile::vector::Form::Repeats, PrimT<T>>();
    rsvdCnt = fractile::classic::CompactAndCount("GatherMask", dst.Untyped(), src0.Untyped(),
                                                 {nullptr,
                                                  src1Pattern,
                                                  reduceMode,
                                                  mask,
                                                  params.repeatTimes,
                                                  {params.src0BlockStride, params.src0RepeatStride}});
}

// Each of vRepeat repeats of dst is the sum of hRepeat repeats, which are gathered from src0 by blocks and multiplied
// by the next element of src1: one for each block with repeatMode, and otherwise one for all eight.
template <class T>
void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                           const LocalTensor<uint32_t>& src0Offset, const LocalTensor<T>& src1,
                           fractile::classic::MaskArgument mask, int64_t hRepeat, bool repeatMode, int64_t dstBlkStride,
                           int64_t vROffset, int64_t vRepeat, const LocalTensor<uint8_t>& sharedTmpBuffer)
{
    fractile::vector::Require<fractile::vector::Op::BilinearInterpolation, fractile::vector::Form::Repeats, PrimT<T>>();
    fractile::classic::Interpolate("BilinearInterpolation", dst.Untyped(), src0.Untyped(), src0Offset.Untyped(),
                                   src1.Untyped(), sharedTmpBuffer.Untyped(),
                                   {mask, hRepeat, repeatMode, dstBlkStride, vROffset, vRepeat});
}

} // namespace AscendC

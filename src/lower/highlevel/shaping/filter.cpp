// Select with a mask of bytes, and DropOut.
#include <fractile/highlevel/filter.hpp>

#include <fractile/highlevel/filter_host.hpp>

#include "lower/highlevel/host_arguments.hpp"

namespace fractile::highlevel::shaping {
namespace {

// The mask is converted to half, to be compared or multiplied.
ScratchSizes FilterScratch(int64_t count) { return ElementwiseScratch(count, sizeof(uint16_t)); }

// These two give zeros after a finding.
ScratchSizes SelectScratchFor(const char* call, const ge::Shape& src0, const ge::Shape& src1, uint32_t srcBytes,
                              const ge::Shape& mask, uint32_t maskBytes)
{
    const bool isSound = ExtentsOfShape(call, "src0Shape", src0) && ExtentsOfShape(call, "src1Shape", src1) &&
                         ExtentsOfShape(call, "maskShape", mask) && IsElementSize(call, srcBytes, "srcTypeSize") &&
                         IsElementSize(call, maskBytes, "maskTypeSize");
    return isSound ? FilterScratch(std::max(src0.GetShapeSize(), src1.GetShapeSize())) : ScratchSizes();
}

ScratchSizes DropOutScratchFor(const char* call, const ge::Shape& src, uint32_t srcBytes)
{
    const bool isSound = ExtentsOfShape(call, "srcShape", src) && IsElementSize(call, srcBytes);
    return isSound ? FilterScratch(src.GetShapeSize()) : ScratchSizes();
}

// As dropOutMode numbers them.
enum class DropMask : uint32_t { Inferred, PaddedBytes, Bytes, Bits, PaddedBits };

DropMask InferredMask(int64_t columns, int64_t maskBytes)
{
    if (maskBytes >= columns) {
        return maskBytes == columns ? DropMask::Bytes : DropMask::PaddedBytes;
    }
    return 8 * maskBytes == columns ? DropMask::Bits : DropMask::PaddedBits;
}

// A device squeezes the padding out of the mask, in units of two bytes.
bool CanSkipPadding(bool hasBits, int64_t columns, int64_t maskBytes)
{
    return IsMultiple("DropOut", "srcLastAxis, where the mask's rows are padded,", columns, hasBits ? 16 : 2) &&
           (!hasBits || IsMultiple("DropOut", "maskLastAxis, where rows of bits are padded,", maskBytes, kLineBytes));
}

} // namespace

void SelectByElements(const View& dst, const View& src, const View& mask, MaskedChoice choice,
                      const AscendC::SelectWithBytesMaskShapeInfo& info, Scratch scratch)
{
    const char* call = "Select";
    Routine routine(call);
    if (!routine.Runs() || !classic::IsOperand(call, "src", src, {Space::UB}) ||
        !classic::IsOperand(call, "mask", mask, {Space::UB}) ||
        !IsMultiple(call, "srcLastAxis", info.srcLastAxis, ElementsInBlock(src)) ||
        !IsMultiple(call, "maskLastAxis", info.maskLastAxis, PaddedToBlocks(16, mask.bits)) ||
        !InRange(call, "srcLastAxis", info.srcLastAxis, 0, info.maskLastAxis)) {
        return;
    }
    const Dims extents = {info.firstAxis, info.srcLastAxis};
    const Array isClear = Equal(routine.Load("mask", WithBytesForBools(mask), extents, {{info.maskLastAxis, 1}}), 0);
    const Array values = routine.Load("src", src, extents);
    const Array scalar = routine.Element(src.type, choice.scalarBits);
    routine.Store("dst", dst, choice.isScalarFirst ? Where(isClear, scalar, values) : Where(isClear, values, scalar));
    if (choice.isMaskReused && info.maskLastAxis != info.srcLastAxis) {
        routine.Spoil("mask", mask, {info.firstAxis, info.maskLastAxis});
    }
    routine.RequireApartOrSame("dst", "src");
    routine.Issue(scratch, FilterScratch(values.Count()));
}

void DropByMask(const View& dst, const View& src, const View& mask, float keepProb, uint32_t mode,
                const AscendC::DropOutShapeInfo& info, Scratch scratch)
{
    const char* call = "DropOut";
    Routine routine(call);
    const int64_t columns = info.srcLastAxis;
    const int64_t maskBytes = info.maskLastAxis;
    const DropMask kind = mode == 0 ? InferredMask(columns, maskBytes) : static_cast<DropMask>(mode);
    const bool hasBits = kind == DropMask::Bits || kind == DropMask::PaddedBits;
    const int64_t pitch = kind == DropMask::Bytes || kind == DropMask::Bits ? columns : maskBytes * (hasBits ? 8 : 1);
    const bool skipsPadding = pitch != columns && info.firstAxis > 1;
    if (!routine.Runs() || !InRange(call, "maskLastAxis", maskBytes, 1, UINT32_MAX) ||
        !InRange(call, "srcLastAxis, for a mask of this width,", columns, 0, pitch) ||
        (skipsPadding && !CanSkipPadding(hasBits, columns, maskBytes))) {
        return;
    }
    if (!(keepProb > 0) || keepProb > 1) {
        Reject("DropOut: keepProb is {}, but must be above 0 and at most 1", keepProb);
        return;
    }
    const Dims extents = {info.firstAxis, columns};
    const Array isKept = hasBits ? routine.LoadMask("mask", mask, extents, {{pitch, 1}})
                                 : routine.Load("mask", mask, extents, {{pitch, 1}}) > 0;
    routine.Store("dst", dst, Where(isKept, routine.Load("src", src, extents).AsFloat() * (1 / keepProb), 0));
    if (skipsPadding) {
        routine.Spoil("mask", mask, {info.firstAxis, maskBytes});
    }
    routine.RequireApartOrSame("dst", "src");
    routine.Issue(scratch, FilterScratch(routines::CountOf(extents)));
}

} // namespace fractile::highlevel::shaping

namespace AscendC {

namespace highlevel = fractile::highlevel;
namespace shaping = fractile::highlevel::shaping;

void GetSelectMaxMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape, uint32_t srcTypeSize,
                            const TensorShape& maskShape, uint32_t maskTypeSize, bool /*isReuseMask*/,
                            uint32_t& maxValue, uint32_t& minValue)
{
    highlevel::ReportSizes(
        __func__, shaping::SelectScratchFor(__func__, src0Shape, src1Shape, srcTypeSize, maskShape, maskTypeSize),
        maxValue, minValue);
}

uint32_t GetSelectMaxTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape, uint32_t srcTypeSize,
                             const TensorShape& maskShape, uint32_t maskTypeSize, bool /*isReuseMask*/)
{
    return highlevel::ReportedSize(
        __func__, shaping::SelectScratchFor(__func__, src0Shape, src1Shape, srcTypeSize, maskShape, maskTypeSize).most);
}

uint32_t GetSelectMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape, uint32_t srcTypeSize,
                             const TensorShape& maskShape, uint32_t maskTypeSize, bool /*isReuseMask*/)
{
    return highlevel::ReportedSize(
        __func__,
        shaping::SelectScratchFor(__func__, src0Shape, src1Shape, srcTypeSize, maskShape, maskTypeSize).least);
}

void GetSelectWithBytesMaskMaxMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape,
                                         uint32_t srcTypeSize, const TensorShape& maskShape, uint32_t maskTypeSize,
                                         bool isReuseMask, uint32_t& maxValue, uint32_t& minValue)
{
    GetSelectMaxMinTmpSize(src0Shape, src1Shape, srcTypeSize, maskShape, maskTypeSize, isReuseMask, maxValue, minValue);
}

uint32_t GetSelectWithBytesMaskMaxTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape,
                                          uint32_t srcTypeSize, const TensorShape& maskShape, uint32_t maskTypeSize,
                                          bool isReuseMask)
{
    return GetSelectMaxTmpSize(src0Shape, src1Shape, srcTypeSize, maskShape, maskTypeSize, isReuseMask);
}

uint32_t GetSelectWithBytesMaskMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape,
                                          uint32_t srcTypeSize, const TensorShape& maskShape, uint32_t maskTypeSize,
                                          bool isReuseMask)
{
    return GetSelectMinTmpSize(src0Shape, src1Shape, srcTypeSize, maskShape, maskTypeSize, isReuseMask);
}

void GetDropOutMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /*isReuseSource*/, uint32_t& maxValue,
                             uint32_t& minValue)
{
    highlevel::ReportSizes(__func__, shaping::DropOutScratchFor(__func__, srcShape, typeSize), maxValue, minValue);
}

uint32_t GetDropOutMaxTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /*isReuseSource*/)
{
    return highlevel::ReportedSize(__func__, shaping::DropOutScratchFor(__func__, srcShape, typeSize).most);
}

uint32_t GetDropOutMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /*isReuseSource*/)
{
    return highlevel::ReportedSize(__func__, shaping::DropOutScratchFor(__func__, srcShape, typeSize).least);
}

} // namespace AscendC

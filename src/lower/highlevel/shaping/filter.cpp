// Select with a mask of bytes, and DropOut.
#include <fractile/highlevel/filter.hpp>

#include <fractile/highlevel/filter_host.hpp>

#include "lower/highlevel/shaping/host_arguments.hpp"

namespace fractile::highlevel::shaping {
namespace {

// The mask is converted to half, to be compared or multiplied.
ScratchSizes FilterScratch(int64_t count) { return ElementwiseScratch(count, sizeof(uint16_t)); }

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
        !IsMultiple(call, "srcLastAxis", info.srcLastAxis, PaddedToBlocks(1, src.bits)) ||
        !IsMultiple(call, "maskLastAxis", info.maskLastAxis, PaddedToBlocks(16, mask.bits)) ||
        !InRange(call, "srcLastAxis", info.srcLastAxis, 0, info.maskLastAxis)) {
        return;
    }
    const Dims extents = {info.firstAxis, info.srcLastAxis};
    const View numbers = mask.type == DataType::Bool ? mask.As<uint8_t>() : mask;
    const Array isClear = Equal(routine.Load("mask", numbers, extents, {{info.maskLastAxis, 1}}), 0);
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

namespace shaping = fractile::highlevel::shaping;

void GetSelectMaxMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape, uint32_t srcTypeSize,
                            const TensorShape& maskShape, uint32_t maskTypeSize, bool /*isReuseMask*/,
                            uint32_t& maxValue, uint32_t& minValue)
{
    const char* call = "GetSelectMaxMinTmpSize";
    maxValue = minValue = 0;
    if (shaping::ExtentsOfShape(call, "src0Shape", src0Shape) &&
        shaping::ExtentsOfShape(call, "src1Shape", src1Shape) &&
        shaping::ExtentsOfShape(call, "maskShape", maskShape) && shaping::IsElementSize(call, srcTypeSize) &&
        shaping::IsElementSize(call, maskTypeSize)) {
        const int64_t count = std::max(src0Shape.GetShapeSize(), src1Shape.GetShapeSize());
        shaping::AnswerWith(call, shaping::FilterScratch(count), maxValue, minValue);
    }
}

uint32_t GetSelectMaxTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape, uint32_t srcTypeSize,
                             const TensorShape& maskShape, uint32_t maskTypeSize, bool isReuseMask)
{
    uint32_t most = 0;
    uint32_t least = 0;
    GetSelectMaxMinTmpSize(src0Shape, src1Shape, srcTypeSize, maskShape, maskTypeSize, isReuseMask, most, least);
    return most;
}

uint32_t GetSelectMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape, uint32_t srcTypeSize,
                             const TensorShape& maskShape, uint32_t maskTypeSize, bool isReuseMask)
{
    uint32_t most = 0;
    uint32_t least = 0;
    GetSelectMaxMinTmpSize(src0Shape, src1Shape, srcTypeSize, maskShape, maskTypeSize, isReuseMask, most, least);
    return least;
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
    const char* call = "GetDropOutMaxMinTmpSize";
    maxValue = minValue = 0;
    if (shaping::ExtentsOfShape(call, "srcShape", srcShape) && shaping::IsElementSize(call, typeSize)) {
        shaping::AnswerWith(call, shaping::FilterScratch(srcShape.GetShapeSize()), maxValue, minValue);
    }
}

uint32_t GetDropOutMaxTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource)
{
    uint32_t most = 0;
    uint32_t least = 0;
    GetDropOutMaxMinTmpSize(srcShape, typeSize, isReuseSource, most, least);
    return most;
}

uint32_t GetDropOutMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource)
{
    uint32_t most = 0;
    uint32_t least = 0;
    GetDropOutMaxMinTmpSize(srcShape, typeSize, isReuseSource, most, least);
    return least;
}

} // namespace AscendC

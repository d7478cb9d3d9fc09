// Pad and UnPad copy rows from one pitch to another.
#include <fractile/highlevel/pad.hpp>

#include <fractile/highlevel/pad_host.hpp>

#include "lower/highlevel/host_arguments.hpp"

namespace fractile::highlevel::shaping {
namespace {

ScratchSizes PadScratch(const Dims& extents, uint32_t elementBytes)
{
    return ElementwiseScratch(routines::CountOf(extents), elementBytes);
}

bool HasPadTiling(const char* call, uint32_t width)
{
    return width != 0 || Reject("{}: the tiling has srcWidth = 0; fill it with {}TilingFunc", call, call);
}

// Rows of whole blocks stay where they are, and only their last columns, which hold no data, are filled.
bool CanPadInPlace(const AscendC::PadParams& params, const AscendC::tiling::PadTiling& tiling)
{
    if (tiling.srcOriWidth >= tiling.srcWidth) {
        return Reject("Pad: rows of {} elements are whole blocks already, and oriSrcShape says that all hold data; "
                      "leave the call out",
                      tiling.srcWidth);
    }
    return params.leftPad == 0 ||
           Reject("Pad: leftPad is {}, but must be 0 where the source's rows are whole blocks", params.leftPad);
}

} // namespace

void PadRows(const View& dst, const View& src, const AscendC::PadParams& params,
             const AscendC::tiling::PadTiling& tiling, Scratch scratch)
{
    Routine routine("Pad");
    if (!routine.Runs() || !HasPadTiling("Pad", tiling.srcWidth)) {
        return;
    }
    const int64_t rows = tiling.srcHeight;
    const int64_t width = tiling.srcWidth;
    const int64_t padded = PaddedToBlocks(width, dst.bits);
    const int64_t columns = padded == width ? tiling.srcOriWidth : width;
    if ((padded == width && !CanPadInPlace(params, tiling)) || !classic::FitsBits("Pad", "leftPad", params.leftPad) ||
        !classic::FitsBits("Pad", "rightPad", params.rightPad) ||
        !InRange("Pad", "leftPad + rightPad", params.leftPad + params.rightPad, 0, padded - columns) ||
        !IsMultiple("Pad", "the source's size in bytes", routines::CountOf({rows, width, src.bits / 8}), kLineBytes)) {
        return;
    }
    const Array data = routine.Load("src", src, {rows, columns}, {{width, 1}});
    routine.Store("dst", dst, routine.Number(dst.type, params.padValue).BroadcastTo({rows, padded}));
    routine.Store("dst", dst, data, {{padded, 1}, params.leftPad});
    routine.RequireApart("dst", "src", padded == width);
    routine.Issue(scratch, PadScratch({rows, width}, src.bits / 8));
}

void UnPadRows(const View& dst, const View& src, const AscendC::UnPadParams& params,
               const AscendC::tiling::UnPadTiling& tiling)
{
    Routine routine("UnPad");
    if (!routine.Runs() || !HasPadTiling("UnPad", tiling.srcWidth)) {
        return;
    }
    const int64_t width = tiling.srcWidth;
    const int64_t inBlock = ElementsInBlock(src);
    if (IsMultiple("UnPad", "the source's width", width, inBlock) &&
        InRange("UnPad", "leftPad", params.leftPad, 0, inBlock - 1) &&
        InRange("UnPad", "rightPad", params.rightPad, 1, inBlock - 1)) {
        routine.Store("dst", dst, routine.Load("src", src, {tiling.srcHeight, width - params.rightPad}, {{width, 1}}));
        routine.RequireApartOrSame("dst", "src");
        routine.Issue();
    }
}

} // namespace fractile::highlevel::shaping

namespace AscendC {

namespace highlevel = fractile::highlevel;
namespace shaping = fractile::highlevel::shaping;

void GetPadMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue)
{
    const char* call = "GetPadMaxMinTmpSize";
    maxValue = minValue = 0;
    const auto extents = highlevel::ExtentsOfShape(call, "srcShape", srcShape, 2, 2);
    if (extents && highlevel::IsElementSize(call, typeSize)) {
        highlevel::ReportSizes(call, shaping::PadScratch(*extents, typeSize), maxValue, minValue);
    }
}

void PadTilingFunc(const TensorShape& srcShape, const TensorShape& oriSrcShape, uint32_t stackBufferSize,
                   uint32_t typeSize, tiling::PadTiling& tiling)
{
    const char* call = "PadTilingFunc";
    tiling = {};
    const auto extents = highlevel::ExtentsOfShape(call, "srcShape", srcShape, 2, 2);
    const auto ofData = highlevel::ExtentsOfShape(call, "oriSrcShape", oriSrcShape, 2, 2);
    if (extents && ofData && highlevel::IsElementSize(call, typeSize) &&
        fractile::InRange(call, "the width of oriSrcShape", ofData->back(), 0, extents->back())) {
        highlevel::IsEnoughScratch(call, stackBufferSize, shaping::PadScratch(*extents, typeSize));
        tiling.srcHeight = static_cast<uint32_t>(extents->front());
        tiling.srcWidth = static_cast<uint32_t>(extents->back());
        tiling.srcOriWidth = static_cast<uint32_t>(ofData->back());
    }
}

void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*ascendcPlatform*/,
                           const TensorShape& /*srcShape*/, uint32_t /*typeSize*/, uint32_t& maxValue,
                           uint32_t& minValue)
{
    maxValue = minValue = 0;
}

void UnPadTilingFunc(const TensorShape& srcShape, uint32_t /*stackBufferSize*/, uint32_t typeSize,
                     tiling::UnPadTiling& tiling)
{
    const char* call = "UnPadTilingFunc";
    tiling = {};
    const auto extents = highlevel::ExtentsOfShape(call, "srcShape", srcShape, 2, 2);
    if (extents && highlevel::IsElementSize(call, typeSize)) {
        tiling.srcHeight = static_cast<uint32_t>(extents->front());
        tiling.srcWidth = static_cast<uint32_t>(extents->back());
    }
}

} // namespace AscendC

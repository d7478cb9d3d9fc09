// The scratch space of the mathematical calls. The host calls and the kernel's take their sizes from one function.
#include "lower/highlevel/maths/sizes.hpp"

#include <utility>

#include <fractile/highlevel/maths_host.hpp>

#include "lower/highlevel/host_arguments.hpp"

namespace fractile::highlevel::maths {
namespace {

bool UsesScratch(ScratchUse use, uint32_t elementBytes)
{
    return use != ScratchUse::None && (use != ScratchUse::ForHalf || elementBytes == 2);
}

ScratchSizes SizesFor(ScratchUse use, int64_t count, uint32_t elementBytes)
{
    return UsesScratch(use, elementBytes) ? ElementwiseScratch(count, elementBytes) : ScratchSizes();
}

bool ReportSizesOf(const char* call, ScratchUse use, const ge::Shape& shape, uint32_t typeSize, uint32_t& most,
                   uint32_t& least)
{
    most = least = 0;
    if (shape.GetShapeSize() < 0) {
        return Reject("{}: the shape is {}; its extents must be known, and their product fit in 63 bits", call,
                      ShapeText(shape.GetDims()));
    }
    if (!IsElementSize(call, typeSize)) {
        return false;
    }
    const ScratchSizes sizes = SizesFor(use, shape.GetShapeSize(), typeSize);
    ReportSizes(call, sizes, most, least);
    return most == sizes.most;
}

} // namespace

ScratchUse ScratchUseOf(Function function)
{
    static constexpr ScratchUse kUses[] = {
#define FRACTILE_MATHS(Name, Form, Host, chips, takes, use, sharing) ScratchUse::use,
#include <fractile/highlevel/maths/calls.def>
    };
    return kUses[static_cast<size_t>(function)];
}

void IssueWithScratch(Routine& routine, ScratchUse use, Scratch scratch, int64_t count, uint32_t elementBytes)
{
    const ScratchSizes sizes = SizesFor(use, count, elementBytes);
    if (use != ScratchUse::Optional) {
        routine.Issue(scratch, sizes);
    } else if (scratch.isGiven) {
        routine.Issue(scratch, {0, sizes.most});
    } else {
        routine.Issue();
    }
}

bool HasRoomFor(const char* call, const char* name, const View& tensor, int64_t count)
{
    const uint64_t room = RoundUp(tensor.BytesOf(tensor.size), kLineBytes);
    return tensor.size == 0 || std::cmp_less_equal(count, room * 8 / tensor.bits) ||
           Reject("{}: {} has {} elements, but the call needs {}; give it a larger tensor", call, name, tensor.size,
                  count);
}

bool ReportScratchSizes(const char* call, Function function, const ge::Shape& shape, uint32_t typeSize, uint32_t& most,
                        uint32_t& least)
{
    return ReportSizesOf(call, ScratchUseOf(function), shape, typeSize, most, least);
}

void ReportScratchFactor(const char* call, Function function, uint32_t typeSize, uint32_t& copies, uint32_t& extraBytes)
{
    copies = IsElementSize(call, typeSize) && UsesScratch(ScratchUseOf(function), typeSize) ? 1 : 0;
    extraBytes = 0;
}

void ReportCumSumScratchSizes(const ge::Shape& shape, uint32_t typeSize, uint32_t& most, uint32_t& least)
{
    constexpr const char* kCall = "GetCumSumMaxMinTmpSize";
    if (shape.GetDimNum() != 2) {
        most = least = 0;
        Reject("{}: the shape has {} axes; it must be {{outter, inner}}", kCall, shape.GetDimNum());
        return;
    }
    ReportSizesOf(kCall, ScratchUse::Needed, shape, typeSize, most, least);
}

} // namespace fractile::highlevel::maths

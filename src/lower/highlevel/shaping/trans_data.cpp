// TransData walks one set of elements with two sets of strides.
#include <fractile/highlevel/trans_data.hpp>

#include <algorithm>

#include <fractile/highlevel/transpose_host.hpp>

#include "lower/highlevel/host_arguments.hpp"

namespace fractile::highlevel::shaping {
namespace {

using AscendC::DataFormat;

// C0 and N0, and also the 16-bit elements in a block.
constexpr int64_t kChannelsTogether = 16;

// N volumes of C channels, each of D planes of H by W.
struct Volumes {
    explicit Volumes(const Dims& ncdhw) : n(ncdhw[0]), c(ncdhw[1]), d(ncdhw[2]), h(ncdhw[3]), w(ncdhw[4]) {}

    int64_t Groups() const { return DivideUp(c, kChannelsTogether); }
    int64_t PaddedPlane() const { return RoundUp(h * w, kChannelsTogether); }

    Dims ShapeIn(DataFormat format) const
    {
        return format == DataFormat::NDC1HWC0
                   ? Dims{n, d, Groups(), h, w, kChannelsTogether}
                   : Dims{d, Groups(), h, w, DivideUp(n, kChannelsTogether), kChannelsTogether, kChannelsTogether};
    }

    // Along the volumes, the groups of channels, the channels of a group, the planes, and a plane's elements.
    Dims StridesIn(DataFormat format) const
    {
        if (format == DataFormat::NCDHW) {
            const int64_t channel = d * PaddedPlane();
            return {c * channel, kChannelsTogether * channel, channel, PaddedPlane(), 1};
        }
        const Dims dense = routines::DenseStrides(ShapeIn(format));
        return format == DataFormat::NDC1HWC0 ? Dims{dense[0], dense[2], 1, dense[1], dense[4]}
                                              : Dims{dense[5], dense[1], 1, dense[0], dense[3]};
    }

    // One volume, with its channels and planes padded.
    ScratchSizes ScratchNeeded() const
    {
        return FixedScratch(Groups() * kChannelsTogether * d * PaddedPlane() * int64_t{sizeof(uint16_t)});
    }

    int64_t n, c, d, h, w;
};

bool AreVolumes(const Dims& ncdhw)
{
    return ncdhw.size() == 5 && std::ranges::min(ncdhw) > 0 && routines::CountOf(ncdhw) <= UINT32_MAX;
}

} // namespace

void ConvertVolumes(const View& dst, const View& src, AscendC::TransDataConfig config, const VolumeShape& dstShape,
                    const VolumeShape& srcShape, Scratch scratch)
{
    Routine routine("TransData");
    if (!routine.Runs()) {
        return;
    }
    const bool isFromPlain = config.srcFormat == DataFormat::NCDHW;
    const auto extentsOf = [](const VolumeShape& shape) { return Dims(shape.extents, shape.extents + shape.rank); };
    const Dims plain = extentsOf(isFromPlain ? srcShape : dstShape);
    const Dims blocked = extentsOf(isFromPlain ? dstShape : srcShape);
    if (!AreVolumes(plain)) {
        Reject("TransData: the NCDHW shape is {}, but must have elements, and fit in UB", ShapeText(plain));
        return;
    }
    const Volumes volumes(plain);
    if (const Dims wanted = volumes.ShapeIn(BlockedFormatOf(config)); blocked != wanted) {
        Reject("TransData: the shape of {} is {}, but NCDHW {} makes {}", isFromPlain ? "dstLayout" : "srcLayout",
               ShapeText(blocked), ShapeText(plain), ShapeText(wanted));
        return;
    }
    const int64_t plane = volumes.h * volumes.w;
    if (isFromPlain && routines::CountOf(blocked) != routines::CountOf(plain)) {
        routine.Store("dst", dst, routine.Number(dst.type, 0).BroadcastTo({routines::CountOf(blocked)}));
    } else if (!isFromPlain && plane != volumes.PaddedPlane()) {
        routine.Spoil("dst", dst, {volumes.n, volumes.c, volumes.d, volumes.PaddedPlane()});
    }
    const Dims from = volumes.StridesIn(config.srcFormat);
    const Dims to = volumes.StridesIn(config.dstFormat);
    const auto move = [&](int64_t firstGroup, int64_t groups, int64_t channels) {
        const Dims extents = {volumes.n, groups, channels, volumes.d, plane};
        routine.Store("dst", dst, routine.Load("src", src, extents, {from, firstGroup * from[1]}),
                      {to, firstGroup * to[1]});
    };
    move(0, volumes.c / kChannelsTogether, kChannelsTogether);
    move(volumes.c / kChannelsTogether, 1, volumes.c % kChannelsTogether);
    routine.RequireApart("dst", "src");
    routine.Issue(scratch, volumes.ScratchNeeded());
}

} // namespace fractile::highlevel::shaping

bool AscendC::GetTransDataMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                                        const TensorShape& srcShape, const TensorShape& dstShape,
                                        TensorDataType dataType, const TransDataConfig& config, uint32_t& maxValue,
                                        uint32_t& minValue)
{
    using namespace fractile::highlevel;
    using namespace shaping;
    const bool isFromPlain = config.srcFormat == DataFormat::NCDHW;
    const std::vector<int64_t> plain = (isFromPlain ? srcShape : dstShape).GetDims();
    const std::vector<int64_t> blocked = (isFromPlain ? dstShape : srcShape).GetDims();
    maxValue = minValue = 0;
    // The manual lists float for this call, though not for the kernel's.
    const bool takesType = BytesOfElement(dataType) == 2 || dataType == ge::DT_FLOAT;
    if (!takesType || BlockedFormatOf(config) == DataFormat::ND || plain.size() != 5) {
        return false;
    }
    const Dims ncdhw(plain.begin(), plain.end());
    if (!AreVolumes(ncdhw) || !std::ranges::equal(Volumes(ncdhw).ShapeIn(BlockedFormatOf(config)), blocked)) {
        return false;
    }
    ReportSizes("GetTransDataMaxMinTmpSize", Volumes(ncdhw).ScratchNeeded(), maxValue, minValue);
    return true;
}

// Broadcast is a load whose stride is 0 along each axis that repeats.
#include <fractile/highlevel/broadcast.hpp>

#include <algorithm>
#include <utility>

#include <fractile/highlevel/broadcast_host.hpp>

#include "lower/highlevel/host_arguments.hpp"

namespace fractile::highlevel::shaping {
namespace {

constexpr int64_t kMostBroadcastAxes = std::extent_v<decltype(AscendC::BroadcastTiling::dstShape)>;
constexpr int32_t kEveryAxis = -1;

// Without registers, each element of a column is first spread over a block, eight at a time.
ScratchSizes BroadcastScratch(const Architecture& architecture, const Dims& dst, const Dims& src)
{
    const int64_t rows = routines::CountOf(src);
    if (architecture.Has(Quirk::VectorRegisters) || rows <= 1 || src.back() == dst.back()) {
        return {};
    }
    return {isa::kRepeatBytes,
            RoundUp(static_cast<uint64_t>(routines::CountOf({rows, kLineBytes})), isa::kRepeatBytes)};
}

bool CanBroadcast(BroadcastShapes shapes, int32_t repeatedAxis)
{
    if (shapes.dst == nullptr || shapes.src == nullptr) {
        return Reject("Broadcast: dstShape or srcShape is null; each must hold {} extents", shapes.rank);
    }
    for (int32_t axis = 0; axis < shapes.rank; ++axis) {
        const bool mayRepeat = repeatedAxis == kEveryAxis || axis == repeatedAxis;
        if (shapes.src[axis] != shapes.dst[axis] && !(mayRepeat && shapes.src[axis] == 1)) {
            return Reject("Broadcast: srcShape[{}] is {}, but must be {}dstShape[{}], which is {}", axis,
                          shapes.src[axis], mayRepeat ? "1 or " : "", axis, shapes.dst[axis]);
        }
    }
    return true;
}

Dims RepeatingStrides(const Dims& extents)
{
    Dims strides = routines::DenseStrides(extents);
    for (size_t axis = 0; axis < extents.size(); ++axis) {
        strides[axis] = extents[axis] == 1 ? 0 : strides[axis];
    }
    return strides;
}

void IssueBroadcast(Routine& routine, const View& dst, const View& src, BroadcastShapes shapes, Scratch scratch)
{
    const Dims to(shapes.dst, shapes.dst + shapes.rank);
    const Dims from(shapes.src, shapes.src + shapes.rank);
    routine.Store("dst", dst, routine.Load("src", src, to, {RepeatingStrides(from)}));
    routine.RequireApart("dst", "src");
    routine.Issue(scratch, BroadcastScratch(classic::CurrentArchitecture(), to, from));
}

bool IsBroadcastRank(const char* call, int64_t rank, int64_t constRank)
{
    return InRange(call, "rank", rank, 1, kMostBroadcastAxes) &&
           (constRank == -1 || constRank == rank ||
            Reject("{}: constRank is {}, but must be -1 or the rank, which is {}", call, constRank, rank));
}

} // namespace

void BroadcastOneAxis(const View& dst, const View& src, BroadcastShapes shapes, int32_t axis, Scratch scratch)
{
    Routine routine("Broadcast");
    if (!routine.Runs() || !CanBroadcast(shapes, axis)) {
        return;
    }
    if (shapes.rank == 2 && shapes.src[0] < shapes.dst[0] && shapes.src[1] != 1 &&
        src.BytesOf(shapes.src[1]) % kLineBytes != 0) {
        Reject("Broadcast: srcShape[1] is {}, which makes rows of {} bytes; along axis 0 they must be a multiple of {} "
               "bytes, so pad the row",
               shapes.src[1], src.BytesOf(shapes.src[1]), kLineBytes);
        return;
    }
    IssueBroadcast(routine, dst, src, shapes, scratch);
}

void BroadcastAllAxes(const View& dst, const View& src, BroadcastShapes shapes, const AscendC::BroadcastTiling* tiling)
{
    Routine routine("Broadcast");
    if (!routine.Runs()) {
        return;
    }
    if (tiling == nullptr || tiling->oriRank == 0) {
        Reject("Broadcast: the tiling is empty; fill it with GetBroadcastTilingInfo");
        return;
    }
    const int64_t constRank = std::exchange(shapes.rank, tiling->oriRank);
    if (!IsBroadcastRank(routine.Call(), shapes.rank, constRank) || !CanBroadcast(shapes, kEveryAxis)) {
        return;
    }
    if (!std::equal(shapes.dst, shapes.dst + shapes.rank, tiling->oriDstShape) ||
        !std::equal(shapes.src, shapes.src + shapes.rank, tiling->oriSrcShape)) {
        Reject("Broadcast: the tiling was made for other shapes; call GetBroadcastTilingInfo with these");
        return;
    }
    IssueBroadcast(routine, dst, src, shapes, {});
}

void PlanBroadcast(BroadcastShapes shapes, int32_t constRank, bool srcInnerPad, AscendC::BroadcastTiling& tiling)
{
    const char* call = "GetBroadcastTilingInfo";
    tiling = {};
    if (srcInnerPad || shapes.dst == nullptr || shapes.src == nullptr) {
        Reject("{}: {}", call,
               srcInnerPad ? "srcInnerPad is true, but must be false, with no gaps between the source's rows"
                           : "dstShape or srcShape is null; each must hold `rank` extents");
        return;
    }
    if (!IsBroadcastRank(call, shapes.rank, constRank)) {
        return;
    }
    const Dims to(shapes.dst, shapes.dst + shapes.rank);
    const Dims from(shapes.src, shapes.src + shapes.rank);
    tiling.oriRank = tiling.rank = static_cast<uint32_t>(shapes.rank);
    tiling.dstSize = ReportedSize(call, routines::CountOf(to));
    tiling.srcSize = ReportedSize(call, routines::CountOf(from));
    std::ranges::copy(from, tiling.oriSrcShape);
    std::ranges::copy(to, tiling.oriDstShape);
    std::ranges::copy(to, tiling.dstShape);
    std::ranges::copy(routines::DenseStrides(to), tiling.dstStride);
    std::ranges::copy(RepeatingStrides(from), tiling.srcStride);
}

} // namespace fractile::highlevel::shaping

void AscendC::GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& ascendcPlatform,
                                        const TensorShape& srcShape, const TensorShape& dstShape, uint32_t typeSize,
                                        bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue)
{
    using namespace fractile::highlevel;
    using namespace shaping;
    const char* call = "GetBroadCastMaxMinTmpSize";
    maxValue = minValue = 0;
    const auto from = ExtentsOfShape(call, "srcShape", srcShape);
    const auto to = from ? ExtentsOfShape(call, "dstShape", dstShape, from->size(), from->size()) : std::nullopt;
    if (from && to && IsElementSize(call, typeSize)) {
        ReportSizes(call, BroadcastScratch(ascendcPlatform.Architecture(), *to, *from), maxValue, minValue);
    }
}

// Lowers the copies of slices, of NZ to ND and of several dimensions, to bursts.
#include <fractile/classic/copy_shapes.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "device/cores/core.hpp"
#include "lower/classic/copy_loops.hpp"

namespace fractile::classic {
namespace {

using Nest = std::vector<isa::Repeat>;
using Dimension = NdCopy::Dimension;

constexpr int64_t kWidestGmStride = MaxOfBits(40);

// Calls visit(dstOffset, srcOffset) at each point of the loops.
template <class Visit>
void ForEachPoint(std::span<const isa::Repeat> loops, const Visit& visit, int64_t dst = 0, int64_t src = 0)
{
    if (loops.empty()) {
        visit(dst, src);
        return;
    }
    const isa::Repeat& loop = loops.back();
    for (uint64_t turn = 0; turn < loop.count; ++turn, dst += loop.dstStep, src += loop.srcStep) {
        ForEachPoint(loops.first(loops.size() - 1), visit, dst, src);
    }
}

// Adds to `bytes` the loops that only continue that run. The longest of the others come first, since an instruction can
// take two loops; `loops` keeps at least that many.
void MergeContiguousLoops(Nest& loops, uint64_t& bytes, bool hasSource)
{
    std::ranges::sort(loops, {}, &isa::Repeat::dstStep);
    for (isa::Repeat& loop : loops) {
        if (loop.dstStep == static_cast<int64_t>(bytes) && (!hasSource || loop.srcStep == loop.dstStep)) {
            bytes *= std::exchange(loop, {}).count;
        }
    }
    loops.resize(std::max<size_t>(loops.size(), 2));
    std::ranges::stable_sort(loops, std::greater{}, &isa::Repeat::count);
}

void IssueNest(const char* call, const isa::Burst& run, Nest loops)
{
    uint64_t bytes = run.bytes;
    MergeContiguousLoops(loops, bytes, true);
    ForEachPoint(std::span(loops).subspan(2), [&](int64_t dst, int64_t src) {
        Issue(call, isa::Burst{run.dst + dst, run.src + src, bytes, loops[0], loops[1], {}, true});
    });
}

void IssueNest(const char* call, const isa::Fill& run, Nest loops)
{
    uint64_t bytes = run.bytes;
    MergeContiguousLoops(loops, bytes, false);
    ForEachPoint(std::span(loops).subspan(1), [&](int64_t dst, int64_t /*src*/) {
        Issue(call, isa::Fill{run.dst + dst, bytes, loops[0], run.elementBytes, run.value, true});
    });
}

// The instructions of IssueNest may start anywhere in UB, so the alignment of the whole copy is checked here.
bool StartsAtLine(const char* call, const char* operand, const isa::Address& start)
{
    if (start.offset % kLineBytes != 0) {
        ReportUbAlignment(call, operand, start.offset, kLineBytes);
    }
    return start.offset % kLineBytes == 0;
}

bool AreBetweenGmAndUb(const char* call, const View& dst, const View& src)
{
    const bool inwards = dst.position != AscendC::TPosition::GM;
    return Performs(call, CoreKind::Vector) && IsOperand(call, "dst", dst, {Space::GM, Space::UB}) &&
           IsOperand(call, "src", src, {inwards ? Space::GM : Space::UB}) &&
           (dst.bits >= 8 ||
            Reject("{}: this form takes whole bytes, not {}; use ReinterpretCast<uint8_t>", call, NameOf(dst.type)));
}

// Where each piece of a slice starts, in bytes and in the order of the elements.
std::optional<std::vector<int64_t>> PiecesOf(const char* side, std::span<const AscendC::SliceInfo> slices,
                                             int64_t elementBytes)
{
    const uint64_t most = CurrentArchitecture().BytesOf(Space::UB) / kLineBytes;
    Nest loops;
    uint64_t pieces = 1;
    int64_t first = 0;
    int64_t pitch = elementBytes;
    for (size_t axis = 0; axis < slices.size(); ++axis) {
        const AscendC::SliceInfo& slice = slices[axis];
        const auto has = [&](const char* field, int64_t value, int64_t least, int64_t greatest) {
            return InRange("DataCopy", fmt::format("{}SliceInfo[{}].{}", side, axis, field).c_str(), value, least,
                           greatest);
        };
        const bool needsShape = axis + 1 < slices.size();
        if (!has("burstLen", slice.burstLen, 1, axis == 0 ? UINT16_MAX : 1) ||
            !has("shapeValue", slice.shapeValue, needsShape ? 1 : 0, kWidestGmStride / pitch) ||
            !has("endIndex", slice.endIndex, slice.startIndex, slice.shapeValue != 0 ? slice.shapeValue : UINT32_MAX)) {
            return std::nullopt;
        }
        const int64_t length = axis == 0 ? slice.burstLen * kLineBytes / elementBytes : 1;
        const int64_t step = length + slice.stride;
        const int64_t reach = int64_t{slice.endIndex} - slice.startIndex + 1 + slice.stride;
        if (reach % step != 0) {
            Reject("DataCopy: {}SliceInfo[{}].endIndex is {}, but a piece of {} elements ends at {}; make it that",
                   side, axis, slice.endIndex, length, slice.startIndex + reach / step * step + length - 1);
            return std::nullopt;
        }
        loops.push_back({static_cast<uint64_t>(reach / step), step * pitch});
        pieces = std::min(pieces * loops.back().count, most + 1);
        first += slice.startIndex * pitch;
        pitch *= slice.shapeValue;
    }
    if (pieces > most) {
        Reject("DataCopy: {}SliceInfo has more pieces than the {} that UB can hold", side, most);
        return std::nullopt;
    }
    std::vector<int64_t> starts;
    ForEachPoint(loops, [&](int64_t offset, int64_t /*unused*/) { starts.push_back(first + offset); });
    return starts;
}

uint64_t PaddedSizeOf(const Dimension& dimension) { return dimension.leftPad + dimension.size + dimension.rightPad; }

bool HasDimensions(const char* call, const NdCopy& copy)
{
    constexpr int64_t kWidestField = MaxOfBits(20);
    const uint64_t most = CurrentArchitecture().BytesOf(Space::UB) / copy.elementBytes;
    uint64_t elements = 1;
    bool hasPads = false;
    for (const Dimension& dimension : copy.dimensions) {
        if (!InRange(call, "a loopSize", static_cast<int64_t>(dimension.size), 1, kWidestField) ||
            !InRange(call, "a loopSrcStride", static_cast<int64_t>(dimension.srcStride), 0, kWidestGmStride) ||
            !InRange(call, "a loopDstStride", static_cast<int64_t>(dimension.dstStride), 0, kWidestField) ||
            !FitsBits(call, "a loopLpSize", static_cast<int32_t>(dimension.leftPad), 8) ||
            !FitsBits(call, "a loopRpSize", static_cast<int32_t>(dimension.rightPad), 8)) {
            return false;
        }
        elements = std::min(elements * PaddedSizeOf(dimension), most + 1);
        hasPads = hasPads || PaddedSizeOf(dimension) != dimension.size;
    }
    if (elements > most) {
        Report(Severity::Error, FindingKind::Capacity,
               Say("{}: the loops and their pads make more than the {} elements that UB can hold", call, most));
        return false;
    }
    return copy.elementBytes != 8 || !hasPads || (!copy.padsWithNearest && copy.padValue == 0) ||
           Reject("{}: a 64-bit type is padded with 0 only; leave isNearestValueMode false, and constantValue 0", call);
}

// Where the strides of the destination ascend, the hardware wants each loop to step past all of those inside it.
bool AreNested(const char* call, const NdCopy& copy)
{
    std::vector<Dimension> loops;
    std::ranges::copy_if(copy.dimensions, std::back_inserter(loops),
                         [](const Dimension& dimension) { return PaddedSizeOf(dimension) > 1; });
    if (!std::ranges::is_sorted(loops, {}, &Dimension::dstStride)) {
        return true;
    }
    uint64_t reach = 1;
    for (const Dimension& loop : loops) {
        if (loop.dstStride < reach) {
            return Reject("{}: a {} is {}, but the loops inside it cover {} elements with their pads; it "
                          "must be at least that",
                          call, Spelt(call, "loopDstStride", "dst_stride"), loop.dstStride, reach);
        }
        reach += (PaddedSizeOf(loop) - 1) * loop.dstStride;
    }
    return true;
}

// Each dimension has a left pad, its data and a right pad, so the copy falls into boxes. A box with a pad in it is
// filled, or repeats the nearest data. The dimensions from `left` on have been chosen, and make `loops`.
void IssueBoxes(const char* call, const NdCopy& copy, size_t left, const isa::Burst& corner, Nest& loops)
{
    if (left == 0) {
        IssueNest(call, corner, loops);
        return;
    }
    const Dimension& dimension = copy.dimensions[left - 1];
    const auto dstStep = static_cast<int64_t>(dimension.dstStride * copy.elementBytes);
    const auto srcStep = static_cast<int64_t>(dimension.srcStride * copy.elementBytes);
    const auto size = static_cast<int64_t>(dimension.size);
    const struct {
        uint64_t count;
        int64_t dstIndex, srcIndex;
        bool isPad;
    } zones[] = {{dimension.leftPad, 0, 0, true},
                 {dimension.size, dimension.leftPad, 0, false},
                 {dimension.rightPad, dimension.leftPad + size, size - 1, true}};
    for (const auto& zone : zones) {
        if (zone.count == 0) {
            continue;
        }
        const isa::Burst start{corner.dst + zone.dstIndex * dstStep, corner.src + zone.srcIndex * srcStep,
                               corner.bytes};
        loops.push_back({zone.count, dstStep, zone.isPad ? 0 : srcStep});
        if (zone.isPad && !copy.padsWithNearest) {
            Nest slab = loops;
            for (const Dimension& inner : std::span(copy.dimensions, left - 1)) {
                slab.push_back({PaddedSizeOf(inner), static_cast<int64_t>(inner.dstStride * copy.elementBytes)});
            }
            IssueNest(call, isa::Fill{start.dst, start.bytes, {}, copy.elementBytes, copy.padValue}, slab);
        } else {
            IssueBoxes(call, copy, left - 1, start, loops);
        }
        loops.pop_back();
    }
}

} // namespace

// As in the vendor's library, each piece is an instruction.
void CopySlices(const View& dst, const View& src, const AscendC::SliceInfo* dstSlices,
                const AscendC::SliceInfo* srcSlices, uint32_t dimensions)
{
    const char* call = "DataCopy";
    const auto elementBytes = static_cast<int64_t>(dst.BytesOf(1));
    if (!AreBetweenGmAndUb(call, dst, src) || !InRange(call, "dimValue", dimensions, 1, AscendC::K_MAX_DIM) ||
        !InRange(call, "the size of a slice's elements, in bytes,", elementBytes, 1, kLineBytes)) {
        return;
    }
    const auto to = PiecesOf("dst", {dstSlices, dimensions}, elementBytes);
    const auto from = to ? PiecesOf("src", {srcSlices, dimensions}, elementBytes) : std::nullopt;
    if (!from) {
        return;
    }
    if (to->size() != from->size() || dstSlices->burstLen != srcSlices->burstLen) {
        Reject("DataCopy: dstSliceInfo has {} pieces of burstLen {}, and srcSliceInfo {} of {}; they must agree",
               to->size(), dstSlices->burstLen, from->size(), srcSlices->burstLen);
        return;
    }
    for (size_t piece = 0; piece < to->size(); ++piece) {
        Issue(call, isa::Burst{dst.address + (*to)[piece], src.address + (*from)[piece],
                               uint64_t{srcSlices->burstLen} * kLineBytes});
    }
}

void CopyToNd(const View& dst, const View& src, const AscendC::Nz2NdParamsFull& params)
{
    const char* call = "DataCopy";
    constexpr int64_t kStrip = kFractalLines;
    if (!AreBetweenGmAndUb(call, dst, src) || !InRange(call, "ndNum", params.ndNum, 0, isa::kLargestCount) ||
        params.ndNum == 0 || !InRange(call, "nValue", params.nValue, 1, 8192) ||
        !InRange(call, "dValue", params.dValue, 1, 8192) || !IsMultiple(call, "dValue", params.dValue, kStrip) ||
        !InRange(call, "srcNStride", params.srcNStride, 0, 4096) ||
        (params.nValue > 1 && !InRange(call, "dstDStride", params.dstDStride, 1, UINT16_MAX)) ||
        (params.ndNum > 1 && !InRange(call, "srcNdMatrixStride", params.srcNdMatrixStride, 1, 512)) ||
        !StepFits(call, "dstNdMatrixStride", params.dstNdMatrixStride, params.ndNum) ||
        !StartsAtLine(call, "source", src.address)) {
        return;
    }
    const auto size = static_cast<int64_t>(dst.BytesOf(1));
    const int64_t line = kStrip * size;
    IssueNest(call, isa::Burst{dst.address, src.address, static_cast<uint64_t>(line)},
              {{static_cast<uint64_t>(params.nValue), params.dstDStride * size, line},
               {static_cast<uint64_t>(params.dValue / kStrip), line, params.srcNStride * line},
               {static_cast<uint64_t>(params.ndNum), params.dstNdMatrixStride * size,
                params.srcNdMatrixStride * kStrip * line}});
}

void CopyDimensions(const char* call, const isa::Address& dst, const isa::Address& src, const NdCopy& copy)
{
    if (Performs(call, CoreKind::Vector) && HasDimensions(call, copy) && AreNested(call, copy) &&
        StartsAtLine(call, "destination", dst)) {
        Nest loops;
        IssueBoxes(call, copy, std::size(copy.dimensions), {dst, src, copy.elementBytes}, loops);
    }
}

void RefreshNdCache()
{
    if (check::CoreChecker* checker = device::Core::Current().Checker()) {
        checker->order.NoteCacheRefresh();
    }
}

void CopyTensorDimensions(const View& dst, const View& src, const NdCopy& copy)
{
    if (AreBetweenGmAndUb("DataCopy", dst, src)) {
        CopyDimensions("DataCopy", dst.address, src.address, copy);
    }
}

void SetCopyLoops(const char* call, const AscendC::LoopModeParams& loops, bool toUb)
{
    const Space dst = toUb ? Space::UB : Space::GM;
    const isa::Repeat inner{loops.loop1Size, static_cast<int64_t>(loops.loop1DstStride),
                            static_cast<int64_t>(loops.loop1SrcStride)};
    const isa::Repeat outer{loops.loop2Size, static_cast<int64_t>(loops.loop2DstStride),
                            static_cast<int64_t>(loops.loop2SrcStride)};
    if (InRange(call, "loop1Size", loops.loop1Size, 0, kMostLoopTurns) &&
        InRange(call, "loop2Size", loops.loop2Size, 0, kMostLoopTurns) &&
        LoopStridesFit(call, dst, "loop1SrcStride", "loop1DstStride", inner) &&
        LoopStridesFit(call, dst, "loop2SrcStride", "loop2DstStride", outer)) {
        LoopsToResize(dst) = {inner, outer};
    }
}

} // namespace fractile::classic

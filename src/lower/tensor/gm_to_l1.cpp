// Lowers the copies from GM to L1. The source gives the extent, and the destination an address and outer strides.
#include <algorithm>

#include "lower/tensor/transfers.hpp"

namespace fractile::ops {
namespace {

// `rowsName` is what the instruction's rows are to the user.
void IssueConversion(const char* call, const isa::NdToNz& copy, const char* rowsName)
{
    const isa::Repeat& matrices = copy.matrices;
    const bool hasLines = (copy.columnMajor ? copy.columns : copy.rows) > 1;
    if (InRange(call, "the batch count of src", static_cast<int64_t>(matrices.count), 0, isa::kLargestCount) &&
        InRange(call, rowsName, static_cast<int64_t>(copy.rows), 0, isa::kMostNzLines) &&
        (!hasLines || InRange(call, "the pitch of src in bytes", copy.srcPitch, 0, kLongestPitch)) &&
        IsMultiple(call, "the strip stride of dst in bytes", copy.dstStripStep, kLine) &&
        InRange(call, "the strip stride of dst, in 32 bytes,", copy.dstStripStep / kLine, 1, isa::kMostNzLines) &&
        IsMultiple(call, "the batch stride of dst in bytes", matrices.dstStep, kLine) &&
        InRange(call, "the batch stride of dst, in 32 bytes,", matrices.dstStep / kLine, 0, UINT16_MAX)) {
        Issue(call, copy);
    }
}

// Some conversions pass the stride through a 16-bit count of elements.
bool HasShortStrips(const char* call, const Axis& strips)
{
    return InRange(call, "the strip stride of dst, in elements,", strips.stride, 0, UINT16_MAX);
}

// One strip that is shorter than both values of C0 is read back as it was stored.
void CheckC0(const char* call, const Operand& dst, int64_t c0, int64_t depth, const isa::NdToNz& copy)
{
    if (c0 != C0Of(dst) && depth > std::min(c0, C0Of(dst))) {
        MarkWrong(WrittenBy(copy), WrongC0(call, "dst", dst, c0));
    }
}

// The device stores the first image alone, and with no gap between its rows.
void CheckImage(const char* call, const Operand& dst, const Operand& src, const Operand& extent, int64_t groupStep)
{
    const int64_t rowBytes = extent.columns.count * kLine;
    const int64_t groups = DivideUp(extent.channels.Extent(), C0Of(dst));
    const isa::Burst made{dst.Start(), src.Start(), static_cast<uint64_t>(rowBytes),
                          Repeated(extent.rows.count, rowBytes, rowBytes),
                          Repeated(groups, groupStep, extent.rows.count * rowBytes)};
    isa::Burst meant = made;
    meant.lines.dstStep = dst.BytesOf(dst.rows.stride);
    meant.batches.dstStep = dst.BytesOf(dst.channels.stride);
    if (dst.channels.inner != C0Of(dst)) {
        MarkWrong(WrittenBy(made), WrongC0(call, "dst", dst, dst.channels.inner));
    } else if (meant.lines.dstStep != rowBytes || meant.batches.dstStep != groupStep) {
        MarkWrong(Misplaced(meant, made),
                  Say("{}: the rows of dst are {} elements apart, and its channel groups {}, but an image of {} x {} "
                      "pixels is stored with no gap; give dst that H and W",
                      call, dst.rows.stride, dst.channels.stride, extent.rows.count, extent.columns.count));
    }
    if (const int64_t images = std::min(dst.batches.count, src.batches.count); images > 1) {
        isa::Burst others = Covering(dst, src.space);
        others.dst = others.dst + others.batches.dstStep;
        others.batches.count = images - 1;
        MarkWrong(WrittenBy(others), Say("{}: src holds {} images, but only the first moves; copy one at a time", call,
                                         src.batches.count));
    }
}

} // namespace

// A ZN destination is the NZ of the transpose.
void GmToFractals(const char* call, const Operand& dst, const Operand& src)
{
    const bool intoNz = dst.pattern == Pattern::NZ;
    const bool transposes = intoNz != IsCutIntoRows(src.pattern);
    const Axis& strips = intoNz ? dst.columns : dst.rows;
    if (IsEmpty(src)) {
        return;
    }
    RequireWholeBytes(call, "src", src);
    const uint32_t elementBytes = DivideUp(src.elementBits, 8U);
    const int64_t rows = (intoNz ? src.rows : src.columns).count;
    const int64_t depth = (intoNz ? src.columns : src.rows).count;
    if (intoNz && transposes && rows <= isa::kMostNzLines && !HasShortStrips(call, strips)) {
        return;
    }
    const isa::NdToNz copy{.dst = dst.Start(),
                           .src = src.Start(),
                           .elementBytes = elementBytes,
                           .rows = static_cast<uint64_t>(rows),
                           .columns = static_cast<uint64_t>(src.elementBits == 4 ? depth / 2 : depth),
                           .columnMajor = transposes,
                           .srcPitch = LinesOf(src).pitch,
                           .dstStripStep = dst.BytesOf(strips.stride),
                           .matrices = BatchesOf(dst, src, src.batches.count)};
    IssueConversion(call, copy, intoNz ? "the row count of src" : "the column count of src");
    CheckC0(call, dst, strips.inner, depth, copy);
}

// Taken in pairs along K, ZZ and NN are the NZ of a 16-bit matrix that has a row for each pair.
void GmToScaleFractals(const char* call, const Operand& dst, const Operand& src)
{
    const bool ofA = dst.pattern == Pattern::ZZ;
    const Axis& strips = ofA ? dst.rows : dst.columns;
    const Axis& width = ofA ? src.rows : src.columns;
    const Axis& depth = ofA ? src.columns : src.rows;
    const bool depthIsContiguous = depth.inner == 1;
    const Axis& lines = depthIsContiguous ? width : depth;
    if (IsEmpty(src) || !HasShortStrips(call, strips) ||
        (src.pattern == Pattern::ScaleBDN && !InRange(call, "the pitch of src", lines.stride, 0, UINT16_MAX))) {
        return;
    }
    if (depth.Extent() % 2 != 0 || (lines.count > 1 && lines.stride % 2 != 0)) {
        Reject("{}: src has {} scales along K, and a pitch of {}; scales move in pairs, so each must be even", call,
               depth.Extent(), lines.stride);
    }
    const isa::NdToNz copy{.dst = dst.Start(),
                           .src = src.Start(),
                           .elementBytes = Te::MX_SCALE_K0,
                           .rows = static_cast<uint64_t>(depth.Extent() / 2),
                           .columns = static_cast<uint64_t>(width.count),
                           .columnMajor = depthIsContiguous,
                           .srcPitch = lines.stride,
                           .dstStripStep = strips.stride,
                           .matrices = BatchesOf(dst, src, src.batches.count)};
    IssueConversion(call, copy, "the count of pairs along K");
    CheckC0(call, dst, (ofA ? dst.columns : dst.rows).inner, depth.Extent(), copy);
}

void GmToL1Strips(const char* call, const Operand& dst, const Operand& src)
{
    if (IsEmpty(src)) {
        return;
    }
    const Lines from = LinesOf(src);
    const int64_t dstPitch = LinesOf(dst).pitch;
    const isa::Burst burst{dst.Start(), src.Start(), static_cast<uint64_t>(from.bytes),
                           Repeated(from.count, dstPitch, from.pitch), BatchesOf(dst, src, src.batches.count)};
    if (src.type == DataType::Fp8E8M0 || src.batches.count == 1) {
        return IssueWithTail(call, burst);
    }
    if (!InRange(call, "the count of strips in each matrix of src", from.count, 0, UINT16_MAX)) {
        return;
    }
    const isa::Burst joined{burst.dst, burst.src, burst.bytes,
                            Repeated(from.count * src.batches.count, dstPitch, from.pitch)};
    IssueWithTail(call, joined);
    if (burst.batches.dstStep != from.count * dstPitch || burst.batches.srcStep != from.count * from.pitch) {
        MarkWrong(Misplaced(burst, joined),
                  Say("{}: the batch strides of dst and src are {} and {}, but between two NZ or ZN tensors each "
                      "matrix follows on from the last strip of the one before; copy one matrix at a time",
                      call, dst.batches.stride, src.batches.stride));
    }
}

void GmToL1Rows(const char* call, const Operand& dst, const Operand& src)
{
    if (IsEmpty(src)) {
        return;
    }
    const int64_t rows = src.rows.count;
    const int64_t columns = src.columns.count;
    const isa::Burst meant{dst.Start(), src.Start(), static_cast<uint64_t>(LinesOf(src).bytes),
                           Repeated(rows, LinesOf(dst).pitch, LinesOf(src).pitch),
                           BatchesOf(dst, src, src.batches.count)};
    if (!src.batched && rows != 1 && columns != 1) {
        RequireWholeBytes(call, "src", src);
        return IssueWithTail(call, meant);
    }
    Operand run = src;
    run.rows.count = 1;
    run.columns.count = std::min(rows * columns, kLongestPitch);
    const isa::Burst made{meant.dst, meant.src, static_cast<uint64_t>(LinesOf(run).bytes), meant.batches};
    RequireWholeBytes(call, "src", run);
    IssueWithTail(call, made);
    if (rows > 1 && (src.rows.stride != columns || (dst.rows.count > 1 && dst.rows.stride != columns))) {
        isa::Burst intoDst = meant;
        intoDst.lines.dstStep = dst.rows.count > 1 ? meant.lines.dstStep : LinesOf(src).bytes;
        MarkWrong(Misplaced(intoDst, made),
                  Say("{}: the rows of dst and src are {} and {} elements apart, but {} moves as one run of {} "
                      "consecutive elements",
                      call, dst.rows.stride, src.rows.stride,
                      src.batched ? "each matrix of a batch" : "a single column", rows * columns));
    }
}

// NC1HWC0 is the NZ of a matrix with a row for each pixel, but with no rows of padding.
void GmToChannelGroups(const char* call, const Operand& dst, const Operand& src)
{
    if (IsEmpty(src)) {
        return;
    }
    const bool channelsLast = src.pattern == Pattern::NHWC;
    const int64_t height = src.rows.count;
    const int64_t width = src.columns.count;
    if (!InRange(call, "H * W of src", height * width, 0, isa::kMostNzLines) ||
        !InRange(call, "the innermost stride of src", (channelsLast ? src.channels : src.columns).stride, 1, 1)) {
        return;
    }
    const bool rowsFollowOn = src.rows.stride == width * src.columns.stride;
    const isa::NdToNz copy{.dst = dst.Start(),
                           .src = src.Start(),
                           .elementBytes = src.elementBits / 8,
                           .rows = static_cast<uint64_t>(rowsFollowOn ? height * width : width),
                           .columns = static_cast<uint64_t>(src.channels.count),
                           .columnMajor = !channelsLast,
                           .srcPitch = src.BytesOf((channelsLast ? src.columns : src.channels).stride),
                           .dstStripStep = dst.BytesOf(dst.channels.stride),
                           .matrices =
                               Repeated(rowsFollowOn ? 1 : height, width * kLine, src.BytesOf(src.rows.stride))};
    IssueConversion(call, copy, "H * W of src");
    CheckImage(call, dst, src, src, copy.dstStripStep);
    if (!rowsFollowOn && height > 1) {
        WrongBytes later = WrittenBy(
            isa::Burst{copy.dst + width * kLine, copy.src, static_cast<uint64_t>((height - 1) * width * kLine),
                       Repeated(DivideUp(src.channels.count, C0Of(dst)), copy.dstStripStep, 0)});
        MarkWrong(std::move(later),
                  Say("{}: the rows of src are {} elements apart, but the vendor's library takes an image that changes "
                      "its pattern to have no gap between them; copy one row at a time",
                      call, src.rows.stride));
    }
}

// The one copy whose extent is the destination's.
void GmToL1Image(const char* call, const Operand& dst, const Operand& src)
{
    if (IsEmpty(dst) || !InRange(call, "H * W of dst", dst.rows.count * dst.columns.count, 0, INT32_MAX)) {
        return;
    }
    const int64_t rowBytes = dst.BytesOf(dst.columns.count * dst.channels.inner);
    Issue(call, isa::Burst{dst.Start(), src.Start(), static_cast<uint64_t>(rowBytes),
                           Repeated(dst.rows.count, rowBytes, src.BytesOf(src.rows.stride)),
                           Repeated(dst.channels.count, dst.rows.count * rowBytes, src.BytesOf(src.channels.stride))});
    CheckImage(call, dst, src, dst, dst.rows.count * rowBytes);
}

} // namespace fractile::ops

// Lowers the copies from GM to L1. The source gives the extent, and the destination an address and outer strides.
#include <algorithm>
#include <cinttypes>

#include "lower/tensor/transfers.hpp"

namespace fractile::ops {
namespace {

constexpr int64_t kMostMatrices = 4095;
constexpr int64_t kMostFractalLines = 16384;

bool IsEmpty(const Operand& tensor)
{
    return tensor.batches.count == 0 || tensor.rows.count == 0 || tensor.columns.count == 0 ||
           tensor.channels.count == 0;
}

// `rowsName` is what the instruction's rows are to the user.
void IssueConversion(const char* call, const isa::NdToNz& copy, const char* rowsName)
{
    const isa::Repeat& matrices = copy.matrices;
    const bool hasLines = (copy.columnMajor ? copy.columns : copy.rows) > 1;
    if (InRange(call, "the batch count of src", static_cast<int64_t>(matrices.count), 0, kMostMatrices) &&
        InRange(call, rowsName, static_cast<int64_t>(copy.rows), 0, kMostFractalLines) &&
        (!hasLines || InRange(call, "the pitch of src in bytes", copy.srcPitch, 0, kLongestPitch)) &&
        IsMultiple(call, "the strip stride of dst in bytes", copy.dstStripStep, kLine) &&
        InRange(call, "the strip stride of dst, in 32 bytes,", copy.dstStripStep / kLine, 1, kMostFractalLines) &&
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

void DoubtImages(const char* call, const Operand& dst, const Operand& src)
{
    DoubtC0(call, "dst", dst, dst.channels.inner);
    if (std::min(dst.batches.count, src.batches.count) > 1) {
        Doubt("%s: src holds %" PRId64 " images, but only the first moves; copy one at a time", call,
              src.batches.count);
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
    DoubtC0(call, "dst", dst, strips.inner);
    RequireWholeBytes(call, "src", src);
    const uint32_t elementBytes = DivideUp(src.elementBits, 8U);
    const int64_t rows = (intoNz ? src.rows : src.columns).count;
    const int64_t depth = (intoNz ? src.columns : src.rows).count;
    if (intoNz && transposes && rows <= kMostFractalLines && !HasShortStrips(call, strips)) {
        return;
    }
    IssueConversion(call,
                    {.dst = dst.Start(),
                     .src = src.Start(),
                     .elementBytes = elementBytes,
                     .rows = static_cast<uint64_t>(rows),
                     .columns = static_cast<uint64_t>(src.elementBits == 4 ? depth / 2 : depth),
                     .columnMajor = transposes,
                     .srcPitch = LinesOf(src).pitch,
                     .dstStripStep = dst.BytesOf(strips.stride),
                     .matrices = BatchesOf(dst, src, src.batches.count)},
                    intoNz ? "the row count of src" : "the column count of src");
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
    DoubtC0(call, "dst", dst, (ofA ? dst.columns : dst.rows).inner);
    if (depth.Extent() % 2 != 0 || (lines.count > 1 && lines.stride % 2 != 0)) {
        Report(Severity::Error, FindingKind::Parameter,
               "%s: src has %" PRId64 " scales along K, and a pitch of %" PRId64
               "; scales move in pairs, so each must be even",
               call, depth.Extent(), lines.stride);
    }
    IssueConversion(call,
                    {.dst = dst.Start(),
                     .src = src.Start(),
                     .elementBytes = Te::MX_SCALE_K0,
                     .rows = static_cast<uint64_t>(depth.Extent() / 2),
                     .columns = static_cast<uint64_t>(width.count),
                     .columnMajor = depthIsContiguous,
                     .srcPitch = lines.stride,
                     .dstStripStep = strips.stride,
                     .matrices = BatchesOf(dst, src, src.batches.count)},
                    "the count of pairs along K");
}

void GmToL1Strips(const char* call, const Operand& dst, const Operand& src)
{
    if (IsEmpty(src)) {
        return;
    }
    const Lines from = LinesOf(src);
    const int64_t dstPitch = LinesOf(dst).pitch;
    isa::Burst burst{dst.Start(), src.Start(), static_cast<uint64_t>(from.bytes),
                     Repeated(from.count, dstPitch, from.pitch), BatchesOf(dst, src, src.batches.count)};
    if (src.type != DataType::Fp8E8M0 && src.batches.count > 1) {
        if (!InRange(call, "the count of strips in each matrix of src", from.count, 0, UINT16_MAX)) {
            return;
        }
        if (burst.batches.dstStep != from.count * dstPitch || burst.batches.srcStep != from.count * from.pitch) {
            Doubt("%s: the batch strides of dst and src are %" PRId64 " and %" PRId64
                  ", but between two NZ or ZN tensors each matrix follows on from the last strip of the one before; "
                  "copy one matrix at a time",
                  call, dst.batches.stride, src.batches.stride);
        }
        burst.lines.count *= burst.batches.count;
        burst.batches = {};
    }
    IssueWithTail(call, burst);
}

void GmToL1Rows(const char* call, const Operand& dst, const Operand& src)
{
    if (IsEmpty(src)) {
        return;
    }
    const int64_t rows = src.rows.count;
    const int64_t columns = src.columns.count;
    Operand run = src;
    isa::Repeat lines = Repeated(rows, LinesOf(dst).pitch, LinesOf(src).pitch);
    if (src.batched || rows == 1 || columns == 1) {
        const bool dstHasGaps = dst.rows.count > 1 && dst.rows.stride != columns;
        if (rows > 1 && (src.rows.stride != columns || dstHasGaps)) {
            Doubt("%s: the rows of dst and src are %" PRId64 " and %" PRId64 " elements apart, but %s moves as one "
                  "run of %" PRId64 " consecutive elements",
                  call, dst.rows.stride, src.rows.stride, src.batched ? "each matrix of a batch" : "a single column",
                  rows * columns);
        }
        run.rows.count = 1;
        run.columns.count = std::min(rows * columns, kLongestPitch);
        lines = BatchesOf(dst, src, src.batches.count);
    }
    RequireWholeBytes(call, "src", run);
    IssueWithTail(call, {dst.Start(), src.Start(), static_cast<uint64_t>(LinesOf(run).bytes), lines});
}

// NC1HWC0 is the NZ of a matrix with a row for each pixel, but with no rows of padding.
void GmToChannelGroups(const char* call, const Operand& dst, const Operand& src)
{
    if (IsEmpty(src)) {
        return;
    }
    DoubtImages(call, dst, src);
    const bool channelsLast = src.pattern == Pattern::NHWC;
    const int64_t height = src.rows.count;
    const int64_t width = src.columns.count;
    if (!InRange(call, "H * W of src", height * width, 0, kMostFractalLines) ||
        !InRange(call, "the innermost stride of src", (channelsLast ? src.channels : src.columns).stride, 1, 1)) {
        return;
    }
    if (height > 1 && dst.BytesOf(dst.rows.stride) != width * kLine) {
        Doubt("%s: the rows of dst are %" PRId64 " elements apart, but the %" PRId64
              " pixels of each row of src are stored with no gap; give dst the W of src",
              call, dst.rows.stride, width);
    }
    const bool rowsFollowOn = src.rows.stride == width * src.columns.stride;
    IssueConversion(call,
                    {.dst = dst.Start(),
                     .src = src.Start(),
                     .elementBytes = src.elementBits / 8,
                     .rows = static_cast<uint64_t>(rowsFollowOn ? height * width : width),
                     .columns = static_cast<uint64_t>(src.channels.count),
                     .columnMajor = !channelsLast,
                     .srcPitch = src.BytesOf((channelsLast ? src.columns : src.channels).stride),
                     .dstStripStep = dst.BytesOf(dst.channels.stride),
                     .matrices = Repeated(rowsFollowOn ? 1 : height, width * kLine, src.BytesOf(src.rows.stride))},
                    "H * W of src");
}

// The one copy whose extent is the destination's.
void GmToL1Image(const char* call, const Operand& dst, const Operand& src)
{
    if (IsEmpty(dst) || !InRange(call, "H * W of dst", dst.rows.count * dst.columns.count, 0, INT32_MAX)) {
        return;
    }
    DoubtImages(call, dst, src);
    const int64_t rowBytes = dst.BytesOf(dst.columns.count * dst.channels.inner);
    Issue(call, isa::Burst{dst.Start(), src.Start(), static_cast<uint64_t>(rowBytes),
                           Repeated(dst.rows.count, rowBytes, src.BytesOf(src.rows.stride)),
                           Repeated(dst.channels.count, dst.rows.count * rowBytes, src.BytesOf(src.channels.stride))});
}

} // namespace fractile::ops

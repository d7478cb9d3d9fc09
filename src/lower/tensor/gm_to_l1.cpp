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

// For DN to NZ and for scales, the vendor's library passes the stride through a 16-bit count of elements.
bool HasShortStrips(const char* call, const Axis& strips)
{
    return InRange(call, "the strip stride of dst, in elements,", strips.stride, 0, UINT16_MAX);
}

// Marks the result if the C0 of dst's layout is not the device's. A matrix no deeper than either is right under both.
void CheckC0(const char* call, const Operand& dst, int64_t c0, int64_t depth, const isa::NdToNz& copy)
{
    if (c0 != C0Of(dst) && depth > std::min(c0, C0Of(dst))) {
        MarkWrong(WrittenBy(copy), WrongC0(call, "dst", dst, c0));
    }
}

// The device stores the first image alone. `found` is the first mode of dst that is not where the device puts it.
void CheckImage(const char* call, const Operand& dst, const Operand& src, const Operand& extent, int64_t groupStep,
                const std::optional<Break>& found)
{
    const int64_t rowBytes = extent.columns.count * kLine;
    const int64_t groups = DivideUp(extent.channels.Extent(), C0Of(dst));
    const isa::Burst made{dst.Start(), src.Start(), static_cast<uint64_t>(rowBytes),
                          Repeated(extent.rows.count, rowBytes, rowBytes),
                          Repeated(groups, groupStep, extent.rows.count * rowBytes)};
    if (dst.channels.inner != C0Of(dst)) {
        MarkWrong(WrittenBy(made), WrongC0(call, "dst", dst, dst.channels.inner));
    } else if (found) {
        isa::Burst meant = made;
        meant.lines.dstStep = dst.BytesOf(dst.rows.stride);
        meant.batches.dstStep = dst.BytesOf(dst.channels.stride);
        MarkWrong(found->walk.mode == &Operand::columns ? WrittenBy(made) : Misplaced(meant, made),
                  Say("{}: an image of {} x {} pixels is stored with no gap, but {}; give dst that H and W", call,
                      extent.rows.count, extent.columns.count, Explain(*found)));
    }
    if (const int64_t images = std::min(dst.batches.count, src.batches.count); images > 1) {
        isa::Burst others = BurstOver(dst, src.space);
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
    const bool transposes = intoNz != (AcrossLines(src.pattern) == &Operand::rows);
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
    const Mode strips = AcrossLines(src.pattern);
    const isa::Burst meant = LineByLine(dst, src, BatchesOf(dst, src, src.batches.count));
    if (src.type == DataType::Fp8E8M0 || src.batches.count == 1) {
        IssueWithTail(call, dst, strips, meant);
    } else if (InRange(call, "the count of strips in each matrix of src", (src.*strips).count, 0, UINT16_MAX)) {
        IssueWithTail(call, dst, strips, WithBatchesJoined(meant));
        CheckJoinedBatches(call, dst, src, strips, meant, "between two NZ or ZN tensors");
    }
}

void GmToL1Rows(const char* call, const Operand& dst, const Operand& src)
{
    if (IsEmpty(src)) {
        return;
    }
    const int64_t rows = src.rows.count;
    const int64_t columns = src.columns.count;
    isa::Burst meant = LineByLine(dst, src, BatchesOf(dst, src, src.batches.count));
    if (!src.batched && rows != 1 && columns != 1) {
        RequireWholeBytes(call, "src", src);
        return IssueWithTail(call, dst, &Operand::rows, meant);
    }
    Operand run = src;
    run.rows.count = 1;
    run.columns.count = std::min(rows * columns, kLongestPitch);
    const isa::Burst made{meant.dst, meant.src, static_cast<uint64_t>(run.BytesOf(run.columns.count)), meant.batches};
    RequireWholeBytes(call, "src", run);
    IssueWithTail(call, dst, &Operand::batches, made);

    // A destination of one row asks for just that run.
    const Walk dstRows = dst.rows.count > 1 ? Along(dst, &Operand::rows, rows) : Walk{rows, columns};
    if (const auto found = EitherOf(BreakIn({"dst", &dst}, Contiguous(columns), dstRows),
                                    BreakIn({"src", &src}, Contiguous(columns), Along(src, &Operand::rows)))) {
        meant.lines.dstStep = dst.BytesOf(dstRows.stride);
        MarkWrong(Misplaced(meant, made),
                  Say("{}: {} moves as one run of {} consecutive elements, but {}; copy one row at a time", call,
                      src.batched ? "each matrix of a batch" : "a single column", rows * columns, Explain(*found)));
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
    if (!InRange(call, "H * W of src", height * width, 0, isa::kMostNzLines)) {
        return;
    }
    if (const Walk innermost = Along(src, channelsLast ? &Operand::channels : &Operand::columns);
        innermost.stride != 1) {
        Reject("{}: the innermost stride of src must be 1, but {}", call, Explain({{"src", &src}, innermost, 1}));
        return;
    }
    const auto gap = BreakIn({"src", &src}, Along(src, &Operand::columns), Along(src, &Operand::rows));
    const isa::NdToNz copy{.dst = dst.Start(),
                           .src = src.Start(),
                           .elementBytes = src.elementBits / 8,
                           .rows = static_cast<uint64_t>(gap ? width : height * width),
                           .columns = static_cast<uint64_t>(src.channels.count),
                           .columnMajor = !channelsLast,
                           .srcPitch = src.BytesOf((channelsLast ? src.columns : src.channels).stride),
                           .dstStripStep = dst.BytesOf(dst.channels.stride),
                           .matrices = Repeated(gap ? height : 1, width * kLine, src.BytesOf(src.rows.stride))};
    IssueConversion(call, copy, "H * W of src");
    CheckImage(call, dst, src, src, copy.dstStripStep,
               BreakIn({"dst", &dst}, Contiguous(C0Of(dst)), Along(dst, &Operand::columns, width),
                       Along(dst, &Operand::rows, height)));
    if (gap) {
        WrongBytes later = WrittenBy(
            isa::Burst{copy.dst + width * kLine, copy.src, static_cast<uint64_t>((height - 1) * width * kLine),
                       Repeated(DivideUp(src.channels.count, C0Of(dst)), copy.dstStripStep, 0)});
        MarkWrong(std::move(later),
                  Say("{}: the vendor's library takes the pixels of an image that changes its pattern for one run, but "
                      "{}; copy one row at a time",
                      call, Explain(*gap)));
    }
}

// The one copy whose extent is the destination's.
void GmToL1Image(const char* call, const Operand& dst, const Operand& src)
{
    if (IsEmpty(dst) || !InRange(call, "H * W of dst", dst.rows.count * dst.columns.count, 0, INT32_MAX)) {
        return;
    }
    const int64_t rowBytes = dst.BytesOf(dst.columns.count * dst.channels.inner);
    const isa::Burst burst{dst.Start(), src.Start(), static_cast<uint64_t>(rowBytes),
                           Repeated(dst.rows.count, rowBytes, src.BytesOf(src.rows.stride)),
                           Repeated(dst.channels.count, dst.rows.count * rowBytes, src.BytesOf(src.channels.stride))};
    Issue(call, burst);
    CheckImage(call, dst, src, dst, dst.rows.count * rowBytes, BreakInImage({"dst", &dst}));
    if (const auto found =
            BreakIn({"src", &src}, Contiguous(dst.channels.inner), Along(src, &Operand::columns, dst.columns.count))) {
        MarkWrong(WrittenBy(burst), Say("{}: each row of an image moves as one run, but {}", call, Explain(*found)));
    }
}

} // namespace fractile::ops

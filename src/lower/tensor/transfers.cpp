// The checks that every typed copy starts with, and the choice of its lowering.
#include "lower/tensor/transfers.hpp"

namespace fractile::ops {
namespace {

// The ranges reach far past any buffer. They keep sizes in bytes from overflowing.
bool FitsSizeLimits(const char* call, const char* extentName, const char* strideName, const Operand& tensor)
{
    const auto fits = [&](const Axis& axis) {
        return InRange(call, extentName, axis.inner, 0, kFractalBytes) &&
               InRange(call, extentName, axis.count, 0, INT32_MAX) &&
               InRange(call, strideName, axis.stride, -kLongestPitch, kLongestPitch);
    };
    return fits(tensor.batches) && fits(tensor.rows) && fits(tensor.columns) && fits(tensor.channels);
}

// Nearly every tensor passes this quicker test.
bool SurelyFitsSizeLimits(const Operand& tensor)
{
    const auto bitsOf = [&](int64_t Axis::*number) -> uint64_t {
        return tensor.batches.*number | tensor.rows.*number | tensor.columns.*number | tensor.channels.*number;
    };
    return bitsOf(&Axis::inner) <= kFractalBytes && bitsOf(&Axis::count) <= INT32_MAX &&
           bitsOf(&Axis::stride) <= kLongestPitch;
}

bool MayStart(const char* call, const Operand& dst, const Operand& src)
{
    return Performs(call, IssuerOf(dst.space, src.space)) &&
           (SurelyFitsSizeLimits(dst) || FitsSizeLimits(call, "an extent of dst", "a stride of dst", dst)) &&
           (SurelyFitsSizeLimits(src) || FitsSizeLimits(call, "an extent of src", "a stride of src", src));
}

void Lower(const char* call, Transfer transfer, const Operand& dst, const Operand& src)
{
    switch (transfer) {
    case Transfer::GmToFractals: return GmToFractals(call, dst, src);
    case Transfer::GmToScaleFractals: return GmToScaleFractals(call, dst, src);
    case Transfer::GmToL1Strips: return GmToL1Strips(call, dst, src);
    case Transfer::GmToL1Rows: return GmToL1Rows(call, dst, src);
    case Transfer::GmToChannelGroups: return GmToChannelGroups(call, dst, src);
    case Transfer::GmToL1Image: return GmToL1Image(call, dst, src);
    case Transfer::L1ToL0: return L1ToL0(call, dst, src);
    case Transfer::L1ToScaleBuffer: return L1ToScaleBuffer(call, dst, src);
    case Transfer::L1ToBiasTable: return L1ToBiasTable(call, dst, src);
    case Transfer::L1ToFixpipeBuffer: return L1ToFixpipeBuffer(call, dst, src);
    case Transfer::GmToUb: return GmToUb(call, dst, src);
    case Transfer::UbToGm: return UbToGm(call, dst, src);
    case Transfer::BetweenUbAndL1: return BetweenUbAndL1(call, dst, src);
    case Transfer::UbToUb: return UbToUb(call, dst, src);
    case Transfer::L1ToPatches:
        return MarkWrong(
            WrittenBy(BurstOver(dst, src.space)),
            Say("{}: src is an image, but the atom has no window, so nothing moves; use .with(Img2ColParams)", call));
    case Transfer::None: return;
    }
}

} // namespace

void RequireWholeBytes(const char* call, const char* name, const Operand& matrix)
{
    if (matrix.elementBits != 4) {
        return;
    }
    Operand inElements = matrix;
    inElements.elementBits = 8;
    const Lines lines = LinesOf(inElements);
    const bool oddBatches = matrix.batches.count > 1 && matrix.batches.stride % 2 != 0;
    if (lines.bytes % 2 != 0 || (lines.count > 1 && lines.pitch % 2 != 0) || oddBatches) {
        Reject(
            "{}: {} has lines of {} elements at a pitch of {}{}; 4-bit data moves as whole bytes, so each must be even",
            call, name, lines.bytes, lines.pitch, oddBatches ? ", and an odd batch stride" : "");
    }
}

isa::Burst BurstOver(const Operand& dst, Space src)
{
    isa::Burst burst{dst.Start(), {src}};
    if (IsImagePattern(dst.pattern)) {
        burst.bytes = dst.BytesOf(dst.rows.count * dst.columns.count * dst.channels.Extent());
    } else {
        const Lines lines = LinesOf(dst);
        burst.bytes = lines.bytes;
        burst.lines = Repeated(lines.count, lines.pitch, 0);
    }
    burst.batches = Repeated(dst.batches.count, dst.BytesOf(dst.batches.stride), 0);
    return burst;
}

int64_t C0Of(const Operand& tensor)
{
    return tensor.type == DataType::Fp8E8M0 ? Te::MX_SCALE_K0 : ElementsPerLine(tensor.elementBits);
}

report::Message WrongC0(const char* call, const char* name, const Operand& tensor, int64_t c0)
{
    return Say("{}: the layout of {} has C0 = {}, but the device moves {} with C0 = {}; give that to MakeFrameLayout",
               call, name, c0, NameOf(tensor.type), C0Of(tensor));
}

void CheckStrayViews(const char* call, const Operand& dst, const Operand& src)
{
    const StrayView* from = FindStrayView(src.data, IsEmpty(src));
    const StrayView* to = FindStrayView(dst.data, IsEmpty(dst));
    if (to != nullptr && dst.space == Space::GM && (from != nullptr || !IsEmpty(src))) {
        ReportStore(call, *to);
    } else if (to != nullptr) {
        Operand landing = src;
        landing.data = dst.data;
        landing.space = dst.space;
        MarkWrong(WrittenBy(BurstOver(IsEmpty(dst) ? landing : dst, src.space)), to->why, to->site);
    } else if (from != nullptr) {
        MarkWrong(WrittenBy(BurstOver(dst, src.space)), from->why, from->site);
    }
}

bool RejectPitch(const char* call, Side side, Mode along, int64_t bytes, int64_t pitch)
{
    return Reject("{}: the pitch of {} in bytes is {}, which is no multiple of 32, and {}; pad or pack the lines", call,
                  side.name, pitch, Explain({side, Along(*side.tensor, along), bytes * 8 / side.tensor->elementBits}));
}

void IssueWithTail(const char* call, const Operand& dst, Mode along, isa::Burst burst)
{
    const auto bytes = static_cast<int64_t>(burst.bytes);
    const bool packed = IsOneRun(Contiguous(bytes), {static_cast<int64_t>(burst.lines.count), burst.lines.dstStep});
    if (packed || burst.lines.dstStep % kLine == 0 ||
        RejectPitch(call, {"dst", &dst}, along, bytes, burst.lines.dstStep)) {
        burst.PadToLines(packed);
        Issue(call, burst);
    }
}

void CheckJoinedBatches(const char* call, const Operand& dst, const Operand& src, Mode strips, const isa::Burst& meant,
                        const char* when)
{
    const auto breakIn = [&](const char* name, const Operand& tensor) {
        return BreakIn({name, &tensor}, Along(tensor, strips, meant.lines.count),
                       Along(tensor, &Operand::batches, meant.batches.count));
    };
    if (const auto found = EitherOf(breakIn("dst", dst), breakIn("src", src))) {
        MarkWrong(Misplaced(meant, WithBatchesJoined(meant)), ExplainJoinedBatches(call, dst, src, when, *found));
    }
}

report::Message ExplainJoinedBatches(const char* call, const Operand& dst, const Operand& src, const char* when,
                                     const Break& found)
{
    return Say("{}: the batch strides of dst and src are {} and {}, but {} each matrix follows on from the last strip "
               "of the one before, so {}; copy one matrix at a time",
               call, dst.batches.stride, src.batches.stride, when, Explain(found));
}

void IssueCopy(const char* call, Transfer transfer, const Operand& dst, const Operand& src)
{
    if (MayStart(call, dst, src)) {
        const uint64_t issued = IssuedSoFar();
        Lower(call, transfer, dst, src);
        WarnIfOverrun(call, transfer, dst, src, issued);
        CheckStrayViews(call, dst, src);
    }
}

void IssueCopyFrom(const char* call, Transfer transfer, const Operand& dst, const Operand& src, int64_t row,
                   int64_t column)
{
    if (MayStart(call, dst, src) && InRange(call, "the row of the origin", row, 0, UINT16_MAX) &&
        InRange(call, "the column of the origin", column, 0, UINT16_MAX)) {
        const uint64_t issued = IssuedSoFar();
        const Operand rest = StartingAt(src, row, column);
        Lower(call, transfer, dst, rest);
        WarnIfOverrun(call, transfer, dst, rest, issued);
        CheckOrigin(call, dst, src, row, column);
        CheckStrayViews(call, dst, src);
    }
}

void IssuePatches(const char* call, const Operand& dst, const Operand& src, const PatchWindow& window)
{
    if (MayStart(call, dst, src)) {
        L1ToPatches(call, dst, src, window);
        CheckStrayViews(call, dst, src);
    }
}

} // namespace fractile::ops

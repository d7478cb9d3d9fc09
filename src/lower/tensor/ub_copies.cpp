// Lowers the copies to and from UB. All move the source's lines, each side at its own pitch.
#include <algorithm>

#include "lower/tensor/transfers.hpp"

namespace fractile::ops {
namespace {

bool FitsGmBurst(const char* call, const isa::Burst& burst)
{
    const auto count = static_cast<int64_t>(burst.lines.count);
    const auto bytes = static_cast<int64_t>(burst.bytes);
    return count != 0 && bytes != 0 && InRange(call, "the line count of src", count, 0, isa::kLargestCount) &&
           InRange(call, "the length of a line in bytes", bytes, 0, isa::kLongestGmLine);
}

// Between on-chip buffers the length and the two gaps are 16-bit counts of 32 bytes.
bool FitsOnChipBurst(const char* call, const Operand& dst, const Operand& src, const isa::Burst& burst)
{
    const auto bytes = static_cast<int64_t>(burst.bytes);
    const isa::Repeat& lines = burst.lines;
    const auto isAligned = [&](Side side, int64_t pitch) {
        return pitch % kLine == 0 ||
               RejectPitch(call, side, AcrossLines(src.pattern), RoundUp(LinesOf(src).bytes, kLine), pitch);
    };
    return InRange(call, "the line count of src", static_cast<int64_t>(lines.count), 0, UINT16_MAX) &&
           InRange(call, "the length of a line, in 32 bytes,", bytes / kLine, 0, UINT16_MAX) &&
           (lines.count <= 1 || (isAligned({"dst", &dst}, lines.dstStep) && isAligned({"src", &src}, lines.srcStep) &&
                                 InRange(call, "the gap between lines of dst, in 32 bytes,",
                                         (lines.dstStep - bytes) / kLine, 0, UINT16_MAX) &&
                                 InRange(call, "the gap between lines of src, in 32 bytes,",
                                         (lines.srcStep - bytes) / kLine, 0, UINT16_MAX)));
}

// The vendor's library rounds the length and the gap up separately.
int64_t VendorsStep(int64_t pitch, int64_t bytes) { return RoundUp(bytes, kLine) + RoundUp(pitch - bytes, kLine); }

// The layout's pitch, if whole lines can keep it.
int64_t StepFor(int64_t pitch, int64_t bytes)
{
    return pitch % kLine == 0 || pitch < bytes ? pitch : VendorsStep(pitch, bytes);
}

isa::Burst WithSteps(isa::Burst burst, int64_t bytes, int64_t dstStep, int64_t srcStep)
{
    burst.bytes = bytes;
    burst.lines = {burst.lines.count, dstStep, srcStep};
    return burst;
}

} // namespace

void GmToUb(const char* call, const Operand& dst, const Operand& src)
{
    const isa::Burst burst = LineByLine(dst, src);
    RequireWholeBytes(call, "src", src);
    if (FitsGmBurst(call, burst)) {
        IssueWithTail(call, dst, AcrossLines(dst.pattern), burst);
    }
}

void UbToGm(const char* call, const Operand& dst, const Operand& src)
{
    isa::Burst burst = LineByLine(dst, src);
    const int64_t bytes = std::min<int64_t>(burst.bytes, LinesOf(dst).bytes);
    burst.bytes = bytes;
    RequireWholeBytes(call, "dst", dst);
    RequireWholeBytes(call, "src", src);
    if (FitsGmBurst(call, burst) &&
        (burst.lines.srcStep % kLine == 0 ||
         IsOneRun(Contiguous(bytes), {static_cast<int64_t>(burst.lines.count), burst.lines.srcStep}) ||
         RejectPitch(call, {"src", &src}, AcrossLines(src.pattern), bytes, burst.lines.srcStep))) {
        Issue(call, burst);
    }
}

void BetweenUbAndL1(const char* call, const Operand& dst, const Operand& src)
{
    const isa::Burst meant = LineByLine(dst, src);
    const auto bytes = static_cast<int64_t>(meant.bytes);
    const auto [count, dstPitch, srcPitch] = meant.lines;
    const isa::Burst burst =
        WithSteps(meant, RoundUp(bytes, kLine), StepFor(dstPitch, bytes), StepFor(srcPitch, bytes));
    RequireWholeBytes(call, "src", src);
    if (count == 0 || bytes == 0 || !FitsOnChipBurst(call, dst, src, burst)) {
        return;
    }
    Issue(call, burst);
    const int64_t dstStep = VendorsStep(dstPitch, bytes);
    const int64_t srcStep = VendorsStep(srcPitch, bytes);
    if (count > 1 && (dstStep != dstPitch || srcStep != srcPitch)) {
        MarkWrong(
            Misplaced(meant, WithSteps(meant, bytes, dstStep, srcStep)),
            Say("{}: the lines of dst and src have {} bytes and are {} and {} apart, but the device steps by {} and "
                "{}; make the length and both pitches multiples of 32 bytes",
                call, bytes, dstPitch, srcPitch, dstStep, srcStep));
    }
}

void UbToUb(const char* call, const Operand& dst, const Operand& src)
{
    const isa::Burst meant = LineByLine(dst, src);
    const auto bytes = static_cast<int64_t>(meant.bytes);
    const auto [count, dstPitch, srcPitch] = meant.lines;
    const int64_t moved = bytes / kLine * kLine;
    const isa::Burst burst = WithSteps(meant, moved, dstPitch, srcPitch);
    if (count == 0 || bytes == 0 || !FitsOnChipBurst(call, dst, src, burst)) {
        return;
    }
    Issue(call, burst);
    if (count > 1 || moved != bytes) {
        MarkWrong(Misplaced(meant, WithSteps(meant, moved, moved + dstPitch, moved + srcPitch)),
                  count > 1
                      ? Say("{}: src has {} lines, and within UB the vendor's library takes each pitch for a gap; copy "
                            "one line at a time",
                            call, count)
                      : Say("{}: the line of src has {} bytes, so only {} move; make its length a multiple of 32 bytes",
                            call, bytes, moved));
    }
}

} // namespace fractile::ops

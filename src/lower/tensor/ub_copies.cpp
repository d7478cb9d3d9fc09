// Lowers the copies to and from UB. All move the source's lines, each side at its own pitch.
#include <algorithm>

#include "lower/tensor/transfers.hpp"

namespace fractile::ops {
namespace {

bool FitsGmBurst(const char* call, int64_t count, int64_t bytes)
{
    return count != 0 && bytes != 0 && InRange(call, "the line count of src", count, 0, isa::kLargestCount) &&
           InRange(call, "the length of a line in bytes", bytes, 0, isa::kLongestGmLine);
}

// Between on-chip buffers the length and the two gaps are 16-bit counts of 32 bytes.
bool FitsOnChipBurst(const char* call, const isa::Burst& burst)
{
    const auto bytes = static_cast<int64_t>(burst.bytes);
    const isa::Repeat& lines = burst.lines;
    return InRange(call, "the line count of src", static_cast<int64_t>(lines.count), 0, UINT16_MAX) &&
           InRange(call, "the length of a line, in 32 bytes,", bytes / kLine, 0, UINT16_MAX) &&
           (lines.count <= 1 || (IsMultiple(call, "the pitch of dst in bytes", lines.dstStep, kLine) &&
                                 IsMultiple(call, "the pitch of src in bytes", lines.srcStep, kLine) &&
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

isa::Burst LineByLine(const Operand& dst, const Operand& src, int64_t bytes, int64_t dstStep, int64_t srcStep)
{
    return {dst.Start(), src.Start(), static_cast<uint64_t>(bytes), Repeated(LinesOf(src).count, dstStep, srcStep)};
}

} // namespace

void GmToUb(const char* call, const Operand& dst, const Operand& src)
{
    const Lines from = LinesOf(src);
    RequireWholeBytes(call, "src", src);
    if (FitsGmBurst(call, from.count, from.bytes)) {
        IssueWithTail(call, {dst.Start(), src.Start(), static_cast<uint64_t>(from.bytes),
                             Repeated(from.count, LinesOf(dst).pitch, from.pitch)});
    }
}

void UbToGm(const char* call, const Operand& dst, const Operand& src)
{
    const Lines from = LinesOf(src);
    const Lines to = LinesOf(dst);
    const int64_t bytes = std::min(from.bytes, to.bytes);
    RequireWholeBytes(call, "dst", dst);
    RequireWholeBytes(call, "src", src);
    if (FitsGmBurst(call, from.count, bytes) &&
        (from.count == 1 || from.pitch == bytes ||
         IsMultiple(call, "the pitch of src in bytes, unless it is the length of a line,", from.pitch, kLine))) {
        Issue(call, isa::Burst{dst.Start(), src.Start(), static_cast<uint64_t>(bytes),
                               Repeated(from.count, to.pitch, from.pitch)});
    }
}

void BetweenUbAndL1(const char* call, const Operand& dst, const Operand& src)
{
    const auto [count, bytes, srcPitch] = LinesOf(src);
    const int64_t dstPitch = LinesOf(dst).pitch;
    const isa::Burst burst =
        LineByLine(dst, src, RoundUp(bytes, kLine), StepFor(dstPitch, bytes), StepFor(srcPitch, bytes));
    RequireWholeBytes(call, "src", src);
    if (count == 0 || bytes == 0 || !FitsOnChipBurst(call, burst)) {
        return;
    }
    Issue(call, burst);
    const int64_t dstStep = VendorsStep(dstPitch, bytes);
    const int64_t srcStep = VendorsStep(srcPitch, bytes);
    if (count > 1 && (dstStep != dstPitch || srcStep != srcPitch)) {
        MarkWrong(
            Misplaced(LineByLine(dst, src, bytes, dstPitch, srcPitch), LineByLine(dst, src, bytes, dstStep, srcStep)),
            Say("{}: the lines of dst and src have {} bytes and are {} and {} apart, but the device steps by {} and "
                "{}; make the length and both pitches multiples of 32 bytes",
                call, bytes, dstPitch, srcPitch, dstStep, srcStep));
    }
}

void UbToUb(const char* call, const Operand& dst, const Operand& src)
{
    const auto [count, bytes, srcPitch] = LinesOf(src);
    const int64_t dstPitch = LinesOf(dst).pitch;
    const int64_t moved = bytes / kLine * kLine;
    const isa::Burst burst = LineByLine(dst, src, moved, dstPitch, srcPitch);
    if (count == 0 || bytes == 0 || !FitsOnChipBurst(call, burst)) {
        return;
    }
    Issue(call, burst);
    if (count > 1 || moved != bytes) {
        MarkWrong(Misplaced(LineByLine(dst, src, bytes, dstPitch, srcPitch),
                            LineByLine(dst, src, moved, moved + dstPitch, moved + srcPitch)),
                  count > 1
                      ? Say("{}: src has {} lines, and within UB the vendor's library takes each pitch for a gap; copy "
                            "one line at a time",
                            call, count)
                      : Say("{}: the line of src has {} bytes, so only {} move; make its length a multiple of 32 bytes",
                            call, bytes, moved));
    }
}

} // namespace fractile::ops

// Lowers the copies to and from UB. All move the source's lines, each side at its own pitch.
#include <algorithm>
#include <cinttypes>

#include "lower/tensor/transfers.hpp"

namespace fractile::ops {
namespace {

constexpr int64_t kMostLines = 4095;
constexpr int64_t kLongestLine = 2097151;

bool FitsGmBurst(const char* call, int64_t count, int64_t bytes)
{
    return count != 0 && bytes != 0 && InRange(call, "the line count of src", count, 0, kMostLines) &&
           InRange(call, "the length of a line in bytes", bytes, 0, kLongestLine);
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

// A pitch that whole lines cannot keep gets the vendor's step, which rounds the length and the gap up separately.
int64_t StepFor(int64_t pitch, int64_t bytes)
{
    return pitch % kLine == 0 || pitch < bytes ? pitch : RoundUp(bytes, kLine) + RoundUp(pitch - bytes, kLine);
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
    const Lines from = LinesOf(src);
    const int64_t dstPitch = LinesOf(dst).pitch;
    const isa::Burst burst{dst.Start(), src.Start(), static_cast<uint64_t>(RoundUp(from.bytes, kLine)),
                           Repeated(from.count, StepFor(dstPitch, from.bytes), StepFor(from.pitch, from.bytes))};
    RequireWholeBytes(call, "src", src);
    if (from.count == 0 || from.bytes == 0 || !FitsOnChipBurst(call, burst)) {
        return;
    }
    if (from.count > 1 && (burst.lines.dstStep != dstPitch || burst.lines.srcStep != from.pitch)) {
        Doubt("%s: the lines of dst and src are %" PRId64 " and %" PRId64
              " bytes apart, but the device steps by %" PRId64 " and %" PRId64
              "; make both pitches multiples of 32 bytes",
              call, dstPitch, from.pitch, burst.lines.dstStep, burst.lines.srcStep);
    } else if (from.count > 1 && from.bytes % kLine != 0) {
        Doubt("%s: the lines of src have %" PRId64
              " bytes, so the vendor's library would step 32 bytes too far on both "
              "sides; make their length a multiple of 32 bytes",
              call, from.bytes);
    }
    Issue(call, burst);
}

void UbToUb(const char* call, const Operand& dst, const Operand& src)
{
    const Lines from = LinesOf(src);
    const isa::Burst burst{dst.Start(), src.Start(), static_cast<uint64_t>(from.bytes / kLine * kLine),
                           Repeated(from.count, LinesOf(dst).pitch, from.pitch)};
    if (from.count == 0 || from.bytes == 0 || !FitsOnChipBurst(call, burst)) {
        return;
    }
    if (from.bytes % kLine != 0) {
        Doubt("%s: the lines of src have %" PRId64 " bytes, so only %" PRIu64
              " of each move; make their length a multiple of 32 bytes",
              call, from.bytes, burst.bytes);
    } else if (from.count > 1) {
        Doubt("%s: src has %" PRId64 " lines, and within UB the vendor's library would take each pitch for a gap; copy "
              "one line at a time",
              call, from.count);
    }
    Issue(call, burst);
}

} // namespace fractile::ops

// Lowers the copies to the bias table and the fixpipe buffer. Both move 16 elements at a time.

#include "lower/tensor/transfers.hpp"

namespace fractile::ops {
namespace {

constexpr int64_t kBiasUnit = 64;

// `bytes` of each row of the destination matter.
void CheckSteps(const char* call, const Operand& dst, const Operand& src, int64_t bytes, const isa::Repeat& lines,
                int64_t dstPitch, int64_t srcPitch)
{
    if (lines.count > 1 && (lines.dstStep != dstPitch || lines.srcStep != srcPitch)) {
        const int64_t widening = dst.elementBits / src.elementBits;
        const auto rowsAt = [&](int64_t dstStep, int64_t srcStep) {
            return isa::Burst{
                dst.Start(), src.Start(), static_cast<uint64_t>(bytes), {lines.count, dstStep, srcStep * widening}};
        };
        MarkWrong(Misplaced(rowsAt(dstPitch, srcPitch), rowsAt(lines.dstStep, lines.srcStep)),
                  Say("{}: the rows of dst and src are {} and {} bytes apart, but the device steps by {} and {}; make "
                      "the length of a row and both pitches multiples of 16 elements",
                      call, dstPitch, srcPitch, lines.dstStep, lines.srcStep));
    }
}

} // namespace

// The instruction takes gaps, which it adds to rows that are already rounded up.
void L1ToBiasTable(const char* call, const Operand& dst, const Operand& src)
{
    const int64_t rows = src.batched ? src.batches.count : src.rows.count;
    const int64_t length = src.batched ? src.rows.count * src.columns.count : src.columns.count;
    const int64_t dstPitch = (src.batched ? dst.batches : dst.rows).stride;
    const int64_t srcPitch = (src.batched ? src.batches : src.rows).stride;
    if (rows == 0 || length == 0 || !InRange(call, "the length of a row of src", length, 0, INT32_MAX) ||
        (rows > 1 && (!InRange(call, "the pitch of dst", dstPitch, length, kLongestPitch) ||
                      !InRange(call, "the pitch of src", srcPitch, length, kLongestPitch)))) {
        return;
    }
    const int64_t elements = RoundUp(length, kFractalLines);
    isa::Repeat lines;
    if (rows > 1) {
        const int64_t dstGap = RoundUp(dst.BytesOf(dstPitch - length) / kLine * kLine, kBiasUnit);
        const int64_t srcGap = src.BytesOf(srcPitch - length) / kLine * kLine;
        lines = Repeated(rows, dst.BytesOf(elements) + dstGap, src.BytesOf(elements) + srcGap);
    }
    if (dst.type == src.type) {
        Issue(call, isa::Burst{dst.Start(), src.Start(), static_cast<uint64_t>(src.BytesOf(elements)), lines});
    } else {
        Issue(call, isa::Widen{dst.Start(), src.Start(), src.type, static_cast<uint64_t>(elements), lines});
    }
    CheckSteps(call, dst, src, dst.BytesOf(length), lines, dst.BytesOf(dstPitch), src.BytesOf(srcPitch));
    const auto breakIn = [&](const char* name, const Operand& tensor) {
        return BreakIn({name, &tensor}, Contiguous(src.columns.count), Along(tensor, &Operand::rows, src.rows.count));
    };
    if (const auto found = src.batched ? EitherOf(breakIn("dst", dst), breakIn("src", src)) : std::nullopt) {
        MarkWrong(WrittenBy(BurstOver(dst, src.space)),
                  Say("{}: each matrix of a batch moves as one run of {} consecutive elements, but {}; copy one matrix "
                      "at a time",
                      call, length, Explain(*found)));
    }
}

void L1ToFixpipeBuffer(const char* call, const Operand& dst, const Operand& src)
{
    const Lines from = LinesOf(src);
    const int64_t dstPitch = LinesOf(dst).pitch;
    if (from.count > 1 && (!InRange(call, "the pitch of dst in bytes", dstPitch, 0, kLongestPitch) ||
                           !InRange(call, "the pitch of src in bytes", from.pitch, 0, kLongestPitch))) {
        return;
    }
    const isa::Repeat lines = Repeated(from.count, RoundUp(dstPitch, kFixBufferUnit), RoundUp(from.pitch, kLine));
    Issue(call,
          isa::Burst{dst.Start(), src.Start(), static_cast<uint64_t>(RoundUp(from.bytes, kFixBufferUnit)), lines});
    CheckSteps(call, dst, src, from.bytes, lines, dstPitch, from.pitch);
}

} // namespace fractile::ops

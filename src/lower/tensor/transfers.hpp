// The lowering of each Transfer, and what they share. Operands have no negative extent here.
// A lowering often builds two bursts: `meant` is the copy that the layouts describe, and `made` the one that a device
// makes. It issues the second, and marks the bytes where they differ, which become a finding if they reach a result.
#pragma once

#include <fractile/numeric/integer.hpp>
#include <fractile/ops/transfer.hpp>
#include <fractile/runtime/report.hpp>

#include "lower/tensor/runs.hpp"

namespace fractile::ops {

inline constexpr int64_t kLine = kLineBytes;
inline constexpr int64_t kLongestPitch = (int64_t{1} << 40) - 1;

constexpr bool IsEmpty(const Operand& tensor)
{
    return tensor.batches.count == 0 || tensor.rows.count == 0 || tensor.columns.count == 0 ||
           tensor.channels.count == 0;
}

// A `parameter` error if halving a 4-bit line or pitch, as the device does, loses an element.
void RequireWholeBytes(const char* call, const char* name, const Operand& matrix);

// A burst that writes every element of `dst`, from which to take bytes to mark. `src` only decides its pipe.
isa::Burst BurstOver(const Operand& dst, Space src);

// The C0 that the device uses for this element type, whatever the layout says.
int64_t C0Of(const Operand& tensor);
report::Message WrongC0(const char* call, const char* name, const Operand& tensor, int64_t c0);

// After a copy: reports or marks what it moved through a stray view (see layout/refusal.hpp).
void CheckStrayViews(const char* call, const Operand& dst, const Operand& src);

// After a copy: one of its tensors gives the amount, so it may have run past the other. If nothing has been issued
// since IssuedSoFar() was `issuedBefore`, the copy was refused, and there is no warning.
void WarnIfOverrun(const char* call, Transfer transfer, const Operand& dst, const Operand& src, uint64_t issuedBefore);

// How many instructions the checker has seen; 0 with checks off.
uint64_t IssuedSoFar();

// On the chip, lines of `bytes` that are not one run must each start a block of 32 bytes. They lie `along` a mode.
[[gnu::cold]] bool RejectPitch(const char* call, Side side, Mode along, int64_t bytes, int64_t pitch);

// Completes a burst from GM with zeros, to a multiple of 32 bytes, and issues it. Its lines lie `along` a mode of dst.
void IssueWithTail(const char* call, const Operand& dst, Mode along, isa::Burst burst);

// After a copy that takes the strips of a whole batch for those of one matrix. `meant` has a line for each strip, and
// `when` says which copies do so.
void CheckJoinedBatches(const char* call, const Operand& dst, const Operand& src, Mode strips, const isa::Burst& meant,
                        const char* when);
report::Message ExplainJoinedBatches(const char* call, const Operand& dst, const Operand& src, const char* when,
                                     const Break& found);

constexpr isa::Repeat Repeated(int64_t count, int64_t dstStep, int64_t srcStep)
{
    return {static_cast<uint64_t>(count), dstStep, srcStep};
}

constexpr isa::Repeat BatchesOf(const Operand& dst, const Operand& src, int64_t count)
{
    return Repeated(count, dst.BytesOf(dst.batches.stride), src.BytesOf(src.batches.stride));
}

// The source's lines, each side at its own pitch.
inline isa::Burst LineByLine(const Operand& dst, const Operand& src, const isa::Repeat& batches = {})
{
    const Lines from = LinesOf(src);
    return {dst.Start(), src.Start(), static_cast<uint64_t>(from.bytes),
            Repeated(from.count, LinesOf(dst).pitch, from.pitch), batches};
}

void GmToFractals(const char* call, const Operand& dst, const Operand& src);
void GmToScaleFractals(const char* call, const Operand& dst, const Operand& src);
void GmToL1Strips(const char* call, const Operand& dst, const Operand& src);
void GmToL1Rows(const char* call, const Operand& dst, const Operand& src);
void GmToChannelGroups(const char* call, const Operand& dst, const Operand& src);
void GmToL1Image(const char* call, const Operand& dst, const Operand& src);

void L1ToL0(const char* call, const Operand& dst, const Operand& src);
void L1ToScaleBuffer(const char* call, const Operand& dst, const Operand& src);
void L1ToPatches(const char* call, const Operand& dst, const Operand& src, const PatchWindow& window);
void L1ToBiasTable(const char* call, const Operand& dst, const Operand& src);
void L1ToFixpipeBuffer(const char* call, const Operand& dst, const Operand& src);

// The part of `src` that a load with an origin reads, and what the device then gets wrong.
Operand StartingAt(Operand src, int64_t row, int64_t column);
void CheckOrigin(const char* call, const Operand& dst, const Operand& src, int64_t row, int64_t column);

void GmToUb(const char* call, const Operand& dst, const Operand& src);
void UbToGm(const char* call, const Operand& dst, const Operand& src);
void BetweenUbAndL1(const char* call, const Operand& dst, const Operand& src);
void UbToUb(const char* call, const Operand& dst, const Operand& src);

} // namespace fractile::ops

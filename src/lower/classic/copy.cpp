// Lowers DataCopy and DataCopyPad.
#include <fractile/classic/copy.hpp>

#include <optional>

#include <fractile/numeric/integer.hpp>

#include "lower/classic/blocks.hpp"
#include "lower/classic/copy_loops.hpp"
#include "lower/classic/served_copy.hpp"
#include "lower/tensor/narrow_rows.hpp"

namespace fractile::classic {
namespace {

EnumSet<Space> DestinationsOf(Space src, AscendC::TPosition dst)
{
    const bool direct = CurrentArchitecture().cube.storesToUb; // between the two kinds of core
    switch (src) {
    case Space::GM: return {Space::UB, Space::L1};
    case Space::UB:
        return direct || dst == AscendC::TPosition::TSCM || device::OpenedService() != 0
                   ? EnumSet<Space>{Space::GM, Space::UB, Space::L1}
                   : EnumSet<Space>{Space::GM, Space::UB};
    default: return {ChipHas(Quirk::StoresL1ToGm) ? Space::GM : Space::UB, Space::Bias, Space::FixBuffer};
    }
}

// If a store's type is not the atomic mode's, the mode was probably left on by mistake. Kernels store any type as
// bytes, so types of 8 bits pass.
void WarnOfOtherAtomicType(const char* call, const View& dst)
{
    const isa::Modes& modes = CurrentCore().modes;
    if (modes.atomic != isa::Atomic::None && dst.Where() == Space::GM && dst.type != modes.atomicType && dst.bits > 8) {
        ReportInAtomicMode(Severity::Warning,
                           Say("{} stores {} while an atomic mode for {} is on; call DisableDmaAtomic before it, or "
                               "set the mode for its type",
                               call, NameOf(dst.type), NameOf(modes.atomicType)));
    }
}

// Whether this core makes the copy, with a finding if no core could.
bool HasPath(const char* call, const View& dst, const View& src)
{
    // Which core a tensor without memory was meant for is unknown.
    const bool known = dst.position != AscendC::TPosition::MAX && src.position != AscendC::TPosition::MAX;
    if (known && !IsServedCopy(dst.Where(), src.Where()) && !Performs(call, IssuerOf(dst.Where(), src.Where()))) {
        return false;
    }
    WarnOfOtherAtomicType(call, dst);
    return IsOperand(call, "src", src, {Space::GM, Space::UB, Space::L1}) &&
           IsOperand(call, "dst", dst, DestinationsOf(src.Where(), dst.position)) && CanHoldScales(call, "dst", dst);
}

bool HasTypes(const View& dst, const View& src)
{
    if (dst.Where() == Space::FixBuffer && dst.bits != 64) {
        return Reject("DataCopy: the fixpipe buffer holds uint64_t, not {}", NameOf(dst.type));
    }
    if (dst.bits != src.bits && dst.Where() != Space::Bias) {
        return Reject("DataCopy: {} becomes {} only on the way from L1 to the bias table, not from {} to {}; use Cast",
                      NameOf(src.type), NameOf(dst.type), NameOf(src.Where()), NameOf(dst.Where()));
    }
    return dst.bits == src.bits || CanWidenBias(src.type) ||
           Reject("DataCopy: on 2201 the bias table widens half only; {} needs 3510", NameOf(src.type));
}

// `bytes` are those of the source.
void IssueBlocks(const View& dst, const View& src, uint64_t bytes, const isa::Repeat& lines)
{
    if (IsLooped(dst.Where(), src.Where())) {
        IssueLooped("DataCopy", {dst.address, src.address, bytes, lines});
    } else if (dst.bits == src.bits) {
        IssueOrRequest("DataCopy", isa::Burst{dst.address, src.address, bytes, lines});
    } else {
        Issue("DataCopy", isa::Widen{dst.address, src.address, src.type, bytes / src.BytesOf(1), lines});
    }
}

// For a field that is wider than its documented range, so that a device may well take the value.
void WarnIfUndocumented(const char* call, const char* field, int64_t value, int64_t most)
{
    if (value > most) {
        Warn(FindingKind::Parameter, "{}: {} is {}, which fits its field, but the documented range is 0..{}", call,
             field, value, most);
    }
}

bool HasPadsFor(const char* call, int64_t elementBytes, const PaddedBlocks& blocks)
{
    const int64_t most = blocks.compact ? UINT8_MAX : kLineBytes / elementBytes;
    return IsMultiple(call, "blockLen, which counts bytes,", blocks.bytes, elementBytes) &&
           InRange(call, "leftPadding", blocks.pad.leftPadding, 0, most) &&
           InRange(call, "rightPadding", blocks.pad.rightPadding, 0, most) &&
           (elementBytes != 8 || !blocks.pad.isPad ||
            InRange(call, "paddingValue, for a 64-bit type,", static_cast<int64_t>(blocks.pad.paddingValue), 0, 0));
}

// The counts and gaps of a DataCopyPad. False with no finding if there is nothing to copy.
bool HasBlocks(const char* call, const PaddedBlocks& blocks)
{
    if (!InRange(call, "blockCount", blocks.count, 0, isa::kLargestCount) ||
        !InRange(call, "blockLen", blocks.bytes, 0, isa::kLongestGmLine) || blocks.count == 0 || blocks.bytes == 0) {
        return false;
    }
    if (!blocks.hasShortFields && ChipHas(Quirk::LoopedCopies)) { // such a chip has gaps of 64 bits
        return true;
    }
    const int bits = blocks.hasShortFields ? 16 : 32;
    return FitsBits(call, "blockLen", blocks.bytes, bits) &&
           StepFits(call, "srcStride", blocks.srcGap, blocks.count, bits) &&
           StepFits(call, "dstStride", blocks.dstGap, blocks.count, bits);
}

// The older chip has 16 bits for every field of Nd2NzParams.
bool FieldsFit(const char* call, const AscendC::Dn2NzParams& params)
{
    return ChipHas(Quirk::LoadsColumnMajor) ||
           (FitsBits(call, "dValue", static_cast<int32_t>(params.dValue)) &&
            StepFits(call, "srcDValue", static_cast<int64_t>(params.srcDValue), params.nValue) &&
            StepFits(call, "srcNdMatrixStride", static_cast<int64_t>(params.srcDnMatrixStride), params.dnNum) &&
            StepFits(call, "dstNzMatrixStride", static_cast<int32_t>(params.dstNzMatrixStride), params.dnNum));
}

// A stride that nothing steps by may be anything, and kernels pass 0 there. With `isNarrow` the rows follow one
// another.
bool HasNzStrides(const char* call, const View& dst, const AscendC::Dn2NzParams& params, bool columnMajor,
                  bool isNarrow)
{
    const auto size = static_cast<int64_t>(dst.BytesOf(1));
    const bool hasLines = (columnMajor ? params.dValue : params.nValue) > 1;
    const bool hasStrips = params.dValue * size > kLineBytes;
    const bool hasMatrices = params.dnNum > 1;
    const auto srcPitch = static_cast<int64_t>(params.srcDValue);
    const auto srcMatrixStride = static_cast<int64_t>(params.srcDnMatrixStride);
    const char* matrixStride = columnMajor ? "srcDnMatrixStride" : "srcNdMatrixStride";
    constexpr int64_t kMostStride = int64_t{1} << 40;
    if ((hasLines && !InRange(call, "srcDValue", srcPitch, 1, kMostStride)) ||
        (hasStrips && !InRange(call, "dstNzC0Stride", params.dstNzC0Stride, 1, isa::kMostNzLines)) ||
        (params.nValue > 1 && !isNarrow && !InRange(call, "dstNzNStride", params.dstNzNStride, 1, isa::kMostNzLines)) ||
        (hasMatrices && (!InRange(call, matrixStride, srcMatrixStride, 0, kMostStride) ||
                         !IsMultiple(call, "dstNzMatrixStride", params.dstNzMatrixStride, kLineBytes / size)))) {
        return false;
    }
    const int64_t mostStride = columnMajor ? kMostStride - 1 : UINT16_MAX;
    WarnIfUndocumented(call, "dValue", params.dValue, columnMajor ? isa::kLongestGmLine : UINT16_MAX);
    WarnIfUndocumented(call, "srcDValue", hasLines ? srcPitch : 0, mostStride);
    WarnIfUndocumented(call, matrixStride, hasMatrices ? srcMatrixStride : 0, mostStride);
    WarnIfUndocumented(call, "dstNzMatrixStride", hasMatrices ? params.dstNzMatrixStride : 0,
                       dst.Where() == Space::UB ? UINT16_MAX : isa::kMostNzLines);
    return true;
}

void IssueToNz(const char* call, const View& dst, const View& src, const AscendC::Dn2NzParams& params, bool columnMajor,
               bool smallC0 = false)
{
    const bool isNarrow = smallC0 && params.dValue <= ops::kSmallC0;
    if (!HasPath(call, dst, src) || !IsOperand(call, "src", src, {Space::GM, Space::UB}) ||
        !IsOperand(call, "dst", dst, {Space::UB, Space::L1}) ||
        !InRange(call, columnMajor ? "dnNum" : "ndNum", params.dnNum, 0, isa::kLargestCount) ||
        !InRange(call, "nValue", params.nValue, 0, isa::kMostNzLines) || params.dnNum == 0 || params.nValue == 0 ||
        params.dValue == 0 || !FieldsFit(call, params) || !HasNzStrides(call, dst, params, columnMajor, isNarrow)) {
        return;
    }
    if (src.Where() == Space::UB) {
        WarnIfUndocumented(call, "ndNum, from UB,", params.dnNum, 1);
    }
    const auto size = static_cast<int64_t>(dst.BytesOf(1));
    const bool hasLines = (columnMajor ? params.dValue : params.nValue) > 1;
    const auto srcPitch = static_cast<int64_t>(hasLines ? params.srcDValue : 0);
    const auto srcMatrixStride = static_cast<int64_t>(params.dnNum > 1 ? params.srcDnMatrixStride : 0);
    const isa::NdToNz copy{
        .dst = dst.address,
        .src = src.address,
        .elementBytes = static_cast<uint32_t>(size),
        .rows = static_cast<uint64_t>(params.nValue),
        .columns = params.dValue,
        .columnMajor = columnMajor,
        .srcPitch = srcPitch * size,
        .dstStripStep = static_cast<uint16_t>(params.dstNzC0Stride) * kLineBytes,
        .dstRowStep = static_cast<uint16_t>(params.dstNzNStride) * kLineBytes,
        .matrices = {static_cast<uint64_t>(params.dnNum), params.dstNzMatrixStride * size, srcMatrixStride * size}};
    if (isNarrow) {
        ops::IssueNarrowRows(call, copy);
    } else {
        IssueOrRequest(call, copy);
    }
}

// On a device the blocks go from UB to GM, where the matrix is read with `gmPitch`. This is the pitch, in bytes, that
// finds the same rows in UB. Empty if a row lies outside the blocks, or the rows are not evenly spaced there.
std::optional<int64_t> PitchAmongBlocks(const PaddedBlocks& blocks, int64_t rows, int64_t rowBytes, int64_t gmPitch)
{
    const int64_t gmStep = blocks.bytes + blocks.dstGap;
    const int64_t ubStep = RoundUp(blocks.bytes, kLineBytes) + blocks.srcGap * kLineBytes;
    const bool isOneRun = gmStep == blocks.bytes && ubStep == blocks.bytes;
    const auto inUb = [&](int64_t inGm) { return inGm / gmStep * ubStep + inGm % gmStep; };
    for (int64_t row = 0; row < rows; ++row) {
        const int64_t start = row * gmPitch;
        const bool isStored = isOneRun ? start + rowBytes <= blocks.count * blocks.bytes
                                       : start / gmStep < blocks.count && start % gmStep + rowBytes <= blocks.bytes;
        if (!isStored || inUb(start) != row * inUb(gmPitch)) {
            return std::nullopt;
        }
    }
    return inUb(gmPitch);
}

} // namespace

void CopyElements(const View& dst, const View& src, uint32_t count)
{
    if (!HasPath("DataCopy", dst, src) || !HasTypes(dst, src)) {
        return;
    }
    const uint64_t bytes = src.BytesOf(count);
    const uint64_t moved = bytes / kLineBytes * kLineBytes;
    IssueBlocks(dst, src, moved, {});
    if (moved != bytes) {
        const uint64_t widening = dst.bits / src.bits;
        WrongBytes rest = WrittenBy(
            isa::Burst{dst.address + static_cast<int64_t>(moved * widening), src.address, (bytes - moved) * widening});
        rest.dropped = src.address + static_cast<int64_t>(moved);
        MarkWrong(std::move(rest),
                  Say("DataCopy: count is {}, which is {} bytes, so only {} move; give a multiple of 32 bytes, or use "
                      "DataCopyPad",
                      count, bytes, moved));
    }
}

void CopyBlocks(const View& dst, const View& src, const AscendC::DataCopyParams& params)
{
    const char* call = "DataCopy";
    if (!HasPath(call, dst, src) || !HasTypes(dst, src) || !BlocksFit(call, params)) {
        return;
    }
    // The bias table takes multiples of 64 bytes.
    const int64_t unit = CopyUnitOf(dst.Where());
    const int64_t widening = dst.bits / src.bits;
    if (dst.Where() == Space::Bias && unit * widening == kLineBytes &&
        !IsMultiple(call, "blockLen", params.blockLen, 2)) {
        return;
    }
    IssueBlocks(dst, src, params.blockLen * unit, StepsOfBlocks(params, unit, widening));
}

void CopyEnhanced(const View& dst, const View& src, const AscendC::DataCopyParams& params,
                  const AscendC::DataCopyEnhancedParams& enhanced)
{
    if (enhanced.isRelu || enhanced.deqScale != AscendC::DeqScale::DEQ_NONE) {
        Warn(FindingKind::Parameter,
             "DataCopy: {} copies plainly, whatever isRelu and deqScale say; use Fixpipe out of L0C, or the vector "
             "calls",
             CurrentArchitecture().version);
    }
    CopyBlocks(dst, src, params);
}

void CopyToNz(const View& dst, const View& src, const AscendC::Dn2NzParams& params, bool columnMajor, bool smallC0)
{
    IssueToNz("DataCopy", dst, src, params, columnMajor, smallC0);
}

// The rows go straight from UB to L1, and not through GM as on a device.
void CopyPaddedToNz(const View& dst, const View& src, const PaddedBlocks& blocks, const AscendC::Dn2NzParams& params)
{
    const char* call = "DataCopyPad";
    const auto size = static_cast<int64_t>(dst.BytesOf(1));
    const auto gmPitch = static_cast<int64_t>(params.nValue > 1 ? params.srcDValue : 0);
    if (!Performs(call, CoreKind::Vector) || !IsOperand(call, "dst", dst, {Space::L1}) ||
        !IsOperand(call, "src", src, {Space::UB}) || !InRange(call, "ndNum", params.dnNum, 1, 1) ||
        !HasBlocks(call, blocks) || !HasPadsFor(call, size, blocks) ||
        !InRange(call, "srcStride", blocks.srcGap, 0, UINT16_MAX) ||
        !InRange(call, "dstStride", blocks.dstGap, 0, UINT32_MAX) ||
        !InRange(call, "srcDValue", gmPitch, 0, UINT16_MAX)) {
        return;
    }
    const std::optional<int64_t> pitch = PitchAmongBlocks(blocks, params.nValue, params.dValue * size, gmPitch * size);
    if (!pitch || *pitch % size != 0) {
        Reject(
            "{}: {} rows of {} bytes, {} apart, do not lie evenly within {} blocks of {} bytes, {} apart in GM; make "
            "each block a row",
            call, params.nValue, params.dValue * size, gmPitch * size, blocks.count, blocks.bytes,
            blocks.bytes + blocks.dstGap);
        return;
    }
    AscendC::Dn2NzParams fromUb = params;
    fromUb.srcDValue = *pitch / size;
    if (size != sizeof(uint64_t)) {
        IssueToNz(call, dst, src, fromUb, false);
        return;
    }
    // A strip is 32 bytes wide whatever it holds, so a 64-bit element moves as two halves.
    fromUb.dValue *= 2;
    fromUb.srcDValue *= 2;
    IssueToNz(call, dst.As<uint32_t>(), src.As<uint32_t>(), fromUb, false);
}

void CopyPadded(const View& dst, const View& src, const PaddedBlocks& blocks)
{
    const char* call = "DataCopyPad";
    const bool inwards = dst.position != AscendC::TPosition::GM;
    const int64_t leastGmGap = inwards ? -blocks.bytes : 0; // a fetch may read one block again and again
    const int64_t gmGap = inwards ? blocks.srcGap : blocks.dstGap;
    const int64_t ubGap = !inwards ? blocks.srcGap : blocks.compact ? 0 : blocks.dstGap;
    const bool toL1 = dst.Where() == Space::L1 && ChipHas(Quirk::LoopedCopies); // older chips pad only into UB
    if (!Performs(call, toL1 ? CoreKind::Cube : CoreKind::Vector) ||
        !(toL1 || IsOperand(call, "dst", dst, {Space::GM, Space::UB})) ||
        !IsOperand(call, "src", src, {inwards ? Space::GM : Space::UB}) || !HasBlocks(call, blocks) ||
        !HasPadsFor(call, static_cast<int64_t>(dst.BytesOf(1)), blocks) ||
        !(!blocks.compact || ChipHas(Quirk::LoopedCopies) ||
          Reject("{}: PaddingMode::Compact exists on 3510 only; copy the blocks as one, or pad each", call)) ||
        (blocks.count > 1 && (!InRange(call, inwards ? "srcStride" : "dstStride", gmGap, leastGmGap, MaxOfBits(40)) ||
                              !InRange(call, inwards ? "dstStride" : "srcStride", ubGap, 0, UINT32_MAX)))) {
        return;
    }
    WarnOfOtherAtomicType(call, dst);
    const CoreState& core = CurrentCore();
    const auto size = static_cast<uint8_t>(dst.BytesOf(1));
    const bool hasPads = blocks.pad.leftPadding != 0 || blocks.pad.rightPadding != 0;
    const bool hasValue = blocks.pad.isPad || (core.hasCopyPadValue && !toL1);
    // Without left and right pads, the rest of a block's last 32 bytes in UB may repeat its first element.
    const bool repeatsFirst = !hasPads && !toL1 && (blocks.pad.isPad ? !ChipHas(Quirk::AlwaysObeysIsPad) : !hasValue);
    const uint32_t padUnit = blocks.compact ? 0 : size; // packed blocks are padded only after the last
    isa::Burst burst{
        dst.address, src.address, static_cast<uint64_t>(blocks.bytes), {.count = static_cast<uint64_t>(blocks.count)}};
    burst.padding = {.left = static_cast<uint32_t>(blocks.pad.leftPadding * padUnit),
                     .right = static_cast<uint32_t>(blocks.pad.rightPadding * padUnit),
                     .filler = repeatsFirst ? isa::Padding::Filler::FirstElement : isa::Padding::Filler::Value,
                     .elementBytes = size,
                     .value = blocks.pad.isPad ? blocks.pad.paddingValue : core.copyPadValue};
    if (blocks.count > 1) {
        const int64_t line = burst.padding.left + blocks.bytes + burst.padding.right;
        const int64_t ubStep = (blocks.compact ? line : RoundUp(line, kLineBytes)) + ubGap * kLineBytes;
        burst.lines.dstStep = inwards ? ubStep : blocks.bytes + gmGap;
        burst.lines.srcStep = inwards ? blocks.bytes + gmGap : ubStep;
    }
    if (inwards) {
        burst.PadToLines(blocks.compact);
    }
    ForEachLoopedBurst(burst, [&](const isa::Burst& part) {
        Issue(call, part);
        if (inwards && !hasValue && !repeatsFirst) {
            MarkWrong(PaddingOf(part), Say("{}: isPad is false, so the padding holds arbitrary values; set it{}", call,
                                           toL1 ? "" : ", or call SetPadValue"));
        }
    });
}

} // namespace fractile::classic

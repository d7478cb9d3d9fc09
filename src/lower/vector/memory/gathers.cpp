// Lowers the calls that pick elements by offsets or by bits.
#include "device/units/vector/arrange/gathers.hpp"

#include <fractile/numeric/integer.hpp>

#include "device/units/vector/arrange/compaction.hpp"
#include "lower/vector/memory/results.hpp"

namespace fractile::classic {
namespace {

// On 3510 the index of an element of 8 or 16 bits has only 16 bits, which limits its offset.
std::optional<units::Offsets> OffsetsOfElements(const char* call, const char* name, const View& tensor,
                                                const View& offsets, int64_t base, const Extent& extent)
{
    if (!IsAlignedBase(call, name, tensor) || !IsInUb(call, "the tensor of offsets", offsets) ||
        !InRange(call, "the base address", base, 0, UINT32_MAX)) {
        return std::nullopt;
    }
    const std::optional<isa::VectorLanes> lanes = LanesOf(call, extent, WidthFor(tensor.bits));
    if (!lanes) {
        return std::nullopt;
    }
    const uint32_t bytes = tensor.bits / 8;
    const bool isNarrow = bytes <= 2 && ChipHas(Quirk::VectorRegisters);
    return units::Offsets{offsets.address.offset, tensor.address.offset + base, *lanes, bytes,
                          isNarrow ? 65536 * bytes - 1 : UINT32_MAX};
}

// The blocks of a repeat that hold a lane which takes part, as lanes of their own.
isa::VectorLanes UsedBlocksOf(const isa::VectorLanes& lanes, uint64_t repeats)
{
    uint64_t used = 0;
    for (uint32_t lane = 0; lane < lanes.leading; ++lane) {
        used |= lanes.IsHole(lane) ? 0 : uint64_t{1} << lane / (lanes.width / isa::kRepeatBlocks);
    }
    return isa::VectorLanes::Masked(used, 0, repeats, isa::kRepeatBlocks);
}

// False if no instruction was issued.
bool IssueCompaction(const char* call, const View& dst, const View& src, const Sieve& sieve)
{
    constexpr uint8_t kPatterns[] = {0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF};
    if (!Performs(call, CoreKind::Vector) || !IsAlignedBase(call, "dst", dst)) {
        return false;
    }
    const std::optional<isa::VectorOperand> source =
        OperandOf(call, "src0", src, sieve.srcStrides, {"src0BlockStride", "src0RepeatStride", UINT8_MAX, UINT16_MAX});
    const bool isFixed = sieve.bits == nullptr;
    if (!source || (sieve.isCounted && !InRange(call, "mask", sieve.count, 1, UINT32_MAX)) ||
        !(isFixed ? InRange(call, "src1Pattern", sieve.pattern, 1, std::ssize(kPatterns))
                  : IsInUb(call, "src1Pattern", *sieve.bits) &&
                        InRange(call, "src1RepeatStride", sieve.bitsRepeatStride, 0, UINT8_MAX)) ||
        !IsCount(call, "repeatTimes", sieve.repeats, UINT16_MAX)) {
        return false;
    }
    IssueShape(call,
               units::Compaction{
                   dst.address.offset, *source,
                   sieve.isCounted ? static_cast<uint64_t>(sieve.count) : WidthFor(src.bits),
                   static_cast<uint64_t>(sieve.repeats), isFixed ? kPatterns[sieve.pattern - 1] : uint8_t{0},
                   isFixed ? 0 : sieve.bits->address.offset, static_cast<uint32_t>(sieve.bitsRepeatStride * kLineBytes),
                   ClaimResultRegister(call, isa::ResultRegister::Kind::Kept, src.type)},
               {.reached = dst.address.owner});
    if (isFixed && ChipHas(Quirk::VectorRegisters)) {
        UseReservedUb(call);
    }
    return true;
}

} // namespace

void across_lanes::GatherElements(const char* call, const View& dst, const View& src, const View& offsets, int64_t base,
                                  const Extent& extent, int64_t dstRepeatStride)
{
    if (!Performs(call, CoreKind::Vector)) {
        return;
    }
    const auto target = OperandOf(call, "dst", dst, {1, dstRepeatStride}, {"", "dstRepStride", 1, UINT16_MAX});
    if (const auto places = target ? OffsetsOfElements(call, "src", src, offsets, base, extent) : std::nullopt) {
        IssueShape(call, units::Gathering{*target, *places}, {0, offsets.address.owner, src.address.owner});
    }
}

void across_lanes::ScatterElements(const char* call, const View& dst, const View& src, const View& offsets,
                                   int64_t base, const Extent& extent, int64_t srcRepeatStride)
{
    if (!Performs(call, CoreKind::Vector)) {
        return;
    }
    const auto source = OperandOf(call, "src", src, {1, srcRepeatStride}, {"", "srcRepStride"});
    if (const auto places = source ? OffsetsOfElements(call, "dst", dst, offsets, base, extent) : std::nullopt) {
        IssueShape(call, units::Scattering{*source, *places}, {.reached = dst.address.owner});
    }
}

// A block stride of 0 is taken as 1.
void across_lanes::GatherBlocks(const char* call, const View& dst, const View& src, const View& offsets,
                                int64_t repeats, Strides dstStrides)
{
    if (!Performs(call, CoreKind::Vector)) {
        return;
    }
    const auto target = OperandOf(call, "dst", dst, {dstStrides.block == 0 ? 1 : dstStrides.block, dstStrides.repeat},
                                  {"dstBlkStride", "dstRepStride", UINT8_MAX, UINT16_MAX});
    if (target && IsAlignedBase(call, "src", src) && IsInUb(call, "offset", offsets) &&
        IsCount(call, "repeatTime", repeats, isa::kMostRepeats)) {
        const auto blocks = isa::VectorLanes::Leading(isa::kRepeatBlocks, repeats, isa::kRepeatBlocks);
        IssueShape(call, units::Gathering{*target, {offsets.address.offset, src.address.offset, blocks, kLineBytes}},
                   {dst.address.owner, offsets.address.owner, src.address.owner});
    }
}

void across_lanes::Interpolate(const char* call, const View& dst, const View& src, const View& offsets,
                               const View& weights, const View& scratch, const Interpolation& how)
{
    const uint32_t width = WidthFor(dst.bits);
    const int64_t inBlock = width / isa::kRepeatBlocks;
    if (!Performs(call, CoreKind::Vector) || !IsAlignedBase(call, "src0", src) ||
        !IsInUb(call, "src0Offset", offsets) || !IsInUb(call, "src1", weights) ||
        !InRange(call, "hRepeat", how.terms, 1, isa::kMostRepeats) ||
        !InRange(call, "vRepeat", how.rows, 1, isa::kMostRepeats) ||
        !InRange(call, "dstBlkStride", how.dstBlockStride, 1, UINT16_MAX) ||
        !InRange(call, "vROffset", how.dstRowStep, width, UINT16_MAX - 1) ||
        !IsMultiple(call, "vROffset", how.dstRowStep, inBlock)) {
        return;
    }
    if (CurrentCore().vector.counterMode) {
        Reject("{}: its mask is one of lanes, but the core is in counter mode; call SetMaskNorm() first", call);
        return;
    }
    const auto target = OperandOf(call, "dst", dst, {how.dstBlockStride, how.dstRowStep / inBlock},
                                  {"dstBlkStride", "vROffset", UINT16_MAX, UINT16_MAX});
    const auto lanes = target ? LanesOf(call, Extent::Repeats(how.mask, how.rows), width) : std::nullopt;
    if (!lanes) {
        return;
    }
    // 2201 keeps the gathered repeats there, and a block for each weight.
    const auto terms = static_cast<uint64_t>(how.terms * how.rows);
    const uint64_t scratchBytes =
        terms * isa::kRepeatBytes +
        RoundUp(how.weightForEachBlock ? terms * isa::kRepeatBlocks : terms, isa::kRepeatBlocks) * kLineBytes;
    const units::Offsets blocks{offsets.address.offset, src.address.offset, UsedBlocksOf(*lanes, terms), kLineBytes};
    const units::WeightedGathering shape{
        *target, *lanes, blocks, weights.address.offset, static_cast<uint32_t>(how.terms), how.weightForEachBlock};
    IssueShape(call, shape);
    if (!ChipHas(Quirk::VectorRegisters) && IsScratchFor(call, scratch, scratchBytes)) {
        UseScratchApartFrom(call, {scratch.address.offset, scratchBytes}, units::AnyShape(shape));
    }
}

void across_lanes::Compact(const char* call, const View& dst, const View& src, const Sieve& sieve)
{
    IssueCompaction(call, dst, src, sieve);
}

uint64_t across_lanes::CompactAndCount(const char* call, const View& dst, const View& src, const Sieve& sieve)
{
    const bool issued = IssueCompaction(call, dst, src, sieve);
    CurrentCore().vector.counterMode = false;
    return issued ? ReadResult(call, isa::ResultRegister::Kind::Kept, Ordering::ByCompiler) : 0;
}

} // namespace fractile::classic

// Lowers Brcb and CreateVecIndex.
#include "device/units/vector/arrange/fills.hpp"

#include <fractile/vector/memory/untyped_arrangements.hpp>

#include "lower/vector/memory/lowering.hpp"

namespace fractile::classic {

void across_lanes::BroadcastToBlocks(const char* call, const View& dst, const View& src, int64_t repeats,
                                     Strides dstStrides)
{
    if (!Performs(call, CoreKind::Vector) || !InRange(call, "dstBlkStride", dstStrides.block, 1, UINT16_MAX)) {
        return;
    }
    const auto target =
        OperandOf(call, "dst", dst, dstStrides, {"dstBlkStride", "dstRepStride", UINT16_MAX, UINT16_MAX});
    if (target && IsInUb(call, "src", src) && IsCount(call, "repeatTime", repeats, isa::kMostRepeats)) {
        IssueShape(call, units::Moving{units::BlockFill{*target, src.address.offset, static_cast<uint64_t>(repeats)}},
                   {dst.address.owner, src.address.owner});
    }
}

void across_lanes::FillWithRamp(const char* call, const View& dst, uint64_t first, const Extent& extent,
                                Strides dstStrides)
{
    if (!Performs(call, CoreKind::Vector)) {
        return;
    }
    const auto target = OperandOf(call, "dst", dst, dstStrides, {"dstBlkStride", "dstRepStride", UINT16_MAX});
    const auto lanes = target ? LanesOf(call, extent, WidthFor(dst.bits)) : std::nullopt;
    if (lanes &&
        (lanes->leading <= target->LanesInBlock() || InRange(call, "dstBlkStride", dstStrides.block, 1, UINT16_MAX))) {
        IssueShape(call, units::Ramp{*target, *lanes, first});
    }
}

} // namespace fractile::classic

// Lowers Broadcast and the fills of GM.
#include <fractile/classic/vector.hpp>

#include "lower/classic/operands.hpp"

namespace fractile::classic {

void FillElements(const char* call, const View& dst, uint64_t value, int64_t count)
{
    constexpr int64_t kMost = INT64_MAX / 64;
    const bool coreJudges = CurrentCore().vectorCores == 0 && count > 0 && count <= kMost;
    if (!coreJudges && !(Performs(call, CoreKind::Vector) && InRange(call, "count", count, 0, kMost) && count != 0)) {
        return;
    }
    if (!IsOperand(call, "dst", dst, {Space::GM})) {
        return;
    }
    if (dst.bits == 4) {
        if (!IsMultiple(call, "the count of 4-bit elements", count, 2)) {
            return;
        }
        value = (value & 0xF) * 0x11;
    }
    Issue(call, isa::Fill{.dst = dst.address,
                          .bytes = dst.BytesOf(count),
                          .elementBytes = static_cast<uint8_t>(dst.BytesOf(1)),
                          .value = value});
}

void BroadcastAxis(const View& dst, const View& src, const uint32_t* dstShape, const uint32_t* srcShape, int32_t rank,
                   int32_t axis)
{
    const char* call = "Broadcast";
    if (!Performs(call, CoreKind::Vector) || !IsOperand(call, "dst", dst, {Space::UB}) ||
        !IsOperand(call, "src", src, {Space::UB})) {
        return;
    }
    for (int32_t index = 0; index < rank; ++index) {
        if (srcShape[index] != dstShape[index] && (index != axis || srcShape[index] != 1)) {
            Reject("Broadcast: srcShape[{}] is {}, but must be {}dstShape[{}], which is {}", index, srcShape[index],
                   index == axis ? "1 or " : "", index, dstShape[index]);
            return;
        }
    }
    const uint64_t rows = rank == 2 ? dstShape[0] : 1;
    const uint64_t columns = dstShape[rank - 1];
    if (!InRange(call, "the last extent of dstShape", static_cast<int64_t>(columns), 0, INT32_MAX / dst.bits) ||
        rows * columns == 0) {
        return;
    }
    const auto rowBytes = static_cast<int64_t>(dst.BytesOf(columns));
    const auto elementBytes = static_cast<uint8_t>(dst.BytesOf(1));
    isa::Burst burst{.dst = dst.address, .src = src.address, .bytes = dst.BytesOf(columns)};
    if (srcShape[rank - 1] == columns) {
        burst.lines = {rows, rowBytes, rank == 2 && srcShape[0] == rows ? rowBytes : 0};
    } else {
        burst.bytes = elementBytes;
        burst.lines = {rows, rowBytes, elementBytes};
        burst.padding = {.right = static_cast<uint32_t>(rowBytes - elementBytes),
                         .filler = isa::Padding::Filler::FirstElement,
                         .elementBytes = elementBytes};
    }
    Issue(call, burst);
}

} // namespace fractile::classic

// Lowers the classic vector calls.
#include <fractile/classic/vector.hpp>

#include "lower/classic/operands.hpp"

namespace fractile::classic {
namespace {

[[gnu::always_inline]] inline bool IsInUb(const char* call, const char* name, const View& tensor)
{
    return IsOperand(call, name, tensor, {Space::UB});
}

// Whether there is work to do here, with a finding if `count` makes no sense.
[[gnu::always_inline]] inline bool HasWork(const char* call, int64_t count, int64_t most = INT32_MAX)
{
    return Performs(call, CoreKind::Vector) && InRange(call, "count", count, 0, most) && count != 0;
}

isa::Vector Elementwise(VectorOp op, const View& dst, const View& src, int64_t count)
{
    return {.op = op,
            .dst = dst.address,
            .a = src.address,
            .dstType = dst.type,
            .srcType = src.type,
            .count = static_cast<uint64_t>(count)};
}

} // namespace

void Compute(const char* call, VectorOp op, const View& dst, const View& a, const View* b, uint64_t scalar,
             int64_t count)
{
    if (!HasWork(call, count) || !IsInUb(call, "dst", dst) || !IsInUb(call, b != nullptr ? "src0" : "src", a) ||
        (b != nullptr && !IsInUb(call, "src1", *b))) {
        return;
    }
    Issue(call, isa::Vector{op, dst.address, a.address, (b != nullptr ? *b : a).address, dst.type, a.type,
                            static_cast<uint64_t>(count), b == nullptr, scalar});
}

void Convert(const View& dst, const View& src, AscendC::RoundMode mode, int64_t count)
{
    const char* call = "Cast";
    if (HasWork(call, count) && IsInUb(call, "dst", dst) && IsInUb(call, "src", src) &&
        InRange(call, "roundMode", static_cast<int>(mode), 0, static_cast<int>(AscendC::RoundMode::CAST_ODD))) {
        isa::Vector vector = Elementwise(VectorOp::Convert, dst, src, count);
        vector.rounding = detail::RoundingOf(mode);
        vector.saturate = CurrentCore().modes.saturate;
        Issue(call, vector);
    }
}

void Reduce(const char* call, VectorOp op, const View& dst, const View& src, const View& scratch, int64_t count)
{
    // An index has as many bits as an element.
    const int64_t most = op == VectorOp::ArgMax && dst.bits < 32 ? int64_t{1} << dst.bits : INT32_MAX;
    if (HasWork(call, count, most) && IsInUb(call, "dst", dst) && IsInUb(call, "src", src) &&
        IsInUb(call, "the scratch tensor", scratch)) {
        Issue(call, Elementwise(op, dst, src, count));
    }
}

void FillElements(const char* call, Space space, const View& dst, uint64_t value, int64_t count)
{
    const int64_t most = space == Space::GM ? INT64_MAX / 64 : INT32_MAX;
    const bool coreJudges = space == Space::GM && CurrentCore().vectorCores == 0 && count > 0 && count <= most;
    if ((!coreJudges && !HasWork(call, count, most)) || !IsOperand(call, "dst", dst, {space})) {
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
    if (!Performs(call, CoreKind::Vector) || !IsInUb(call, "dst", dst) || !IsInUb(call, "src", src)) {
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

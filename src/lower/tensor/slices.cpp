// Finds a copy that runs past one of its tensors. These are only warnings: a device never reads that tensor's shape,
// and the kernel may mean to reach the bytes beside a slice.
#include <algorithm>

#include "device/cores/core.hpp"
#include "lower/tensor/transfers.hpp"

namespace fractile::ops {
namespace {

// What a tensor has room for along one mode, with the padding of its lines and fractals.
int64_t RoomAlong(const Operand& tensor, Mode mode)
{
    const int64_t extent = (tensor.*mode).Extent();
    if (tensor.space == Space::GM) {
        return extent;
    }
    const bool isFractal = tensor.rows.inner > 1 || tensor.columns.inner > 1;
    if (mode == AcrossLines(tensor.pattern)) {
        return isFractal ? RoundUp(extent, C0Of(tensor)) : extent;
    }
    return RoundUp(extent, isFractal ? int64_t{kFractalLines} : ElementsPerLine(tensor.elementBits));
}

// A single row or column may fill all of a tensor that has no gaps.
bool IsRunWithin(const Operand& dst, const Operand& src)
{
    const Lines lines = LinesOf(dst);
    return (src.rows.Extent() == 1 || src.columns.Extent() == 1) && (lines.count == 1 || lines.pitch == lines.bytes) &&
           src.BytesOf(src.rows.Extent() * src.columns.Extent()) <= lines.count * lines.bytes;
}

void CheckStore(const char* call, const Operand& dst, const Operand& src)
{
    const auto exceeds = [&](Mode mode) {
        // A store to GM cuts each line to the destination's.
        return (dst.space != Space::GM || mode == AcrossLines(src.pattern)) &&
               (src.*mode).Extent() > (dst.*mode).Extent() && (src.*mode).Extent() > RoomAlong(dst, mode);
    };
    if (src.batches.count > dst.batches.count) {
        Warn(FindingKind::Extent,
             "{} moves the {} matrices of src, but dst has {}, so it writes past dst in {}; slice src to match", call,
             src.batches.count, dst.batches.count, NameOf(dst.space));
    } else if ((exceeds(&Operand::rows) || exceeds(&Operand::columns)) && !IsRunWithin(dst, src)) {
        Warn(FindingKind::Extent,
             "{} moves the {} x {} elements of src, but dst has {} x {}, so it writes past dst in {}; slice src to "
             "match",
             call, src.rows.Extent(), src.columns.Extent(), dst.rows.Extent(), dst.columns.Extent(), NameOf(dst.space));
    }
}

// Loads of tails are left at full size on purpose, so the fractals from beyond src are only marked.
void CheckLoad(const char* call, const Operand& dst, const Operand& src)
{
    constexpr int64_t kPaddedDepth = 64; // kernels fill L1 with zeros up to here
    const Mode depth = dst.space == Space::L0A ? &Operand::columns : &Operand::rows;
    std::vector<units::Range> beyond;
    for (const auto& [mode, other] :
         {std::pair<Mode, Mode>{&Operand::rows, &Operand::columns}, {&Operand::columns, &Operand::rows}}) {
        const Axis& axis = dst.*mode;
        const int64_t unit = mode == depth ? kPaddedDepth : std::max<int64_t>(C0Of(src), kFractalLines);
        if (axis.Extent() <= (src.*mode).Extent()) {
            continue;
        }
        if (const int64_t first = DivideUp(RoundUp((src.*mode).Extent(), unit), axis.inner); first < axis.count) {
            const auto loop = [&](int64_t count, const Axis& along) {
                return units::Loop{static_cast<uint64_t>(count), dst.BytesOf(along.stride)};
            };
            beyond.push_back(units::Range::Of(dst.Start() + dst.BytesOf(first * axis.stride), kFractalBytes,
                                              {loop(axis.count - first, axis), loop((dst.*other).count, dst.*other),
                                               loop(dst.batches.count, dst.batches)}));
        }
    }
    if (device::Core& core = device::Core::Current(); !beyond.empty()) {
        const check::Cause cause{.site = core.Site(),
                                 .message = Say("{} loads the {} x {} elements of dst, but src has {} x {}, so it "
                                                "reads past src in L1; slice dst to match",
                                                call, dst.rows.Extent(), dst.columns.Extent(), src.rows.Extent(),
                                                src.columns.Extent()),
                                 .kind = FindingKind::Extent,
                                 .severity = Severity::Warning};
        core.Mark(Pipe::MTE1, {std::make_shared<check::Cause>(cause), std::move(beyond)});
    }
}

} // namespace

uint64_t IssuedSoFar()
{
    const check::CoreChecker* checker = device::Core::Current().Checker();
    return checker != nullptr ? checker->order.ScalarTick() - 1 : 0;
}

void WarnIfOverrun(const char* call, Transfer transfer, const Operand& dst, const Operand& src, uint64_t issuedBefore)
{
    const bool isEven = dst.rows.Extent() == src.rows.Extent() && dst.columns.Extent() == src.columns.Extent() &&
                        dst.batches.count == src.batches.count;
    if (isEven || !dst.isOfKernel || IsEmpty(dst) || IsEmpty(src) || IssuedSoFar() == issuedBefore) {
        return;
    }
    switch (transfer) {
    case Transfer::GmToFractals:
    case Transfer::GmToL1Strips:
    case Transfer::GmToL1Rows:
    case Transfer::GmToUb:
    case Transfer::UbToGm:
    case Transfer::BetweenUbAndL1:
    case Transfer::UbToUb: return CheckStore(call, dst, src);
    case Transfer::L1ToL0: return CheckLoad(call, dst, src);
    default: return;
    }
}

} // namespace fractile::ops

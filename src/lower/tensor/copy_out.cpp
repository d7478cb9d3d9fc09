// From the layouts of a Tensor API copy out of L0C to its extent and steps.
#include <fractile/ops/copy_out.hpp>

#include <algorithm>

#include "lower/tensor/transfers.hpp"

namespace fractile::ops {
namespace {

using Format = isa::Fixpipe::Format;

constexpr const char* kCall = "Copy";
constexpr int64_t kMostBatches = 65535;

// A destination as the matrix that it receives. The pitch counts elements.
struct Target {
    int64_t rows;
    int64_t columns;
    int64_t pitch;
};

// An image has a row for each pixel and a column for each channel, and its extent alone counts.
Target TargetOf(const Operand& dst, const Operand& src, Format format)
{
    if (IsImagePattern(dst.pattern)) {
        return {dst.rows.Extent() * dst.columns.Extent(), dst.channels.Extent(),
                format == Format::ND ? dst.columns.stride : dst.channels.stride};
    }
    return {std::min(dst.rows.Extent(), src.rows.Extent()), std::min(dst.columns.Extent(), src.columns.Extent()),
            format == Format::ND ? dst.rows.stride : dst.columns.stride};
}

Walk StripsOf(const Operand& tensor, int64_t stripWidth)
{
    return Along(tensor, &Operand::columns, DivideUp(tensor.columns.Extent(), stripWidth));
}

// The device expects each matrix of an NZ batch right after the last strip of the previous.
isa::Repeat AssumedBatches(const isa::Fixpipe& copy, const Operand& dst, const Operand& src)
{
    const Walk to = StripsOf(dst, copy.StripWidth());
    const Walk from = StripsOf(src, kFractalLines);
    return Repeated(std::min(dst.batches.count, src.batches.count), dst.BytesOf(to.extent * to.stride),
                    src.BytesOf(from.extent * from.stride));
}

void CheckAssumedBatches(const isa::Fixpipe& copy, const Operand& dst, const Operand& src)
{
    const int64_t batches = std::min(dst.batches.count, src.batches.count);
    const auto breakIn = [&](const char* name, const Operand& tensor, int64_t stripWidth) {
        return BreakIn({name, &tensor}, StripsOf(tensor, stripWidth), Along(tensor, &Operand::batches, batches));
    };
    if (const auto found = batches > 1
                               ? EitherOf(breakIn("dst", dst, copy.StripWidth()), breakIn("src", src, kFractalLines))
                               : std::nullopt) {
        isa::Burst meant = BurstOver(dst, src.space);
        meant.dst.vectorCore = copy.dst.vectorCore;
        meant.lines.srcStep = copy.srcStripStep;
        isa::Burst made = meant;
        meant.batches = BatchesOf(dst, src, batches);
        made.batches = AssumedBatches(copy, dst, src);
        MarkWrong(Misplaced(meant, made),
                  ExplainJoinedBatches(kCall, dst, src, "from NZ to NZ without a quant tensor", *found));
    }
}

// From NZ to NZ the device sees a batch as one wide matrix. Matrices of one width stay apart in the instruction, which
// moves the same bytes, so that the checker knows where the padding of each lies.
bool JoinBatches(isa::Fixpipe& copy, Target& target, const Operand& dst, const Operand& src)
{
    const int64_t joined = std::min(dst.batches.count * dst.columns.Extent(), src.batches.count * src.columns.Extent());
    if (dst.columns.Extent() == src.columns.Extent() && target.columns % copy.StripWidth() == 0) {
        copy.batches = AssumedBatches(copy, dst, src);
    } else {
        target.columns = joined;
    }
    return FitsFixpipe(kCall, target.rows, joined);
}

bool RepeatForBatches(isa::Fixpipe& copy, const Target& target, const Operand& dst, const Operand& src)
{
    copy.batches = BatchesOf(dst, src, src.batches.count);
    return FitsFixpipe(kCall, target.rows, target.columns) &&
           (dst.batched || InRange(kCall, "the source's batch count, for one destination,", src.batches.count, 0, 1));
}

} // namespace

void CopyOut(isa::Fixpipe copy, const Operand& dst, const Operand& src, const Operand* quant)
{
    if (!Performs(kCall, CoreKind::Cube) ||
        !InRange(kCall, "the source's batch count", src.batches.count, 0, kMostBatches)) {
        return;
    }
    if (IsImagePattern(dst.pattern) && !InRange(kCall, "the destination's image count", dst.batches.count, 1, 1)) {
        return;
    }
    copy.dstType = dst.type;
    copy.srcType = src.type;
    Target target = TargetOf(dst, src, copy.format);
    const bool joins = dst.pattern == Pattern::NZ && quant == nullptr;
    if (!(joins ? JoinBatches(copy, target, dst, src) : RepeatForBatches(copy, target, dst, src))) {
        return;
    }
    copy.dst.space = dst.space;
    copy.dst.offset = dst.Start().offset;
    copy.src = src.Start();
    copy.m = target.rows;
    copy.n = target.columns;
    copy.srcStripStep = src.BytesOf(src.columns.stride);
    copy.dstPitch = dst.BytesOf(target.pitch);
    IssueFixpipe(kCall, copy,
                 quant == nullptr ? QuantRows{} : QuantRows{quant->Start(), quant->BytesOf(quant->batches.stride)});
    if (joins) {
        CheckAssumedBatches(copy, dst, src);
    }
    CheckStrayViews(kCall, dst, src);
}

} // namespace fractile::ops

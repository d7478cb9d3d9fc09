// The modules that own L0C and store its tiles.
#include <algorithm>

#include <fractile/matmul/modules.hpp>
#include <fractile/ops/cube.hpp>
#include <fractile/runtime/report.hpp>

#include "lower/matmul/storage.hpp"

namespace fractile {
namespace {

using Format = isa::Fixpipe::Format;
using Split = isa::Fixpipe::Split;

// The copy of a whole tile into `c`, from (row, column) on.
isa::Fixpipe CopyOf(const MatmulContext& context, const SummedTile& sums, const StoredMatrix& c, int64_t row,
                    int64_t column)
{
    const TilingCase& product = context.product;
    isa::Fixpipe copy = {.dst = c.At(row, column),
                         .src = sums.address,
                         .dstType = product.c.type,
                         .srcType = context.SumType(),
                         .m = static_cast<uint32_t>(sums.rows),
                         .n = static_cast<uint32_t>(sums.columns),
                         .srcStripStep = RoundUp(sums.rows, kFractalLines) * kSumLineBytes,
                         .dstPitch = c.PitchBytes(),
                         .channelSplit = product.config.isEnableChannelSplit,
                         .mode = context.QuantMode(),
                         .scalar = context.quant.bits,
                         .relu = product.config.enableRelu,
                         .unitFlag = sums.unitFlag};
    if (c.order == StoredMatrix::Order::ColumnMajor) {
        copy.format = Format::DN;
    } else if (c.order == StoredMatrix::Order::Strips) {
        copy.format = Format::NZ;
        copy.n = RoundUp(copy.n, std::min(copy.StripWidth(), kFractalLines));
    }
    return copy;
}

// One Fixpipe can write to both vector cores only if it neither converts the sums nor applies Relu.
void IssueHalves(const MatmulContext& context, const isa::Fixpipe& copy, const SummedTile& sums)
{
    if (copy.mode == NoQuant && !copy.relu) {
        ops::IssueFixpipe(context.call, copy);
        return;
    }
    const int64_t wordsOfHalf = copy.split == Split::Columns ? copy.n / 2 * int64_t{sizeof(uint64_t)} : 0;
    ops::IssueFixpipe(context.call, copy.Half(0), {sums.quantWords});
    ops::IssueFixpipe(context.call, copy.Half(1), {sums.quantWords + wordsOfHalf});
}

void StoreRowHalves(const MatmulContext& context, const MatmulOutput& output, const SummedTile& sums)
{
    const int64_t half = DivideUp(sums.rows, 2);
    StoredMatrix c = StoredOutput(context, output, half, sums.columns);
    if (!output.sequential && c.order == StoredMatrix::Order::Strips) {
        c.pitch = RoundUp(DivideUp(c.rows, 2), kFractalLines) * c.stripWidth;
    }
    const StoredWindow place = WindowOfTile(context, output, sums);
    isa::Fixpipe copy = CopyOf(context, sums, c, place.row / 2, place.column);
    copy.m = static_cast<uint32_t>(2 * half);
    copy.split = Split::Rows;
    IssueHalves(context, copy, sums);
}

CopyOutParameters ParametersOf(const SummedTile& sums, const isa::Fixpipe& copy, const StoredMatrix& c)
{
    const int64_t realBytes = sums.rows * copy.srcRowStep;
    const int64_t gapOfStrips = (c.pitch - sums.rows * c.stripWidth) * c.bits / 8 / kLineBytes;
    const AscendC::DataCopyOutParams base = {
        .cBurstNum = static_cast<uint16_t>(DivideUp(sums.columns, kFractalLines)),
        .burstLen = static_cast<uint16_t>(realBytes / kLineBytes),
        .srcStride = static_cast<uint16_t>((copy.srcStripStep - realBytes) / kLineBytes),
        .dstStride = static_cast<uint32_t>(c.order == StoredMatrix::Order::Strips ? gapOfStrips : c.pitch),
        .oriNSize = static_cast<uint16_t>(sums.columns),
        .quantScalar = copy.scalar,
        .cbufWorkspaceAddr = sums.quantWords.offset};
    return {base,
            static_cast<int32_t>(sums.tile.row),
            static_cast<int32_t>(sums.tile.column),
            static_cast<int32_t>(sums.rows),
            static_cast<int32_t>(sums.columns),
            c.pitch};
}

bool GoesToBothCores(const MatmulContext& context, const MatmulOutput& output)
{
    return output.address.space == Space::UB && context.SharesProduct() && CurrentCore().vectorCores == 2;
}

} // namespace

int64_t CubeOutBuffer::Buffers(const MatmulContext& context) const { return context.Tiling().dbL0C == 2 ? 2 : 1; }

void CopyCubeOut::Store(const MatmulContext& context, const MatmulOutput& output, const SummedTile& sums)
{
    if (context.product.a.ibShare && context.product.b.ibShare && GoesToBothCores(context, output)) {
        StoreRowHalves(context, output, sums);
        return;
    }
    const StoredMatrix c = StoredOutput(context, output, sums.rows, sums.columns);
    const StoredWindow place = WindowOfTile(context, output, sums);
    const isa::Fixpipe copy = CopyOf(context, sums, c, place.row, place.column);
    const MatmulCallbacks& callbacks = context.callbacks;
    if (callbacks.copyOut == nullptr) {
        ops::IssueFixpipe(context.call, copy, {sums.quantWords});
        return;
    }
    const CopyOutParameters parameters = ParametersOf(sums, copy, c);
    const int64_t bytes = DivideUp(sums.columns, kFractalLines) * copy.srcStripStep;
    callbacks.copyOut(
        PointerTo(copy.dst),
        AscendC::LocalTensor<int8_t>(classic::BytesAt(AscendC::TPosition::CO1, sums.address.offset, bytes)),
        &parameters, callbacks.info, callbacks.data);
}

bool CopyCubeOut::TakesUnitFlag(const MatmulContext& context, const MatmulOutput& output) const
{
    const MatmulConfig& config = context.product.config;
    return config.enUnitFlag && !config.isEnableChannelSplit && context.callbacks.copyOut == nullptr &&
           !GoesToBothCores(context, output);
}

void SplitRowsOut::Store(const MatmulContext& context, const MatmulOutput& output, const SummedTile& sums)
{
    if (GoesToBothCores(context, output)) {
        StoreRowHalves(context, output, sums);
    } else {
        CopyCubeOut::Store(context, output, sums);
    }
}

void SplitColumnsOut::Store(const MatmulContext& context, const MatmulOutput& output, const SummedTile& sums)
{
    if (!GoesToBothCores(context, output)) {
        CopyCubeOut::Store(context, output, sums);
        return;
    }
    if (!IsMultiple(context.call, "the width of a tile that SplitNMatmulPolicy halves", sums.columns,
                    int64_t{2} * kFractalLines)) {
        return;
    }
    StoredMatrix c = StoredOutput(context, output, sums.rows, sums.columns / 2);
    if (!output.sequential && c.order == StoredMatrix::Order::RowMajor) {
        c.pitch /= 2;
    }
    const StoredWindow place = WindowOfTile(context, output, sums);
    isa::Fixpipe copy = CopyOf(context, sums, c, place.row, place.column / 2);
    copy.split = Split::Columns;
    IssueHalves(context, copy, sums);
}

} // namespace fractile

// The modules that own L1 and fill it.
#include <algorithm>

#include "lower/matmul/server/moves.hpp"

namespace fractile {
namespace {

// The bytes of mxTypePara say how many loads of data one load of scales serves: along Ka, Kb, M and N.
int64_t ScaleFactor(const MatmulContext& context, int byte)
{
    return std::max<int64_t>(static_cast<uint32_t>(context.Tiling().mxTypePara) >> 8 * byte & INT8_MAX, 1);
}

int64_t TilesInL1(const MatmulContext& context, MatmulInput input)
{
    return IsLeft(input) ? context.Tiling().depthA1 : context.Tiling().depthB1;
}

void LoadByCallback(const MatmulContext& context, MatmulInput input, isa::Address l1, const InputWindow& window)
{
    const int64_t width = context.TileWidth(input);
    const int64_t depth = context.Tiling().baseK;
    const AscendC::LocalTensor<int8_t> target(
        classic::BytesAt(IsLeft(input) ? AscendC::TPosition::A1 : AscendC::TPosition::B1, l1.offset,
                         context.TileSizeOf(input).Bytes(width, depth)));
    const auto call = [&](int64_t row, int64_t column, int64_t rows, int64_t columns) {
        context.CallbackFor(input)(target, PointerTo(context.Tensor(input).address), static_cast<int>(row),
                                   static_cast<int>(column), static_cast<int>(rows), static_cast<int>(columns),
                                   context.callbacks.info, context.callbacks.data);
    };
    if (IsLeft(input)) {
        call(window.across / width, window.alongK / depth, window.width, window.depth);
    } else {
        call(window.alongK / depth, window.across / width, window.depth, window.width);
    }
}

} // namespace

// Norm loads tile by tile. MDL loads a step of tiles each way at once.
LoadPlan CubeInBuffer::Plan(const MatmulContext& context, MatmulInput input) const
{
    if (!context.product.LoadsManyTiles()) {
        return {.loads = TilesInL1(context, input)};
    }
    const TCubeTiling& tiling = context.Tiling();
    const bool left = IsLeft(input);
    LoadPlan plan = {left ? tiling.stepM : tiling.stepN, left ? tiling.stepKa : tiling.stepKb};
    plan.loads = TilesInL1(context, input) / (plan.tilesAcross * plan.tilesAlongK);
    if (IsScale(input)) {
        plan.tilesAlongK = std::min(plan.tilesAlongK * ScaleFactor(context, left ? 0 : 1), context.KTiles());
        plan.tilesAcross = std::min(plan.tilesAcross * ScaleFactor(context, left ? 2 : 3),
                                    left ? context.TileRows() : context.TileColumns());
    }
    return plan;
}

LoadPlan TilewiseInBuffer::Plan(const MatmulContext& context, MatmulInput input) const
{
    return {.loads = TilesInL1(context, input)};
}

StagedWindow CopyCubeIn::Load(const MatmulContext& context, MatmulInput input, isa::Address l1,
                              const InputWindow& window)
{
    const StoredWindow part = StoredWindowOf(context, input, window);
    if (context.CallbackFor(input) != nullptr) {
        LoadByCallback(context, input, l1, window);
        return {l1, RoundUp(part.rows, kFractalLines) * kLineBytes};
    }
    const TileSize size = context.TileSizeOf(input);
    const int64_t rowUnit = IsScale(input) ? 1 : size.alongK ? size.WidthUnit() : size.DepthUnit();
    const StagedWindow staged = {l1, RoundUp(part.rows, rowUnit) * kLineBytes};
    if (const BoundTensor& tensor = context.Tensor(input); tensor.kind == BoundTensor::Kind::Scalar) {
        StageScalar(context.call, staged, size.type, tensor.bits, part);
    } else {
        StageMatrix(context.call, staged, StoredInput(context, input), part);
    }
    return staged;
}

isa::Address BiasScheduler::Load(const MatmulContext& context, isa::Address l1, int64_t column)
{
    const DataType type = context.product.bias.type;
    const isa::Address row = Advanced(context.bias.address, column * context.Tiling().baseN, type);
    if (row.space == Space::L1) {
        return row;
    }
    StageRow(context.call, l1, row, context.ColumnsOf(column), type);
    return l1;
}

} // namespace fractile

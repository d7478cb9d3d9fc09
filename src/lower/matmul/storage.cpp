// The formats ND, ND_ALIGN, NZ, COLUMN_MAJOR and VECTOR, and those of scales.
#include "lower/matmul/storage.hpp"

namespace fractile {
namespace {

using Order = StoredMatrix::Order;

constexpr int64_t kPairBits = 16;

int64_t BitsOfInput(const MatmulContext& context, MatmulInput input)
{
    return IsScale(input) ? kPairBits : BitsOf(context.TypeOf(input).type);
}

StoredMatrix AsRowsOrColumns(StoredMatrix matrix, Order order, bool aligned, int64_t pitch)
{
    const int64_t length = order == Order::RowMajor ? matrix.columns : matrix.rows;
    matrix.order = order;
    matrix.pitch = pitch != 0 ? pitch : aligned ? RoundUp(length, ElementsPerLine(matrix.bits)) : length;
    return matrix;
}

StoredMatrix AsStrips(StoredMatrix matrix, int64_t width, int64_t rowUnit)
{
    matrix.order = Order::Strips;
    matrix.stripWidth = width;
    matrix.pitch = RoundUp(matrix.rows, rowUnit) * width;
    return matrix;
}

// An operand on the chip holds this core's block alone. But with MDL on 3510, one in L1 has the whole stored shape.
bool HoldsOnlyBlock(const MatmulContext& context, Space space)
{
    const TilingCase& product = context.product;
    return space == Space::UB ||
           (space == Space::L1 && !(product.config.doMultiDataLoad && product.Chip().Has(Quirk::MatmulOnChip)));
}

} // namespace

int64_t StoredMatrix::OffsetOf(int64_t row, int64_t column) const
{
    if (order == Order::RowMajor) {
        return row * pitch + column;
    }
    return column / stripWidth * pitch + row * stripWidth + column % stripWidth;
}

int64_t StoredMatrix::Elements() const
{
    return pitch * (order == Order::RowMajor ? rows : DivideUp(columns, stripWidth));
}

units::Range StoredMatrix::RangeOf(const StoredWindow& part) const
{
    const bool byRows = order == Order::RowMajor;
    const uint64_t runs = byRows ? part.rows : DivideUp(part.columns, stripWidth);
    return units::Range::Of(At(part.row, part.column), (byRows ? part.columns : part.rows * stripWidth) * bits / 8,
                            {units::Loop{runs, PitchBytes()}});
}

StoredWindow StoredWindowOf(const MatmulContext& context, MatmulInput input, const InputWindow& window)
{
    if (IsScale(input)) {
        constexpr int64_t depthOfPair = TilingCase::kScaleLineElements;
        return {window.alongK / depthOfPair, window.across, DivideUp(window.depth, depthOfPair), window.width};
    }
    if (context.TypeOf(input).sparse) {
        return {window.across, window.alongK / 2, window.width, DivideUp(window.depth, 2)};
    }
    if (context.TileSizeOf(input).alongK) {
        return {window.across, window.alongK, window.width, window.depth};
    }
    return {window.alongK, window.across, window.depth, window.width};
}

StoredMatrix StoredInput(const MatmulContext& context, MatmulInput input)
{
    const TCubeTiling& tiling = context.Tiling();
    const OperandType& type = context.TypeOf(input);
    const BoundTensor& tensor = context.Tensor(input);
    const bool left = IsLeft(input);
    const bool oneRow = left && type.IsOneRow();
    InputWindow whole = HoldsOnlyBlock(context, tensor.address.space)
                            ? InputWindow{.width = context.BlockWidth(input), .depth = tiling.singleCoreK}
                            : InputWindow{.width = left ? tiling.M : tiling.N, .depth = left ? tiling.Ka : tiling.Kb};
    whole.width = oneRow ? 1 : whole.width;
    const StoredWindow shape = StoredWindowOf(context, input, whole);
    const StoredMatrix matrix = {
        .start = tensor.address, .bits = BitsOfInput(context, input), .rows = shape.rows, .columns = shape.columns};

    const CubeFormat format = IsScale(input) ? type.scaleFormat : type.format;
    if (format == CubeFormat::NZ) {
        return AsStrips(matrix, ElementsPerLine(matrix.bits), IsScale(input) ? 1 : kFractalLines);
    }
    const bool aligned = format == CubeFormat::ND_ALIGN || tensor.address.space == Space::UB;
    const bool pairsAlongK = IsScale(input) && (oneRow || tensor.transposed != left);
    return AsRowsOrColumns(matrix, pairsAlongK ? Order::ColumnMajor : Order::RowMajor, aligned, tensor.pitch);
}

StoredMatrix StoredOutput(const MatmulContext& context, const MatmulOutput& output, int64_t rows, int64_t columns)
{
    const TilingCase& product = context.product;
    const int64_t wholeColumns = context.outputPitch != 0 ? context.outputPitch : product.tiling.N;
    const bool asInput = output.address.space == Space::L1 && HoldsOnlyBlock(context, Space::L1);
    const StoredMatrix matrix = {.start = output.address,
                                 .bits = BitsOf(product.c.type),
                                 .rows = output.sequential ? rows
                                         : asInput         ? product.tiling.singleCoreM
                                                           : product.tiling.M,
                                 .columns = output.sequential ? columns : wholeColumns};
    if (product.c.format == CubeFormat::NZ) {
        const isa::Fixpipe copy = {
            .dst = {}, .src = {}, .dstType = product.c.type, .channelSplit = product.config.isEnableChannelSplit};
        return AsStrips(matrix, copy.StripWidth(), kFractalLines);
    }
    return AsRowsOrColumns(matrix, product.c.format == CubeFormat::COLUMN_MAJOR ? Order::ColumnMajor : Order::RowMajor,
                           product.c.format == CubeFormat::ND_ALIGN, output.sequential ? 0 : output.pitch);
}

StoredWindow WindowOfTile(const MatmulContext& context, const MatmulOutput& output, const SummedTile& sums)
{
    const MatmulTile place = output.sequential ? MatmulTile{} : sums.tile;
    return {place.row * context.Tiling().baseM, place.column * context.Tiling().baseN, sums.rows, sums.columns};
}

MatmulContext ContextOfBatch(MatmulContext context)
{
    TCubeTiling& tiling = context.product.tiling;
    tiling.M = tiling.singleCoreM;
    tiling.N = tiling.singleCoreN;
    tiling.Ka = tiling.Kb = tiling.singleCoreK;
    context.outputPitch = 0;
    return context;
}

StoredMatrix StagedMatrix(const MatmulContext& context, MatmulInput input, const StagedWindow& staged)
{
    const int64_t bits = BitsOfInput(context, input);
    return {.start = staged.address,
            .bits = bits,
            .order = Order::Strips,
            .pitch = staged.stripStep * 8 / bits,
            .stripWidth = ElementsPerLine(bits)};
}

} // namespace fractile

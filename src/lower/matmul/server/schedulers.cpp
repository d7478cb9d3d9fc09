// The default order of tiles, and where the matrices of a batch lie.
#include <fractile/matmul/schedulers.hpp>

#include <algorithm>

#include "lower/matmul/storage.hpp"

namespace fractile {
namespace {

// With M first, a group is stepN columns of tiles and is walked row by row. With N first the roles swap.
bool GoesDownFirst(const MatmulContext& context)
{
    const MatmulConfig& config = context.product.config;
    if (config.doSpecialMDL) {
        return true;
    }
    return config.iterateOrder == IterateOrder::UNDEF ? context.Tiling().iterateOrder == 0
                                                      : config.iterateOrder == IterateOrder::ORDER_M;
}

MatmulTile TileInColumnGroups(int64_t index, int64_t rows, int64_t columns, int64_t step)
{
    const int64_t first = index / rows / step * step;
    const int64_t width = std::min(step, columns - first);
    const int64_t within = index - first * rows;
    return {within / width, first + within % width};
}

MatmulTile TileInRowGroups(const MatmulContext& context, int64_t index)
{
    const MatmulTile mirrored =
        TileInColumnGroups(index, context.TileColumns(), context.TileRows(), context.Tiling().stepM);
    return {mirrored.column, mirrored.row};
}

// A five-axis array of S x D matrices. An axis that the tiling leaves out counts as 1.
struct BatchAxes {
    int64_t b, s, n, g, d;

    BatchAxes(int32_t batches, int32_t rows, int32_t heads, int32_t groups, int32_t columns)
        : b(std::max(batches, 1)), s(std::max(rows, 1)), n(std::max(heads, 1)), g(std::max(groups, 1)),
          d(std::max(columns, 1))
    {
    }

    bool HasMatricesOf(const BatchAxes& other) const { return b == other.b && n == other.n && g == other.g; }

    // The matrix that product `index` uses, if `other` is the other input. Along a shorter axis, each serves
    // consecutive products.
    int64_t MatrixFor(int64_t index, const BatchAxes& other) const
    {
        const int64_t groups = std::max(g, other.g);
        const int64_t heads = std::max(n, other.n);
        const int64_t batch = b == 1 && other.b != 1 ? 0 : index / groups / heads;
        return (batch * n + index / groups % heads * n / heads) * g + index % groups * g / groups;
    }

    MatrixPlace PlaceOf(int64_t matrix, LayoutMode layout, int64_t stride, int64_t elements) const
    {
        const int64_t side = layout == LayoutMode::SBNGD ? b * n * g : n * g;
        const bool interleaved = layout == LayoutMode::BSNGD || layout == LayoutMode::SBNGD;
        const int64_t pitch = interleaved ? side * d : 0;
        if (stride != 0 || !interleaved) {
            return {matrix * (stride != 0 ? stride : elements), pitch};
        }
        return {matrix / side * s * pitch + matrix % side * d, pitch};
    }
};

} // namespace

MatmulTile MatmulScheduler::TileAt(const MatmulContext& context, int64_t index) const
{
    return GoesDownFirst(context)
               ? TileInColumnGroups(index, context.TileRows(), context.TileColumns(), context.Tiling().stepN)
               : TileInRowGroups(context, index);
}

bool MatmulScheduler::Includes(const MatmulContext& /*context*/, MatmulTile /*tile*/) const { return true; }

KRange MatmulScheduler::KTilesOf(const MatmulContext& context, MatmulTile /*tile*/) const
{
    const MatmulConfig& config = context.product.config;
    KRange range = {0, context.KTiles()};
    if (config.enableKdimReorderLoad && config.doMultiDataLoad) {
        // Cores that start at different loads do not all ask for the same bytes at once.
        const int64_t load = std::max(context.Tiling().stepKa, context.Tiling().stepKb);
        range.rotation = CurrentCore().block % DivideUp(range.count, load) * load;
    }
    return range;
}

int64_t MatmulScheduler::TilesPerIterate(const MatmulContext& context, MatmulTile tile) const
{
    const bool wholeGroup = context.product.config.doSpecialMDL;
    if (!wholeGroup && !context.product.OuterProduct()) {
        return 1;
    }
    const bool down = GoesDownFirst(context);
    const int64_t step = down ? context.Tiling().stepN : context.Tiling().stepM;
    const int64_t place = down ? tile.column : tile.row;
    const int64_t left = std::min(step - place % step, (down ? context.TileColumns() : context.TileRows()) - place);
    return wholeGroup ? left : std::min<int64_t>(left, 2);
}

MatmulTile NBufferScheduler::TileAt(const MatmulContext& context, int64_t index) const
{
    return TileInRowGroups(context, index);
}

BatchProduct BatchScheduler::ProductAt(const MatmulContext& context, const BatchCall& batch, int64_t index) const
{
    const TilingCase& product = context.product;
    const TCubeTiling& t = product.tiling;
    const BatchAxes a(t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD);
    const BatchAxes b(t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD);
    const BatchAxes c(t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2);
    const bool byAxes = product.a.layout != LayoutMode::NORMAL && !a.HasMatricesOf(b);
    const int64_t ofA = byAxes ? a.MatrixFor(index, b) : index / (batch.Products() / batch.countOfA);
    const int64_t ofB = byAxes ? b.MatrixFor(index, a) : index / (batch.Products() / batch.countOfB);
    const int64_t biasRow = product.bias.format == CubeFormat::ND_ALIGN
                                ? RoundUp(t.singleCoreN, ElementsPerLine(product.bias.type))
                                : t.singleCoreN;
    const int64_t ofC = index / context.ProductsPerSum();
    return {a.PlaceOf(ofA, product.a.layout, batch.strideOfA, StoredInput(context, MatmulInput::A).Elements()),
            b.PlaceOf(ofB, product.b.layout, batch.strideOfB, StoredInput(context, MatmulInput::B).Elements()),
            c.PlaceOf(ofC, batch.sequential ? LayoutMode::NORMAL : product.c.layout, batch.strideOfC,
                      StoredOutput(context, {}).Elements()),
            {product.config.isBiasBatch ? ofC * biasRow : 0}};
}

} // namespace fractile

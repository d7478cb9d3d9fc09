// The tuner's kernels, one for each kind of GEMM.
#include <utility>

#include <fractile/algebra/block_order.hpp>
#include <fractile/runtime/launch.hpp>

#include "tools/tune/kernels/tile_pipeline.hpp"
#include "tools/tune/kernels/vector_stages.hpp"

namespace fractile::tune {
namespace {

bool OnCubeCore() { return CurrentCore().kind == CoreKind::Cube; }

// Gives the tiles of C to the blocks in turn. The next matrix starts with the block after the one that ended the last.
class TileScheduler {
public:
    TileScheduler(const Kernel& kernel, const Tile& tile)
        : order_{kSwizzleOffset, static_cast<int>(kernel.swizzleDirection)}, tile_(tile)
    {
    }

    // Calls visit(tile, how many more are this block's).
    template <class Visit>
    void ForOwnTiles(const Rectangle& whole, const Visit& visit)
    {
        const int64_t rows = DivideUp(whole.rows, tile_.m);
        const int64_t columns = DivideUp(whole.columns, tile_.n);
        const int64_t blocks = AscendC::GetBlockNum();
        for (; task_ < rows * columns; task_ += blocks) {
            const auto [down, across] = BlockAt(task_, rows, columns, order_);
            visit(whole.Part(down * tile_.m, across * tile_.n, tile_.m, tile_.n),
                  (rows * columns - 1 - task_) / blocks);
        }
        task_ -= rows * columns;
    }

private:
    SwizzledOrder order_;
    Tile tile_;
    int64_t task_ = CurrentCore().block;
};

// c[part] = a[its rows, start..start + depth] x b[start..start + depth, its columns]
template <class Input, class PatternOfA>
class Products {
public:
    Products(const Kernel& kernel, const Tile& tile) : scheduler_(kernel, tile), pipeline_(kernel, tile) {}

    void Run(const Matrix<Input>& c, const Rectangle& part, const Matrix<Input, PatternOfA>& a, const Matrix<Input>& b,
             int64_t start, int64_t depth)
    {
        scheduler_.ForOwnTiles(part, [&](const Rectangle& tile, int64_t /*more*/) {
            pipeline_.Multiply(c[tile], a, {tile.row, start, tile.rows, depth}, b,
                               {start, tile.column, depth, tile.columns});
        });
    }

private:
    TileScheduler scheduler_;
    TilePipeline<Input, PatternOfA, RowMajor> pipeline_;
};

template <class Element>
void Basic(const Kernel& kernel, const GemmArguments& arguments)
{
    const auto [m, n, k] = std::array{arguments.m, arguments.n, arguments.k};
    Products<Element, RowMajor>(kernel, arguments.tile)
        .Run({arguments.c, m, n}, {0, 0, m, n}, {arguments.a, m, k}, {arguments.b, k, n}, 0, k);
}

void Padded(const Kernel& kernel, const GemmArguments& arguments)
{
    const auto [m, n, k] = std::array{arguments.m, arguments.n, arguments.k};
    const auto prepare = [](bool pads, const Matrix<half>& padded, const Matrix<half>& given) {
        if (pads && !OnCubeCore()) {
            Pad(padded, given);
        }
        return pads ? padded : given;
    };
    const Matrix<half> a = prepare(kernel.padsA, {arguments.paddedA, m, k, arguments.tile.l1K}, {arguments.a, m, k});
    const Matrix<half> b = prepare(kernel.padsB, {arguments.paddedB, k, n, arguments.tile.n}, {arguments.b, k, n});
    AscendC::SyncAll<false>();
    if (OnCubeCore()) {
        Products<half, RowMajor>(kernel, arguments.tile).Run({arguments.c, m, n}, {0, 0, m, n}, a, b, 0, k);
    }
}

// The groups cut M, each with a B of its own, or they cut K, each with a C of its own.
void Grouped(const Kernel& kernel, const GemmArguments& arguments)
{
    const auto [m, n, k] = std::array{arguments.m, arguments.n, arguments.k};
    AscendC::GlobalTensor<int64_t> ends;
    ends.SetGlobalBuffer(arguments.groupEnds, arguments.groupCount);
    const Matrix<half, ColumnMajor> a(arguments.a, m, k);
    Products<half, ColumnMajor> products(kernel, arguments.tile);
    int64_t end = 0;
    for (int64_t group = 0; group < arguments.groupCount; ++group) {
        const int64_t start = std::exchange(end, ends.GetValue(group));
        if (kernel.kind == GemmKind::GroupedMatmulSliceM) {
            const Matrix<half> b(static_cast<half*>(arguments.b) + group * k * n, k, n);
            products.Run({arguments.c, m, n}, {start, 0, end - start, n}, a, b, 0, k);
            continue;
        }
        const Matrix<half> c(static_cast<half*>(arguments.c) + group * m * n, m, n);
        if (end > start) {
            products.Run(c, {0, 0, m, n}, a, {arguments.b, k, n}, start, end - start);
        } else { // with no Mmad at all, L0C would be copied out unwritten
            products.Run(c, {0, 0, m, n}, {arguments.zeros, m, 1}, {arguments.zeros, 1, n}, 0, 1);
        }
    }
}

// The cube core passes each tile of sums through GM to its vector cores, and goes on with the next.
template <class Input, class Pattern, class Epilogue>
void WithEpilogue(const Kernel& kernel, const GemmArguments& arguments)
{
    using Sum = typename Epilogue::Sum;
    constexpr uint16_t ready = 0;
    constexpr uint16_t freed = kWorkspaceStages;
    const int64_t k = arguments.k;
    const Tile& size = arguments.tile;
    const Rectangle whole = {0, 0, arguments.m, arguments.n};
    const auto sumsAt = [&](int64_t stage) {
        const int64_t first = (CurrentCore().block * kWorkspaceStages + stage) * size.m * size.n;
        return Matrix<Sum>(static_cast<Sum*>(arguments.sums) + first, size.m, size.n);
    };
    TileScheduler scheduler(kernel, size);
    int64_t done = 0;
    if (OnCubeCore()) {
        TilePipeline<Input, Pattern, Pattern> pipeline(kernel, size);
        scheduler.ForOwnTiles(whole, [&](const Rectangle& tile, int64_t /*more*/) {
            const int64_t stage = done % kWorkspaceStages;
            if (done++ >= kWorkspaceStages) {
                AscendC::CrossCoreWaitFlag<2>(freed + stage);
            }
            pipeline.Multiply(sumsAt(stage)[{0, 0, tile.rows, tile.columns}], {arguments.a, whole.rows, k},
                              {tile.row, 0, tile.rows, k}, {arguments.b, k, whole.columns},
                              {0, tile.column, k, tile.columns});
            AscendC::CrossCoreSetFlag<2, PIPE_FIX>(ready + stage);
        });
        return;
    }
    EpiloguePipeline<Epilogue> pipeline;
    scheduler.ForOwnTiles(whole, [&](const Rectangle& tile, int64_t more) {
        const int64_t stage = done++ % kWorkspaceStages;
        AscendC::CrossCoreWaitFlag<2>(ready + stage);
        pipeline.Finish(arguments, sumsAt(stage), tile);
        if (more >= kWorkspaceStages) {
            AscendC::CrossCoreSetFlag<2, PIPE_MTE2>(freed + stage);
        }
    });
}

struct Entry {
    KernelKind cores;
    void (*run)(const Kernel& kernel, const GemmArguments& arguments);
};

Entry EntryOf(const Kernel& kernel)
{
    switch (kernel.kind) {
    case GemmKind::GroupedMatmulSliceM:
    case GemmKind::GroupedMatmul: return {KernelKind::Cube, Grouped};
    case GemmKind::QuantMatmul: return {KernelKind::MixTwoVectors, WithEpilogue<int8_t, ColumnMajor, Dequantise>};
    case GemmKind::MatmulGelu: return {KernelKind::MixTwoVectors, WithEpilogue<half, RowMajor, Gelu>};
    case GemmKind::BasicMatmulTla950: return {KernelKind::Cube, Basic<float>};
    case GemmKind::BasicMatmul:
    case GemmKind::OptimizedMatmul: break;
    }
    return kernel.Pads() ? Entry{KernelKind::MixTwoVectors, Padded} : Entry{KernelKind::Cube, Basic<half>};
}

} // namespace

template <>
void LaunchGemm<kTarget.version>(const Kernel& kernel, const GemmArguments& arguments)
{
    const Entry entry = EntryOf(kernel);
    const int64_t tiles = DivideUp(arguments.m, arguments.tile.m) * DivideUp(arguments.n, arguments.tile.n);
    const int64_t cores = kTarget.cubeCores;
    Launch(entry.cores, kernel.IsGrouped() || kernel.Pads() ? cores : std::min(tiles, cores),
           [&] { entry.run(kernel, arguments); });
}

} // namespace fractile::tune

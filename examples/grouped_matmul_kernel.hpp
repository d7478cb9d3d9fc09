// A grouped int8_t product, dequantised on the vector cores: y = (x times its group's weights) * both scales.
// The rows of x are sorted by group, and `counts` has how many each has. grouped_matmul.asc runs it on either chip.
#pragma once

#include <fractile/kernel.hpp>

namespace example {

using namespace AscendC;
using namespace fractile::kernel;

// [kernel]
constexpr int64_t kTile = 128, kBand = 32;
using Sums = Stages<CubeToVector, 2, TileOf<int32_t, kTile, kTile>>;

__global__ __mix__(1, 2) void Grouped(__gm__ half* y, __gm__ int8_t* x, __gm__ int8_t* weights, __gm__ float* xScales,
                                      __gm__ float* weightScales, __gm__ int64_t* counts, GM_ADDR workspace,
                                      int64_t groups, int64_t m, int64_t n, int64_t k)
{
    using Bytes = TileOf<int8_t, kTile, kTile>;
    auto [sums, l1, l0, l0C, in, out, scratch] =
        Plan<Sums, Stages<L1, 2, Bytes, Bytes>, Stages<L0, 2, Bytes, Bytes>,
             Stages<L0C, 2, TileOf<int32_t, kTile, kTile>>,
             Stages<UbIn, 2, TileOf<int32_t, kBand, kTile>, RowOf<float, kBand>, RowOf<float, kTile>>,
             Stages<UbOut, 2, TileOf<half, kBand, kTile>>, Stages<UbScratch, 1, TileOf<float, kBand, 8>>>(workspace);

    for (const auto [group, rows, columns] : MyGroupedTiles(groups, Stacked(counts), n, MakeShape(kTile, kTile))) {
        if ASCEND_IS_AIC {
            const auto sum = l0C.Produce(rows, columns);
            Gemm(sum, RowMajor(x, m, k)(rows, _), ColumnMajor(weights + group * k * n, k, n)(_, columns), l1, l0);
            sum.Store(sums.Produce(rows, columns));
        }
        if ASCEND_IS_AIV {
            const auto mine = sums.Consume(rows, columns); // this vector core's part of the rows
            const auto blocks = scratch.Produce();
            for (const Span band : Steps(mine.Rows(), kBand)) {
                const auto [sum, ofRows, ofColumns] =
                    in.Load(mine(band, _), RowMajor(xScales, 1, m)(_, MyPart(rows))(_, band),
                            RowMajor(weightScales, groups, n)(group, columns));
                const auto result = out.Produce(band, columns);
                const auto real = sum.Flat().ReinterpretCast<float>();
                Cast(real, sum.Flat(), RoundMode::CAST_RINT, sum.FlatSize());
                Brcb(blocks.Flat(), ofRows.Flat(), kBand / 8, {1, 8});
                for (const auto [at, lanes] : Steps(columns.size, 64)) { // a repeat for each row, 16 blocks apart
                    Mul(real[at], real[at], ofColumns.Flat()[at], lanes, band.size, {1, 1, 1, 16, 16, 0});
                    Mul(real[at], real[at], blocks.Flat(), lanes, band.size, {1, 1, 0, 16, 16, 1});
                }
                Cast(result.Flat(), real, RoundMode::CAST_RINT, sum.FlatSize());
                result.Store(RowMajor(y, m, n)(MyPart(rows), columns)(band, _));
            }
        }
    }
}
// [/kernel]

} // namespace example

// Uses every part of the layer over a stand-in for the vendor's library, with none of our Tensor API and no exceptions.
// It is only compiled.
#include <fractile/kernel.hpp>

static_assert(FRACTILE_ON_CARD);

using namespace fractile::kernel;
using Bytes = TileOf<int8_t, 64, 64>;
using Sums = TileOf<int32_t, 64, 64>;

__aicore__ void Kernel(int8_t* x, int32_t* y, uint64_t* quant, int64_t* counts, uint8_t* workspace, int64_t n)
{
    const auto a = RowMajor(x, n, n);
    const auto c = RowMajor(y, n, n);
    Stages<L0C, 2, Sums> l0C;
    auto [own, l1, l1Bias, l1Quant, l0, table, throughGm, throughUb, in, out] =
        Plan<Reserved<L1, 64, 1>, Stages<L1, 2, Bytes, Bytes>, Stages<L1, 1, RowOf<int32_t, 64>>,
             Stages<L1ToFixpipe, 1, RowOf<uint64_t, 64>>, Stages<L0, 2, Bytes, Bytes>,
             Stages<BIAS, 1, RowOf<int32_t, 64>>, Stages<CubeToVector, 2, Sums>, Stages<CubeToUb, 2, Sums>,
             Stages<UbIn, 2, Sums>, Stages<UbOut, 2, Sums>>(workspace);

    for (auto [group, rows, columns] : MyGroupedTiles(4, Stacked(counts), Apart(counts), MakeShape(64, 64))) {
        if ASCEND_IS_AIC {
            auto sum = l0C.Produce(rows, columns);
            Gemm(sum, a(rows, _), ColumnMajor(x, n, n)(_, columns), table.Load(l1Bias.Load(c(group, columns))), l1, l0);
            sum.HandOver();
            Copy(throughGm.Produce(rows, columns), sum);
            Copy(throughUb.Produce(rows, columns), sum);
            Copy(a(rows, columns), sum, l1Quant.Load(RowMajor(quant, 1, n)(_, columns)));
        }
        if ASCEND_IS_AIV {
            in.Fill(throughGm.Consume(rows, columns));
            throughUb.Consume(rows, columns).Flat();
            out.Produce(in.Consume()).Store(c(MyPart(rows), columns));
        }
    }
    for (auto [rows, columns] : MyTiles(c, MakeShape(64, 64), fractile::SwizzledOrder{own.FirstId() + 2}, ThisCore())) {
        auto sum = l0C.Produce(rows, columns);
        for (auto [left, right] : StepsOfK(a(rows, _), a(_, columns), 64)) {
            auto [l1A, l1B] = l1.Load(left, right);
            Gemm(sum, l1A, l1B, l0);
        }
        sum.Store(c(rows, columns));
    }
}

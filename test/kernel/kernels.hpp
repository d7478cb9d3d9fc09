// Whole kernels on the layer, against plain loops. One source serves both chips, so this is compiled for each.
#pragma once

#include <fractile/quant.hpp>

#include "kernel/support.hpp"

namespace fractile::test {
namespace {

using namespace kernel;
using Te::DNExtLayoutPtn, Te::NDExtLayoutPtn, Te::NZLayoutPtn;

// Around the edges of a fractal, of a step and of a tile.
inline constexpr Sizes kRagged[] = {{1, 1, 1}, {1, 70, 33}, {37, 1, 9}, {16, 48, 64}, {65, 33, 129}, {79, 104, 72}};

template <class T>
using Product = Plan<Stages<L1, 3, TileOf<T, 64, 64>, TileOf<T, 64, 64>>,
                     Stages<L0, 2, TileOf<T, 64, 32>, TileOf<T, 32, 64>>, Stages<L0C, 2, TileOf<SumOf<T>, 64, 64>>>;

template <class T, class PatternOfA, class PatternOfB>
void CheckProducts()
{
    for (const Sizes size : kRagged) {
        const auto [m, n, k] = size;
        const auto layoutOfA = Te::MakeFrameLayout<PatternOfA, T>(m, k);
        const auto layoutOfB = Te::MakeFrameLayout<PatternOfB, T>(k, n);
        const Gm<T> a(Numbers<T>(layoutOfA.Size(), 1));
        const Gm<T> b(Numbers<T>(layoutOfB.Size(), 2));
        const Gm<SumOf<T>> c(m * n);
        RunClean(KernelKind::Cube, 3, [&] {
            const auto left = InGm<PatternOfA>(a.Data(), size.m, size.k);
            const auto right = InGm<PatternOfB>(b.Data(), size.k, size.n);
            const auto result = RowMajor(c.Data(), size.m, size.n);
            auto [l1, l0, l0C] = Product<T>();
            for (const auto [rows, columns] : MyTiles(result, MakeShape(64, 64), SwizzledOrder{2})) {
                const auto sum = l0C.Produce(rows, columns);
                Gemm(sum, left(rows, _), right(_, columns), l1, l0);
                sum.Store(result(rows, columns));
            }
        });
        CHECK(c.Values() == PlainProduct<SumOf<T>>(
                                size, [&](int64_t i, int64_t p) { return a[layoutOfA(Te::MakeCoord(i, p))]; },
                                [&](int64_t p, int64_t j) { return b[layoutOfB(Te::MakeCoord(p, j))]; }));
    }
}

TEST_CASE("products of ragged sizes, with and without each transpose")
{
    CheckProducts<half, NDExtLayoutPtn, NZLayoutPtn>();
    CheckProducts<int8_t, DNExtLayoutPtn, NDExtLayoutPtn>();
    CheckProducts<float, DNExtLayoutPtn, NDExtLayoutPtn>();
}

struct WithRelu {
    using TraitType = Te::CopyL0C2GMTrait;
    static constexpr TraitType value = {Te::RoundMode::DEFAULT, true, false};
};

TEST_CASE("a mixture of experts with a bias, a ReLU and a scale for each column")
{
    constexpr int64_t kExperts = 4, kTokens = 150, kN = 75, kK = 100;
    const Gm<int32_t> ends({70, 70, 71, kTokens});
    const Gm<int8_t> x(Numbers<int8_t>(kTokens * kK, 1));
    const Gm<int8_t> weights(Numbers<int8_t>(kExperts * kN * kK, 2));
    const Gm<int32_t> biases(Numbers<int32_t>(kExperts * kN, 3));
    const std::vector<float> scales = Numbers<float>(kExperts * kN, 4);
    const Gm<uint64_t> quant(PackQuant<half>(scales));
    const Gm<half> y(kTokens * kN);

    RunClean(KernelKind::Cube, 3, [&] {
        // [experts]
        using Bytes = TileOf<int8_t, 64, 64>;
        auto [l1, l1Bias, l1Quant, l0, table, l0C] =
            Plan<Stages<L1, 2, Bytes, Bytes>, Stages<L1, 1, RowOf<int32_t, 64>>,
                 Stages<L1ToFixpipe, 2, RowOf<uint64_t, 64>>, Stages<L0, 2, Bytes, Bytes>,
                 Stages<BIAS, 2, RowOf<int32_t, 64>>, Stages<L0C, 1, TileOf<int32_t, 64, 64>>>();
        for (const auto [expert, rows, columns] :
             MyGroupedTiles(kExperts, EndingAt(ends.Data()), kN, MakeShape(64, 64))) {
            const auto bias = table.Load(l1Bias.Load(RowMajor(biases.Data(), kExperts, kN)(expert, columns)));
            const auto sum = l0C.Produce(rows, columns);
            Gemm(sum, RowMajor(x.Data(), kTokens, kK)(rows, _),
                 ColumnMajor(weights.Data() + expert * kN * kK, kK, kN)(_, columns), bias, l1, l0);
            sum.Store<WithRelu>(RowMajor(y.Data(), kTokens, kN)(rows, columns),
                                l1Quant.Load(RowMajor(quant.Data(), kExperts, kN)(expert, columns)));
        }
        // [/experts]
    });

    int64_t wrong = 0;
    for (int64_t cell = 0, expert = 0; cell < kTokens * kN; ++cell) {
        while (cell / kN >= ends[expert]) {
            ++expert;
        }
        const int64_t column = expert * kN + cell % kN;
        int32_t sum = biases[column];
        for (int64_t p = 0; p < kK; ++p) {
            sum += x[cell / kN * kK + p] * weights[column * kK + p];
        }
        wrong += static_cast<float>(y[cell]) != static_cast<float>(std::max(sum, 0)) * scales[column];
    }
    CHECK(wrong == 0);
}

// C = 2 A x B, doubled on the vector cores.
template <class Where>
void CheckHandOverToVectorCores(KernelKind kind)
{
    using Sums = Stages<Where, 2, TileOf<float, 64, 64>>;
    for (const Sizes size : kRagged) {
        const Problem<half> p(size);
        const Gm<uint8_t> workspace(2 * Sums::kWorkspaceBytes + 1);
        RunClean(kind, 2, [&] {
            auto [l1, l0, l0C] = Product<half>();
            auto [sums, in, out] =
                Plan<Sums, Stages<UbIn, 1, TileOf<float, 64, 64>>, Stages<UbOut, 2, TileOf<float, 64, 64>>>(
                    workspace.Data());
            for (const auto [rows, columns] : MyTiles(p.C(), MakeShape(15, 32))) {
                if ASCEND_IS_AIC {
                    const auto sum = l0C.Produce(rows, columns);
                    Gemm(sum, p.A()(rows, _), p.B()(_, columns), l1, l0);
                    sum.Store(sums.Produce(rows, columns));
                    continue;
                }
                const auto mine = [](auto& from, auto& through, TilePlace place) {
                    if constexpr (std::is_same_v<Where, CubeToUb>) {
                        return from.Consume(place.rows, place.columns);
                    } else {
                        return through.Load(from.Consume(place.rows, place.columns));
                    }
                }(sums, in, {rows, columns});
                if (mine.Rows() > 0) {
                    const auto doubled = out.Produce(mine);
                    AscendC::Muls(doubled.Flat(), mine.Flat(), 2.0F, mine.FlatSize());
                    doubled.Store(p.C()(MyPart(rows), columns));
                }
            }
        });
        CHECK(p.c.Values() == p.Expected(2));
    }
}

} // namespace
} // namespace fractile::test

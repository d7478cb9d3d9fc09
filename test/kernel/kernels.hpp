// Whole kernels on the layer, against plain loops. One source serves both chips, so this is compiled for each.
#pragma once

#include <fractile/quant.hpp>

#include "kernel/support.hpp"

namespace fractile::test {
namespace {

using namespace kernel;
using Te::DNExtLayoutPtn, Te::NDExtLayoutPtn, Te::NZLayoutPtn;

// Around the edges of a fractal, of a step and of a tile.
constexpr Sizes kRagged[] = {{1, 1, 1}, {1, 70, 33}, {37, 1, 9}, {16, 48, 64}, {65, 33, 129}, {79, 104, 72}};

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

TEST_CASE("split-K, in which the cube core adds its part to C")
{
    const Problem<half> p({70, 50, 200});
    RunClean(KernelKind::Cube, 6, [&] {
        // [split]
        const Span depth = Part(p.k, 3, AscendC::GetBlockIdx() % 3, 16);
        auto [l1, l0, l0C] = Product<half>();
        AscendC::SetAtomicAdd<float>();
        for (const auto [rows, columns] :
             MyTiles(p.C(), MakeShape(64, 64), RowOrder{}, {AscendC::GetBlockIdx() / 3, 2})) {
            const auto sum = l0C.Produce(rows, columns);
            Gemm(sum, p.A()(rows, depth), p.B()(depth, columns), l1, l0);
            sum.Store(p.C()(rows, columns));
        }
        AscendC::SetAtomicNone();
        // [/split]
    });
    CHECK(p.c.Values() == p.Expected());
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
        std::vector<float> expected = p.Expected();
        for (float& value : expected) {
            value *= 2;
        }
        CHECK(p.c.Values() == expected);
    }
}

TEST_CASE("the cube core hands its sums to the vector cores")
{
    CheckHandOverToVectorCores<CubeToVector>(KernelKind::MixTwoVectors);
    CheckHandOverToVectorCores<CubeToVector>(KernelKind::MixOneVector);
#if __NPU_ARCH__ == 3510
    CheckHandOverToVectorCores<CubeToUb>(KernelKind::MixTwoVectors);
#endif
}

TEST_CASE("the vector cores hand an operand to the cube core")
{
    const Problem<half> p({77, 40, 150});
    using Lefts = Stages<VectorToCube, 2, TileOf<half, 64, 64>>;
    const Gm<uint8_t> workspace(2 * Lefts::kWorkspaceBytes);
    RunClean(KernelKind::MixTwoVectors, 2, [&] {
        Lefts lefts(workspace.Data());
        Stages<Link<UB, PIPE_MTE2, PIPE_MTE3>, 2, TileOf<half, 32, 64>> passing;
        auto [l1, l0, l0C] = Product<half>();
        for (const auto [rows, columns] : MyTiles(p.C(), MakeShape(64, 64))) {
            if ASCEND_IS_AIV {
                for (const Span step : Steps(p.k, 64)) {
                    Copy(lefts.Produce(rows, step), passing.Load(p.A()(MyPart(rows), step)));
                }
            } else {
                const auto sum = l0C.Produce(rows, columns);
                for (const Span step : Steps(p.k, 64)) {
                    Gemm(sum, lefts.Consume(rows, step), p.B()(step, columns), l1, l0);
                }
                sum.Store(p.C()(rows, columns));
            }
        }
    });
    CHECK(p.c.Values() == p.Expected());
}

TEST_CASE("Gemm and the operand patterns serve beside hand-written flags and addresses")
{
    using AscendC::HardEvent;
    const Problem<half> p({20, 40, 50});
    RunClean(KernelKind::Cube, 1, [&] {
        auto [own, l1] = Plan<Reserved<L1, 100, 1>, Stages<L1, 1, TileOf<half, 32, 64>, TileOf<half, 64, 48>>>();
        const auto [l1A, l1B] = l1.Load(p.A(), p.B());
        CHECK(l1A.Data() == Te::MakeMemPtr<L1, half>(own.FirstByte() + 128));
        const auto l0A = Te::MakeFrameTensor<OperandPattern<L0A>, half>(Te::MakeMemPtr<L0A, half>(0), p.m, p.k);
        const auto l0B =
            Te::MakeTensor(Te::MakeMemPtr<L0B, half>(0), Te::MakeFrameLayout<OperandPattern<L0B>>(p.k, p.n));
        const auto sum =
            MakeAccumulator(Te::MakeFrameTensor<OperandPattern<L0C>>(Te::MakeMemPtr<L0C, float>(0), p.m, p.n));
        Copy(l0A, l1A);
        Te::Copy(Te::MakeCopy(Te::CopyL12L0B{}), l0B, l1B.Tensor());
        AscendC::SetFlag<HardEvent::MTE1_M>(0);
        AscendC::WaitFlag<HardEvent::MTE1_M>(0);
        Gemm(sum, l0A, l0B);
        Gemm(sum.Tensor(), l0A, l0B); // a plain tensor is added to
        AscendC::SetFlag<HardEvent::M_FIX>(0);
        AscendC::WaitFlag<HardEvent::M_FIX>(0);
        Copy(p.C(), sum);
    });
    std::vector<float> expected = p.Expected();
    for (float& value : expected) {
        value *= 2;
    }
    CHECK(p.c.Values() == expected);
}

} // namespace
} // namespace fractile::test

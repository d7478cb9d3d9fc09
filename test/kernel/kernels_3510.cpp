// The kernels for architecture 3510, and those that need to run on one chip only.
#include "kernel/kernels.hpp"

namespace fractile::test {
namespace {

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

TEST_CASE("the cube core hands its sums to the vector cores in their UB")
{
    CheckHandOverToVectorCores<CubeToUb>(KernelKind::MixTwoVectors);
}

TEST_CASE("the vector cores write an operand into L1")
{
    const Problem<half> p({96, 40, 48});
    const auto frame = Te::MakeFrameLayout<NZLayoutPtn, half>(p.m, p.k);
    const Gm<half> fractals(p.m * p.k);
    for (int64_t cell = 0; cell < p.m * p.k; ++cell) {
        fractals[frame(Te::MakeCoord(cell / p.k, cell % p.k))] = p.a[cell];
    }
    RunClean(KernelKind::MixTwoVectors, 1, [&] {
        auto [lefts, l1B, l0, l0C, passing] =
            Plan<Stages<VectorToL1, 1, TileOf<half, 64, 64>>, Stages<L1, 1, TileOf<half, 64, 64>>,
                 Stages<L0, 2, TileOf<half, 64, 32>, TileOf<half, 32, 64>>, Stages<L0C, 1, TileOf<float, 64, 64>>,
                 Stages<Link<UB, PIPE_MTE2, PIPE_MTE3>, 2, TileOf<half, 32, 64>>>();
        for (const Span rows : Steps(p.m, 64)) {
            if ASCEND_IS_AIV {
                const auto a = InGm<NZLayoutPtn>(fractals.Data(), p.m, p.k);
                Copy(lefts.Produce(rows, p.k), passing.Load(a(MyPart(rows), _)));
            } else {
                const auto sum = l0C.Produce(rows, p.n);
                Gemm(sum, lefts.Consume(rows, p.k), l1B.Load(p.B()), l0);
                sum.Store(p.C()(rows, _));
            }
        }
    });
    CHECK(p.c.Values() == p.Expected());
}

} // namespace
} // namespace fractile::test

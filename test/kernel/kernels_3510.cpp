// The kernels for architecture 3510, and one over a path that only it has.
#include "kernel/kernels.hpp"

namespace fractile::test {
namespace {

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

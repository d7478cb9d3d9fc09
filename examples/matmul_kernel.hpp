// A double-buffered tile kernel for C = A x B of any size. matmul.asc runs it, and so do the benchmarks.
#pragma once

#include <fractile/kernel.hpp>

namespace example {

using namespace fractile::kernel;

// [kernel]
// L0C holds a tile of kM x kN. One copy from GM is kFetch deep, and one Mmad kStep. A and C are row-major.
template <class T, int64_t kM, int64_t kN, int64_t kFetch, int64_t kStep, class PatternOfB>
__global__ __cube__ void TileMatmul(__gm__ SumOf<T>* gmC, __gm__ T* gmA, __gm__ T* gmB, int64_t m, int64_t n, int64_t k)
{
    const auto a = RowMajor(gmA, m, k);
    const auto b = InGm<PatternOfB>(gmB, k, n);
    const auto c = RowMajor(gmC, m, n);

    Stages<L1, 2, TileOf<T, kM, kFetch>, TileOf<T, kFetch, kN>> l1;
    Stages<L0, 2, TileOf<T, kM, kStep>, TileOf<T, kStep, kN>> l0;
    Stages<L0C, 1, TileOf<SumOf<T>, kM, kN>> l0C;

    for (const auto [rows, columns] : MyTiles(c, MakeShape(kM, kN))) {
        const auto sum = l0C.Produce(rows, columns);
        for (const auto [left, right] : StepsOfK(a(rows, _), b(_, columns), kFetch)) {
            const auto [l1A, l1B] = l1.Load(left, right); // the slot is freed when the scope ends
            Gemm(sum, l1A, l1B, l0);
        }
        sum.Store(c(rows, columns));
    }
}
// [/kernel]

} // namespace example

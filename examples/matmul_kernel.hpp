// A double-buffered tile kernel for C = A x B of any size. matmul.asc runs it, and so do the benchmarks.
#pragma once

#include <cstdint>
#include <type_traits>

#include "kernel_basic_intf.h"
#include "tensor_api/tensor.h"

namespace example {

// [tiling]
struct Tiling {
    int64_t m, n, k;
    int64_t tileM, tileN; // the part of C that L0C holds
    int64_t fetchK;       // the depth of one copy from GM to L1, a multiple of stepK
    int64_t stepK;        // the depth of one Mmad

    constexpr int64_t TilesAcross() const { return (n + tileN - 1) / tileN; }
    constexpr int64_t Tiles() const { return (m + tileM - 1) / tileM * TilesAcross(); }
};
// [/tiling]

template <class T>
using SumOf = std::conditional_t<std::is_same_v<T, int8_t>, int32_t, float>;

// A matrix that starts `offset` elements into a buffer.
template <class Where, class Pattern, class T>
__aicore__ inline auto OnChip(int64_t offset, int64_t rows, int64_t columns)
{
    using namespace AscendC::Te;
    return MakeTensor(MakeMemPtr<Where, T>(0) + offset, MakeFrameLayout<Pattern, T>(rows, columns));
}

// A and C are row-major. L1, L0A and L0B each have two sides, so that one fills while the other is read; the number of
// a side is also its event id.
template <class T, bool ColumnMajorB = false>
__global__ __cube__ void TileMatmul(__gm__ SumOf<T>* c, __gm__ T* a, __gm__ T* b, Tiling t)
{
    using namespace AscendC::Te;
    using AscendC::HardEvent;
    using AscendC::SetFlag;
    using AscendC::WaitFlag;
    using AscendC::Std::min;
    using GmPatternB = std::conditional_t<ColumnMajorB, DNExtLayoutPtn, NDExtLayoutPtn>;
    using L1PatternB = std::conditional_t<ColumnMajorB, ZNLayoutPtn, NZLayoutPtn>;

    // [tensors]
    auto gmA = MakeTensor(MakeMemPtr<Location::GM>(a), MakeFrameLayout<NDExtLayoutPtn>(t.m, t.k));
    auto gmB = MakeTensor(MakeMemPtr<Location::GM>(b), MakeFrameLayout<GmPatternB>(t.k, t.n));
    auto gmC = MakeTensor(MakeMemPtr<Location::GM>(c), MakeFrameLayout<NDExtLayoutPtn>(t.m, t.n));
    // [/tensors]

    // Every buffer starts out free.
    for (int32_t side = 0; side < 2; ++side) {
        SetFlag<HardEvent::MTE1_MTE2>(side);
        SetFlag<HardEvent::M_MTE1>(side);
    }
    SetFlag<HardEvent::FIX_M>(0);

    int32_t l1Side = 0;
    int32_t l0Side = 0;
    for (int64_t tile = AscendC::GetBlockIdx(); tile < t.Tiles(); tile += AscendC::GetBlockNum()) {
        const int64_t row = tile / t.TilesAcross() * t.tileM;
        const int64_t column = tile % t.TilesAcross() * t.tileN;
        const int64_t m = min(t.tileM, t.m - row);
        const int64_t n = min(t.tileN, t.n - column);
        auto l0C = MakeTensor(MakeMemPtr<Location::L0C, SumOf<T>>(0), MakeFrameLayout<NZLayoutPtn>(m, n));

        WaitFlag<HardEvent::FIX_M>(0);
        for (int64_t start = 0; start < t.k; start += t.fetchK, l1Side ^= 1) {
            // [fetch]
            const int64_t depth = min(t.fetchK, t.k - start);
            const int64_t l1Start = l1Side * (t.tileM + t.tileN) * t.fetchK;
            auto l1A = OnChip<Location::L1, NZLayoutPtn, T>(l1Start, m, depth);
            auto l1B = OnChip<Location::L1, L1PatternB, T>(l1Start + t.tileM * t.fetchK, depth, n);

            WaitFlag<HardEvent::MTE1_MTE2>(l1Side);
            Copy(MakeCopy(CopyGM2L1{}), l1A, gmA.Slice(MakeCoord(row, start), MakeShape(m, depth)));
            Copy(MakeCopy(CopyGM2L1{}), l1B, gmB.Slice(MakeCoord(start, column), MakeShape(depth, n)));
            SetFlag<HardEvent::MTE2_MTE1>(l1Side);
            // [/fetch]

            WaitFlag<HardEvent::MTE2_MTE1>(l1Side);
            for (int64_t done = 0; done < depth; done += t.stepK, l0Side ^= 1) {
                // [step]
                const int64_t k = min(t.stepK, depth - done);
                auto l0A = OnChip<Location::L0A, NZLayoutPtn, T>(l0Side * t.tileM * t.stepK, m, k);
                auto l0B = OnChip<Location::L0B, ZNLayoutPtn, T>(l0Side * t.stepK * t.tileN, k, n);

                WaitFlag<HardEvent::M_MTE1>(l0Side);
                Copy(MakeCopy(CopyL12L0A{}), l0A, l1A.Slice(MakeCoord(0, done), MakeShape(m, k)));
                Copy(MakeCopy(CopyL12L0B{}), l0B, l1B.Slice(MakeCoord(done, 0), MakeShape(k, n)));
                SetFlag<HardEvent::MTE1_M>(l0Side);

                WaitFlag<HardEvent::MTE1_M>(l0Side);
                const bool first = start + done == 0;
                Mmad(MakeMmad(MmadOperation{}).with(MmadParams(m, n, k, 0, first)), l0C, l0A, l0B);
                SetFlag<HardEvent::M_MTE1>(l0Side);
                // [/step]
            }
            SetFlag<HardEvent::MTE1_MTE2>(l1Side);
        }

        // [store]
        SetFlag<HardEvent::M_FIX>(0);
        WaitFlag<HardEvent::M_FIX>(0);
        Copy(MakeCopy(CopyL0C2GM{}), gmC.Slice(MakeCoord(row, column), MakeShape(m, n)), l0C);
        SetFlag<HardEvent::FIX_M>(0);
        // [/store]
    }

    // No flag may be left set.
    for (int32_t side = 0; side < 2; ++side) {
        WaitFlag<HardEvent::MTE1_MTE2>(side);
        WaitFlag<HardEvent::M_MTE1>(side);
    }
    WaitFlag<HardEvent::FIX_M>(0);
}

} // namespace example

// C = A x B in MXFP4 or MXFP8: each run of 32 values along K shares a power-of-two scale.
// matmul_mx.asc runs this kernel, and so do the benchmarks.
#pragma once

#include <cstdint>

#include "kernel_basic_intf.h"
#include "tensor_api/tensor.h"

namespace example {

constexpr int64_t kScaleGroup = 32;

struct Tiling {
    int64_t m, n, k;
    int64_t tileM, tileN; // the part of C that L0C holds
    int64_t fetchK;       // the depth of one copy from GM to L1, a multiple of stepK
    int64_t stepK;        // the depth of one Mmad

    constexpr int64_t TilesAcross() const { return (n + tileN - 1) / tileN; }
    constexpr int64_t Tiles() const { return (m + tileM - 1) / tileM * TilesAcross(); }
};

// [trait]
struct ScaledProduct {
    using TraitType = AscendC::Te::MmadTrait;
    static constexpr TraitType value = TraitType(0, false, false, true, AscendC::Te::MmadType::MX);
};
// [/trait]

// A matrix that starts `offset` elements into a buffer.
template <class Where, class Pattern, class T>
__aicore__ inline auto OnChip(int64_t offset, int64_t rows, int64_t columns)
{
    using namespace AscendC::Te;
    return MakeTensor(MakeMemPtr<Where, T>(0) + offset, MakeFrameLayout<Pattern, T>(rows, columns));
}

// On the chip, scales lie in fractals of 16 lines by 2 groups.
template <class Where, class Pattern>
__aicore__ inline auto ScalesOnChip(uint64_t byteOffset, int64_t rows, int64_t columns)
{
    using namespace AscendC::Te;
    return MakeTensor(MakeMemPtr<Where, fp8_e8m0_t>(byteOffset),
                      MakeFrameLayout<Pattern, LayoutTraitScale>(rows, columns));
}

// A, its scales and C are row-major; B and its scales are column-major. K and the depths of the tiling are multiples
// of 64. A mutex guards each side of each double buffer.
template <class T>
__global__ __cube__ void ScaledMatmul(__gm__ float* c, __gm__ T* a, __gm__ T* b, __gm__ fp8_e8m0_t* aScales,
                                      __gm__ fp8_e8m0_t* bScales, Tiling t)
{
    using namespace AscendC::Te;
    using AscendC::Mutex;
    using AscendC::Std::min;
    constexpr uint8_t kL1Mutex = 0;
    constexpr uint8_t kL0Mutex = 2;
    constexpr uint8_t kL0CMutex = 4;
    constexpr int64_t kPerByte = IsB4Type<T> ? 2 : 1;

    const int64_t groups = t.k / kScaleGroup;
    auto gmA = MakeTensor(MakeMemPtr<Location::GM>(a), MakeFrameLayout<NDExtLayoutPtn>(t.m, t.k));
    auto gmB = MakeTensor(MakeMemPtr<Location::GM>(b), MakeFrameLayout<DNExtLayoutPtn>(t.k, t.n));
    auto gmC = MakeTensor(MakeMemPtr<Location::GM>(c), MakeFrameLayout<NDExtLayoutPtn>(t.m, t.n));
    auto gmAScales = MakeTensor(MakeMemPtr<Location::GM>(aScales), MakeFrameLayout<ScaleANDLayoutPtn>(t.m, groups));
    auto gmBScales = MakeTensor(MakeMemPtr<Location::GM>(bScales), MakeFrameLayout<ScaleBDNLayoutPtn>(groups, t.n));

    // In L1 the scales of both sides follow the values of both.
    const int64_t sideElements = (t.tileM + t.tileN) * t.fetchK;
    const int64_t firstScale = 2 * sideElements / kPerByte;

    uint8_t l1Side = 0;
    uint8_t l0Side = 0;
    for (int64_t tile = AscendC::GetBlockIdx(); tile < t.Tiles(); tile += AscendC::GetBlockNum()) {
        const int64_t row = tile / t.TilesAcross() * t.tileM;
        const int64_t column = tile % t.TilesAcross() * t.tileN;
        const int64_t m = min(t.tileM, t.m - row);
        const int64_t n = min(t.tileN, t.n - column);
        auto l0C = MakeTensor(MakeMemPtr<Location::L0C, float>(0), MakeFrameLayout<NZLayoutPtn>(m, n));

        Mutex::Lock<PIPE_M>(kL0CMutex);
        for (int64_t start = 0; start < t.k; start += t.fetchK, l1Side ^= 1) {
            const int64_t depth = min(t.fetchK, t.k - start);
            const int64_t aStart = l1Side * sideElements;
            const int64_t bStart = aStart + t.tileM * t.fetchK;
            const int64_t firstGroup = start / kScaleGroup;
            const int64_t fetched = depth / kScaleGroup;
            auto l1A = OnChip<Location::L1, NZLayoutPtn, T>(aStart, m, depth);
            auto l1B = OnChip<Location::L1, ZNLayoutPtn, T>(bStart, depth, n);
            auto l1AScales = ScalesOnChip<Location::L1, ZZLayoutPtn>(firstScale + aStart / kScaleGroup, m, fetched);
            auto l1BScales = ScalesOnChip<Location::L1, NNLayoutPtn>(firstScale + bStart / kScaleGroup, fetched, n);

            const auto fetch = MakeCopy(CopyGM2L1{});
            Mutex::Lock<PIPE_MTE2>(kL1Mutex + l1Side);
            Copy(fetch, l1A, gmA.Slice(MakeCoord(row, start), MakeShape(m, depth)));
            Copy(fetch, l1B, gmB.Slice(MakeCoord(start, column), MakeShape(depth, n)));
            Copy(fetch, l1AScales, gmAScales.Slice(MakeCoord(row, firstGroup), MakeShape(m, fetched)));
            Copy(fetch, l1BScales, gmBScales.Slice(MakeCoord(firstGroup, column), MakeShape(fetched, n)));
            Mutex::Unlock<PIPE_MTE2>(kL1Mutex + l1Side);

            Mutex::Lock<PIPE_MTE1>(kL1Mutex + l1Side);
            for (int64_t done = 0; done < depth; done += t.stepK, l0Side ^= 1) {
                const int64_t k = min(t.stepK, depth - done);
                const int64_t group = done / kScaleGroup;
                const int64_t loaded = k / kScaleGroup;

                // [scales]
                // Mmad takes no scales: it finds them at a sixteenth of each operand's byte address.
                const int64_t aOffset = l0Side * t.tileM * t.stepK;
                const int64_t bOffset = l0Side * t.stepK * t.tileN;
                auto l0A = OnChip<Location::L0A, NZLayoutPtn, T>(aOffset, m, k);
                auto l0B = OnChip<Location::L0B, ZNLayoutPtn, T>(bOffset, k, n);
                auto l0AScales = ScalesOnChip<Location::L0ScaleA, ZZLayoutPtn>(aOffset / kPerByte / 16, m, loaded);
                auto l0BScales = ScalesOnChip<Location::L0ScaleB, NNLayoutPtn>(bOffset / kPerByte / 16, loaded, n);
                // [/scales]

                Mutex::Lock<PIPE_MTE1>(kL0Mutex + l0Side);
                Copy(MakeCopy(CopyL12L0A{}), l0A, l1A.Slice(MakeCoord(0, done), MakeShape(m, k)));
                Copy(MakeCopy(CopyL12L0B{}), l0B, l1B.Slice(MakeCoord(done, 0), MakeShape(k, n)));
                Copy(MakeCopy(CopyL12L0ScaleA{}), l0AScales,
                     l1AScales.Slice(MakeCoord(0, group), MakeShape(m, loaded)));
                Copy(MakeCopy(CopyL12L0ScaleB{}), l0BScales,
                     l1BScales.Slice(MakeCoord(group, 0), MakeShape(loaded, n)));
                Mutex::Unlock<PIPE_MTE1>(kL0Mutex + l0Side);

                Mutex::Lock<PIPE_M>(kL0Mutex + l0Side);
                const bool first = start + done == 0;
                Mmad(MakeMmad(MmadOperation{}, ScaledProduct{}).with(MmadParams(m, n, k, 0, first)), l0C, l0A, l0B);
                Mutex::Unlock<PIPE_M>(kL0Mutex + l0Side);
            }
            Mutex::Unlock<PIPE_MTE1>(kL1Mutex + l1Side);
        }
        Mutex::Unlock<PIPE_M>(kL0CMutex);

        Mutex::Lock<PIPE_FIX>(kL0CMutex);
        Copy(MakeCopy(CopyL0C2GM{}), gmC.Slice(MakeCoord(row, column), MakeShape(m, n)), l0C);
        Mutex::Unlock<PIPE_FIX>(kL0CMutex);
    }
}

} // namespace example

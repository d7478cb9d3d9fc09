// C = A x B for row-major matrices that fit on the chip whole. It names every location, so it is also plain C++.
#pragma once

#include "tensor_api/tensor.h"

#include "../order.hpp"

constexpr int kLargestSide = 128;

__aicore__ inline void TileMatmul(__gm__ float* c, __gm__ half* a, __gm__ half* b, uint16_t m, uint16_t n, uint16_t k)
{
    using namespace AscendC::Te;
    using AscendC::HardEvent;
    using example::Order;
    constexpr uint32_t kTileBytes = kLargestSide * kLargestSide * sizeof(half);

    auto gmA = MakeTensor(MakeMemPtr<Location::GM>(a), MakeFrameLayout<NDExtLayoutPtn>(m, k));
    auto gmB = MakeTensor(MakeMemPtr<Location::GM>(b), MakeFrameLayout<NDExtLayoutPtn>(k, n));
    auto gmC = MakeTensor(MakeMemPtr<Location::GM>(c), MakeFrameLayout<NDExtLayoutPtn>(m, n));
    auto l1A = MakeTensor(MakeMemPtr<Location::L1, half>(0), MakeFrameLayout<NZLayoutPtn, half>(m, k));
    auto l1B = MakeTensor(MakeMemPtr<Location::L1, half>(kTileBytes), MakeFrameLayout<NZLayoutPtn, half>(k, n));
    auto l0A = MakeTensor(MakeMemPtr<Location::L0A, half>(0), MakeFrameLayout<NZLayoutPtn, half>(m, k));
    auto l0B = MakeTensor(MakeMemPtr<Location::L0B, half>(0), MakeFrameLayout<ZNLayoutPtn, half>(k, n));
    auto l0C = MakeTensor(MakeMemPtr<Location::L0C, float>(0), MakeFrameLayout<NZLayoutPtn>(m, n));

    Copy(MakeCopy(CopyGM2L1{}), l1A, gmA);
    Copy(MakeCopy(CopyGM2L1{}), l1B, gmB);
    Order<HardEvent::MTE2_MTE1>();
    Copy(MakeCopy(CopyL12L0A{}), l0A, l1A);
    Copy(MakeCopy(CopyL12L0B{}), l0B, l1B);
    Order<HardEvent::MTE1_M>();
    Mmad(MakeMmad(MmadOperation{}).with(MmadParams{m, n, k, 0, true}), l0C, l0A, l0B);
    Order<HardEvent::M_FIX>();
    Copy(MakeCopy(CopyL0C2GM{}), gmC, l0C);
}

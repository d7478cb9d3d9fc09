// Kernels in a header, for dialect.asc. Each core adds to its own cell, so the cells tell which cores ran.
#pragma once

#include <fractile/ops/indices.hpp>

constexpr int kCubeCell = 0;
constexpr int kVectorCell = 8;

__aicore__ inline void Mark(__gm__ int* cells, int amount)
{
    if ASCEND_IS_AIC {
        cells[kCubeCell + AscendC::GetBlockIdx()] += amount;
    }
    if constexpr (g_coreType == AscendC::AIV) {
        cells[kVectorCell + AscendC::GetBlockIdx()] += amount;
    }
}

namespace outer::inner {

template <class T>
struct Box {
    static constexpr int kAmount = sizeof(T);
};

template <class Boxed, int Factor = 1>
__cube__ __global__ __aicore__ void Templated(__gm__ int* cells)
{
    Mark(cells, Boxed::kAmount * Factor);
}

template <>
__global__ __vector__ void Templated<void>(__gm__ int* cells)
{
    Mark(cells, 100);
}

template __global__ __cube__ void Templated<Box<char>>(__gm__ int* cells);

template <>
struct outer::inner::Box<void> {
    static constexpr int kAmount = 7;
};

} // namespace outer::inner

extern "C" __global__ __vector__ void DeclaredFirst(GM_ADDR cells, int amount = 3);

#define LAUNCH(kernel, blocks, ...) kernel<<<blocks, nullptr, nullptr>>>(__VA_ARGS__)

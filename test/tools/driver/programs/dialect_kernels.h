// Kernels in a header, for dialect.asc.
#pragma once

#include "cells.h"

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

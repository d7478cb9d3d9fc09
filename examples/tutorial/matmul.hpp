// What the tutorial's kernels share: matrices in each memory, and a host side that checks the product.
#pragma once

#include "kernel_basic_intf.h"
#include "tensor_api/tensor.h"

#include "../host.hpp"

namespace tutorial {

using namespace AscendC::Te;

// [matrices]
template <class T>
__aicore__ inline auto RowMajor(__gm__ T* start, int64_t rows, int64_t columns)
{
    return MakeTensor(MakeMemPtr<Location::GM>(start), MakeFrameLayout<NDExtLayoutPtn>(rows, columns));
}

// Fractals of 16 x 16 elements, from a byte offset into one of the core's buffers.
template <class Buffer, class Pattern, class T = half>
__aicore__ inline auto Fractals(int64_t byteOffset, int64_t rows, int64_t columns)
{
    return MakeTensor(MakeMemPtr<Buffer, T>(byteOffset), MakeFrameLayout<Pattern>(rows, columns));
}
// [/matrices]

// [hand-over]
// `Event` names two pipes, as MTE2_MTE1 does. Later work on the second waits for all earlier work on the first.
template <AscendC::HardEvent Event>
__aicore__ inline void HandOver(int32_t id = 0)
{
    AscendC::SetFlag<Event>(id);
    AscendC::WaitFlag<Event>(id);
}
// [/hand-over]

// Calls launch(stream, c, a, b) with random matrices, and compares c with a plain loop. Returns the exit status.
template <class Launch>
int CheckProduct(example::Sizes sizes, const Launch& launch)
{
    using namespace example;
    const auto [m, n, k] = sizes;
    const std::vector<half> a = Random<half>(m * k, -4, 4, 1);
    const std::vector<half> b = Random<half>(k * n, -4, 4, 2);

    const Device device;
    const Buffer<half> gmA(a);
    const Buffer<half> gmB(b);
    const Buffer<float> gmC(m * n);
    launch(device.Stream(), gmC.Data(), gmA.Data(), gmB.Data());
    device.Synchronize();
    return Verdict(Matches(gmC.Download(), Product(a, b, m, n, k)));
}

} // namespace tutorial

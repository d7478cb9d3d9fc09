// Tensors for the files of mistakes. Nothing here runs.
#pragma once

#include <tensor_api/tensor.h>

using namespace AscendC::Te;

template <class Where, class Pattern, class Element = half, class C0 = Element, class... Extents>
auto TensorOf(Extents... extents)
{
    return MakeTensor(MakeMemPtr<Where, Element>(0), MakeFrameLayout<Pattern, C0>(extents...));
}

template <class Where, class Pattern, class Element = half, class C0 = Element>
auto Matrix()
{
    return TensorOf<Where, Pattern, Element, C0>(64, 64);
}

template <class Where, class Pattern>
auto Scales()
{
    return Matrix<Where, Pattern, fp8_e8m0_t, _2>();
}

template <class Where, class Pattern, class Element = half>
auto Batch()
{
    return TensorOf<Where, Pattern, Element>(2, 64, 64);
}

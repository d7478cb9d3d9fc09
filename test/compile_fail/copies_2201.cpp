// Copies that exist on 3510 only.
// flags: -D__NPU_ARCH__=2201
#include "tensors.hpp"

using namespace Location;

void Routes()
{
    // error: Copy with CopyL12L0A: dst must be NZ on 3510, and ZZ on 2201
    Copy(MakeCopy(CopyL12L0A{}), Matrix<L0A, NZLayoutPtn>(), Matrix<L1, NZLayoutPtn>());
    // error: Copy with CopyL12L0ScaleA: the path from L1 to L0ScaleA exists on 3510 only
    Copy(MakeCopy(CopyL12L0ScaleA{}), Scales<L0ScaleA, ZZLayoutPtn>(), Scales<L1, ZZLayoutPtn>());
    // error: Copy with CopyL12L0ScaleB: the path from L1 to L0ScaleB exists on 3510 only
    Copy(MakeCopy(CopyL12L0ScaleB{}), Scales<L0ScaleB, NNLayoutPtn>(), Scales<L1, NNLayoutPtn>());
    // error: Copy with CopyL12UB: the path from L1 to UB exists on 3510 only
    Copy(MakeCopy(CopyL12UB{}), Matrix<UB, NZLayoutPtn>(), Matrix<L1, NZLayoutPtn>());
    // error: Copy with CopyUB2L1: the path from UB to L1 exists on 3510 only
    Copy(MakeCopy(CopyUB2L1{}), Matrix<L1, NZLayoutPtn>(), Matrix<UB, NZLayoutPtn>());
}

void Types()
{
    // error: Copy with CopyGM2L1: the target lacks the element type of src
    // error: exist on 3510 only
    Copy(MakeCopy(CopyGM2L1{}), Matrix<L1, NZLayoutPtn, fp8_e4m3fn_t>(), Matrix<GM, NDLayoutPtn, fp8_e4m3fn_t>());
    // error: Copy with CopyGM2L1: the target lacks the element type of src
    // error: exist on 3510 only
    Copy(MakeCopy(CopyGM2L1{}), Scales<L1, ZZLayoutPtn>(), Scales<GM, ScaleANDLayoutPtn>());
    // error: Copy with CopyL12L0B: the target lacks the element type of src
    // error: exist on 3510 only
    Copy(MakeCopy(CopyL12L0B{}), Matrix<L0B, ZNLayoutPtn, fp4x2_e2m1_t>(), Matrix<L1, ZNLayoutPtn, fp4x2_e2m1_t>());
    // error: Copy with CopyGM2UB: the target lacks the element type of src
    // error: exist on 3510 only
    Copy(MakeCopy(CopyGM2UB{}), Matrix<UB, NDExtLayoutPtn, hifloat8_t>(), Matrix<GM, NDExtLayoutPtn, hifloat8_t>());
}

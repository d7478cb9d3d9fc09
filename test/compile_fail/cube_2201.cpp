// What 2201 lacks of Mmad and of the copies out of L0C. Each error names the architecture that has it.
// flags: -D__NPU_ARCH__=2201
#include "cube.hpp"

void Mistakes()
{
    // error: must have ZZLayoutPtn
    // error: NZLayoutPtn is for 3510 only
    Mmad(kMultiply, Sums(), Left(), Right());
    // error: fp8, hifloat8_t and fp4 inputs exist on 3510 only
    Mmad(kMultiply, Sums(), Left<fp8_e5m2_t, ZZLayoutPtn>(), Right<fp8_e5m2_t>());
    // error: MmadType::MX exists on 3510 only
    Mmad(kMultiplyMx, Sums(), Left<fp4x2_e2m1_t, ZZLayoutPtn>(), Right<fp4x2_e2m1_t>());
    // error: int4b_t inputs take no bias
    Mmad(kMultiply, Sums<int32_t>(), Left<int4b_t, ZZLayoutPtn>(), Right<int4b_t>(),
         Matrix<BIAS, NDLayoutPtn, int32_t>());

    // error: the route from L0C to UB exists on 3510 only
    Copy(kToUb, Matrix<UB, NDLayoutPtn, float>(), Sums());
    // error: CopyL0C2L1: a float or int32_t dst exists on 3510 only
    Copy(kToL1, Matrix<L1, NZLayoutPtn, float>(), Sums());
    // error: a DN, DNExt or NCHW dst exists on 3510 only
    Copy(kToGm, InGm<float, DNLayoutPtn>(), Sums());
    // error: this quant mode exists on 3510 only
    Copy(kToGm, InGm<half>(), Sums(), kScale);
    // error: this quant mode exists on 3510 only
    Copy(kToGm, InGm<bfloat16_t>(), Sums<int32_t>(), QuantRows());
}

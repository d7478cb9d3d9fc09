// An architecture of the table that runs no kernels.
// flags: -D__NPU_ARCH__=3002
#include "cube.hpp"

void Mistakes()
{
    // error: Mmad: the Tensor API has it on 2201 and 3510 only
    Mmad(kMultiply, Sums(), Left<half, ZZLayoutPtn>(), Right());
    // error: the Tensor API has this route on 2201 and 3510 only
    Copy(kToGm, InGm(), Sums());
}

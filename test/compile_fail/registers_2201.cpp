// However many registers a kernel for 2201 declares, it gets one error.
// flags: -D__NPU_ARCH__=2201
#include <fractile/numeric.hpp>
#include <fractile/registers.hpp>

void Mistakes()
{
    // error: this architecture has no vector registers
    const AscendC::Reg::RegTensor<float> first;
    const vector_half second;
}

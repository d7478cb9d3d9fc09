// Types and configs that the mathematical calls refuse.
// flags: -D__NPU_ARCH__=3510
#include <fractile/highlevel.hpp>
#include <fractile/numeric/types.hpp>

#include "classic_tensors.hpp"

using namespace AscendC;

constexpr FmodConfig kTooManyRounds = {FmodAlgo::ITERATION_COMPENSATION, 12};

void Refused()
{
    // error: this high-level call takes half or float
    Sin(Local<bfloat16_t>(), Local<bfloat16_t>());

    // error: bfloat16_t needs DOUBLE_FLOAT_TECH
    Power(Local<bfloat16_t>(), Local<bfloat16_t>(), Local<bfloat16_t>());

    // error: an iterationNum of 1 to 11
    Fmod<float, false, kTooManyRounds>(Local<float>(), Local<float>(), Local<float>());

    // error: a logical call: dst must be a LocalTensor<bool>
    LogicalNot(Local<half>(), Local<half>(), 8);

    // error: each source tensor must have the element type of dst
    Clamp(Local<float>(), Local<float>(), Local<half>(), 1, 8);

    // error: one source must be a LocalTensor
    LogicalAnds(Local<bool>(), 1, 2, 8);

    // error: PhiloxRandom takes 7 or 10 rounds
    PhiloxRandom<8>(Local<float>(), {0, 0}, {0, 0, 0, 0}, 8);
}

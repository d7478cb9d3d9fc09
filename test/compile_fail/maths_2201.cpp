// What the mathematical calls lack on 2201.
// flags: -D__NPU_ARCH__=2201
#include <fractile/highlevel.hpp>

#include "classic_tensors.hpp"

using namespace AscendC;

constexpr SinConfig kWholeRange = {SinAlgo::RADIAN_REDUCTION};

void Lacking()
{
    // error: only 3510 has this high-level call
    Hypot(Local<float>(), Local<float>(), Local<float>());

    // error: only 3510 has a choice of algorithm
    Sin<float, false, kWholeRange>(Local<float>(), Local<float>());

    // error: Power takes half, float or int32_t
    Power(Local<int16_t>(), Local<int16_t>(), 2);
}

// What the norms and quantisers lack on 2201.
// flags: -D__NPU_ARCH__=2201
#include <fractile/highlevel.hpp>
#include <fractile/numeric/types.hpp>

#include "classic_tensors.hpp"

using namespace AscendC;

constexpr QuantizeConfig kByTensor = {QuantizePolicy::PER_TENSOR, false};
constexpr WelfordFinalizeConfig kCorrected = {true};

void Lacking()
{
    AscendAntiQuant<int4b_t, half, false>(Local<half>(), Local<int4b_t>(), half(1), half(2), 64);

    // error: only 3510 has Quantize
    Quantize<kByTensor>(Local<int8_t>(), Local<float>(), 1.0F, 0, {1, 32});

    // error: 3510 also takes bfloat16_t
    AscendQuant(Local<int8_t>(), Local<bfloat16_t>(), 1.0F, 0.0F);

    // error: on 2201 isCorrection must be false
    WelfordFinalize<false, kCorrected>(Local<float>(), Local<float>(), Local<float>(), Local<float>(), {});
}

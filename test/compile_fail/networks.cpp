// The types and configs that the softmaxes, norms and quantisers refuse.
#include <fractile/highlevel.hpp>
#include <fractile/numeric/types.hpp>

#include "classic_tensors.hpp"

using namespace AscendC;

constexpr QuantizeConfig kByToken = {QuantizePolicy::PER_TOKEN, false};
constexpr DequantizeConfig kWithOffset = {DequantizePolicy::PER_TOKEN, true};

void Mistakes()
{
    // error: a softmax call: the type must be half or float
    SoftMax(Local<bfloat16_t>(), Local<bfloat16_t>(), SoftMaxTiling());

    // error: RmsNorm: the type must be half or float
    RmsNorm(Local<int32_t>(), Local<int32_t>(), Local<int32_t>(), 1, RmsNormTiling());

    // error: the scale must be a number for PER_TENSOR, and otherwise a LocalTensor
    Quantize<kByToken>(Local<int8_t>(), Local<float>(), 1.0F, 0, {1, 32});

    // error: or for PER_GROUP a 4-bit float
    Quantize<kByToken>(Local<fp4x2_e2m1_t>(), Local<half>(), Local<half>(), 0, {1, 64});

    // error: hasOffset must be false
    Dequantize<kWithOffset>(Local<float>(), Local<int32_t>(), Local<float>(), 0, {1, 8});

    // error: dst of half and the scale a tensor of uint64_t
    AscendDequant(Local<half>(), Local<int32_t>(), 1.0F, {1, 8, 8});
}

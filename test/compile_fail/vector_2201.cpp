// What the vector calls lack on 2201.
// flags: -D__NPU_ARCH__=2201
#include <fractile/basic_api.hpp>

#include "classic_tensors.hpp"

using namespace AscendC;

constexpr ExpConfig kKeepsSubnormals = {ExpAlgo::PRECISION_1ULP_FTZ_FALSE};

void Lacking()
{
    // error: Add: on 2201 the type must be one of (int16_t, half, int32_t, float)
    Add(Local<bfloat16_t>(), Local<bfloat16_t>(), Local<bfloat16_t>(), 8);

    // error: And: on 2201 the type must be one of (int16_t, uint16_t)
    And(Local<int32_t>(), Local<int32_t>(), Local<int32_t>(), 8, 1, {});

    // error: Cast: on 2201 float converts only to
    Cast(Local<int8_t>(), Local<float>(), RoundMode::CAST_RINT, 8);

    // error: this architecture does not have this vector call
    Subs(Local<float>(), Local<float>(), 1.0F, 8);

    // error: on 2201 the tensor comes first, and the scalar is a number
    Adds(Local<float>(), 1.0F, Local<float>(), 8);

    // error: only 3510 has a choice of algorithm
    Exp<float, kKeepsSubnormals>(Local<float>(), Local<float>(), 8);

    // error: Duplicate: on 2201 the value is a number
    Duplicate(Local<float>(), Local<float>(), 8);

    // error: Copy: on 2201 it takes a mask and repeats
    Copy(Local<float>(), Local<float>(), 8);
}

void AcrossLanes(float value, float index)
{
    GetReduceRepeatMaxMinSpr(value, index);
    BilinearInterpolation(Local<half>(), Local<half>(), Local<uint32_t>(), Local<half>(), 128, 2, false, 1, 128, 2, {});

    // error: GetReduceMaxMinCount: only 2002 has it with one argument
    GetReduceMaxMinCount(value);

    // error: ReduceSum: on 2201 the type must be one of (half, float)
    ReduceSum(Local<int32_t>(), Local<int32_t>(), Local<int32_t>(), 8);

    // error: this architecture does not have this vector call
    Scatter(Local<float>(), Local<float>(), Local<uint32_t>(), 0, 8);

    // error: RpSort16: neither 2201 nor 3510 has this call; use Sort32
    RpSort16(Local<half>(), Local<half>(), 1);
}

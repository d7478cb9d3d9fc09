// Mistakes with the elementwise vector calls on tensors, on 3510.
#include <fractile/basic_api.hpp>

#include "classic_tensors.hpp"

using namespace AscendC;

void Types()
{
    // error: Exp: on 3510 the type must be one of (half, float)
    Exp(Local<int32_t>(), Local<int32_t>(), 8);

    // error: Add: with a mask and repeats, the type must be one of
    Add(Local<int8_t>(), Local<int8_t>(), Local<int8_t>(), 8, 1, {});

    // error: this vector call takes a count, and no mask or repeats
    Neg(Local<float>(), Local<float>(), 8, 1, {});

    // error: Cast: on 3510 float converts only to
    Cast(Local<int8_t>(), Local<float>(), RoundMode::CAST_RINT, 8);

    // error: ShiftLeft: src1 must hold signed integers as wide as the elements of src0
    ShiftLeft(Local<int32_t>(), Local<int32_t>(), Local<int16_t>(), 8);

    // error: Truncate: the mode must be CAST_RINT
    Truncate<float, RoundMode::CAST_ODD>(Local<float>(), Local<float>(), 8);
}

void Operands()
{
    // error: a vector call with a scalar: one source must be a LocalTensor
    Adds(Local<float>(), 1.0F, 2.0F, 8);

    // error: a vector call with a scalar: the sources must have one element type
    Subs(Local<float>(), Local<float>(), Local<half>(), 8);

    // error: Compare, Compares: dst takes a bit for each element
    Compare(Local<uint16_t>(), Local<float>(), Local<float>(), CMPMODE::LT, 64);

    // error: Select: selMask must hold unsigned integers
    Select(Local<float>(), Local<float>(), Local<float>(), 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
}

void AcrossLanes(uint64_t kept)
{
    ReduceRepeat<ReduceType::SUM>(Local<int32_t>(), Local<int16_t>(), 128, 1, 1, 1, 8);
    ReduceMax(Local<int64_t>(), Local<int64_t>(), Local<int64_t>(), 8);

    // error: ReduceMax: with a mask and repeats, the type must be one of
    ReduceMax(Local<int64_t>(), Local<int64_t>(), Local<int64_t>(), 8, 1, 8);

    // error: ReducePairElem: reduceType must be ReduceType::SUM
    ReducePairElem<ReduceType::MAX>(Local<float>(), Local<float>(), 64, 1, 1, 1, 8);

    // error: GatherMask: src1Pattern must hold unsigned integers as wide as the elements
    GatherMask(Local<float>(), Local<float>(), Local<uint8_t>(), true, 8, {1, 1, 8, 0}, kept);
}

// The table's refusals on 3510, which every vector call shares.
#include <fractile/vector/table/require.hpp>

using namespace fractile::vector;

void Mistakes()
{
    static_assert(Require<Op::Add, Form::Count, int64_t>() && Require<Op::Cast, Form::Registers, half, int4x2_t>());

    // error: Exp: on 3510 the type must be one of (half, float)
    Require<Op::Exp, Form::Count, bfloat16_t>();

    // error: Relu: with a mask and repeats, the type must be one of (half, int32_t, float)
    Require<Op::Relu, Form::Repeats, int64_t>();

    // error: MulDstAdd: the registers' type must be one of (half, bfloat16_t, float)
    Require<Op::FusedMulAdd, Form::Registers, int32_t>();

    // error: MulsCast: the registers' type must be one of (FromTo<float, half>)
    Require<Op::MulsCast, Form::Registers, float, half>();

    // error: this vector call takes a count, and no mask or repeats
    Require<Op::Neg, Form::Repeats, float>();

    // error: Cast: a register of int8_t converts only to (int16_t, half, int32_t)
    Require<Op::Cast, Form::Registers, float, int8_t>();
}

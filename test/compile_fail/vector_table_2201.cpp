// The table's refusals on 2201.
// flags: -D__NPU_ARCH__=2201
#include <fractile/ops/modes.hpp>
#include <fractile/vector/table/require.hpp>

using namespace fractile::vector;

void Mistakes()
{
    // error: Add: on 2201 the type must be one of (int16_t, half, int32_t, float)
    Require<Op::Add, Form::Count, bfloat16_t>();

    // error: this architecture does not have this vector call
    Require<Op::Prelu, Form::Count, float>();

    // error: Cast: on 2201 float converts only to (int16_t, half, bfloat16_t, int32_t, float, int64_t)
    Require<Op::Cast, Form::Count, int8_t, float>();

    // error: this architecture converts the source's type to nothing
    Require<Op::Cast, Form::Count, float, uint16_t>();

    // error: ResetCtrlSpr: only 3510 has it
    AscendC::ResetCtrlSpr<48, 48>();
}

// Forms of the C API that 3510 lacks, and types that a call does not take.
#include <fractile/c_api.hpp>

void Mistakes(float* floats, half* halves, int8_t* bytes, int64_t* longs)
{
    // error: asc_add: this form exists on 2201 only
    asc_add(floats, floats, floats, 64);

    // error: asc_copy_gm2l1_sync: this form exists on 2201 only
    asc_copy_gm2l1_sync(floats, floats, 64);

    // error: asc_lock: this form exists on 3510 only
    asc_lock<2201>(PIPE_V, 0);

    // error: asc_exp: the element type must be one of half, float
    asc_exp<2201>(bytes, bytes, 64);

    // error: asc_lt: the sources must hold half or float
    asc_lt<2201>(static_cast<uint8_t*>(nullptr), bytes, bytes, 1, 1, 1, 1, 8, 8, 8);

    // error: asc_copy_gm2ub_align: the element type must be one of int8_t, uint8_t
    asc_copy_gm2ub_align(longs, longs, 64);

    // error: asc_mmad: int8_t matrices sum into int32_t
    asc_mmad(floats, bytes, bytes, 16, 32, 16, 0, false, false, true);

    // error: asc_fill_l1: dst must hold numbers of 16 or 32 bits, and value must be a half
    asc_fill_l1(halves, 1.0F, {});
}

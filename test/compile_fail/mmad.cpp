// Calls of Mmad that must not compile on 3510.
#include "cube.hpp"

void Mistakes()
{
    // error: the call must be Mmad(atom.with(MmadParams), dst, fm, filter[, bias])
    Mmad(MakeMmad(MmadOperation{}), Sums(), Left(), Right());
    // error: the call must be Mmad(atom.with(MmadParams), dst, fm, filter[, bias])
    Mmad(kMultiply, Sums(), Left());
    // error: the holder's TraitType must be MmadTrait
    Mmad(MakeMmad(MmadOperation{}, CopyL0C2GMTraitDefault{}).with({}), Sums(), Left(), Right());
    // error: MakeMmad: the operation must be MmadOperation
    Mmad(MakeMmad(CopyL0C2GM{}).with({}), Sums(), Left(), Right());
    // error: a holder after it must have a TraitType
    Mmad(MakeMmad(MmadOperation{}, DEFAULT_MMAD_TRAIT).with({}), Sums(), Left(), Right());

    // error: dst (C) must be a tensor in Location::L0C
    Mmad(kMultiply, Left(), Right(), Sums());
    // error: fm (A) must be a tensor in Location::L0A
    Mmad(kMultiply, Sums(), Matrix<L1, NZLayoutPtn, half>(), Right());
    // error: filter (B) must be a tensor in Location::L0B
    Mmad(kMultiply, Sums(), Left(), 1);

    // error: dst (C) must have NZLayoutPtn with C0 = 16
    Mmad(kMultiply, Matrix<L0C, NZLayoutPtn, float>(), Left(), Right());
    // error: fm (A) must have NZLayoutPtn
    Mmad(kMultiply, Sums(), Left<half, NDLayoutPtn>(), Right());
    // error: ZZLayoutPtn is for 2201 only
    Mmad(kMultiply, Sums(), Left<half, ZZLayoutPtn>(), Right());
    // error: filter (B) must have ZNLayoutPtn
    Mmad(kMultiply, Sums(), Left(), Matrix<L0B, NZLayoutPtn, half>());

    // error: fm and filter must both hold int8_t, half, bfloat16_t, float
    Mmad(kMultiply, Sums(), Left<half>(), Right<bfloat16_t>());
    // error: fm and filter must both hold
    Mmad(kMultiply, Sums<int32_t>(), Left<uint8_t>(), Right<uint8_t>());
    // error: fm and filter must both hold
    Mmad(kMultiply, Sums(), Left<hifloat8_t>(), Right<fp8_e5m2_t>());
    // error: int4b_t inputs exist on 2201 only
    Mmad(kMultiply, Sums<int32_t>(), Left<int4b_t>(), Right<int4b_t>());
    // error: fp4 inputs need scales
    Mmad(kMultiply, Sums(), Left<fp4x2_e2m1_t>(), Right<fp4x2_e1m2_t>());
    // error: with MmadType::MX, fm and filter must each hold
    Mmad(kMultiplyMx, Sums(), Left<hifloat8_t>(), Right<hifloat8_t>());
    // error: with MmadType::MX, fm and filter must each hold
    Mmad(kMultiplyMx, Sums(), Left<fp8_e4m3fn_t>(), Right<fp4x2_e2m1_t>());
    // error: dst (C) must hold int32_t for integer inputs, and float for all others
    Mmad(kMultiply, Sums<half>(), Left(), Right());
    // error: dst (C) must hold int32_t for integer inputs
    Mmad(kMultiply, Sums(), Left<int8_t>(), Right<int8_t>());

    // error: bias must be a tensor in Location::BIAS or Location::L0C
    Mmad(kMultiply, Sums(), Left(), Right(), Matrix<L1, NDLayoutPtn, float>());
    // error: bias must have NDLayoutPtn or NDExtLayoutPtn
    Mmad(kMultiply, Sums(), Left(), Right(), Matrix<BIAS, NZLayoutPtn, float>());
    // error: bias must hold the type of dst (C)
    Mmad(kMultiply, Sums(), Left(), Right(), Matrix<BIAS, NDLayoutPtn, half>());
}

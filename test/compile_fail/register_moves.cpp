// Loads, stores and masks of registers.
#include <fractile/c_api/registers.hpp>
#include <fractile/numeric.hpp>
#include <fractile/registers.hpp>

using namespace AscendC::Reg;

void Mistakes(float* floats, int64_t* longs, int8_t* bytes, MaskReg& mask)
{
    RegTensor<float> row;
    RegTensor<half> halves;
    RegTensor<int64_t> wide;
    RegTensor<int64_t, RegTraitNumTwo> pair;
    RegTensor<uint16_t> indices;
    vector_float plain;
    LoadAlign(row, floats);

    // error: RegTraitNumTwo is for 64-bit types and complex32
    const RegTensor<float, RegTraitNumTwo> twoFloats;

    // error: the pointer and the register must have one element type
    LoadAlign(halves, floats);

    // error: DIST_DINTLV takes two registers
    LoadAlign<float, LoadDist::DIST_DINTLV_B32>(row, floats);

    // error: StoreAlign of one register takes DIST_NORM, DIST_PACK_B64
    StoreAlign<int64_t, StoreDist::DIST_PACK_B32>(longs, wide, mask);

    // error: takes POST_MODE_UPDATE alone
    LoadAlign<float, PostLiteral::POST_MODE_NORMAL>(row, floats, 64);

    // error: takes RegTraitNumOne alone
    Load(pair, longs);

    // error: uint32_t for 32
    Gather(row, floats, indices, mask);

    // error: Gather takes 8-bit types into 16-bit integers
    Gather(halves, bytes, indices, mask);

    // error: LocalMemBar: one side must be of the vector unit
    LocalMemBar<MemType::VEC_LOAD, MemType::VEC_LOAD>();

    // error: has no form for elements of this width
    asc_loadalign_upsample(plain, floats);

    // error: asc_update_addr_reg_b32 follows the loops around it
    asc_update_addr_reg_b32(64);
}

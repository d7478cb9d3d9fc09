// How a load spreads bytes of UB over a register, and how a store gathers them. The names are the vendor's.
#pragma once

namespace AscendC::Reg {

enum class LoadDist {
    DIST_NORM,
    DIST_BRC_B8,
    DIST_BRC_B16,
    DIST_BRC_B32,
    DIST_US_B8 = 6,
    DIST_US_B16,
    DIST_DS_B8,
    DIST_DS_B16,
    DIST_BDINTLV,
    DIST_DINTLV_B8,
    DIST_DINTLV_B16,
    DIST_UNPACK_B8,
    DIST_UNPACK_B16,
    DIST_BLK,
    DIST_E2B_B16,
    DIST_E2B_B32,
    DIST_UNPACK_B32,
    DIST_DINTLV_B32,
    DIST_UNPACK4_B8,
    DIST_SPLT4CHN_B8,
    DIST_SPLT2CHN_B8,
    DIST_SPLT2CHN_B16,
};

enum class StoreDist {
    DIST_NORM_B8,
    DIST_NORM_B16,
    DIST_NORM_B32,
    DIST_FIRST_ELEMENT_B8,
    DIST_FIRST_ELEMENT_B16,
    DIST_FIRST_ELEMENT_B32,
    DIST_PACK_B16,
    DIST_PACK_B32,
    DIST_INTLV_B8,
    DIST_INTLV_B16,
    DIST_PACK_B64,
    DIST_INTLV_B32,
    DIST_PACK4_B32,
    DIST_MRG4CHN_B8,
    DIST_MRG2CHN_B8,
    DIST_MRG2CHN_B16,
    DIST_NORM,
};

enum class MaskDist { DIST_NORM, DIST_US = 1, DIST_DS = 2, DIST_PACK = 1 };

} // namespace AscendC::Reg

namespace fractile::isa {

using AscendC::Reg::LoadDist;
using AscendC::Reg::MaskDist;
using AscendC::Reg::StoreDist;

// The bytes of the elements that a mode deals out to two registers, or takes from two in turn. 0 for any other mode.
constexpr unsigned PairedBytesOf(LoadDist dist)
{
    return dist == LoadDist::DIST_DINTLV_B8    ? 1
           : dist == LoadDist::DIST_DINTLV_B16 ? 2
           : dist == LoadDist::DIST_DINTLV_B32 ? 4
                                               : 0;
}
constexpr unsigned PairedBytesOf(StoreDist dist)
{
    return dist == StoreDist::DIST_INTLV_B8    ? 1
           : dist == StoreDist::DIST_INTLV_B16 ? 2
           : dist == StoreDist::DIST_INTLV_B32 ? 4
                                               : 0;
}

// The enums also have modes that the manual gives to no chip.
constexpr bool IsForOneRegister(LoadDist dist)
{
    return PairedBytesOf(dist) == 0 && dist != LoadDist::DIST_BDINTLV && dist < LoadDist::DIST_SPLT4CHN_B8;
}
constexpr bool IsForOneRegister(StoreDist dist)
{
    return PairedBytesOf(dist) == 0 && (dist < StoreDist::DIST_MRG4CHN_B8 || dist == StoreDist::DIST_NORM);
}

} // namespace fractile::isa

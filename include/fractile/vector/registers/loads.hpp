// From UB into registers and masks.
#pragma once

#include <cstdint>

#include <fractile/vector/registers/moves.hpp>

namespace AscendC::Reg {

// Whether a move then advances its pointer by its stride.
enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };

enum class DataCopyMode { DATA_BLOCK_COPY };

} // namespace AscendC::Reg

namespace fractile::registers {

template <AscendC::Reg::PostLiteral postMode>
constexpr void RequireUpdate()
{
    static_assert(postMode == AscendC::Reg::PostLiteral::POST_MODE_UPDATE,
                  "this load or store takes POST_MODE_UPDATE alone; for a fixed offset, add it to the pointer");
}

template <class T, class Typed>
constexpr void RequireOneRegister()
{
    RequireSameElements<T, Typed>();
    static_assert(Typed::REG_NUM == 1, "this form of load or store takes RegTraitNumOne alone; for RegTraitNumTwo use "
                                       "a plain or a post-updating LoadAlign or StoreAlign");
}

template <class T, class Typed>
constexpr void RequireBlockMove()
{
    RequireOneRegister<T, Typed>();
    static_assert(sizeof(T) <= 4, "LoadAlign, StoreAlign: DATA_BLOCK_COPY takes types of 8, 16 or 32 bits");
}

} // namespace fractile::registers

namespace AscendC::Reg {

template <class T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, class U>
void LoadAlign(U& dstReg, T* srcAddr)
{
    using namespace fractile::registers;
    RequireSameElements<T, U>();
    static_assert(fractile::isa::IsForOneRegister(dist) &&
                      (dist == LoadDist::DIST_NORM || (sizeof(T) < 8 && U::REG_NUM == 1)),
                  "LoadAlign into one register takes DIST_NORM or, for types of up to 32 bits, DIST_BRC, DIST_US, "
                  "DIST_DS, DIST_UNPACK, DIST_BLK and DIST_E2B; DIST_DINTLV takes two registers");
    if constexpr (U::REG_NUM == 2) {
        LoadPair("LoadAlign", dstReg.reg[0], dstReg.reg[1], srcAddr, sizeof(T) / 2);
    } else {
        fractile::registers::Load("LoadAlign", RegisterOf(dstReg), srcAddr, dist);
    }
}

template <class T = DefaultType, PostLiteral postMode, LoadDist dist = LoadDist::DIST_NORM, class U>
void LoadAlign(U& dstReg, T*& srcAddr, int32_t postUpdateStride)
{
    fractile::registers::RequireUpdate<postMode>();
    LoadAlign<T, dist>(dstReg, fractile::registers::PostUpdate(srcAddr, postUpdateStride));
}

template <class T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, class U>
void LoadAlign(U& dstReg, T* srcAddr, AddrReg offset)
{
    fractile::registers::RequireOneRegister<T, U>();
    LoadAlign<T, dist>(dstReg, fractile::registers::Advanced("LoadAlign", srcAddr, offset));
}

// The even elements go to the first register, and the odd ones to the second.
template <class T = DefaultType, LoadDist dist, class U>
void LoadAlign(U& dstReg0, U& dstReg1, T* srcAddr)
{
    using namespace fractile::registers;
    RequireOneRegister<T, U>();
    static_assert(fractile::isa::PairedBytesOf(dist) != 0,
                  "LoadAlign into two registers takes DIST_DINTLV_B8, B16 or B32");
    LoadPair("LoadAlign", RegisterOf(dstReg0), RegisterOf(dstReg1), srcAddr, fractile::isa::PairedBytesOf(dist));
}

template <class T = DefaultType, PostLiteral postMode, LoadDist dist, class U>
void LoadAlign(U& dstReg0, U& dstReg1, T*& srcAddr, int32_t postUpdateStride)
{
    fractile::registers::RequireUpdate<postMode>();
    LoadAlign<T, dist>(dstReg0, dstReg1, fractile::registers::PostUpdate(srcAddr, postUpdateStride));
}

template <class T = DefaultType, LoadDist dist, class U>
void LoadAlign(U& dstReg0, U& dstReg1, T* srcAddr, AddrReg offset)
{
    LoadAlign<T, dist>(dstReg0, dstReg1, fractile::registers::Advanced("LoadAlign", srcAddr, offset));
}

// Both strides count 32-byte blocks.
template <class T = DefaultType, DataCopyMode dataMode, class U>
void LoadAlign(U& dstReg, T* srcAddr, uint32_t dataBlockStride, MaskReg& mask)
{
    using namespace fractile::registers;
    RequireBlockMove<T, U>();
    LoadBlocks("LoadAlign", RegisterOf(dstReg), srcAddr, dataBlockStride, mask, sizeof(T));
}

template <class T = DefaultType, DataCopyMode dataMode, PostLiteral postMode, class U>
void LoadAlign(U& dstReg, T*& srcAddr, uint32_t dataBlockStride, uint32_t repeatStride, MaskReg& mask)
{
    constexpr bool kUpdates = postMode == PostLiteral::POST_MODE_UPDATE;
    LoadAlign<T, dataMode>(dstReg, fractile::registers::StartOfBlocks("LoadAlign", srcAddr, repeatStride, kUpdates),
                           dataBlockStride, mask);
}

template <class T, MaskDist dist = MaskDist::DIST_NORM>
void LoadAlign(MaskReg& mask, T* srcAddr)
{
    fractile::registers::LoadMask("LoadAlign", mask, srcAddr, dist);
}

// This stride counts bytes.
template <class T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>
void LoadAlign(MaskReg& mask, T*& srcAddr, int32_t offset)
{
    fractile::registers::RequireUpdate<postMode>();
    LoadAlign<T, dist>(mask, fractile::registers::PostUpdate(srcAddr, offset, 1));
}

template <class T, MaskDist dist = MaskDist::DIST_NORM>
void LoadAlign(MaskReg& mask, T* srcAddr, AddrReg offset)
{
    LoadAlign<T, dist>(mask, fractile::registers::Advanced("LoadAlign", srcAddr, offset));
}

template <class T>
void LoadUnAlignPre(UnalignRegForLoad& ureg, T* srcAddr)
{
    fractile::registers::StartUnalignedLoads("LoadUnAlignPre", ureg, srcAddr);
}

template <class T>
void LoadUnAlignPre(UnalignRegForLoad& ureg, T* srcAddr, AddrReg& areg)
{
    LoadUnAlignPre(ureg, fractile::registers::Advanced("LoadUnAlignPre", srcAddr, areg));
}

template <class T = DefaultType, class U>
void LoadUnAlign(U& dstReg, UnalignRegForLoad& ureg, T* srcAddr)
{
    using namespace fractile::registers;
    RequireOneRegister<T, U>();
    LoadUnaligned("LoadUnAlign", PartsOf<Register>(dstReg), ureg, srcAddr, fractile::isa::kRegisterBytes);
}

template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, class U>
void LoadUnAlign(U& dstReg, UnalignRegForLoad& ureg, T*& srcAddr, uint32_t postUpdateStride)
{
    using namespace fractile::registers;
    RequireSameElements<T, U>();
    RequireUpdate<postMode>();
    LoadUnaligned("LoadUnAlign", PartsOf<Register>(dstReg), ureg, PostUpdate(srcAddr, postUpdateStride),
                  postUpdateStride * sizeof(T));
}

template <class T = DefaultType, class U>
void LoadUnAlign(U& dstReg, UnalignRegForLoad& ureg, T*& srcAddr, AddrReg& areg, uint32_t inc)
{
    using namespace fractile::registers;
    RequireOneRegister<T, U>();
    LoadUnaligned("LoadUnAlign", PartsOf<Register>(dstReg), ureg, Advanced("LoadUnAlign", srcAddr, areg), kAnyStep);
    areg.offset += inc * sizeof(T);
}

template <class T = DefaultType, class U>
void Load(U& dstReg, T* srcAddr)
{
    fractile::registers::RequireOneRegister<T, U>();
    fractile::registers::LoadAnywhere("Load", fractile::registers::RegisterOf(dstReg), srcAddr);
}

// Bytes are extended with zeros into 16-bit lanes.
template <class T0 = DefaultType, class T1, class T2 = DefaultType, class T3, class T4>
void Gather(T3& dstReg, T1* baseAddr, T4& index, MaskReg& mask)
{
    using namespace fractile::registers;
    using Lane = typename T3::ActualT;
    using Index = typename T4::ActualT;
    constexpr bool isLaneType = sizeof(T1) == 1 ? sizeof(Lane) == 2 && std::is_integral_v<Lane> : kHolds<T1, Lane>;
    constexpr bool hasIndexForEachLane = sizeof(Index) * T3::REG_NUM <= sizeof(Lane) * T4::REG_NUM;
    static_assert(isLaneType && IsIndexFor<Index>(sizeof(T1)) && hasIndexForEachLane,
                  "Gather takes 8-bit types into 16-bit integers and others into their own type, with uint16_t indices "
                  "for up to 16 bits, uint32_t for 32, and uint32_t or uint64_t for 64, one for each lane");
    GatherElements("Gather", PartsOf<Register>(dstReg, sizeof(T1)), baseAddr, PartsOf<const Register>(index), mask);
}

template <class T = DefaultType, class U, class S>
void GatherB(U& dstReg, T* baseAddr, S& index, MaskReg& mask)
{
    using namespace fractile::registers;
    RequireOneRegister<T, U>();
    static_assert(std::is_same_v<typename S::ActualT, uint32_t>, "GatherB: the indices must be uint32_t");
    GatherBlocks("GatherB", RegisterOf(dstReg), baseAddr, RegisterOf(index), &mask);
}

} // namespace AscendC::Reg

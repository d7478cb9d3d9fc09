// From registers and masks into UB.
#pragma once

#include <cstdint>

#include <fractile/vector/registers/loads.hpp>

namespace AscendC::Reg {

template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, class U>
void StoreAlign(T* dstAddr, U& srcReg, MaskReg& mask)
{
    using namespace fractile::registers;
    RequireSameElements<T, U>();
    static_assert(
        fractile::isa::IsForOneRegister(dist) &&
            (dist == StoreDist::DIST_NORM || (U::REG_NUM == 1 && (sizeof(T) < 8 || dist == StoreDist::DIST_PACK_B64))),
        "StoreAlign of one register takes DIST_NORM, DIST_PACK_B64 or, for types of up to 32 bits, DIST_NORM_B, "
        "DIST_FIRST_ELEMENT and DIST_PACK; DIST_INTLV takes two registers");
    if constexpr (U::REG_NUM == 2) {
        StorePair("StoreAlign", dstAddr, srcReg.reg[0], srcReg.reg[1], sizeof(T) / 2, &mask);
    } else {
        fractile::registers::Store("StoreAlign", dstAddr, RegisterOf(srcReg), mask, dist, sizeof(T));
    }
}

template <class T = DefaultType, PostLiteral postMode, StoreDist dist = StoreDist::DIST_NORM, class U>
void StoreAlign(T*& dstAddr, U& srcReg, int32_t postUpdateStride, MaskReg& mask)
{
    fractile::registers::RequireUpdate<postMode>();
    StoreAlign<T, dist>(fractile::registers::PostUpdate(dstAddr, postUpdateStride), srcReg, mask);
}

template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, class U>
void StoreAlign(T* dstAddr, U& srcReg, AddrReg offset, MaskReg& mask)
{
    fractile::registers::RequireOneRegister<T, U>();
    StoreAlign<T, dist>(fractile::registers::Advanced("StoreAlign", dstAddr, offset), srcReg, mask);
}

// The elements of the two registers alternate. The hardware stores all of them, whatever the mask says.
template <class T = DefaultType, StoreDist dist, class U>
void StoreAlign(T* dstAddr, U& srcReg0, U& srcReg1, MaskReg& /*mask*/)
{
    using namespace fractile::registers;
    RequireOneRegister<T, U>();
    static_assert(fractile::isa::PairedBytesOf(dist) != 0,
                  "StoreAlign of two registers takes DIST_INTLV_B8, B16 or B32");
    StorePair("StoreAlign", dstAddr, RegisterOf(srcReg0), RegisterOf(srcReg1), fractile::isa::PairedBytesOf(dist),
              nullptr);
}

template <class T = DefaultType, StoreDist dist, class U>
void StoreAlign(T* dstAddr, U& srcReg0, U& srcReg1, AddrReg offset, MaskReg& mask)
{
    StoreAlign<T, dist>(fractile::registers::Advanced("StoreAlign", dstAddr, offset), srcReg0, srcReg1, mask);
}

// Both strides count 32-byte blocks.
template <class T = DefaultType, DataCopyMode dataMode, class U>
void StoreAlign(T* dstAddr, U& srcReg, uint32_t dataBlockStride, MaskReg& mask)
{
    using namespace fractile::registers;
    RequireBlockMove<T, U>();
    StoreBlocks("StoreAlign", dstAddr, RegisterOf(srcReg), dataBlockStride, mask, sizeof(T));
}

template <class T = DefaultType, DataCopyMode dataMode, PostLiteral postMode, class U>
void StoreAlign(T*& dstAddr, U& srcReg, uint32_t dataBlockStride, uint32_t repeatStride, MaskReg& mask)
{
    constexpr bool kUpdates = postMode == PostLiteral::POST_MODE_UPDATE;
    StoreAlign<T, dataMode>(fractile::registers::StartOfBlocks("StoreAlign", dstAddr, repeatStride, kUpdates), srcReg,
                            dataBlockStride, mask);
}

template <class T, MaskDist dist = MaskDist::DIST_NORM>
void StoreAlign(T* dstAddr, MaskReg& mask)
{
    static_assert(dist != MaskDist::DIST_DS, "StoreAlign of a mask takes DIST_NORM or DIST_PACK");
    fractile::registers::StoreMask("StoreAlign", dstAddr, mask, dist);
}

// This stride counts bytes.
template <class T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>
void StoreAlign(T*& dstAddr, MaskReg& mask, int32_t offset)
{
    fractile::registers::RequireUpdate<postMode>();
    StoreAlign<T, dist>(fractile::registers::PostUpdate(dstAddr, offset, 1), mask);
}

template <class T, MaskDist dist = MaskDist::DIST_NORM>
void StoreAlign(T* dstAddr, MaskReg& mask, AddrReg offset)
{
    StoreAlign<T, dist>(fractile::registers::Advanced("StoreAlign", dstAddr, offset), mask);
}

// Stores as many elements as the pointer then advances.
template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, class U>
void StoreUnAlign(T*& dstAddr, U& srcReg, UnalignRegForStore& ureg, uint32_t postUpdateStride)
{
    using namespace fractile::registers;
    RequireSameElements<T, U>();
    RequireUpdate<postMode>();
    StoreUnaligned("StoreUnAlign", PostUpdate(dstAddr, postUpdateStride), PartsOf<const Register>(srcReg), ureg,
                   postUpdateStride);
}

template <class T, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE>
void StoreUnAlignPost(T*& dstAddr, UnalignRegForStore& ureg, int32_t postUpdateStride)
{
    using namespace fractile::registers;
    RequireUpdate<postMode>();
    EndUnalignedStores("StoreUnAlignPost", PostUpdate(dstAddr, postUpdateStride), ureg);
}

// Stores as many elements as the address register's innermost stride.
template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, class U>
void StoreUnAlign(T*& dstAddr, U& srcReg, UnalignRegForStore& ureg, AddrReg& areg)
{
    using namespace fractile::registers;
    RequireOneRegister<T, U>();
    StoreUnaligned("StoreUnAlign", Advanced("StoreUnAlign", dstAddr, areg), PartsOf<const Register>(srcReg), ureg,
                   areg.step / sizeof(T));
}

template <class T>
void StoreUnAlignPost(T*& /*dstAddr*/, UnalignRegForStore& ureg, AddrReg& /*areg*/)
{
    fractile::registers::EndUnalignedStores("StoreUnAlignPost", nullptr, ureg);
}

// Stores what the last Squeeze kept, at the offset in AR.
template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, class U>
void StoreUnAlign(T* dstAddr, U& srcReg, UnalignRegForStore& ureg)
{
    using namespace fractile::registers;
    RequireOneRegister<T, U>();
    StoreSqueezed("StoreUnAlign", dstAddr, PartsOf<const Register>(srcReg), ureg,
                  postMode == PostLiteral::POST_MODE_UPDATE);
}

template <class T>
void StoreUnAlignPost(T* dstAddr, UnalignRegForStore& ureg)
{
    fractile::registers::EndSqueezedStores("StoreUnAlignPost", dstAddr, ureg);
}

// Stores one bit for each lane of T.
template <class T>
void StoreUnAlign(T*& dstAddr, MaskReg& mask, UnalignRegForStore& ureg)
{
    using namespace fractile::registers;
    static_assert(sizeof(T) == 2 || sizeof(T) == 4, "StoreUnAlign of a mask: T must have 16 or 32 bits");
    StoreMaskUnaligned("StoreUnAlign", PostUpdate(dstAddr, fractile::kLineBytes / sizeof(T), 1), mask, ureg, sizeof(T));
}

template <class T = DefaultType, class U>
void Store(T* dstAddr, U& srcReg, uint32_t count = U::REG_NUM * fractile::isa::kRegisterBytes / sizeof(T))
{
    using namespace fractile::registers;
    RequireSameElements<T, U>();
    StoreAnywhere("Store", dstAddr, PartsOf<const Register>(srcReg), count);
}

// Of an 8-bit type it stores the even elements.
template <class T = DefaultType, class U = DefaultType, class S, class V>
void Scatter(T* baseAddr, S& srcReg, V& index, MaskReg& mask)
{
    using namespace fractile::registers;
    using Index = typename V::ActualT;
    RequireSameElements<T, S>();
    static_assert(
        IsIndexFor<Index>(sizeof(T)) && (S::REG_NUM == 1 || sizeof(Index) * 2 <= sizeof(T) * V::REG_NUM),
        "Scatter takes uint16_t indices for types of up to 16 bits, uint32_t for 32, and uint32_t or uint64_t "
        "for 64, one for each lane");
    ScatterElements("Scatter", baseAddr, PartsOf<const Register>(srcReg), PartsOf<const Register>(index), mask);
}

} // namespace AscendC::Reg

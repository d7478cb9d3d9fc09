// Making and combining masks.
#pragma once

#include <cstdint>

#include <fractile/vector/registers/moves.hpp>

namespace AscendC::Reg {

enum class MaskPattern { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15 };

} // namespace AscendC::Reg

namespace fractile::registers {

enum class MaskLogic : uint8_t { Copy, Not, And, Or, Xor, Select };

FRACTILE_KEEP_CALL_SITE MaskRegister FirstLanes(const char* call, uint32_t count, uint32_t laneBytes);
FRACTILE_KEEP_CALL_SITE MaskRegister PatternOfLanes(const char* call, AscendC::Reg::MaskPattern pattern,
                                                    uint32_t laneBytes);
// What SetVectorMask had set when the function was called.
FRACTILE_KEEP_CALL_SITE MaskRegister MaskOfCore(const char* call, uint32_t laneBytes);
// A lane for each bit of one part of the register.
FRACTILE_KEEP_CALL_SITE void MaskFromRegister(const char* call, MaskRegister& dst, const Register& src, int64_t part,
                                              uint32_t laneBytes);

// Bit by bit. Where `mask` is clear Select takes `second`, and the others give 0. A null mask is all set.
FRACTILE_KEEP_CALL_SITE void CombineMasks(const char* call, MaskLogic logic, MaskRegister& dst,
                                          const MaskRegister& first, const MaskRegister& second,
                                          const MaskRegister* mask);
FRACTILE_KEEP_CALL_SITE void PackMask(const char* call, MaskRegister& dst, const MaskRegister& src, bool toHighHalf);
FRACTILE_KEEP_CALL_SITE void UnpackMask(const char* call, MaskRegister& dst, const MaskRegister& src,
                                        bool fromHighHalf);
FRACTILE_KEEP_CALL_SITE void InterleaveMasks(const char* call, MaskRegister& low, MaskRegister& high,
                                             const MaskRegister& even, const MaskRegister& odd, uint32_t laneBytes);
FRACTILE_KEEP_CALL_SITE void DeinterleaveMasks(const char* call, MaskRegister& even, MaskRegister& odd,
                                               const MaskRegister& low, const MaskRegister& high, uint32_t laneBytes);

template <uint32_t kLaneBytes>
MaskRegister CountDown(const char* call, uint32_t& left)
{
    constexpr uint32_t kLanes = isa::kRegisterBytes / kLaneBytes;
    const uint32_t count = left < kLanes ? left : kLanes;
    left -= count;
    return FirstLanes(call, count, kLaneBytes);
}

// With two registers to a tensor, a mask is that of one of them.
template <class T, int kRegisters>
constexpr uint32_t LaneBytesOf()
{
    static_assert(
        sizeof(T) <= 8 && (kRegisters == 1 || sizeof(T) >= 4),
        "CreateMask, UpdateMask: T must have 8 to 64 bits, and RegTraitNumTwo is for 64-bit types and complex32");
    return kRegisters == 1 ? sizeof(T) : (sizeof(T) + 1) / 2;
}

} // namespace fractile::registers

namespace AscendC::Reg {

template <class T, MaskPattern mode = MaskPattern::ALL, const RegTrait& regTrait = RegTraitNumOne>
MaskReg CreateMask()
{
    return fractile::registers::PatternOfLanes("CreateMask", mode,
                                               fractile::registers::LaneBytesOf<T, regTrait.REG_NUM>());
}

// Selects the first `scalarValue` lanes, and takes them off it.
template <class T, const RegTrait& regTrait = RegTraitNumOne>
MaskReg UpdateMask(uint32_t& scalarValue)
{
    return fractile::registers::CountDown<fractile::registers::LaneBytesOf<T, regTrait.REG_NUM>()>("UpdateMask",
                                                                                                   scalarValue);
}

template <class T>
MaskReg MoveMask()
{
    static_assert(sizeof(T) == 2 || sizeof(T) == 4, "MoveMask: T must have 16 or 32 bits");
    return fractile::registers::MaskOfCore("MoveMask", sizeof(T));
}

template <class T = DefaultType, int16_t offset, class U>
void MaskGenWithRegTensor(MaskReg& dst, U& srcReg)
{
    constexpr int kBytes = sizeof(typename U::ActualT);
    static_assert(
        (kBytes == 2 || kBytes == 4) && offset >= 0 && offset < 8 * kBytes,
        "MaskGenWithRegTensor takes a 16-bit type with an offset in 0..15, or a 32-bit type with one in 0..31");
    fractile::registers::MaskFromRegister("MaskGenWithRegTensor", dst, fractile::registers::RegisterOf(srcReg), offset,
                                          kBytes);
}

inline void Not(MaskReg& dst, MaskReg& src, MaskReg& mask)
{
    fractile::registers::CombineMasks("Not", fractile::registers::MaskLogic::Not, dst, src, src, &mask);
}

inline void Move(MaskReg& dst, MaskReg& src, MaskReg& mask)
{
    fractile::registers::CombineMasks("Move", fractile::registers::MaskLogic::Copy, dst, src, src, &mask);
}

inline void Move(MaskReg& dst, MaskReg& src)
{
    fractile::registers::CombineMasks("Move", fractile::registers::MaskLogic::Copy, dst, src, src, nullptr);
}

inline void And(MaskReg& dst, MaskReg& src0, MaskReg& src1, MaskReg& mask)
{
    fractile::registers::CombineMasks("And", fractile::registers::MaskLogic::And, dst, src0, src1, &mask);
}

inline void Or(MaskReg& dst, MaskReg& src0, MaskReg& src1, MaskReg& mask)
{
    fractile::registers::CombineMasks("Or", fractile::registers::MaskLogic::Or, dst, src0, src1, &mask);
}

inline void Xor(MaskReg& dst, MaskReg& src0, MaskReg& src1, MaskReg& mask)
{
    fractile::registers::CombineMasks("Xor", fractile::registers::MaskLogic::Xor, dst, src0, src1, &mask);
}

inline void Select(MaskReg& dst, MaskReg& src0, MaskReg& src1, MaskReg& mask)
{
    fractile::registers::CombineMasks("Select", fractile::registers::MaskLogic::Select, dst, src0, src1, &mask);
}

template <HighLowPart part = HighLowPart::LOWEST>
void Pack(MaskReg& dst, MaskReg& src)
{
    fractile::registers::PackMask("Pack", dst, src, part == HighLowPart::HIGHEST);
}

template <HighLowPart part = HighLowPart::LOWEST>
void UnPack(MaskReg& dst, MaskReg& src)
{
    fractile::registers::UnpackMask("UnPack", dst, src, part == HighLowPart::HIGHEST);
}

template <class T>
void Interleave(MaskReg& dst0, MaskReg& dst1, MaskReg& src0, MaskReg& src1)
{
    static_assert(sizeof(T) <= 4, "Interleave of masks: T must have 8, 16 or 32 bits");
    fractile::registers::InterleaveMasks("Interleave", dst0, dst1, src0, src1, sizeof(T));
}

template <class T>
void DeInterleave(MaskReg& dst0, MaskReg& dst1, MaskReg& src0, MaskReg& src1)
{
    static_assert(sizeof(T) <= 4, "DeInterleave of masks: T must have 8, 16 or 32 bits");
    fractile::registers::DeinterleaveMasks("DeInterleave", dst0, dst1, src0, src1, sizeof(T));
}

} // namespace AscendC::Reg

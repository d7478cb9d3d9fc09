// The C API's calls that make and combine masks.
#pragma once

#include <cstdint>

#include <fractile/vector/registers/masks.hpp>

inline constexpr auto PAT_ALL = AscendC::Reg::MaskPattern::ALL;
inline constexpr auto PAT_VL1 = AscendC::Reg::MaskPattern::VL1;
inline constexpr auto PAT_VL2 = AscendC::Reg::MaskPattern::VL2;
inline constexpr auto PAT_VL3 = AscendC::Reg::MaskPattern::VL3;
inline constexpr auto PAT_VL4 = AscendC::Reg::MaskPattern::VL4;
inline constexpr auto PAT_VL8 = AscendC::Reg::MaskPattern::VL8;
inline constexpr auto PAT_VL16 = AscendC::Reg::MaskPattern::VL16;
inline constexpr auto PAT_VL32 = AscendC::Reg::MaskPattern::VL32;
inline constexpr auto PAT_VL64 = AscendC::Reg::MaskPattern::VL64;
inline constexpr auto PAT_VL128 = AscendC::Reg::MaskPattern::VL128;
inline constexpr auto PAT_M3 = AscendC::Reg::MaskPattern::M3;
inline constexpr auto PAT_M4 = AscendC::Reg::MaskPattern::M4;
inline constexpr auto PAT_H = AscendC::Reg::MaskPattern::H;
inline constexpr auto PAT_Q = AscendC::Reg::MaskPattern::Q;
inline constexpr auto PAT_ALLF = AscendC::Reg::MaskPattern::ALLF;

#define FRACTILE_MASK_CALLS(width, laneBytes)                                                                          \
    inline vector_bool asc_create_mask_##width(AscendC::Reg::MaskPattern pat_mode)                                     \
    {                                                                                                                  \
        return fractile::registers::PatternOfLanes("asc_create_mask_" #width, pat_mode, laneBytes);                    \
    }                                                                                                                  \
    inline vector_bool asc_update_mask_##width(uint32_t& value)                                                        \
    {                                                                                                                  \
        return fractile::registers::CountDown<laneBytes>("asc_update_mask_" #width, value);                            \
    }                                                                                                                  \
    inline void asc_intlv_##width(vector_bool& dst0, vector_bool& dst1, const vector_bool& src0,                       \
                                  const vector_bool& src1)                                                             \
    {                                                                                                                  \
        fractile::registers::InterleaveMasks("asc_intlv_" #width, dst0, dst1, src0, src1, laneBytes);                  \
    }                                                                                                                  \
    inline void asc_deintlv_##width(vector_bool& dst0, vector_bool& dst1, const vector_bool& src0,                     \
                                    const vector_bool& src1)                                                           \
    {                                                                                                                  \
        fractile::registers::DeinterleaveMasks("asc_deintlv_" #width, dst0, dst1, src0, src1, laneBytes);              \
    }

FRACTILE_MASK_CALLS(b8, 1)
FRACTILE_MASK_CALLS(b16, 2)
FRACTILE_MASK_CALLS(b32, 4)
#undef FRACTILE_MASK_CALLS

inline vector_bool asc_get_mask_spr_b16() { return fractile::registers::MaskOfCore("asc_get_mask_spr_b16", 2); }
inline vector_bool asc_get_mask_spr_b32() { return fractile::registers::MaskOfCore("asc_get_mask_spr_b32", 4); }

#define FRACTILE_MASK_LOGIC(name, logic)                                                                               \
    inline void name(vector_bool& dst, const vector_bool& src0, const vector_bool& src1, const vector_bool& mask)      \
    {                                                                                                                  \
        fractile::registers::CombineMasks(#name, fractile::registers::MaskLogic::logic, dst, src0, src1, &mask);       \
    }

FRACTILE_MASK_LOGIC(asc_and, And)
FRACTILE_MASK_LOGIC(asc_or, Or)
FRACTILE_MASK_LOGIC(asc_xor, Xor)
FRACTILE_MASK_LOGIC(asc_select, Select)
#undef FRACTILE_MASK_LOGIC

inline void asc_not(vector_bool& dst, const vector_bool& src, const vector_bool& mask)
{
    fractile::registers::CombineMasks("asc_not", fractile::registers::MaskLogic::Not, dst, src, src, &mask);
}

inline void asc_copy(vector_bool& dst, const vector_bool& src, const vector_bool& mask)
{
    fractile::registers::CombineMasks("asc_copy", fractile::registers::MaskLogic::Copy, dst, src, src, &mask);
}

inline void asc_copy(vector_bool& dst, const vector_bool& src)
{
    fractile::registers::CombineMasks("asc_copy", fractile::registers::MaskLogic::Copy, dst, src, src, nullptr);
}

inline void asc_copy(vector_bool& dst, const vector_uint16_t& src, int16_t part)
{
    fractile::registers::MaskFromRegister("asc_copy", dst, src, part, 2);
}

inline void asc_copy(vector_bool& dst, const vector_uint32_t& src, int16_t part)
{
    fractile::registers::MaskFromRegister("asc_copy", dst, src, part, 4);
}

#define FRACTILE_MASK_HALF(name, Entry, isHigh)                                                                        \
    inline void name(vector_bool& dst, const vector_bool& src) { fractile::registers::Entry(#name, dst, src, isHigh); }

FRACTILE_MASK_HALF(asc_pack_to_low, PackMask, false)
FRACTILE_MASK_HALF(asc_pack_to_high, PackMask, true)
FRACTILE_MASK_HALF(asc_pack, PackMask, false)
FRACTILE_MASK_HALF(asc_pack_v2, PackMask, true)
FRACTILE_MASK_HALF(asc_unpack_lower, UnpackMask, false)
FRACTILE_MASK_HALF(asc_unpack_upper, UnpackMask, true)
#undef FRACTILE_MASK_HALF

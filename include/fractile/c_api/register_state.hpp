// The C API's barriers, address registers and AR.
#pragma once

#include <cstdint>

#include <fractile/vector/registers/functions.hpp>

// Who waits is named second: V for the vector unit and S for scalar code, ST for stores and LD for loads.
enum class MEM_TYPE {
    VV_ALL,
    VST_VLD,
    VLD_VST,
    VST_VST,
    VS_ALL,
    VST_LD,
    VLD_ST,
    VST_ST,
    SV_ALL,
    ST_VLD,
    LD_VST,
    ST_VST,
    SS_ALL,
    ST_LD,
    LD_ST,
    ST_ST
};

inline constexpr MEM_TYPE VV_ALL = MEM_TYPE::VV_ALL;
inline constexpr MEM_TYPE VST_VLD = MEM_TYPE::VST_VLD;
inline constexpr MEM_TYPE VLD_VST = MEM_TYPE::VLD_VST;
inline constexpr MEM_TYPE VST_VST = MEM_TYPE::VST_VST;
inline constexpr MEM_TYPE VS_ALL = MEM_TYPE::VS_ALL;
inline constexpr MEM_TYPE VST_LD = MEM_TYPE::VST_LD;
inline constexpr MEM_TYPE VLD_ST = MEM_TYPE::VLD_ST;
inline constexpr MEM_TYPE VST_ST = MEM_TYPE::VST_ST;
inline constexpr MEM_TYPE SV_ALL = MEM_TYPE::SV_ALL;
inline constexpr MEM_TYPE ST_VLD = MEM_TYPE::ST_VLD;
inline constexpr MEM_TYPE LD_VST = MEM_TYPE::LD_VST;
inline constexpr MEM_TYPE ST_VST = MEM_TYPE::ST_VST;
inline constexpr MEM_TYPE SS_ALL = MEM_TYPE::SS_ALL;
inline constexpr MEM_TYPE ST_LD = MEM_TYPE::ST_LD;
inline constexpr MEM_TYPE LD_ST = MEM_TYPE::LD_ST;
inline constexpr MEM_TYPE ST_ST = MEM_TYPE::ST_ST;

inline void asc_mem_bar(MEM_TYPE mem_type)
{
    if (mem_type == VLD_VST) {
        fractile::registers::FenceLoads("asc_mem_bar");
    } else {
        fractile::registers::Fence("asc_mem_bar", mem_type == VV_ALL || mem_type == VST_VLD,
                                   mem_type == VV_ALL || mem_type == VST_VST);
    }
}

inline void asc_clear_ar_spr() { fractile::registers::ClearAr("asc_clear_ar_spr"); }
inline int64_t asc_get_squeeze_status() { return fractile::registers::ReadAr("asc_get_squeeze_status"); }
inline int64_t asc_get_ar_spr() { return fractile::registers::ReadAr("asc_get_ar_spr"); }

namespace fractile::registers {

// The counters of the loops around a call, innermost first. The rewriter adds them to it.
struct LoopCounters {
    static constexpr int64_t kNone = -1;

    int64_t first = kNone, second = kNone, third = kNone, fourth = kNone;
};

inline isa::AddressRegister AddressInLoops(const char* call, uint32_t elementBytes, const LoopCounters& loops,
                                           uint32_t first, uint32_t second = 0, uint32_t third = 0, uint32_t fourth = 0)
{
    const int64_t counters[] = {loops.first, loops.second, loops.third, loops.fourth};
    const uint32_t strides[] = {first, second, third, fourth};
    isa::AddressRegister address = {0, first * elementBytes, true};
    for (int depth = 0; depth < 4; ++depth) {
        if (counters[depth] != LoopCounters::kNone) {
            address.offset += static_cast<uint32_t>(counters[depth]) * strides[depth] * elementBytes;
        } else if (strides[depth] != 0) {
            ReportUncountedLoop(call, depth);
        }
    }
    return address;
}

} // namespace fractile::registers

// The strides of up to four loops, in elements, innermost first.
#define FRACTILE_ADDRESS_CALL(name, elementBytes)                                                                      \
    template <class Loops, class... Strides>                                                                           \
    addr_reg name(const Loops& loops, Strides... strides)                                                              \
    {                                                                                                                  \
        static_assert(std::is_same_v<Loops, fractile::registers::LoopCounters>,                                        \
                      #name " follows the loops around it, which only `fractile c++` can see; in plain C++ use "       \
                            "AscendC::Reg::CreateAddrReg");                                                            \
        if constexpr (std::is_same_v<Loops, fractile::registers::LoopCounters>) {                                      \
            return fractile::registers::AddressInLoops(#name, elementBytes, loops, strides...);                        \
        }                                                                                                              \
        return {};                                                                                                     \
    }

FRACTILE_ADDRESS_CALL(asc_update_addr_reg_b8, 1)
FRACTILE_ADDRESS_CALL(asc_update_addr_reg_b16, 2)
FRACTILE_ADDRESS_CALL(asc_update_addr_reg_b32, 4)
FRACTILE_ADDRESS_CALL(asc_create_iter_reg_b8, 1)
FRACTILE_ADDRESS_CALL(asc_create_iter_reg_b16, 2)
FRACTILE_ADDRESS_CALL(asc_create_iter_reg_b32, 4)
#undef FRACTILE_ADDRESS_CALL

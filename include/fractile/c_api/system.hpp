// The C API's system variables, atomic stores and cache calls.
#pragma once

#include <fractile/c_api/built_ins.hpp>
#include <fractile/c_api/define.hpp>
#include <fractile/c_api/types.hpp>
#include <fractile/classic/system.hpp>
#include <fractile/classic/uncached.hpp>
#include <fractile/ops/indices.hpp>
#include <fractile/ops/modes.hpp>

enum mem_dsb_t : uint8_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

namespace fractile::c_api {

int64_t FlagBase();

// `newer` is the numbering of types and operations that 3510 has.
FRACTILE_KEEP_CALL_SITE void SetStoreAtomic(const char* call, bool newer, int64_t type, int64_t operation);

inline int64_t RefuseStatus(const char* call)
{
    Refuse(call, "overflows and NaN operands are not recorded; test the results for infinity and NaN");
    return 0;
}

} // namespace fractile::c_api

inline void asc_init() { AscendC::InitSocState(); }

// Unlike GetBlockIdx, it gives both vector cores of a block the same number.
inline int64_t asc_get_block_idx() { return fractile::CurrentCore().block; }
inline int64_t asc_get_block_num() { return AscendC::GetBlockNum(); }
inline int64_t asc_get_sub_block_id() { return AscendC::GetSubBlockIdx(); }
inline int64_t asc_get_sub_block_num() { return AscendC::GetSubBlockNum(); }

// Blocks take the cores in turn, and there are two vector cores for each cube core.
inline int64_t asc_get_core_id()
{
    const fractile::CoreState& core = fractile::CurrentCore();
    return AscendC::GetBlockIdx() % (core.architecture->cubeCores * (core.kind == fractile::CoreKind::Cube ? 1 : 2));
}

// On a device it is the offset itself. A vector core gets its place in UB, so that scalar code can follow it.
inline uint64_t asc_get_phy_buf_addr(uint64_t offset)
{
    const bool inUb = fractile::ActsAs(fractile::CoreKind::Vector);
    return inUb ? reinterpret_cast<uintptr_t>(fractile::PointerTo({fractile::Space::UB, offset})) : offset;
}

inline int64_t asc_get_ctrl() { return static_cast<int64_t>(fractile::detail::Control()); }
inline void asc_get_arch_ver(uint32_t& version) { AscendC::GetArchVersion(version); }
inline int64_t asc_get_system_cycle() { return AscendC::GetSystemCycle(); }
inline int64_t asc_get_program_counter() { return AscendC::GetProgramCounter(); }
inline int64_t asc_get_status() { return fractile::c_api::RefuseStatus("asc_get_status"); }
inline uint64_t asc_get_overflow_status() { return fractile::c_api::RefuseStatus("asc_get_overflow_status"); }

// These describe memory management, of which there is none here.
inline int64_t asc_get_smmu_tag_version() { return 0; }
inline int64_t asc_get_phy_stack_base() { return 0; }
inline int64_t asc_get_sys_virtual_base() { return 0; }

// No value depends on what is loaded early.
inline void asc_datacache_preload(const uint64_t* /*address*/, int64_t /*offset*/) {}
inline void asc_icache_preload(const void* /*addr*/, int64_t /*prefetch_len*/) {}
inline int64_t asc_get_icache_preload_status() { return 0; }

inline void asc_dcci_entire_all() { fractile::classic::FlushDataCache(nullptr); }
inline void asc_dcci_entire_out() { fractile::classic::FlushDataCache(nullptr); }
inline void asc_dcci_entire_atomic() { fractile::classic::FlushDataCache(nullptr); }

inline void asc_dcci_single(const volatile void* dst)
{
    if (dst != nullptr) {
        fractile::classic::FlushDataCache(dst);
    }
}

inline void asc_sync_data_barrier(mem_dsb_t memory)
{
    if (memory != DSB_SEQ) {
        fractile::classic::LandScalarStores("asc_sync_data_barrier");
    }
}

inline void asc_set_atomic_none() { AscendC::DisableDmaAtomic(); }

inline void asc_get_store_atomic_config(asc_store_atomic_config& config)
{
    config.config = fractile::CurrentCore().storeAtomicType;
}

// clang-format off
FRACTILE_C_CALL(asc_set_ctrl, OnBoth, (uint64_t config), fractile::detail::SetControl(call, config))
FRACTILE_C_VALUE(constexpr int64_t, asc_get_vf_len, On3510, (), 256)
FRACTILE_C_CALL(asc_set_ffts_base_addr, On2201, (int64_t config), c::SetFlagBase(call, config))
FRACTILE_C_VALUE(int64_t, asc_get_ffts_base_addr, On2201, (), c::FlagBase())

// Scalar code reaches UB directly here.
FRACTILE_C_CALL(asc_ub_dcci_single, OnBoth, (const volatile void* /*dst*/), )
FRACTILE_C_CALL(asc_dcci_entire_ub, On2201, (), )
FRACTILE_C_CALL(asc_dci, On3510, (),
    c::Refuse(call, "scalar stores cannot be taken back here; asc_dcci_entire_out also makes later loads read GM"))

#define FRACTILE_C_ATOMICS(suffix, Element)                                                                            \
    inline void asc_set_atomic_add_##suffix() { AscendC::SetAtomicAdd<Element>(); }                                    \
    inline void asc_set_atomic_max_##suffix() { AscendC::SetAtomicMax<Element>(); }                                    \
    inline void asc_set_atomic_min_##suffix() { AscendC::SetAtomicMin<Element>(); }
FRACTILE_C_ATOMICS(int8, int8_t)  FRACTILE_C_ATOMICS(int16, int16_t)     FRACTILE_C_ATOMICS(int, int32_t)
FRACTILE_C_ATOMICS(float16, half) FRACTILE_C_ATOMICS(bfloat, bfloat16_t) FRACTILE_C_ATOMICS(float, float)
#undef FRACTILE_C_ATOMICS

FRACTILE_C_CALL(asc_set_store_atomic_config_v1, On2201, (int64_t type, int64_t op), c::SetStoreAtomic(call, false, type, op))
FRACTILE_C_CALL(asc_set_store_atomic_config_v2, On3510, (int64_t type, int64_t op), c::SetStoreAtomic(call, true, type, op))
    // clang-format on

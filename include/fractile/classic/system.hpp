// What a kernel can ask about its chip, and the marks that it leaves for the vendor's profilers.
#pragma once

#include <cstdint>

#include <fractile/classic/constants.hpp>
#include <fractile/classic/print.hpp>
#include <fractile/ops/sync.hpp>

namespace AscendC {
inline namespace FRACTILE_ARCH_NAMESPACE {

// The sizes of these two are 0 on a chip without vector registers.
inline constexpr uint32_t VECTOR_REG_WIDTH = fractile::kTarget.Has(fractile::Quirk::VectorRegisters) ? 256 : 0;
inline constexpr uint32_t VECTOR_REG_WIDTH_2XVL = 2 * VECTOR_REG_WIDTH;
constexpr uint32_t GetVecLen() { return VECTOR_REG_WIDTH; }
constexpr uint32_t GetUBSizeInBytes() { return VECTOR_REG_WIDTH == 0 ? 0 : TOTAL_UB_SIZE; }
inline uint32_t GetRuntimeUBSize() { return GetUBSizeInBytes(); }

// On a chip with vector registers it also drains the pipes.
template <int cycles = 1>
void Nop()
{
    if constexpr (cycles > 0 && VECTOR_REG_WIDTH != 0) {
        PipeBarrier<PIPE_ALL>();
    }
}

} // namespace FRACTILE_ARCH_NAMESPACE

constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
inline void* GetSsbufBaseAddr() { return fractile::PointerTo({fractile::Space::Mailbox, 0}); }

// The digits of __NPU_ARCH__, when printed with %x.
inline void GetArchVersion(uint32_t& version)
{
    const uint32_t decimal = fractile::CurrentCore().architecture->version;
    version = decimal / 1000 << 12 | decimal / 100 % 10 << 8 | decimal / 10 % 10 << 4 | decimal % 10;
}

// Time is estimated only after a launch, so this clock just advances each time that it is read.
inline int64_t GetSystemCycle() { return ++fractile::CurrentCore().clockReadings; }

[[gnu::noinline]] inline int64_t GetProgramCounter() { return reinterpret_cast<int64_t>(__builtin_return_address(0)); }

enum class EngineType : int32_t { AIC = 1, AIV = 2 };

// Calls `function` on one kind of core only.
template <EngineType engine, auto function, class... Arguments>
void Async(Arguments... arguments)
{
    if (fractile::ActsAs(engine == EngineType::AIC ? fractile::CoreKind::Cube : fractile::CoreKind::Vector)) {
        function(arguments...);
    }
}

// These two let the kernels of a fused graph overlap. A launch of one kernel ends before the next begins.
template <pipe_t vectorPipe = PIPE_MTE3, pipe_t cubePipe = PIPE_FIX, bool force = false>
void SetNextTaskStart()
{
}

template <bool force = false>
void WaitPreTaskEnd()
{
}

// A profile always covers the whole launch.
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}

template <pipe_t pipe>
void MarkStamp(uint16_t index)
{
    fractile::InRange("MarkStamp", "index", index, 0, 4095);
}

template <pipe_t pipe, uint16_t index>
void MarkStamp()
{
    static_assert(index < 4096, "MarkStamp: the index has 12 bits, so it must be in 0..4095");
}

#ifdef ASCENDC_TIME_STAMP_ON
template <bool enabled = true>
#else
template <bool enabled = false>
#endif
void PrintTimeStamp(uint32_t id)
{
    if constexpr (enabled) {
        printf("descId is %u, rsv is 0, timeStamp is %ld, pcPtr is %ld, entry is 0.\n", id, GetSystemCycle(),
               GetProgramCounter());
    }
}

struct CheckLocalMemoryIAParam {
    uint8_t enableBit = 0;
    uint32_t startAddr = 0;
    uint32_t endAddr = 0;
    bool isScalarRead = false;
    bool isScalarWrite = false;
    bool isVectorRead = false;
    bool isVectorWrite = false;
    bool isMteRead = false;
    bool isMteWrite = false;
    bool isEnable = false;
    uint32_t reserved = 0;
};

template <bool supported = false>
void CheckLocalMemoryIA(const CheckLocalMemoryIAParam& /*params*/)
{
    static_assert(supported, "CheckLocalMemoryIA is not supported; run with --gdb, and set a watchpoint on the bytes");
}

} // namespace AscendC

inline void asc_prof_start() {}
inline void asc_prof_stop() {}

template <pipe_t pipe = PIPE_S>
void asc_mark_stamp(uint16_t index)
{
    AscendC::MarkStamp<pipe>(index);
}

template <pipe_t pipe = PIPE_S, uint16_t index>
void asc_mark_stamp()
{
    AscendC::MarkStamp<pipe, index>();
}

#define asc_time_stamp(id) ::AscendC::PrintTimeStamp(id)
#define TRACE_START(...) void()
#define TRACE_STOP(...) void()

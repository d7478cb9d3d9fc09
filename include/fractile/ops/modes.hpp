// Per-core modes. Each applies to the operations that are issued after it is set.
#pragma once

#include <cstdint>

#include <fractile/numeric/forward.hpp>
#include <fractile/runtime/core.hpp>
#include <fractile/runtime/report.hpp>

namespace fractile::detail {

template <class Element>
void SetAtomic(isa::Atomic atomic)
{
    constexpr DataType type = kDataTypeOf<Element>;
    static_assert(EnumSet<DataType>{DataType::Int8, DataType::Int16, DataType::Int32, DataType::Half,
                                    DataType::BFloat16, DataType::Float}
                      .Has(type),
                  "SetAtomicAdd, SetAtomicMax, SetAtomicMin: the type must be int8_t, int16_t, int32_t, half, "
                  "bfloat16_t or float");
    CurrentCore().Choose(LastingMode::Atomic).atomic = atomic;
    CurrentCore().modes.atomicType = type;
}

inline constexpr int kNoSaturationBit = 48;
inline constexpr int kKeepFp8NaNBit = 50;

template <int first, int last>
constexpr uint64_t ControlMask()
{
    static_assert(0 <= first && first <= last && last < 64,
                  "SetCtrlSpr, GetCtrlSpr: the bits must satisfy 0 <= first <= last <= 63");
    return ~uint64_t{0} >> (63 - last + first) << first;
}

} // namespace fractile::detail

namespace AscendC {

template <class Element>
void SetAtomicAdd()
{
    fractile::detail::SetAtomic<Element>(fractile::isa::Atomic::Add);
}

template <class Element>
void SetAtomicMax()
{
    fractile::detail::SetAtomic<Element>(fractile::isa::Atomic::Max);
}

template <class Element>
void SetAtomicMin()
{
    fractile::detail::SetAtomic<Element>(fractile::isa::Atomic::Min);
}

inline void DisableDmaAtomic()
{
    fractile::CurrentCore().Choose(fractile::LastingMode::Atomic).atomic = fractile::isa::Atomic::None;
}
inline void SetAtomicNone() { DisableDmaAtomic(); }

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

inline void SetHF32Mode(bool enable) { fractile::CurrentCore().Choose(fractile::LastingMode::Hf32).hf32 = enable; }
inline void SetHF32Mode(HF32Mode mode) { SetHF32Mode(mode == HF32Mode::ENABLE); }
inline void SetHF32TransMode(bool nearestZero) { fractile::CurrentCore().modes.hf32TiesAway = nearestZero; }
inline void SetHF32TransMode(HF32TransMode mode) { SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO); }

// These choose the order in which Mmad produces fractals, or warm a cache. No value depends on them.
inline void SetMMLayoutTransform(bool /*rowMajor*/) {}
inline void SetMMRowMajor() {}
inline void SetMMColumnMajor() {}
inline void ICachePreLoad(int64_t /*length*/) {}

// Bits first..last of the control register. Bit 48 turns saturation off, and bit 50 keeps fp8 NaNs.
template <int8_t first, int8_t last>
void SetCtrlSpr(int64_t value)
{
    constexpr uint64_t mask = fractile::detail::ControlMask<first, last>();
    if (last - first < 63 && !fractile::InRange("SetCtrlSpr", "value", value, 0, mask >> first)) {
        return;
    }
    fractile::CoreState& core = fractile::CurrentCore();
    core.control = (core.control & ~mask) | static_cast<uint64_t>(value) << first;
    core.modes.saturate = (core.control >> fractile::detail::kNoSaturationBit & 1) == 0;
    core.modes.keepFp8NaN = (core.control >> fractile::detail::kKeepFp8NaNBit & 1) != 0;
}

template <int8_t first, int8_t last>
int64_t GetCtrlSpr()
{
    return static_cast<int64_t>((fractile::CurrentCore().control & fractile::detail::ControlMask<first, last>()) >>
                                first);
}

struct AscendCUtils {
    static void SetOverflow(uint64_t toInfinity)
    {
        SetCtrlSpr<fractile::detail::kNoSaturationBit, fractile::detail::kNoSaturationBit>(
            static_cast<int64_t>(toInfinity));
    }
};

// It leaves control bit 48 as it is.
inline void InitSocState()
{
    fractile::CoreState& core = fractile::CurrentCore();
    DisableDmaAtomic();
    SetHF32Mode(false);
    SetHF32TransMode(false);
    SetCtrlSpr<0, 63>(static_cast<int64_t>(core.control & uint64_t{1} << fractile::detail::kNoSaturationBit));
    core.convolutionPadValue = 0;
}

} // namespace AscendC

// Per-core modes. Each applies to the operations that are issued after it is set.
#pragma once

#include <cstdint>

#include <fractile/arch/target.hpp>
#include <fractile/numeric/forward.hpp>
#include <fractile/runtime/core.hpp>
#include <fractile/runtime/issue.hpp>
#include <fractile/runtime/report.hpp>

namespace fractile::detail {

// These note the user's line, which a finding names if the mode is left on.
FRACTILE_KEEP_CALL_SITE void TurnAtomicModeOn(isa::Atomic atomic);
FRACTILE_KEEP_CALL_SITE void TurnCounterModeOn();

// How many elements the last GatherMask kept.
FRACTILE_KEEP_CALL_SITE uint64_t ReadKeptCount(const char* call);

template <class Element>
void SetAtomicType()
{
    constexpr DataType type = kDataTypeOf<Element>;
    static_assert(EnumSet<DataType>{DataType::Int8, DataType::Int16, DataType::Int32, DataType::Half,
                                    DataType::BFloat16, DataType::Float}
                      .Has(type),
                  "SetAtomicAdd, SetAtomicMax, SetAtomicMin: the type must be int8_t, int16_t, int32_t, half, "
                  "bfloat16_t or float");
    CurrentCore().modes.atomicType = type;
}

template <class Element>
void SetAtomic(isa::Atomic atomic)
{
    SetAtomicType<Element>();
    TurnAtomicModeOn(atomic);
}

template <int first, int last>
constexpr uint64_t ControlMask()
{
    static_assert(0 <= first && first <= last && last < 64,
                  "SetCtrlSpr, GetCtrlSpr, ResetCtrlSpr: the bits must satisfy 0 <= first <= last <= 63");
    return ~uint64_t{0} >> (63 - last + first) << first;
}

inline constexpr int kNoSaturationBit = 48;
inline constexpr int kKeepFp8NaNBit = 50;
inline constexpr int kClampIntegersBit = 53;
inline constexpr int kWrapCastsBit = 59;
inline constexpr int kGlobalSaturationBit = 60;

// The control register, which is the core's modes in another form. `written` are the bits that a call means to set.
uint64_t Control();
void SetControl(const char* call, uint64_t value, uint64_t written = ~uint64_t{0});
void ResetControl(uint64_t bits);

// A flag is on when this bit has the value `on`.
struct SaturationFlag {
    int bit;
    bool on;
};
inline constexpr SaturationFlag kSaturationFlags[] = {
    {kNoSaturationBit, false}, {kKeepFp8NaNBit, false}, {kClampIntegersBit, true}, {kWrapCastsBit, false}};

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

template <class Element>
void SetAtomicType()
{
    fractile::detail::SetAtomicType<Element>();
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

// Bits first..last of the control register. docs/reference/numbers.md lists them.
template <int8_t first, int8_t last>
void SetCtrlSpr(int64_t value)
{
    constexpr uint64_t mask = fractile::detail::ControlMask<first, last>();
    if (last - first == 63 || fractile::InRange("SetCtrlSpr", "value", value, 0, mask >> first)) {
        fractile::detail::SetControl("SetCtrlSpr", static_cast<uint64_t>(value) << first, mask);
    }
}

template <int8_t first, int8_t last>
int64_t GetCtrlSpr()
{
    return static_cast<int64_t>((fractile::detail::Control() & fractile::detail::ControlMask<first, last>()) >> first);
}

inline namespace FRACTILE_ARCH_NAMESPACE {

template <int8_t first, int8_t last>
void ResetCtrlSpr()
{
    static_assert(fractile::kTarget.Has(fractile::Quirk::ResetsControl) || first > last,
                  "ResetCtrlSpr: only 3510 has it; use SetSaturationFlag or SetCtrlSpr");
    fractile::detail::ResetControl(fractile::detail::ControlMask<first, last>());
}

} // namespace FRACTILE_ARCH_NAMESPACE

enum class SaturationMode : uint8_t { FLOAT, FLOAT8, INT, CAST };
enum class OverrideStrategy : uint8_t { USE_API, USE_GLOBAL };

template <SaturationMode mode>
void SetSaturationFlag(bool saturate)
{
    constexpr auto flag = fractile::detail::kSaturationFlags[static_cast<int>(mode)];
    SetCtrlSpr<flag.bit, flag.bit>(saturate == flag.on ? 1 : 0);
}

template <SaturationMode mode>
bool GetSaturationFlag()
{
    constexpr auto flag = fractile::detail::kSaturationFlags[static_cast<int>(mode)];
    return (GetCtrlSpr<flag.bit, flag.bit>() != 0) == flag.on;
}

template <OverrideStrategy strategy>
void SetSaturationStrategy()
{
    constexpr int bit = fractile::detail::kGlobalSaturationBit;
    SetCtrlSpr<bit, bit>(static_cast<int64_t>(strategy));
}

inline OverrideStrategy GetSaturationStrategy()
{
    constexpr int bit = fractile::detail::kGlobalSaturationBit;
    return static_cast<OverrideStrategy>(GetCtrlSpr<bit, bit>());
}

struct AscendCUtils {
    static void SetOverflow(uint64_t toInfinity)
    {
        SetCtrlSpr<fractile::detail::kNoSaturationBit, fractile::detail::kNoSaturationBit>(
            static_cast<int64_t>(toInfinity));
    }

    static uint64_t GetRsvdCnt() { return fractile::detail::ReadKeptCount("GetRsvdCnt"); }
    static constexpr int32_t GetC0Count(int32_t elementBytes) { return int32_t{fractile::kLineBytes} / elementBytes; }
};

// It leaves control bit 48 as it is, and on 2201 the other bits of saturation and those of HF32 too.
inline void InitSocState()
{
    fractile::CoreState& core = fractile::CurrentCore();
    DisableDmaAtomic();
    if (core.architecture->Has(fractile::Quirk::ResetsControl)) {
        SetHF32Mode(false);
        SetHF32TransMode(false);
        core.storeAtomicType = 0;
        fractile::detail::ResetControl(~(uint64_t{1} << fractile::detail::kNoSaturationBit));
    }
    core.convolutionPadValue = 0;
    core.copyLoops[0] = core.copyLoops[1] = core.copyLoops[2] = {};
    core.ResetVectorState();
}

} // namespace AscendC

// The vector function that a core is running: what its register calls may touch, and what they cost.
#pragma once

#include <array>
#include <cstring>
#include <functional>
#include <optional>

#include <fractile/isa/registers.hpp>
#include <fractile/runtime/vector_function.hpp>

#include "device/check/bounds.hpp"
#include "device/check/function_checker.hpp"
#include "device/pipes/pipes.hpp"
#include "device/timing/function_timer.hpp"
#include "device/units/vector/registers/recent_loops.hpp"

namespace fractile::device {

using timing::Pairing;
using RegisterTaints = std::array<check::Taint, isa::kRegisterBytes>;

// Given a known length, the compiler would copy with the narrowest SIMD registers. The C library takes the widest.
[[gnu::always_inline]] inline void CopyWidely(void* to, const void* from, size_t bytes)
{
    asm("" : "+r"(bytes));
    std::memcpy(to, from, bytes);
}

// A core has one, which serves all its functions in turn.
class VectorFunction {
public:
    // What a function takes along from scalar code, besides the modes.
    struct Call {
        units::Issued issued;
        std::array<uint64_t, 2> vectorMask; // low word first
    };

    // `checker` is null with checks off, and `recording` without an estimate. Frames are followed up to
    // `outermostFrame`.
    VectorFunction(Pipes& pipes, check::Bounds& bounds, check::CoreChecker* checker, const units::Context& context,
                   bool movesData, const void* outermostFrame, timing::Recording* recording, uint32_t core);

    // The one that this core is running. Otherwise null, after an error that names `call`.
    [[gnu::always_inline]] static VectorFunction* Running(const char* call)
    {
        VectorFunction* function = running_;
        if (function == nullptr) [[unlikely]] {
            ReportNoneRunning(call);
        }
        return function;
    }
    static bool IsAnyRunning() { return running_ != nullptr; }
    static VectorFunction* RunningOrNull() { return running_; }

    // Runs `body` as one instruction of the V pipe: now, or a copy of it when the pipe's turn comes.
    template <class Body>
    static void Issue(const char* call, Body body)
    {
        registers::CallFunction(call, std::move(body));
    }

    // A function that another one calls is part of that one: it is nested, and ended like any other.
    void Begin(const Call& call, const void* frame);
    void Nest() { ++depth_; }
    void End();
    void RunQueued(const Call& call, const std::function<void()>& body);

    // With the modes that the core had when the function was called.
    const units::Context& Context() const { return context_; }
    const Call& OwnCall() const { return call_; }
    bool MovesData() const { return movesData_; }
    check::NanTrap* NanTrap() const { return pipes_.NanTrap(); }

    // The line of the register call that is being made.
    [[gnu::always_inline]] const report::Site* Site() const
    {
        return report::CaptureSite(ownFrame_, call_.issued.site, outermostFrame_, callers_);
    }

    timing::FunctionTimer& Timer() { return timer_; }
    units::RecentLoops& Loops() { return loops_; }

    // One for each byte, or each bit of a mask. What was never written takes this call's own.
    RegisterTaints TaintsOf(const char* call, const isa::Register& source);
    RegisterTaints TaintsOf(const char* call, const isa::MaskRegister& source);

    // For lanes that a call leaves unspecified: `why` is an error at this line if they reach a result.
    check::Taint Mark(report::Message why);

    // Only for a taint that is not kWritten, which shows that checks are on.
    check::Origins& Origins() const { return checker_->KnownOrigins(); }

    // For a call that uses only the first `bytes` of a register, whose load may then have run past its data.
    void NoteShortUse(uint32_t bytes)
    {
        if (checker_) {
            checker_->NoteShortUse(bytes);
        }
    }

    void Fence(bool loads, bool stores);
    void FenceLoads();

    // The loads and stores of one call. Offsets are in UB.
    [[gnu::always_inline]] check::RegisterAccess AccessOf(const char* call, const void* name) const
    {
        return {call, checker_ ? Site() : nullptr, name};
    }
    uint64_t OffsetOf(const volatile void* pointer) const
    {
        const auto host = reinterpret_cast<uintptr_t>(pointer);
        return host <= detail::kLargestOffset ? host : host - reinterpret_cast<uintptr_t>(ub_);
    }
    void RequireAlignment(const char* call, const char* operand, uint64_t offset, uint32_t alignment)
    {
        if ((offset & (alignment - 1)) != 0) [[unlikely]] {
            ReportMisaligned(call, operand, offset, alignment);
        }
    }

    struct Loaded {
        const uint8_t* bytes; // zeros, after an error
        bool isTainted;       // only then is `taints` filled
    };
    [[gnu::always_inline]] Loaded Load(const check::RegisterAccess& load, uint64_t offset, uint32_t bytes,
                                       bool mayRunPast, check::Taint* taints)
    {
        if (offset > usableBytes_ - bytes && !Allows(load.call, units::Use::Read, offset, bytes, mayRunPast))
            [[unlikely]] {
            return {kZeros.data(), false};
        }
        return {ub_ + offset, checker_ && checker_->Load(load, offset, bytes, mayRunPast, taints)};
    }

    // Where the base of a gather lies, if its elements are all in UB and sound. Otherwise null, with nothing done.
    const uint8_t* LoadIfSound(const check::RegisterAccess& load, const check::Elements& elements)
    {
        const bool isSound = elements.end <= usableBytes_ && (!checker_ || checker_->LoadIfSound(load, elements));
        return isSound ? ub_ + elements.base : nullptr;
    }

    // `taints` is null if all of `source` is written.
    [[gnu::always_inline]] void Store(const check::RegisterAccess& store, uint64_t offset, const uint8_t* source,
                                      uint32_t bytes, const check::Taint* taints)
    {
        if (offset > usableBytes_ - bytes && !Allows(store.call, units::Use::Write, offset, bytes, false))
            [[unlikely]] {
            return;
        }
        if (checker_) {
            checker_->Store(store, offset, bytes, taints);
        }
        CopyWidely(ub_ + offset, source, bytes);
    }

    // Unaligned stores keep the bytes before `end` back. Those that are never released are wrong in UB.
    void Hold(const check::RegisterAccess& store, uint64_t end, uint32_t bytes);
    void Release(uint64_t end);

    // Squeeze<STORE_REG> sets this to the bytes that it kept, and the next unaligned store takes it.
    static constexpr uint64_t kNothingSqueezed = UINT64_MAX;
    uint64_t squeezedBytes = kNothingSqueezed;
    std::optional<uint64_t> ar;   // the special register; none until it has been cleared
    bool hasWarnedOfBase = false; // of a gather; once is enough for a function

private:
    struct Held {
        check::RegisterAccess store;
        uint64_t end;
        uint32_t bytes;
    };
    static constexpr std::array<uint8_t, 2 * isa::kRegisterBytes> kZeros = {};

    [[gnu::cold]] static void ReportNoneRunning(const char* call);
    [[gnu::cold]] void ReportMisaligned(const char* call, const char* operand, uint64_t offset, uint32_t alignment);
    bool Allows(const char* call, units::Use use, uint64_t offset, uint32_t bytes, bool mayRunPast);
    check::Taint TaintOfNewRegister(const char* call);

    static inline __thread VectorFunction* running_ __attribute__((tls_model("initial-exec"))) = nullptr;

    Pipes& pipes_;
    check::Bounds& bounds_;
    units::Context context_;
    bool movesData_;
    uint8_t* ub_;
    uint64_t usableBytes_;
    const void* outermostFrame_;
    const void* ownFrame_ = nullptr;        // that of the code which began the function, or one above it
    const report::Site* callers_ = nullptr; // of a function that has queued, and so runs below other frames
    Call call_ = {};
    uint32_t depth_ = 0;
    timing::FunctionTimer timer_;
    units::RecentLoops loops_;
    std::vector<Held> held_;
    std::optional<check::FunctionChecker> checker_;
};

// These also set `content`, or `taint`.
void SetTaints(isa::Register& target, const RegisterTaints& taints);
void SetTaints(isa::MaskRegister& target, const RegisterTaints& taints);

} // namespace fractile::device

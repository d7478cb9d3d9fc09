// What the instructions of one core wait for: flags, mutexes, unit flags and other cores.
#pragma once

#include <array>
#include <list>
#include <map>
#include <optional>
#include <utility>
#include <variant>

#include "device/check/core_checker.hpp"
#include "device/pipes/cross_core.hpp"
#include "device/pipes/scheduler.hpp"
#include "device/pipes/unit_flags.hpp"
#include "device/timing/recording.hpp"

namespace fractile::device {

// What the pipes of all cores of a launch have in common.
struct SharedByCores {
    const units::Grid& grid;
    Scheduler& scheduler;
    CrossCore& crossCore;
    timing::Recording* recording; // null unless time is estimated
};

// An instruction is admitted when it is issued, which gives it a claim, and passes when its turn has come on its pipe.
// Pass returns false if it must still wait.
class Synchroniser {
public:
    using PerPipe = std::array<uint32_t, kPipeCount>;

    // The n-th wait takes the n-th set.
    struct FlagState {
        isa::Flag flag;
        uint32_t key;
        bool isRaised = false;
        Signal first = {};
        std::list<Signal> later = {}; // while the waiting pipe lags behind
        check::Pairing::Balance balance = {};
    };

    using UnitFlagUse = std::optional<UnitFlags::Use>;
    using Claim = std::variant<std::monostate, FlagState*, PerPipe, UnitFlagUse>;

    // `checker` is null with checks off.
    Synchroniser(const SharedByCores& shared, uint32_t core, check::CoreChecker* checker, report::Drafts& drafts);

    template <class Instruction, class Description>
    auto Admit(const units::Issued& issued, const Instruction& instruction, const Description* footprint)
    {
        if constexpr (std::derived_from<Instruction, isa::Flag>) {
            FlagState& state = StateOf(instruction);
            if (checker_ != nullptr) {
                if constexpr (std::same_as<Instruction, isa::SetFlag>) {
                    checker_->pairing.IssueSet(instruction, state.balance, issued);
                } else {
                    --state.balance.sets;
                }
            }
            return &state;
        } else if constexpr (std::derived_from<Instruction, isa::Mutex>) {
            return TakeTurn(instruction);
        } else if constexpr (requires { instruction.unitFlag; }) {
            return instruction.unitFlag == isa::UnitFlag::Off ? UnitFlagUse()
                                                              : UnitFlags::UseOf(instruction, *footprint);
        } else {
            return std::monostate();
        }
    }

    bool Pass(const units::Issued& issued, const isa::SetFlag& flag, FlagState* state)
    {
        if (checker_ != nullptr) {
            checker_->pairing.RunSet(flag, state->balance, issued, state->isRaised, checker_->order);
            if (check::IsBarrier(flag)) {
                checker_->order.Barrier(flag.from);
            }
        }
        Release(issued, std::exchange(state->isRaised, true) ? state->later.emplace_back() : state->first);
        return true;
    }
    bool Pass(const units::Issued& issued, const isa::WaitFlag& /*flag*/, FlagState* state)
    {
        if (!state->isRaised) {
            return false;
        }
        Acquire(issued, state->first);
        state->balance.lastWait = issued.tick;
        state->isRaised = !state->later.empty();
        if (state->isRaised) {
            state->first = state->later.front();
            state->later.pop_front();
        }
        return true;
    }
    bool Pass(const units::Issued& issued, const isa::Barrier& barrier, std::monostate /*claim*/)
    {
        if (barrier.clearsUnitFlags) [[unlikely]] {
            HandOver(issued, unitFlags_.DrainOfAllBefore(issued.Number()));
        }
        if (checker_ != nullptr) {
            checker_->order.Barrier(barrier.pipe);
        }
        return true;
    }
    bool Pass(const units::Issued& issued, const isa::Lock& lock, const PerPipe& awaitedUnlocks);
    bool Pass(const units::Issued& issued, const isa::Unlock& unlock, std::monostate claim);
    bool Pass(const units::Issued& issued, const isa::CrossCoreSet& flag, std::monostate claim);
    bool Pass(const units::Issued& issued, const isa::CrossCoreWait& flag, std::monostate claim);

    // Null unless the flag has been used lately.
    [[gnu::always_inline]] FlagState* RecentStateOf(const isa::Flag& flag) const
    {
        const uint32_t key = KeyOf(flag);
        FlagState* state = recentFlags_[key % recentFlags_.size()];
        return state != nullptr && state->key == key ? state : nullptr;
    }

    // Before and after an instruction with a unit flag does its work.
    bool Pass(const units::Issued& issued, const UnitFlags::Use& use);
    void HandOver(const units::Issued& issued, const UnitFlags::Use& use);

    // For scalar code that signals to another core through a word of GM. Its earlier stores may still be on their way.
    Signal Publish(const units::Issued& issued);
    void Observe(const units::Issued& issued, const Signal& signal) { Acquire(issued, signal); }

    // The pipe whose Lock was issued last, unless an Unlock has been since.
    std::optional<Pipe> HolderOf(uint8_t mutex) { return MutexOf(mutex).holder; }

    // Null if the kernel has never used this flag of its own.
    const FlagState* KnownStateOf(const isa::Flag& flag) const { return hasKernelFlags_ ? LookUp(flag) : nullptr; }

    const std::map<uint32_t, FlagState>& FlagStates() const { return flags_; }
    const UnitFlags& UnitFlagStates() const { return unitFlags_; }

    // When the core has ended: reports what is still set, locked or full.
    void Finish();

private:
    // Ownership follows the order of issue: a lock waits for the unlocks that were issued before it.
    struct MutexState {
        PerPipe unlocksIssued = {};
        PerPipe unlocksDone = {};
        std::array<Signal, kPipeCount> lastUnlock = {};
        std::optional<Pipe> holder;
    };

    // A try of a wait for other cores, with CrossCore::Arrivals at that time. If neither has changed, it would fail
    // again.
    struct Attempt {
        units::Tick tick;
        uint64_t arrivals;

        bool operator==(const Attempt&) const = default;
    };

    void Release(const units::Issued& issued, Signal& signal)
    {
        signal.core = core_;
        signal.event = issued.Number();
        signal.site = issued.site;
        if (checker_ != nullptr) {
            checker_->order.Release(issued.pipe, signal.clock);
        }
    }
    void Acquire(const units::Issued& issued, const Signal& signal)
    {
        if (checker_ != nullptr) {
            checker_->order.Acquire(issued.pipe, signal.clock, signal.core);
        }
        if (shared_.recording != nullptr) [[unlikely]] {
            shared_.recording->AddWait(core_, issued.Number(), signal.core, signal.event);
        }
    }

    // Built field by field: the caller has just stored them singly, and one load of all four would stall the host CPU.
    // The low bits name a slot, which no two of a kernel's own flags share.
    static uint32_t KeyOf(const isa::Flag& flag)
    {
        static_assert(kPipeCount <= 8);
        const uint32_t number = 2U * flag.id + static_cast<uint32_t>(flag.ofLibrary);
        return (number * 8 + static_cast<uint32_t>(flag.to)) * 8 + static_cast<uint32_t>(flag.from);
    }
    FlagState& StateOf(const isa::Flag& flag)
    {
        FlagState* state = RecentStateOf(flag);
        return state != nullptr ? *state : FindState(flag);
    }
    FlagState& FindState(isa::Flag flag);
    const FlagState* LookUp(isa::Flag flag) const;
    MutexState& MutexOf(uint8_t id) { return mutexes_[id] ? *mutexes_[id] : AddMutex(id); }
    [[gnu::noinline]] MutexState& AddMutex(uint8_t id);
    PerPipe TakeTurn(const isa::Lock& lock);
    std::monostate TakeTurn(const isa::Unlock& unlock);
    void CheckCounter(const units::Issued& issued, const isa::CrossCoreWait& flag, const std::vector<Signal>& sets);
    std::vector<const check::Clock*> ClocksInFlight() const;

    SharedByCores shared_;
    uint32_t core_;
    check::CoreChecker* checker_;
    report::Drafts& drafts_;
    std::map<uint32_t, FlagState> flags_; // each made at its first use
    bool hasKernelFlags_ = false;
    std::array<FlagState*, 1024> recentFlags_ = {};
    std::array<std::unique_ptr<MutexState>, 256> mutexes_;
    std::array<Attempt, kPipeCount> lastWaits_ = {};
    UnitFlags unitFlags_;
};

} // namespace fractile::device

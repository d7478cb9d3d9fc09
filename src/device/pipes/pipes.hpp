// The pipes of one core. An instruction runs as it is issued, unless its pipe is waiting; then it queues.
#pragma once

#include "device/check/bounds.hpp"
#include "device/check/nan/trap.hpp"
#include "device/pipes/queue.hpp"
#include "device/units/execute.hpp"
#include "device/units/vector/shapes/straight_loops.hpp"

namespace fractile::device {

inline constexpr const units::Footprint* kNoFootprint = nullptr;

class Pipes {
public:
    // `checker` is null with checks off.
    Pipes(const SharedByCores& shared, const Options& options, uint32_t core, const memory::AddressMap& memory,
          check::Bounds& bounds, check::CoreChecker* checker, report::Drafts& drafts);

    // False if the core lacks the pipe, or is abandoned.
    bool Takes(Pipe pipe) const { return takes_[static_cast<size_t>(pipe)]; }

    // Whether nothing queues, is checked or is timed, so that Execute is all that an instruction with no unit flag
    // needs.
    bool IsUnwatched() const { return unwatched_; }

    template <units::DataInstruction Data>
    void Execute(const Data& data, const isa::Modes& modes)
    {
        context_.modes = modes;
        units::Execute(context_, data);
    }
    [[gnu::always_inline]] void Execute(const isa::Vector& vector, const isa::Modes& modes)
    {
        Execute(units::StraightLoops::KeyOf(vector), vector, modes);
    }
    [[gnu::always_inline]] void Execute(uint64_t key, const isa::Vector& vector, const isa::Modes& modes)
    {
        straightLoops_.Run(context_, key, vector, modes);
    }

    // The short path of a flag, while nothing queues or is timed: a set of a flag that is down, or a wait for one that
    // is up. Otherwise it does nothing, and is false.
    template <std::derived_from<isa::Flag> Flag, class FindSite>
    [[gnu::always_inline]] bool PassAtOnce(const Flag& flag, FindSite&& findSite)
    {
        constexpr bool kSets = std::same_as<Flag, isa::SetFlag>;
        Synchroniser::FlagState* state = synchroniser_.RecentStateOf(flag);
        if (!allowsShortPaths_ || state == nullptr || state->isRaised == kSets || (!kSets && !state->later.empty())) {
            return false;
        }
        if (checker_ != nullptr) {
            if (!checker_->IsSettled() || !checker_->order.ExchangeAtOnce<kSets>(kSets ? flag.from : flag.to,
                                                                                 lastTick_ + 1, state->first.clock)) {
                return false;
            }
            ++lastTick_;
            state->balance.sets = kSets ? 1 : 0;
        }
        state->isRaised = kSets;
        if (kSets && checker_ != nullptr && !flag.ofLibrary) {
            state->balance.lastSet = findSite();
        }
        return true;
    }

    // The short path of a plain vector instruction with checks on, within its bounds. If it is true, Execute follows,
    // and otherwise Accept.
    [[gnu::always_inline]] bool PassIfRepeat(const char* call, const report::Site* site, const isa::Vector& vector)
    {
        if (!allowsShortPaths_ || !executesPlainly_ || checker_ == nullptr ||
            !checker_->CheckIfRepeat({call, site, Pipe::V, {}, lastTick_ + 1}, vector)) {
            return false;
        }
        ++lastTick_;
        return true;
    }

    // `description` is kNoFootprint for synchronisation. It has passed the bounds check if `executes`; otherwise only a
    // unit flag takes effect. If the instruction has no site and queues, it takes findSite().
    template <class Instruction, class Description, class FindSite>
    [[gnu::always_inline]] void Accept(units::Issued issued, const Instruction& instruction,
                                       const Description* description, bool executes, FindSite&& findSite)
    {
        if (isInFunction_) [[unlikely]] {
            RefuseInFunction(issued.call, findSite());
            return;
        }
        const bool queues = queued_ != 0 && !QueueOf(issued.pipe).entries.empty();
        AssignTick(issued, instruction, description, queues);
        auto claim = synchroniser_.Admit(issued, instruction, description);
        if (queues || !TryRun(issued, instruction, claim, description, executes)) [[unlikely]] {
            issued.site = issued.site != nullptr ? issued.site : findSite();
            Enqueue(issued, instruction, std::move(claim), executes);
        } else if (queued_ != 0) [[unlikely]] {
            constexpr bool kEndsNoWait = units::DataInstruction<Instruction> && std::is_empty_v<decltype(claim)>;
            if (!kEndsNoWait || HasNewArrivals()) {
                Advance();
            }
        }
    }

    std::optional<Pipe> HolderOf(uint8_t mutex) { return synchroniser_.HolderOf(mutex); }
    const Synchroniser::FlagState* KnownStateOf(const isa::Flag& flag) const
    {
        return synchroniser_.KnownStateOf(flag);
    }

    // Makes the check when `pipe` has done all that was issued to it so far.
    void CheckWhenReached(Pipe pipe, std::function<void()> check);

    // The mark is made when `pipe` has done all that was issued to it so far.
    void IssueMark(Pipe pipe, check::Mark mark);

    // A vector function is the kernel's own code. If V is idle it is admitted, and the core runs it; otherwise it
    // queues.
    bool IsIdle(Pipe pipe) { return queued_ == 0 || (Advance(), QueueOf(pipe).entries.empty()); }
    void AdmitFunction(units::Issued& issued) { AssignTick(issued, units::FunctionCall{}, kNoFootprint, false); }
    void QueueFunction(units::Issued issued, FunctionBody body);

    // Between these two no pipe advances, and none takes an instruction.
    bool IsInFunction() const { return isInFunction_; }
    void EnterFunction();
    void LeaveFunction();

    // Stalls scalar code. If that is for ever, the deadlock gets the `note`.
    void AwaitIdle(Pipe pipe, const report::DraftNote& note);
    // The same, but false as soon as no core can go on without this one.
    bool AwaitIdleWhileOthersRun(Pipe pipe);

    const size_t& QueuedCount() const { return queued_; }

    // Null without --trap-nan.
    check::NanTrap* NanTrap() const { return nanTrap_.get(); }

    // Runs whatever has become ready.
    void Advance();

    // These stall scalar code until every pipe is idle.
    void IssueBarrierOfAll(units::Issued issued);
    void Finish();

    // Scalar code tells another core through a word of GM what it knows to be complete, or learns that from one.
    Signal Publish(units::Issued issued);
    void Observe(units::Issued issued, const Signal& signal);
    void LandScalarStores(units::Issued issued);

    // Stalls scalar code until no queued instruction writes `range`, or reads it if `readsToo`.
    void AwaitAccessesTo(const units::Range& range, bool readsToo);

    // After a deadlock or a refusal, the kernel runs on to its end, and must issue nothing more.
    bool IsAbandoned() const { return !Takes(Pipe::S); }
    void Abandon();

private:
    // Also shows the instruction to the timing model and to the clocks.
    template <class Instruction, class Description>
    [[gnu::always_inline]] void AssignTick(units::Issued& issued, const Instruction& instruction,
                                           const Description* description, bool queues)
    {
        issued.tick = ++lastTick_;
        if (shared_.recording != nullptr) [[unlikely]] {
            Record(issued, instruction, description);
        }
        if (checker_ != nullptr) {
            checker_->SettleScalarAccesses();
            checker_->order.Enter(issued.pipe, issued.tick, queues);
        }
    }

    template <class Instruction, class Claim, class Description>
    [[gnu::always_inline]] bool TryRun(const units::Issued& issued, const Instruction& instruction, const Claim& claim,
                                       const Description* description, bool executes)
    {
        if constexpr (units::DataInstruction<Instruction>) {
            const UnitFlags::Use* unitFlag = nullptr;
            if constexpr (std::same_as<Claim, Synchroniser::UnitFlagUse>) {
                unitFlag = claim ? &*claim : nullptr;
            }
            if (unitFlag != nullptr && !synchroniser_.Pass(issued, *unitFlag)) {
                return false;
            }
            if constexpr (std::same_as<Instruction, units::AnyShape>) {
                if (executes && movesData_ && instruction.ReachDependsOnData()) {
                    RunDataDependent(issued, instruction, *description);
                    return true;
                }
            }
            if (executes) {
                context_.modes = issued.modes;
                if (checker_ != nullptr) {
                    checker_->CheckInstruction(issued, instruction, *description, context_);
                }
                if (executesPlainly_) {
                    Execute(instruction, context_.modes);
                } else if (nanTrap_) {
                    nanTrap_->Execute({issued.call, issued.site}, instruction, context_);
                }
            }
            if (unitFlag != nullptr) {
                synchroniser_.HandOver(issued, *unitFlag);
            }
            return true;
        } else {
            return synchroniser_.Pass(issued, instruction, claim);
        }
    }

    // These two take copies out of line, so that the short paths can keep theirs in registers.
    template <class Instruction, class Description>
    [[gnu::noinline]] void Record(units::Issued issued, const Instruction& instruction, const Description* description)
    {
        if constexpr (units::DataInstruction<Instruction>) {
            const units::Footprint& footprint = units::WholeFootprint(*description);
            shared_.recording->Add(core_, issued, instruction, &footprint);
        } else {
            shared_.recording->Add(core_, issued, instruction, nullptr);
        }
    }
    template <class Instruction, class Claim>
    [[gnu::noinline]] void Enqueue(units::Issued issued, const Instruction& instruction, Claim claim, bool executes)
    {
        PipeQueue& queue = QueueOf(issued.pipe);
        queue.entries.emplace_back(issued, instruction, std::move(claim), executes);
        AwaitRoomIn(queue);
    }

    void RunDataDependent(const units::Issued& issued, const units::AnyShape& shape, units::Footprint footprint);
    void UpdateShortPaths();
    void AwaitRoomIn(PipeQueue& queue);
    bool AdvanceAll(bool runsFunctions);
    bool HasNewArrivals() const { return arrivalsSeen_ != shared_.crossCore.Arrivals(); }
    bool TryRun(const Queued& entry);
    template <class Condition>
    void StallUntil(Condition&& condition, const report::DraftNote* note = nullptr);
    bool AwaitsOtherCores() const;
    [[gnu::cold]] void RefuseInFunction(const char* call, const report::Site* site);
    PipeQueue& QueueOf(Pipe pipe) { return queues_[static_cast<size_t>(pipe)]; }

    SharedByCores shared_;
    uint32_t core_;
    check::Bounds& bounds_;
    check::CoreChecker* checker_;
    report::Drafts& drafts_;
    units::Context context_;
    bool movesData_;
    bool executesPlainly_;
    bool waitsForPipes_;
    bool allowsShortPaths_ = false; // nothing queues or is timed, and no vector function runs
    bool unwatched_ = false;
    bool isInFunction_ = false;
    std::array<bool, kPipeCount> takes_ = {};
    size_t queued_ = 0;
    uint64_t arrivalsSeen_ = 0; // of cross-core signals, when the queues were last tried
    units::Tick lastTick_ = 0;
    Synchroniser synchroniser_;
    PipeQueues queues_;
    units::StraightLoops straightLoops_;
    std::unique_ptr<check::NanTrap> nanTrap_;
};

} // namespace fractile::device

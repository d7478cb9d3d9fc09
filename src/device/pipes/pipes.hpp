// The pipes of one core. An operation runs as it is issued, unless its pipe is waiting; then it queues.
#pragma once

#include <array>
#include <list>
#include <memory>
#include <unordered_map>

#include "device/check/core_checker.hpp"
#include "device/memory/view.hpp"
#include "device/pipes/cross_core.hpp"
#include "device/pipes/scheduler.hpp"
#include "device/pipes/unit_flags.hpp"
#include "device/timing/recording.hpp"
#include "device/units/operation.hpp"

namespace fractile::device {

// What the pipes of all cores of a launch have in common.
struct SharedByCores {
    const Options& options;
    const units::Grid& grid;
    Scheduler& scheduler;
    CrossCore& crossCore;
    timing::Recording* recording; // null unless time is estimated
};

class Pipes {
public:
    // `checker` is null with checks off.
    Pipes(const SharedByCores& launch, uint32_t core, check::CoreChecker* checker, report::Drafts& drafts)
        : launch_(launch), core_(core), checker_(checker), drafts_(drafts)
    {
    }

    // `footprint` has passed the bounds check if `executes`; otherwise only the operation's unit flag takes effect.
    void IssueData(const units::Operation& operation, const units::Footprint& footprint, const memory::View& view,
                   bool executes);
    void IssueSync(const units::Operation& operation);

    // The mark is made when `pipe` has done all that was issued to it so far.
    void IssueMark(Pipe pipe, check::Mark mark, const memory::View& view);

    // Runs whatever has become ready.
    void Advance();

    // Stalls scalar code until every pipe is idle.
    void Drain(const units::Operation& barrier);
    void DrainAtEnd();

    // Stalls scalar code until no queued instruction writes `range`, or reads it if `readsToo`.
    void AwaitAccessesTo(const units::Range& range, bool readsToo);

    // After a deadlock or a refusal, the kernel runs on to its end and nothing that it issues has any effect.
    bool IsAbandoned() const { return abandoned_; }
    void Abandon();

private:
    using PerPipe = std::array<uint32_t, kPipeCount>;

    struct FlagState {
        std::vector<Signal> raised; // the n-th wait takes the n-th set
        size_t taken = 0;
    };

    // Ownership follows the order of issue: a lock waits for the unlocks that were issued before it.
    struct MutexState {
        PerPipe unlocksIssued = {};
        PerPipe unlocksDone = {};
        std::array<Signal, kPipeCount> lastUnlock = {};
        std::optional<Pipe> holder;
    };

    struct Entry {
        // As an aggregate, each would first be cleared whole.
        Entry(const units::Operation& issued, check::Tick issuedAt) : operation(issued), tick(issuedAt) {}

        units::Operation operation;
        check::Tick tick;
        const memory::View* view = nullptr; // null if the data is not to be moved
        std::optional<UnitFlags::Use> unitFlag;
        PerPipe awaitedUnlocks = {};

        uint32_t Event() const { return static_cast<uint32_t>(tick - 1); }
    };

    void Enqueue(const units::Operation& operation);
    Entry Record(const units::Operation& operation, const units::Footprint* footprint);
    void Submit(Entry&& entry);
    bool TryRun(const Entry& entry);
    template <units::DataInstruction Data>
    bool TryRun(const Entry& entry, const Data& data);
    bool TryRun(const Entry& entry, const isa::SetFlag& flag);
    bool TryRun(const Entry& entry, const isa::WaitFlag& flag);
    bool TryRun(const Entry& entry, const isa::Lock& lock);
    bool TryRun(const Entry& entry, const isa::Unlock& unlock);
    bool TryRun(const Entry& entry, const isa::CrossCoreSet& flag);
    bool TryRun(const Entry& entry, const isa::CrossCoreWait& flag);
    bool TryRun(const Entry& entry, const isa::Barrier& barrier);

    Signal Release(const Entry& entry);
    void Acquire(const Entry& entry, const Signal& signal);

    template <class Condition>
    void StallUntil(Condition&& condition);
    size_t DepthOf(Pipe pipe) const;
    bool IsFull(Pipe pipe) const;
    bool AwaitsOtherCores() const;
    void ReportDeadlock();
    void ReportUndrainedBlocks();
    void CheckCounterDepth(const Entry& entry, const isa::CrossCoreWait& flag, const std::vector<Signal>& sets);
    std::string AwaitedBy(const Entry& entry) const;

    FlagState& StateOf(const isa::Flag& flag);
    std::list<Entry>& QueueOf(Pipe pipe) { return queues_[static_cast<size_t>(pipe)]; }

    SharedByCores launch_;
    uint32_t core_;
    check::CoreChecker* checker_;
    report::Drafts& drafts_;
    std::array<std::list<Entry>, kPipeCount> queues_;
    size_t queued_ = 0;
    std::multimap<check::Tick, std::pair<check::Mark, const memory::View*>> marksAfter_;
    check::Tick lastTick_ = 0;
    bool abandoned_ = false;

    std::vector<std::unique_ptr<FlagState>> flags_; // each made at its first use
    std::unordered_map<uint8_t, MutexState> mutexes_;
    UnitFlags unitFlags_;
    const units::Footprint* freshFootprint_ =
        nullptr; // of the instruction that is being issued, to save working it out again
};

} // namespace fractile::device

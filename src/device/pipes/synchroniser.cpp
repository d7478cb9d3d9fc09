// Passes signals from the instructions that release them to those that acquire them.
#include "device/pipes/synchroniser.hpp"

#include <algorithm>
#include <bit>

namespace fractile::device {

Synchroniser::Synchroniser(const SharedByCores& shared, uint32_t core, check::CoreChecker* checker,
                           report::Drafts& drafts)
    : shared_(shared), core_(core), checker_(checker), drafts_(drafts)
{
    if (checker != nullptr) {
        checker->order.clocksInFlight = [this] { return ClocksInFlight(); };
    }
}

Synchroniser::FlagState& Synchroniser::FindState(isa::Flag flag)
{
    FlagState& state =
        flags_.try_emplace(std::bit_cast<uint32_t>(flag), FlagState{flag, KeyOf(flag), false, {core_}}).first->second;
    hasKernelFlags_ = hasKernelFlags_ || !flag.ofLibrary;
    if (!check::IsBarrier(flag)) { // which the short path does not know
        recentFlags_[state.key % recentFlags_.size()] = &state;
    }
    return state;
}

const Synchroniser::FlagState* Synchroniser::LookUp(isa::Flag flag) const
{
    const auto found = flags_.find(std::bit_cast<uint32_t>(flag));
    return found != flags_.end() ? &found->second : nullptr;
}

Synchroniser::MutexState& Synchroniser::AddMutex(uint8_t id)
{
    mutexes_[id] = std::make_unique<MutexState>();
    return *mutexes_[id];
}

Synchroniser::PerPipe Synchroniser::TakeTurn(const isa::Lock& lock)
{
    MutexState& mutex = MutexOf(lock.id);
    mutex.holder = lock.pipe;
    return mutex.unlocksIssued;
}

std::monostate Synchroniser::TakeTurn(const isa::Unlock& unlock)
{
    MutexState& mutex = MutexOf(unlock.id);
    mutex.holder.reset();
    ++mutex.unlocksIssued[check::IndexOf(unlock.pipe)];
    return {};
}

bool Synchroniser::Pass(const units::Issued& issued, const isa::Lock& lock, const PerPipe& awaitedUnlocks)
{
    const MutexState& mutex = *mutexes_[lock.id];
    if (mutex.unlocksDone != awaitedUnlocks &&
        !std::ranges::equal(mutex.unlocksDone, awaitedUnlocks, std::greater_equal{})) {
        return false;
    }
    // Two sections on one pipe are not ordered by the mutex.
    for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
        if (awaitedUnlocks[pipe] != 0 && pipe != check::IndexOf(lock.pipe)) {
            Acquire(issued, mutex.lastUnlock[pipe]);
        }
    }
    return true;
}

bool Synchroniser::Pass(const units::Issued& issued, const isa::Unlock& unlock, std::monostate /*claim*/)
{
    MutexState& mutex = *mutexes_[unlock.id];
    ++mutex.unlocksDone[check::IndexOf(unlock.pipe)];
    Release(issued, mutex.lastUnlock[check::IndexOf(unlock.pipe)]);
    return true;
}

bool Synchroniser::Pass(const units::Issued& issued, const isa::CrossCoreSet& flag, std::monostate /*claim*/)
{
    Signal signal;
    Release(issued, signal);
    if (checker_ != nullptr) {
        checker_->order.Export(signal.clock);
    }
    for (const uint32_t core : shared_.crossCore.Set(core_, flag, signal)) {
        shared_.scheduler.Wake(core);
    }
    return true;
}

bool Synchroniser::Pass(const units::Issued& issued, const isa::CrossCoreWait& flag, std::monostate /*claim*/)
{
    const Attempt attempt{issued.tick, shared_.crossCore.Arrivals()};
    if (std::exchange(lastWaits_[check::IndexOf(issued.pipe)], attempt) == attempt) {
        return false;
    }
    const CrossCore::Arrival arrival = shared_.crossCore.Take(core_, flag);
    if (!arrival) {
        return false;
    }
    if (checker_ != nullptr && flag.mode < isa::kServiceMode) {
        CheckCounter(issued, flag, *arrival);
    }
    for (const Signal& signal : *arrival) {
        Acquire(issued, signal);
    }
    return true;
}

Signal Synchroniser::Publish(const units::Issued& issued)
{
    Signal signal{core_, issued.Number(), issued.site};
    if (checker_ != nullptr) {
        signal.clock = checker_->order.ClockOf(Pipe::S);
        checker_->order.Export(signal.clock);
    }
    return signal;
}

void Synchroniser::CheckCounter(const units::Issued& issued, const isa::CrossCoreWait& flag,
                                const std::vector<Signal>& sets)
{
    shared_.crossCore.CheckAgainstSyncAll(core_, CrossCore::CounterOf(flag), sets, drafts_);
    const auto* wait = checker_->counterDepth.Add(CrossCore::CounterOf(flag), {flag.pipe, issued.tick});
    const auto follows = [&](const Signal& set) { return set.Follows(core_, wait->pipe, wait->tick); };
    if (wait != nullptr && std::ranges::none_of(sets, follows)) {
        report::Draft draft = CrossCore::OverflowAt(std::ranges::min(sets, {}, &Signal::core).site);
        draft.notes.push_back({issued.site, "waited for here"});
        drafts_.Add(std::move(draft));
    }
}

bool Synchroniser::Pass(const units::Issued& issued, const UnitFlags::Use& use)
{
    if (unitFlags_.AwaitedBlock(use)) {
        return false;
    }
    unitFlags_.AcquireAll(use, [&](const Signal& signal) { Acquire(issued, signal); });
    return true;
}

void Synchroniser::HandOver(const units::Issued& issued, const UnitFlags::Use& use)
{
    if (use.handsOver) {
        Signal signal;
        Release(issued, signal);
        unitFlags_.HandOver(use, signal);
    }
}

std::vector<const check::Clock*> Synchroniser::ClocksInFlight() const
{
    std::vector<const check::Clock*> clocks;
    const auto add = [&](const Signal& signal) { clocks.push_back(&signal.clock); };
    for (const auto& [key, state] : flags_) {
        if (state.isRaised) {
            add(state.first);
            std::ranges::for_each(state.later, add);
        }
    }
    for (const std::unique_ptr<MutexState>& mutex : mutexes_) {
        if (mutex) {
            std::ranges::for_each(mutex->lastUnlock, add);
        }
    }
    unitFlags_.ForEachSignal(add);
    return clocks;
}

void Synchroniser::Finish()
{
    shared_.crossCore.NoteReturned(core_);
    if (checker_ == nullptr) {
        return;
    }
    for (const auto& [key, state] : flags_) {
        checker_->pairing.Finish(state.flag, state.balance);
    }
    checker_->pairing.FinishMutexes();
    if (const auto full = unitFlags_.FirstFullBlock()) {
        drafts_.Add({Severity::Error, FindingKind::Flag, full->second->site,
                     report::Say("Mmad with unit flag 3 leaves L0C byte {} marked full at exit, which stalls the next "
                                 "Mmad there; copy all of its result out with unit flag 3",
                                 full->first * UnitFlags::kBlockBytes)});
    }
}

} // namespace fractile::device

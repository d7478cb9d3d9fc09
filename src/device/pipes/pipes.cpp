// Queues operations, and runs each when what it waits for has happened.
#include "device/pipes/pipes.hpp"

#include <algorithm>

#include "device/units/execute.hpp"
#include "device/units/overlap.hpp"

namespace fractile::device {
namespace {

using check::IndexOf;

// Only the depth of the cube's short queues is published. The others are taken to hold twice as much.
constexpr size_t kShortQueueDepth = 32;

// Our libraries issue more instructions than the vendor's, so behind one of their waits this only bounds memory.
constexpr size_t kLibraryQueueDepth = 4096;

} // namespace

Pipes::Entry Pipes::Record(const units::Operation& operation, const units::Footprint* footprint)
{
    if (launch_.recording != nullptr) {
        launch_.recording->Add(core_, operation, footprint);
    }
    ++lastTick_;
    if (checker_ != nullptr) {
        checker_->SettleScalarAccesses();
        checker_->order.Issued(operation.pipe, lastTick_);
    }
    return {operation, lastTick_};
}

void Pipes::IssueData(const units::Operation& operation, const units::Footprint& footprint, const memory::View& view,
                      bool executes)
{
    Entry entry = Record(operation, &footprint);
    entry.view = executes ? &view : nullptr;
    freshFootprint_ = &footprint;
    std::visit(
        [&](const auto& instruction) {
            if constexpr (requires { instruction.unitFlag; }) {
                if (instruction.unitFlag != isa::UnitFlag::Off) {
                    entry.unitFlag = UnitFlags::UseOf(instruction, footprint);
                }
            }
        },
        operation.instruction);
    Submit(std::move(entry));
}

void Pipes::IssueSync(const units::Operation& operation)
{
    if (checker_ != nullptr) {
        checker_->pairing.Issued(operation);
    }
    if (const auto* lock = std::get_if<isa::Lock>(&operation.instruction)) {
        // A lock of an id that another pipe still holds waits for the work issued on that pipe so far.
        const std::optional<Pipe> holder = mutexes_[lock->id].holder;
        if (holder && holder != lock->pipe) {
            Enqueue({isa::Unlock{{*holder, lock->id}}, operation.call, operation.site, *holder, operation.modes});
        }
    }
    Enqueue(operation);
}

void Pipes::IssueMark(Pipe pipe, check::Mark mark, const memory::View& view)
{
    if (checker_ == nullptr || abandoned_) {
        return;
    }
    if (const std::list<Entry>& queue = QueueOf(pipe); !queue.empty()) {
        marksAfter_.insert({queue.back().tick, {std::move(mark), &view}});
    } else {
        checker_->Marks(mark, view);
    }
}

void Pipes::Enqueue(const units::Operation& operation)
{
    Entry entry = Record(operation, nullptr);
    if (const auto* lock = std::get_if<isa::Lock>(&operation.instruction)) {
        MutexState& mutex = mutexes_[lock->id];
        mutex.holder = lock->pipe;
        entry.awaitedUnlocks = mutex.unlocksIssued;
    } else if (const auto* unlock = std::get_if<isa::Unlock>(&operation.instruction)) {
        MutexState& mutex = mutexes_[unlock->id];
        mutex.holder.reset();
        ++mutex.unlocksIssued[IndexOf(unlock->pipe)];
    }
    Submit(std::move(entry));
}

void Pipes::Submit(Entry&& entry)
{
    const Pipe pipe = entry.operation.pipe;
    std::list<Entry>& queue = QueueOf(pipe);
    const bool done = abandoned_ || (queue.empty() && TryRun(entry));
    freshFootprint_ = nullptr;
    if (done) {
        Advance();
        return;
    }
    queue.push_back(std::move(entry));
    ++queued_;
    StallUntil([&] { return !IsFull(pipe); });
}

size_t Pipes::DepthOf(Pipe pipe) const
{
    const bool isShort =
        launch_.grid.architecture.Has(Quirk::ShortCubeQueues) && (pipe == Pipe::M || pipe == Pipe::MTE1);
    return isShort ? kShortQueueDepth : 2 * kShortQueueDepth;
}

// The instruction that waits has left the queue.
bool Pipes::IsFull(Pipe pipe) const
{
    const std::list<Entry>& queue = queues_[IndexOf(pipe)];
    if (pipe == Pipe::S || queue.size() <= DepthOf(pipe) + 1) {
        return pipe == Pipe::S && !queue.empty();
    }
    const auto isKernels = [](const Entry& entry) { return !units::IsOfLibrary(entry.operation.instruction); };
    return queue.size() > kLibraryQueueDepth ||
           (isKernels(queue.front()) &&
            static_cast<size_t>(std::ranges::count_if(queue, isKernels)) > DepthOf(pipe) + 1);
}

void Pipes::Advance()
{
    if (checker_ != nullptr && queued_ != 0) {
        checker_->SettleScalarAccesses();
    }
    for (size_t before = 0; queued_ != 0 && queued_ != before;) {
        before = queued_;
        for (std::list<Entry>& queue : queues_) {
            while (!queue.empty() && TryRun(queue.front())) {
                while (const auto due = marksAfter_.extract(queue.front().tick)) {
                    checker_->Marks(due.mapped().first, *due.mapped().second);
                }
                queue.pop_front();
                --queued_;
            }
        }
    }
}

template <class Condition>
void Pipes::StallUntil(Condition&& condition)
{
    for (Advance(); !condition(); Advance()) {
        if (!AwaitsOtherCores() || !launch_.scheduler.Block(core_)) {
            ReportDeadlock();
            Abandon();
        }
    }
}

void Pipes::Drain(const units::Operation& barrier)
{
    const Entry entry = Record(barrier, nullptr);
    StallUntil([&] { return queued_ == 0; });
    if (checker_ != nullptr) {
        checker_->order.Begin(Pipe::S, entry.tick);
        checker_->order.BarrierOfAllPipes();
    }
}

void Pipes::DrainAtEnd()
{
    StallUntil([&] { return queued_ == 0; });
    if (checker_ != nullptr && !abandoned_) {
        checker_->pairing.Finish();
        ReportUndrainedBlocks();
    }
}

void Pipes::AwaitAccessesTo(const units::Range& range, bool readsToo)
{
    const auto touches = [&]<class Data>(const Data& data) {
        if constexpr (units::DataInstruction<Data>) {
            return std::ranges::any_of(units::FootprintOf(data), [&](const units::Access& access) {
                return (readsToo || access.use != units::Use::Read) && access.range.start.space == range.start.space &&
                       units::Overlap(access.range, range);
            });
        }
        return false;
    };
    StallUntil([&] {
        return std::ranges::none_of(queues_, [&](const std::list<Entry>& queue) {
            return std::ranges::any_of(
                queue, [&](const Entry& entry) { return std::visit(touches, entry.operation.instruction); });
        });
    });
}

void Pipes::Abandon()
{
    abandoned_ = true;
    queues_ = {};
    queued_ = 0;
}

bool Pipes::AwaitsOtherCores() const
{
    return std::ranges::any_of(queues_, [](const std::list<Entry>& queue) {
        return !queue.empty() && std::holds_alternative<isa::CrossCoreWait>(queue.front().operation.instruction);
    });
}

Signal Pipes::Release(const Entry& entry)
{
    const Pipe pipe = entry.operation.pipe;
    return {core_, entry.Event(), pipe, entry.operation.site,
            checker_ != nullptr ? checker_->order.Release(pipe) : check::Clock{}};
}

void Pipes::Acquire(const Entry& entry, const Signal& signal)
{
    if (checker_ != nullptr) {
        checker_->order.Acquire(entry.operation.pipe, signal.clock, signal.core);
    }
    if (launch_.recording != nullptr) {
        launch_.recording->AddWait(core_, entry.Event(), signal.core, signal.event);
    }
}

template <units::DataInstruction Data>
bool Pipes::TryRun(const Entry& entry, const Data& data)
{
    if (entry.unitFlag) {
        if (unitFlags_.Obstacle(*entry.unitFlag)) {
            return false;
        }
        unitFlags_.AcquireAll(*entry.unitFlag, [&](const Signal& signal) { Acquire(entry, signal); });
    }
    if (entry.view != nullptr) {
        const units::Context context{*entry.view, launch_.grid.architecture, entry.operation.modes,
                                     launch_.options.instructionSet};
        if (checker_ != nullptr && freshFootprint_ != nullptr) {
            checker_->Runs(entry.operation, entry.tick, *freshFootprint_, context);
        } else if (checker_ != nullptr) {
            checker_->Runs(entry.operation, entry.tick, units::FootprintOf(data), context);
        }
        if (!launch_.options.timingOnly) {
            units::Execute(context, data);
        }
    }
    if (entry.unitFlag && entry.unitFlag->handsOver) {
        unitFlags_.HandOver(*entry.unitFlag, Release(entry));
    }
    return true;
}

bool Pipes::TryRun(const Entry& entry)
{
    if (checker_ != nullptr) {
        checker_->order.Begin(entry.operation.pipe, entry.tick);
    }
    return std::visit([&](const auto& instruction) { return TryRun(entry, instruction); }, entry.operation.instruction);
}

Pipes::FlagState& Pipes::StateOf(const isa::Flag& flag)
{
    const size_t index =
        ((flag.id * 2U + (flag.ofLibrary ? 1 : 0)) * kPipeCount + IndexOf(flag.from)) * kPipeCount + IndexOf(flag.to);
    if (index >= flags_.size()) {
        flags_.resize(index + 1);
    }
    if (!flags_[index]) {
        flags_[index] = std::make_unique<FlagState>();
    }
    return *flags_[index];
}

bool Pipes::TryRun(const Entry& entry, const isa::SetFlag& flag)
{
    StateOf(flag).raised.push_back(Release(entry));
    return true;
}

bool Pipes::TryRun(const Entry& entry, const isa::WaitFlag& flag)
{
    FlagState& state = StateOf(flag);
    if (state.raised.empty()) {
        return false;
    }
    Acquire(entry, state.raised[state.taken]);
    if (++state.taken == state.raised.size()) {
        state.raised.clear();
        state.taken = 0;
    }
    return true;
}

bool Pipes::TryRun(const Entry& entry, const isa::Lock& lock)
{
    const MutexState& mutex = mutexes_[lock.id];
    if (!std::ranges::equal(mutex.unlocksDone, entry.awaitedUnlocks, std::greater_equal{})) {
        return false;
    }
    // Two sections on one pipe are not ordered by the mutex.
    for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
        if (entry.awaitedUnlocks[pipe] != 0 && pipe != IndexOf(lock.pipe)) {
            Acquire(entry, mutex.lastUnlock[pipe]);
        }
    }
    return true;
}

bool Pipes::TryRun(const Entry& entry, const isa::Unlock& unlock)
{
    MutexState& mutex = mutexes_[unlock.id];
    ++mutex.unlocksDone[IndexOf(unlock.pipe)];
    mutex.lastUnlock[IndexOf(unlock.pipe)] = Release(entry);
    return true;
}

bool Pipes::TryRun(const Entry& /*entry*/, const isa::Barrier& barrier)
{
    if (checker_ != nullptr) {
        checker_->order.Barrier(barrier.pipe);
    }
    return true;
}

bool Pipes::TryRun(const Entry& entry, const isa::CrossCoreSet& flag)
{
    const Signal signal = Release(entry);
    if (checker_ != nullptr) {
        checker_->order.Export(signal.clock);
    }
    for (const uint32_t core : launch_.crossCore.Set(core_, flag, signal)) {
        launch_.scheduler.Wake(core);
    }
    return true;
}

bool Pipes::TryRun(const Entry& entry, const isa::CrossCoreWait& flag)
{
    const CrossCore::Arrival arrival = launch_.crossCore.Take(core_, flag);
    if (!arrival) {
        return false;
    }
    if (checker_ != nullptr && flag.mode != isa::kServiceMode) {
        CheckCounterDepth(entry, flag, *arrival);
    }
    for (const Signal& signal : *arrival) {
        Acquire(entry, signal);
    }
    return true;
}

} // namespace fractile::device

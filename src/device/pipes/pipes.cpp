// Queues instructions, and runs each when what it waits for has happened.
#include "device/pipes/pipes.hpp"

#include <algorithm>

#include "device/pipes/deadlock.hpp"
#include "device/units/overlap.hpp"

namespace fractile::device {

Pipes::Pipes(const SharedByCores& shared, const Options& options, uint32_t core, const memory::AddressMap& memory,
             check::Bounds& bounds, check::CoreChecker* checker, report::Drafts& drafts)
    : shared_(shared), core_(core), bounds_(bounds), checker_(checker),
      drafts_(drafts), context_{memory, shared.grid.architecture, {}, options.instructionSet},
      movesData_(!options.timingOnly), executesPlainly_(movesData_ && !options.trapNan),
      waitsForPipes_(options.waitsForPipes), synchroniser_(shared, core, checker, drafts)
{
    if (movesData_ && options.trapNan) {
        nanTrap_ = std::make_unique<check::NanTrap>(shared.grid, core, checker, drafts);
    }
    // Only the depth of the cube's short queues is published. The others are taken to hold twice as much.
    constexpr size_t kShortDepth = 32;
    for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
        takes_[pipe] = HasPipe(shared.grid.KindOf(core), static_cast<Pipe>(pipe));
        queues_[pipe].depth = 2 * kShortDepth;
    }
    takes_[static_cast<size_t>(Pipe::MTE3)] |= shared.grid.architecture.Has(Quirk::StoresL1ToGm);
    if (shared.grid.architecture.Has(Quirk::ShortCubeQueues)) {
        QueueOf(Pipe::M).depth = QueueOf(Pipe::MTE1).depth = kShortDepth;
    }
    UpdateShortPaths();
}

void Pipes::UpdateShortPaths()
{
    allowsShortPaths_ = queued_ == 0 && shared_.recording == nullptr && !IsAbandoned() && !isInFunction_;
    unwatched_ = allowsShortPaths_ && checker_ == nullptr && executesPlainly_;
}

bool Pipes::AwaitsOtherCores() const
{
    return std::ranges::any_of(queues_, [](const PipeQueue& queue) {
        return !queue.entries.empty() && std::holds_alternative<isa::CrossCoreWait>(queue.entries.front().instruction);
    });
}

template <class Condition>
void Pipes::StallUntil(Condition&& condition, const report::DraftNote* note)
{
    // Queued instructions are plain data, which any thread can run; but a debugger must stop in the core's own.
    const auto errand = [&] { return AdvanceAll(false) || condition() || !AwaitsOtherCores(); };
    const bool isDebugged = nanTrap_ || waitsForPipes_;
    for (Advance(); !condition(); Advance()) {
        if (!AwaitsOtherCores() ||
            !shared_.scheduler.Block(core_, isDebugged ? Scheduler::Errand() : std::ref(errand))) {
            report::Draft deadlock = DescribeDeadlock(queues_, synchroniser_, shared_, core_);
            if (note != nullptr) {
                deadlock.notes.push_back(*note);
            }
            drafts_.Add(std::move(deadlock));
            Abandon();
        }
    }
}

// After an instruction has joined the queue.
void Pipes::AwaitRoomIn(PipeQueue& queue)
{
    const Queued& entry = queue.entries.back();
    const Pipe pipe = entry.issued.pipe;
    queue.ofKernel += units::IsOfLibrary(entry.instruction) ? 0 : 1;
    ++queued_;
    const auto hasRoom = [&] { return pipe == Pipe::S ? queue.entries.empty() : !queue.IsFull(); };
    // Behind an instruction that has been tried and must wait, a new one makes nothing ready.
    if (queue.entries.size() == 1 || !hasRoom() || HasNewArrivals()) {
        StallUntil(hasRoom);
    }
    if (waitsForPipes_) {
        AwaitIdleWhileOthersRun(pipe);
    }
}

bool Pipes::TryRun(const Queued& entry)
{
    if (checker_ != nullptr) {
        checker_->order.Begin(entry.issued.pipe, entry.issued.tick);
    }
    return std::visit(
        [&]<class Instruction>(const Instruction& instruction) {
            [[maybe_unused]] const auto& claim =
                std::get<decltype(synchroniser_.Admit(entry.issued, instruction, kNoFootprint))>(entry.claim);
            if constexpr (units::DataInstruction<Instruction>) {
                const auto& description = units::DescriptionOf(instruction);
                return TryRun(entry.issued, instruction, claim, &description, entry.executes);
            } else if constexpr (std::same_as<Instruction, units::FunctionCall>) {
                // The body may abandon the core, which empties the queues.
                FunctionBody(entry.function)(units::Issued(entry.issued));
                return !IsAbandoned();
            } else {
                return TryRun(entry.issued, instruction, claim, kNoFootprint, false);
            }
        },
        entry.instruction);
}

// For a shape such as a gather, whose offsets in UB say which bytes it touches: they are known only when it runs.
void Pipes::RunDataDependent(const units::Issued& issued, const units::AnyShape& shape, units::Footprint footprint)
{
    context_.modes = issued.modes;
    const auto known = footprint.end() - footprint.begin();
    if (std::optional<report::Message> objection = shape.DescribeReach(issued.call, context_, footprint)) {
        drafts_.Add({Severity::Error, FindingKind::Parameter, issued.site, std::move(*objection)});
    }
    if (!std::all_of(footprint.begin() + known, footprint.end(),
                     [&](const units::Access& access) { return bounds_.Allows(issued.call, issued.site, access); })) {
        return;
    }
    if (checker_ != nullptr) {
        footprint.GiveOwners(known, shape.owners.reached, shape.owners.reached);
        for (const units::Access& access : std::span(footprint.begin() + known, footprint.end())) {
            checker_->JudgeOverrun(
                {.call = issued.call, .site = issued.site, .access = access, .tick = issued.tick, .isLate = true});
        }
        checker_->CheckInstruction(issued, shape, footprint, context_);
    }
    if (nanTrap_) {
        nanTrap_->Execute({issued.call, issued.site}, shape, context_);
    } else {
        shape.Execute(context_);
    }
}

void Pipes::Advance() { AdvanceAll(true); }

// True if it has left a vector function that could run: that is the kernel's code, which needs the core's own thread.
bool Pipes::AdvanceAll(bool runsFunctions)
{
    if (isInFunction_) {
        return false;
    }
    if (checker_ != nullptr && queued_ != 0) {
        checker_->SettleScalarAccesses();
    }
    arrivalsSeen_ = shared_.crossCore.Arrivals();
    bool leavesFunction = false;
    const auto runs = [&](const Queued& entry) {
        const bool leaves = !runsFunctions && std::holds_alternative<units::FunctionCall>(entry.instruction);
        leavesFunction = leavesFunction || leaves;
        return !leaves && TryRun(entry);
    };
    for (size_t before = 0; queued_ != 0 && queued_ != before;) {
        before = queued_;
        for (PipeQueue& queue : queues_) {
            for (; !queue.entries.empty() && runs(queue.entries.front()); queue.entries.pop_front(), --queued_) {
                for (const check::Mark& mark : queue.entries.front().marks) {
                    checker_->ApplyMark(mark, context_.memory);
                }
                for (const std::function<void()>& check : queue.entries.front().checks) {
                    check();
                }
                queue.ofKernel -= units::IsOfLibrary(queue.entries.front().instruction) ? 0 : 1;
            }
        }
    }
    UpdateShortPaths();
    return leavesFunction;
}

void Pipes::IssueMark(Pipe pipe, check::Mark mark)
{
    if (checker_ == nullptr || IsAbandoned() || isInFunction_) {
        return;
    }
    if (auto& entries = QueueOf(pipe).entries; !entries.empty()) {
        entries.back().marks.push_back(std::move(mark));
    } else {
        checker_->ApplyMark(mark, context_.memory);
    }
}

void Pipes::CheckWhenReached(Pipe pipe, std::function<void()> check)
{
    if (auto& entries = QueueOf(pipe).entries; !entries.empty()) {
        entries.back().checks.push_back(std::move(check));
    } else {
        check();
    }
}

void Pipes::QueueFunction(units::Issued issued, FunctionBody body)
{
    AssignTick(issued, units::FunctionCall{}, kNoFootprint, true);
    PipeQueue& queue = QueueOf(issued.pipe);
    queue.entries.emplace_back(issued, units::FunctionCall{}, std::monostate(), true);
    queue.entries.back().function = std::move(body);
    AwaitRoomIn(queue);
}

void Pipes::EnterFunction()
{
    isInFunction_ = true;
    UpdateShortPaths();
}

void Pipes::LeaveFunction()
{
    isInFunction_ = false;
    UpdateShortPaths();
}

void Pipes::RefuseInFunction(const char* call, const report::Site* site)
{
    drafts_.Add({Severity::Error, FindingKind::Parameter, site,
                 report::Say("{} is called inside a vector function, which may only work on registers; call it before "
                             "or after the function",
                             call)});
}

void Pipes::AwaitIdle(Pipe pipe, const report::DraftNote& note)
{
    StallUntil([&] { return isInFunction_ || QueueOf(pipe).entries.empty(); }, &note);
}

bool Pipes::AwaitIdleWhileOthersRun(Pipe pipe)
{
    while (!IsIdle(pipe)) {
        if (!AwaitsOtherCores() || !shared_.scheduler.BlockWhileOthersRun(core_)) {
            return false;
        }
    }
    return true;
}

void Pipes::IssueBarrierOfAll(units::Issued issued)
{
    if (isInFunction_) {
        RefuseInFunction(issued.call, issued.site);
        return;
    }
    AssignTick(issued, isa::Barrier{Pipe::S, true}, kNoFootprint, false);
    StallUntil([&] { return queued_ == 0; });
    if (checker_ != nullptr) {
        checker_->order.BarrierOfAllPipes();
    }
}

Signal Pipes::Publish(units::Issued issued)
{
    AssignTick(issued, isa::Barrier{}, kNoFootprint, false);
    return synchroniser_.Publish(issued);
}

void Pipes::Observe(units::Issued issued, const Signal& signal)
{
    AssignTick(issued, isa::Barrier{}, kNoFootprint, false);
    synchroniser_.Observe(issued, signal);
}

void Pipes::LandScalarStores(units::Issued issued)
{
    AssignTick(issued, isa::Barrier{}, kNoFootprint, false);
    if (checker_ != nullptr) {
        check::Clock landed;
        checker_->order.Release(Pipe::S, landed);
        checker_->order.Acquire(Pipe::S, landed, core_);
    }
}

void Pipes::Finish()
{
    StallUntil([&] { return queued_ == 0; });
    if (!IsAbandoned()) {
        synchroniser_.Finish();
    }
}

void Pipes::AwaitAccessesTo(const units::Range& range, bool readsToo)
{
    // A vector function that has yet to run may touch any byte of UB.
    const auto touches = [&]<class Data>(const Data& data) {
        if constexpr (std::same_as<Data, units::AnyShape>) {
            if (data.ReachDependsOnData() && range.start.space == Space::UB) {
                return true;
            }
        }
        if constexpr (units::DataInstruction<Data>) {
            return std::ranges::any_of(units::FootprintOf(data), [&](const units::Access& access) {
                return (readsToo || access.use != units::Use::Read) && access.range.start.space == range.start.space &&
                       units::Overlap(access.range, range);
            });
        }
        return std::same_as<Data, units::FunctionCall> && range.start.space == Space::UB;
    };
    StallUntil([&] {
        return queued_ == 0 || std::ranges::none_of(queues_, [&](const PipeQueue& queue) {
                   return std::ranges::any_of(
                       queue.entries, [&](const Queued& entry) { return std::visit(touches, entry.instruction); });
               });
    });
}

void Pipes::Abandon()
{
    takes_ = {};
    for (PipeQueue& queue : queues_) {
        queue.entries.clear();
        queue.ofKernel = 0;
    }
    queued_ = 0;
    UpdateShortPaths();
}

} // namespace fractile::device

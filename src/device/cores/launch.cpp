// Gives each core its memories, and gathers what the cores found.
#include "device/cores/launch.hpp"

#include <algorithm>
#include <utility>

#include <fractile/numeric/integer.hpp>

#include "device/check/cache/other_cores.hpp"
#include "device/cores/core.hpp"
#include "device/cores/float_mode.hpp"
#include "device/report/publish.hpp"

namespace fractile::device {

Launch::Launch(const detail::StagedKernel& kernel, uint32_t blocks, const Options& launchOptions, memory::Card& card,
               LiveLaunches& others)
    : live(others), options(launchOptions), grid(kernel.kind, blocks, ArchitectureOf(kernel.architecture)),
      scheduler(grid, options.threads, [this](uint32_t core) { RunCore(core); }), crossCore(grid),
      leftModes(grid, card), recording(StartRecording(grid, options)), kernel_(kernel), card_(card)
{
    // A zero that is stored unseen would look like an unwritten byte.
    if (!options.check || options.timingOnly || !kernel.traits.showsStores) {
        card.unwritten.ForgetAll();
    }
}

Launch::Result Launch::Run()
{
    const memory::Card::InUse inUse(card_);
    // An exception that nobody catches ends the program without unwinding, so no lock may be held then.
    {
        const LiveLaunches::Entry entry(live, *this);
        scheduler.Run();
        const std::lock_guard lock(mutex_);
        PublishFindings();
    }
    if (exception_) {
        std::rethrow_exception(exception_);
    }
    return {completed_, std::move(gmUse_), meeting_};
}

void Launch::PublishSoFar()
{
    const memory::Card::InUse inUse(card_);
    const std::lock_guard lock(mutex_);
    for (const auto& [index, core] : std::exchange(cores_, {})) {
        Collect(index, *core);
    }
    for (auto& [block, memory] : blocks_) {
        Collect(block, memory);
    }
    completed_ = false;
    PublishFindings();
}

void Launch::PublishFindings()
{
    if (std::exchange(published_, true)) {
        return;
    }
    check::RaceReports gmRaces(grid);
    if (grid.Cores() > 1) {
        words.DropPolls(gmUse_);
        for (auto& [start, use] : gmUse_) {
            check::FindRacesBetweenCores(use, grid, gmRaces);
        }
    }
    report::Drafts all;
    for (const auto& [core, findings] : findings_) {
        all.Add(findings.ofCore);
        all.Add(findings.ofBlock);
        // Whether a core that lost a race saw unwritten bytes is chance, and the race is the thing to mend.
        if (!coresRaced_) {
            all.Add(findings.unwritten);
        }
    }
    const bool racedInGm = gmRaces.HasRaceBetweenCores();
    gmRaces.MoveTo(all);
    if (!racedInGm && !coresRaced_) {
        ReportUnwrittenGm(all);
    }
    if (!racedInGm && grid.Cores() > 1) {
        check::FindCacheHazards(std::move(cachedLines_), gmUse_, grid, all);
    }
    if (options.check && completed_) {
        crossCore.ReportOverflows(all);
        check::ReportMarks(gmUse_, all);
    }
    if (completed_) {
        leftModes.Finish(all);
    }
    // The bytes that a faulty launch has left unwritten must not draw findings of their own later.
    if (!completed_ || all.HasErrors()) {
        card_.unwritten.ForgetAll();
    }
    report::Publish(all, /*wasCutShort=*/!completed_);
}

void Launch::ReportUnwrittenGm(report::Drafts& all)
{
    for (const auto& [core, findings] : findings_) {
        all.Add(findings.unwrittenGm);
    }
    for (const auto& [need, call] : neededBytes_) {
        if (const auto& [address, bytes, site] = need; check::IsNeverWritten(address, bytes)) {
            all.Add({Severity::Error, FindingKind::Uninitialised, site,
                     report::Say("{}: the workspace in GM must start as zeros, and nothing has written it; a device "
                                 "does not clear new memory, so call aclrtMemset first",
                                 call)});
        }
    }
}

void Launch::RequireWritten(const units::Range& range, check::Party by)
{
    const std::lock_guard lock(mutex_);
    neededBytes_.try_emplace({range.start.offset, range.bytes, by.site}, by.call);
}

BlockMemory& Launch::MemoryOfBlock(uint32_t block)
{
    const std::lock_guard lock(mutex_);
    const auto [found, isNew] = blocks_.try_emplace(block);
    BlockMemory& memory = found->second;
    if (!isNew) {
        return memory.coresLeft != 0 ? memory : throw std::bad_alloc(); // its first core got too little
    }
    if (options.check) {
        memory.checks.emplace(grid);
    }
    const auto addCore = [&](std::optional<memory::CoreMemory>& core, CoreKind kind) {
        core.emplace(kind == CoreKind::Cube ? memory::Purpose::CubeCore : memory::Purpose::VectorCore);
        if (memory.checks) {
            memory.checks->AddCore(kind, *core);
        } else {
            core->Poisoned() = {};
        }
    };
    if (grid.cubesPerBlock != 0) {
        addCore(memory.cube, CoreKind::Cube);
    }
    for (uint32_t subBlock = 0; subBlock < grid.vectorsPerBlock; ++subBlock) {
        addCore(memory.vectors[subBlock], CoreKind::Vector);
    }
    memory.coresLeft = grid.CoresPerBlock();
    return memory;
}

void Launch::RunCore(uint32_t index)
try {
    const DeviceFloatMode floatMode;
    const memory::Card::InUse inUse(card_);
    live.prepareThread();
    const uint32_t block = grid.BlockOf(index);
    BlockMemory& memory = MemoryOfBlock(block);
    Core core(*this, index, memory);
    std::unique_lock lock(mutex_);
    cores_[index] = &core;
    lock.unlock();
    const std::exception_ptr exception = core.Run(kernel_);
    live.HaltIfAsked();

    lock.lock();
    cores_.erase(index);
    completed_ = completed_ && !core.IsAbandoned();
    if (exception && !exception_) {
        exception_ = exception;
    }
    Collect(index, core);
    if (--memory.coresLeft == 0) {
        Collect(block, memory);
        blocks_.erase(block);
    }
} catch (const std::bad_alloc&) {
    // On a pooled thread it would end the process. The launch throws it to its caller.
    const std::lock_guard lock(mutex_);
    cores_.erase(index);
    completed_ = false;
    exception_ = std::current_exception();
}

void Launch::Collect(uint32_t index, Core& core)
{
    if (check::CoreChecker* checker = core.Checker()) {
        checker->Finish(gmUse_);
        checker->cachedLines.Finish(cachedLines_);
        if (!checker->gmFlow.drafts.All().empty()) {
            findings_[index].unwrittenGm = std::move(checker->gmFlow.drafts);
        }
        if (!checker->UnwrittenDrafts().All().empty()) {
            findings_[index].unwritten = std::move(checker->UnwrittenDrafts());
        }
    }
    if (!core.Drafts().All().empty()) {
        findings_[index].ofCore = std::move(core.Drafts());
    }
}

void Launch::Collect(uint32_t block, BlockMemory& memory)
{
    std::optional<check::Block>& checks = memory.checks;
    if (checks && !checks->races.IsEmpty()) {
        coresRaced_ = coresRaced_ || checks->races.HasRaceBetweenCores();
        checks->races.MoveTo(findings_[block * grid.CoresPerBlock()].ofBlock);
    }
}

void Launch::NoteMeeting(const Meeting& meeting)
{
    if (options.check && grid.blocks > 1) {
        const std::lock_guard lock(mutex_);
        meeting_ = meeting_.call == nullptr || meeting.core < meeting_.core ? meeting : meeting_;
    }
}

bool Launch::WasZero(const uint8_t* bytes, uint64_t count)
{
    const std::lock_guard lock(mutex_);
    const auto [found, isNew] = wasZero_.try_emplace({bytes, count});
    if (isNew) {
        found->second = std::all_of(bytes, bytes + count, [](uint8_t byte) { return byte == 0; });
    }
    return found->second;
}

Launch::ArrayPlace Launch::PlaceOfArray(Space space, const void* declaration, uint64_t bytes, bool late)
{
    const std::lock_guard lock(mutex_);
    uint64_t& end = arrayEnds_[static_cast<size_t>(space)];
    const auto [found, isNew] =
        arrayPlaces_.try_emplace(declaration, ArrayPlace{RoundUp(end, units::AlignmentOf(space)), false});
    if (isNew && late && lateArrayBytes_ + bytes <= grid.UnreservedUb()) {
        lateArrayBytes_ += RoundUp(bytes, kLineBytes);
        found->second = {grid.UnreservedUb() - lateArrayBytes_, true};
    } else if (isNew) {
        end = found->second.offset + bytes;
    }
    return found->second;
}

} // namespace fractile::device

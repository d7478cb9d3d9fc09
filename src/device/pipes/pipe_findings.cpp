// The findings that only the state of the pipes shows: deadlocks, and flags that are left full or may overflow.
#include <algorithm>

#include <fmt/format.h>

#include "device/pipes/pipes.hpp"

namespace fractile::device {

std::string Pipes::AwaitedBy(const Entry& entry) const
{
    const units::Instruction& instruction = entry.operation.instruction;
    if (const auto* flag = std::get_if<isa::WaitFlag>(&instruction)) {
        return fmt::format("SetFlag<HardEvent::{}_{}>({})", NameOf(flag->from), NameOf(flag->to), flag->id);
    }
    if (const auto* lock = std::get_if<isa::Lock>(&instruction)) {
        return fmt::format("an earlier Unlock of mutex {}", lock->id);
    }
    if (const auto* flag = std::get_if<isa::CrossCoreWait>(&instruction)) {
        if (flag->mode == isa::kServiceMode) {
            return "the block's cube core, which serves calls only within REGIST_MATMUL_OBJ, and a shared product only "
                   "when the block's other vector core makes the same call";
        }
        const units::Grid& grid = launch_.grid;
        const std::string rounds =
            grid.blocks <= grid.BlocksAtOnce()
                ? ""
                : fmt::format(" (only {} of the {} blocks run at once)", grid.BlocksAtOnce(), grid.blocks);
        return (flag->mode >= CrossCore::kAllVectorCoresMode
                    ? "the other cores to reach SyncAll"
                    : fmt::format("CrossCoreSetFlag of id {} by other cores", flag->id)) +
               rounds;
    }
    return fmt::format("{} with unit flag 3 over L0C byte {}", entry.unitFlag->fills ? "a copy-out" : "an Mmad",
                       *unitFlags_.Obstacle(*entry.unitFlag) * UnitFlags::kBlockBytes);
}

void Pipes::ReportDeadlock()
{
    std::vector<const Entry*> stuck;
    for (const std::list<Entry>& queue : queues_) {
        if (!queue.empty()) {
            stuck.push_back(&queue.front());
        }
    }
    // The wait that was issued first is usually the cause of the others.
    std::ranges::sort(stuck, {}, &Entry::tick);
    const auto describe = [&](const Entry& entry) {
        return report::Say("{} on {} of {} core {} waits for ever for {}", entry.operation.call,
                           NameOf(entry.operation.pipe), NameOf(launch_.grid.KindOf(core_)),
                           launch_.grid.NumberOf(core_), AwaitedBy(entry));
    };
    report::Draft draft{Severity::Error, FindingKind::Deadlock, stuck.front()->operation.site,
                        describe(*stuck.front())};
    for (size_t i = 1; i < stuck.size(); ++i) {
        draft.notes.push_back({stuck[i]->operation.site, describe(*stuck[i]).text});
    }
    for (const Entry* entry : stuck) {
        if (const Pipe pipe = entry->operation.pipe; pipe != Pipe::S && IsFull(pipe)) {
            draft.notes.push_back({queues_[check::IndexOf(pipe)].back().operation.site,
                                   fmt::format("scalar code stalls here, since the queue of {} is full with {} "
                                               "instructions; issue what ends the wait earlier",
                                               NameOf(pipe), DepthOf(pipe))});
        }
    }
    drafts_.Add(std::move(draft));
}

void Pipes::ReportUndrainedBlocks()
{
    if (const auto full = unitFlags_.FirstFullBlock()) {
        drafts_.Add({Severity::Error, FindingKind::Flag, full->second->site,
                     report::Say("Mmad with unit flag 3 leaves L0C byte {} marked full at exit, which stalls the next "
                                 "Mmad there; copy all of "
                                 "its result out with unit flag 3",
                                 full->first * UnitFlags::kBlockBytes)});
    }
}

void Pipes::CheckCounterDepth(const Entry& entry, const isa::CrossCoreWait& flag, const std::vector<Signal>& sets)
{
    const auto* wait = checker_->counterDepth.Add(CrossCore::CounterOf(flag), {flag.pipe, entry.tick});
    const auto follows = [&](const Signal& set) { return set.Follows(core_, wait->pipe, wait->tick); };
    launch_.crossCore.CheckAgainstSyncAll(core_, CrossCore::CounterOf(flag), sets, drafts_);
    if (wait != nullptr && std::ranges::none_of(sets, follows)) {
        report::Draft draft = CrossCore::OverflowAt(std::ranges::min(sets, {}, &Signal::core).site);
        draft.notes.push_back({entry.operation.site, "waited for here"});
        drafts_.Add(std::move(draft));
    }
}

} // namespace fractile::device

// The text of a `deadlock` finding: each stuck pipe, and what it waits for.
#include <algorithm>

#include <fmt/format.h>

#include "device/pipes/queue.hpp"
#include "device/report/spelling.hpp"

namespace fractile::device {
namespace {

std::string AwaitedBy(const Queued& entry, const UnitFlags& unitFlags, const units::Grid& grid)
{
    const char* call = entry.issued.call;
    if (const auto* flag = std::get_if<isa::WaitFlag>(&entry.instruction)) {
        return report::FlagCall(report::IsOfCApi(call), true, NameOf(flag->from), NameOf(flag->to), flag->id);
    }
    if (const auto* lock = std::get_if<isa::Lock>(&entry.instruction)) {
        return fmt::format("an earlier {} of mutex {}", report::Spelt(call, "Unlock", "asc_unlock"), lock->id);
    }
    if (const auto* flag = std::get_if<isa::CrossCoreWait>(&entry.instruction)) {
        if (flag->mode == isa::kServiceMode) {
            return "the block's cube core, which serves calls only within REGIST_MATMUL_OBJ, and a shared product only "
                   "when the block's other vector core makes the same call";
        }
        const std::string rounds =
            grid.blocks <= grid.BlocksAtOnce()
                ? ""
                : fmt::format(" (only {} of the {} blocks run at once)", grid.BlocksAtOnce(), grid.blocks);
        if (flag->mode == isa::kWorkspaceMode) {
            return "another core to make the call that it pairs with, on the same workspace" + rounds;
        }
        return (flag->mode >= CrossCore::kAllVectorCoresMode
                    ? "the other cores to reach SyncAll"
                    : fmt::format("{} of id {} by other cores",
                                  report::Spelt(call, "CrossCoreSetFlag", "the matching arrival"), flag->id)) +
               rounds;
    }
    const UnitFlags::Use& use = std::get<Synchroniser::UnitFlagUse>(entry.claim).value();
    return fmt::format("{} with unit flag 3 over L0C byte {}", use.fills ? "a copy-out" : "an Mmad",
                       unitFlags.Obstacle(use).value() * UnitFlags::kBlockBytes);
}

} // namespace

report::Draft DescribeDeadlock(const PipeQueues& queues, const UnitFlags& unitFlags, const units::Grid& grid,
                               uint32_t core)
{
    std::vector<const Queued*> stuck;
    for (const PipeQueue& queue : queues) {
        if (!queue.entries.empty()) {
            stuck.push_back(&queue.entries.front());
        }
    }
    // The wait that was issued first is usually the cause of the others.
    std::ranges::sort(stuck, {}, [](const Queued* entry) { return entry->issued.tick; });
    const auto describe = [&](const Queued& entry) {
        return report::Say("{} on {} of {} core {} waits for ever for {}", entry.issued.call, NameOf(entry.issued.pipe),
                           NameOf(grid.KindOf(core)), grid.NumberOf(core), AwaitedBy(entry, unitFlags, grid));
    };
    report::Draft draft{Severity::Error, FindingKind::Deadlock, stuck.front()->issued.site, describe(*stuck.front())};
    for (size_t i = 1; i < stuck.size(); ++i) {
        draft.notes.push_back({stuck[i]->issued.site, describe(*stuck[i]).text});
    }
    for (const PipeQueue& queue : queues) {
        if (queue.IsFull()) {
            const units::Issued& last = queue.entries.back().issued;
            draft.notes.push_back({last.site, fmt::format("scalar code stalls here, since the queue of {} is full with "
                                                          "{} instructions; issue what ends the wait earlier",
                                                          NameOf(last.pipe), queue.depth)});
        }
    }
    return draft;
}

} // namespace fractile::device

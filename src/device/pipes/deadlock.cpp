// The text of a `deadlock` finding: each stuck pipe, what it waits for, and the signals that came instead.
#include "device/pipes/deadlock.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "device/check/core_name.hpp"
#include "device/report/spelling.hpp"

namespace fractile::device {
namespace {

// Of each kind of unclaimed signal.
constexpr size_t kMostSignalNotes = 4;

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
                       unitFlags.AwaitedBlock(use).value() * UnitFlags::kBlockBytes);
}

// "cube core 0 and vector cores 0 to 3, 6". The `cores` ascend.
std::string NamesOfCores(const std::vector<uint32_t>& cores, const units::Grid& grid)
{
    constexpr size_t kMostRuns = 12;
    std::vector<std::string> kinds;
    for (const CoreKind kind : {CoreKind::Cube, CoreKind::Vector}) {
        std::vector<uint32_t> numbers;
        for (const uint32_t core : cores) {
            if (grid.KindOf(core) == kind) {
                numbers.push_back(grid.NumberOf(core));
            }
        }
        std::vector<std::string> runs;
        for (size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
            if (runs.size() == kMostRuns) {
                runs.push_back(fmt::format("and {} more", numbers.size() - first));
                break;
            }
            while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) {
                ++last;
            }
            runs.push_back(first == last ? std::to_string(numbers[first])
                                         : fmt::format("{} to {}", numbers[first], numbers[last]));
        }
        if (!numbers.empty()) {
            kinds.push_back(
                fmt::format("{} core{} {}", NameOf(kind), numbers.size() > 1 ? "s" : "", fmt::join(runs, ", ")));
        }
    }
    return fmt::to_string(fmt::join(kinds, " and "));
}

template <class Wait, class Matches>
bool HasQueued(const PipeQueues& queues, Matches matches)
{
    return std::ranges::any_of(queues, [&](const PipeQueue& queue) {
        return std::ranges::any_of(queue.entries, [&](const Queued& entry) {
            const auto* wait = std::get_if<Wait>(&entry.instruction);
            return wait != nullptr && matches(*wait);
        });
    });
}

// Whether the one could be a slip for the other: it has the same pipes, or the same id and one of the pipes.
bool Resembles(const isa::Flag& set, const isa::Flag& wait)
{
    return (set.from == wait.from && set.to == wait.to) ||
           (set.id == wait.id &&
            (set.from == wait.from || set.to == wait.to || (set.from == wait.to && set.to == wait.from)));
}

void NoteUnclaimedFlags(report::Draft& draft, const std::vector<const Queued*>& stuck, const PipeQueues& queues,
                        const Synchroniser& synchroniser)
{
    const size_t most = draft.notes.size() + kMostSignalNotes;
    for (const auto& known : synchroniser.FlagStates()) {
        const Synchroniser::FlagState& state = known.second;
        const isa::Flag& flag = state.flag;
        const auto waiter = std::ranges::find_if(stuck, [&](const Queued* entry) {
            const auto* wait = std::get_if<isa::WaitFlag>(&entry->instruction);
            return wait != nullptr && !wait->ofLibrary && Resembles(flag, *wait);
        });
        const auto takesIt = [&](const isa::Flag& wait) { return std::bit_cast<uint32_t>(wait) == known.first; };
        if (state.isRaised && !flag.ofLibrary && waiter != stuck.end() && draft.notes.size() < most &&
            !HasQueued<isa::WaitFlag>(queues, takesIt)) {
            const std::string set = report::FlagCall(report::IsOfCApi((*waiter)->issued.call), true, NameOf(flag.from),
                                                     NameOf(flag.to), flag.id);
            draft.notes.push_back({state.balance.lastSet != nullptr ? state.balance.lastSet : draft.site,
                                   set + " lies unclaimed: no wait has been issued for it"});
        }
    }
}

void NoteOtherCores(report::Draft& draft, const PipeQueues& queues, const SharedByCores& shared, uint32_t core)
{
    if (std::string returned = DescribeReturned(shared.crossCore, shared.grid); !returned.empty()) {
        draft.notes.push_back({draft.site, std::move(returned)});
    }
    const size_t most = draft.notes.size() + kMostSignalNotes;
    for (const CrossCore::Unclaimed& signal : shared.crossCore.UnclaimedNear(core)) {
        const auto takesIt = [&](const isa::CrossCoreWait& wait) {
            return CrossCore::CounterOf(wait) == signal.counter;
        };
        const std::string senders = NamesOfCores(signal.senders, shared.grid);
        const std::optional<uint32_t> id = CrossCore::IdOf(signal.counter);
        if (draft.notes.size() == most) {
            break;
        }
        if (signal.senders.size() < signal.neededSenders) {
            draft.notes.push_back(
                {signal.site, fmt::format("{} is reached by {} alone, and needs {} cores",
                                          id ? fmt::format("this signal of id {}", *id) : "this SyncAll", senders,
                                          signal.neededSenders)});
        } else if (id && (signal.receiver != core || !HasQueued<isa::CrossCoreWait>(queues, takesIt))) {
            draft.notes.push_back(
                {signal.site, fmt::format("this signal from {} lies unclaimed on id {} of {}", senders, *id,
                                          NamesOfCores({signal.receiver}, shared.grid))});
        }
    }
}

} // namespace

std::string DescribeReturned(CrossCore& crossCore, const units::Grid& grid)
{
    const std::vector<uint32_t> cores = crossCore.Returned();
    return cores.empty() ? "" : NamesOfCores(cores, grid) + " had already returned";
}

report::Draft DescribeDeadlock(const PipeQueues& queues, const Synchroniser& synchroniser, const SharedByCores& shared,
                               uint32_t core)
{
    const units::Grid& grid = shared.grid;
    const UnitFlags& unitFlags = synchroniser.UnitFlagStates();
    std::vector<const Queued*> stuck;
    for (const PipeQueue& queue : queues) {
        if (!queue.entries.empty()) {
            stuck.push_back(&queue.entries.front());
        }
    }
    // The wait that was issued first is usually the cause of the others.
    std::ranges::sort(stuck, {}, [](const Queued* entry) { return entry->issued.tick; });
    const auto describe = [&](const Queued& entry) {
        return report::Say("{} on {} of {} waits for ever for {}", entry.issued.call, NameOf(entry.issued.pipe),
                           check::NameOfCore(grid, core), AwaitedBy(entry, unitFlags, grid));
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
    NoteUnclaimedFlags(draft, stuck, queues, synchroniser);
    // Only then have all the other cores come to rest.
    if (std::ranges::any_of(stuck, [](const Queued* entry) {
            return std::holds_alternative<isa::CrossCoreWait>(entry->instruction);
        })) {
        NoteOtherCores(draft, queues, shared, core);
    }
    return draft;
}

} // namespace fractile::device

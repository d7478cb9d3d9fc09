// Who hears a cross-core flag, and when.
#include "device/pipes/cross_core.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "device/check/rules/counter_depth.hpp"

namespace fractile::device {
namespace {

using isa::kCrossCoreIds;

constexpr uint8_t kPairMode = 4;
constexpr uint32_t kFirstSyncAllId = 11;
constexpr uint32_t kLastSyncAllId = 14;

} // namespace

// Modes 0 to 2 share counters, and use the low 4 bits of the id.
uint32_t CrossCore::CounterOf(const isa::CrossCoreFlag& flag)
{
    return flag.mode < kPairMode ? flag.id % kCrossCoreIds : flag.mode * kCrossCoreIds + flag.id;
}

std::optional<uint32_t> CrossCore::IdOf(uint32_t counter)
{
    return counter < kAllVectorCoresMode * kCrossCoreIds ? std::optional(counter % (kPairMode * kCrossCoreIds))
                                                         : std::nullopt;
}

report::Draft CrossCore::OverflowAt(const report::Site* set)
{
    return {Severity::Error, FindingKind::Flag, set,
            report::Say("this cross-core flag can run more than {0} sets ahead of the waits, and a counter holds only "
                        "{0}; let the receiver signal back, and wait for that at least every {0} sets",
                        check::kCounterDepth)};
}

void CrossCore::ReportOverflows(report::Drafts& drafts)
{
    for (const auto& [key, arrivals] : counters_) {
        if (arrivals.size() > check::kCounterDepth && key.second / kCrossCoreIds < isa::kServiceMode) {
            drafts.Add(OverflowAt(arrivals[check::kCounterDepth]->front().site));
        }
        if (!arrivals.empty()) {
            CheckAgainstSyncAll(key.first, key.second, *arrivals.front(), drafts);
        }
    }
}

void CrossCore::CheckAgainstSyncAll(uint32_t core, uint32_t counter, const std::vector<Signal>& sets,
                                    report::Drafts& drafts)
{
    if (counter < kFirstSyncAllId || counter > kLastSyncAllId) {
        return;
    }
    const std::lock_guard lock(mutex_);
    const auto barrier = lastSyncAll_.find(core);
    if (barrier == lastSyncAll_.end() || std::ranges::all_of(sets, [&](const Signal& set) {
            return set.Follows(core, Pipe::S, barrier->second.event + 1);
        })) {
        return;
    }
    drafts.Add(
        {Severity::Error,
         FindingKind::Flag,
         std::ranges::min(sets, {}, &Signal::core).site,
         report::Say("CrossCoreSetFlag of id {} can arrive before or during a SyncAll, which counts on ids {} to "
                     "{} itself; use another id",
                     counter, kFirstSyncAllId, kLastSyncAllId),
         {{barrier->second.site, "the receiver calls SyncAll here"}}});
}

std::string CrossCore::Objection(uint32_t core, const isa::CrossCoreFlag& flag) const
{
    if (flag.mode == isa::kWorkspaceMode) {
        return {};
    }
    if (!grid_.IsMixed()) {
        return "needs a __mix__ kernel, and this one has cores of a single kind";
    }
    if ((flag.mode == 1 || flag.mode == 2) && grid_.CoresPerBlock() == 1) {
        return fmt::format("in mode {} needs a __mix__(1, 1) or __mix__(1, 2) kernel", flag.mode);
    }
    if (flag.mode != kPairMode) {
        return {};
    }
    if (!grid_.architecture.Has(Quirk::SignalsOneVectorCore)) {
        return fmt::format("has mode 4, which {} lacks; use mode 2", grid_.architecture.version);
    }
    if (grid_.kind != KernelKind::MixTwoVectors) {
        return "in mode 4 needs a __mix__(1, 2) kernel";
    }
    const CoreKind kind = grid_.KindOf(core);
    const uint32_t ids = kind == CoreKind::Cube ? 2 * kCrossCoreIds : kCrossCoreIds;
    return flag.id < ids
               ? ""
               : fmt::format("in mode 4 has id {}; on a {} core it must be in 0..{}", flag.id, NameOf(kind), ids - 1);
}

std::vector<uint32_t> CrossCore::CoresOf(CoreKind kind, uint32_t firstBlock, uint32_t blocks) const
{
    std::vector<uint32_t> cores;
    cores.reserve(size_t{blocks} * grid_.PerBlock(kind));
    for (uint32_t block = firstBlock; block < firstBlock + blocks; ++block) {
        for (uint32_t subBlock = 0; subBlock < grid_.PerBlock(kind); ++subBlock) {
            cores.push_back(grid_.CoreOf(block, kind, subBlock));
        }
    }
    return cores;
}

CrossCore::Route CrossCore::RouteOf(uint32_t core, const isa::CrossCoreFlag& flag) const
{
    const CoreKind kind = grid_.KindOf(core);
    const uint32_t block = grid_.BlockOf(core);
    const auto among = [&](std::vector<uint32_t> cores) {
        return Route{cores.front(), static_cast<uint32_t>(cores.size()), cores, CounterOf(flag)};
    };
    switch (flag.mode) {
    case 1: return among(CoresOf(kind, block, 1));
    case 2:
        return {grid_.CoreOf(block, kind, 0), grid_.PerBlock(kind),
                CoresOf(kind == CoreKind::Cube ? CoreKind::Vector : CoreKind::Cube, block, 1), CounterOf(flag)};
    case kPairMode:
        if (kind == CoreKind::Cube) {
            return {core,
                    1,
                    {grid_.CoreOf(block, CoreKind::Vector, flag.id / kCrossCoreIds)},
                    kPairMode * kCrossCoreIds + flag.id % kCrossCoreIds};
        }
        return {core,
                1,
                {grid_.CoreOf(block, CoreKind::Cube, 0)},
                CounterOf(flag) + kCrossCoreIds * grid_.SubBlockOf(core)};
    case isa::kServiceMode:
        return {core,
                1,
                {kind == CoreKind::Cube ? grid_.CoreOf(block, CoreKind::Vector, flag.id % grid_.vectorsPerBlock)
                                        : grid_.CoreOf(block, CoreKind::Cube, 0)},
                CounterOf(flag)};
    case kAllCoresMode: {
        std::vector<uint32_t> all(grid_.Cores());
        std::iota(all.begin(), all.end(), 0);
        return among(all);
    }
    default: return among(CoresOf(kind, 0, grid_.blocks));
    }
}

std::vector<uint32_t> CrossCore::Set(uint32_t core, const isa::CrossCoreFlag& flag, const Signal& signal)
{
    if (flag.mode == isa::kWorkspaceMode) {
        const std::lock_guard lock(mutex_);
        WorkspaceSignal& shared = workspaceSignals_[flag.id];
        shared.sets.push_back(std::make_shared<std::vector<Signal>>(1, signal));
        ++arrivals_;
        const std::set<uint32_t> waiters = std::exchange(shared.waiters, {});
        return {waiters.begin(), waiters.end()};
    }
    Route route = RouteOf(core, flag);
    const std::lock_guard lock(mutex_);
    if (flag.mode == kAllVectorCoresMode || flag.mode == kAllCoresMode) {
        lastSyncAll_[core] = signal;
    }
    std::vector<Signal> sets;
    if (route.senders == 1) {
        sets.push_back(signal);
    } else {
        auto& early = early_[{flag.mode, route.firstSender, route.counter}];
        early[core].push_back(signal);
        if (early.size() < route.senders) {
            return {};
        }
        sets.reserve(early.size());
        for (auto sender = early.begin(); sender != early.end();) {
            sets.push_back(std::move(sender->second.front()));
            sender->second.pop_front();
            sender = sender->second.empty() ? early.erase(sender) : std::next(sender);
        }
    }
    const auto arrival = std::make_shared<std::vector<Signal>>(std::move(sets));
    ++arrivals_;
    for (const uint32_t receiver : route.receivers) {
        counters_[{receiver, route.counter}].push_back(arrival);
    }
    return std::move(route.receivers);
}

std::optional<uint16_t> CrossCore::WorkspaceIdOf(uint64_t address, uint64_t index)
{
    const std::lock_guard lock(mutex_);
    if (workspaceIds_.size() > UINT16_MAX && !workspaceIds_.contains({address, index})) {
        return std::nullopt;
    }
    return workspaceIds_.try_emplace({address, index}, workspaceIds_.size()).first->second;
}

CrossCore::Arrival CrossCore::Take(uint32_t core, const isa::CrossCoreFlag& flag)
{
    const std::lock_guard lock(mutex_);
    WorkspaceSignal* shared = flag.mode == isa::kWorkspaceMode ? &workspaceSignals_[flag.id] : nullptr;
    std::deque<Arrival>& counter = shared != nullptr ? shared->sets : counters_[{core, CounterOf(flag)}];
    if (counter.empty()) {
        if (shared != nullptr) {
            shared->waiters.insert(core);
        }
        return nullptr;
    }
    Arrival arrival = std::move(counter.front());
    counter.pop_front();
    return arrival;
}

void CrossCore::NoteReturned(uint32_t core)
{
    const std::lock_guard lock(mutex_);
    hasReturned_.resize(std::max<size_t>(hasReturned_.size(), size_t{core} + 1));
    hasReturned_[core] = true;
}

std::vector<uint32_t> CrossCore::Returned()
{
    const std::lock_guard lock(mutex_);
    std::vector<uint32_t> cores;
    for (uint32_t core = 0; core < hasReturned_.size(); ++core) {
        if (hasReturned_[core]) {
            cores.push_back(core);
        }
    }
    return cores;
}

std::vector<CrossCore::Unclaimed> CrossCore::UnclaimedNear(uint32_t core)
{
    const std::lock_guard lock(mutex_);
    std::vector<Unclaimed> found;
    for (const auto& [key, bySender] : early_) {
        if (bySender.empty()) {
            continue;
        }
        const auto& [mode, firstSender, counter] = key;
        const Route route = RouteOf(firstSender, {Pipe::S, mode, static_cast<uint16_t>(counter % kCrossCoreIds)});
        if (std::ranges::count(route.receivers, core) != 0) {
            found.push_back({core, counter, {}, route.senders, bySender.begin()->second.front().site});
            for (const auto& [sender, sets] : bySender) {
                found.back().senders.push_back(sender);
            }
        }
    }
    for (const auto& [key, arrivals] : counters_) {
        const auto& [receiver, counter] = key;
        const bool isNear = receiver == core || (grid_.BlockOf(receiver) == grid_.BlockOf(core) &&
                                                 receiver < hasReturned_.size() && hasReturned_[receiver]);
        if (isNear && !arrivals.empty()) {
            const std::vector<Signal>& sets = *arrivals.front();
            found.push_back({receiver, counter, {}, sets.size(), sets.front().site});
            for (const Signal& set : sets) {
                found.back().senders.push_back(set.core);
            }
        }
    }
    return found;
}

} // namespace fractile::device

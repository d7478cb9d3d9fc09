// The counters behind CrossCoreSetFlag, CrossCoreWaitFlag and SyncAll.
#pragma once

#include <atomic>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include <fractile/isa/sync.hpp>

#include "device/pipes/signal.hpp"
#include "device/report/drafts.hpp"
#include "device/units/grid.hpp"

namespace fractile::device {

class CrossCore {
public:
    // SyncAll is a set and a wait in one of these modes, which are the library's own.
    static constexpr uint8_t kAllVectorCoresMode = 8;
    static constexpr uint8_t kAllCoresMode = 9;

    // The sets that together raised a counter by one.
    using Arrival = std::shared_ptr<const std::vector<Signal>>;

    // Sets that no wait has taken. With fewer than the needed senders they have not yet raised the counter.
    struct Unclaimed {
        uint32_t receiver;
        uint32_t counter;
        std::vector<uint32_t> senders;
        size_t neededSenders;
        const report::Site* site;
    };

    explicit CrossCore(const units::Grid& grid) : grid_(grid) {}

    // Why this core may not use this flag; empty if it may.
    std::string Objection(uint32_t core, const isa::CrossCoreFlag& flag) const;

    // Returns the cores whose counter went up.
    std::vector<uint32_t> Set(uint32_t core, const isa::CrossCoreFlag& flag, const Signal& signal);

    // How often any counter has gone up. While this stands still, no wait that has failed can pass.
    uint64_t Arrivals() const { return arrivals_; }

    // Null if the counter is 0.
    Arrival Take(uint32_t core, const isa::CrossCoreFlag& flag);

    // The id, in the workspace mode, of the `index`-th signal at this address. Empty if the ids have run out.
    std::optional<uint16_t> WorkspaceIdOf(uint64_t address, uint64_t index);

    static uint32_t CounterOf(const isa::CrossCoreFlag& flag);
    static std::optional<uint32_t> IdOf(uint32_t counter); // empty for those of the library
    static report::Draft OverflowAt(const report::Site* set);

    // When the launch has ended. A counter may stay above 0, but not above what it can hold.
    void ReportOverflows(report::Drafts& drafts);

    // On a device SyncAll takes whatever its ids have counted. `core` has not yet waited for these `sets`.
    void CheckAgainstSyncAll(uint32_t core, uint32_t counter, const std::vector<Signal>& sets, report::Drafts& drafts);

    // For a deadlock: the cores whose kernel has ended with all its work done, and the sets that lie at `core` or at
    // such a core of its block.
    void NoteReturned(uint32_t core);
    std::vector<uint32_t> Returned();
    std::vector<Unclaimed> UnclaimedNear(uint32_t core);

private:
    // A counter goes up on every receiver once each of the senders has set the flag.
    struct Route {
        uint32_t firstSender;
        uint32_t senders;
        std::vector<uint32_t> receivers;
        uint32_t counter;
    };

    struct WorkspaceSignal {
        std::deque<Arrival> sets;
        std::set<uint32_t> waiters;
    };

    Route RouteOf(uint32_t core, const isa::CrossCoreFlag& flag) const;
    std::vector<uint32_t> CoresOf(CoreKind kind, uint32_t firstBlock, uint32_t blocks) const;

    const units::Grid& grid_;
    std::mutex mutex_;
    std::atomic<uint64_t> arrivals_ = 0;
    // Sets that wait for those of the other senders: by mode, first sender and counter, and then by sender.
    std::map<std::tuple<uint8_t, uint32_t, uint32_t>, std::map<uint32_t, std::list<Signal>>> early_;
    std::map<std::pair<uint32_t, uint32_t>, std::deque<Arrival>> counters_; // by core and counter
    std::map<uint32_t, Signal> lastSyncAll_;                                // by core
    std::map<std::pair<uint64_t, uint64_t>, uint16_t> workspaceIds_;
    std::map<uint16_t, WorkspaceSignal> workspaceSignals_;
    std::vector<bool> hasReturned_; // by core, up to the highest that has
};

} // namespace fractile::device

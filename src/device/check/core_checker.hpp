// The checks of one core. The device tells it what is issued, what runs and what waits for what.
#pragma once

#include <deque>
#include <map>

#include <fractile/runtime/core.hpp>

#include "device/check/block.hpp"
#include "device/check/race/between_cores.hpp"
#include "device/check/race/held_references.hpp"
#include "device/check/rules/counter_depth.hpp"
#include "device/check/rules/pairing.hpp"
#include "device/memory/global_memory.hpp"
#include "device/units/execute.hpp"

namespace fractile::check {

class CoreChecker {
public:
    // Without `followsData` the instructions move nothing, so there are no values to follow.
    CoreChecker(const units::Grid& grid, uint32_t core, Block& block, bool followsData, report::Drafts& drafts);

    // Before the instruction changes any memory.
    void Runs(const units::Operation& operation, Tick tick, const units::Footprint& footprint,
              const units::Context& context);

    void Marks(const Mark& mark, const memory::View& view);

    // `context.memory` must outlive the core.
    void ScalarAccess(const char* call, const report::Site* site, const units::Range& range, ScalarUse use,
                      bool compilerSynchronised, const units::Context& context);

    // Decides whether each reference handed out so far was read or written. Due before anything else changes memory.
    void SettleScalarAccesses()
    {
        if (!unsettled_.empty()) {
            SettleAll();
        }
    }

    // Reports this core's own races in GM, and hands over what it did there.
    void Finish(GmUse& use);

    report::Drafts& UnwrittenDrafts() { return unwritten_; }

    Order order;
    Pairing pairing;
    CounterDepth counterDepth;
    bool rewrites = false; // while set, a store counts as a Rewrite

private:
    struct Unsettled {
        Touch touch;
        ScalarUse use;
        units::Context context;
        std::string before; // the bytes of a reference
    };

    struct GmHistory {
        memory::Allocation allocation;
        History history;
        std::map<const report::Site*, uint64_t> digests;
        GmMarks marks = {};
    };

    std::unique_lock<std::mutex> LockBlock();
    void Record(Touch touch, const memory::View& view);
    void Digest(const Touch& store, uint64_t values);
    GmHistory& HistoryOf(uint64_t address);
    void Settle(Unsettled& access);
    void SettleAll();

    uint32_t core_;
    Block& block_;
    bool sharesBlock_;
    bool hasTwin_;
    bool followsData_;
    report::Drafts& drafts_;
    report::Drafts unwritten_;
    RaceReports gmRaces_;
    std::map<uint64_t, GmHistory> gm_;
    std::deque<Unsettled> unsettled_;
    HeldReferences held_; // not empty only while `unsettled_` is not
};

} // namespace fractile::check

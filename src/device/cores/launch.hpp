// One run of a kernel: what its cores share.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include <fractile/runtime/options.hpp>

#include "device/check/block.hpp"
#include "device/check/race/between_cores.hpp"
#include "device/cores/profiling.hpp"
#include "device/memory/core_memory.hpp"
#include "device/pipes/cross_core.hpp"
#include "device/pipes/scheduler.hpp"
#include "device/report/drafts.hpp"

namespace fractile::device {

// The memories of a block's cores, which reach into one another's.
struct BlockMemory {
    std::optional<memory::CoreMemory> cube;
    std::array<std::optional<memory::CoreMemory>, 2> vectors;
    std::optional<check::Block> checks; // ends before the memories do
    uint32_t coresLeft = 0;
};

class Launch {
public:
    struct Result {
        bool completed;         // no core was stuck or stopped
        double modelledSeconds; // 0 unless profiling
        check::GmUse gmUse;     // empty with checks off
    };

    Launch(const detail::StagedKernel& kernel, uint32_t blocks, const Options& launchOptions);

    // Runs every core, and publishes the findings in core order.
    Result Run();

    // The offset of an on-chip array, the same for every core that asks.
    uint64_t OffsetOfArray(Space space, const void* declaration, uint64_t bytes);

    const Options options;
    const units::Grid grid;
    Scheduler scheduler;
    CrossCore crossCore;
    const std::unique_ptr<timing::Recording> recording; // null unless time is estimated

private:
    struct Findings {
        report::Drafts ofBlock;
        report::Drafts ofCore;
        report::Drafts unwritten;
    };

    void RunCore(uint32_t index);
    BlockMemory& MemoryOfBlock(uint32_t block);
    void EndBlock(uint32_t block);
    void PublishFindings();

    const detail::StagedKernel& kernel_;
    std::mutex mutex_;
    std::map<uint32_t, BlockMemory> blocks_;
    std::map<const void*, uint64_t> arrayOffsets_;
    std::array<uint64_t, kSpaceCount> arrayEnds_ = {};
    std::map<uint32_t, Findings> findings_; // by core; those of a block stand with its first core
    check::GmUse gmUse_;
    bool coresRaced_ = false;
    std::exception_ptr exception_;
    bool completed_ = true;
};

} // namespace fractile::device

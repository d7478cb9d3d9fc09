// One run of a kernel: what its cores share.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include <fractile/runtime/options.hpp>

#include "device/check/block.hpp"
#include "device/check/cache/cached_line.hpp"
#include "device/check/race/between_cores.hpp"
#include "device/cores/gm_words.hpp"
#include "device/cores/left_modes.hpp"
#include "device/cores/live_launches.hpp"
#include "device/cores/meeting.hpp"
#include "device/cores/profiling.hpp"
#include "device/cores/service.hpp"
#include "device/memory/card.hpp"
#include "device/pipes/cross_core.hpp"
#include "device/pipes/scheduler.hpp"
#include "device/report/drafts.hpp"

namespace fractile::device {

// The memories of a block's cores, which reach into one another's.
struct BlockMemory {
    std::optional<memory::CoreMemory> cube;
    std::array<std::optional<memory::CoreMemory>, 2> vectors;
    std::optional<check::Block> checks; // ends before the memories do
    Mailroom mailroom;
    uint32_t coresLeft = 0;
};

class Core;

class Launch : public LiveLaunch {
public:
    struct Result {
        bool completed = false; // no core was stuck or stopped
        check::GmUse gmUse;     // empty with checks off
        Meeting meeting = {};   // none with checks off
    };

    Launch(const detail::StagedKernel& kernel, uint32_t blocks, const Options& launchOptions, memory::Card& card,
           LiveLaunches& others);

    // Runs every core, and publishes the findings in core order.
    Result Run();

    // The offset of an on-chip array, the same for every core that asks. A device knows all arrays before a kernel
    // starts, and puts them first. Here one may be declared `late`, when the start of UB is taken: it goes to the end.
    struct ArrayPlace {
        uint64_t offset;
        bool isLate;
    };
    ArrayPlace PlaceOfArray(Space space, const void* declaration, uint64_t bytes, bool late);

    // Whether these bytes of GM were all zero when the first core asked. Others ask after it has begun to store there.
    bool WasZero(const uint8_t* bytes, uint64_t count);

    // The library's own signals need these bytes cleared. It is an error if nothing has written them by the end.
    void RequireWritten(const units::Range& range, check::Party by);

    // Keeps the first of the lowest core.
    void NoteMeeting(const Meeting& meeting);

    LiveLaunches& live;
    const Options options;
    const units::Grid grid;
    Scheduler scheduler;
    CrossCore crossCore;
    GmWords words;
    LeftModes leftModes;
    const std::unique_ptr<timing::Recording> recording; // null unless time is estimated

private:
    struct Findings {
        report::Drafts ofBlock;
        report::Drafts ofCore;
        report::Drafts unwritten;
        report::Drafts unwrittenGm;
    };

    uint32_t RunningCores() override { return scheduler.Running(); }
    void PublishSoFar() override;

    void RunCore(uint32_t index);
    void Collect(uint32_t index, Core& core);
    BlockMemory& MemoryOfBlock(uint32_t block);
    void Collect(uint32_t block, BlockMemory& memory);
    void ReportUnwrittenGm(report::Drafts& all);
    void PublishFindings();

    const detail::StagedKernel& kernel_;
    memory::Card& card_;
    std::mutex mutex_;
    std::map<uint32_t, Core*> cores_; // those that have started and not ended
    std::map<uint32_t, BlockMemory> blocks_;
    std::map<const void*, ArrayPlace> arrayPlaces_;
    std::map<std::pair<const uint8_t*, uint64_t>, bool> wasZero_;
    std::array<uint64_t, kSpaceCount> arrayEnds_ = {};
    uint64_t lateArrayBytes_ = 0;
    std::map<uint32_t, Findings> findings_; // by core; those of a block stand with its first core
    check::GmUse gmUse_;
    std::vector<check::CachedLine> cachedLines_;
    std::map<std::tuple<uint64_t, uint64_t, const report::Site*>, const char*> neededBytes_; // the call of each range
    Meeting meeting_;
    bool coresRaced_ = false;
    std::exception_ptr exception_;
    bool completed_ = true;
    bool published_ = false;
};

} // namespace fractile::device

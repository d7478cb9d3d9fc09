// Each core runs ahead as far as it can alone. Whatever cores share is then handed out in order of time.
#include "device/timing/replay.hpp"

#include <algorithm>
#include <queue>
#include <span>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "device/timing/memory_system.hpp"

namespace fractile::timing {
namespace {

constexpr size_t kLargestQueue = 64;
constexpr size_t kScalar = static_cast<size_t>(Pipe::S);

// Of one pipe. Times are in cycles.
struct Queue {
    uint32_t head = kNone; // the first event that has not ended, which may not be issued yet
    uint32_t issued = 0;   // of the events that take a place in it
    uint32_t ended = 0;
    bool hasRequest = false;                           // its head is a transfer that waits to be granted
    double freeAt = 0;                                 // for the next event
    double doneAt = 0;                                 // of all the work so far, with its latency
    std::array<double, kLargestQueue> departures = {}; // when the latest events left the queue, as a ring
};

struct Core {
    uint32_t index = 0;
    const Event* events = nullptr;
    const Wait* waits = nullptr;
    Span* spans = nullptr;
    CoreSchedule* schedule = nullptr;
    uint32_t count = 0;
    uint32_t issued = 0;
    uint32_t ended = 0;
    bool live = false;
    bool mayOverfillQueue = false; // by one event
    double clock = 0;              // of the scalar unit
    std::array<Queue, kPipeCount> queues = {};
    std::vector<Core*> waiters = {}; // other cores that wait for an event of this one
};

// The cores of the chip that run one block at a time.
struct CoreGroup {
    std::array<Core, 3> cores;
    uint32_t liveCores = 0;
    double freeAt = 0;
};

// What must be handed out in order of time: memory bandwidth to a pipe with a transfer, or, if `pipe` is kScalar, the
// next block to a group that has become free.
struct Request {
    double time;
    uint32_t order;
    uint32_t pipe;
    Core* core;

    bool operator>(const Request& other) const
    {
        return std::tie(time, order, pipe) > std::tie(other.time, other.order, other.pipe);
    }
};

// When an event may run, given what it waits for.
struct Window {
    double start;
    double earliestEnd;
};

class Simulation {
public:
    Simulation(const Recording& recording, const Speeds& speeds)
        : recording_(recording), grid_(recording.grid), published_(speeds.published), fitted_(speeds.fitted),
          startCycles_(StartCycles(grid_, speeds)), memory_(recording, speeds), groups_(grid_.BlocksInFirstRound()),
          coreOf_(grid_.Cores())
    {
        schedule_.cores.resize(grid_.Cores());
        for (uint32_t core = 0; core < grid_.Cores(); ++core) {
            schedule_.cores[core].spans.resize(recording.cores[core].events.size());
        }
    }

    Schedule Run()
    {
        for (uint32_t group = 0; group < groups_.size(); ++group) {
            StartBlock(group, 0, startCycles_);
        }
        do {
            RunUntilStuck();
        } while (OverfillQueues());

        double end = 0;
        for (const CoreGroup& group : groups_) {
            end = std::max(end, group.freeAt);
        }
        schedule_.microseconds = end / published_.cyclesPerMicrosecond + published_.completionMicroseconds;
        double recordedTransfers = 0;
        double transfers = 0;
        for (const CoreRecording& core : recording_.cores) {
            recordedTransfers += core.transfers.size();
            transfers += core.transfers.size() * core.Scale();
        }
        const double scale = transfers / std::max(recordedTransfers, 1.0);
        const Traffic& traffic = memory_.TrafficSoFar();
        schedule_.traffic = {traffic.l2Bytes * scale, traffic.storedBytes * scale, traffic.gmBytes * scale};
        return std::move(schedule_);
    }

private:
    void StartBlock(uint32_t groupIndex, double time, double softwareStart)
    {
        CoreGroup& group = groups_[groupIndex];
        const double start = time + published_.dispatchMicroseconds * published_.cyclesPerMicrosecond;
        group.liveCores = grid_.CoresPerBlock();
        for (uint32_t member = 0; member < grid_.CoresPerBlock(); ++member) {
            const uint32_t index = nextBlock_ * grid_.CoresPerBlock() + member;
            const CoreRecording& recorded = recording_.cores[index];
            CoreSchedule& schedule = schedule_.cores[index];
            schedule.group = groupIndex;
            schedule.life = {start, start};
            Core& core = group.cores[member];
            core = {.index = index,
                    .events = recorded.events.data(),
                    .waits = recorded.waits.data(),
                    .spans = schedule.spans.data(),
                    .schedule = &schedule,
                    .count = static_cast<uint32_t>(recorded.events.size()),
                    .live = true,
                    .clock = start + softwareStart};
            for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
                core.queues[pipe].head = recorded.firstOnPipe[pipe];
            }
            coreOf_[index] = &core;
            runnable_.push_back(&core);
        }
        ++nextBlock_;
    }

    void RunUntilStuck()
    {
        while (!runnable_.empty() || !requests_.empty()) {
            if (runnable_.empty()) {
                const Request next = requests_.top();
                requests_.pop();
                Grant(next);
            } else {
                Core* core = runnable_.back();
                runnable_.pop_back();
                Advance(*core);
            }
        }
    }

    // The virtual device has deeper queues than a real one, so a kernel that ended there may be stuck here. Each
    // core may then issue one event past a full queue. Returns false if all cores have ended.
    bool OverfillQueues()
    {
        if (std::ranges::all_of(groups_, [](const CoreGroup& group) { return group.liveCores == 0; })) {
            return false;
        }
        if (std::exchange(stepsAtLastOverfill_, steps_) == steps_) {
            throw std::logic_error("the timing model cannot order the events of this launch");
        }
        for (CoreGroup& group : groups_) {
            for (Core& core : group.cores) {
                core.mayOverfillQueue = true;
                runnable_.push_back(&core);
            }
        }
        return true;
    }

    void Grant(const Request& request)
    {
        Core& core = *request.core;
        if (request.pipe == kScalar) {
            if (nextBlock_ < grid_.blocks) {
                StartBlock(core.schedule->group, request.time, 0);
            }
            return;
        }
        Queue& queue = core.queues[request.pipe];
        const Event& event = core.events[queue.head];
        Window window = {request.time, 0};
        AwaitAll(core, event, window);
        queue.hasRequest = false;
        Work(core, queue, event, window);
        WakeWaiters(core);
        Advance(core);
    }

    void Advance(Core& core)
    {
        if (!core.live) {
            return;
        }
        const uint32_t endedBefore = core.ended;
        for (uint32_t ended = kNone; ended != core.ended;) {
            ended = core.ended;
            while (core.issued < core.count && core.queues[kScalar].head >= core.issued && Issue(core)) {
            }
            for (Queue& queue : core.queues) {
                while (queue.head < core.issued && !queue.hasRequest && Step(core, queue)) {
                }
            }
        }
        if (core.ended != endedBefore) {
            WakeWaiters(core);
        }
        if (core.ended == core.count) {
            Retire(core);
        }
    }

    // Until an event runs, its span's start holds the time of its issue.
    bool Issue(Core& core)
    {
        const Event& event = core.events[core.issued];
        Queue& queue = core.queues[static_cast<size_t>(event.pipe)];
        const bool full = event.TakesQueuePlace() && queue.issued - queue.ended >= published_.queueDepth;
        if (full && !std::exchange(core.mayOverfillQueue, false)) {
            return false;
        }
        const double accessCycles = fitted_.access * event.scalarAccesses;
        const double cycles = fitted_.issue + accessCycles + (event.ofLibrary ? fitted_.library : 0);
        ChargeLoss(core, core.issued, Loss::ScalarAccesses, event.ofLibrary ? 0 : accessCycles);
        core.schedule->busy[kScalar] += cycles;
        core.clock += cycles;
        if (event.TakesQueuePlace() && !full && queue.issued >= published_.queueDepth) {
            core.clock = std::max(core.clock, queue.departures[(queue.issued - published_.queueDepth) % kLargestQueue]);
        }
        core.spans[core.issued++].start = core.clock;
        queue.issued += event.TakesQueuePlace() ? 1 : 0;
        ++steps_;
        return true;
    }

    // Runs the head of a queue. False if that has to wait.
    bool Step(Core& core, Queue& queue)
    {
        const Event& event = core.events[queue.head];
        const double reached = std::max(core.spans[queue.head].start, queue.freeAt);
        Window window = {reached, 0};
        if (!AwaitAll(core, event, window)) {
            return false;
        }
        if (event.IsTransfer()) {
            queue.hasRequest = true;
            requests_.push({window.start, core.index, static_cast<uint32_t>(event.pipe), &core});
            return false;
        }
        if (event.MovesData()) {
            Work(core, queue, event, window);
            return true;
        }
        if (event.kind == Event::Kind::BarrierOfAll) {
            if (core.ended + 1 != core.issued) {
                return false;
            }
            window.start = std::max(window.start, IdleAt(core));
        }
        if (event.kind == Event::Kind::BarrierOfPipe) {
            window.start = std::max(window.start, queue.doneAt);
        }
        if (event.pipe == Pipe::S) {
            core.clock = window.start;
        }
        queue.freeAt = window.start;
        const double end = event.kind == Event::Kind::Signal ? std::max(window.start, queue.doneAt) : window.start;
        End(core, queue, {std::min(std::max(reached, queue.doneAt), end), end}, window.start);
        return true;
    }

    // False while something that the event waits for has not ended.
    bool AwaitAll(Core& core, const Event& event, Window& window)
    {
        for (uint32_t index = event.firstWait; index != kNone; index = core.waits[index].next) {
            const Wait& wait = core.waits[index];
            const bool own = wait.core == core.index;
            const Span& awaited = own ? core.spans[wait.event] : schedule_.cores[wait.core].spans[wait.event];
            if (awaited.end < 0) {
                if (!own && coreOf_[wait.core] != nullptr) {
                    AddWaiter(core, *coreOf_[wait.core]);
                }
                return false;
            }
            if (event.MovesData()) {
                // The unit flag hands L0C over block by block, so the two instructions overlap.
                window.start = std::max(window.start, awaited.start);
                window.earliestEnd = std::max(window.earliestEnd, awaited.end + published_.startUpCycles);
            } else {
                window.start = std::max(window.start, awaited.end + (own ? 0 : fitted_.crossCore));
            }
        }
        return true;
    }

    struct Occupancy {
        double freeAt; // the pipe can start its next event
        double doneAt; // the results are there
    };

    Occupancy Occupy(const Core& core, uint32_t index, double start)
    {
        const Event& event = core.events[index];
        if (event.IsTransfer()) {
            const MemorySystem::Served served = memory_.Serve(core.index, event, start);
            for (size_t loss = 0; loss < kLossCount && recording_.HasOrigins(); ++loss) {
                ChargeLoss(core, index, static_cast<Loss>(loss), served.losses[loss]);
            }
            return {served.freeAt, served.end};
        }
        if (event.pipe != Pipe::V) {
            const double freeAt = start + (event.work == 0 ? 0 : published_.startUpCycles + event.work);
            return {freeAt, freeAt + fitted_.latency};
        }
        if (recording_.HasOrigins()) {
            ChargeLoss(core, index, Loss::BankConflicts, recording_.cores[core.index].origins[index].conflictCycles);
            ChargeLoss(core, index, Loss::ShortVectors, event.work < 2 * fitted_.vectorStart ? fitted_.vectorStart : 0);
        }
        const double end = start + fitted_.vectorStart + event.work;
        return {end, end};
    }

    void Work(Core& core, Queue& queue, const Event& event, const Window& window)
    {
        const auto [freeAt, done] = Occupy(core, queue.head, window.start);
        const double shownFrom = std::max(window.start, queue.doneAt);
        core.schedule->busy[static_cast<size_t>(event.pipe)] += std::max(done - shownFrom, 0.0);
        queue.freeAt = std::max(freeAt, window.earliestEnd);
        queue.doneAt = std::max({done, window.earliestEnd, queue.doneAt});
        End(core, queue, {shownFrom, queue.doneAt}, window.start);
    }

    void ChargeLoss(const Core& core, uint32_t event, Loss loss, double cycles)
    {
        if (cycles > 0 && recording_.HasOrigins()) {
            schedule_.losses[{loss, recording_.cores[core.index].origins[event].site}] +=
                IsOfChip(loss) ? cycles : cycles / grid_.CoresInUse(grid_.KindOf(core.index));
        }
    }

    void End(Core& core, Queue& queue, const Span& span, double departure)
    {
        core.spans[queue.head] = span;
        const Event& event = core.events[queue.head];
        queue.head = event.nextOnPipe;
        if (event.TakesQueuePlace()) {
            queue.departures[queue.ended++ % kLargestQueue] = departure;
        }
        ++core.ended;
        ++steps_;
    }

    static double IdleAt(const Core& core)
    {
        double idleAt = 0;
        for (const Queue& queue : core.queues) {
            idleAt = std::max({idleAt, queue.freeAt, queue.doneAt});
        }
        return idleAt;
    }

    static void AddWaiter(Core& waiter, Core& awaited)
    {
        if (std::ranges::find(awaited.waiters, &waiter) == awaited.waiters.end()) {
            awaited.waiters.push_back(&waiter);
        }
    }

    void WakeWaiters(Core& core)
    {
        runnable_.insert(runnable_.end(), core.waiters.begin(), core.waiters.end());
        core.waiters.clear();
    }

    // Events that were left out go at the pace of the later half of those recorded, which is past the start-up.
    void Extrapolate(Core& core)
    {
        const CoreRecording& recorded = recording_.cores[core.index];
        if (recorded.eventsLeftOut != 0) {
            const uint32_t half = core.count / 2;
            const double middle = std::ranges::max(std::span(core.spans, half), {}, &Span::end).end;
            double& end = core.schedule->life.end;
            end += (end - middle) / (core.count - half) * recorded.eventsLeftOut;
            std::ranges::for_each(core.schedule->busy, [&](double& busy) { busy *= recorded.Scale(); });
        }
    }

    void Retire(Core& core)
    {
        const double lastAccesses = fitted_.access * recording_.cores[core.index].scalarAccesses;
        core.schedule->busy[kScalar] += lastAccesses;
        Span& life = core.schedule->life;
        life.end = std::max({life.end, core.clock + lastAccesses, IdleAt(core)});
        Extrapolate(core);
        core.live = false;
        CoreGroup& group = groups_[core.schedule->group];
        group.freeAt = std::max(group.freeAt, life.end);
        if (--group.liveCores == 0) {
            requests_.push({group.freeAt, core.index, kScalar, &core});
        }
    }

    const Recording& recording_;
    const units::Grid& grid_;
    const PublishedSpeeds published_;
    const FittedSpeeds fitted_;
    const double startCycles_;
    MemorySystem memory_;
    Schedule schedule_;
    std::vector<CoreGroup> groups_;
    std::vector<Core*> coreOf_; // null until its block starts
    std::vector<Core*> runnable_;
    std::priority_queue<Request, std::vector<Request>, std::greater<>> requests_;
    uint32_t nextBlock_ = 0;
    uint64_t steps_ = 1;
    uint64_t stepsAtLastOverfill_ = 0;
};

static_assert(std::ranges::all_of(kSpeeds,
                                  [](const Speeds& row) { return row.published.queueDepth <= kLargestQueue; }));

} // namespace

double StartCycles(const units::Grid& grid, const Speeds& speeds)
{
    const double shareOfChip = static_cast<double>(grid.BlocksInFirstRound()) / grid.BlocksAtOnce();
    const bool mixed = grid.cubesPerBlock != 0 && grid.vectorsPerBlock != 0;
    return speeds.fitted.start + shareOfChip * speeds.fitted.startOfChip + (mixed ? speeds.fitted.startOfMixed : 0);
}

Schedule Replay(const Recording& recording, const Speeds& speeds) { return Simulation(recording, speeds).Run(); }

const Wait* LastAwaited(const Recording& recording, const Schedule& schedule, uint32_t core, uint32_t event)
{
    const CoreRecording& recorded = recording.cores[core];
    const auto key = [&](const Wait& wait) {
        return std::pair(schedule.cores[wait.core].spans[wait.event].end, wait.core);
    };
    const Wait* last = nullptr;
    for (uint32_t index = recorded.events[event].firstWait; index != kNone; index = recorded.waits[index].next) {
        if (last == nullptr || key(recorded.waits[index]) > key(*last)) {
            last = &recorded.waits[index];
        }
    }
    return last;
}

} // namespace fractile::timing

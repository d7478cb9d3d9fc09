// Each core runs ahead as far as it can alone. Whatever cores share is then handed out in order of time.
#include "device/timing/replay.hpp"

#include <algorithm>
#include <queue>
#include <span>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace fractile::timing {
namespace {

constexpr size_t kLargestQueue = 64;
constexpr size_t kScalar = static_cast<size_t>(Pipe::S);

struct Queue {
    uint32_t head = kNone; // the first event that has not ended, which may not be issued yet
    uint32_t issued = 0;
    uint32_t ended = 0;
    bool onAgenda = false;
    double freeAt = 0;
    std::array<double, kLargestQueue> departures = {};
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
    bool overflows = false;
    double clock = 0; // of the scalar unit
    std::array<Queue, kPipeCount> queues = {};
    std::vector<Core*> listeners = {};
};

// The cores on which blocks run, one after another.
struct Lane {
    std::array<Core, 3> cores;
    uint32_t liveCores = 0;
    double freeAt = 0;
};

// A pipe that wants something shared; with the scalar pipe, a lane that is free for another block.
struct Appointment {
    double time;
    uint32_t order;
    uint32_t pipe;
    Core* core;

    bool operator>(const Appointment& other) const
    {
        return std::tie(time, order, pipe) > std::tie(other.time, other.order, other.pipe);
    }
};

struct Window {
    double start;
    double earliestEnd;
};

class Simulation {
public:
    Simulation(const Recording& recording, const Speeds& speeds)
        : recording_(recording), grid_(recording.grid), published_(speeds.published), fitted_(speeds.fitted),
          memory_(grid_.architecture, speeds), lanes_(std::min(grid_.blocks, grid_.BlocksAtOnce())),
          coreOf_(grid_.Cores())
    {
        schedule_.cores.resize(grid_.Cores());
        for (uint32_t core = 0; core < grid_.Cores(); ++core) {
            schedule_.cores[core].spans.resize(recording.cores[core].events.size());
        }
    }

    Schedule Run()
    {
        const bool mixed = grid_.cubesPerBlock != 0 && grid_.vectorsPerBlock != 0;
        const double launch = mixed ? published_.mixedLaunchMicroseconds * published_.cyclesPerMicrosecond : 0;
        for (uint32_t lane = 0; lane < lanes_.size(); ++lane) {
            StartBlock(lane, launch, fitted_.start);
        }
        do {
            RunWhatCan();
        } while (OverflowQueues());

        double end = 0;
        for (const Lane& lane : lanes_) {
            end = std::max(end, lane.freeAt);
        }
        schedule_.microseconds = end / published_.cyclesPerMicrosecond + published_.completionMicroseconds;
        double recordedTransfers = 0;
        double transfers = 0;
        for (const CoreRecording& core : recording_.cores) {
            recordedTransfers += core.transfers.size();
            transfers += core.transfers.size() * core.Scale();
        }
        const double scale = transfers / std::max(recordedTransfers, 1.0);
        schedule_.traffic = {memory_.TrafficSoFar().l2Bytes * scale, memory_.TrafficSoFar().gmBytes * scale};
        return std::move(schedule_);
    }

private:
    void StartBlock(uint32_t laneIndex, double time, double softwareStart)
    {
        Lane& lane = lanes_[laneIndex];
        const double start = time + published_.dispatchMicroseconds * published_.cyclesPerMicrosecond;
        lane.liveCores = grid_.CoresPerBlock();
        for (uint32_t member = 0; member < grid_.CoresPerBlock(); ++member) {
            const uint32_t index = nextBlock_ * grid_.CoresPerBlock() + member;
            const CoreRecording& recorded = recording_.cores[index];
            CoreSchedule& schedule = schedule_.cores[index];
            schedule.lane = laneIndex;
            schedule.life = {start, start};
            Core& core = lane.cores[member];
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

    void RunWhatCan()
    {
        while (!runnable_.empty() || !agenda_.empty()) {
            if (runnable_.empty()) {
                const Appointment next = agenda_.top();
                agenda_.pop();
                Keep(next);
            } else {
                Core* core = runnable_.back();
                runnable_.pop_back();
                Advance(*core);
            }
        }
    }

    // The virtual device has deeper queues than a real one, so a kernel that ended there may be stuck here.
    bool OverflowQueues()
    {
        if (std::ranges::all_of(lanes_, [](const Lane& lane) { return lane.liveCores == 0; })) {
            return false;
        }
        if (std::exchange(stepsAtLastOverflow_, steps_) == steps_) {
            throw std::logic_error("the timing model cannot order the events of this launch");
        }
        for (Lane& lane : lanes_) {
            for (Core& core : lane.cores) {
                core.overflows = true;
                runnable_.push_back(&core);
            }
        }
        return true;
    }

    void Keep(const Appointment& appointment)
    {
        Core& core = *appointment.core;
        if (appointment.pipe == kScalar) {
            if (nextBlock_ < grid_.blocks) {
                StartBlock(core.schedule->lane, appointment.time, 0);
            }
            return;
        }
        Queue& queue = core.queues[appointment.pipe];
        const Event& event = core.events[queue.head];
        Window window = {appointment.time, 0};
        AwaitAll(core, event, window);
        queue.onAgenda = false;
        Work(core, queue, event, window);
        Notify(core);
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
                while (queue.head < core.issued && !queue.onAgenda && Step(core, queue)) {
                }
            }
        }
        if (core.ended != endedBefore) {
            Notify(core);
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
        const bool full = event.TakesRoom() && queue.issued - queue.ended >= published_.queueDepth;
        if (full && !std::exchange(core.overflows, false)) {
            return false;
        }
        const double cycles = fitted_.issue * (1.0 + event.scalarAccesses) + (event.ofLibrary ? fitted_.library : 0);
        core.schedule->busy[kScalar] += cycles;
        core.clock += cycles;
        if (event.TakesRoom() && !full && queue.issued >= published_.queueDepth) {
            core.clock = std::max(core.clock, queue.departures[(queue.issued - published_.queueDepth) % kLargestQueue]);
        }
        core.spans[core.issued++].start = core.clock;
        queue.issued += event.TakesRoom() ? 1 : 0;
        ++steps_;
        return true;
    }

    bool Step(Core& core, Queue& queue)
    {
        const Event& event = core.events[queue.head];
        const double reached = std::max(core.spans[queue.head].start, queue.freeAt);
        Window window = {reached, 0};
        if (!AwaitAll(core, event, window)) {
            return false;
        }
        if (event.IsTransfer()) {
            queue.onAgenda = true;
            agenda_.push({window.start, core.index, static_cast<uint32_t>(event.pipe), &core});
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
        if (event.pipe == Pipe::S) {
            core.clock = window.start;
        }
        End(core, queue, {reached, window.start}, window.start);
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
                    Listen(core, *coreOf_[wait.core]);
                }
                return false;
            }
            if (event.MovesData()) {
                // The unit flag hands L0C over block by block, so the two instructions overlap.
                window.start = std::max(window.start, awaited.start);
                window.earliestEnd = std::max(window.earliestEnd, awaited.end + published_.startUpCycles);
            } else {
                window.start = std::max(window.start, awaited.end + (own ? 0 : fitted_.transfer));
            }
        }
        return true;
    }

    void Work(Core& core, Queue& queue, const Event& event, const Window& window)
    {
        const auto pipe = static_cast<size_t>(event.pipe);
        const double start = window.start;
        const double done = event.IsTransfer() ? memory_.Serve(recording_.cores[core.index].transfers[event.work],
                                                               event.kind == Event::Kind::Store, start)
                                               : start + event.work;
        const double end = std::max(done, window.earliestEnd);
        core.schedule->busy[pipe] += done - start;
        End(core, queue, {start, end}, start);
    }

    void End(Core& core, Queue& queue, const Span& span, double departure)
    {
        core.spans[queue.head] = span;
        const Event& event = core.events[queue.head];
        queue.head = event.nextOnPipe;
        queue.freeAt = span.end;
        if (event.TakesRoom()) {
            queue.departures[queue.ended++ % kLargestQueue] = departure;
        }
        ++core.ended;
        ++steps_;
    }

    static double IdleAt(const Core& core) { return std::ranges::max_element(core.queues, {}, &Queue::freeAt)->freeAt; }

    static void Listen(Core& listener, Core& speaker)
    {
        if (std::ranges::find(speaker.listeners, &listener) == speaker.listeners.end()) {
            speaker.listeners.push_back(&listener);
        }
    }

    void Notify(Core& core)
    {
        runnable_.insert(runnable_.end(), core.listeners.begin(), core.listeners.end());
        core.listeners.clear();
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
        const double lastAccesses = fitted_.issue * recording_.cores[core.index].scalarAccesses;
        core.schedule->busy[kScalar] += lastAccesses;
        Span& life = core.schedule->life;
        life.end = std::max({life.end, core.clock + lastAccesses, IdleAt(core)});
        Extrapolate(core);
        core.live = false;
        Lane& lane = lanes_[core.schedule->lane];
        lane.freeAt = std::max(lane.freeAt, life.end);
        if (--lane.liveCores == 0) {
            agenda_.push({lane.freeAt, core.index, kScalar, &core});
        }
    }

    const Recording& recording_;
    const units::Grid& grid_;
    const PublishedSpeeds published_;
    const FittedSpeeds fitted_;
    MemorySystem memory_;
    Schedule schedule_;
    std::vector<Lane> lanes_;
    std::vector<Core*> coreOf_; // null until its block starts
    std::vector<Core*> runnable_;
    std::priority_queue<Appointment, std::vector<Appointment>, std::greater<>> agenda_;
    uint32_t nextBlock_ = 0;
    uint64_t steps_ = 1;
    uint64_t stepsAtLastOverflow_ = 0;
};

static_assert(std::ranges::all_of(kSpeeds,
                                  [](const Speeds& row) { return row.published.queueDepth <= kLargestQueue; }));

} // namespace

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

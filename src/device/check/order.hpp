// Happens-before within one core: a clock for each pipe.
#pragma once

#include <functional>
#include <list>

#include "device/check/clock.hpp"

namespace fractile::check {

class Order {
public:
    explicit Order(uint32_t core) : core_(core) {}

    // The instruction will know what scalar code knows now: at once, unless it `queues` behind others.
    void Enter(Pipe pipe, Tick tick, bool queues)
    {
        PipeState& state = StateOf(pipe);
        state.issued = lastIssued_ = tick;
        if (state.scalarVersion != scalarVersion_) {
            JoinScalarClock(state, queues);
        }
        if (!queues) {
            state.Begin(tick);
        }
    }

    // The short path: Enter, and then Release or Acquire of a clock of this core. It does nothing, and is false, if
    // scalar code has learnt something since the pipe's last instruction, or if the two clocks differ on other cores.
    template <bool kReleases>
    [[gnu::always_inline]] bool ExchangeAtOnce(Pipe pipe, Tick tick, Clock& clock)
    {
        PipeState& state = StateOf(pipe);
        if (state.scalarVersion != scalarVersion_ || state.clock.remote != clock.remote) {
            return false;
        }
        state.issued = lastIssued_ = tick;
        if constexpr (kReleases) {
            clock.local = state.clock.local;
            clock.local[IndexOf(Pipe::S)] = clock.local[pipe == Pipe::S ? kLandedStores : IndexOf(pipe)] = tick;
        } else {
            Raise(state.clock.local, clock.local);
            if (pipe == Pipe::S) {
                state.scalarVersion = ++scalarVersion_;
            }
        }
        state.Begin(tick);
        return true;
    }

    // A queued instruction has reached the head of its pipe.
    void Begin(Pipe pipe, Tick tick);

    // Sets `clock` to all that is complete once the work so far on `pipe` is.
    void Release(Pipe pipe, Clock& clock) const
    {
        const PipeState& state = pipes_[IndexOf(pipe)];
        clock.local = state.clock.local;
        clock.local[pipe == Pipe::S ? kLandedStores : IndexOf(pipe)] = state.begun;
        if (clock.remote != state.clock.remote) {
            clock.remote = state.clock.remote;
        }
    }

    void Acquire(Pipe pipe, const Clock& clock, uint32_t fromCore)
    {
        Clock& own = StateOf(pipe).clock;
        fromCore == core_ ? own.Join(clock) : own.Join(core_, clock, fromCore);
        scalarVersion_ += pipe == Pipe::S ? 1 : 0;
    }

    // For a clock that goes to another core: logs must never merge accesses across its ticks.
    void Export(const Clock& clock);

    void Barrier(Pipe pipe) { StateOf(pipe).clock.local[IndexOf(pipe)] = StateOf(pipe).begun; }
    void BarrierOfAllPipes();

    // Scalar code has waited for `pipe` up to `tick`.
    void AwaitedByScalar(Pipe pipe, Tick tick);

    // NdDmaDci. It orders nothing, but the vendor's examples count on it to outlast the vector work before it.
    void NoteCacheRefresh() { beforeRefresh_ = lastIssued_; }
    Tick LastBeforeCacheRefresh() const { return beforeRefresh_; }

    const Clock& ClockOf(Pipe pipe) const { return pipes_[IndexOf(pipe)].clock; }
    Tick ScalarTick() const { return lastIssued_ + 1; }

    // The ticks of `pipe` that some clock holds, ascending: no clock will tell apart two ticks that lie between the
    // same two of these. So a log may merge such accesses, but none that is newer than the last cut.
    std::vector<Tick> CutsOf(Pipe pipe, Tick newest) const;
    const std::vector<Tick>& ExportedTicksOf(Pipe pipe) const { return pipes_[IndexOf(pipe)].exported; }

    // False on a vector core whose kernel lacks the barriers and flags that the vendor's compiler would add.
    bool hasAutoSync = true;

    // Lists the clocks that have been released, and may yet be acquired.
    std::function<std::vector<const Clock*>()> clocksInFlight;

private:
    struct PendingJoin {
        Tick after; // the instructions that follow this tick know `clock`
        Clock clock;
    };

    struct PipeState {
        Clock clock;
        Tick issued = 0;
        Tick begun = 0;
        uint64_t scalarVersion = 0;
        std::list<PendingJoin> pendingJoins; // what scalar code learnt while this pipe had a queue
        std::vector<Tick> exported;

        void Begin(Tick tick) { begun = clock.local[IndexOf(Pipe::S)] = tick; }
    };

    PipeState& StateOf(Pipe pipe) { return pipes_[IndexOf(pipe)]; }
    void JoinScalarClock(PipeState& state, bool queues);

    uint32_t core_;
    Tick lastIssued_ = 0;
    Tick beforeRefresh_ = 0;
    uint64_t scalarVersion_ = 0; // counts the changes of S's clock; each pipe keeps the last that it has joined
    std::array<PipeState, kPipeCount> pipes_;
};

} // namespace fractile::check

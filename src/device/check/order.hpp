// Happens-before within one core: a clock for each pipe.
#pragma once

#include <list>

#include "device/check/clock.hpp"

namespace fractile::check {

class Order {
public:
    explicit Order(uint32_t core) : core_(core) {}

    void Issued(Pipe pipe, Tick tick) { StateOf(pipe).issued = lastIssued_ = tick; }

    // The operation has reached the head of its pipe, and now knows what scalar code knew when it issued it.
    void Begin(Pipe pipe, Tick tick);

    // All that is complete once the work so far on `pipe` is.
    Clock Release(Pipe pipe) const;
    void Acquire(Pipe pipe, const Clock& clock, uint32_t fromCore);

    // For a clock that goes to another core: logs must never merge accesses across its ticks.
    void Export(const Clock& clock);

    void Barrier(Pipe pipe) { Acquire(pipe, Release(pipe), core_); }
    void BarrierOfAllPipes();

    // Scalar code has waited for `pipe` up to `tick`.
    void AwaitedByScalar(Pipe pipe, Tick tick);

    const Clock& ClockOf(Pipe pipe) const { return pipes_[IndexOf(pipe)].clock; }
    Tick ScalarTick() const { return lastIssued_ + 1; }

    // The ticks of `pipe` that some clock holds, ascending: no clock will tell apart two ticks that lie between the
    // same two of these. Accesses newer than the last are not yet settled.
    std::vector<Tick> CutsOf(Pipe pipe, Tick newest) const;
    const std::vector<Tick>& ExportedTicksOf(Pipe pipe) const { return pipes_[IndexOf(pipe)].exported; }

private:
    struct Inheritance {
        Tick after;
        Clock clock;
    };

    struct PipeState {
        Clock clock;
        Tick issued = 0;
        Tick begun = 0;
        std::list<Inheritance> inheritances; // what scalar code learnt while this pipe had a queue
        std::vector<Tick> exported;
    };

    PipeState& StateOf(Pipe pipe) { return pipes_[IndexOf(pipe)]; }
    void PassOnScalarClock();

    uint32_t core_;
    Tick lastIssued_ = 0;
    std::array<PipeState, kPipeCount> pipes_;
};

} // namespace fractile::check

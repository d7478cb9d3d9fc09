// Passes knowledge between pipes.
#include "device/check/order.hpp"

#include <algorithm>

namespace fractile::check {

void Order::Begin(Pipe pipe, Tick tick)
{
    PipeState& state = StateOf(pipe);
    state.begun = tick;
    state.clock.local[IndexOf(Pipe::S)] = std::max(state.clock.local[IndexOf(Pipe::S)], tick);
    for (; !state.pendingJoins.empty() && state.pendingJoins.front().after < tick; state.pendingJoins.pop_front()) {
        state.clock.Join(state.pendingJoins.front().clock);
    }
}

void Order::JoinScalarClock(PipeState& state, bool queues)
{
    state.scalarVersion = scalarVersion_;
    if (queues) {
        state.pendingJoins.push_back({lastIssued_ - 1, ClockOf(Pipe::S)});
    } else {
        state.clock.Join(ClockOf(Pipe::S));
    }
}

void Order::Export(const Clock& clock)
{
    for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
        std::vector<Tick>& exported = pipes_[pipe].exported;
        const Tick tick = clock.local[pipe];
        if (exported.empty() || exported.back() < tick) {
            exported.push_back(tick);
        } else if (exported.back() != tick && !std::ranges::binary_search(exported, tick)) {
            exported.insert(std::ranges::lower_bound(exported, tick), tick);
        }
    }
}

void Order::BarrierOfAllPipes()
{
    Clock released;
    for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
        Release(static_cast<Pipe>(pipe), released);
        Acquire(Pipe::S, released, core_);
    }
}

void Order::AwaitedByScalar(Pipe pipe, Tick tick)
{
    Tick& known = StateOf(Pipe::S).clock.local[IndexOf(pipe)];
    known = std::max(known, tick);
    Acquire(Pipe::S, ClockOf(pipe), core_);
}

std::vector<Tick> Order::CutsOf(Pipe pipe, Tick newest) const
{
    std::vector<Tick> cuts = ExportedTicksOf(pipe);
    std::vector<const Clock*> clocks = clocksInFlight();
    for (const PipeState& state : pipes_) {
        clocks.push_back(&state.clock);
        for (const PendingJoin& pending : state.pendingJoins) {
            clocks.push_back(&pending.clock);
        }
        // A queued instruction will take a tick from before it was issued, and any that it waits for.
        if (state.issued != state.begun) {
            newest = std::min(newest, state.begun);
        }
    }
    for (const Clock* clock : clocks) {
        cuts.push_back(clock->local[IndexOf(pipe)]);
        if (pipe == Pipe::S) {
            cuts.push_back(clock->local[kLandedStores]);
        }
    }
    std::erase_if(cuts, [&](Tick cut) { return cut >= newest; });
    cuts.push_back(newest);
    std::ranges::sort(cuts);
    return cuts;
}

} // namespace fractile::check

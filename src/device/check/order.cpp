// Passes knowledge between pipes.
#include "device/check/order.hpp"

#include <algorithm>

namespace fractile::check {

void Order::Begin(Pipe pipe, Tick tick)
{
    PipeState& state = StateOf(pipe);
    state.begun = tick;
    state.clock.local[IndexOf(Pipe::S)] = std::max(state.clock.local[IndexOf(Pipe::S)], tick);
    for (; !state.inheritances.empty() && state.inheritances.front().after < tick; state.inheritances.pop_front()) {
        state.clock.Join(state.inheritances.front().clock);
    }
}

Clock Order::Release(Pipe pipe) const
{
    const PipeState& state = pipes_[IndexOf(pipe)];
    Clock clock = state.clock;
    clock.local[IndexOf(pipe)] = state.begun;
    if (pipe == Pipe::S) {
        clock.local[kLandedStores] = state.begun;
    }
    return clock;
}

void Order::Acquire(Pipe pipe, const Clock& clock, uint32_t fromCore)
{
    StateOf(pipe).clock.Join(core_, clock, fromCore);
    if (pipe == Pipe::S) {
        PassOnScalarClock();
    }
}

void Order::PassOnScalarClock()
{
    const Clock& scalar = ClockOf(Pipe::S);
    for (PipeState& state : pipes_) {
        if (&state.clock == &scalar) {
            continue;
        }
        if (state.issued == state.begun) {
            state.clock.Join(scalar);
        } else if (!state.inheritances.empty() && state.inheritances.back().after >= state.issued) {
            state.inheritances.back().clock = scalar;
        } else {
            state.inheritances.push_back({lastIssued_, scalar});
        }
    }
}

void Order::Export(const Clock& clock)
{
    for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
        std::vector<Tick>& exported = pipes_[pipe].exported;
        const auto position = std::ranges::lower_bound(exported, clock.local[pipe]);
        if (position == exported.end() || *position != clock.local[pipe]) {
            exported.insert(position, clock.local[pipe]);
        }
    }
}

void Order::BarrierOfAllPipes()
{
    for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
        StateOf(Pipe::S).clock.Join(Release(static_cast<Pipe>(pipe)));
    }
    PassOnScalarClock();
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
    for (const PipeState& state : pipes_) {
        cuts.push_back(state.clock.local[IndexOf(pipe)]);
        if (pipe == Pipe::S) {
            cuts.push_back(state.clock.local[kLandedStores]);
        }
        // A queued operation will take a tick from before it was issued, and any that it waits for.
        if (state.issued != state.begun) {
            newest = std::min(newest, state.begun);
        }
    }
    std::erase_if(cuts, [&](Tick cut) { return cut >= newest; });
    cuts.push_back(newest);
    std::ranges::sort(cuts);
    return cuts;
}

} // namespace fractile::check

// Vector clocks: what a pipe knows to be complete. A core numbers its instructions in the order of issue, and that
// number is the instruction's tick. A clock holds, for each pipe, the last tick that has surely ended.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "device/units/issued.hpp"

namespace fractile::check {

// A scalar access has the tick of the next instruction.
using units::Tick;

// One for each pipe. Issuing an instruction passes on S's tick, but only a flag, mutex or barrier passes on the last
// one, which says how far scalar stores are known to have landed.
inline constexpr size_t kLandedStores = kPipeCount;
using Ticks = std::array<Tick, kPipeCount + 1>;

constexpr size_t IndexOf(Pipe pipe) { return static_cast<size_t>(pipe); }

inline void Raise(Ticks& ticks, const Ticks& other)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < ticks.size(); ++i) {
        ticks[i] = ticks[i] < other[i] ? other[i] : ticks[i];
    }
}

struct CoreTicks {
    uint32_t core;
    Ticks ticks;

    bool operator==(const CoreTicks&) const = default;
};

// Sorted by core. It changes only at cross-core synchronisation, so clocks share it.
using RemoteTicks = std::shared_ptr<const std::vector<CoreTicks>>;

Tick KnownTick(const RemoteTicks& remote, uint32_t core, Pipe pipe);

struct Clock {
    Ticks local = {};
    RemoteTicks remote;

    // `other` is a clock of the same core.
    void Join(const Clock& other)
    {
        Raise(local, other.local);
        if (other.remote != remote) {
            JoinRemote(other.remote);
        }
    }

    // This is a clock of `ownCore`, and `other` one of `otherCore`.
    void Join(uint32_t ownCore, const Clock& other, uint32_t otherCore);

    void JoinRemote(const RemoteTicks& other);
};

} // namespace fractile::check

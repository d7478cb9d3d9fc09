// Here each buffer of a queue has a flag of its own. On a device it takes the lowest free event id from each set to its
// wait, and the kernel's own flags have the same ids.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>

#include <fractile/isa/sync.hpp>

namespace fractile::device {

class QueueIds {
public:
    // The id of a `flag` is the number of its buffer. Returns the flag that a device sets, unless none is left.
    std::optional<isa::Flag> Take(const isa::Flag& flag, uint8_t reserved, bool isFreed)
    {
        Event& event = EventOf(flag);
        const int id = std::countr_one<uint8_t>(event.held | reserved);
        const auto bit = static_cast<uint8_t>(1U << id);
        bitOfBuffer_[flag.id] = bit;
        event.held |= bit;
        event.freed = isFreed ? event.freed | bit : event.freed & ~bit;
        return bit != 0 ? std::optional(isa::Flag{flag.from, flag.to, static_cast<uint8_t>(id)}) : std::nullopt;
    }
    void Release(const isa::Flag& flag) { EventOf(flag).held &= ~bitOfBuffer_[flag.id]; }

    // The lowest id of these pipes that is not reserved. If the queues hold all the others, one of them gives way.
    int Fetch(const isa::Flag& pipes, uint8_t reserved)
    {
        Event& event = EventOf(pipes);
        if ((event.held | reserved) == UINT8_MAX) {
            event.held &= ~(1U << std::countr_one(reserved));
        }
        return std::countr_one<uint8_t>(event.held | reserved);
    }

    // About a flag of the kernel's own.
    bool Holds(const isa::Flag& flag) const
    {
        return (EventOf(flag).held >> flag.id % isa::kFlagIds & 1) != 0 && !flag.ofLibrary;
    }
    bool IsOfFreedBuffer(const isa::Flag& flag) const { return (EventOf(flag).freed >> flag.id & 1) != 0; }

    uint32_t buffers = 0; // of all queues. On a chip with mutexes each takes one, from id 0 on

private:
    struct Event {
        uint8_t held = 0; // a bit for each id
        uint8_t freed = 0;
    };

    static size_t IndexOf(const isa::Flag& flag)
    {
        return static_cast<size_t>(flag.from) * kPipeCount + static_cast<size_t>(flag.to);
    }
    Event& EventOf(const isa::Flag& flag) { return events_[IndexOf(flag)]; }
    const Event& EventOf(const isa::Flag& flag) const { return events_[IndexOf(flag)]; }

    std::array<Event, kPipeCount* kPipeCount> events_ = {};
    std::array<uint8_t, 256> bitOfBuffer_ = {};
};

} // namespace fractile::device

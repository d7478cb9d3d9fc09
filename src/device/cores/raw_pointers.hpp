// What a core remembers in order to tell quickly where a raw pointer leads.
#pragma once

#include <array>
#include <cstdint>

namespace fractile::device {

struct RawPointers {
    struct Extent {
        uint64_t start = 0;
        uint64_t bytes = 0;

        bool Holds(uint64_t address, uint64_t count) const
        {
            return address - start < bytes && count <= bytes - (address - start);
        }
    };

    std::array<Extent, 8> allocations = {}; // the latest that were reached
    size_t replaced = 0;
    uint64_t hostPage = 0; // the latest that belongs to no memory of the device
    uint64_t accesses = 0;

    // Several reads of one expression may be announced before any is made, so each polled word has a copy of its own.
    std::array<uint64_t, 16> polledWords = {};
    size_t polls = 0;
};

} // namespace fractile::device

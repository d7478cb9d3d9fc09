// A meeting is a call, such as SyncAll, at which the blocks of a launch wait for one another. Such a launch needs all
// its cores at once. Without batch mode a card hands out cores as they come free, so launches on several streams may
// each get some, and wait for ever for the rest.
#pragma once

#include <map>
#include <vector>

#include "device/check/race/between_streams.hpp"
#include "device/cores/meeting.hpp"
#include "device/units/grid.hpp"

namespace fractile::host {

class Meetings {
public:
    // `clock` is that of the stream, with this launch counted. Warns if the launches that may run with it do not fit.
    void Add(int32_t card, uint64_t stream, const check::StreamClock& clock, const units::Grid& grid,
             const device::Meeting& meeting);

    // Forgets the launches that the host has waited for.
    void Forget(const check::StreamClock& awaited);

private:
    struct Entry {
        int32_t card;
        uint64_t stream;
        check::StreamClock clock;
        uint32_t cubeCores;
        uint32_t vectorCores;
        device::Meeting meeting;

        bool HasEndedBy(const check::StreamClock& other) const;
    };

    // Of each stream, the launches that are larger than all later ones.
    std::map<uint64_t, std::vector<Entry>> streams_;
};

} // namespace fractile::host

// Which sectors of GM are in L2. It starts empty, takes stores without asking GM, and drops its oldest sectors first.
#pragma once

#include <unordered_map>
#include <vector>

#include "device/units/footprint.hpp"

namespace fractile::timing {

class L2Cache {
public:
    L2Cache(uint64_t capacity, uint32_t sectorBytes);

    struct Lookup {
        uint64_t newBytes = 0;
        uint64_t droppedBefore = 0; // of those, the bytes that were here once
        uint64_t writtenBack = 0;   // to make room for them
        double readyAt = 0;         // of the sectors that were there
    };

    // Brings in what is absent.
    Lookup Admit(const units::Range& range, bool stores);

    // When the sectors that Admit last brought in arrive.
    void SetArrival(double time) { fills_.back().readyAt = time; }

    // Tiles come and go whole, so only the two ends and the middle row are looked up. Sets `readyAt` if all are there.
    bool Holds(const units::Range& range, double& readyAt);

private:
    // The sectors that one transfer brought in.
    struct Fill {
        uint64_t bytes;
        double readyAt;
        bool dirty;
    };

    uint32_t& FillOfSector(uint64_t sector);
    uint64_t MakeRoom();

    uint64_t capacity_;
    int sectorBits_;
    std::vector<Fill> fills_ = {{}}; // sectors that never came belong to the first
    uint32_t oldestResidentFill_ = 1;
    uint64_t residentBytes_ = 0;
    std::unordered_map<uint64_t, std::vector<uint32_t>> pages_;
    uint64_t lastPage_ = UINT64_MAX;
    uint32_t* sectorsOfLastPage_ = nullptr;
};

} // namespace fractile::timing

// L2 and GM, whose bandwidth all the cores share.
#pragma once

#include <unordered_map>
#include <vector>

#include "device/timing/recording.hpp"

namespace fractile::timing {

struct Traffic {
    double l2Bytes = 0; // to and from the cores
    double gmBytes = 0; // misses and write-backs
};

// L2 starts empty, takes stores without asking GM, and drops its oldest lines first.
class MemorySystem {
public:
    MemorySystem(const Architecture& architecture, const Speeds& speeds);

    // Returns the cycle at which a transfer ends. Call it in order of `start`: each channel serves first comers first.
    double Serve(const GmTraffic& transfer, bool stores, double start);

    const Traffic& TrafficSoFar() const { return traffic_; }

private:
    // The lines that one transfer brought into L2.
    struct Fill {
        uint64_t bytes;
        double readyAt;
        bool dirty;
    };

    struct Channel {
        double Carry(double bytes, double start);

        double bytesPerCycle;
        double freeAt = 0;
    };

    struct Lookup {
        uint64_t newLines = 0;
        double readyAt = 0; // of the lines that were there
    };

    uint32_t& FillOfLine(uint64_t line);
    Lookup Admit(const units::Range& range);
    uint64_t MakeRoom();

    const Speeds& speeds_;
    int lineBits_;
    uint64_t capacity_;
    Channel l2_;
    Channel gm_;
    Traffic traffic_;

    std::vector<Fill> fills_ = {{}}; // lines that never came belong to the first
    uint32_t oldestResidentFill_ = 1;
    uint64_t residentBytes_ = 0;
    std::unordered_map<uint64_t, std::vector<uint32_t>> pages_;
    uint64_t lastPage_ = UINT64_MAX;
    uint32_t* linesOfLastPage_ = nullptr;
};

} // namespace fractile::timing

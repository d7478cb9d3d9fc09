// The way from a core's port through L2 to GM, whose bandwidths all the cores share.
#pragma once

#include <array>

#include <fractile/arch/speeds.hpp>

#include "device/timing/l2_cache.hpp"
#include "device/timing/replay.hpp"

namespace fractile::timing {

class MemorySystem {
public:
    MemorySystem(const Recording& recording, const Speeds& speeds);

    struct Served {
        double freeAt; // the pipe can start its next transfer while this one's data is still under way
        double end;
        std::array<double, kLossCount> losses; // cycles of the core, or of the whole chip if IsOfChip
    };

    // Call it in order of `start`: each channel serves first comers first.
    Served Serve(uint32_t core, const Event& event, double start);

    const Traffic& TrafficSoFar() const { return traffic_; }

private:
    // A bandwidth that all cores share. Times are in cycles.
    struct Channel {
        // Returns when the last of the bytes has passed.
        double Carry(double bytes, double start);

        // The share of the latest few microseconds for which it was busy.
        double LoadAt(double time) const;

        double bytesPerCycle;
        double ports;
        double freeAt = 0;
        double load = 0;
        double loadTakenAt = 0;
    };

    L2Cache::Lookup LookUp(const GmTraffic& transfer, bool stores, bool bypasses);
    double CyclesInTurn(uint32_t core, uint32_t index, bool fromGm, double enough) const;

    const Recording& recording_;
    const units::Grid& grid_;
    const Speeds& speeds_;
    L2Cache cache_;
    Channel l2Loads_;
    Channel l2Stores_;
    Channel l2_; // both
    Channel gm_;
    Traffic traffic_;
};

} // namespace fractile::timing

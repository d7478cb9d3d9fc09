// The time of a vector function, by the published rates. Its loads, stores and arithmetic overlap, except across a
// barrier, so the busiest of them decides.
#pragma once

#include <algorithm>
#include <cstdint>

namespace fractile::timing {

// Whether two such instructions can run side by side.
enum class Pairing : uint8_t { Single, Dual };

class FunctionCycles {
public:
    void Compute(uint32_t cycles, Pairing pairing) { computeHalves_ += HalvesOf(cycles, pairing); }
    void Load(uint32_t cycles, Pairing pairing) { loadHalves_ += HalvesOf(cycles, pairing); }
    void Store(uint32_t cycles) { storeCycles_ += cycles; }

    void Barrier() { *this = FunctionCycles(Total()); }

    // In one cycle UB serves two loads, or a load and a store.
    uint64_t Total() const
    {
        return beforeBarrier_ +
               std::max({(computeHalves_ + 1) / 2, (loadHalves_ + storeCycles_ + 1) / 2, storeCycles_});
    }

    explicit FunctionCycles(uint64_t beforeBarrier = 0) : beforeBarrier_(beforeBarrier) {}

private:
    static uint32_t HalvesOf(uint32_t cycles, Pairing pairing)
    {
        return pairing == Pairing::Dual ? cycles : 2 * cycles;
    }

    uint64_t beforeBarrier_;
    uint64_t computeHalves_ = 0;
    uint64_t loadHalves_ = 0;
    uint64_t storeCycles_ = 0;
};

} // namespace fractile::timing

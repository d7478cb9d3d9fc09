// The time of a vector function. Its instructions run out of order, so what counts is the busiest of its units, the
// chains of results that wait for one another, and its loops and barriers.
#pragma once

#include <cstdint>
#include <memory>

#include <fractile/isa/register_operation.hpp>

namespace fractile::timing {

class Recording;

// Whether two such instructions can run side by side.
enum class Pairing : uint8_t { Single, Dual };

// A register is identified by its isa::Register::name; null stands for none. Without a recording, each call costs
// only one branch.
class FunctionTimer {
public:
    FunctionTimer(Recording* recording, uint32_t core);
    FunctionTimer(const FunctionTimer&) = delete;
    FunctionTimer& operator=(const FunctionTimer&) = delete;
    ~FunctionTimer();

    bool IsOn() const { return __builtin_expect(static_cast<long>(state_ != nullptr), 0) != 0; }

    // Each of these starts an instruction. A stride is in blocks.
    void Compute(const isa::RegisterOperation& operation, Pairing pairing)
    {
        IsOn() ? AddComputation(operation, pairing) : void();
    }
    void ComputeMask(uint32_t cycles, Pairing pairing) { IsOn() ? AddMaskComputation(cycles, pairing) : void(); }
    void Load(const void* dst, uint32_t cycles, Pairing pairing, int64_t stride = 1)
    {
        IsOn() ? AddLoad(dst, cycles, pairing, stride) : void();
    }
    void Store(const void* src, uint32_t cycles, int64_t stride = 1)
    {
        IsOn() ? AddStore(src, cycles, stride) : void();
    }

    // Of the instruction that was started last.
    void Reads(const void* source) { IsOn() ? AddSource(source) : void(); }
    void Writes(const void* dst) { IsOn() ? AddDestination(dst) : void(); }

    void Barrier() { IsOn() ? AddBarrier() : void(); }

    // Gives the function's cost to its event, and makes ready for the next function.
    void End(uint32_t event) { IsOn() ? Finish(event) : void(); }

private:
    class State;

    void AddComputation(const isa::RegisterOperation& operation, Pairing pairing);
    void AddMaskComputation(uint32_t cycles, Pairing pairing);
    void AddLoad(const void* dst, uint32_t cycles, Pairing pairing, int64_t stride);
    void AddStore(const void* src, uint32_t cycles, int64_t stride);
    void AddSource(const void* source);
    void AddDestination(const void* dst);
    void AddBarrier();
    void Finish(uint32_t event);

    std::unique_ptr<State> state_;
};

} // namespace fractile::timing

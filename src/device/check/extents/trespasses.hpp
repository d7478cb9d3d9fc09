// A trespass is an access to the bytes of another buffer. Whether that does harm shows only later, so the bytes get
// marks: those that the instruction writes keep one, and those that it reads have one while it runs.
#pragma once

#include "device/check/block.hpp"

namespace fractile::check {

struct Trespass {
    enum class Act : uint8_t {
        Reads,
        Writes,
        Receives // the bytes are its own, but get what lies past a tensor in GM
    };

    Act act;
    units::Range range;
    uint64_t begin = 0; // only these bytes of the range count
    uint64_t end = UINT64_MAX;
    uint32_t overrunner = 0; // the tensor that trespasses, which may read back what it has written
    std::shared_ptr<const Cause> cause = {};
    std::shared_ptr<const Cause> causeIfUnwritten = {}; // for a write to bytes that held no data

    // Calls visit(offset, bytes) for each run.
    template <class Visit>
    void ForEachRun(Visit&& visit) const
    {
        range.ForEachRun([&](uint64_t offset) {
            const uint64_t first = std::max(offset, begin);
            if (const uint64_t stop = std::min(offset + range.bytes, end); first < stop) {
                visit(first, stop - first);
            }
        });
    }
};

struct TrespassedRun {
    const Trespass* trespass;
    uint64_t offset;
    std::vector<Taint> before;
};

class Trespasses {
public:
    std::vector<Trespass> onChip;
    std::vector<Mark> inGm; // to be made after the instruction

    bool IsEmpty() const { return onChip.empty(); }

    // Before and after the instruction's taints are passed on.
    void Begin(Block& block, const memory::AddressMap& addresses);
    void End(Block& block, const memory::AddressMap& addresses, const units::Footprint& footprint);

private:
    std::vector<TrespassedRun> runs_;
};

} // namespace fractile::check

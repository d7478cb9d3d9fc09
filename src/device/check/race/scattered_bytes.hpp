// The single elements of UB that one line of a vector function has touched. Those of a gather or scatter lie apart in
// each call, but mostly fill whole rows by the function's end, so they are logged only then.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "device/units/vector/registers/bit_runs.hpp"

namespace fractile::check {

// Those of one call.
struct Elements {
    uint32_t base;
    std::span<const uint32_t> offsets;
    uint32_t bytes; // of each
    uint32_t begin; // the first byte of any, and the end of the last
    uint32_t end;
};

class ScatteredBytes {
public:
    explicit ScatteredBytes(uint64_t bufferBytes) : bits_(bufferBytes / 64 + 1) {}

    void Add(uint32_t begin, uint32_t end)
    {
        Cover(begin, end);
        units::SetBits(bits_.data(), begin, end);
    }

    void Add(const Elements& elements)
    {
        Cover(elements.begin, elements.end);
        for (const uint32_t offset : elements.offsets) {
            units::SetBits(bits_.data(), elements.base + offset, elements.base + offset + elements.bytes);
        }
    }

    // Calls visit(begin, end) for each longest run, and forgets them all. There must be one.
    template <class Visit>
    void Drain(Visit&& visit)
    {
        units::ForEachRunOfBits(bits_.data(), begin_, end_, visit);
        units::ClearBits(bits_.data(), std::exchange(begin_, UINT32_MAX), std::exchange(end_, 0));
    }

private:
    void Cover(uint32_t begin, uint32_t end)
    {
        begin_ = std::min(begin_, begin);
        end_ = std::max(end_, end);
    }

    std::vector<uint64_t> bits_;
    uint32_t begin_ = UINT32_MAX;
    uint32_t end_ = 0;
};

} // namespace fractile::check

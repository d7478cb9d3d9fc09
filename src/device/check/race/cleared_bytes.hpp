// Libraries clear GM from a tile of UB that they fill with zeros, on every core and as often as they like, with no
// flags. No order of those stores changes a byte. Zeros that only happen to be a kernel's data still race.
#pragma once

#include <algorithm>

#include "device/check/race/touch.hpp"
#include "device/memory/address_map.hpp"

namespace fractile::check {

// The run of UB that a core last filled with zeros.
class ClearedBytes {
public:
    bool IsEmpty() const { return end_ == 0; }

    // Call it before the fill runs.
    Effect Fill(const units::Range& run, const memory::AddressMap& addresses)
    {
        if (StillHolds(run, addresses)) {
            return Effect::Rewrite;
        }
        begin_ = run.start.offset;
        end_ = begin_ + run.bytes;
        return Effect::Write;
    }

    Effect StoreToGm(const units::Range& source, const memory::AddressMap& addresses) const
    {
        return StillHolds(source, addresses) ? Effect::Clear : Effect::Write;
    }

private:
    bool StillHolds(const units::Range& range, const memory::AddressMap& addresses) const
    {
        if (range.start.space != Space::UB || range.start.offset < begin_ || range.start.offset + range.span > end_) {
            return false;
        }
        const uint8_t* first = addresses.At(range.start);
        return std::all_of(first, first + range.span, [](uint8_t byte) { return byte == 0; });
    }

    uint64_t begin_ = 0;
    uint64_t end_ = 0;
};

} // namespace fractile::check

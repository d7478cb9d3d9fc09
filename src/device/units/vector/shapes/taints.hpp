// What a shape sees of the checker, to pass on which bytes are unwritten or marked as wrong.
#pragma once

#include <algorithm>
#include <cstdint>

namespace fractile::units {

// One for each byte of UB. It is 0 where the kernel has put a valid value; otherwise it names the cause, and is only
// ever copied. Where two meet, either may be kept.
using Taint = uint8_t;

// Of one or more taints: 0 only if all of them are.
inline Taint GreatestTaintOf(const Taint* first, uint64_t count) { return *std::max_element(first, first + count); }

class Taints {
public:
    // Laid out as UB is, so a shape that only moves bytes runs its move on these. They mean something only within
    // the footprint.
    Taint* const ub;

    // For a taint that leaves UB, for a register.
    virtual Taint Carried(Taint taint) = 0;

    // For bytes that the instruction writes with no defined value.
    virtual Taint Unspecified() = 0;

    // A byte of comparison results may be tainted in only some bits. InBits gives the taint of the same cause for
    // those bits, and BitsOf tells which they are.
    virtual Taint InBits(Taint taint, uint8_t bits) = 0;
    virtual uint8_t BitsOf(Taint taint) const = 0;

protected:
    explicit Taints(Taint* ofUb) : ub(ofUb) {}
    ~Taints() = default;
};

} // namespace fractile::units

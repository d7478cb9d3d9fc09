// The rare footprint that outgrows its room on the stack.
#include "device/units/footprint.hpp"

namespace fractile::units {

Access* Footprint::Spill()
{
    if (spilled_.empty()) {
        spilled_.reserve(size_t{4} * kInPlace);
        spilled_.assign(storage_.accesses, storage_.accesses + kInPlace);
    }
    return &spilled_.emplace_back();
}

} // namespace fractile::units

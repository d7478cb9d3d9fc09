// Lowers the C API's system calls.
#include <fractile/c_api/system.hpp>

#include "lower/c_api/fields.hpp"

namespace fractile::c_api {

void Refuse(const char* call, const char* why) { Reject("{}: {}", call, why); }

void SetFlagBase(const char* call, int64_t address)
{
    if (InRange(call, "config", address, 0, MaxOfBits(48))) {
        device::CurrentSettings().flagBase = address;
    }
}

int64_t FlagBase() { return static_cast<int64_t>(device::CurrentSettings().flagBase); }

void SetStoreAtomic(const char* call, bool newer, int64_t type, int64_t operation)
{
    // None, float, half, int16_t, int32_t, int8_t and bfloat16_t.
    using Numbers = std::array<int64_t, 7>;
    const Numbers types = newer ? Numbers{0, 5, 4, 9, 1, 10, 7} : Numbers{0, 1, 2, 3, 4, 5, 6};
    const int64_t sum = newer ? 2 : 0;
    const auto found = std::ranges::find(types, type);
    if (found == types.end()) {
        Reject("{}: type is {}; it must be {}", call, type, newer ? "0, 1, 4, 5, 7, 9 or 10" : "in 0..6");
    } else if (type == 0 || InRange(call, "op", operation, sum, sum)) {
        CurrentCore().storeAtomicType = static_cast<uint8_t>(found - types.begin());
    }
}

} // namespace fractile::c_api

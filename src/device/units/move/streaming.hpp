// A kernel that writes a long result from end to end will not read it again soon. Such stores bypass the host's caches,
// so that no line is first fetched only to be overwritten. A wrong guess costs only time.
#pragma once

#include <cstdint>

namespace fractile::units {

// Shorter stores are not worth a call of TryToStream.
inline constexpr uint64_t kLeastStreamedBytes = 2048;

// Copies to GM, if this store goes on with a long run of this thread's. Otherwise it does nothing and returns false.
bool TryToStream(uint8_t* dst, const uint8_t* src, uint64_t bytes);

} // namespace fractile::units

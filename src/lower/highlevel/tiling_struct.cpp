// Hands a tiling's bytes to the buffer that a kernel will read.
#include <fractile/highlevel/tiling_struct.hpp>

#include <cstring>

#include "lower/classic/operands.hpp"

namespace fractile::highlevel {

void SaveTilingBytes(void* buffer, size_t capacity, const void* tiling, size_t bytes)
{
    if (buffer == nullptr || capacity < bytes) {
        Reject("SaveToBuffer got {} bytes at {}; the tiling needs a buffer of {}", capacity, buffer, bytes);
        return;
    }
    std::memcpy(buffer, tiling, bytes);
}

} // namespace fractile::highlevel

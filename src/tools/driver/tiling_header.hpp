// Writes the header that an operator's build generates for its kernel: the host's BEGIN_TILING_DATA_DEF classes, as
// plain structs.
#pragma once

#include <cstdint>
#include <optional>

#include "tools/driver/arguments.hpp"

namespace fractile::driver {

struct TilingHeaderRequest {
    std::string operatorType;    // as in REGISTER_TILING_DATA_CLASS
    Words sources;               // of the host's tiling
    Words flags;                 // -I and -D, each followed by its value
    std::optional<uint64_t> key; // whose struct GET_TILING_DATA reads, if it has one of its own
    bool hasAllKeys = false;     // a test may define the structs of the other keys itself
};

std::string TilingHeader(const TilingHeaderRequest& request);

} // namespace fractile::driver

// The axes of a reduction, as host calls and the norms name them.
#pragma once

#include <cstdint>

namespace AscendC {

// A letter for each axis: R is reduced, and A stays.
// clang-format off
enum class ReducePattern : uint32_t {
    AR, RA, R, ARA, ARAR, ARARA, ARARAR, ARARARA, ARARARAR, ARARARARA, RAR, RARA, RARAR, RARARA, RARARAR, RARARARA
};
// clang-format on

} // namespace AscendC

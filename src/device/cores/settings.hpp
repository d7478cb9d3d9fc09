// The registers that only the C API sets, ahead of the calls that read them. One is empty until the block has set it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace fractile::device {

struct Settings {
    uint32_t openLocks = 0; // a bit for each mutex that is locked without blocking
    uint64_t flagBase = 0;

    std::array<std::optional<std::array<uint64_t, 8>>, 8> blockAddresses; // VA0 to VA7

    // The copy of five dimensions
    std::array<uint64_t, 5> srcStrides = {};
    std::array<uint64_t, 5> dstStrides = {};
    uint64_t padCounts = 0; // a byte for each side of dimensions 1 to 4
    std::optional<uint64_t> padValue;

    // Into and out of L1
    std::optional<uint64_t> nzDestination;
    std::optional<uint64_t> l1PadValue;
    uint64_t imageBoundary = 0;

    // Products and their sums
    bool hiFloat8 = false;
    bool hasQuantScalar = false;
    std::optional<uint64_t> quantAddress;
    uint64_t reluAddress = 0;
    bool unitFlag = false;
    uint16_t sumRowStride = 0;
};

Settings& CurrentSettings();

} // namespace fractile::device

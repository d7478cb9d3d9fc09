// The registers that only the library sets, ahead of the calls that read them. One is empty until the block has set it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace fractile::device {

// What a 3D load slides its window over.
struct Image {
    uint16_t height;
    uint16_t width;
    uint8_t left, right, top, bottom; // pads
};

// One 3D load takes `count` windows of the patch matrix, and stores them side by side.
struct WindowRepeats {
    uint8_t count = 1;
    bool alongK = false;
    uint16_t stride = 0;                      // in 16 rows, or in 32 bytes along k
    std::optional<uint16_t> stripStride = {}; // of the destination, in fractals
    bool bindsEveryLoad = false;              // otherwise LoadData with LoadData3DParamsV2 works out its own
};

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
    std::array<std::optional<Image>, 2> images; // of the left matrix, and of the right one
    WindowRepeats windowRepeats;
    uint32_t imageBoundary = 0;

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

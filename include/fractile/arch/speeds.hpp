// The architecture table's columns for the timing model, which alone includes them. docs/timing.md explains each.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include <fractile/arch/table.hpp>

namespace fractile {

// Published by the vendor, or plain arithmetic on published figures. Rates are bytes in one cycle of one core.
struct PublishedSpeeds {
    double cyclesPerMicrosecond;
    double gmBytesPerMicrosecond; // of the whole chip
    double l2BytesPerMicrosecond; // of the whole chip, from a load test that hits L2
    uint32_t gmRowAlignment;
    double splitRowCycles; // extra for a misaligned row that crosses an L2 line, from a load test with an odd pitch
    uint32_t floatDepthPerCycle; // along K; other types take a whole 32-byte line
    uint32_t l0bRate;

    uint32_t l0aRate = 256;
    uint32_t vectorRate = 256;
    uint32_t portRate = 128; // in and out of L1 and L0C, which is taken to hold for GM transfers too
    uint32_t tableRate = 32; // into the bias table, the fixpipe buffer and the scale buffers
    uint32_t l2LineBytes = 512;
    uint32_t startUpCycles = 6; // of an Mmad, which is taken to hold for every on-chip instruction
    uint32_t queueDepth = 32;   // of MTE1, which is taken to hold for every pipe
    double dispatchMicroseconds = 0.2;
    double completionMicroseconds = 0.5;
    double mixedLaunchMicroseconds = 3; // the middle of the published 1 to 5
};

// Fitted to published kernel times by test/device/timing/fit, in cycles.
struct FittedSpeeds {
    double start;    // before a core's first instruction
    double issue;    // scalar work for each instruction and each scalar access
    double library;  // more of it for each synchronisation by a queue or the Matmul object
    double transfer; // for each transfer to or from GM
    double request;  // for each L2 line that a row of it touches
    double miss;     // for each line that must first come from GM
};

struct Speeds {
    uint32_t version;
    PublishedSpeeds published;
    FittedSpeeds fitted;
};

// clang-format off
inline constexpr Speeds kSpeeds[] = {
    //      clock GM     L2      rows split fp32 L0B   start  issue library transfer request miss
    {2201, {1850, 1.6e6, 4.90e6, 512, 15.7, 4,   128}, {11130, 6.38, 10.5,   149,     1.11,   3.84}},
    {3510, {1650, 1.6e6, 4.53e6, 128, 1.4,  1,   256}, {3402,  5.77, 10.7,   124,     0.60,   3.40}},
};
// clang-format on

constexpr const Speeds& SpeedsOf(const Architecture& architecture)
{
    for (const Speeds& speeds : kSpeeds) {
        if (speeds.version == architecture.version) {
            return speeds;
        }
    }
    throw std::invalid_argument("the timing model has no speeds for " + std::to_string(architecture.version));
}

} // namespace fractile

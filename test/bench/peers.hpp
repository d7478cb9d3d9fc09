// The libraries that Fractile is timed against. Either may be missing from a build.
#pragma once

#include <cstdint>
#include <string>

#include "bench/harness.hpp"

namespace example {
class Device;
}

namespace fractile::bench {

// Gives the peers the instruction set that Fractile uses. This may start the program again.
void PreparePeers(char* argv[]);

// Those of Fractile and of each peer.
std::string DescribeInstructionSets();

// Device 0, set up at the first call.
const example::Device& TheDevice();

struct GemmShape {
    int64_t m;
    int64_t n;
    int64_t k;
    bool columnMajorB = false;
    int64_t batches = 1;
};

// A task that multiplies matrices of its own. If the library is missing, these say so and return an empty task.
Task OpenBlasSgemm(const GemmShape& shape, int threads = 1);
Task OneDnnInt8Gemm(const GemmShape& shape);

} // namespace fractile::bench

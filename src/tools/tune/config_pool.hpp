// Sorts the operations that the flags select by kind. Each kind reads the flags once, and only if it is selected.
#pragma once

#include <map>

#include "tools/tune/flags.hpp"

namespace fractile::tune {

// What all the operations of one kind work on.
struct Problem {
    uint32_t m = 256;
    uint32_t n = 512;
    uint32_t k = 1024;
    std::optional<uint32_t> groupCount = {};
    std::optional<uint32_t> elementSize = {};
};

struct Config {
    Problem problem;
    std::array<std::optional<TensorType>, 3> filters; // for A, B and C
    std::vector<Operation> operations;
};

inline constexpr size_t kMostOperationsOfKernel = 10000;

// In the order in which the kinds run. Throws for a bad flag.
using ConfigPool = std::map<GemmKind, Config>;
ConfigPool SelectOperations(Flags& flags, uint32_t architecture);

} // namespace fractile::tune

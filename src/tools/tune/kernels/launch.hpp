// What the tuner's kernels are given, and how they are started.
#pragma once

#include "tools/tune/operations.hpp"

namespace fractile::tune {

inline constexpr int64_t kWorkspaceStages = 2;

// Every pointer is into GM.
struct GemmArguments {
    Tile tile;
    int64_t m;
    int64_t n;
    int64_t k;
    void* a;
    void* b;
    void* c;
    int64_t groupCount;
    int64_t* groupEnds;
    void* zeros; // max(m, n) inputs, which stand in for the factors of an empty group
    void* columnScales;
    void* rowScales;
    void* paddedA; // room for A, with k rounded up to any tile's
    void* paddedB;
    void* sums; // kWorkspaceStages tiles of 32-bit values for each cube core
};

// gemm.cpp is compiled once for each architecture that runs kernels.
template <uint32_t architecture>
void LaunchGemm(const Kernel& kernel, const GemmArguments& arguments);

template <>
void LaunchGemm<2201>(const Kernel& kernel, const GemmArguments& arguments);
template <>
void LaunchGemm<3510>(const Kernel& kernel, const GemmArguments& arguments);

} // namespace fractile::tune

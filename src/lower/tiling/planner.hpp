// Chooses a tiling by a fixed recipe. Programs index memory on assumptions about it, so it does not search.
#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>

#include <fractile/tiling/case.hpp>

namespace fractile {

inline constexpr int32_t kChoose = -1;

struct Extents {
    int32_t m = kChoose;
    int32_t n = kChoose;
    int32_t k = kChoose;
};

struct PlanRequest {
    // The types, options and core count. Of its tiling, the stored shape (0 takes `shape`), isBias, iterateOrder and
    // the batch fields carry over into the plan.
    TilingCase product;
    Extents shape; // to compute; kChoose takes the stored one
    Extents block;
    Extents tile;
    bool splitK = false;

    // Bounds on the extents that the planner chooses.
    Extents leastBlock = {};
    Extents mostBlock = {};
    Extents blockUnit = {}; // a block that is not the whole axis is a multiple of it
    Extents leastTile = {};
    Extents mostTile = {};
    int32_t mostBuffersOfA = 2; // in L0
    int32_t mostBuffersOfB = 2;

    // The size of each memory, where it is not the architecture's; otherwise 0.
    std::array<int64_t, kSpaceCount> chipBytes = {};

    // Bytes that the plan may use, if not all.
    int32_t l1Limit = kChoose;
    int32_t l0cLimit = kChoose;
    int32_t ubLimit = kChoose;
    int32_t biasLimit = kChoose;
};

// Says why a request has no tiling.
class PlanError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// The request's product with a tiling that breaks no rule that is an error in a kernel. Throws PlanError.
TilingCase Plan(const PlanRequest& request);

} // namespace fractile

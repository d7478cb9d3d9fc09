// Runs the Matmul object on a tiling case, whose types are run-time values.
#pragma once

#include <cstdint>

#include <fractile/tiling/case.hpp>

namespace fractile {

// One value, such as an address or a size, for each tensor. Those that the case has no use for stay 0.
template <class Value>
struct MatmulTensors {
    Value a = {};
    Value b = {};
    Value c = {};
    Value bias = {};
    Value scalesOfA = {};
    Value scalesOfB = {};
    Value quantWords = {}; // one for each column
};

MatmulTensors<int64_t> TensorBytesOf(const TilingCase& given);

// Launches usedCoreNum cube cores, which take the blocks in turn, and waits for them. Every tensor is in GM, wherever
// the case puts it, and a split policy acts as the default. Blocks that split K add into C. A batched case computes
// BatchNum products of one block on each core. Throws std::invalid_argument if the case cannot run.
void LaunchMatmul(const TilingCase& product, const MatmulTensors<void*>& tensors);

// The same on tensors of zeros, which it allocates but does not touch.
void LaunchMatmul(const TilingCase& product);

} // namespace fractile

// The kernels of examples/matmul.asc and examples/matmul_mx.asc, as tasks to time.
#pragma once

#include <fractile/numeric/data_type.hpp>

#include "bench/peers.hpp"

namespace fractile::bench {

struct Input {
    const char* name;
    DataType type;
    bool scaled = false; // MX, for which B is always column-major
};

inline constexpr Input kHalf = {"half", DataType::Half};
inline constexpr Input kBFloat16 = {"bfloat16_t", DataType::BFloat16};
inline constexpr Input kFloat = {"float", DataType::Float};
inline constexpr Input kInt8 = {"int8_t", DataType::Int8};
inline constexpr Input kFp8 = {"fp8", DataType::Fp8E4M3};
inline constexpr Input kMxFp8 = {"MXFP8", DataType::Fp8E4M3, true};
inline constexpr Input kMxFp4 = {"MXFP4", DataType::Fp4E2M1, true};

inline constexpr GemmShape kCube = {2048, 2048, 2048};

struct KernelPlan {
    int64_t tileSide = 0; // of a cubic tile; 0 for the example's own tiles
    int64_t mostBlocks = 32;
};

struct ExampleKernel {
    Task run;    // from launch to synchronise
    Task verify; // ends the benchmark unless the last run's product is right
    int64_t gmBytes;
};

// Batches follow each other within one launch.
ExampleKernel PrepareKernel(const Input& input, const GemmShape& shape, const KernelPlan& plan = {});

// Runs the kernel once, verifies it, and returns the task.
Task VerifiedKernel(const Input& input, const GemmShape& shape, const KernelPlan& plan = {});

} // namespace fractile::bench

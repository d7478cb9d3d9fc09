// The table of kernels, and the names of their operations.
#include "tools/tune/operations.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

namespace fractile::tune {
namespace {

constexpr TensorType kHalfRows = {DataType::Half, Order::Row};
constexpr TensorType kHalfColumns = {DataType::Half, Order::Column};
constexpr TensorType kInt8Columns = {DataType::Int8, Order::Column};
constexpr TensorType kFloatRows = {DataType::Float, Order::Row};

constexpr SearchSpace kBasicSpace = {{{32, 128}, {128, 256}, {128, 256}, {32, 64}}};
constexpr SearchSpace kLargeSpace = {{{128, 256}, {128, 256}, {128, 256}, {32, 64}}};
constexpr SearchSpace kOptimizedSpace = {{{32, 256}, {128, 256}, {128, 256}, {32, 64}}};
constexpr SearchSpace kQuantSpace = {{{128, 256}, {128, 512}, {128, 512}, {32, 128}}};
constexpr SearchSpace kGeluSpace = {{{64, 320}, {128, 256}, {64, 256}, {32, 128}}};

constexpr Kernel Optimized(const char* name, bool padsA, bool padsB)
{
    return {name, GemmKind::OptimizedMatmul, kHalfRows, kHalfRows, kHalfRows, kOptimizedSpace, 2, 0, padsA, padsB};
}

constexpr Kernel kKernels[] = {
    {"00_basic_matmul", GemmKind::BasicMatmul, kHalfRows, kHalfRows, kHalfRows, kBasicSpace, 2, 0},
    {"02_grouped_matmul_slice_m", GemmKind::GroupedMatmulSliceM, kHalfColumns, kHalfRows, kHalfRows, kLargeSpace, 4, 1},
    Optimized("06_optimized_matmul_padding_ab", true, true),
    Optimized("06_optimized_matmul_padding_a_only", true, false),
    Optimized("06_optimized_matmul_padding_b_only", false, true),
    Optimized("06_optimized_matmul_without_padding", false, false),
    {"08_grouped_matmul", GemmKind::GroupedMatmul, kHalfColumns, kHalfRows, kHalfRows, kLargeSpace, 4, 1},
    {"12_quant_matmul", GemmKind::QuantMatmul, kInt8Columns, kInt8Columns, kHalfRows, kQuantSpace, 4, 1},
    {"43_ascend950_basic_matmul", GemmKind::BasicMatmulTla950, kFloatRows, kFloatRows, kFloatRows, kLargeSpace, 2, 1},
    {"27_matmul_gelu", GemmKind::MatmulGelu, kHalfRows, kHalfRows, kHalfRows, kGeluSpace, 2, 0},
};

template <class Value, size_t count>
const Word<Value>& WordOf(const Word<Value> (&words)[count], Value value)
{
    return *std::ranges::find(words, value, &Word<Value>::value);
}

std::string InName(const TensorType& tensor)
{
    return fmt::format("{}x{}", WordOf(kTypeWords, tensor.type).inNames, WordOf(kOrderWords, tensor.order).inNames);
}

} // namespace

std::span<const Kernel> AllKernels() { return kKernels; }

std::vector<TiledKernel> Select(const Selection& selection)
{
    const auto& [a, b, c] = selection.types;
    std::vector<TiledKernel> selected;
    for (const Kernel& kernel : kKernels) {
        if (!kernel.RunsOn(selection.architecture) || a.value_or(kernel.a) != kernel.a ||
            b.value_or(kernel.b) != kernel.b || c.value_or(kernel.ReportedC()) != kernel.ReportedC()) {
            continue;
        }
        SearchSpace space = kernel.space;
        for (size_t side = 0; side < space.size(); ++side) {
            space[side] = selection.space[side].value_or(space[side]);
        }
        const size_t most = selected.size() + kMostTilesOfKernel;
        for (const Tile& tile : TilesOf(kernel, space, selection.architecture)) {
            if (const TiledKernel tiled = {&kernel, tile}; tiled.Name().find(selection.name) != std::string::npos) {
                selected.push_back(tiled);
            }
            if (selected.size() > most) {
                throw std::invalid_argument(
                    fmt::format("--l1_m, --l1_n, --l1_k, --l0_k give {} more than {} operations; narrow them",
                                kernel.name, kMostTilesOfKernel));
            }
        }
    }
    return selected;
}

std::string TensorType::Text() const
{
    return fmt::format("{}:{}", WordOf(kTypeWords, type).inFlags, WordOf(kOrderWords, order).inFlags);
}

std::string TiledKernel::Name() const
{
    return fmt::format("catlass_gemm_{}_{}_{}_{}_{}_{}_{}", kernel->name, InName(kernel->a), InName(kernel->b),
                       InName(kernel->c), L1Shape(), L0Shape(), Swizzle());
}

std::string TiledKernel::L1Shape() const { return fmt::format("{}x{}x{}", tile.m, tile.n, tile.l1K); }
std::string TiledKernel::L0Shape() const { return fmt::format("{}x{}x{}", tile.m, tile.n, tile.l0K); }
std::string TiledKernel::Swizzle() const
{
    return fmt::format("swizzle{}x{}", kSwizzleOffset, kernel->swizzleDirection);
}

} // namespace fractile::tune

// The GEMM variants that the tuner knows, under the names that the vendor's tuner gives them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <fractile/arch/table.hpp>

namespace fractile::tune {

enum class GemmKind : uint8_t {
    BasicMatmul,
    GroupedMatmulSliceM,
    OptimizedMatmul,
    GroupedMatmul,
    QuantMatmul,
    BasicMatmulTla950,
    MatmulGelu,
};

enum class Order : uint8_t { Row, Column, NZ, ZN, ZZ, NN, PaddingRow, PaddingColumn };

template <class Value>
struct Word {
    Value value;
    const char* inFlags;
    const char* inNames;
};

inline constexpr Word<DataType> kTypeWords[] = {
    {DataType::UInt8, "u8", "uint8"}, {DataType::Int8, "int8", "int8"},     {DataType::Int32, "int32", "int32"},
    {DataType::Half, "fp16", "fp16"}, {DataType::BFloat16, "bf16", "bf16"}, {DataType::Float, "fp32", "fp32"}};

// The vendor's tuner names the order inside a fractal first, so its zN is the NZ of the Tensor API.
inline constexpr Word<Order> kOrderWords[] = {{Order::Row, "row", "RowMajor"},
                                              {Order::Column, "column", "ColumnMajor"},
                                              {Order::ZN, "nZ", "nZ"},
                                              {Order::NZ, "zN", "zN"},
                                              {Order::ZZ, "zZ", "zZ"},
                                              {Order::NN, "nN", "nN"},
                                              {Order::PaddingRow, "padding_row_major", "PaddingRowMajor"},
                                              {Order::PaddingColumn, "padding_column_major", "PaddingColumnMajor"}};

struct TensorType {
    DataType type;
    Order order;

    bool operator==(const TensorType&) const = default;
    std::string Text() const; // as "fp16:row"
};

// Both ends count.
struct Interval {
    uint32_t least;
    uint32_t most;
};

// The tile's M, N and K in L1, and its K in L0.
using SearchSpace = std::array<Interval, 4>;

struct Kernel {
    const char* name;
    GemmKind kind;
    TensorType a;
    TensorType b;
    TensorType c;
    SearchSpace space;
    uint32_t l0aStages;
    uint32_t swizzleDirection;
    bool padsA = false;
    bool padsB = false;

    bool Pads() const { return padsA || padsB; }
    bool IsGrouped() const { return kind == GemmKind::GroupedMatmulSliceM || kind == GemmKind::GroupedMatmul; }
    bool HasGelu() const { return kind == GemmKind::MatmulGelu; }

    // The vendor writes BasicMatmulTla950 with its Tensor API, which needs L0A in NZ.
    bool RunsOn(uint32_t architecture) const
    {
        return kind != GemmKind::BasicMatmulTla950 || ArchitectureOf(architecture).l0aFormat == LeftFormat::NZ;
    }

    // What --C and the C column see: for a quantised product, the sums before they are scaled.
    TensorType ReportedC() const { return kind == GemmKind::QuantMatmul ? TensorType{DataType::Int32, c.order} : c; }
};

// In the order in which they run.
std::span<const Kernel> AllKernels();

struct Tile {
    uint32_t m;
    uint32_t n;
    uint32_t l1K;
    uint32_t l0K;
};

// No buffer holds a longer side of a tile, even with the other sides at their shortest.
inline constexpr int64_t kLongestSide = 1024;

inline constexpr uint32_t kSwizzleOffset = 3;

// GELU(x) = x / (1 + exp(-kGeluScale * (x + kGeluCubic * x^3)))
inline constexpr double kGeluScale = 1.595769121;
inline constexpr double kGeluCubic = 0.044715;

// What the vendor's tuner calls an operation.
struct TiledKernel {
    const Kernel* kernel;
    Tile tile;

    std::string Name() const;
    std::string L1Shape() const;
    std::string L0Shape() const;
    std::string Swizzle() const;
};

// What a kernel works on. The last two are set only for a kernel that reads them.
struct Problem {
    uint32_t m = 256;
    uint32_t n = 512;
    uint32_t k = 1024;
    std::optional<uint32_t> groupCount = {};
    std::optional<uint32_t> elementSize = {};
};

// Whatever is left empty keeps all.
struct Selection {
    uint32_t architecture = kDefaultArchitecture;
    std::string name = {};                               // a part of it
    std::array<std::optional<TensorType>, 3> types = {}; // of A, B and C
    std::array<std::optional<Interval>, 4> space = {};   // in place of the kernel's own
};

inline constexpr size_t kMostTilesOfKernel = 10000;

// In the order in which they run. Throws if one kernel has too many.
std::vector<TiledKernel> Select(const Selection& selection);

// The points of `space` whose tiles fit the architecture's buffers, with L0's K changing fastest.
std::vector<Tile> TilesOf(const Kernel& kernel, const SearchSpace& space, uint32_t architecture);

// What every side of a tile is a multiple of.
constexpr uint32_t StepOf(const Kernel& kernel) { return kernel.a.type == DataType::Int8 ? 32 : 16; }

} // namespace fractile::tune

// A Matmul object's template arguments and tiling as plain values: all that the rules, the planner and the engine read.
#pragma once

#include <cstdint>

#include <fractile/arch/cube_types.hpp>
#include <fractile/classic/position.hpp>
#include <fractile/numeric/data_type.hpp>
#include <fractile/tiling/config.hpp>
#include <fractile/tiling/cube_tiling.hpp>

namespace fractile {

constexpr int32_t ElementsPerLine(DataType type) { return static_cast<int32_t>(ElementsPerLine(BitsOf(type))); }

// A MatmulType, MatmulTypeWithScale or SparseMatmulType.
struct OperandType {
    DataType type = DataType::Float;
    AscendC::TPosition position = AscendC::TPosition::GM;
    CubeFormat format = CubeFormat::ND;
    bool transposed = false;
    LayoutMode layout = LayoutMode::NONE;
    bool ibShare = false;
    bool scaled = false;
    AscendC::TPosition scalePosition = AscendC::TPosition::GM;
    CubeFormat scaleFormat = CubeFormat::ND;
    bool scaleTransposed = false;
    bool sparse = false; // it keeps two of every four values along K

    constexpr bool InGm() const { return position == AscendC::TPosition::GM; }
    constexpr bool InL1() const
    {
        using AscendC::TPosition;
        return position == TPosition::A1 || position == TPosition::B1 || position == TPosition::TSCM;
    }
    constexpr bool IsOneRow() const { return format == CubeFormat::VECTOR || format == CubeFormat::SCALAR; }

    // Whether the matrices of a batch lie side by side, so that their rows alternate in memory.
    constexpr bool IsInterleaved() const { return layout == LayoutMode::BSNGD || layout == LayoutMode::SBNGD; }
};

// What the rules know of a policy. A user's policy is of the kind that it derives from.
enum class PolicyKind : uint8_t { Default, WithScale, NBuffer33, TrianUpper, TrianLower, SplitM, SplitN };

struct TilingCase {
    uint32_t architecture = kDefaultArchitecture;
    OperandType a;
    OperandType b;
    OperandType c;
    OperandType bias;
    MatmulConfig config = CFG_NORM;
    PolicyKind policy = PolicyKind::Default;
    bool staticTiling = false;
    int32_t coreCount = 32; // that the kernel may use; vector cores in mixed mode
    TCubeTiling tiling;

    constexpr const Architecture& Chip() const { return ArchitectureOf(architecture); }
    constexpr bool Scaled() const { return a.scaled || b.scaled; }
    constexpr bool Batched() const { return a.layout != LayoutMode::NONE; }
    constexpr bool LoadsManyTiles() const { return config.doMultiDataLoad || config.doSpecialMDL; }
    constexpr bool OuterProduct() const { return config.scheduleType == ScheduleType::OUTER_PRODUCT; }
    constexpr bool BasicBlock() const { return config.doBasicBlock || config.doSpecialBasicBlock; }
    constexpr bool HasSplitPolicy() const { return policy == PolicyKind::SplitM || policy == PolicyKind::SplitN; }

    // What baseK must be a multiple of.
    constexpr int32_t KUnit() const
    {
        if (b.sparse) {
            return kSparseLineElements;
        }
        if (Scaled()) {
            return kScaleLineElements;
        }
        return b.transposed && !a.transposed ? ElementsPerLine(a.type) : static_cast<int32_t>(kFractalLines);
    }

    static constexpr int32_t kScaleLineElements = 2 * kElementsPerScale; // scales move in pairs
    static constexpr int32_t kSparseLineElements = 2 * kLineBytes;       // of K, for one line of kept values
};

inline constexpr EnumSet<DataType> kWideFloats = {DataType::Half, DataType::BFloat16, DataType::Float};
inline constexpr EnumSet<DataType> kFp8Types = {DataType::Fp8E4M3, DataType::Fp8E5M2};
inline constexpr EnumSet<DataType> kFp4Types = {DataType::Fp4E2M1, DataType::Fp4E1M2};

// The type of the sums in L0C.
constexpr DataType AccumulatorOf(DataType input, uint32_t architecture)
{
    const Architecture& chip = ArchitectureOf(architecture);
    if (input == DataType::Half && chip.Has(Quirk::SumsHalfInHalf)) {
        return DataType::Half;
    }
    if (input == DataType::Int8 || input == DataType::Int4 ||
        (input == DataType::Half && chip.Has(Quirk::SumsHalfInInt32))) {
        return DataType::Int32;
    }
    const bool floats =
        kWideFloats.Has(input) || kFp8Types.Has(input) || kFp4Types.Has(input) || input == DataType::HiFloat8;
    return floats ? DataType::Float : input;
}

#define FRACTILE_MATMUL_INPUTS                                                                                         \
    "A and B must be both half, bfloat16_t, float or int8_t; on 2201 also both int4b_t; on 3510 also both "            \
    "hifloat8_t, both fp8 or, with scales on both, both fp8 or both fp4"
#define FRACTILE_MATMUL_OUTPUTS                                                                                        \
    "C must be float, half or bfloat16_t for float inputs (also int8_t for 16-bit ones, fp8_e4m3fn_t for unscaled "    \
    "fp8, and hifloat8_t for hifloat8_t), and int32_t or half for integer inputs (also bfloat16_t or int8_t for "      \
    "int8_t)"
#define FRACTILE_MATMUL_BIASES "the bias must be int32_t for integer inputs, and float, half or bfloat16_t for others"

// Only 2201 and 3510 have a table of cube types. Any other chip counts as 3510 if it has MX scales, and else as 2201.
constexpr bool SupportsInputs(const TilingCase& product)
{
    const Architecture& cube = ArchitectureOf(HasMxScales(product.Chip()) ? 3510 : 2201);
    return product.a.scaled == product.b.scaled && CanMultiply(cube, product.a.type, product.b.type, product.Scaled());
}

constexpr bool HasIntegerInputs(const TilingCase& product)
{
    return product.a.type == DataType::Int8 || product.a.type == DataType::Int4;
}

constexpr bool SupportsOutput(const TilingCase& product)
{
    const DataType c = product.c.type;
    const DataType input = product.a.type;
    if (c == DataType::Int8 || c == DataType::UInt8) {
        return input == DataType::Int8 || BitsOf(input) == 16;
    }
    if (HasIntegerInputs(product)) {
        return c == DataType::Int32 || c == DataType::Half || (c == DataType::BFloat16 && input == DataType::Int8);
    }
    return kWideFloats.Has(c) || (c == DataType::Fp8E4M3 && kFp8Types.Has(input) && !product.Scaled()) ||
           (c == DataType::HiFloat8 && input == c);
}

// Whether C can be written only with a quantisation parameter.
constexpr bool NeedsQuant(const TilingCase& product)
{
    return HasIntegerInputs(product) ? product.c.type != DataType::Int32 : BitsOf(product.c.type) == 8;
}

constexpr bool SupportsBias(const TilingCase& product)
{
    return HasIntegerInputs(product) ? product.bias.type == DataType::Int32 : kWideFloats.Has(product.bias.type);
}

} // namespace fractile

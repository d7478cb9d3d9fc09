// The matrix product, and the copy out of L0C that follows it.
#pragma once

#include <fractile/arch/quant_mode.hpp>
#include <fractile/isa/operands.hpp>
#include <fractile/numeric/integer.hpp>

namespace fractile::isa {

// Each byte of a sparse B in L0B has two bits in a buffer of its own, which say where along k it belongs.
inline constexpr uint32_t kWeightsPerIndexByte = 4;
constexpr Address IndicesOf(const Address& inL0B) { return {Space::SparseIndex, inL0B.offset / kWeightsPerIndexByte}; }

// C = start + A x B. Only addresses and sizes reach the hardware: each operand is dense, in whole fractals.
struct Mmad {
    enum class Left : uint8_t { NZ, ZZ, ZZAligned16, Vector }; // ZZAligned16 pads the K of floats to 16, not 8
    enum class Start : uint8_t { Zero, Accumulate, BiasRow, Matrix };

    Address c;
    Address a;
    Address b;
    DataType aType = DataType::Half;
    DataType bType = DataType::Half;
    uint32_t m = 0;
    uint32_t n = 0;
    uint32_t k = 0;
    Left left = Left::NZ;
    Start start = Start::Accumulate;
    Address bias = {};   // for BiasRow in the bias table; for Matrix in L0C, laid out like C
    bool scaled = false; // MX
    UnitFlag unitFlag = UnitFlag::Off;
    bool sparse = false;       // B holds two of every four weights along k
    bool needsBarrier = false; // before the next product may read C

    constexpr uint64_t DepthBytes() const { return DivideUp(uint64_t{k} * BitsOf(aType), 8U); }
    constexpr uint64_t RightDepthBytes() const { return sparse ? 2 * DivideUp(uint64_t{k}, 4U) : DepthBytes(); }
    constexpr uint64_t PaddedLeftDepthBytes() const
    {
        return RoundUp(DepthBytes(),
                       left == Left::ZZAligned16 && aType == DataType::Float ? 2 * kLineBytes : kLineBytes);
    }
    constexpr Address ScalesOfA() const { return {Space::ScaleA, a.offset / 16}; }
    constexpr Address ScalesOfB() const { return {Space::ScaleB, b.offset / 16}; }
};

// Converts m x n values from L0C, where (i, j) lies at (j / 16) * srcStripStep + i * srcRowStep + (j % 16) * 4.
struct Fixpipe {
    enum class Format : uint8_t { ND, DN, NZ };
    enum class Split : uint8_t { None, Rows, Columns }; // half to each vector core's UB, both at `dst`

    Address dst;
    Address src;
    DataType dstType = DataType::Float;
    DataType srcType = DataType::Float;
    uint32_t m = 0;
    uint32_t n = 0;
    int64_t srcStripStep = 0;
    int64_t srcRowStep = kFractalLines * 4;
    Format format = Format::ND;
    int64_t dstPitch = 0;      // between rows (ND), columns (DN) or strips (NZ)
    bool channelSplit = false; // NZ only
    QuantMode_t mode = NoQuant;
    uint64_t scalar = 0;                        // the parameter of a scalar mode
    Address parameters = {Space::FixBuffer, 0}; // those of a vector mode, one for each column
    bool relu = false;
    Split split = Split::None;
    Repeat batches = {};
    UnitFlag unitFlag = UnitFlag::Off;

    // Columns in one strip of an NZ destination. If 16 columns are left over from strips of 32, they stay 16 wide.
    constexpr uint32_t StripWidth() const { return channelSplit ? 8 : BitsOf(dstType) == 8 ? 32 : 16; }

    constexpr uint32_t WidthOfStrip(uint64_t strip) const
    {
        return StripWidth() > kFractalLines && n - strip * StripWidth() <= kFractalLines ? kFractalLines : StripWidth();
    }

    // What one vector core receives of a split copy. Both get ceil(m / 2) rows.
    constexpr Fixpipe Half(uint8_t vectorCore) const
    {
        Fixpipe half = *this;
        half.split = Split::None;
        half.dst.vectorCore = vectorCore;
        if (split == Split::Rows) {
            half.m = (m + 1) / 2;
            half.src = src + vectorCore * srcRowStep * half.m;
        } else {
            half.n = n / 2;
            half.src = src + vectorCore * srcStripStep * (half.n / kFractalLines);
            half.parameters = parameters + vectorCore * int64_t{8} * half.n;
        }
        return half;
    }
};

} // namespace fractile::isa

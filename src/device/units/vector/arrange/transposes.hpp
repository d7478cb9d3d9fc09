// The shapes that put elements in another order, which does not depend on their values.
#pragma once

#include "device/units/vector/arrange/common.hpp"
#include "device/units/vector/arrange/overlap_rules.hpp"

namespace fractile::units {

// Each repeat reads 16 blocks as the rows of a matrix, and writes its columns to 16 blocks. A column of 4-byte elements
// fills two. Single bytes are read from half of each block, and written to half of each.
struct BlockTransposition {
    using Blocks = std::array<uint32_t, isa::kTransposedBlocks>; // where they start in UB, in the first repeat

    Blocks dst;
    Blocks src;
    uint32_t dstStep;
    uint32_t srcStep;
    uint32_t repeats;
    uint8_t elementBytes;
    uint8_t dstHalf = 0; // for single bytes: 0, or 16 for the high half
    uint8_t srcHalf = 0;

    void Describe(Footprint& footprint) const { Describe(footprint, 0, repeats); }
    MaybeError OverlapError(const char* call) const;
    void Move(const Context& context, uint8_t* ub) const;
    uint64_t Cycles(const Architecture& architecture) const;

private:
    uint32_t BlockBytes() const { return elementBytes == 1 ? kLineBytes / 2 : kLineBytes; }
    void Describe(Footprint& footprint, uint64_t first, uint64_t count) const;
};

// Of dense matrices that follow one another.
struct MatrixTransposition {
    uint64_t dstOffset;
    uint64_t srcOffset;
    uint64_t matrices;
    uint64_t rows; // of a source
    uint64_t columns;
    uint32_t elementBytes;

    void Describe(Footprint& footprint) const;
    MaybeError OverlapError(const char* call) const;
    void Move(const Context& context, uint8_t* ub) const;
    uint64_t Cycles(const Architecture& architecture) const;

private:
    uint64_t Bytes() const { return matrices * rows * columns * elementBytes; }
};

// Between one array whose elements alternate, and its even and odd elements. The alternating one may be in two pieces.
struct Interleaving {
    bool deinterleaves; // the alternating array is the source
    DataType type;
    uint32_t pieces;
    std::array<uint64_t, 2> pieceOffsets;
    uint64_t evenOffset;
    uint64_t oddOffset;
    uint64_t pairsInPiece;

    void Describe(Footprint& footprint) const;
    MaybeError OverlapError(const char* call) const;
    void Move(const Context& context, uint8_t* ub) const;
    uint64_t Cycles(const Architecture& architecture) const;

private:
    uint64_t HalfPieceBytes() const { return pairsInPiece * BitsOf(type) / 8; }
};

} // namespace fractile::units

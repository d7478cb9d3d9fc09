// The bytes that tiles take on chip, padding included, and the L1 steps that follow from them.
#pragma once

#include <cstdint>

#include <fractile/numeric/integer.hpp>
#include <fractile/tiling/case.hpp>

namespace fractile {

// An input is `width` x K, where the width is M for A and N for B. L1 holds it as the NZ form of its stored rows.
struct TileSize {
    DataType type = DataType::Half;
    bool alongK = true; // whether a stored row runs along K; if not, the load into L0 transposes
    bool scaled = false;
    bool sparse = false; // then its values take half of Bytes, and their indices an eighth

    // The side of the squares that a transposing load moves.
    constexpr int64_t Square() const { return ElementsPerLine(type) > 16 ? ElementsPerLine(type) : 16; }
    constexpr int64_t WidthUnit() const { return alongK ? kFractalLines : Square(); }
    constexpr int64_t DepthUnit() const
    {
        if (sparse) {
            return TilingCase::kSparseLineElements;
        }
        return scaled ? TilingCase::kScaleLineElements : alongK ? ElementsPerLine(type) : Square();
    }

    // In L1, and in L0, where the last squares of a transpose may reach this far.
    constexpr int64_t Bytes(int64_t width, int64_t depth) const
    {
        return RoundUp(width, WidthUnit()) * (RoundUp(depth, DepthUnit()) * BitsOf(type) / 8);
    }

    constexpr int64_t ScaleBytes(int64_t width, int64_t depth) const
    {
        return scaled ? RoundUp(width, kFractalLines) * 2 * DivideUp(depth, TilingCase::kScaleLineElements) : 0;
    }

    constexpr int64_t BytesWithScales(int64_t width, int64_t depth) const
    {
        return Bytes(width, depth) + ScaleBytes(width, depth);
    }
};

constexpr TileSize TileSizeOf(const OperandType& input, bool isA)
{
    return {input.type, (input.transposed != (input.format == CubeFormat::COLUMN_MAJOR)) != isA, input.scaled,
            input.sparse};
}

// The bias and the quantisation words of one tile, as L1 holds them.
constexpr int64_t BiasBytes(const TilingCase& product)
{
    return RoundUp(int64_t{product.tiling.baseN}, kFractalLines) * BitsOf(product.bias.type) / 8;
}

constexpr int64_t QuantBytes(const TilingCase& product)
{
    return RoundUp(int64_t{product.tiling.baseN}, kFractalLines) * static_cast<int64_t>(sizeof(uint64_t));
}

// Both, as far as the product has them.
constexpr int64_t BiasAndQuantBytes(const TilingCase& product)
{
    return (product.tiling.isBias != 0 ? BiasBytes(product) : 0) + (NeedsQuant(product) ? QuantBytes(product) : 0);
}

// 2 if two tiles fit a buffer of L0A or L0B, else 1.
constexpr int32_t BuffersThatFit(int64_t tileBytes, int64_t room) { return tileBytes <= room / 2 ? 2 : 1; }

// Sets stepM and stepN for a tiling that has its iterateOrder. The outer product takes two neighbouring tiles at once.
constexpr void ChooseMNSteps(TilingCase& product)
{
    TCubeTiling& tiling = product.tiling;
    tiling.stepM = product.OuterProduct() && tiling.iterateOrder == 1 ? 2 : 1;
    tiling.stepN = product.OuterProduct() && tiling.iterateOrder == 0 ? 2 : 1;
}

// Sets stepKa, stepKb, depthA1 and depthB1 for a tiling that has its tile, its block, stepM and stepN. Each input gets
// the longest loads, a power of two of tiles, that double-buffer in `roomOfEach` bytes of L1.
constexpr void ChooseKSteps(TilingCase& product, int64_t roomOfEach)
{
    TCubeTiling& tiling = product.tiling;
    const int32_t tiles = DivideUp(tiling.singleCoreK, tiling.baseK);
    const auto tilesThatFit = [&](const OperandType& input, bool isA) {
        return roomOfEach / TileSizeOf(input, isA).BytesWithScales(isA ? tiling.baseM : tiling.baseN, tiling.baseK);
    };
    const auto longestStep = [&](int64_t tilesAlongK) {
        int32_t step = 1;
        while (step < tiles && 4 * int64_t{step} <= tilesAlongK) {
            step *= 2;
        }
        return step;
    };
    const int64_t ofA = tilesThatFit(product.a, true) / tiling.stepM;
    const int64_t ofB = tilesThatFit(product.b, false) / tiling.stepN;
    tiling.stepKa = longestStep(ofA);
    tiling.stepKb = longestStep(ofB);

    // Rule T69: one input's number of loads must be a multiple of the other's. The loop ends at equal steps at the
    // latest.
    int32_t& longer = tiling.stepKa > tiling.stepKb ? tiling.stepKa : tiling.stepKb;
    const int32_t shorter = tiling.stepKa > tiling.stepKb ? tiling.stepKb : tiling.stepKa;
    while (DivideUp(tiles, shorter) % DivideUp(tiles, longer) != 0) {
        longer /= 2;
    }
    tiling.depthA1 = tiling.stepM * tiling.stepKa * (ofA >= 2 * int64_t{tiling.stepKa} ? 2 : 1);
    tiling.depthB1 = tiling.stepN * tiling.stepKb * (ofB >= 2 * int64_t{tiling.stepKb} ? 2 : 1);
}

} // namespace fractile

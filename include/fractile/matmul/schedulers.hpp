// The modules that decide what is computed, and when: the tile loop and the batch loop. They issue nothing themselves.
#pragma once

#include <fractile/matmul/context.hpp>

namespace fractile {

// [scheduler]
// Tiles along K, as indices: `count` from `first` on, starting `rotation` tiles in and wrapping round.
struct KRange {
    int64_t first = 0;
    int64_t count = 0;
    int64_t rotation = 0;
};

class MatmulScheduler {
public:
    virtual ~MatmulScheduler() = default;

    // The tile that comes `index`-th. Each tile of the block must come once.
    virtual MatmulTile TileAt(const MatmulContext& context, int64_t index) const;

    // Whether the tile is computed. Iterate still stops at one that is not, but C stays as it is there.
    virtual bool Includes(const MatmulContext& context, MatmulTile tile) const;

    // The part of K that the tile sums over: at least one tile of it.
    virtual KRange KTilesOf(const MatmulContext& context, MatmulTile tile) const;

    // How many tiles, from this one on, one Iterate yields.
    virtual int64_t TilesPerIterate(const MatmulContext& context, MatmulTile tile) const;
};
// [/scheduler]

class UpperTriangleScheduler : public MatmulScheduler {
public:
    bool Includes(const MatmulContext& /*context*/, MatmulTile tile) const override { return tile.row <= tile.column; }
};

class LowerTriangleScheduler : public MatmulScheduler {
public:
    bool Includes(const MatmulContext& /*context*/, MatmulTile tile) const override { return tile.row >= tile.column; }
};

// Goes down each column of stepM tile rows, so that their tiles of A stay in L1 while B streams.
class NBufferScheduler : public MatmulScheduler {
public:
    MatmulTile TileAt(const MatmulContext& context, int64_t index) const override;
};

// [batch]
// The arguments of IterateBatch. A stride of 0 takes the distance between matrices from the layout.
struct BatchCall {
    int64_t countOfA = 1;
    int64_t countOfB = 1;
    int64_t strideOfA = 0;
    int64_t strideOfB = 0;
    int64_t strideOfC = 0;
    bool sequential = false;

    constexpr int64_t Products() const { return countOfA > countOfB ? countOfA : countOfB; }
};

// In elements, from the start of the tensor. A pitch of 0 is that of the stored shape.
struct MatrixPlace {
    int64_t offset = 0;
    int64_t pitch = 0;
};

struct BatchProduct {
    MatrixPlace a, b, c, bias;
};

class BatchScheduler {
public:
    virtual ~BatchScheduler() = default;

    // The matrices of one product. IterateNBatch counts on through its rounds.
    virtual BatchProduct ProductAt(const MatmulContext& context, const BatchCall& batch, int64_t index) const;
};
// [/batch]

} // namespace fractile

// The modules that move the data of a Matmul object and own its buffers. The engine synchronises round their calls.
#pragma once

#include <fractile/matmul/schedulers.hpp>

namespace fractile {

// [copy-in]
// A part of an input, in elements from the corner of the block. `across` runs along M for A, and along N for B.
struct InputWindow {
    int64_t across = 0;
    int64_t alongK = 0;
    int64_t width = 0;
    int64_t depth = 0;
};

// A window in L1: its stored rows as NZ. Scales count as a matrix of 16-bit pairs with a row for each 64 of K.
struct StagedWindow {
    isa::Address address = {Space::L1, 0};
    int64_t stripStep = 0; // in bytes
};

class CopyCubeIn {
public:
    virtual ~CopyCubeIn() = default;

    // Copies a window of the bound tensor to `l1`: on MTE3 from UB, and otherwise on MTE2.
    virtual StagedWindow Load(const MatmulContext& context, MatmulInput input, isa::Address l1,
                              const InputWindow& window);
};
// [/copy-in]

// [in-buffer]
// One load takes tilesAcross x tilesAlongK tiles, and L1 holds `loads` of them.
struct LoadPlan {
    int64_t tilesAcross = 1;
    int64_t tilesAlongK = 1;
    int64_t loads = 1; // more than kMostLoads count as that many
};

class CubeInBuffer {
public:
    static constexpr int64_t kMostLoads = 48;

    virtual ~CubeInBuffer() = default;

    // Asked when the object takes its space. The oldest load is the one that a new one replaces.
    virtual LoadPlan Plan(const MatmulContext& context, MatmulInput input) const;
};
// [/in-buffer]

// Gives each tile a buffer of its own, so that the product starts as soon as the first has arrived.
class TilewiseInBuffer : public CubeInBuffer {
public:
    LoadPlan Plan(const MatmulContext& context, MatmulInput input) const override;
};

// [out]
class CubeOutBuffer {
public:
    virtual ~CubeOutBuffer() = default;

    // How many tiles take turns in L0C: 1 or 2.
    virtual int64_t Buffers(const MatmulContext& context) const;
};

// A tile of sums in L0C.
struct SummedTile {
    MatmulTile tile;
    int64_t rows = 0; // its real extent
    int64_t columns = 0;
    isa::Address address = {Space::L0C, 0};
    isa::UnitFlag unitFlag = isa::UnitFlag::Off;
    isa::Address quantWords = {Space::L1, 0}; // one for each column, after SetQuantVector
};

class CopyCubeOut {
public:
    virtual ~CopyCubeOut() = default;

    // Converts and stores the tile, on FIX.
    virtual void Store(const MatmulContext& context, const MatmulOutput& output, const SummedTile& sums);

    // Whether Store reads all of a tile once, with its unit flag, which then replaces the locks on L0C.
    virtual bool TakesUnitFlag(const MatmulContext& context, const MatmulOutput& output) const;
};

class BiasScheduler {
public:
    virtual ~BiasScheduler() = default;

    // Brings the bias of a column of tiles to L1, on the pipe that CopyCubeIn would use, and says where it is.
    virtual isa::Address Load(const MatmulContext& context, isa::Address l1, int64_t column);
};
// [/out]

// Each vector core receives half of a tile's rows.
class SplitRowsOut : public CopyCubeOut {
public:
    void Store(const MatmulContext& context, const MatmulOutput& output, const SummedTile& sums) override;
};

// Each vector core receives half of a tile's columns.
class SplitColumnsOut : public CopyCubeOut {
public:
    void Store(const MatmulContext& context, const MatmulOutput& output, const SummedTile& sums) override;
};

// One object's modules. Those of the scales are null unless its policy has them.
struct MatmulModules {
    CopyCubeIn* copyIn[kMatmulInputCount];
    CubeInBuffer* inBuffer[kMatmulInputCount];
    CubeOutBuffer* outBuffer;
    CopyCubeOut* copyOut;
    MatmulScheduler* scheduler;
    BatchScheduler* batch;
    BiasScheduler* bias;

    // Null unless the scheduler has data members. Then each request carries a copy of the vector core's scheduler,
    // which the cube core assigns to its own.
    MatmulScheduler* (*copyScheduler)(const MatmulScheduler&) = nullptr;
    void (*assignScheduler)(MatmulScheduler&, const MatmulScheduler&) = nullptr;

    // Null unless the engine is to destroy the modules, which it does when the last handle to it ends.
    void* owned = nullptr;
    void (*destroy)(void*) = nullptr;
};

} // namespace fractile

// Cuts a norm's rows into rounds that fit its scratch space.
#pragma once

#include "lower/highlevel/networks/host_shapes.hpp"

namespace fractile::highlevel::networks {

// A round is as many rows as the scratch space holds. What is named a size counts elements.
struct NormPlan {
    RowScratch scratch;
    uint32_t width;
    uint32_t rows = 0;
    uint32_t rowsInRound = 1;

    NormPlan(const RowScratch& space, int64_t columns) : scratch(space), width(columns), rows(space.rows) {}

    // False if that is too little for one row.
    bool FitInto(uint32_t bytes)
    {
        rowsInRound = scratch.RowsIn(bytes);
        return bytes >= scratch.BytesFor(1);
    }

    uint32_t Rounds() const { return rows / rowsInRound; }
    uint32_t TailRows() const { return rows % rowsInRound; }
    uint32_t RoundSize() const { return rowsInRound * width; }
    uint32_t TailSize() const { return TailRows() * width; }
    uint32_t TailStart() const { return Rounds() * RoundSize(); }

    // The fields that most tilings share.
    template <class Tiling>
    void FillRounds(Tiling& tiling) const
    {
        tiling.inputXSize = rows * width;
        tiling.meanVarSize = rows;
        tiling.numberOfTmpBuf = 1;
        tiling.tmpBufSize = tiling.oneTmpSize = tiling.inputRoundSize = RoundSize();
        tiling.loopRound = Rounds();
        tiling.inputTailSize = TailSize();
        tiling.inputTailPos = TailStart();
        tiling.meanVarRoundSize = rowsInRound;
        tiling.meanVarTailSize = TailRows();
        tiling.meanVarTailPos = rows - TailRows();
    }
};

// Each is empty if the shapes or the type will not do. Those that name their call then report it.
std::optional<NormPlan> PlanLayerNorm(const char* call, const AscendC::TensorShape& shape, uint32_t typeSize);
std::optional<NormPlan> PlanRowNorm(const char* call, const AscendC::TensorShape& shape, uint32_t typeSize);
std::optional<NormPlan> PlanGroupNorm(const char* call, const AscendC::TensorShape& shape, uint32_t typeSize,
                                      uint32_t groups);
std::optional<NormPlan> PlanRmsNorm(const AscendC::TensorShape& shape, uint32_t typeSize, bool isBasicBlock);
std::optional<NormPlan> PlanDeepNorm(const AscendC::TensorShape& shape, uint32_t typeSize, bool isBasicBlock);
std::optional<NormPlan> PlanBatchNorm(const AscendC::TensorShape& shape, const AscendC::TensorShape& origin,
                                      uint32_t typeSize, bool isBasicBlock);

// Whether `origin` is the [B, S, H] of `shape` without the padding of its rows, of which a basic block has none.
bool IsOriginOf(const AscendC::TensorShape& origin, const AscendC::TensorShape& shape, uint32_t typeSize,
                bool isBasicBlock);

} // namespace fractile::highlevel::networks

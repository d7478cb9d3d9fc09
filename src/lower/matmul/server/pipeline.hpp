// Carries tiles from the inputs through L1 and L0 to C, in the buffers that the tiling asks for.
#pragma once

#include "lower/matmul/server/slots.hpp"

namespace fractile {

class MatmulPipeline {
public:
    MatmulPipeline(const MatmulContext& context, const MatmulModules& modules) : context_(context), modules_(modules) {}

    // Takes the space that the tiling and the bound tensors now need. False, after a finding, if L1 is too small.
    bool Prepare();

    // Gives the space back, and orders the pipes for whoever uses it next.
    void Release();

    // For when the tensors or the block have changed.
    void Forget();

    // With `accumulate` the sums start from those of the previous tile, and not from the bias.
    SummedTile Sum(MatmulTile tile, KRange range, bool accumulate, bool unitFlag);
    void Store(const MatmulOutput& output, SummedTile sums);

    // After tiles that went by the unit flag: whatever locks L0C next waits for their stores.
    void EndUnitFlags();

    // Whether L0C still has the last tile that Sum returned.
    bool HoldsSums() const { return holdsSums_; }

private:
    struct InputPlan {
        SlotPlan l1;
        int64_t tilesAcross = 1;
        int64_t tilesAlongK = 1;

        bool operator==(const InputPlan&) const = default;
    };

    struct Plan {
        std::array<InputPlan, kMatmulInputCount> inputs;
        SlotPlan biasInL1, quantWords, l0a, l0b, biasTable, sums;

        bool operator==(const Plan&) const = default;
    };

    // A tile in L1. `mutex` guards it unless the kernel put it there.
    struct StagedTile {
        StagedWindow window;
        std::optional<uint8_t> mutex;
    };

    std::optional<Plan> MakePlan() const;
    LoadPlan LoadsOf(MatmulInput input) const;
    SlotPlan PlanL0(MatmulInput input) const;
    void Arrange(const Plan& plan);
    void OrderPipes() const;

    StagedTile Stage(MatmulInput input, int64_t across, int64_t kTile);
    const Slot& Feed(MatmulInput input, int64_t across, int64_t kTile);
    void JoinSingleBuffers(MatmulTile tile, int64_t kTile);
    const Slot& FeedBias(int64_t column);
    isa::Mmad ProductOf(const SummedTile& sums, const Slot& a, const Slot& b, int64_t kTile) const;

    const MatmulContext& context_;
    const MatmulModules& modules_;
    std::optional<Plan> plan_;
    std::array<Slots, kMatmulInputCount> l1_;
    Slots biasInL1_, quantWords_, l0a_, l0b_, biasTable_, sums_;
    bool holdsSums_ = false;
};

} // namespace fractile

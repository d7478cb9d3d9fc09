// Carries tiles from the inputs through L1 and L0 to C, in the buffers that the tiling asks for.
#pragma once

#include "lower/matmul/request.hpp"
#include "lower/matmul/server/slots.hpp"
#include "lower/matmul/server/store_watch.hpp"

namespace fractile {

// Who asks for the work, and what part of the cube core's buffers it may use. The defaults suit a cube-only kernel.
struct Requester {
    uint8_t vectorCore = 0;
    uint8_t object = 0;
    uint32_t handedOutL1 = 0; // by the vector cores' TPipes
    bool halfOfL0C = false;   // if a tile fits there, the other half is the other vector core's
    StoreWatch* storeWatch = nullptr;
};

class MatmulPipeline {
public:
    MatmulPipeline(const MatmulContext& context, const MatmulModules& modules, const Requester& requester)
        : context_(context), modules_(modules), requester_(requester)
    {
    }

    // Takes the space that the tiling and the bound tensors now need. False, after a finding, if L1 is too small.
    bool Prepare();

    // Orders the pipes for whoever uses L1 and L0 next. The sums stay in L0C.
    void HandOverBuffers();

    // The same, but it also gives up the sums and the layout of the buffers.
    void Release();
    void DropSums();

    // Call it after `other` has computed. Its sums have replaced these, unless each has its own half of L0C.
    void NoteSumsOverwrittenBy(const MatmulPipeline& other);

    // No tile in L1 or L0 may be reused, because the tensors or the block have changed.
    void ForgetTiles();

    // With `accumulate` the sums start from those of the previous tile, and not from the bias. They go to a buffer of
    // the object's unless the kernel gives one.
    SummedTile Sum(MatmulTile tile, KRange range, bool accumulate, bool unitFlag, std::optional<isa::Address> into);
    void Store(const MatmulOutput& output, SummedTile sums);

    // After tiles that went by the unit flag: whatever locks L0C next waits for their stores.
    void EndUnitFlags();

    // Of the last tile that Sum returned.
    bool HoldsSums() const { return lastSums_ == LastSums::Held; }
    bool LostSums() const { return lastSums_ == LastSums::Overwritten; }
    bool HasOwnHalf() const { return plan_ && plan_->ownHalf; }

private:
    enum class LastSums : uint8_t { None, Held, GivenUp, Overwritten };

    struct InputPlan {
        SlotPlan l1;
        int64_t tilesAcross = 1;
        int64_t tilesAlongK = 1;

        bool operator==(const InputPlan&) const = default;
    };

    struct Plan {
        std::array<InputPlan, kMatmulInputCount> inputs;
        SlotPlan biasInL1, quantWords, l0a, l0b, biasTable, sums;
        bool ownHalf = false;

        bool operator==(const Plan&) const = default;
    };

    // A tile in L1. `mutex` guards it unless the kernel put it there.
    struct StagedTile {
        StagedWindow window;
        std::optional<uint8_t> mutex;
        StagedWindow indices = {}; // of a sparse B
    };

    std::optional<Plan> MakePlan() const;
    LoadPlan LoadsOf(MatmulInput input) const;
    SlotPlan PlanL0(MatmulInput input) const;
    void Arrange(const Plan& plan);
    void OrderAllPipes() const;

    StagedWindow Load(std::optional<MatmulInput> input, isa::Address l1, const InputWindow& window);
    StagedTile FindOrLoadInL1(MatmulInput input, int64_t across, int64_t kTile);
    const Slot& LoadIntoL0(MatmulInput input, int64_t across, int64_t kTile);
    void JoinSingleBuffers(MatmulTile tile, int64_t kTile);
    const Slot& LoadBiasTable(int64_t column);
    const Slot& TakeSums();
    isa::Mmad ProductOf(const SummedTile& sums, const Slot& a, const Slot& b, int64_t kTile) const;

    const MatmulContext& context_;
    const MatmulModules& modules_;
    const Requester& requester_;
    std::optional<Plan> plan_;
    std::array<Slots, kMatmulInputCount> l1_;
    Slots biasInL1_, quantWords_, l0a_, l0b_, biasTable_, sums_;
    LastSums lastSums_ = LastSums::None;
};

} // namespace fractile

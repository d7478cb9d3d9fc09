// The work of one Matmul object on a cube core. A cube-only kernel calls it directly; the server has one for each
// object of each vector core.
#pragma once

#include "lower/matmul/server/held_sums.hpp"
#include "lower/matmul/server/pipeline.hpp"

namespace fractile {

class MatmulSession {
public:
    MatmulSession(const MatmulModules& modules, const MatmulCallbacks& callbacks)
        : modules_(modules), callbacks_(callbacks), pipeline_(context_, modules_, requester_)
    {
    }

    // For SumTile, whether there was a tile. Of a Stream it does one of `turns` shares, and says whether more is left.
    bool Run(const MatmulRequest& request, const Requester& requester = {}, int64_t turns = 1);

    // After SumAhead or FetchTile: starts on the next tile, while the vector core is busy with this one.
    void SumAhead();

    // Whether a later call may want the sums that are in L0C.
    bool KeepsSums() const { return pipeline_.HoldsSums() && (unfetched_ || ahead_ || mayAccumulate_); }

    // Whether this session's vector core should be served next, ahead of the other.
    bool KeepsTurn() const { return KeepsSums() && (unfetched_ || (mayAccumulate_ && !pipeline_.HasOwnHalf())); }

    // Gives up all sums.
    void End();

    MatmulPipeline& Pipeline() { return pipeline_; }

private:
    // The tiles that one Iterate yields. The first is summed at once, and each of the others when its turn to be
    // stored comes, so that they need no more of L0C than one does.
    struct YieldedTiles {
        std::optional<SummedTile> first; // empty if the scheduler leaves it out
        int64_t others = 0;
    };

    struct Cursor {
        int64_t tile = 0;  // the index of the next one to sum
        int64_t slice = 0; // with isPartialOutput, its next tile along K
    };

    void TakeContextOf(const MatmulRequest& request);
    bool Perform(const MatmulRequest& request, int64_t turns);
    bool HasTile() const { return noError_ && cursor_ && cursor_->tile < context_.TileCount(); }
    MatmulTile NextTile() const { return modules_.scheduler->TileAt(context_, cursor_->tile); }
    bool IsInBlock(MatmulTile tile, KRange range);
    std::optional<SummedTile> SumNext(bool accumulate, bool unitFlag, std::optional<isa::Address> into = {});
    bool SumInto(isa::Address l0c, bool accumulate);
    bool SumAndHold(bool accumulate);
    void StoreHeld(MatmulOutput output, bool mayBeUnsummed);
    bool SumNextYield(bool accumulate);
    void Store(MatmulOutput& output, const std::optional<SummedTile>& sums);
    int64_t StoreYielded(MatmulOutput output);
    void StoreAll(MatmulOutput output, bool accumulate);
    void Fetch(const MatmulOutput& output);
    bool Stream(const MatmulRequest& request, int64_t turns);
    void ComputeBatch(const MatmulRequest& request);
    MatmulOutput SelectProduct(const MatmulContext& batch, const MatmulRequest& request, int64_t index);
    void Deliver(const ResultPart& part) const;
    bool SumsAreIntact() const;

    const MatmulModules modules_;
    const MatmulCallbacks callbacks_;
    MatmulContext context_;
    Requester requester_;
    MatmulPipeline pipeline_;

    HeldSums held_;
    std::optional<MatmulOutput> secondOutput_;

    uint64_t block_ = 0;
    bool noError_ = true;          // in the current request
    std::optional<Cursor> cursor_; // empty until the block begins
    std::optional<YieldedTiles> yielded_;
    std::optional<Cursor> ahead_; // where SumAhead began
    bool unfetched_ = false;      // the tile of the last Iterate is yet to be stored
    bool mayAccumulate_ = false;  // a later call with enPartialSum could add to that tile
    int64_t streamed_ = 0;        // elements that Stream has put in the workspace
};

} // namespace fractile

// The calls that compute a tile or a block, and those that wait for them. Each checks its arguments and hands the cube
// core a request.
#include "lower/classic/operands.hpp"
#include "lower/matmul/client/calls.hpp"
#include "lower/matmul/client/limits.hpp"
#include "lower/matmul/storage.hpp"

namespace fractile {
namespace {

using namespace matmul_calls;
using Work = MatmulRequest::Work;

// For Iterate<false>. If the tiles are for one core's UB, the cube core streams them all into the workspace. Otherwise
// it sums one tile ahead, and GetTensorC says where that goes.
bool StartAsynchronousBlock(MatmulState& state)
{
    const TCubeTiling& tiling = state.context.Tiling();
    if (!state.context.SharesProduct() && !HasWorkspace(state, int64_t{tiling.singleCoreM} * tiling.singleCoreN)) {
        return false;
    }
    if (state.declared.c.InGm() || state.context.SharesProduct()) {
        return state.Submit({Work::SumAhead}, "GetTensorC");
    }
    const std::optional<MatmulOutput> output = OutputOf(state, {ViewOfResults(state, *state.workspace, 0), 0, true});
    state.awaitedBlock = output && state.Submit({Work::Stream, *output}, "GetTensorC") ? state.iteration.block : 0;
    return state.awaitedBlock != 0;
}

std::optional<MatmulOutput> SecondOutputOf(const MatmulState& state, const classic::View& ub)
{
    if (!state.mixed) {
        Reject(state.context, "only a mixed kernel can store a tile to GM and UB at once; make two calls");
        return std::nullopt;
    }
    return OutputOf(state, {ub, 0, true});
}

classic::View AwaitTile(MatmulState& state)
{
    if (state.awaitedBlock == 0) {
        Reject(state.context, "all tiles of the block have been delivered");
        return {};
    }
    const std::optional<ResultPart> part = AwaitPart(state);
    state.awaitedBlock = !part || part->last ? 0 : state.awaitedBlock;
    return part ? ViewOfResults(state, part->address, part->elements) : classic::View{};
}

void SubmitBlock(MatmulState& state, const MatmulEngine::OutputTensor& c, MatmulCompletion completion,
                 bool computeNothing)
{
    const MatmulContext& context = state.context;
    const std::optional<Topic> reply = ReplyFor(completion, Topic::AllDone);
    if (computeNothing) {
        if (state.declared.a.ibShare || state.declared.b.ibShare) {
            state.Submit({.reply = reply});
        } else {
            Reject(context, "fakeMsg is true, but it is only for an object with an ibShare input; leave the call out");
        }
        return;
    }
    const std::optional<MatmulOutput> output = BeginBlock(state) ? OutputOf(state, c, true) : std::nullopt;
    if (!output || !MayReturnEarly(state, *output, completion)) {
        return;
    }
    const StoredMatrix packed = StoredOutput(context, *output, context.RowsOf(0), context.ColumnsOf(0));
    // A sequential write is harmless where it leaves the same bytes.
    const bool equalsWriteInPlace = context.TileCount() == 1 && packed.pitch == StoredOutput(context, {}).pitch;
    if (state.declared.config.isPartialOutput) {
        Reject(context, "isPartialOutput yields slices of sums; use Iterate and GetTensorC");
    } else if (output->sequential && !state.mixed && !equalsWriteInPlace) {
        Reject(context, "enSequentialWrite is true, but a cube-only kernel's IterateAll puts each tile at its place in "
                        "C; pass false, or use Iterate and GetTensorC");
    } else {
        state.Submit({.work = Work::Block, .output = *output, .reply = reply}, "WaitIterateAll");
    }
}

} // namespace

bool MatmulEngine::ComputeTile(bool partialSum, bool synchronous)
{
    MatmulState& state = *state_;
    const MatmulContext& context = state.context;
    if (!EnterMode(state, "Iterate", ITERATE_MODE_NORMAL) || !BeginBlock(state) ||
        !MayIterateByTile(context, state.mixed)) {
        return false;
    }
    if (context.product.c.position == AscendC::TPosition::CO1) {
        return Reject(context, "C is in CO1, so the kernel owns L0C; pass a tensor there as the second argument");
    }
    int64_t& asynchronousCalls = state.iteration.asynchronousCalls;
    if (asynchronousCalls == 0 && (synchronous || partialSum || !state.mixed || state.declared.config.isCO1Shared)) {
        return (!partialSum || MayAccumulate(context, 1)) &&
               state.Submit({.work = Work::SumTile, .accumulate = partialSum, .reply = Topic::Done});
    }
    if (asynchronousCalls == 0 && !StartAsynchronousBlock(state)) {
        return false;
    }
    // The block is under way, so a later call only says whether a tile is left.
    return asynchronousCalls++ < context.TileCount() * (state.declared.config.isPartialOutput ? context.KTiles() : 1);
}

bool MatmulEngine::ComputeTileInto(bool partialSum, const classic::View& l0c)
{
    const char* call = "Iterate";
    MatmulState& state = *state_;
    if (!EnterMode(state, call, ITERATE_MODE_NORMAL)) {
        return false;
    }
    if (state.declared.c.position != AscendC::TPosition::CO1) {
        return Reject(state.context,
                      "it got a tensor for the sums, but C's MatmulType has the position {}; give it CO1 "
                      "and the format NZ, or call GetTensorC",
                      NameOf(state.declared.c.position));
    }
    return BeginBlock(state) && MayIterateByTile(state.context, state.mixed) &&
           classic::IsOperand(call, "C", l0c, {Space::L0C}) && (!partialSum || MayAccumulate(state.context, 1)) &&
           state.Submit({Work::SumInto, {l0c.address}, partialSum});
}

void MatmulEngine::StoreTile(const OutputTensor& c, bool synchronous, const classic::View* ub)
{
    MatmulState& state = *state_;
    if (!state.EnterWithOneMaster("GetTensorC") ||
        !state.ConfigAllows(state.declared.config.enableGetTensorC, "enableGetTensorC")) {
        return;
    }
    if (state.blocks == 0) {
        Reject(state.context, "no tile is waiting; call Iterate first");
        return;
    }
    std::optional<MatmulOutput> output = state.tilingIsUsable ? OutputOf(state, c) : std::nullopt;
    const std::optional<MatmulOutput> secondOutput =
        output && ub != nullptr ? SecondOutputOf(state, *ub) : std::nullopt;
    if (!output || (ub != nullptr && !secondOutput)) {
        return;
    }
    const bool inUb = output->address.space == Space::UB;
    const bool sumsAhead = state.lastWork == Work::SumAhead || state.lastWork == Work::FetchTile;
    const auto submit = [&](Work work) {
        output->sequential = output->sequential || (inUb && work == Work::FetchTile);
        state.Submit({.work = work, .output = *output, .secondOutput = secondOutput, .reply = Topic::Done});
    };
    if (state.declared.config.isCO1Shared) {
        submit(synchronous || !state.mixed ? Work::StoreTile : Work::FetchTile);
    } else if (state.lastWork == Work::Stream && inUb) {
        BringToUb("GetTensorC", c.view, AwaitTile(state), synchronous);
    } else if (state.lastWork == Work::Stream) {
        Reject(state.context,
               "C is in GM, but its MatmulType has the position {}, so Iterate<false> computed it for UB; give it the "
               "position GM",
               NameOf(state.declared.c.position));
    } else if (!sumsAhead) {
        submit(Work::StoreTile);
    } else if (state.iteration.block == 0) {
        Reject(state.context, "a new tensor or shape has ended the block of Iterate<false>; fetch its tiles first");
    } else {
        ++state.iteration.delivered;
        submit(Work::FetchTile);
    }
}

classic::View MatmulEngine::StoreTileInWorkspace(uint8_t atomic)
{
    MatmulState& state = *state_;
    const char* call = "GetTensorC";
    if (!state.Enter(call) || !HasWorkspace(state, 0) || !InRange(call, "enAtomic", atomic, 0, 0)) {
        return {};
    }
    if (state.lastWork == Work::Stream) {
        return AwaitTile(state);
    }
    const int64_t elements = state.context.TileElements();
    const classic::View tile = ViewOfResults(
        state, Advanced(*state.workspace, state.iteration.delivered * elements, state.declared.c.type), elements);
    StoreTile({tile, 0, true});
    return tile;
}

void MatmulEngine::WaitGetTensorC()
{
    if (state_->EnterWithOneMaster("WaitGetTensorC") && state_->mixed) {
        OrderPipes("WaitGetTensorC", Pipe::MTE2, Pipe::V);
    }
}

void MatmulEngine::ComputeBlock(const OutputTensor& c, MatmulCompletion completion, bool computeNothing)
{
    MatmulState& state = *state_;
    const bool drives = EnterMode(state, "IterateAll", ITERATE_MODE_ALL);
    const auto compute = [&] {
        if (drives) {
            SubmitBlock(state, c, completion, computeNothing);
        }
    };
    if (state.dualMaster) {
        state.ComputeWithTwoMasters(completion, compute);
    } else {
        compute();
    }
}

void MatmulEngine::WaitIterateAll()
{
    AwaitReply(*state_, "WaitIterateAll", Topic::AllDone, "IterateAll<false> with waitIterateAll true");
}

} // namespace fractile

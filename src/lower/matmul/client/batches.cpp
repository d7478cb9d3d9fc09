// The calls that compute a batch, and those that wait for one.
#include "lower/classic/operands.hpp"
#include "lower/matmul/client/calls.hpp"
#include "lower/matmul/client/limits.hpp"
#include "lower/matmul/storage.hpp"

namespace fractile {
namespace {

using namespace matmul_calls;

int64_t ElementsOfRound(const MatmulContext& context, const BatchCall& batch)
{
    return batch.Products() / context.ProductsPerSum() * StoredOutput(ContextOfBatch(context), {}).Elements();
}

// `request` lacks only its output.
bool SubmitBatch(MatmulState& state, const MatmulEngine::OutputTensor& c, MatmulRequest request,
                 MatmulCompletion completion, const char* wait)
{
    state.iteration = {};
    const std::optional<MatmulOutput> output = BeginBlock(state) ? OutputOf(state, c) : std::nullopt;
    const bool valid = output && IsValidBatch(state.context, request.batch) &&
                       IsValidOutputOfBatch(state.context, request.batch, *output) &&
                       MayReturnEarly(state, *output, completion) &&
                       (!request.accumulate || MayAccumulate(state.context, request.rounds * request.batch.Products()));
    if (valid) {
        request.output = *output;
        request.reply = ReplyFor(completion, Topic::BatchDone);
        state.awaitedBlock = request.deliversParts ? state.iteration.block : 0;
        state.Submit(request, wait);
    }
    state.iteration = {};
    return valid;
}

} // namespace

void MatmulEngine::ComputeBatch(const OutputTensor& c, BatchCall batch, bool partialSum, MatmulCompletion completion)
{
    MatmulState& state = *state_;
    if (!EnterMode(state, "IterateBatch", ITERATE_MODE_BATCH)) {
        return;
    }
    if (state.batchCounts) {
        std::tie(batch.countOfA, batch.countOfB) = *state.batchCounts;
    } else if (!state.mixed && state.declared.Batched()) {
        Reject(state.context, "in a cube-only kernel the sizes of the batch come from SetBatchNum; call that first");
        return;
    }
    SubmitBatch(state, c, {.work = MatmulRequest::Work::Batch, .accumulate = partialSum, .batch = batch}, completion,
                "WaitIterateBatch");
}

void MatmulEngine::ComputeRounds(int64_t rounds, const BatchCall& batch, bool partialSum, uint8_t atomic,
                                 MatmulCompletion completion)
{
    MatmulState& state = *state_;
    if (!EnterMode(state, "IterateNBatch", ITERATE_MODE_N_BATCH) || !HasWorkspace(state, 0)) {
        return;
    }
    if (!state.declared.config.isNBatch) {
        Reject(state.context, "the config has isNBatch false; set it, or call IterateBatch in a loop");
        return;
    }
    const MatmulRequest request = {
        MatmulRequest::Work::Batch, {}, partialSum, batch, rounds, state.mixed && !completion.synchronous};
    state.fetchedRounds = state.roundsLeft = 0;
    if (SubmitBatch(state, {ViewOfResults(state, *state.workspace, 0), atomic}, request, completion,
                    completion.awaited ? "WaitIterateBatch" : "GetBatchTensorC") &&
        HasWorkspace(state, rounds * ElementsOfRound(state.context, batch))) {
        state.roundsLeft = rounds;
    }
}

void MatmulEngine::WaitIterateBatch()
{
    state_->EnterWithOneMaster("WaitIterateBatch");
    AwaitReply(*state_, "WaitIterateBatch", Topic::BatchDone,
               "IterateBatch<false, true> or IterateNBatch<false, true>");
}

classic::View MatmulEngine::FetchRound(const classic::View* ub, const BatchCall& batch)
{
    const char* call = "GetBatchTensorC";
    MatmulState& state = *state_;
    if (!state.Enter(call) || !HasWorkspace(state, 0) || !IsValidBatch(state.context, batch)) {
        return {};
    }
    if (state.roundsLeft == 0) {
        Reject(state.context, "IterateNBatch has computed {} rounds, and all are delivered", state.fetchedRounds);
        return {};
    }
    --state.roundsLeft;
    if (state.awaitedBlock != 0) {
        AwaitPart(state);
    }
    const int64_t elements = ElementsOfRound(state.context, batch);
    const classic::View round = ViewOfResults(
        state, Advanced(*state.workspace, state.fetchedRounds++ * elements, state.declared.c.type), elements);
    if (ub != nullptr && classic::IsOperand(call, "C", *ub, {Space::UB})) {
        BringToUb(call, *ub, round, true);
    }
    return round;
}

} // namespace fractile

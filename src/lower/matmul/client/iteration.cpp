// The calls that compute, and those that wait for them. Each checks its arguments and hands the cube core a request.
#include "lower/classic/operands.hpp"
#include "lower/matmul/client/limits.hpp"
#include "lower/matmul/client/state.hpp"
#include "lower/matmul/storage.hpp"

namespace fractile {
namespace {

using OutputTensor = MatmulEngine::OutputTensor;
using Completion = MatmulCompletion;
using Work = MatmulRequest::Work;

bool EnterMode(MatmulState& state, const char* call, IterateMode mode)
{
    const MatmulConfig& config = state.declared.config;
    return state.Enter(call) && state.Allows((config.iterateMode & mode) != 0, "iterateMode") &&
           state.Allows(!config.enableMixDualMaster || mode == ITERATE_MODE_ALL, "enableMixDualMaster");
}

// Starts the block unless it is under way. False, after a finding, if something is missing.
bool Begin(MatmulState& state)
{
    if (state.iteration.block == 0 && state.ReadTiling() && HasReadableInputs(state.context)) {
        state.iteration.block = uint64_t{state.service} << 32 | ++state.blocks;
    }
    return state.iteration.block != 0;
}

std::optional<MatmulOutput> OutputOf(const MatmulState& state, const OutputTensor& c)
{
    const char* call = state.context.call;
    const CoreState& core = CurrentCore();
    const bool reachesUb = state.mixed || (core.architecture->cube.storesToUb && core.vectorCores > state.vectorCore);
    const auto spaces = reachesUb ? EnumSet<Space>{Space::GM, Space::UB} : EnumSet<Space>{Space::GM};
    if (!classic::IsOperand(call, "C", c.view, spaces) || !InRange(call, "enAtomic", c.atomic, 0, 3)) {
        return std::nullopt;
    }
    MatmulOutput output = {c.view.address, 0, static_cast<isa::Atomic>(c.atomic), c.sequential};
    output.address.vectorCore = output.address.space == Space::UB ? state.vectorCore : 0;
    return state.IsKernels(output.address) && IsWritable(state.context, output) ? std::optional(output) : std::nullopt;
}

bool MayAccumulate(const MatmulContext& context, int64_t products)
{
    return (context.TileCount() == 1 && products == 1) ||
           Reject(context,
                  "with enPartialSum the call must compute one tile, but it has {} product(s) of {}; keep the block "
                  "within baseM x baseN",
                  products, context.TileCount());
}

// Who hears that the work is done: this call, the wait for `later`, or nobody.
std::optional<Topic> ReplyFor(Completion completion, Topic later)
{
    return completion.synchronous ? Topic::Done : completion.awaited ? std::optional(later) : std::nullopt;
}

bool MayReturnEarly(const MatmulState& state, const MatmulOutput& output, Completion completion)
{
    return !state.mixed || completion.synchronous || output.address.space == Space::GM ||
           Reject(state.context, "its asynchronous form stores to GM alone; pass a GlobalTensor");
}

void Await(MatmulState& state, const char* call, Topic topic, const char* promise)
{
    if (!state.Enter(call) || !state.mixed) {
        return;
    }
    if (int64_t& promised = state.promised[static_cast<size_t>(topic)]; promised != 0) {
        --promised;
        state.Receive(topic);
    } else if (!state.waitedLast) {
        Report(Severity::Error, FindingKind::Deadlock,
               report::Say("{} would wait for ever: no call is left that signals its end; call {}", call, promise));
    }
}

bool HasWorkspace(const MatmulState& state, int64_t elements)
{
    if (!state.workspace) {
        return Reject(state.context, "the results go to the workspace; call SetWorkspace first");
    }
    return state.workspaceElements == 0 || elements <= state.workspaceElements ||
           Reject(state.context, "the results are {} elements, but SetWorkspace gave room for {}", elements,
                  state.workspaceElements);
}

classic::View ViewOfResults(const MatmulState& state, const isa::Address& address, int64_t elements)
{
    const DataType type = state.declared.c.type;
    return {address, static_cast<uint64_t>(elements), BitsOf(type), type, AscendC::TPosition::GM};
}

// For Iterate<false>. The server fills the workspace if each tile is for one UB, and otherwise waits for its place.
bool StartBlock(MatmulState& state)
{
    const TCubeTiling& tiling = state.context.Tiling();
    if (!HasWorkspace(state, int64_t{tiling.singleCoreM} * tiling.singleCoreN)) {
        return false;
    }
    if (state.declared.c.InGm() || state.context.SharesProduct()) {
        return state.Submit({Work::SumAhead}, "GetTensorC");
    }
    const std::optional<MatmulOutput> output = OutputOf(state, {ViewOfResults(state, *state.workspace, 0), 0, true});
    state.awaitedBlock = output && state.Submit({Work::Stream, *output}, "GetTensorC") ? state.iteration.block : 0;
    return state.awaitedBlock != 0;
}

// Skips what the kernel left unfetched of earlier blocks.
std::optional<ResultPart> AwaitPart(const MatmulState& state)
{
    for (std::any message; (message = state.Receive(Topic::Parts)).has_value();) {
        if (const auto& part = std::any_cast<const ResultPart&>(message); part.block == state.awaitedBlock) {
            return part;
        }
    }
    return std::nullopt;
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

// On MTE2, as on a device. A `synchronous` copy is ordered with all else that the core does.
void BringToUb(const char* call, const classic::View& ub, const classic::View& results, bool synchronous)
{
    const isa::Burst copy = {ub.address, results.address, results.BytesOf(results.size)};
    if (!synchronous) {
        return device::IssueAwaited(call, copy, "WaitGetTensorC");
    }
    Issue(call, isa::Barrier{Pipe::S, true});
    Issue(call, copy);
    Issue(call, isa::Barrier{Pipe::S, true});
}

int64_t ElementsOfRound(const MatmulContext& context, const BatchCall& batch)
{
    return batch.Products() * StoredOutput(ContextOfBatch(context), {}).Elements();
}

// `request` lacks only its output.
bool SubmitBatch(MatmulState& state, const OutputTensor& c, MatmulRequest request, Completion completion,
                 const char* wait)
{
    state.iteration = {};
    const std::optional<MatmulOutput> output = Begin(state) ? OutputOf(state, c) : std::nullopt;
    const bool valid = output && IsBatch(state.context, request.batch) && MayReturnEarly(state, *output, completion) &&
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

bool MatmulEngine::ComputeTile(bool partialSum, bool synchronous)
{
    MatmulState& state = *state_;
    const MatmulContext& context = state.context;
    if (!EnterMode(state, "Iterate", ITERATE_MODE_NORMAL) || !Begin(state)) {
        return false;
    }
    int64_t& announced = state.iteration.announced;
    if (announced == 0 && (synchronous || partialSum || !state.mixed)) {
        return (!partialSum || MayAccumulate(context, 1)) &&
               state.Submit({.work = Work::SumTile, .accumulate = partialSum, .reply = Topic::Done});
    }
    if (announced == 0 && !StartBlock(state)) {
        return false;
    }
    return announced++ < context.TileCount() * (state.declared.config.isPartialOutput ? context.KTiles() : 1);
}

void MatmulEngine::StoreTile(const OutputTensor& c, bool synchronous)
{
    MatmulState& state = *state_;
    if (!state.Enter("GetTensorC") || !state.Allows(state.declared.config.enableGetTensorC, "enableGetTensorC")) {
        return;
    }
    if (state.blocks == 0) {
        Reject(state.context, "no tile is waiting; call Iterate first");
        return;
    }
    std::optional<MatmulOutput> output = state.usable ? OutputOf(state, c) : std::nullopt;
    if (!output) {
        return;
    }
    const bool inUb = output->address.space == Space::UB;
    const bool ahead = state.lastWork == Work::SumAhead || state.lastWork == Work::FetchTile;
    if (state.lastWork == Work::Stream && inUb) {
        BringToUb("GetTensorC", c.view, AwaitTile(state), synchronous);
    } else if (state.lastWork == Work::Stream) {
        Reject(state.context,
               "C is in GM, but its MatmulType has the position {}, so Iterate<false> computed it for UB; give it the "
               "position GM",
               NameOf(state.declared.c.position));
    } else if (!ahead) {
        state.Submit({.work = Work::StoreTile, .output = *output, .reply = Topic::Done});
    } else if (state.iteration.block == 0) {
        Reject(state.context, "a new tensor or shape has ended the block of Iterate<false>; fetch its tiles first");
    } else {
        output->sequential = output->sequential || inUb;
        ++state.iteration.delivered;
        state.Submit({.work = Work::FetchTile, .output = *output, .reply = Topic::Done});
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
    if (state_->Enter("WaitGetTensorC") && state_->mixed) {
        OrderPipes("WaitGetTensorC", Pipe::MTE2, Pipe::V);
    }
}

void MatmulEngine::ComputeBlock(const OutputTensor& c, Completion completion, bool computeNothing)
{
    MatmulState& state = *state_;
    const MatmulContext& context = state.context;
    if (!EnterMode(state, "IterateAll", ITERATE_MODE_ALL)) {
        return;
    }
    const std::optional<Topic> reply = ReplyFor(completion, Topic::AllDone);
    if (computeNothing) {
        if (state.declared.a.ibShare || state.declared.b.ibShare) {
            state.Submit({.reply = reply});
        } else {
            Reject(context, "fakeMsg is true, but it is only for an object with an ibShare input; leave the call out");
        }
        return;
    }
    const std::optional<MatmulOutput> output = Begin(state) ? OutputOf(state, c) : std::nullopt;
    if (!output || !MayReturnEarly(state, *output, completion)) {
        return;
    }
    const StoredMatrix packed = StoredOutput(context, *output, context.RowsOf(0), context.ColumnsOf(0));
    const bool isOwnPlace = context.TileCount() == 1 && packed.pitch == StoredOutput(context, {}).pitch;
    if (state.declared.config.isPartialOutput) {
        Reject(context, "isPartialOutput yields slices of sums; use Iterate and GetTensorC");
    } else if (output->sequential && !state.mixed && !isOwnPlace) {
        Reject(context, "enSequentialWrite is true, but a cube-only kernel's IterateAll puts each tile at its place in "
                        "C; pass false, or use Iterate and GetTensorC");
    } else {
        state.Submit({.work = Work::Block, .output = *output, .reply = reply}, "WaitIterateAll");
    }
}

void MatmulEngine::WaitIterateAll()
{
    Await(*state_, "WaitIterateAll", Topic::AllDone, "IterateAll<false> with waitIterateAll true");
}

void MatmulEngine::ComputeBatch(const OutputTensor& c, BatchCall batch, bool partialSum, Completion completion)
{
    MatmulState& state = *state_;
    if (EnterMode(state, "IterateBatch", ITERATE_MODE_BATCH)) {
        batch.countOfA = state.mixed ? batch.countOfA : state.countOfA;
        batch.countOfB = state.mixed ? batch.countOfB : state.countOfB;
        SubmitBatch(state, c, {.work = Work::Batch, .accumulate = partialSum, .batch = batch}, completion,
                    "WaitIterateBatch");
    }
}

void MatmulEngine::ComputeRounds(int64_t rounds, const BatchCall& batch, bool partialSum, uint8_t atomic,
                                 Completion completion)
{
    MatmulState& state = *state_;
    if (!EnterMode(state, "IterateNBatch", ITERATE_MODE_N_BATCH) || !HasWorkspace(state, 0)) {
        return;
    }
    if (!state.declared.config.isNBatch) {
        Reject(state.context, "the config has isNBatch false; set it, or call IterateBatch in a loop");
        return;
    }
    const MatmulRequest request = {Work::Batch, {}, partialSum, batch, rounds, state.mixed && !completion.synchronous};
    state.fetchedRounds = state.roundsLeft = 0;
    if (SubmitBatch(state, {ViewOfResults(state, *state.workspace, 0), atomic}, request, completion,
                    completion.awaited ? "WaitIterateBatch" : "GetBatchTensorC") &&
        HasWorkspace(state, rounds * ElementsOfRound(state.context, batch))) {
        state.roundsLeft = rounds;
    }
}

void MatmulEngine::WaitIterateBatch()
{
    Await(*state_, "WaitIterateBatch", Topic::BatchDone, "IterateBatch<false, true> or IterateNBatch<false, true>");
}

classic::View MatmulEngine::FetchRound(const classic::View* ub, const BatchCall& batch)
{
    const char* call = "GetBatchTensorC";
    MatmulState& state = *state_;
    if (!state.Enter(call) || !HasWorkspace(state, 0) || !IsBatch(state.context, batch)) {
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

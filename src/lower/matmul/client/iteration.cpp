// The calls that compute: tile by tile, a whole block, or a batch of blocks.
#include "lower/classic/operands.hpp"
#include "lower/matmul/client/limits.hpp"
#include "lower/matmul/client/state.hpp"
#include "lower/matmul/storage.hpp"

namespace fractile {
namespace {

using OutputTensor = MatmulEngine::OutputTensor;

int64_t TileCount(const MatmulContext& context) { return context.TileRows() * context.TileColumns(); }

void ExpectMode(const MatmulState& state, IterateMode mode)
{
    state.Allows((state.declared.config.iterateMode & mode) != 0, "iterateMode");
}

// Starts the block unless it is under way. False, after a finding, if something is missing.
bool Begin(MatmulState& state)
{
    if (state.cursor) {
        return true;
    }
    if (!state.ReadTiling() || !HasReadableInputs(state.context)) {
        return false;
    }
    state.cursor.emplace();
    state.pipeline.Forget();
    return true;
}

std::optional<MatmulOutput> OutputOf(const MatmulState& state, const OutputTensor& c)
{
    const char* call = state.context.call;
    const CoreState& core = CurrentCore();
    const bool reachesUb = state.driver == MatmulDriver::VectorCores ||
                           (core.architecture->cube.storesToUb && core.vectorCores > state.vectorCore);
    const auto spaces = reachesUb ? EnumSet<Space>{Space::GM, Space::UB} : EnumSet<Space>{Space::GM};
    if (!classic::IsOperand(call, "C", c.view, spaces) || !InRange(call, "enAtomic", c.atomic, 0, 3)) {
        return std::nullopt;
    }
    MatmulOutput output = {c.view.address, 0, static_cast<isa::Atomic>(c.atomic), c.sequential};
    output.address.vectorCore = output.address.space == Space::UB ? state.vectorCore : 0;
    return IsWritable(state.context, output) ? std::optional(output) : std::nullopt;
}

bool MayAccumulate(const MatmulState& state, int64_t products)
{
    const int64_t tiles = TileCount(state.context);
    return (tiles == 1 && products == 1) ||
           Reject(state.context,
                  "with enPartialSum the call must compute one tile, but it has {} product(s) of "
                  "{}; keep the block within baseM x baseN",
                  products, tiles);
}

// The computing part of one call, on the core that drives the object.
class Work {
public:
    Work(MatmulState& state, const MatmulOutput* output)
        : state_(state), context_(state.context), scheduler_(*state.modules.scheduler),
          turn_(state.context, state.driver, state.hf32, output), computes_(turn_.Computes()),
          sound_(!computes_ || state.pipeline.Prepare())
    {
    }

    bool HasTile() const { return sound_ && state_.cursor && state_.cursor->tile < TileCount(context_); }

    bool Yield(bool accumulate)
    {
        if (state_.yielded && state_.cursor) {
            state_.cursor->tile += state_.yielded->others;
        }
        state_.yielded.reset();
        if (HasTile()) {
            const int64_t tiles = scheduler_.TilesPerIterate(context_, NextTile());
            state_.yielded = {SumNext(accumulate, false), std::max<int64_t>(tiles - 1, 0)};
        }
        return sound_ && state_.yielded;
    }

    void StoreYielded(MatmulOutput output)
    {
        YieldedTiles& yielded = *state_.yielded;
        Store(output, yielded.first);
        for (; yielded.others > 0 && HasTile(); --yielded.others) {
            yielded.first.reset();
            Store(output, SumNext(false, false));
        }
    }

    void StoreAll(MatmulOutput output, bool accumulate)
    {
        const bool unitFlag = !accumulate && state_.modules.copyOut->TakesUnitFlag(context_, output);
        state_.yielded.reset();
        while (HasTile()) {
            Store(output, SumNext(accumulate, unitFlag));
        }
        if (unitFlag && computes_ && sound_) {
            state_.pipeline.EndUnitFlags();
        }
    }

private:
    MatmulTile NextTile() const { return scheduler_.TileAt(context_, state_.cursor->tile); }

    bool IsInBlock(MatmulTile tile, KRange range)
    {
        const char* call = context_.call;
        sound_ = InRange(call, "the scheduler's tile row", tile.row, 0, context_.TileRows() - 1) &&
                 InRange(call, "the scheduler's tile column", tile.column, 0, context_.TileColumns() - 1) &&
                 InRange(call, "the scheduler's first K tile", range.first, 0, context_.KTiles() - 1) &&
                 InRange(call, "the scheduler's count of K tiles", range.count, 1, context_.KTiles() - range.first) &&
                 InRange(call, "the scheduler's rotation", range.rotation, 0, range.count - 1);
        return sound_;
    }

    // Empty if there is nothing for this core to store.
    std::optional<SummedTile> SumNext(bool accumulate, bool unitFlag)
    {
        MatmulCursor& cursor = *state_.cursor;
        const MatmulTile tile = NextTile();
        if (!scheduler_.Includes(context_, tile)) {
            ++cursor.tile;
            return std::nullopt;
        }
        KRange range = scheduler_.KTilesOf(context_, tile);
        if (!IsInBlock(tile, range)) {
            cursor.tile = TileCount(context_);
            return std::nullopt;
        }
        if (context_.product.config.isPartialOutput) {
            const int64_t slice = cursor.slice;
            cursor.slice = (slice + 1) % range.count;
            range = {range.first + slice, 1};
        }
        cursor.tile += cursor.slice == 0 ? 1 : 0;
        return computes_ ? std::optional(state_.pipeline.Sum(tile, range, accumulate, unitFlag)) : std::nullopt;
    }

    // A sequential output moves on to the place of the next tile.
    void Store(MatmulOutput& output, const std::optional<SummedTile>& sums)
    {
        if (sums && sound_) {
            state_.pipeline.Store(output, *sums);
        }
        if (output.sequential) {
            const TCubeTiling& tiling = context_.Tiling();
            output.address = Advanced(output.address, int64_t{tiling.baseM} * tiling.baseN, context_.product.c.type);
        }
    }

    MatmulState& state_;
    const MatmulContext& context_;
    const MatmulScheduler& scheduler_;
    CubeTurn turn_;
    bool computes_;
    bool sound_; // false after a finding that ends the call
};

// The tiles that Iterate yields for the whole block.
int64_t YieldCount(const MatmulState& state)
{
    return TileCount(state.context) * (state.declared.config.isPartialOutput ? state.context.KTiles() : 1);
}

bool IsStarted(const MatmulState& state) { return state.cursor && state.cursor->announced != 0; }

// After Iterate<false> a tile is summed only when it is asked for, which no kernel without a race can tell.
void StoreStarted(MatmulState& state, MatmulOutput output)
{
    output.sequential = output.sequential || output.address.space == Space::UB;
    Work work(state, &output);
    if (!work.HasTile()) {
        Reject(state.context, "all {} tiles of the block have been delivered", YieldCount(state));
    } else if (work.Yield(false)) {
        work.StoreYielded(output);
    }
}

bool HasWorkspace(const MatmulState& state)
{
    return state.workspace || Reject(state.context, "the results go to the workspace; call SetWorkspace first");
}

classic::View ViewOfResults(const MatmulState& state, const isa::Address& address, int64_t elements)
{
    const DataType type = state.declared.c.type;
    return {address, static_cast<uint64_t>(elements), BitsOf(type), type, AscendC::TPosition::GM};
}

// Each matrix of a batch has the shape of the block.
MatmulContext ContextOfBatch(MatmulContext context)
{
    TCubeTiling& tiling = context.product.tiling;
    tiling.M = tiling.singleCoreM;
    tiling.N = tiling.singleCoreN;
    tiling.Ka = tiling.Kb = tiling.singleCoreK;
    context.outputPitch = 0;
    return context;
}

void ComputeProducts(MatmulState& state, const OutputTensor& c, const BatchCall& batch, int64_t rounds, bool accumulate)
{
    state.Restart();
    const std::optional<MatmulOutput> output = Begin(state) ? OutputOf(state, c) : std::nullopt;
    if (!output || !IsBatch(state.context, batch) || (accumulate && !MayAccumulate(state, rounds * batch.Products()))) {
        return;
    }
    MatmulContext& context = state.context;
    const MatmulContext bound = context;
    const MatmulContext first = ContextOfBatch(bound);
    const auto move = [](BoundTensor& tensor, const MatrixPlace& place, DataType type) {
        tensor.address = Advanced(tensor.address, place.offset, type);
        tensor.pitch = place.pitch;
    };
    Work work(state, &*output);
    for (int64_t index = 0; index < rounds * batch.Products(); ++index) {
        const BatchProduct places = state.modules.batch->ProductAt(first, batch, index);
        const TilingCase& product = first.product;
        context = first;
        move(context.inputs[static_cast<size_t>(MatmulInput::A)], places.a, product.a.type);
        move(context.inputs[static_cast<size_t>(MatmulInput::B)], places.b, product.b.type);
        move(context.bias, places.bias, product.bias.type);
        state.cursor.emplace();
        state.pipeline.Forget();
        work.StoreAll({Advanced(output->address, places.c.offset, product.c.type), places.c.pitch, output->atomic},
                      accumulate);
    }
    context = bound;
    state.Restart();
}

} // namespace

bool MatmulEngine::ComputeTile(bool partialSum, bool synchronous)
{
    MatmulState& state = *state_;
    if (!state.Enter("Iterate") || !Begin(state)) {
        return false;
    }
    ExpectMode(state, ITERATE_MODE_NORMAL);
    if (!synchronous && !partialSum && state.driver == MatmulDriver::VectorCores) {
        return state.cursor->announced++ < YieldCount(state);
    }
    return (!partialSum || MayAccumulate(state, 1)) && Work(state, nullptr).Yield(partialSum);
}

void MatmulEngine::StoreTile(const OutputTensor& c)
{
    MatmulState& state = *state_;
    if (!state.Enter("GetTensorC")) {
        return;
    }
    state.Allows(state.declared.config.enableGetTensorC, "enableGetTensorC");
    const std::optional<MatmulOutput> output = OutputOf(state, c);
    if (!output) {
        return;
    }
    if (IsStarted(state)) {
        StoreStarted(state, *output);
    } else if (!state.yielded || (state.yielded->first && !state.pipeline.HoldsSums())) {
        Reject(state.context, "no tile is waiting; call it after an Iterate that returned true, and before End");
    } else {
        Work(state, &*output).StoreYielded(*output);
    }
}

classic::View MatmulEngine::StoreTileInWorkspace()
{
    MatmulState& state = *state_;
    if (!state.Enter("GetTensorC") || !HasWorkspace(state)) {
        return {};
    }
    const TCubeTiling& tiling = state.context.Tiling();
    const int64_t elements = int64_t{tiling.baseM} * tiling.baseN;
    const int64_t delivered = IsStarted(state) ? state.cursor->tile : 0;
    const classic::View tile =
        ViewOfResults(state, Advanced(*state.workspace, delivered * elements, state.declared.c.type), elements);
    StoreTile({tile, 0, true});
    return tile;
}

void MatmulEngine::ComputeBlock(const OutputTensor& c, bool computeNothing)
{
    MatmulState& state = *state_;
    if (!state.Enter("IterateAll") || computeNothing || !Begin(state)) {
        return;
    }
    ExpectMode(state, ITERATE_MODE_ALL);
    if (state.declared.config.isPartialOutput) {
        Reject(state.context, "isPartialOutput yields slices of sums; use Iterate and GetTensorC");
    } else if (std::optional<MatmulOutput> output = OutputOf(state, c)) {
        output->sequential = output->sequential && state.driver == MatmulDriver::VectorCores;
        Work(state, &*output).StoreAll(*output, false);
    }
}

void MatmulEngine::ComputeBatch(const OutputTensor& c, const BatchCall& batch, bool partialSum)
{
    MatmulState& state = *state_;
    if (!state.Enter("IterateBatch")) {
        return;
    }
    ExpectMode(state, ITERATE_MODE_BATCH);
    BatchCall counted = batch;
    if (state.driver == MatmulDriver::CubeCore) {
        counted.countOfA = state.countOfA;
        counted.countOfB = state.countOfB;
    }
    ComputeProducts(state, c, counted, 1, partialSum);
}

void MatmulEngine::ComputeRounds(int64_t rounds, const BatchCall& batch, bool partialSum, uint8_t atomic)
{
    MatmulState& state = *state_;
    if (!state.Enter("IterateNBatch") || !HasWorkspace(state)) {
        return;
    }
    ExpectMode(state, ITERATE_MODE_N_BATCH);
    if (!state.declared.config.isNBatch) {
        Reject(state.context, "the config has isNBatch false; set it, or call IterateBatch in a loop");
        return;
    }
    state.rounds = rounds;
    state.fetchedRounds = 0;
    ComputeProducts(state, {ViewOfResults(state, *state.workspace, 0), atomic}, batch, rounds, partialSum);
}

classic::View MatmulEngine::FetchRound(const classic::View* ub, const BatchCall& batch)
{
    const char* call = "GetBatchTensorC";
    MatmulState& state = *state_;
    if (!state.Enter(call) || !HasWorkspace(state) || !IsBatch(state.context, batch)) {
        return {};
    }
    if (state.fetchedRounds == state.rounds) {
        Reject(state.context, "IterateNBatch has computed {} rounds, and all are delivered", state.rounds);
        return {};
    }
    const DataType type = state.declared.c.type;
    const int64_t elements = batch.Products() * StoredOutput(ContextOfBatch(state.context), {}).Elements();
    const classic::View round =
        ViewOfResults(state, Advanced(*state.workspace, state.fetchedRounds++ * elements, type), elements);
    if (ub != nullptr && classic::IsOperand(call, "C", *ub, {Space::UB})) {
        const CubeTurn turn(state.context, state.driver, std::nullopt, nullptr);
        Issue(call, isa::Burst{ub->address, round.address, round.BytesOf(round.size)});
    }
    return round;
}

} // namespace fractile

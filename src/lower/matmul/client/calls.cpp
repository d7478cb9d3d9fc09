// The checks and waits that the computing calls share.
#include "lower/matmul/client/calls.hpp"

#include "lower/classic/operands.hpp"
#include "lower/matmul/client/limits.hpp"

namespace fractile::matmul_calls {

bool EnterMode(MatmulState& state, const char* call, IterateMode mode)
{
    const MatmulConfig& config = state.declared.config;
    return state.Enter(call) && state.ConfigAllows((config.iterateMode & mode) != 0, "iterateMode") &&
           state.ConfigAllows(!config.enableMixDualMaster || mode == ITERATE_MODE_ALL, "enableMixDualMaster");
}

bool BeginBlock(MatmulState& state)
{
    if (state.iteration.block == 0 && state.ReadTiling() && HasReadableInputs(state.context)) {
        state.iteration.block = uint64_t{state.service} << 32 | ++state.blocks;
    }
    return state.iteration.block != 0;
}

std::optional<MatmulOutput> OutputOf(const MatmulState& state, const MatmulEngine::OutputTensor& c, bool mayBeInL1)
{
    const char* call = state.context.call;
    const CoreState& core = CurrentCore();
    const bool reachesUb = state.mixed || (core.architecture->cube.storesToUb && core.vectorCores > state.vectorCore);
    const EnumSet<Space> spaces = {Space::GM, reachesUb ? Space::UB : Space::GM, mayBeInL1 ? Space::L1 : Space::GM};
    if (!classic::IsOperand(call, "C", c.view, spaces) || !InRange(call, "enAtomic", c.atomic, 0, 3)) {
        return std::nullopt;
    }
    MatmulOutput output = {c.view.address, 0, static_cast<isa::Atomic>(c.atomic), c.sequential};
    output.address.vectorCore = output.address.space == Space::UB ? state.vectorCore : 0;
    return state.IsOutsideSystemWorkspace(output.address) && IsWritable(state.context, output) ? std::optional(output)
                                                                                               : std::nullopt;
}

bool MayAccumulate(const MatmulContext& context, int64_t products)
{
    return (context.TileCount() == 1 && products == 1) ||
           Reject(context,
                  "with enPartialSum the call must compute one tile, but it has {} product(s) of {}; keep the block "
                  "within baseM x baseN",
                  products, context.TileCount());
}

bool MayReturnEarly(const MatmulState& state, const MatmulOutput& output, MatmulCompletion completion)
{
    return !state.InMixedKernel() || completion.synchronous || output.address.space == Space::GM ||
           Reject(state.context, "its asynchronous form stores to GM alone; pass a GlobalTensor");
}

void AwaitReply(MatmulState& state, const char* call, Topic topic, const char* signallingCall)
{
    state.Enter(call);
    if (CurrentCore().kind != CoreKind::Vector || !state.InMixedKernel()) {
        return;
    }
    if (int64_t& pending = state.pendingReplies[static_cast<size_t>(topic)]; pending != 0) {
        --pending;
        state.Receive(topic);
    } else if (!state.lastWasSynchronous) {
        Report(
            Severity::Error, FindingKind::Deadlock,
            report::Say("{} would wait for ever: no call is left that signals its end; call {}", call, signallingCall));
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

std::optional<ResultPart> AwaitPart(const MatmulState& state)
{
    for (std::any message; (message = state.Receive(Topic::Parts)).has_value();) {
        if (const auto& part = std::any_cast<const ResultPart&>(message); part.block == state.awaitedBlock) {
            return part;
        }
    }
    return std::nullopt;
}

void BringToUb(const char* call, const classic::View& ub, const classic::View& results, bool synchronous)
{
    const isa::Burst copy = {ub.address, results.address, results.BytesOf(results.size)};
    if (!synchronous) {
        return device::IssueAwaited(call, copy, "WaitGetTensorC");
    }
    AwaitAllPipes(call);
    Issue(call, copy);
    AwaitAllPipes(call);
}

} // namespace fractile::matmul_calls

// The calls that set a Matmul object up: its tiling, its shapes and its tensors.
#include <cstring>

#include "lower/classic/operands.hpp"
#include "lower/matmul/client/limits.hpp"
#include "lower/matmul/client/state.hpp"

namespace fractile {
namespace {

using Kind = BoundTensor::Kind;

void Override(TCubeTiling& tiling, const TCubeTiling& overrides)
{
    for (const NamedTilingField& named : kTilingFields) {
        if (overrides.*named.field != kUnsetField) {
            tiling.*named.field = overrides.*named.field;
        }
    }
}

// A tensor that is refused counts as never set. Only a vector core can send data from UB.
BoundTensor CheckedTensor(const MatmulState& state, const classic::View& tensor)
{
    const auto spaces =
        state.mixed ? EnumSet<Space>{Space::GM, Space::UB, Space::L1} : EnumSet<Space>{Space::GM, Space::L1};
    return classic::IsOperand(state.context.call, "the tensor", tensor, spaces) &&
                   state.IsOutsideSystemWorkspace(tensor.address)
               ? BoundTensor{Kind::Tensor, tensor.address}
               : BoundTensor{};
}

bool IsCubeOnly(const MatmulState& state)
{
    return !state.InMixedKernel() ||
           Reject(state.context, "a device obeys it only with ASCENDC_CUBE_ONLY; leave it out");
}

void SetBlock(MatmulState& state, int32_t m, int32_t n, int32_t k)
{
    const char* call = state.context.call;
    if (InRange(call, "m", m, kUnsetField, INT32_MAX) && InRange(call, "n", n, kUnsetField, INT32_MAX) &&
        (k == kUnsetField || InRange(call, "k", k, 1, INT32_MAX))) {
        TCubeTiling& shapes = state.shapes;
        shapes.singleCoreM = m == kUnsetField ? shapes.singleCoreM : m;
        shapes.singleCoreN = n == kUnsetField ? shapes.singleCoreN : n;
        shapes.singleCoreK = k == kUnsetField ? shapes.singleCoreK : k;
        state.iteration = {};
    }
}

} // namespace

MatmulState::MatmulState(const TilingCase& declaredProduct, MatmulDriver driver, const MatmulModules& policyModules,
                         const MatmulCallbacks& callbacks)
    : declared(declaredProduct), dualMaster(driver == MatmulDriver::VectorCores && declared.config.enableMixDualMaster),
      mixed(driver == MatmulDriver::VectorCores && !dualMaster), modules(policyModules)
{
    context.product = declared;
    context.callbacks = callbacks;
    if (!mixed) {
        session.emplace(modules, callbacks);
    }
}

bool MatmulState::Enter(const char* call)
{
    context.call = call;
    return (CurrentCore().kind == CoreKind::Vector) == mixed;
}

bool MatmulState::EnterWithOneMaster(const char* call)
{
    return Enter(call) && ConfigAllows(!declared.config.enableMixDualMaster, "enableMixDualMaster");
}

bool MatmulState::ReadTiling()
{
    if (!initialised && !declared.staticTiling) {
        return Reject(context, "the object has no tiling; pass one to REGIST_MATMUL_OBJ or Init first");
    }
    TCubeTiling tiling = runTimeTiling != nullptr ? *runTimeTiling : UnsetTiling();
    Override(tiling, declared.tiling);
    if (!checkedTiling || std::memcmp(&*checkedTiling, &tiling, sizeof tiling) != 0) {
        checkedTiling = tiling;
        context.product.tiling = tiling;
        tilingIsUsable = IsUsableTiling(context, mixed, runTimeTiling != nullptr);
    }
    Override(tiling, shapes);
    context.product.tiling = tiling;
    return tilingIsUsable;
}

bool MatmulState::ConfigAllows(bool allowed, const char* option) const
{
    return allowed || Reject(context, "the config's {} promises that this call is not made; change the config", option);
}

MatmulEngine::MatmulEngine(const TilingCase& declared, MatmulDriver driver, const MatmulModules& modules,
                           const MatmulCallbacks& callbacks)
    : state_(new MatmulState(declared, driver, modules, callbacks))
{
}

void MatmulEngine::Init(const TCubeTiling* tiling, AscendC::TPipe* /*pipe*/)
{
    if (state_->Enter("Init")) {
        state_->initialised = true;
        state_->runTimeTiling = tiling;
        state_->checkedTiling.reset();
        state_->shapes = UnsetTiling();
        state_->context.outputPitch = 0;
        state_->iteration = {};
        state_->ReadTiling();
    }
}

void MatmulEngine::SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb, int32_t outputPitch)
{
    const char* call = "SetOrgShape";
    if (state_->Enter(call) && InRange(call, "orgM", m, 1, INT32_MAX) && InRange(call, "orgN", n, 1, INT32_MAX) &&
        InRange(call, "orgKa", ka, 1, INT32_MAX) && InRange(call, "orgKb", kb, 1, INT32_MAX) &&
        InRange(call, "orgKc", outputPitch, 0, INT32_MAX)) {
        state_->ConfigAllows(state_->declared.config.enableSetOrgShape, "enableSetOrgShape");
        // The strides count at once, also for a tile that is waiting to be stored.
        for (TCubeTiling* tiling : {&state_->shapes, &state_->context.product.tiling}) {
            tiling->M = m;
            tiling->N = n;
            tiling->Ka = ka;
            tiling->Kb = kb;
        }
        state_->context.outputPitch = outputPitch;
    }
}

void MatmulEngine::SetTail(int32_t m, int32_t n, int32_t k)
{
    if (state_->Enter("SetTail")) {
        state_->ConfigAllows(state_->declared.config.enableSetTail, "enableSetTail");
        SetBlock(*state_, m, n, k);
    }
}

void MatmulEngine::SetSingleShape(int32_t m, int32_t n, int32_t k)
{
    if (state_->Enter("SetSingleShape")) {
        SetBlock(*state_, m, n, k);
    }
}

void MatmulEngine::Bind(MatmulInput input, const classic::View& tensor, bool transposed)
{
    constexpr const char* calls[] = {"SetTensorA", "SetTensorB", "SetTensorScaleA", "SetTensorScaleB"};
    if (!state_->Enter(calls[static_cast<size_t>(input)])) {
        return;
    }
    BoundTensor& bound = state_->context.inputs[static_cast<size_t>(input)];
    bound = CheckedTensor(*state_, tensor);
    bound.transposed = transposed && state_->context.TypeOf(input).format != CubeFormat::VECTOR;
    if (bound.IsBound()) {
        MatchesItsMatmulType(state_->context, input);
    }
    state_->iteration = {};
}

void MatmulEngine::BindScalar(MatmulInput input, uint64_t bits)
{
    if (!state_->Enter(IsLeft(input) ? "SetTensorA" : "SetTensorB")) {
        return;
    }
    if (const DataType type = state_->context.TypeOf(input).type; type != DataType::Half && type != DataType::Float) {
        Reject(state_->context, "the value is of {}, but a device takes only half or float; fill a tensor with it",
               NameOf(type));
    }
    state_->context.inputs[static_cast<size_t>(input)] = {.kind = Kind::Scalar, .bits = bits};
    state_->iteration = {};
}

void MatmulEngine::BindIndices(const classic::View& tensor)
{
    if (state_->Enter("SetSparseIndex") &&
        (state_->declared.b.sparse || Reject(state_->context, "B is dense; declare it with SparseMatmulType"))) {
        state_->context.indices = CheckedTensor(*state_, tensor);
        state_->iteration = {};
    }
}

void MatmulEngine::BindBias(const classic::View& tensor)
{
    MatmulState& state = *state_;
    if (!state.Enter("SetBias")) {
        return;
    }
    state.ConfigAllows(state.declared.config.enableSetBias, "enableSetBias");
    if (!IsUsableBias(state.context, tensor.address)) {
        return;
    }
    if (state.initialised && state.ReadTiling() && state.context.Tiling().isBias == 0) {
        Reject(state.context, "the tiling has isBias 0; call EnableBias(true) before GetTiling");
    }
    state.context.bias = CheckedTensor(state, tensor);
    state.iteration = {};
}

void MatmulEngine::DisableBias() { state_->context.bias = {}; }

void MatmulEngine::SetQuantScalar(uint64_t word)
{
    if (state_->Enter("SetQuantScalar") &&
        state_->ConfigAllows(state_->declared.config.enableQuantVector, "enableQuantVector")) {
        state_->context.quant = {.kind = Kind::Scalar, .bits = word};
    }
}

void MatmulEngine::BindQuantVector(const classic::View& tensor)
{
    const char* call = "SetQuantVector";
    if (state_->Enter(call) && state_->ConfigAllows(state_->declared.config.enableQuantVector, "enableQuantVector") &&
        classic::IsOperand(call, "the tensor", tensor, {Space::GM, Space::L1})) {
        state_->context.quant = CheckedTensor(*state_, tensor);
    }
}

void MatmulEngine::BindWorkspace(const classic::View& tensor, int64_t elements)
{
    const char* call = "SetWorkspace";
    if (state_->EnterWithOneMaster(call) && classic::IsOperand(call, "the tensor", tensor, {Space::GM}) &&
        InRange(call, "size", elements, 0, INT64_MAX) && state_->IsOutsideSystemWorkspace(tensor.address)) {
        state_->workspace = tensor.address;
        state_->workspaceElements = elements;
    }
}

void MatmulEngine::SetHF32(bool enable, int32_t tiesAway)
{
    if (state_->Enter("SetHF32") && InRange("SetHF32", "the rounding mode", tiesAway, 0, 1) &&
        (!enable || IsCubeOnly(*state_))) {
        state_->hf32 = {.hf32 = enable, .hf32TiesAway = tiesAway == 1};
    }
}

void MatmulEngine::SetSubBlockIdx(uint8_t vectorCore)
{
    if (state_->Enter("SetSubBlockIdx") && InRange("SetSubBlockIdx", "the index", vectorCore, 0, 1) &&
        (vectorCore == CurrentCore().subBlock || IsCubeOnly(*state_))) {
        state_->vectorCore = vectorCore;
    }
}

uint8_t MatmulEngine::GetSubBlockIdx() const { return state_->vectorCore; }

void MatmulEngine::SetBatchNum(int32_t countOfA, int32_t countOfB)
{
    if (state_->EnterWithOneMaster("SetBatchNum") && IsCubeOnly(*state_)) {
        state_->batchCounts = {countOfA, countOfB};
    }
}

void MatmulEngine::SetUserDefInfo(uint64_t info)
{
    if (state_->EnterWithOneMaster("SetUserDefInfo")) {
        state_->context.callbacks.info = info;
    }
}

void MatmulEngine::SetSelfDefineData(uint64_t data)
{
    if (state_->EnterWithOneMaster("SetSelfDefineData")) {
        state_->ConfigAllows(state_->declared.config.enableSetDefineData, "enableSetDefineData");
        state_->context.callbacks.data = data;
    }
}

void MatmulEngine::Refuse(const char* call, const char* why)
{
    if (state_->Enter(call)) {
        Reject(state_->context, "{}", why);
    }
}

void MatmulEngine::End()
{
    if (state_->Enter("End")) {
        if (!state_->declared.config.enableEnd) {
            Warn(FindingKind::Parameter, "End: with enableEnd false a device leaves this call out");
        }
        state_->Release();
    }
}

} // namespace fractile

// How a Matmul object reaches its cube core: by a call in a cube-only kernel, and by a request in a mixed one.
#include <span>
#include <vector>

#include <fractile/classic/workspace.hpp>

#include "device/cores/core.hpp"
#include "device/memory/global_memory.hpp"
#include "lower/matmul/client/state.hpp"
#include "lower/matmul/server/server.hpp"

namespace fractile {
namespace {

// On a device each object takes two cross-core flags, from id 0 up.
constexpr uint32_t kFlagIdsOfObject = 2;

// One object at a time has L1 and L0. A synchronous one must have given them back with End.
void TakeCubeBuffers(MatmulState& state, bool synchronous)
{
    MatmulState* holder = CurrentCore().matmul;
    if (holder != nullptr && holder != &state) {
        if (holder->needsEnd) {
            Reject(state.context, "another Matmul object still holds L1 and L0; call its End first");
        }
        if (holder->session) {
            holder->session->Pipeline().Release();
        }
    }
    CurrentCore().matmul = &state;
    state.needsEnd = synchronous && state.declared.config.enableEnd && !state.declared.config.isCO1Shared;
    state.lastWasSynchronous = synchronous;
}

// So that the cube core's accesses are checked against the bounds of the vector core's tensors.
void LendExtents(MatmulRequest& request)
{
    if (const check::CoreChecker* checker = device::Core::Current().Checker()) {
        const MatmulContext& context = request.context;
        for (const BoundTensor& input : context.inputs) {
            checker->extents.Lend(input.address, request.extents);
        }
        for (const isa::Address& tensor : {context.bias.address, context.quant.address, request.output.address}) {
            checker->extents.Lend(tensor, request.extents);
        }
    }
}

// Makes each load from UB that the cube core asks for, until it asks for no more.
void ServeLoadsFromUb(const MatmulState& state)
{
    const char* call = state.context.call;
    for (std::any message; (message = state.Receive(Topic::Loads)).has_value();) {
        const auto& order = std::any_cast<const LoadOrder&>(message);
        device::Send(call, ChannelOf(state.object, Topic::Loads, state.vectorCore), Pipe::MTE3,
                     LoadIntoL1(state.modules, WithCallbacksOf(state.context.callbacks, order.context), order.input,
                                order.l1, order.window));
    }
    AwaitAllPipes(call);
}

// The cube core's part of REGIST_MATMUL_OBJ.
void ServeVectorCores(const std::vector<MatmulState*>& states)
{
    if (CurrentCore().vectorCores == 0) {
        Reject(states.front()->context, "in mixed mode vector cores drive the object, and this kernel has none; define "
                                        "ASCENDC_CUBE_ONLY before the Matmul header, or make the kernel __mix__");
    }
    std::vector<ServedObject> served;
    served.reserve(states.size());
    for (const MatmulState* state : states) {
        served.push_back({state->modules, state->context.callbacks});
    }
    Serve(served);
}

// A vector core's part. False if the launch has no cube core.
bool ConnectToCubeCore(const void* workspace, const std::vector<MatmulState*>& states)
{
    const MatmulContext& context = states.front()->context;

    // GetSysWorkSpacePtr gives a token that lies in no allocation. Only real GM has a size to check.
    const auto start = reinterpret_cast<uintptr_t>(workspace);
    const auto allocation = memory::AllocationNear(start);
    const bool isGm = HasSystemWorkspace() && allocation && allocation->Holds(start, 1);
    const bool isLargeEnough = isGm && allocation->Holds(start, kSystemWorkspaceBytes);
    if (workspace == nullptr || (isGm && !isLargeEnough)) {
        Reject(context, "the system workspace is null, or has less than {} bytes; pass GetSysWorkSpacePtr()",
               kSystemWorkspaceBytes);
    }
    const uint32_t service = device::OpenService(context.call, kFlagIdsOfObject * states.size());
    for (MatmulState* state : states) {
        state->service = service;
        state->systemWorkspace = isLargeEnough ? workspace : nullptr;
    }
    return service != 0;
}

} // namespace

bool MatmulState::Submit(MatmulRequest request, const char* wait)
{
    const bool synchronous = !mixed || request.reply == Topic::Done;
    request.context = mixed ? WithCallbacksOf({}, context) : context;
    request.block = iteration.block;
    request.hf32 = hf32;
    if (mixed && !IsServed()) {
        return Reject(context, "no cube core serves this object; pass it, with the kernel's other objects, to one "
                               "REGIST_MATMUL_OBJ first");
    }
    TakeCubeBuffers(*this, synchronous && iteration.asynchronousCalls == 0);
    lastWork = request.work;
    if (!mixed) {
        return session->Run(request);
    }
    request.object = object;
    LendExtents(request);
    request.lendsL1 = !synchronous && request.Reads(Space::L1);
    request.handedOutL1 = CurrentCore().handedOut[static_cast<size_t>(Space::L1)];
    if (modules.copyScheduler != nullptr) {
        request.schedulerSettings.reset(modules.copyScheduler(*modules.scheduler));
    }
    device::Post(context.call, request, synchronous ? "" : wait, request.lendsL1);
    if (request.Reads(Space::UB) && (vectorCore == 0 || !context.SharesProduct())) {
        ServeLoadsFromUb(*this);
    }
    if (!synchronous) {
        if (request.reply) {
            ++pendingReplies[static_cast<size_t>(*request.reply)];
        }
        return true;
    }
    const std::any answer = Receive(Topic::Done);
    return answer.has_value() && std::any_cast<bool>(answer);
}

std::any MatmulState::Receive(Topic topic) const
{
    return device::Receive(context.call, ChannelOf(object, topic, vectorCore));
}

void MatmulState::ComputeWithTwoMasters(MatmulCompletion completion, const std::function<void()>& compute)
{
    const char* call = context.call;
    const std::optional<Topic> reply = ReplyFor(completion, Topic::AllDone);
    if (CurrentCore().kind == CoreKind::Vector) {
        AwaitAllPipes(call);
        device::Send(call, ChannelOf(object, Topic::Start, vectorCore), Pipe::S);
        lastWasSynchronous = completion.synchronous;
        if (completion.synchronous) {
            Receive(Topic::Done);
        } else if (reply) {
            ++pendingReplies[static_cast<size_t>(*reply)];
        }
        return;
    }
    const auto cores = static_cast<uint8_t>(CurrentCore().vectorCores);
    for (uint8_t core = 0; core < cores; ++core) {
        device::Receive(call, ChannelOf(object, Topic::Start, core));
    }
    compute();
    for (uint8_t core = 0; core < cores && reply; ++core) {
        device::Send(call, ChannelOf(object, *reply, core), Pipe::FIX);
    }
}

void MatmulState::Release()
{
    if (session) {
        session->Pipeline().Release();
        session->End();
    } else if (IsServed()) {
        device::PostNotice(MatmulEnded{object});
    }
    if (CurrentCore().matmul == this) {
        CurrentCore().matmul = nullptr;
    }
}

bool MatmulState::IsOutsideSystemWorkspace(const isa::Address& address) const
{
    const uint64_t offset = address.offset - reinterpret_cast<uintptr_t>(systemWorkspace);
    return systemWorkspace == nullptr || address.space != Space::GM || offset >= kSystemWorkspaceBytes ||
           Reject(context,
                  "the tensor starts at byte {} of the system workspace, whose first {} carry the object's messages; "
                  "take it from GetUserWorkspace",
                  offset, kSystemWorkspaceBytes);
}

MatmulEngine::~MatmulEngine() { DropState(); }

void MatmulEngine::ShareWith(const MatmulEngine& other)
{
    MatmulState* shared = other.state_;
    ++shared->referenceCount;
    DropState();
    state_ = shared;
}

void MatmulEngine::DropState()
{
    if (--state_->referenceCount != 0) {
        return;
    }
    if (InKernel()) {
        state_->Release();
        if (state_->IsServed()) {
            device::CloseService();
        }
    }
    const MatmulModules modules = state_->modules;
    delete state_;
    if (modules.destroy != nullptr) {
        modules.destroy(modules.owned);
    }
}

bool ServeMatmuls(const void* workspace, MatmulEngine* const* objects, size_t count)
{
    std::vector<MatmulState*> states;
    for (const MatmulEngine* engine : std::span(objects, count)) {
        MatmulState& state = *engine->state_;
        state.object = static_cast<uint8_t>(states.size());
        state.vectorCore = static_cast<uint8_t>(CurrentCore().subBlock);
        states.push_back(&state);
    }
    MatmulState& first = *states.front();
    const bool drives = first.Enter("REGIST_MATMUL_OBJ");
    if (first.dualMaster) {
        if (drives && CurrentCore().vectorCores == 2 && !first.context.SharesProduct()) {
            Reject(first.context, "with two vector cores enableMixDualMaster needs A and B to be ibShare; set that, "
                                  "or make the kernel __mix__(1, 1)");
        }
        return true;
    }
    if (drives) {
        return ConnectToCubeCore(workspace, states);
    }
    ServeVectorCores(states);
    return false;
}

} // namespace fractile

// What a Matmul object remembers between its calls.
#pragma once

#include <fractile/matmul/engine.hpp>

#include "lower/matmul/reject.hpp"
#include "lower/matmul/server/session.hpp"

namespace fractile {

// The channel on which the cube core says that the work is done: Done for this call, `later` for a Wait call, or none.
constexpr std::optional<Topic> ReplyFor(MatmulCompletion completion, Topic later)
{
    return completion.synchronous ? Topic::Done : completion.awaited ? std::optional(later) : std::nullopt;
}

struct MatmulState {
    MatmulState(const TilingCase& declaredProduct, MatmulDriver driver, const MatmulModules& policyModules,
                const MatmulCallbacks& callbacks);

    // Whether the kernel has vector cores that make the calls too: as clients, or as a second master.
    bool InMixedKernel() const { return mixed || dualMaster; }

    // Whether REGIST_MATMUL_OBJ has given the object a cube core, which still serves this vector core.
    bool IsServed() const { return service != 0 && service == device::OpenedService(); }

    // Starts a call of the kernel, and notes its name for findings. False on a core that does not drive the object.
    bool Enter(const char* call);

    // The same for a call that enableMixDualMaster rules out.
    bool EnterWithOneMaster(const char* call);

    // Reads the tiling again, and checks it if it has changed. False, after a finding, if it is unusable.
    bool ReadTiling();

    // Returns `allowed`, after an error if it is false: a device's compiler leaves out a call that `option` rules out.
    bool ConfigAllows(bool allowed, const char* option) const;

    // If it is not, that is an error.
    bool IsOutsideSystemWorkspace(const isa::Address& address) const;

    // Has the cube core do the work. In a cube-only kernel, or if `request.reply` is Done, it waits and returns the
    // session's answer. Otherwise it returns true, and a race with the work advises the call that `wait` names.
    bool Submit(MatmulRequest request, const char* wait = "");
    std::any Receive(Topic topic) const;

    // With two masters every core makes the call: the cube core starts when its vector cores have come, and tells them
    // when it is done.
    void ComputeWithTwoMasters(MatmulCompletion completion, const std::function<void()>& compute);

    // Gives the cube's buffers back.
    void Release();

    const TilingCase declared;
    const bool dualMaster; // enableMixDualMaster, without ASCENDC_CUBE_ONLY: the cube core runs the kernel itself
    const bool mixed;      // vector cores drive the object, and the cube core serves their requests
    const MatmulModules modules;
    MatmulContext context;
    int referenceCount = 1; // the engines that share this

    std::optional<MatmulSession> session; // on a cube core that drives the object itself
    uint32_t service = 0;                 // otherwise, the number of the service that REGIST_MATMUL_OBJ opened
    uint8_t object = 0;                   // its place in REGIST_MATMUL_OBJ
    const void* systemWorkspace = nullptr;
    bool needsEnd = false; // before another object computes

    bool initialised = false;
    const TCubeTiling* runTimeTiling = nullptr;
    std::optional<TCubeTiling> checkedTiling; // so that an unchanged one is not checked again
    bool tilingIsUsable = false;              // what that check found
    TCubeTiling shapes = UnsetTiling();       // of SetTail and SetOrgShape; kUnsetField where they leave a field alone

    std::optional<isa::Modes> hf32;
    uint8_t vectorCore = 0;                                 // whose UB C goes to
    std::optional<std::pair<int64_t, int64_t>> batchCounts; // of SetBatchNum
    std::optional<isa::Address> workspace;
    int64_t workspaceElements = 0; // 0 if the kernel did not say

    // The iteration over one block. Binding a tensor or changing a shape ends it.
    struct Iteration {
        uint64_t block = 0;            // a number that no other block has; 0 until it begins
        int64_t asynchronousCalls = 0; // of Iterate<false>
        int64_t delivered = 0;         // tiles that GetTensorC has fetched since
    };
    Iteration iteration;
    uint32_t blocks = 0; // that have begun

    // Results that the server is putting in the workspace.
    uint64_t awaitedBlock = 0;
    int64_t roundsLeft = 0;
    int64_t fetchedRounds = 0;

    std::array<int64_t, static_cast<size_t>(Topic::Count)> pendingReplies = {}; // that no wait has taken
    MatmulRequest::Work lastWork = MatmulRequest::Work::Nothing;
    bool lastWasSynchronous = false; // of the computing calls
};

} // namespace fractile

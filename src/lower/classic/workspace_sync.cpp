// Lowers the calls that synchronise through a workspace. The signals travel as cross-core flags of the library's own,
// so the workspace in GM is only checked, and the one in UB is left with unspecified bytes.
#include <fractile/classic/workspace_sync.hpp>

#include <algorithm>

#include <fractile/ops/indices.hpp>

#include "device/cores/core.hpp"
#include "lower/classic/operands.hpp"

namespace fractile::classic {
namespace {

int64_t VectorCoresOfLaunch() { return CurrentCore().blockCount * CurrentCore().subBlockCount; }

// Sets or awaits the `index`-th signal of a workspace.
void UseSignal(const char* call, Side side, const isa::Address& workspace, int64_t index)
{
    const auto id = device::Core::Current().CrossCoreFlags().WorkspaceIdOf(workspace.offset, index);
    if (!id) {
        Reject("{}: a launch can use {} different signals of workspaces, and this is one more; use some again", call,
               UINT16_MAX + 1);
    } else if (side == Side::Signals) {
        Issue(call, isa::CrossCoreSet{{Pipe::S, isa::kWorkspaceMode, *id}});
    } else {
        Issue(call, isa::CrossCoreWait{{Pipe::S, isa::kWorkspaceMode, *id}});
    }
}

// Waits for all pipes, and marks the first `ubBytes` of the workspace in UB, which the vendor's library overwrites.
bool DrainAndOverwriteUb(const char* call, const View& gm, const View& ub, int64_t ubBytes)
{
    if (!IsOperand(call, "gmWorkspace", gm, {Space::GM}) || !IsOperand(call, "ubWorkspace", ub, {Space::UB})) {
        return false;
    }
    if (ub.size != 0 && ub.BytesOf(ub.size) < static_cast<uint64_t>(ubBytes)) {
        Report(Severity::Error, FindingKind::Capacity,
               Say("{}: ubWorkspace has {} bytes, but needs {}", call, ub.BytesOf(ub.size), ubBytes));
    }
    const isa::Fill scribble{.dst = ub.address, .bytes = static_cast<uint64_t>(ubBytes)};
    AwaitAllPipes(call);
    Issue(call, scribble);
    MarkWrong(WrittenBy(scribble),
              Say("{} overwrites {} bytes of ubWorkspace; keep other data out of them", call, ubBytes));
    AwaitAllPipes(call);
    return true;
}

bool HasSlots(const char* call, const isa::Address& first, int64_t bytes, bool startAsZeros, uint32_t alignment = 1)
{
    return device::Core::Current().HasWorkspace(call, units::Range::Of(first, bytes), alignment, startAsZeros);
}

} // namespace

void MeetAtSlot(Side side, const View& gm, const View& ub, int64_t core, int64_t event, bool vectorCoresOnly)
{
    const char* call = side == Side::Signals ? "IBSet" : "IBWait";
    const int64_t cores = CurrentCore().blockCount * (vectorCoresOnly ? 1 : 2);
    const isa::Address slot = gm.address + (event * cores + core) * kLineBytes;
    if (Performs(call, CoreKind::Vector) &&
        InRange(call, "blockIdx", core, 0, std::max(cores, VectorCoresOfLaunch()) - 1) &&
        InRange(call, "eventID", event, 0, INT32_MAX) && DrainAndOverwriteUb(call, gm, ub, kLineBytes) &&
        HasSlots(call, slot, kLineBytes, true)) {
        UseSignal(call, side, slot, 0);
    }
}

// Core 0 hears from each of the others, and then tells each.
void MeetAll(const View& gm, const View& ub, int64_t usedCores)
{
    const char* call = "SyncAll";
    const int64_t cores = usedCores != 0 ? usedCores : VectorCoresOfLaunch();
    const int64_t own = AscendC::GetBlockIdx();
    if (!Performs(call, CoreKind::Vector) || !InRange(call, "usedCores", usedCores, 0, VectorCoresOfLaunch()) ||
        !DrainAndOverwriteUb(call, gm, ub, cores * kLineBytes) ||
        !HasSlots(call, gm.address, cores * kLineBytes, true) || own >= cores) {
        return;
    }
    if (own != 0) {
        UseSignal(call, Side::Signals, gm.address, 2 * own);
        UseSignal(call, Side::Waits, gm.address, 2 * own + 1);
        return;
    }
    for (const Side side : {Side::Waits, Side::Signals}) {
        for (int64_t other = 1; other < cores; ++other) {
            UseSignal(call, side, gm.address, 2 * other + (side == Side::Signals ? 1 : 0));
        }
    }
}

// Each pair of an arriving and a waiting core has a signal.
void MeetGroup(Side side, const void* workspace, int64_t arrivers, int64_t waiters, int64_t index)
{
    const bool arrives = side == Side::Signals;
    const char* call = arrives ? "GroupBarrier::Arrive" : "GroupBarrier::Wait";
    const isa::Address start = AddressOf(Space::GM, workspace);
    if (!Performs(call, CoreKind::Vector) || !InRange(call, "arriveSize", arrivers, 1, VectorCoresOfLaunch()) ||
        !InRange(call, "waitSize", waiters, 1, VectorCoresOfLaunch()) ||
        !InRange(call, "the index", index, 0, (arrives ? arrivers : waiters) - 1)) {
        return;
    }
    AwaitAllPipes(call);
    if (HasSlots(call, start, std::max(arrivers, waiters) * kGroupSlotBytes, true, kGroupSlotBytes)) {
        for (int64_t other = 0; other < (arrives ? waiters : arrivers); ++other) {
            UseSignal(call, side, start, arrives ? index * waiters + other : other * waiters + index);
        }
    }
}

// One token goes round the cores, and starts at the first.
void TakeTurns(Turn step, const View& gm, const View& ub)
{
    const char* call = step == Turn::Prepare ? "InitDetermineComputeWorkspace"
                       : step == Turn::Await ? "WaitPreBlock"
                                             : "NotifyNextBlock";
    const int64_t cores = VectorCoresOfLaunch();
    const int64_t own = AscendC::GetBlockIdx();
    const int64_t bytes = CurrentCore().blockCount * kLineBytes;
    if (!Performs(call, CoreKind::Vector) || !DrainAndOverwriteUb(call, gm, ub, bytes + kLineBytes) ||
        !HasSlots(call, gm.address, bytes, false)) {
        return;
    }
    if (step == Turn::Await) {
        UseSignal(call, Side::Waits, gm.address, own);
    } else if (step == Turn::PassOn || own == 0) {
        UseSignal(call, Side::Signals, gm.address, step == Turn::PassOn ? (own + 1) % cores : 0);
    }
}

} // namespace fractile::classic

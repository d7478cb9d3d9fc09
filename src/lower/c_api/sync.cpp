// Lowers the C API's flags, mutexes and barriers.
#include <fractile/c_api/sync.hpp>

#include "device/cores/core.hpp"
#include "lower/c_api/fields.hpp"

namespace fractile::c_api {
namespace {

bool IsOnePipe(const char* call, const char* name, pipe_t pipe)
{
    return pipe < PIPE_ALL || Reject("{}: {} must be a single pipe, such as PIPE_MTE2, and not PIPE_ALL", call, name);
}

void NoteCApi()
{
    if (check::CoreChecker* checker = device::Core::Current().Checker()) {
        checker->pairing.NoteCApi();
    }
}

template <class Instruction>
void IssueFlag(const char* call, pipe_t from, pipe_t to, int64_t id)
{
    NoteCApi();
    if (IsOnePipe(call, "pipe", from) && IsOnePipe(call, "tpipe", to) && detail::IsSyncId(call, id, isa::kFlagIds)) {
        Issue(call, Instruction{{static_cast<Pipe>(from), static_cast<Pipe>(to), static_cast<uint8_t>(id)}});
    }
}

bool IsMutex(const char* call, pipe_t pipe, int64_t id)
{
    return IsOnePipe(call, "pipe", pipe) && detail::IsSyncId(call, id, isa::kFirstLibraryMutex);
}

// Flips whether the mutex is held with ASC_LOCK_NON_BLOCK. A `flag` error, and false, unless its old state is
// `expected`.
bool ToggleNonBlockingLock(const char* call, int64_t id, bool expected)
{
    uint32_t& open = device::CurrentSettings().openLocks;
    if (((open >> id & 1) != 0) != expected) {
        Report(Severity::Error, FindingKind::Flag,
               Say("{}: mutex {} is {} with ASC_LOCK_NON_BLOCK; pair each asc_lock with one asc_unlock of its mode",
                   call, id, expected ? "not locked" : "already locked"));
        return false;
    }
    open ^= 1U << id;
    return true;
}

bool IsCrossCoreFlag(const char* call, Meeting meeting, pipe_t pipe, int64_t id)
{
    // A cube core has one range of ids for each of its two vector cores.
    const bool hasTwoRanges = meeting == Meeting::CubeAndOneVectorCore && ActsAs(CoreKind::Cube);
    return IsOnePipe(call, "pipe", pipe) && detail::IsSyncId(call, id, (hasTwoRanges ? 2 : 1) * isa::kCrossCoreIds);
}

} // namespace

void SetFlag(const char* call, pipe_t from, pipe_t to, int64_t id) { IssueFlag<isa::SetFlag>(call, from, to, id); }
void WaitFlag(const char* call, pipe_t from, pipe_t to, int64_t id) { IssueFlag<isa::WaitFlag>(call, from, to, id); }

void HoldPipe(const char* call, pipe_t pipe)
{
    if (pipe == PIPE_S) {
        Reject("{}: the pipe cannot be PIPE_S, which is always in order; name another or PIPE_ALL", call);
    } else if (pipe >= PIPE_ALL) {
        AwaitAllPipes(call);
    } else {
        Issue(call, isa::Barrier{static_cast<Pipe>(pipe), false});
    }
}

void AwaitPipe(const char* call, Pipe pipe, int64_t id)
{
    if (detail::IsSyncId(call, id, isa::kFlagIds)) {
        const isa::Flag flag{pipe, Pipe::S, static_cast<uint8_t>(id), true};
        Issue(call, isa::SetFlag{flag});
        Issue(call, isa::WaitFlag{flag});
    }
}

void Lock(const char* call, pipe_t pipe, int64_t id, ascMutexExecuteMode mode)
{
    NoteCApi();
    if (!IsMutex(call, pipe, id)) {
        return;
    }
    if (mode == ASC_LOCK_BLOCK) {
        Issue(call, isa::Lock{{static_cast<Pipe>(pipe), static_cast<uint8_t>(id)}});
    } else {
        ToggleNonBlockingLock(call, id, false);
    }
}

// Without blocking, it is the unlock that waits for the id's earlier unlocks.
void Unlock(const char* call, pipe_t pipe, int64_t id, ascMutexExecuteMode mode)
{
    NoteCApi();
    if (!IsMutex(call, pipe, id) || (mode != ASC_LOCK_BLOCK && !ToggleNonBlockingLock(call, id, true))) {
        return;
    }
    const isa::Mutex mutex{static_cast<Pipe>(pipe), static_cast<uint8_t>(id)};
    if (mode != ASC_LOCK_BLOCK) {
        Issue(call, isa::Lock{mutex});
    }
    Issue(call, isa::Unlock{mutex});
}

void CrossCoreArrive(const char* call, Meeting meeting, pipe_t pipe, int64_t id)
{
    if (IsCrossCoreFlag(call, meeting, pipe, id)) {
        Issue(call,
              isa::CrossCoreSet{{static_cast<Pipe>(pipe), static_cast<uint8_t>(meeting), static_cast<uint16_t>(id)}});
    }
}

void CrossCoreWait(const char* call, Meeting meeting, pipe_t pipe, int64_t id)
{
    if (IsCrossCoreFlag(call, meeting, pipe, id)) {
        const Pipe waiting = ChipHas(Quirk::WaitsOnOnePipe) ? static_cast<Pipe>(pipe) : Pipe::S;
        Issue(call, isa::CrossCoreWait{{waiting, static_cast<uint8_t>(meeting), static_cast<uint16_t>(id)}});
    }
}

} // namespace fractile::c_api

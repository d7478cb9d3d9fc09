// The C API's flags, mutexes and barriers. Pipes are arguments here, so they are checked as the kernel runs.
#pragma once

#include <fractile/c_api/built_ins.hpp>
#include <fractile/c_api/define.hpp>
#include <fractile/ops/sync.hpp>

enum ascMutexExecuteMode : uint8_t { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK };

namespace fractile::c_api {

// Who meets at a cross-core flag. The numbers are the modes of CrossCoreSetFlag.
enum class Meeting : uint8_t { AllOfAKind = 0, VectorCoresOfBlock = 1, Block = 2, CubeAndOneVectorCore = 4 };

FRACTILE_KEEP_CALL_SITE void AwaitPipe(const char* call, Pipe pipe, int64_t id);
FRACTILE_KEEP_CALL_SITE void Lock(const char* call, pipe_t pipe, int64_t id, ascMutexExecuteMode mode);
FRACTILE_KEEP_CALL_SITE void Unlock(const char* call, pipe_t pipe, int64_t id, ascMutexExecuteMode mode);
FRACTILE_KEEP_CALL_SITE void CrossCoreArrive(const char* call, Meeting meeting, pipe_t pipe, int64_t id);
FRACTILE_KEEP_CALL_SITE void CrossCoreWait(const char* call, Meeting meeting, pipe_t pipe, int64_t id);

} // namespace fractile::c_api

// clang-format off
FRACTILE_C_CALL(asc_sync_notify, OnBoth, (pipe_t pipe, pipe_t tpipe, int64_t id), c::SetFlag(call, pipe, tpipe, id))
FRACTILE_C_CALL(asc_sync_wait, OnBoth, (pipe_t pipe, pipe_t tpipe, int64_t id), c::WaitFlag(call, pipe, tpipe, id))
FRACTILE_C_CALL(asc_sync_pipe, OnBoth, (pipe_t pipe), c::HoldPipe(call, pipe))
FRACTILE_C_CALL(asc_sync, OnBoth, (), fractile::AwaitAllPipes(call))
FRACTILE_C_CALL(asc_sync_vec, OnBoth, (), fractile::AwaitAllPipes(call))

// Whatever follows these starts after that pipe's earlier work.
FRACTILE_C_CALL(asc_sync_mte2, OnBoth, (int64_t id), c::AwaitPipe(call, fractile::Pipe::MTE2, id))
FRACTILE_C_CALL(asc_sync_mte3, OnBoth, (int64_t id), c::AwaitPipe(call, fractile::Pipe::MTE3, id))

FRACTILE_C_CALL(asc_lock, On3510, (pipe_t pipe, int64_t mutex_id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK),
    c::Lock(call, pipe, mutex_id, mode))
FRACTILE_C_CALL(asc_unlock, On3510, (pipe_t pipe, int64_t mutex_id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK),
    c::Unlock(call, pipe, mutex_id, mode))

#define FRACTILE_C_MEETING(name, chips, meeting)                                                                       \
    FRACTILE_C_CALL(name##_arrive, chips, (pipe_t pipe, int64_t id),                                                   \
        c::CrossCoreArrive(call, c::Meeting::meeting, pipe, id))                                                       \
    FRACTILE_C_CALL(name##_wait, chips, (pipe_t pipe, int64_t id),                                                     \
        c::CrossCoreWait(call, c::Meeting::meeting, pipe, id))
FRACTILE_C_MEETING(asc_sync_inter,    OnBoth, AllOfAKind)
FRACTILE_C_MEETING(asc_sync_subblock, OnBoth, VectorCoresOfBlock)
FRACTILE_C_MEETING(asc_sync_block,    OnBoth, Block)
FRACTILE_C_MEETING(asc_sync_intra,    On3510, CubeAndOneVectorCore)
#undef FRACTILE_C_MEETING
// clang-format on

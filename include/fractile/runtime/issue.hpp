// Hands an instruction to the current core. `call` names the user's call in findings, and must be a string literal.
//
// The device leaves an instruction for the other kind of core to it (see Performs), and checks bounds, capacity and
// start alignment. The limits of each call's own fields are the caller's to check, with InRange.
#pragma once

#include <fractile/isa/cube.hpp>
#include <fractile/isa/moves.hpp>
#include <fractile/isa/sync.hpp>

// Two calls merged into one would share a source line.
#ifdef __clang__
#define FRACTILE_KEEP_CALL_SITE [[clang::nomerge]]
#else
#define FRACTILE_KEEP_CALL_SITE
#endif

// Calls that only one kind of core makes. The tag enters the symbol, where the driver reads an unmarked kernel's kind.
#define FRACTILE_CUBE_WORK FRACTILE_KEEP_CALL_SITE [[gnu::abi_tag("cube")]]
#define FRACTILE_VECTOR_WORK FRACTILE_KEEP_CALL_SITE [[gnu::abi_tag("vector")]]

namespace fractile::isa {
struct Vector;
} // namespace fractile::isa

namespace fractile {

FRACTILE_KEEP_CALL_SITE void Issue(const char* call, const isa::Burst& instruction);
FRACTILE_KEEP_CALL_SITE void Issue(const char* call, const isa::Widen& instruction);
FRACTILE_KEEP_CALL_SITE void Issue(const char* call, const isa::NdToNz& instruction);
FRACTILE_KEEP_CALL_SITE void Issue(const char* call, const isa::Load2D& instruction);
FRACTILE_KEEP_CALL_SITE void Issue(const char* call, const isa::Img2Col& instruction);
FRACTILE_KEEP_CALL_SITE void Issue(const char* call, const isa::Fill& instruction);
FRACTILE_KEEP_CALL_SITE void Issue(const char* call, const isa::Mmad& instruction);
FRACTILE_KEEP_CALL_SITE void Issue(const char* call, const isa::Fixpipe& instruction);
FRACTILE_KEEP_CALL_SITE void Issue(const char* call, const isa::Vector& instruction);
FRACTILE_KEEP_CALL_SITE void Issue(const char* call, const isa::SetFlag& instruction);
FRACTILE_KEEP_CALL_SITE void Issue(const char* call, const isa::WaitFlag& instruction);
FRACTILE_KEEP_CALL_SITE void Issue(const char* call, const isa::Lock& instruction);
FRACTILE_KEEP_CALL_SITE void Issue(const char* call, const isa::Unlock& instruction);
FRACTILE_KEEP_CALL_SITE void Issue(const char* call, const isa::Barrier& instruction);
FRACTILE_KEEP_CALL_SITE void Issue(const char* call, const isa::CrossCoreSet& instruction);
FRACTILE_KEEP_CALL_SITE void Issue(const char* call, const isa::CrossCoreWait& instruction);
FRACTILE_KEEP_CALL_SITE void Issue(const char* call, const isa::SyncAll& instruction);

// PipeBarrier<PIPE_ALL>, under the name of another call.
inline void AwaitAllPipes(const char* call) { Issue(call, isa::Barrier{Pipe::S, true}); }

// What `to` does next follows what `from` has done, by a flag of the library's own.
inline void OrderPipes(const char* call, Pipe from, Pipe to)
{
    constexpr uint8_t kUnusedByQueues = 255;
    const isa::Flag flag = {from, to, kUnusedByQueues, true};
    Issue(call, isa::SetFlag{flag});
    Issue(call, isa::WaitFlag{flag});
}

} // namespace fractile

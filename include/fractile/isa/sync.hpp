// Instructions that order pipes and cores. One that names a pipe which the core lacks does nothing.
#pragma once

#include <cstdint>

#include <fractile/arch/hardware.hpp>

namespace fractile::isa {

inline constexpr int32_t kFlagIds = 8;
inline constexpr uint32_t kCrossCoreIds = 16; // between two cores

struct Flag {
    Pipe from = Pipe::S;
    Pipe to = Pipe::S;
    uint8_t id = 0;
    bool ofLibrary = false; // a queue's own: kept apart from the kernel's flags, and never a `flag` finding
};
struct SetFlag : Flag {};
struct WaitFlag : Flag {};

// Ids from here on are the library's own, for queues and the Matmul object. They are never a `flag` finding.
inline constexpr uint8_t kFirstLibraryMutex = 32;

struct Mutex {
    Pipe pipe = Pipe::S;
    uint8_t id = 0;
};
struct Lock : Mutex {};
struct Unlock : Mutex {};

struct Barrier {
    Pipe pipe = Pipe::S;
    bool allPipes = false;
    bool clearsUnitFlags = false; // on FIX: every block of L0C then counts as drained
};

// The library's own mode, between a cube core and the vector core whose number is the id modulo their count. Its
// counters have no limit.
inline constexpr uint8_t kServiceMode = 10;

// The library's own mode for the calls that signal through a workspace. Any core may set an id, and any take that set.
inline constexpr uint8_t kWorkspaceMode = 11;

struct CrossCoreFlag {
    Pipe pipe = Pipe::S;
    uint8_t mode = 0; // 0 among all cores of a kind, 1 between a block's vector cores, 2 and 4 between cube and vector
    uint16_t id = 0;
};
struct CrossCoreSet : CrossCoreFlag {};
struct CrossCoreWait : CrossCoreFlag {};

struct SyncAll {
    bool vectorCoresOnly = true;
    Pipe signals = Pipe::S; // S stands for all pipes
    Pipe waits = Pipe::S;
};

} // namespace fractile::isa

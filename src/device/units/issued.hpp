// An instruction, how it was issued, and who carries it out.
#pragma once

#include <concepts>
#include <variant>

#include <fractile/runtime/issue.hpp>

#include "device/report/site.hpp"
#include "device/units/footprint.hpp"
#include "device/units/vector/shapes/shape.hpp"

namespace fractile::units {

// One call of a vector function. What it touches and costs is known only when it has run.
struct FunctionCall {};

// SyncAll arrives as a barrier over all pipes, then a cross-core set and wait.
using Instruction = std::variant<isa::Burst, isa::Widen, isa::NdToNz, isa::Load2D, isa::Img2Col, isa::Fill, isa::Mmad,
                                 isa::Fixpipe, isa::Vector, AnyShape, isa::SetFlag, isa::WaitFlag, isa::Lock,
                                 isa::Unlock, isa::Barrier, isa::CrossCoreSet, isa::CrossCoreWait, FunctionCall>;

template <class T>
concept DataInstruction = requires(const T& instruction)
{
    FootprintOf(instruction);
};

// Whether it is the bookkeeping of a queue or of the Matmul object.
inline bool IsOfLibrary(const Instruction& instruction)
{
    return std::visit(
        []<class Sync>(const Sync& sync) {
            if constexpr (std::derived_from<Sync, isa::Flag>) {
                return sync.ofLibrary;
            } else if constexpr (std::derived_from<Sync, isa::Mutex>) {
                return sync.id >= isa::kFirstLibraryMutex;
            } else {
                return false;
            }
        },
        instruction);
}

// Instruction n of a core, in its order of issue, has tick n + 1.
using Tick = uint64_t;

// What an instruction takes along to its pipe.
struct Issued {
    const char* call;
    const report::Site* site; // null where nothing can come to need it
    Pipe pipe;
    alignas(8) isa::Modes modes;
    Tick tick = 0;

    uint32_t Number() const { return static_cast<uint32_t>(tick - 1); }
};

// Which pipe, on which kind of core, carries an instruction out.
struct Executor {
    Pipe pipe;
    CoreKind core;
};

constexpr Pipe PipeOfMove(Space dst, Space src)
{
    if (src == Space::GM) {
        return Pipe::MTE2;
    }
    if (src == Space::UB) {
        return dst == Space::UB ? Pipe::V : Pipe::MTE3;
    }
    if (src == Space::L0C || dst == Space::FixBuffer) {
        return Pipe::FIX;
    }
    return dst == Space::GM ? Pipe::MTE3 : Pipe::MTE1;
}

constexpr Executor ExecutorOfMove(Space dst, Space src) { return {PipeOfMove(dst, src), IssuerOf(dst, src)}; }

template <DataInstruction Data>
constexpr Executor ExecutorOf(const Data& data)
{
    if constexpr (std::same_as<Data, isa::Mmad>) {
        return {Pipe::M, CoreKind::Cube};
    } else if constexpr (std::same_as<Data, isa::Vector> || std::same_as<Data, AnyShape>) {
        return {Pipe::V, CoreKind::Vector};
    } else if constexpr (std::same_as<Data, isa::Fill>) {
        // A fill takes the pipe that usually feeds its buffer.
        const Space dst = data.dst.space;
        return ExecutorOfMove(dst, data.padsLoad                          ? Space::GM
                                   : dst == Space::GM || dst == Space::UB ? Space::UB
                                   : dst == Space::L1                     ? Space::GM
                                                                          : Space::L1);
    } else {
        return ExecutorOfMove(data.dst.space, data.src.space);
    }
}

} // namespace fractile::units

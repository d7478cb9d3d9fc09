// A launch as plain data: what each core issues, in order.
#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include <fractile/runtime/issue.hpp>

#include "device/mutation/vector_call.hpp"
#include "device/units/grid.hpp"
#include "device/units/vector/shapes/shape.hpp"

namespace fractile::mutation {

struct ScalarTouch {
    isa::Address address;
    uint64_t bytes = 0;
    bool writes = false;
    bool compilerSynchronised = false;
};

// One range of an instruction of another shape than isa::Vector, whose fields may point into the core that issued it.
// It is a shape itself, which changes no byte.
struct VectorTouch {
    units::Range range;
    bool writes = false;

    void Describe(units::Footprint& footprint) const
    {
        footprint.Add("operand", writes ? units::Use::Write : units::Use::Read, range, 1);
    }
    static void PassTaints(const units::Context& /*context*/, units::Taints& /*taints*/) {}
    static void Execute(const units::Context& /*context*/) {}
    static uint64_t Cycles(const Architecture& /*architecture*/) { return 1; }
};

// Those that touch bytes come first.
using Action =
    std::variant<isa::Burst, isa::Widen, isa::NdToNz, isa::Load2D, isa::Img2Col, isa::Fill, isa::Mmad, isa::Fixpipe,
                 isa::Vector, VectorCall, VectorTouch, ScalarTouch, isa::SetFlag, isa::WaitFlag, isa::Lock, isa::Unlock,
                 isa::Barrier, isa::CrossCoreSet, isa::CrossCoreWait, isa::SyncAll>;

struct Step {
    Action action;
    uint32_t core = 0;
    uint32_t line = 0; // an index into the program's lines
    isa::Modes modes = {};
    uint32_t number = 0; // among the steps that touch bytes; no mutation changes it

    bool TouchesBytes() const { return action.index() <= Action(ScalarTouch{}).index(); }
};

struct Program {
    KernelKind kind = KernelKind::Cube;
    uint32_t blocks = 1;
    uint32_t architecture = kDefaultArchitecture;
    uint64_t gmBytes = 0; // GM addresses count from 0
    std::vector<std::string> lines = {};
    std::vector<std::vector<Step>> cores = {};
    bool hasAutoSync = true; // as all recorded programs have

    units::Grid Grid() const { return {kind, blocks, ArchitectureOf(architecture)}; }
};

// What is wrong with a program.
struct Verdict {
    bool deadlock = false;
    bool race = false;
    bool flag = false;
    bool overwrite = false; // with no race: one vector call overwrites the bytes of another, which is a warning

    bool operator==(const Verdict&) const = default;
};

template <class... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

template <class Visit>
void ForEachGmAddress(Action& action, Visit visit)
{
    const auto offer = [&](isa::Address& address) {
        if (address.space == Space::GM) {
            visit(address.offset);
        }
    };
    std::visit(
        [&](auto& operands) {
            if constexpr (requires { operands.dst.space; }) {
                offer(operands.dst);
            }
            if constexpr (requires { operands.src; }) {
                offer(operands.src);
            }
            if constexpr (requires { operands.address; }) {
                offer(operands.address);
            }
        },
        action);
}

// Null unless the action is an Mmad or a copy-out.
isa::UnitFlag* UnitFlagOf(Action& action);

// The file passes between two programs of one build, so it holds steps as they lie in memory.
void Save(const std::filesystem::path& path, const Program& program);
Program Load(const std::filesystem::path& path);

} // namespace fractile::mutation

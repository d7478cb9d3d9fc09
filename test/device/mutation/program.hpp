// A launch as plain data: what each core issues, in order.
#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include <fractile/runtime/issue.hpp>

#include "device/units/grid.hpp"

namespace fractile::mutation {

struct ScalarTouch {
    isa::Address address;
    uint64_t bytes = 0;
    bool writes = false;
    bool compilerSynchronised = false;
};

// Those that touch bytes come first.
using Action = std::variant<isa::Burst, isa::Widen, isa::NdToNz, isa::Load2D, isa::Img2Col, isa::Fill, isa::Mmad,
                            isa::Fixpipe, isa::Vector, ScalarTouch, isa::SetFlag, isa::WaitFlag, isa::Lock, isa::Unlock,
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

    units::Grid Grid() const { return {kind, blocks, ArchitectureOf(architecture)}; }
};

// What is wrong with a program.
struct Verdict {
    bool deadlock = false;
    bool race = false;
    bool flag = false;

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
            if constexpr (requires { operands.dst; }) {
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

#include "device/mutation/program.hpp"

#include <fstream>

#include <nlohmann/json.hpp>

namespace fractile::mutation {

static_assert(std::is_trivially_copyable_v<Step>);

isa::UnitFlag* UnitFlagOf(Action& action)
{
    return std::visit(Overloaded{[](isa::Mmad& mmad) { return &mmad.unitFlag; },
                                 [](isa::Fixpipe& copy) { return &copy.unitFlag; },
                                 [](auto&) -> isa::UnitFlag* { return nullptr; }},
                      action);
}

void Save(const std::filesystem::path& path, const Program& program)
{
    std::ofstream file(path, std::ios::binary);
    file << nlohmann::json{program.kind, program.blocks, program.architecture, program.gmBytes, program.lines};
    for (const std::vector<Step>& steps : program.cores) {
        file.write(reinterpret_cast<const char*>(steps.data()), steps.size() * sizeof(Step));
    }
}

Program Load(const std::filesystem::path& path)
{
    std::ifstream file(path, std::ios::binary);
    nlohmann::json head;
    file >> head;
    Program program{head[0], head[1], head[2], head[3], head[4]};
    program.cores.resize(program.Grid().Cores());
    for (Step step{isa::SyncAll{}}; file.read(reinterpret_cast<char*>(&step), sizeof(Step));) {
        program.cores[step.core].push_back(step);
    }
    return program;
}

} // namespace fractile::mutation

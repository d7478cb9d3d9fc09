// The list of subcommands.
#include "tools/cli/commands.hpp"

namespace fractile::cli {

std::vector<Command> AllCommands()
{
    std::vector<Command> commands;
    commands.push_back(RunCommand());
    commands.push_back(CompileCommand());
    commands.push_back(LayoutCommand());
    commands.push_back(TilingCommand());
    commands.push_back(TuneCommand());
    return commands;
}

} // namespace fractile::cli

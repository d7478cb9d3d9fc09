// The subcommands of `fractile`. Each is described in a file of its own.
#pragma once

#include "tools/cli/command.hpp"

namespace fractile::cli {

Command RunCommand();
Command CompileCommand();
Command LayoutCommand();
Command TilingCommand();
Command TuneCommand();

// In the order that help lists them.
std::vector<Command> AllCommands();

} // namespace fractile::cli

// `fractile c++`.
#include <cstdio>

#include "tools/cli/commands.hpp"
#include "tools/driver/compile_command.hpp"

namespace fractile::cli {
namespace {

constexpr const char* kOptions = R"(Usage: fractile c++ [OPTIONS] FILE...

Options:
  --npu-arch=dav-N            The architecture (default: dav-3510)
  --cxx=COMPILER              The C++ compiler (default: $CXX, or else c++)
  --editor-flags              Print a compile_flags.txt for clangd
  -E                          Print the source as rewritten into plain C++
  -c, -o FILE, -shared, ...   Every other option goes to the C++ compiler

Examples:)";

int Compile(const Arguments& arguments)
{
    if (!arguments.rest.empty() && arguments.rest.front() != "--help" && arguments.rest.front() != "-h") {
        driver::RunCompileCommand(arguments.rest);
        return 0;
    }
    const Command command = CompileCommand();
    std::FILE* stream = arguments.rest.empty() ? stderr : stdout;
    std::fprintf(stream, "%s\n%s\n", command.summary.c_str(), kOptions);
    for (const std::string& example : command.examples) {
        std::fprintf(stream, "  %s\n", example.c_str());
    }
    return arguments.rest.empty() ? kExitUsage : 0;
}

} // namespace

Command CompileCommand()
{
    return {.name = "c++",
            .summary = "Compile and link Ascend C sources, with the options of g++",
            .examples = {"fractile c++ -O2 matmul.asc -o matmul", "fractile c++ --npu-arch=dav-2201 -c kernel.asc",
                         "fractile c++ -O2 -shared kernel.asc -o libkernel.so"},
            .rest = Rest::All,
            .run = Compile};
}

} // namespace fractile::cli

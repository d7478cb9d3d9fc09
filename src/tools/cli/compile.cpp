// `fractile c++`.
#include "tools/cli/commands.hpp"
#include "tools/driver/compile_command.hpp"

namespace fractile::cli {

void AddCompile(CLI::App& root, const Words& passedOn)
{
    // The words are a compiler's, so the driver reads them, and they are listed here for the help alone.
    CLI::App& command = *root.add_subcommand("c++", "Compile and link Ascend C sources, with the options of g++");
    command.add_option("FILE")->description(
        "Sources, objects and libraries; any option not listed goes to the compiler");
    command.add_option("--npu-arch")->type_name("dav-N")->description("The architecture (default: dav-3510)");
    command.add_option("--cxx")->type_name("COMPILER")->description("The C++ compiler (default: $CXX, clang++ or c++)");
    command.add_option("--prefer-cxx")
        ->type_name("COMPILER")
        ->description("The same, but clang++ compiles the sources that only it accepts");
    command.add_flag("--portable")->description("Refuse device code that uses what the vendor's compiler lacks");
    command.add_flag("--binary")->description("Make a file of kernels for aclrtBinaryLoadFromFile");
    command.add_flag("--editor-flags")->description("Print a compile_flags.txt for clangd");
    command.add_flag("-E")->description("Print the source as rewritten into plain C++");
    command.footer(Examples({"c++ -O2 matmul.asc -o matmul", "c++ --npu-arch=dav-2201 -c kernel.asc",
                             "c++ -O2 -shared kernel.asc -o libkernel.so", "c++ --portable -fsyntax-only kernel.asc"}));
    command.callback([&command, &passedOn] {
        if (passedOn.empty()) {
            ExitWithHelp(command);
        }
        driver::RunCompileCommand(passedOn);
    });
}

} // namespace fractile::cli

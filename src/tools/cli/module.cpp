// `fractile module`, with which the Python package compiles. The help does not list it.
#include "tools/cli/commands.hpp"
#include "tools/driver/build.hpp"
#include "tools/driver/compile_command.hpp"
#include "tools/driver/installation.hpp"

namespace fractile::cli {

void AddModule(CLI::App& root, const Words& passedOn)
{
    const auto request = std::make_shared<driver::BuildRequest>();
    CLI::App& command = *root.add_subcommand("module", "Compile kernels into a library in the cache, and print its "
                                                       "path; a shared lock on its folder keeps it there");
    command.group("");
    command.footer(Examples({"module add.asc --instance 'Add<half, 128>' -- -DTILE=256"}));
    AddOption(command, "FILE", "", "The source; the compiler's options follow --", [request](const std::string& text) {
        request->source = text;
    })->required();
    AddArchitecture(command, request->architecture);
    AddOption(command, "--instance", "KERNEL", "List this too, under an empty name",
              [request](const std::string& text) {
                  request->epilogue =
                      fmt::format("#line 1 \"the name of the kernel\"\n"
                                  "static const ::fractile::detail::ModuleKernel fractileInstance(\"\", \"\", {});",
                                  text);
              });
    command.callback([request, &passedOn] {
        request->needsMain = false;
        if (request->source.extension().string().starts_with(".h")) {
            request->epilogue += '\n'; // in the main file, #pragma once draws a warning
        }
        request->flags = {"-include", driver::ThisInstallation().includes / "fractile/runtime/module.hpp", "-fPIC",
                          "-shared", driver::kKernelLibraryLinkFlag};
        driver::Append(request->flags, driver::FlagsOfBuild(passedOn, request->architecture));
        fmt::print("{}\n", driver::Build(*request).path.string());
    });
}

} // namespace fractile::cli

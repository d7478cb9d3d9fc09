// `fractile run`.
#include <stdexcept>

#include <fractile/runtime/options.hpp>

#include "device/report/format.hpp"
#include "device/report/output_file.hpp"
#include "tools/cli/commands.hpp"
#include "tools/driver/build.hpp"
#include "tools/driver/installation.hpp"

namespace fractile::cli {
namespace {

using driver::Path;

constexpr int64_t kMostThreads = 4096;

std::string CheckedInstructionSet(const std::string& name)
{
    std::string available;
    bool isKnown = false;
    for (const auto set :
         {InstructionSet::Reference, InstructionSet::Avx2, InstructionSet::Avx512, InstructionSet::Neon}) {
        if (IsAvailable(set) && name == NameOf(set)) {
            return name;
        }
        isKnown |= name == NameOf(set);
        available += IsAvailable(set) ? std::string(available.empty() ? "" : ", ") + NameOf(set) : "";
    }
    throw std::invalid_argument("--isa got '" + name + "'" + (isKnown ? ", which this CPU lacks" : "") +
                                "; here it takes " + available);
}

std::map<std::string, std::string> VariablesFor(const Arguments& arguments)
{
    std::map<std::string, std::string> variables;
    const auto set = [&](const char* option, const char* variable, const std::string& value) {
        if (arguments.Has(option) && value.empty()) {
            throw std::invalid_argument(std::string(option) + " got an empty name; it takes a file");
        }
        if (arguments.Has(option)) {
            variables[variable] = value;
        }
    };
    set("--no-check", "FRACTILE_CHECK", "0");
    set("--threads", "FRACTILE_THREADS", std::to_string(arguments.Integer("--threads", 1, kMostThreads)));
    set("--isa", "FRACTILE_ISA", CheckedInstructionSet(arguments.Text("--isa", "reference")));
    set("--report", "FRACTILE_REPORT", arguments.Text("--report"));
    set("--profile", "FRACTILE_PROFILE", "1");
    set("--trace", "FRACTILE_TRACE", arguments.Text("--trace"));
    set("--timing-only", "FRACTILE_TIMING_ONLY", "1");
    return variables;
}

driver::BuildRequest RequestFor(const Arguments& arguments)
{
    driver::BuildRequest request = {arguments.Text("FILE")};
    if (arguments.Has("--arch")) {
        request.architecture = driver::ParseArchitecture("--arch", arguments.Text("--arch"));
    }
    if (arguments.Has("-g") || arguments.Has("--gdb")) {
        request.flags = {"-g", "-O0"};
    }
    for (const char* option : {"-I", "-D"}) {
        for (const std::string& value : arguments.List(option)) {
            driver::Append(request.flags, {option, value});
        }
    }
    if (arguments.Has("-O")) {
        request.flags.push_back("-O" + arguments.Text("-O"));
    }
    return request;
}

// A copy, since a program finds its folder through /proc/self/exe, which follows links.
Path PlaceProgram(const Path& program, const Path& folder, const Path& source)
{
    Path placed = std::filesystem::absolute(folder / program.filename());
    std::error_code error;
    if (std::filesystem::equivalent(placed, source, error)) {
        throw std::invalid_argument("--exe-dir would put the program over its source '" + source.string() + "'");
    }
    std::filesystem::create_directories(placed.parent_path(), error);
    const driver::ScratchFolder scratch(placed.parent_path());
    const Path copy = scratch.Get() / program.filename();
    if (std::filesystem::copy_file(program, copy, error)) {
        std::filesystem::rename(copy, placed, error);
    }
    if (error) {
        throw std::system_error(error, "--exe-dir: cannot write '" + placed.string() + "'");
    }
    return placed;
}

int Run(const Arguments& arguments)
{
    if (arguments.Has("--report")) {
        report::RemoveOldReport(arguments.Text("--report"));
    }
    for (const auto& [name, value] : VariablesFor(arguments)) {
        setenv(name.c_str(), value.c_str(), 1);
    }
    const Options options = OptionsFromEnvironment(); // refuses now what the program would
    const auto protect = [&](const std::string& file) {
        for (const char* output : {options.reportFile, options.traceFile}) {
            if (output != nullptr) {
                report::RequireDistinct(output, file);
            }
        }
    };
    const driver::BuildRequest request = RequestFor(arguments);
    protect(request.source);
    const driver::Program program = driver::Build(request);
    driver::Invocation invocation = {};
    if (arguments.Has("--gdb")) {
        invocation.words = {"gdb", "-q", "-x", driver::ThisInstallation().data / "gdb/fractile_printers.py", "--args"};
    }
    invocation.words.push_back(arguments.Has("--exe-dir")
                                   ? PlaceProgram(program.path, arguments.Text("--exe-dir"), request.source)
                                   : program.path);
    protect(invocation.words.back());
    driver::Append(invocation.words, arguments.rest);
    driver::Become(invocation);
}

} // namespace

Command RunCommand()
{
    return {
        .name = "run",
        .summary = "Compile a program if it has changed, and run it on the virtual device",
        .examples = {"fractile run matmul.asc", "fractile run matmul.asc -I include -D TILE=128 -- 512 512 512",
                     "fractile run matmul.asc --profile --trace trace.json", "fractile run matmul.asc --gdb"},
        .parameters =
            {
                {"FILE", "The source; the program's own arguments follow --", "", Presence::Required},
                {"-I", "Look for headers in this folder too", "DIR", Presence::Repeated},
                {"-D", "Define a macro", "NAME[=VALUE]", Presence::Repeated},
                {"-O", "The compiler's optimisation level (default: 2)", "LEVEL"},
                {"-g", "Build for a debugger"},
                {"--gdb", "Build for a debugger, and start gdb with Fractile's printers"},
                {"--arch", "The architecture (default: 3510)", "N"},
                {"--exe-dir", "Put the program in this folder, and run it from there", "DIR"},
                {"--no-check", "Skip the checks for races and unwritten data"},
                {"--threads", "The most cores that run at once", "N"},
                {"--isa", "The host's instruction set: reference, avx2, avx512 or neon (default: the best)", "NAME"},
                {"--report", "Also write the findings to this file, as JSON", "FILE"},
                {"--profile", "Print the estimated device time of each launch"},
                {"--trace", "Write a timeline of the pipes to this file", "FILE"},
                {"--timing-only", "Estimate the time without computing results"},
            },
        .rest = Rest::AfterDashes,
        .run = Run};
}

} // namespace fractile::cli

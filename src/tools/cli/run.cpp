// `fractile run`.
#include <strings.h>

#include <fractile/runtime/options.hpp>

#include "device/report/format.hpp"
#include "device/report/output_file.hpp"
#include "tools/cli/commands.hpp"
#include "tools/driver/build.hpp"
#include "tools/driver/compiler.hpp"
#include "tools/driver/installation.hpp"

namespace fractile::cli {
namespace {

using driver::Path;

std::string CheckedInstructionSet(const std::string& name)
{
    std::string available;
    bool isKnown = false;
    for (const auto set : kInstructionSets) {
        const bool isNamed = strcasecmp(name.c_str(), NameOf(set)) == 0;
        if (isNamed && IsAvailable(set)) {
            return NameOf(set);
        }
        isKnown |= isNamed;
        available += IsAvailable(set) ? std::string(available.empty() ? "" : ", ") + NameOf(set) : "";
    }
    throw std::invalid_argument("--isa got '" + name + "'" + (isKnown ? ", which this CPU lacks" : "") +
                                "; here it takes " + available);
}

struct RunOptions {
    driver::BuildRequest request;
    std::map<std::string, std::string> variables; // through which the library learns of its options
    std::string level;
    std::string exeFolder;
    std::string report;
    std::string trace;
    std::string suppressions;
    bool debugs = false;
    bool startsGdb = false;
};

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

void Run(RunOptions& options, const Words& arguments)
{
    for (const auto& [name, file] :
         {std::pair("FRACTILE_REPORT", options.report), std::pair("FRACTILE_TRACE", options.trace),
          std::pair("FRACTILE_SUPPRESSIONS", options.suppressions)}) {
        if (!file.empty()) {
            options.variables[name] = file;
        }
    }
    for (const auto& [name, value] : options.variables) {
        setenv(name.c_str(), value.c_str(), 1);
    }
    report::RemoveOldReport(driver::Variable("FRACTILE_REPORT"));
    const Options ofProgram = OptionsFromEnvironment(); // a bad value is refused before the build
    const auto refuseToOverwrite = [&](const std::string& file) {
        for (const char* output : {ofProgram.reportFile, ofProgram.traceFile}) {
            if (output != nullptr) {
                report::RequireDistinct(output, file);
            }
        }
    };
    driver::BuildRequest& request = options.request;
    if (options.debugs || options.startsGdb) {
        driver::Append(request.flags, {"-g", "-O0"});
    }
    if (!options.level.empty()) {
        request.flags.push_back("-O" + options.level);
    }
    refuseToOverwrite(request.source);
    const driver::Program program = driver::Build(request);
    std::ranges::for_each(program.sources, refuseToOverwrite);
    driver::Invocation invocation = {};
    if (options.startsGdb) {
        invocation.words = {"gdb", "-q", "-x", driver::ThisInstallation().data / "gdb/fractile_printers.py", "--args"};
    }
    invocation.words.push_back(
        options.exeFolder.empty() ? program.path : PlaceProgram(program.path, options.exeFolder, request.source));
    refuseToOverwrite(invocation.words.back());
    driver::Append(invocation.words, arguments);
    driver::ReplaceProcess(invocation);
}

} // namespace

void AddRun(CLI::App& root, const Words& passedOn)
{
    const auto options = std::make_shared<RunOptions>();
    driver::BuildRequest& request = options->request;
    auto& variables = options->variables;
    CLI::App& command =
        *root.add_subcommand("run", "Compile a program if it has changed, and run it on the virtual device");
    command.footer(Examples({"run matmul.asc", "run matmul.asc -I include -D TILE=128 -- 512 512 512",
                             "run matmul.asc --profile --trace trace.json", "run matmul.asc --gdb",
                             "run matmul.asc --report findings.sarif --warnings-as-errors --suppressions known.txt"}));
    const auto addSwitch = [&](const char* name, const char* variable, const char* value, const char* help) {
        command.add_flag_callback(
            name, [=, &variables] { variables[variable] = value; }, help);
    };
    AddOption(command, "FILE", "", "The source; the program's own arguments follow --", [&](const std::string& text) {
        request.source = text;
    })->required();
    // Options are read in this order, so an old report is gone even if a later one is refused.
    AddPath(command, "--report", "FILE", options->report,
            "Also write the findings to this file: SARIF if it ends in .sarif, or else JSON")
        ->each(report::RemoveOldReport);
    AddPath(command, "--suppressions", "FILE", options->suppressions, "Leave out the findings that this file lists");
    addSwitch("--warnings-as-errors", "FRACTILE_WARNINGS_AS_ERRORS", "1", "Make each warning of the checker an error");
    AddPreprocessorOptions(command, request.flags);
    AddOptimisationOption(command, options->level);
    command.add_flag("-g", options->debugs, "Build for a debugger");
    command.add_flag("--gdb", options->startsGdb, "Build for a debugger, and start gdb with Fractile's printers");
    AddArchitecture(command, request.architecture);
    AddOption(command, "--cce-auto-sync", "on|off",
              "With off, kernels must have the barriers and flags that the vendor's compiler would add (default: on)",
              [&](const std::string& text) { request.flags.push_back(driver::AutoSyncMacro(text)); })
        ->expected(0, 1)
        ->default_str("on")
        ->take_last();
    AddPath(command, "--exe-dir", "DIR", options->exeFolder, "Put the program in this folder, and run it from there");
    command.add_flag_callback(
        "--cce-no-dcache-flush", [&] { request.flags.emplace_back(driver::kNoDcacheFlushMacro); },
        "Kernels drop their data cache when they end, and must flush their scalar stores themselves");
    addSwitch("--no-check", "FRACTILE_CHECK", "0", "Skip the checks for races and unwritten data");
    addSwitch("--trap-nan", "FRACTILE_TRAP_NAN", "1", "Report the first NaN or infinity made from finite operands");
    AddOption(command, "--threads", "N", "The most cores that run at once", [&](const std::string& text) {
        variables["FRACTILE_THREADS"] = std::to_string(IntegerFrom("--threads", text, 1, kMostThreads));
    });
    AddOption(command, "--isa", "NAME",
              "The host's instruction set: reference, avx2, avx512 or neon (default: the best)",
              [&](const std::string& text) { variables["FRACTILE_ISA"] = CheckedInstructionSet(text); });
    addSwitch("--profile", "FRACTILE_PROFILE", "1", "Print the estimated device time of each launch");
    addSwitch("--profile-source", "FRACTILE_PROFILE_SOURCE", "1",
              "The same, and the source with the time of each line");
    AddPath(command, "--trace", "FILE", options->trace, "Write a timeline of the pipes to this file");
    addSwitch("--timing-only", "FRACTILE_TIMING_ONLY", "1", "Estimate the time without computing results");
    command.callback([options, &passedOn] { Run(*options, passedOn); });
}

} // namespace fractile::cli

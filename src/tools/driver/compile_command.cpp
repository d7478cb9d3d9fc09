// Compiles each source through the rewriter, and then leaves the linking and the other inputs to the compiler.
#include "tools/driver/compile_command.hpp"

#include <fstream>

#include <fmt/format.h>

#include "tools/driver/command_line.hpp"
#include "tools/driver/unit.hpp"

namespace fractile::driver {
namespace {

// clangd reads compile_commands.json as clang would. So our CMake package writes an option of ours as
// -Wfractile=OPTION, which clang takes for an unknown warning, and puts clangd's own options between -Weditor-start and
// -Weditor-end.
Words WithoutDisguises(const Words& arguments)
{
    constexpr std::string_view kDisguise = "-Wfractile=";
    constexpr std::string_view kArchitectureMacro = "-D__NPU_ARCH__=";
    Words words;
    bool isForEditor = false;
    for (const std::string& word : arguments) {
        if (word == "-Weditor-start" || word == "-Weditor-end") {
            isForEditor = word == "-Weditor-start";
        } else if (isForEditor) {
            continue;
        } else if (word.starts_with(kDisguise)) {
            words.push_back(word.substr(kDisguise.size()));
        } else if (word.starts_with(kArchitectureMacro)) {
            words.push_back("--npu-arch=" + word.substr(kArchitectureMacro.size()));
        } else {
            words.push_back(word);
        }
    }
    return words;
}

// A source may be preprocessed more than once, so a pipe is saved first.
std::string Rereadable(const std::string& source, const Path& folder)
{
    if (source != "-" && !std::filesystem::is_fifo(source)) {
        return source;
    }
    const Path saved = folder / Path(source).filename();
    std::ofstream(saved) << std::ifstream(source == "-" ? "/dev/stdin" : source).rdbuf();
    return saved;
}

Product ProductOf(const CommandLine& line)
{
    return line.Has({"-M", "-MM"})       ? Product::Dependencies
           : line.Has({"-E"})            ? Product::Rewritten
           : line.Has({"-fsyntax-only"}) ? Product::Syntax
           : line.Has({"-S"})            ? Product::Assembly
                                         : Product::Object;
}

} // namespace

Words FlagsOfBuild(const Words& options, uint32_t architecture)
{
    CommandLine line(ExpandResponseFiles(options), architecture);
    if (line.architecture != architecture) {
        throw std::invalid_argument(
            fmt::format("the flags choose architecture {}, and the build is for {}; give it as arch", line.architecture,
                        architecture));
    }
    if (!line.sources.empty()) {
        throw std::invalid_argument("the flags name the source '" + line.compile[line.sources.front()] +
                                    "'; include it instead");
    }
    if (line.Has({"-o", "-c", "-S", "-E", "-fsyntax-only"}) || !line.dependencies.empty() || line.mustBePortable ||
        line.compiler != Variable("CXX")) {
        throw std::invalid_argument(
            "the flags may not choose the output, the compiler or --portable; for a compiler set CXX");
    }
    if (!line.autoSyncMacro.empty()) {
        line.compile.push_back(line.autoSyncMacro);
    }
    return line.compile;
}

void RunCompileCommand(const Words& arguments)
{
    CommandLine line(WithoutDisguises(ExpandResponseFiles(arguments)));
    if (line.Has({"--editor-flags"})) {
        fmt::print("{}\n", fmt::join(EditorFlags(line.architecture), "\n"));
        return;
    }
    if (line.Has({"-shared"})) {
        line.AddFlag({"-fPIC"});
    }
    Compiler compiler(line.compiler, line.compilerMayFallBack);
    const ScratchFolder scratch;
    const Product product = ProductOf(line);
    const bool prints = product == Product::Dependencies || product == Product::Rewritten;
    const bool links = product == Product::Object && !line.Has({"-c"});
    if (!links && !prints && !line.output.empty() && line.inputs > 1) {
        throw std::invalid_argument("-o names one file, but -c or -S makes one for each source");
    }
    std::string printed;
    for (const size_t place : line.sources) {
        const std::string source = Rereadable(line.compile[place], scratch.Get());
        if (std::error_code absent; std::filesystem::equivalent(source, line.output, absent)) {
            throw std::invalid_argument("-o names the source file '" + source + "'; choose another output");
        }
        const Path named = Path(source).filename().replace_extension(product == Product::Assembly ? ".s" : ".o");
        const Path output = links                 ? scratch.Get() / fmt::format("{}-{}", place, named.string())
                            : line.output.empty() ? named
                                                  : Path(line.output);
        const UnitRequest request = {.source = source,
                                     .architecture = line.architecture,
                                     .flags = line.preprocess,
                                     .dependencyFlags = line.DependencyFlagsFor(source),
                                     .product = product,
                                     .output = output,
                                     .scratch = scratch.Get()};
        if (line.mustBePortable && !prints) {
            RequirePortable(compiler, request);
        }
        const Rewritten unit = CompileUnit(compiler, request);
        printed += prints ? unit.text : "";
        line.compile[place] = links ? output : "";
    }

    if (links || line.sources.empty() || (!prints && line.inputs > line.sources.size())) {
        std::erase(line.compile, "");
        compiler.Run(line.compile, links && line.inputs > 0);
    } else if (line.output.empty() || line.output == "-") {
        fmt::print("{}", printed);
    } else if (prints) {
        WriteFile(line.output, printed);
    }
}

} // namespace fractile::driver

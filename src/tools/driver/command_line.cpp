// Knows the options of g++ and clang that matter to the driver, and those of the vendor's compiler.
#include "tools/driver/command_line.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "tools/driver/compiler.hpp"
#include "tools/driver/configuration.hpp"
#include "tools/driver/rewrite/rewrite.hpp"

namespace fractile::driver {
namespace {

bool TakesNextWord(const std::string& flag)
{
    return IsOneOf(flag, {"-o",      "-x",          "-I",        "-D",        "-U",          "-L",
                          "-l",      "-B",          "-T",        "-u",        "-z",          "-e",
                          "-MF",     "-MT",         "-MQ",       "-include",  "-imacros",    "-isystem",
                          "-iquote", "-idirafter",  "-isysroot", "-Xlinker",  "-Xassembler", "-Xpreprocessor",
                          "-Xclang", "-mllvm",      "-target",   "--sysroot", "--param",     "--npu-arch",
                          "--cxx",   "--prefer-cxx"});
}

bool IsVendorLibrary(const std::string& name) { return HasOneOf(SplitWords(kVendorLibraries), {name}); }

// These steer the vendor's code generator, or turn on what is always on here. Host and device code are compiled
// together, so the options between a pair of -X markers apply to both.
bool HasNoEffect(const Words& flag)
{
    const std::string name = flag.front().substr(0, flag.front().find('='));
    return (name == "-mllvm" && flag.back().starts_with("-cce-")) ||
           IsOneOf(name, {"-Xhost-start", "-Xhost-end", "-Xaicore-start", "-Xaicore-end", "--cce-simd-vf-fusion",
                          "--cce-enable-print", "--cce-enable-sanitizer", "--sanitizer", "--cce-res-usage",
                          "--cce-auto-sync-log", "--cce-mask-opt", "--cce-ignore-always-inline",
                          "--cce-disable-kernel-global-attr-check"});
}

// What --cce-auto-sync is set to, if this is that option. It may have one dash, also after -mllvm.
std::optional<std::string> AutoSyncIn(const Words& flag)
{
    const std::string& word = flag.front() == "-mllvm" ? flag.back() : flag.front();
    const size_t equals = word.find('=');
    if (!IsOneOf(word.substr(0, equals), {"--cce-auto-sync", "-cce-auto-sync"})) {
        return std::nullopt;
    }
    return equals == word.npos ? "on" : word.substr(equals + 1);
}

} // namespace

CommandLine::CommandLine(const Words& words, uint32_t usualArchitecture) : architecture(usualArchitecture)
{
    for (size_t at = 0; at < words.size(); ++at) {
        const std::string& word = words[at];
        if (!word.starts_with('-') || word == "-") {
            AddInput(word);
        } else if (word.starts_with("--npu-arch=") || word.starts_with("--cxx=") || word.starts_with("--prefer-cxx=")) {
            AddFlag({word.substr(0, word.find('=')), word.substr(word.find('=') + 1)});
        } else if (word.size() > 2 && IsOneOf(word.substr(0, 2), {"-o", "-x", "-l"})) {
            AddFlag({word.substr(0, 2), word.substr(2)});
        } else if (word.size() > 3 && word.starts_with("-MF")) {
            AddFlag({"-MF", word.substr(3)});
        } else if (word == "--cce-auto-sync" && at + 1 < words.size() &&
                   IsOneOf(words[at + 1], {"on", "off", "true", "false"})) {
            AddFlag({word + "=" + words[++at]});
        } else if (!TakesNextWord(word)) {
            AddFlag({word});
        } else if (++at < words.size()) {
            AddFlag({word, words[at]});
        } else {
            throw std::invalid_argument(word + " needs a value");
        }
    }
    if (!autoSyncMacro.empty()) {
        preprocess.push_back(autoSyncMacro);
    }
}

void CommandLine::AddFlag(const Words& flag)
{
    const std::string& name = flag.front();
    const std::string& value = flag.back();
    if (name == "--npu-arch") {
        architecture = ParseArchitecture(name, value);
    } else if (name == "--cxx" || name == "--prefer-cxx") {
        compiler = value;
        compilerMayFallBack = name == "--prefer-cxx";
    } else if (name == "--portable") {
        mustBePortable = true;
    } else if (name == "--binary") {
        AddFlag({"-include", "fractile/runtime/binary.hpp"});
        AddFlag({"-shared"});
        AddFlag({kKernelLibraryLinkFlag});
    } else if (name == "--cce-no-dcache-flush") {
        AddFlag({kNoDcacheFlushMacro});
    } else if (name == "--enable-simt") {
        throw std::invalid_argument(fmt::format("{}: {}", name, kNoSimt));
    } else if (name == "-x" && value == "aicpu") {
        throw std::invalid_argument(fmt::format("-x aicpu: {}", kNoAiCpu));
    } else if (const std::optional<std::string> setting = AutoSyncIn(flag)) {
        autoSyncMacro = AutoSyncMacro(*setting);
    } else if (HasNoEffect(flag)) {
        return;
    } else if (name == "-dc" || name == "--shared") { // the vendor's spellings
        AddFlag({name == "-dc" ? "-c" : "-shared"});
    } else if (name == "-x") {
        if (!IsOneOf(value, {"c++", "asc", "cce", "none"})) {
            throw std::invalid_argument("-x got '" + value + "'; it takes c++, asc, cce or none");
        }
        inputsAreSources = value != "none";
    } else if (name.starts_with("-M")) {
        Append(dependencies, flag);
    } else if (name != "-l" || !IsVendorLibrary(value)) {
        Append(compile, flag);
        if (name == "-o") {
            output = value;
        } else if (!IsOneOf(name, {"-c", "-S", "-E", "-fsyntax-only", "-l"})) {
            Append(preprocess, flag);
        }
    }
}

void CommandLine::AddInput(const std::string& path)
{
    if (path != "-" && !std::filesystem::exists(path)) {
        throw std::invalid_argument("cannot read '" + path + "': No such file or directory");
    }
    if (Path(path).extension() == ".aicpu") {
        throw std::invalid_argument(fmt::format("{}: {}", path, kNoAiCpu));
    }
    ++inputs;
    if (inputsAreSources ||
        IsOneOf(Path(path).extension().native(), {".asc", ".ASC", ".cce", ".cpp", ".cc", ".cxx", ".c++", ".C", ".c"})) {
        sources.push_back(compile.size());
    }
    compile.push_back(path);
}

bool CommandLine::Has(std::initializer_list<std::string_view> spellings) const
{
    return HasOneOf(compile, spellings) || HasOneOf(dependencies, spellings);
}

// The preprocessor does not see -o, from which a compiler derives the rule's file and target.
Words CommandLine::DependencyFlagsFor(const std::string& source) const
{
    const auto given = [&](std::string_view prefix) {
        return std::ranges::any_of(dependencies, [&](const std::string& word) { return word.starts_with(prefix); });
    };
    Words flags = dependencies;
    const Path target = output.empty() ? Path(source).filename().replace_extension(".o") : Path(output);
    if (Has({"-MD", "-MMD"}) && !given("-MF")) {
        Append(flags, {"-MF", Path(target).replace_extension(".d")});
    }
    if (Has({"-MD", "-MMD"}) && !given("-MT") && !given("-MQ")) {
        Append(flags, {"-MQ", target});
    }
    return flags;
}

} // namespace fractile::driver

// Chooses the compiler and its flags.
#include "tools/driver/compiler.hpp"

#include <algorithm>
#include <strings.h>
#include <unistd.h>

#include <fmt/format.h>

#include <fractile/arch/table.hpp>

#include "tools/driver/configuration.hpp"
#include "tools/driver/installation.hpp"

namespace fractile::driver {
namespace {

constexpr const char* kStandard = "-std=gnu++17"; // some real kernels are not valid C++20
constexpr const char* kZeroLocals = "-ftrivial-auto-var-init=zero";

std::string StampOf(const Path& file)
{
    return fmt::format("{} {} {}\n", std::filesystem::canonical(file).string(), std::filesystem::file_size(file),
                       std::filesystem::last_write_time(file).time_since_epoch().count());
}

Words MacrosOf(uint32_t architecture, CoreKind kind)
{
    constexpr std::pair<uint32_t, const char*> kChipNames[] = {{2201, "C220"}, {3510, "C310"}};
    const char* core = kind == CoreKind::Cube ? "CUBE" : "VEC";
    Words macros = {fmt::format("-D__DAV_{}__", core)};
    for (const auto& [version, chip] : kChipNames) {
        if (version == architecture) {
            Append(macros, {fmt::format("-D__DAV_{}__", chip), fmt::format("-D__DAV_{}_{}__", chip, core)});
        }
    }
    return macros;
}

Words WithLibrary(Words words)
{
    const Path& library = ThisInstallation().library;
    Append(words, {library, "-Xlinker", "-rpath", "-Xlinker", library.parent_path()});
    return words;
}

} // namespace

std::string TakeOutput(Outcome outcome, std::string& messages)
{
    messages += messages.ends_with(outcome.errors) ? "" : outcome.errors; // both kinds of core often draw the same
    if (outcome.status != 0) {
        throw CompilerFailed();
    }
    return std::move(outcome.output);
}

std::string FirstErrorLine(const std::string& messages)
{
    const size_t error = messages.find("error: ");
    const size_t start = error == messages.npos ? 0 : messages.rfind('\n', error) + 1;
    std::string line = messages.substr(start, messages.find('\n', start) - start);
    for (size_t escape = 0; (escape = line.find("\x1b[", escape)) != line.npos;) {
        line.erase(escape, std::min(line.find_first_of("mK", escape), line.size()) + 1 - escape);
    }
    return line;
}

uint32_t ParseArchitecture(const std::string& option, const std::string& text)
{
    Words known;
    for (const Architecture& architecture : kArchitectures) {
        known.push_back(std::to_string(architecture.version));
        if (text == known.back() || text == "dav-" + known.back()) {
            return architecture.version;
        }
    }
    throw std::invalid_argument(
        fmt::format("{} got '{}'; it takes N or dav-N, where N is one of {}", option, text, fmt::join(known, ", ")));
}

std::string AutoSyncMacro(const std::string& value)
{
    const auto isOneOf = [&](const Words& spellings) {
        return std::ranges::any_of(
            spellings, [&](const std::string& word) { return strcasecmp(word.c_str(), value.c_str()) == 0; });
    };
    const bool isOn = isOneOf({"on", "true", "1"});
    if (!isOn && !isOneOf({"off", "false", "0"})) {
        throw std::invalid_argument(
            fmt::format("--cce-auto-sync got '{}'; it takes on, true or 1, and off, false or 0", value));
    }
    return isOn ? "-DFRACTILE_AUTO_SYNC=1" : "-DFRACTILE_AUTO_SYNC=0";
}

// The vendor's header names come before the user's folders, which may include the vendor's toolkit. The prefix's own
// folder comes after them, since other packages share it.
Words ForPreprocessing(uint32_t architecture, CoreKind kind, const Words& flags)
{
    const Path& includes = ThisInstallation().includes;
    Words words = {"-E", "-DFRACTILE_REWRITING"};
    Append(words, MacrosOf(architecture, kind));
    Append(words, {"-D__NPU_ARCH__=" + std::to_string(architecture), "-I" + (includes / "ascend").string(), "-include",
                   includes / "fractile/dialect.hpp"});
    Append(words, flags);
    words.push_back("-I" + includes.string());
    return words;
}

Words EditorFlags(uint32_t architecture)
{
    const Path& includes = ThisInstallation().includes;
    return {"-D__NPU_ARCH__=" + std::to_string(architecture),
            "-I" + (includes / "ascend").string(),
            "-I" + includes.string(),
            "-include",
            includes / "fractile/editor.hpp",
            "-Xarch_host", // so that clangd keeps the standard for a header, which it reads as C++
            kStandard,
            "-xcuda",
            "--cuda-host-only",
            "-nocudainc",
            "-nocudalib",
            "-Xclang",
            "-fcuda-allow-variadic-functions",
            "-Wno-unknown-cuda-version",
            "-Qunused-arguments",
            "-Wno-unknown-warning-option"};
}

Compiler::Compiler(const std::string& chosen, bool mayFallBack) : mayFallBack_(mayFallBack)
{
    command_ = FindProgram(chosen) ? Words{chosen} : ExpandResponseFiles(SplitWords(chosen));
    // `make CXX="fractile c++"` passes that value down to us.
    if (command_.empty() ||
        std::ranges::any_of(command_, [](const Path& word) { return word.filename() == "fractile"; })) {
        isUsersChoice_ = false;
        command_ = {FindProgram("clang++") ? "clang++" : "c++"};
    }
    if (!FindProgram(command_.front())) {
        throw std::runtime_error("cannot find the C++ compiler '" + command_.front() +
                                 "'; install clang or g++, or name one in CXX");
    }
}

bool Compiler::IsClang()
{
    if (!isClang_) {
        Words query = command_;
        query.emplace_back("--version");
        isClang_ = command_.front() == "clang++" ||
                   Execute({.words = query, .captureOutput = true}).output.find("clang") != std::string::npos;
    }
    return *isClang_;
}

std::string Compiler::Identity() const
{
    // This command counts too, since it holds the rewriter.
    std::string identity = StampOf("/proc/self/exe") + (isUsersChoice_ ? "chosen" : "");
    for (const std::string& word : command_) {
        const std::optional<Path> program = FindProgram(word);
        identity += word + "\n" + (program ? StampOf(*program) : "");
    }
    return identity;
}

Words Compiler::CommandWith(const Words& words)
{
    Words command = command_;
    Append(command, {kStandard, "-pthread", "-fno-strict-aliasing"}); // kernels copy structs word by word
    Append(command, SplitWords(kSourceLineFlags));
    if (IsClang()) {
        // libbacktrace misreads clang's DWARF 5.
        Append(command, {"-fdebug-default-version=4", "-Qunused-arguments", "-Wno-unknown-warning-option",
                         "-Wno-gnu-line-marker", "-Wno-missing-template-arg-list-after-template-kw"});
    } else {
        // The vendor's compiler descends from clang, which accepts some declarations that g++ otherwise refuses.
        command.emplace_back("-fpermissive");
        // Otherwise the loader gives all libraries the statics of the first one that has a kernel of that name.
        command.emplace_back("-fno-gnu-unique");
        Append(command, SplitWords(kGnuSourceLineFlags));
    }
    // Libraries pass variables that nothing set, as flag ids for one, and the vendor's optimiser makes constants of
    // those. Before version 16 only clang's front end takes this option as it is.
    if (std::ranges::none_of(words, [](const std::string& word) { return word.starts_with("-ftrivial-auto-var"); })) {
        Append(command, IsClang() ? Words{"-Xclang", kZeroLocals} : Words{kZeroLocals});
    }
    if (isatty(STDERR_FILENO) != 0) {
        command.emplace_back("-fdiagnostics-color=always");
    }
    Append(command, words);
    // A kernel's scalar results depend neither on the host nor on the user's flags.
    Append(command, {"-ffp-contract=off", "-fno-fast-math"});
    return command;
}

Outcome Compiler::Call(const Words& words) { return Execute({CommandWith(words), {}, true, true}); }

void Compiler::Run(const Words& words, bool links)
{
    if (Execute({CommandWith(links ? WithLibrary(words) : words)}).status != 0) {
        throw CompileError();
    }
}

// The usual linker takes as long as the rest of a small program's build.
void Compiler::LinkQuickly(const Words& words)
{
    const Words quick = {"mold", "gold"};
    const auto found = std::ranges::find_if(quick, [](auto& name) { return FindProgram("ld." + name).has_value(); });
    const auto chooses = [](const std::string& word) { return word.starts_with("-fuse-ld") || word.starts_with("-B"); };
    if (found != quick.end() && std::ranges::none_of(CommandWith(words), chooses)) {
        Words command = WithLibrary(words);
        command.push_back("-fuse-ld=" + *found);
        if (const Outcome outcome = Call(command); outcome.status == 0 && outcome.errors.empty()) {
            return;
        }
    }
    Run(words, true);
}

} // namespace fractile::driver

// Calls the compiler twice for each source: to preprocess it, and to compile what the rewriter makes of that.
#include "tools/driver/compiler.hpp"

#include <algorithm>
#include <cstdio>
#include <sstream>
#include <unistd.h>

#include <fractile/arch/table.hpp>

#include "tools/driver/configuration.hpp"
#include "tools/driver/installation.hpp"
#include "tools/driver/rewrite/editor.hpp"

namespace fractile::driver {
namespace {

constexpr const char* kStandard = "-std=gnu++17"; // some real kernels are not valid C++20

// The vendor's header names come before the user's folders, which may include the vendor's toolkit. The prefix's own
// folder comes after them, since other packages share it.
Words WithPrelude(uint32_t architecture, const Words& flags)
{
    const Path& includes = ThisInstallation().includes;
    Words words = {"-D__NPU_ARCH__=" + std::to_string(architecture), "-I" + (includes / "ascend").string(), "-include",
                   includes / "fractile/dialect.hpp"};
    Append(words, flags);
    words.push_back("-I" + includes.string());
    return words;
}

std::optional<Path> FindProgram(const std::string& name)
{
    const auto isProgram = [](const Path& path) {
        return access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path);
    };
    if (name.find('/') != std::string::npos) {
        return isProgram(name) ? std::optional<Path>(name) : std::nullopt;
    }
    std::istringstream folders(Variable("PATH").empty() ? "/bin:/usr/bin" : Variable("PATH"));
    for (std::string folder; std::getline(folders, folder, ':');) {
        if (isProgram(Path(folder) / name)) {
            return Path(folder) / name;
        }
    }
    return {};
}

std::string StampOf(const Path& file)
{
    return std::filesystem::canonical(file).string() + " " + std::to_string(std::filesystem::file_size(file)) + " " +
           std::to_string(std::filesystem::last_write_time(file).time_since_epoch().count()) + "\n";
}

// The first of the user's files that asks which kind of core it is being compiled for.
const InputFile* FindPerCoreSource(const Rewritten& unit)
{
    const auto found = std::ranges::find_if(unit.inputs, [](const InputFile& input) {
        const std::string text = input.isSystem ? "" : ReadIfPresent(input.path).value_or("");
        return text.find("__DAV_CUBE__") != std::string::npos || text.find("__DAV_VEC__") != std::string::npos;
    });
    return found == unit.inputs.end() ? nullptr : &*found;
}

} // namespace

uint32_t ParseArchitecture(const std::string& option, const std::string& text)
{
    std::string known;
    for (const Architecture& architecture : kArchitectures) {
        const std::string number = std::to_string(architecture.version);
        if (text == number || text == "dav-" + number) {
            return architecture.version;
        }
        known += (known.empty() ? "" : ", ") + number;
    }
    throw std::invalid_argument(option + " got '" + text + "'; it takes N or dav-N, where N is one of " + known);
}

Words EditorFlags(uint32_t architecture) { return WithPrelude(architecture, {"-xc++", kStandard}); }

Compiler::Compiler(const std::string& chosen)
{
    command_ = FindProgram(chosen) ? Words{chosen} : SplitWords(chosen);
    // `make CXX="fractile c++"` passes that value down to us.
    if (command_.empty() ||
        std::ranges::any_of(command_, [](const Path& word) { return word.filename() == "fractile"; })) {
        command_ = {"c++"};
    }
    if (!FindProgram(command_.front())) {
        throw std::runtime_error("cannot find the C++ compiler '" + command_.front() +
                                 "'; install g++ or clang, or name one in CXX");
    }
}

std::string Compiler::Identity() const
{
    std::string identity = StampOf("/proc/self/exe"); // the rewriter is part of the compiler
    for (const std::string& word : command_) {
        const std::optional<Path> program = FindProgram(word);
        identity += word + "\n" + (program ? StampOf(*program) : "");
    }
    return identity;
}

Words Compiler::BaseCommand()
{
    if (!isClang_) {
        Words query = command_;
        query.emplace_back("--version");
        isClang_ = Execute({.words = query, .captureOutput = true}).output.find("clang") != std::string::npos;
    }
    // Kernels copy structs word by word, and their scalar results should not depend on the host.
    Words words = command_;
    Append(words, {kStandard, "-pthread", "-fno-strict-aliasing", "-ffp-contract=off"});
    Append(words, SplitWords(kSourceLineFlags));
    if (*isClang_) {
        // libbacktrace misreads clang's DWARF 5.
        Append(words, {"-fdebug-default-version=4", "-Qunused-arguments", "-Wno-unknown-warning-option",
                       "-Wno-gnu-line-marker", "-Wno-missing-template-arg-list-after-template-kw"});
    } else {
        // The vendor's compiler descends from clang, which accepts some declarations that g++ otherwise refuses.
        words.emplace_back("-fpermissive");
        Append(words, SplitWords(kGnuSourceLineFlags));
    }
    return words;
}

std::string Compiler::Preprocess(const std::string& source, uint32_t architecture, const Words& flags)
{
    // g++ would answer with a warning for every zero byte.
    const std::string text = ReadIfPresent(source).value_or("");
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        throw std::invalid_argument("'" + source + "' is saved as UTF-16; save it as UTF-8");
    }
    Words words = BaseCommand();
    Append(words, {"-E", "-DFRACTILE_REWRITING", "-D__DAV_CUBE__", "-D__DAV_VEC__"});
    Append(words, WithPrelude(architecture, flags));
    Append(words, {"-x", "c++", source});
    Outcome outcome = Execute({.words = words, .captureOutput = true});
    if (outcome.status != 0) {
        throw CompileError();
    }
    return std::move(outcome.output);
}

Rewritten Compiler::Translate(const std::string& source, uint32_t architecture, const Words& flags)
try {
    Rewritten unit = Rewrite(Preprocess(source, architecture, flags));
    const InputFile* perCore = FindPerCoreSource(unit);
    if (perCore == nullptr || (!unit.cores.cube && !unit.cores.vector)) {
        return unit;
    }
    if (unit.cores.cube && unit.cores.vector) {
        std::fprintf(stderr,
                     "%s: warning: __DAV_CUBE__ and __DAV_VEC__ are both defined, since one body serves both kinds of "
                     "core; tell them apart with `if ASCEND_IS_AIC` and `if ASCEND_IS_AIV`\n",
                     perCore->path.c_str());
        return unit;
    }
    Words oneKind = flags;
    oneKind.emplace_back(unit.cores.cube ? "-U__DAV_VEC__" : "-U__DAV_CUBE__");
    return Rewrite(Preprocess(source, architecture, oneKind));
} catch (const SourceError& error) {
    std::fprintf(stderr, "%s\n", error.what());
    throw CompileError();
}

void Compiler::Run(const Words& words, bool links)
{
    Words command = BaseCommand();
    Append(command, words);
    if (links) {
        const Path& library = ThisInstallation().library;
        Append(command, {library, "-Xlinker", "-rpath", "-Xlinker", library.parent_path()});
    }
    if (Execute({command}).status != 0) {
        throw CompileError();
    }
}

} // namespace fractile::driver

// Sorts a compiler's arguments into those for preprocessing and those for the rest, and runs both steps.
#include "tools/driver/compile_command.hpp"

#include <algorithm>
#include <cstdio>

#include <fractile/arch/table.hpp>

#include "tools/driver/compiler.hpp"

namespace fractile::driver {
namespace {

bool IsOneOf(const std::string& word, std::initializer_list<std::string_view> spellings)
{
    return std::ranges::find(spellings, word) != spellings.end();
}

bool TakesNextWord(const std::string& flag)
{
    return IsOneOf(flag, {"-o",      "-x",         "-I",        "-D",        "-U",          "-L",
                          "-l",      "-B",         "-T",        "-u",        "-z",          "-e",
                          "-MF",     "-MT",        "-MQ",       "-include",  "-imacros",    "-isystem",
                          "-iquote", "-idirafter", "-isysroot", "-Xlinker",  "-Xassembler", "-Xpreprocessor",
                          "-Xclang", "-mllvm",     "-target",   "--sysroot", "--param",     "--npu-arch",
                          "--cxx"});
}

// libfractile stands in for these.
bool IsVendorLibrary(const std::string& name) { return IsOneOf(name, {"ascendcl", "platform", "tiling_api"}); }

Words ExpandResponseFiles(const Words& arguments)
{
    Words words;
    for (const std::string& word : arguments) {
        Append(words, word.starts_with('@') ? SplitWords(ReadFile(word.substr(1))) : Words{word});
    }
    return words;
}

struct CommandLine {
    explicit CommandLine(const Words& words);

    void AddFlag(const Words& flag);
    void AddInput(const std::string& path);
    bool Has(std::initializer_list<std::string_view> spellings) const;
    Words DependencyFlagsFor(const std::string& source) const;

    Words preprocess;
    Words dependencies;          // -MD and its kin
    Words compile;               // every flag and input, in order
    std::vector<size_t> sources; // their places in `compile`
    bool hasInput = false;
    bool inputsAreSources = false; // after -x c++
    std::string output;
    std::string compiler = Variable("CXX");
    uint32_t architecture = kDefaultArchitecture;
};

CommandLine::CommandLine(const Words& words)
{
    for (size_t at = 0; at < words.size(); ++at) {
        const std::string& word = words[at];
        if (!word.starts_with('-') || word == "-") {
            AddInput(word);
        } else if (word.starts_with("--npu-arch=") || word.starts_with("--cxx=")) {
            AddFlag({word.substr(0, word.find('=')), word.substr(word.find('=') + 1)});
        } else if (word.size() > 2 && IsOneOf(word.substr(0, 2), {"-o", "-x", "-l"})) {
            AddFlag({word.substr(0, 2), word.substr(2)});
        } else if (!TakesNextWord(word)) {
            AddFlag({word});
        } else if (++at < words.size()) {
            AddFlag({word, words[at]});
        } else {
            throw std::invalid_argument(word + " needs a value");
        }
    }
}

void CommandLine::AddFlag(const Words& flag)
{
    const std::string& name = flag.front();
    const std::string& value = flag.back();
    if (name == "--npu-arch") {
        architecture = ParseArchitecture(name, value);
    } else if (name == "--cxx") {
        compiler = value;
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
    hasInput = true;
    if (inputsAreSources ||
        IsOneOf(Path(path).extension(), {".asc", ".ASC", ".cce", ".cpp", ".cc", ".cxx", ".c++", ".C", ".c"})) {
        sources.push_back(compile.size());
    }
    compile.push_back(path);
}

bool CommandLine::Has(std::initializer_list<std::string_view> spellings) const
{
    const auto matches = [&](const std::string& word) { return IsOneOf(word, spellings); };
    return std::ranges::any_of(compile, matches) || std::ranges::any_of(dependencies, matches);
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

} // namespace

void RunCompileCommand(const Words& arguments)
{
    CommandLine line(ExpandResponseFiles(arguments));
    if (line.Has({"--editor-flags"})) {
        for (const std::string& flag : EditorFlags(line.architecture)) {
            std::puts(flag.c_str());
        }
        return;
    }
    if (line.Has({"-shared"})) {
        line.AddFlag({"-fPIC"});
    }
    Compiler compiler(line.compiler);
    const ScratchFolder scratch;
    const bool listsDependencies = line.Has({"-M", "-MM"});
    const bool onlyPrints = listsDependencies || line.Has({"-E"});
    std::string printed;
    for (const size_t place : line.sources) {
        const std::string source = line.compile[place];
        if (std::error_code absent; std::filesystem::equivalent(source, line.output, absent)) {
            throw std::invalid_argument("-o names the source file '" + source + "'; choose another output");
        }
        Words flags = line.preprocess;
        Append(flags, line.DependencyFlagsFor(source));
        const std::string text = listsDependencies ? compiler.Preprocess(source, line.architecture, flags)
                                                   : compiler.Translate(source, line.architecture, flags).text;
        if (onlyPrints) {
            printed += text;
            continue;
        }
        // It keeps the source's name, after which the compiler names an object file.
        const Path folder = scratch.Get() / std::to_string(place);
        std::filesystem::create_directory(folder);
        line.compile[place] = folder / Path(source).filename().replace_extension(".ii");
        WriteFile(line.compile[place], text);
    }

    if (!onlyPrints || line.sources.empty()) {
        compiler.Run(line.compile, line.hasInput && !line.Has({"-c", "-S", "-fsyntax-only"}));
    } else if (line.output.empty() || line.output == "-") {
        std::fwrite(printed.data(), 1, printed.size(), stdout);
    } else {
        WriteFile(line.output, printed);
    }
}

} // namespace fractile::driver

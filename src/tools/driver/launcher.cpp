// Decides which compilations go through the driver.
#include "tools/driver/launcher.hpp"

#include <algorithm>
#include <stdexcept>

#include "tools/driver/compile_command.hpp"
#include "tools/driver/process.hpp"

namespace fractile::driver {
namespace {

// Asks the preprocessor. If that fails, the driver may as well be the one to say why.
bool ReadsDialect(Words compiler, const Words& arguments)
{
    for (size_t at = 0; at < arguments.size(); ++at) {
        const std::string& word = arguments[at];
        if (IsOneOf(word, {"-o", "-MF", "-MT", "-MQ"})) {
            ++at;
        } else if (word != "-c" && !word.starts_with("-M") && !word.starts_with("-o")) {
            compiler.push_back(word);
        }
    }
    compiler.emplace_back("-M");
    const Outcome rule = Execute({.words = compiler, .captureOutput = true, .captureErrors = true});
    return rule.status != 0 || rule.output.find("fractile/dialect.hpp") != std::string::npos;
}

} // namespace

void RunAsLauncher(const Words& words)
{
    const auto name = std::find(words.rbegin(), words.rend(), "--").base();
    if (name == words.begin() || name == words.end()) {
        throw std::invalid_argument("launcher takes [LAUNCHER...] -- COMPILER ARGUMENTS...");
    }
    const auto options = std::find_if(
        name + 1, words.end(), [](const std::string& word) { return word.starts_with('-') || word.starts_with('@'); });
    const Words compiler(name, options);
    Words command(words.begin(), name - 1);
    Append(command, compiler);

    Words arguments = ExpandResponseFiles({options, words.end()});
    if (HasOneOf(arguments, {"-DFRACTILE_USE_DRIVER"}) && !HasOneOf(arguments, {"c++-header"}) &&
        ReadsDialect(compiler, arguments)) {
        arguments.push_back("--prefer-cxx=" + JoinWords(command));
        RunCompileCommand(arguments);
    } else {
        command.insert(command.end(), options, words.end());
        ReplaceProcess({command});
    }
}

} // namespace fractile::driver

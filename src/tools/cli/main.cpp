// The `fractile` command: parses the command line, which runs a subcommand.
#include <algorithm>
#include <iostream>

#include <boost/algorithm/string/trim.hpp>

#include "tools/cli/commands.hpp"

namespace fractile::cli {
namespace {

// Removes the words that are not ours to parse, and returns them.
Words TakePassedOn(Words& words, const std::string& command)
{
    auto endOfOurs = words.end();
    auto firstPassed = words.end();
    if (driver::IsOneOf(command, {"c++", "launcher"}) && words.size() > 1 &&
        !driver::IsOneOf(words[1], {"--help", "-h"})) {
        endOfOurs = firstPassed = words.begin() + 1;
    } else if (driver::IsOneOf(command, {"run", "tune", "module"})) {
        endOfOurs = std::ranges::find(words, "--");
        firstPassed = endOfOurs == words.end() ? endOfOurs : endOfOurs + 1;
    }
    Words passedOn(firstPassed, words.end());
    words.erase(endOfOurs, words.end());
    return passedOn;
}

// CLI11 wants the last word first. It would take the word after `--key=` for the value, so an empty one is put there.
Words ForParser(const Words& words, bool trims)
{
    Words prepared;
    for (const std::string& word : words) {
        const size_t equals = word.find('=');
        const std::string key = boost::trim_copy(word.substr(0, equals));
        const std::string value = equals == word.npos ? "" : word.substr(equals + 1);
        if (!key.starts_with("--") || equals == word.npos) {
            prepared.push_back(trims ? boost::trim_copy(word) : word);
        } else if (const std::string kept = trims ? boost::trim_copy(value) : value; kept.empty()) {
            driver::Append(prepared, {key, ""});
        } else {
            prepared.push_back(fmt::format("{}={}", key, kept));
        }
    }
    return {prepared.rbegin(), prepared.rend()};
}

int Main(Words words, const std::string& command)
{
    const Words passedOn = TakePassedOn(words, command);
    CLI::App root("Runs, checks, times and tunes Ascend C kernels on a CPU.", "fractile");
    root.set_version_flag("--version", "fractile " FRACTILE_VERSION);
    root.option_defaults()->disable_flag_override();
    root.require_subcommand(0, 1);
    root.footer(
        Examples({"run matmul.asc", "c++ -O2 matmul.asc -o matmul", "layout zipped_divide '(8,6):(6,1)' '(4,2)'",
                  "tiling plan --m=2048 --n=2048 --k=2048 --A=fp16 --B=fp16 --C=fp32",
                  "tune --m=256 --n=512 --k=1024 --kernels=00_basic_matmul"}));
    AddRun(root, passedOn);
    AddCompile(root, passedOn);
    AddModule(root, passedOn);
    AddLauncher(root, passedOn);
    AddLayout(root);
    AddTiling(root);
    AddTune(root, passedOn);
    try {
        // The vendor's tuner ignores spaces round a key and its value.
        root.parse(ForParser(words, /*trims=*/command == "tune"));
    } catch (const CLI::RuntimeError& end) {
        return end.get_exit_code();
    } catch (const CLI::Success& request) {
        return root.exit(request);
    } catch (const CLI::ParseError& error) {
        throw std::invalid_argument(fmt::format("{}; see `fractile {}--help`", error.what(),
                                                root.get_subcommands().empty() ? "" : command + " "));
    }
    if (root.get_subcommands().empty()) {
        fmt::print(stderr, "{}", root.help());
        return kExitUsage;
    }
    return 0;
}

} // namespace
} // namespace fractile::cli

int main(int argc, char** argv)
{
    using namespace fractile;
    driver::Words words(argv + 1, argv + argc);
    if (!words.empty() && words.front() == "-Wfractile=c++") { // as CMake spells it, for clangd's sake
        words.front() = "c++";
    }
    const std::string command = words.empty() ? "" : words.front();
    try {
        const int status = cli::Main(words, command);
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
            throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
        }
        return status;
    } catch (const std::exception& error) {
        // Unlike fmt, a stream does not throw if standard error is full too.
        std::fflush(stdout);
        std::cerr << (command == "tune" ? "[ERROR] " : "fractile: error: ")
                  << (dynamic_cast<const std::bad_alloc*>(&error) != nullptr
                          ? "there is not enough memory; give a smaller input"
                          : error.what())
                  << '\n';
        return fractile::kExitUsage;
    }
}

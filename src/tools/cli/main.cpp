// The `fractile` command: parses the command line and hands it to a subcommand.
#include <algorithm>
#include <cstdio>
#include <exception>

#include <CLI/CLI.hpp>

#include "tools/cli/commands.hpp"

namespace fractile::cli {
namespace {

using Words = std::vector<std::string>;

void Declare(CLI::App& parser, const Parameter& parameter)
{
    const bool isFlag = parameter.name.starts_with('-') && parameter.value.empty();
    CLI::Option* option = isFlag ? parser.add_flag(parameter.name)->disable_flag_override()
                                 : parser.add_option(parameter.name)->type_name(parameter.value);
    option->description(parameter.help)->required(parameter.presence == Presence::Required);
    if (parameter.name.starts_with('-')) {
        option->take_all();
    }
}

void Declare(CLI::App& parser, const Command& command)
{
    std::string footer = command.examples.empty() ? "" : "Examples:";
    for (const std::string& example : command.examples) {
        footer += "\n  " + example;
    }
    parser.footer(footer);
    for (const Parameter& parameter : command.parameters) {
        Declare(parser, parameter);
    }
    for (const Command& subcommand : command.subcommands) {
        Declare(*parser.add_subcommand(subcommand.name, subcommand.summary), subcommand);
    }
    parser.require_subcommand(0, 1);
}

const Command* FindSubcommand(const Command& command, const std::string& name)
{
    const auto found = std::ranges::find(command.subcommands, name, &Command::name);
    return found == command.subcommands.end() ? nullptr : &*found;
}

int Dispatch(const CLI::App& parser, const Command& command, Arguments arguments)
{
    for (const Parameter& parameter : command.parameters) {
        const Words& values = parser.get_option(parameter.name)->results();
        if (!values.empty()) {
            arguments.values[parameter.name] = values;
        }
    }
    if (const auto chosen = parser.get_subcommands(); !chosen.empty()) {
        return Dispatch(*chosen.front(), *FindSubcommand(command, chosen.front()->get_name()), std::move(arguments));
    }
    if (command.run == nullptr) {
        std::fputs(parser.help().c_str(), stderr);
        return kExitUsage;
    }
    return command.run(arguments);
}

Command Root()
{
    Command root = {.name = "fractile",
                    .summary = "Runs, checks, times and tunes Ascend C kernels on a CPU.",
                    .subcommands = AllCommands()};
    for (const Command& command : root.subcommands) {
        if (!command.examples.empty()) {
            root.examples.push_back(command.examples.front());
        }
    }
    return root;
}

int Main(Words words)
{
    const Command root = Root();
    const Command* chosen = words.empty() ? nullptr : FindSubcommand(root, words.front());
    Arguments arguments;
    if (chosen != nullptr && chosen->rest == Rest::All) {
        arguments.rest.assign(words.begin() + 1, words.end());
        return chosen->run(arguments);
    }
    const auto dashes = std::ranges::find(words, "--");
    if (chosen != nullptr && chosen->rest == Rest::AfterDashes && dashes != words.end()) {
        arguments.rest.assign(dashes + 1, words.end());
        words.erase(dashes, words.end());
    }

    CLI::App parser(root.summary, root.name);
    parser.set_version_flag("--version", "fractile " FRACTILE_VERSION);
    Declare(parser, root);
    const std::string help = chosen == nullptr ? "fractile --help" : "fractile " + chosen->name + " --help";
    try {
        parser.parse(Words(words.rbegin(), words.rend()));
    } catch (const CLI::Success& request) {
        return parser.exit(request);
    } catch (const CLI::ParseError& error) {
        throw std::invalid_argument(error.what() + ("; see `" + help + "`"));
    }
    return Dispatch(parser, root, std::move(arguments));
}

} // namespace
} // namespace fractile::cli

int main(int argc, char** argv)
{
    try {
        return fractile::cli::Main({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::fflush(stdout);
        std::fprintf(stderr, "fractile: error: %s\n", error.what());
        return fractile::cli::kExitUsage;
    }
}

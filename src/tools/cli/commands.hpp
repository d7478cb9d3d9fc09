// The subcommands of `fractile`, each in a file of its own, and the kinds of option that they share.
#pragma once

#include <charconv>
#include <memory>
#include <stdexcept>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "device/report/exit_status.hpp"
#include "tools/driver/compiler.hpp"

namespace fractile::cli {

using driver::Words;

// A command ends with a status by throwing CLI::RuntimeError(status). Any other exception is printed, and gives 2.

// `passedOn` are the words for the user's program, or for the compiler.
void AddRun(CLI::App& root, const Words& passedOn);
void AddCompile(CLI::App& root, const Words& passedOn);
void AddModule(CLI::App& root, const Words& passedOn);
void AddLauncher(CLI::App& root, const Words& passedOn);
void AddLayout(CLI::App& root);
void AddTiling(CLI::App& root);
void AddTune(CLI::App& root, const Words& passedOn);

inline std::string Examples(const Words& lines)
{
    return fmt::format("Examples:\n  fractile {}", fmt::join(lines, "\n  fractile "));
}

[[noreturn]] inline void Refuse(std::string_view option, std::string_view got, std::string_view takes)
{
    throw std::invalid_argument(fmt::format("{} got '{}'; it takes {}", option, got, takes));
}

// For a command that was given nothing to do.
[[noreturn]] inline void ExitWithHelp(const CLI::App& command)
{
    fmt::print(stderr, "{}", command.help("fractile"));
    throw CLI::RuntimeError(kExitUsage);
}

// CLI11's own conversion would read 010 as 8.
inline int64_t IntegerFrom(std::string_view option, std::string_view text, int64_t least, int64_t most)
{
    int64_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc{} || end != text.end() || number < least || number > most) {
        Refuse(option, text, fmt::format("a whole number from {} to {}, in decimal", least, most));
    }
    return number;
}

template <class Read>
CLI::Option* AddOption(CLI::App& command, const char* name, const char* value, const char* help, Read read)
{
    return command.add_option_function<std::string>(name, read, help)->type_name(value);
}

template <class Integer>
CLI::Option* AddInteger(CLI::App& command, const char* name, Integer& number, int64_t least, int64_t most,
                        const char* help)
{
    return AddOption(command, name, "N", help, [=, &number](const std::string& text) {
        number = static_cast<Integer>(IntegerFrom(name, text, least, most));
    });
}

// CLI11 would take the next option for a missing name.
inline CLI::Option* AddPath(CLI::App& command, const char* name, const char* kind, std::string& path, const char* help)
{
    return AddOption(command, name, kind, help, [=, &path](const std::string& text) {
        if (text.empty() || text.starts_with("--")) {
            Refuse(name, text, fmt::format("the name of a {}", kind == std::string_view("DIR") ? "folder" : "file"));
        }
        path = text;
    });
}

inline CLI::Option* AddArchitecture(CLI::App& command, uint32_t& architecture,
                                    const char* help = "The architecture (default: 3510)")
{
    return AddOption(command, "--arch", "N", help,
                     [&](const std::string& text) { architecture = driver::ParseArchitecture("--arch", text); });
}

inline CLI::Option* AddOptimisationOption(CLI::App& command, std::string& level)
{
    return command.add_option("-O", level, "The compiler's optimisation level (default: 2)")->type_name("LEVEL");
}

// -I and -D, which become `flags` for the compiler. Returns both.
inline std::array<CLI::Option*, 2> AddPreprocessorOptions(CLI::App& command, Words& flags)
{
    const auto add = [&](const char* name, const char* value, const char* help) {
        const auto append = [name, &flags](const std::string& text) { driver::Append(flags, {name, text}); };
        return command.add_option(name)->description(help)->type_name(value)->take_all()->each(append);
    };
    return {add("-I", "DIR", "Look for headers in this folder too"), add("-D", "NAME[=VALUE]", "Define a macro")};
}

} // namespace fractile::cli

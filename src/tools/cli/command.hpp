// A subcommand of `fractile`, described as plain data so that only main.cpp pays for compiling CLI11.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace fractile::cli {

// An exception that leaves a command is printed as an error, and gives kExitUsage.
inline constexpr int kExitUsage = 2;   // bad usage or input
inline constexpr int kExitFinding = 3; // an error finding, a refused layout or a broken rule

enum class Presence : uint8_t { Optional, Required, Repeated };

struct Parameter {
    std::string name; // "--svg", "-I", or "FILE" for a positional argument
    std::string help;
    std::string value = {}; // what help calls an option's value; an option without one is a flag
    Presence presence = Presence::Optional;
};

// What the user typed, by parameter name.
struct Arguments {
    bool Has(const std::string& name) const { return values.contains(name); }
    std::string Text(const std::string& name, const std::string& fallback = {}) const;
    std::vector<std::string> List(const std::string& name) const;

    // Throws unless the value is a decimal number from `least` to `most`.
    int64_t Integer(const std::string& name, int64_t least, int64_t most, int64_t fallback = 0) const;

    std::map<std::string, std::vector<std::string>> values;
    std::vector<std::string> rest; // see Rest
};

// Which words reach a command unparsed. With All, the command answers --help itself.
enum class Rest : uint8_t { None, AfterDashes, All };

struct Command {
    std::string name;
    std::string summary;
    std::vector<std::string> examples = {}; // whole command lines
    std::vector<Parameter> parameters = {};
    Rest rest = Rest::None;
    int (*run)(const Arguments& arguments) = nullptr; // returns the exit status; null if a subcommand is required
    std::vector<Command> subcommands = {};
};

} // namespace fractile::cli

// Starts other programs. No shell is involved, so arguments stay text.
#pragma once

#include <map>
#include <string>

#include "tools/driver/arguments.hpp"
#include "tools/driver/files.hpp"

namespace fractile::driver {

struct Invocation {
    Words words;                                       // the program, looked up in PATH, and its arguments
    std::map<std::string, std::string> variables = {}; // added to our own environment
    bool captureOutput = false;
    bool captureErrors = false;
};

struct Outcome {
    int status = 0; // 128 + N after signal N, as in a shell
    std::string output;
    std::string errors;
};

// Looks in PATH unless the name has a slash.
std::optional<Path> FindProgram(const std::string& name);

// A file in memory, which unlike a pipe never fills up while we wait.
Descriptor CaptureFile();

// The exit status for what waitpid gives, as in Outcome.
int StatusAsInShell(int ofWait);

// Waits for the program's end. Several threads may call this at once.
Outcome Execute(const Invocation& invocation);

// Makes this process the program, so that signals, exit statuses and debuggers reach it directly.
[[noreturn]] void ReplaceProcess(const Invocation& invocation);

} // namespace fractile::driver

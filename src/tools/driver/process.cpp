// Runs programs with Boost.Process.
#include "tools/driver/process.hpp"

#include <sys/mman.h>
#include <system_error>
#include <unistd.h>

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/posix.hpp>
#include <boost/process/search_path.hpp>

namespace fractile::driver {

std::optional<Path> FindProgram(const std::string& name)
{
    // Boost's own reading of PATH throws if the user's locale is not installed.
    const Words folders = SplitAt(Variable("PATH").empty() ? "/bin:/usr/bin" : Variable("PATH"), ":");
    const Path path = name.find('/') == std::string::npos
                          ? boost::process::search_path(name, {folders.begin(), folders.end()}).string()
                          : name;
    const bool isProgram = access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path);
    return isProgram ? std::optional(path) : std::nullopt;
}

Descriptor CaptureFile() { return {memfd_create("captured", MFD_CLOEXEC), "cannot capture a program's output"}; }

int StatusAsInShell(int ofWait) { return WIFEXITED(ofWait) ? WEXITSTATUS(ofWait) : 128 + WTERMSIG(ofWait); }

Outcome Execute(const Invocation& invocation)
{
    namespace process = boost::process;
    process::environment environment = boost::this_process::environment();
    for (const auto& [name, value] : invocation.variables) {
        environment.set(name, value); // operator[] reads past the end of shorter entries
    }
    const std::string program = FindProgram(invocation.words.front()).value_or(invocation.words.front());
    const Descriptor output = CaptureFile();
    const Descriptor errors = CaptureFile();
    std::error_code error;
    process::child child(
        process::exe = program, process::args = Words(invocation.words.begin() + 1, invocation.words.end()),
        environment, error,
        process::posix::fd.bind(STDOUT_FILENO, invocation.captureOutput ? output.Get() : STDOUT_FILENO),
        process::posix::fd.bind(STDERR_FILENO, invocation.captureErrors ? errors.Get() : STDERR_FILENO));
    if (error) {
        throw std::system_error(error, "cannot run '" + invocation.words.front() + "'");
    }
    child.wait();
    return {StatusAsInShell(child.native_exit_code()), output.ReadAll(), errors.ReadAll()};
}

void ReplaceProcess(const Invocation& invocation)
{
    for (const auto& [name, value] : invocation.variables) {
        setenv(name.c_str(), value.c_str(), 1);
    }
    std::vector<char*> arguments;
    for (const std::string& word : invocation.words) {
        arguments.push_back(const_cast<char*>(word.c_str()));
    }
    arguments.push_back(nullptr);
    execvp(arguments.front(), arguments.data());
    throw std::system_error(errno, std::generic_category(), "cannot run '" + invocation.words.front() + "'");
}

} // namespace fractile::driver

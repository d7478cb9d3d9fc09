// Runs programs with posix_spawn.
#include "tools/driver/process.hpp"

#include <cctype>
#include <optional>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

#include "tools/driver/files.hpp"

namespace fractile::driver {
namespace {

std::vector<char*> Pointers(const Words& words)
{
    std::vector<char*> pointers;
    for (const std::string& word : words) {
        pointers.push_back(const_cast<char*>(word.c_str()));
    }
    pointers.push_back(nullptr);
    return pointers;
}

Words EnvironmentOf(const Invocation& invocation)
{
    Words environment;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string text = *entry;
        if (!invocation.variables.contains(text.substr(0, text.find('=')))) {
            environment.push_back(text);
        }
    }
    for (const auto& [name, value] : invocation.variables) {
        environment.push_back(std::string(name).append("=").append(value));
    }
    return environment;
}

[[noreturn]] void ThrowCannotRun(const Invocation& invocation, int error)
{
    throw std::system_error(error, std::generic_category(), "cannot run '" + invocation.words.front() + "'");
}

// A file in memory, which unlike a pipe never fills up while we wait.
class Capture {
public:
    Capture(posix_spawn_file_actions_t& actions, int stream, bool wanted)
    {
        if (wanted) {
            file_.emplace(memfd_create("captured", MFD_CLOEXEC), "cannot capture a program's output");
            posix_spawn_file_actions_adddup2(&actions, file_->Get(), stream);
        }
    }

    std::string Text() const { return file_ ? file_->ReadAll() : std::string(); }

private:
    std::optional<Descriptor> file_;
};

} // namespace

Outcome Execute(const Invocation& invocation)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const Capture output(actions, STDOUT_FILENO, invocation.captureOutput);
    const Capture errors(actions, STDERR_FILENO, invocation.captureErrors);
    pid_t child = 0;
    const int error = posix_spawnp(&child, invocation.words.front().c_str(), &actions, nullptr,
                                   Pointers(invocation.words).data(), Pointers(EnvironmentOf(invocation)).data());
    posix_spawn_file_actions_destroy(&actions);
    int status = 0;
    if (error != 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) {
        ThrowCannotRun(invocation, error != 0 ? error : errno);
    }
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output.Text(), errors.Text()};
}

void Become(const Invocation& invocation)
{
    execvpe(invocation.words.front().c_str(), Pointers(invocation.words).data(),
            Pointers(EnvironmentOf(invocation)).data());
    ThrowCannotRun(invocation, errno);
}

Words SplitWords(std::string_view text)
{
    Words words;
    bool inWord = false;
    char quote = '\0';
    for (size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (quote == '\0' && std::isspace(static_cast<unsigned char>(c)) != 0) {
            inWord = false;
            continue;
        }
        if (!inWord) {
            words.emplace_back();
            inWord = true;
        }
        if (c == '\\' && quote != '\'' && at + 1 < text.size()) {
            words.back() += text[++at];
        } else if (quote == '\0' ? c == '"' || c == '\'' : c == quote) {
            quote = quote == '\0' ? c : '\0';
        } else {
            words.back() += c;
        }
    }
    return words;
}

void Append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

} // namespace fractile::driver

// The output goes to a file in memory, which unlike a pipe need not be read while the program runs.
#include "device/report/child_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <system_error>

namespace fractile::report {
namespace {

// Returns 0, or the number of the error.
int RunInto(int output, const std::vector<std::string>& words, char* const* environment, StandardError errors)
{
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](const auto& word) { return const_cast<char*>(word.c_str()); });
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    if (errors == StandardError::Included) {
        posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    } else {
        posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    }
    // If this program ignores SIGCHLD, the child must not: it may wait for children of its own.
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    posix_spawnattr_t settings;
    posix_spawnattr_init(&settings);
    posix_spawnattr_setsigdefault(&settings, &signals);
    posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETSIGDEF);
    pid_t child = 0;
    const int error = posix_spawnp(&child, arguments.front(), &files, &settings, arguments.data(), environment);
    posix_spawnattr_destroy(&settings);
    posix_spawn_file_actions_destroy(&files);
    if (error == 0) {
        TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
    }
    return error;
}

} // namespace

std::string OutputOf(const std::vector<std::string>& words, char* const* environment, StandardError errors)
{
    const int file = memfd_create("output", MFD_CLOEXEC);
    if (file < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot run " + words.front());
    }
    const int error = RunInto(file, words, environment, errors);
    std::string output(std::max<off_t>(lseek(file, 0, SEEK_END), 0), '\0');
    output.resize(std::max<ssize_t>(pread(file, output.data(), output.size(), 0), 0));
    close(file);
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), "cannot run " + words.front());
    }
    return output;
}

} // namespace fractile::report

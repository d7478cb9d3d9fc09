// Writes beside the file, and then renames.
#include "device/report/output_file.hpp"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <system_error>

namespace fractile::report {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void Fail(const std::string& path, int error)
{
    throw std::system_error(error, std::generic_category(), "cannot write '" + path + "'");
}

} // namespace

void RequireWritable(const std::string& path)
{
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
        Fail(path, EISDIR);
    }
    const fs::path needed = fs::exists(path, ignored) ? fs::path(path) : fs::path(path).parent_path() / ".";
    if (path.empty() || ::access(needed.c_str(), W_OK) != 0) {
        Fail(path, path.empty() ? ENOENT : errno);
    }
}

void WriteFileAtomically(const std::string& path, std::string_view text)
{
    RequireWritable(path);
    // A device or a pipe, such as /dev/stdout, has nothing to lose and cannot be replaced.
    const bool inPlace = fs::is_other(path);
    const fs::path target = inPlace ? fs::path(path) : fs::weakly_canonical(fs::absolute(path));
    const fs::path draft = inPlace ? target : target.parent_path() / (".fractile-" + std::to_string(getpid()));
    std::ofstream file(draft, std::ios::binary);
    file << text;
    file.close();
    if (inPlace) {
        return file ? void() : Fail(path, errno);
    }
    std::error_code ignored;
    if (file && fs::exists(target)) {
        fs::permissions(draft, fs::status(target).permissions(), ignored);
    }
    if (!file || std::rename(draft.c_str(), target.c_str()) != 0) {
        const int error = errno;
        fs::remove(draft, ignored);
        Fail(path, error);
    }
}

} // namespace fractile::report

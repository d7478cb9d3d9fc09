// Writes beside the file, and then renames.
#include "device/report/output_file.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <system_error>

#include <fmt/format.h>

namespace fractile::report {
namespace {

namespace fs = std::filesystem;

constexpr int kMostLinks = 40;
constexpr std::string_view kSourceEndings[] = {".asc", ".cce", ".cpp", ".cc",  ".cxx", ".c++", ".C",   ".c",
                                               ".h",   ".hpp", ".hh",  ".hxx", ".inc", ".inl", ".ipp", ".tpp"};

[[noreturn]] void Fail(const std::string& path, int error)
{
    throw std::system_error(error, std::generic_category(), "cannot write '" + path + "'");
}

bool IsDescriptor(const fs::path& path) { return path.native().starts_with("/proc/"); }

// Follows links, also to a file that does not exist yet.
fs::path TargetOf(const std::string& path)
{
    std::error_code ignored;
    fs::path target = fs::absolute(path, ignored);
    for (int links = 0; links < kMostLinks; ++links) {
        const fs::path folder = fs::canonical(target.parent_path(), ignored);
        target = folder.empty() ? target : folder / target.filename();
        if (IsDescriptor(target) || !fs::is_symlink(target, ignored)) {
            break;
        }
        target = folder / fs::read_symlink(target, ignored);
    }
    return target;
}

} // namespace

bool IsStream(const std::string& path)
{
    std::error_code ignored;
    return fs::is_other(path, ignored) || IsDescriptor(TargetOf(path));
}

void RequireWritable(const std::string& path)
{
    std::error_code error;
    if (fs::is_directory(path, error) || error == std::errc::too_many_symbolic_link_levels) {
        Fail(path, error ? ELOOP : EISDIR);
    }
    const fs::path target = TargetOf(path);
    const bool exists = fs::exists(target, error);
    if (exists && std::ranges::count(kSourceEndings, target.extension().native()) != 0) {
        throw std::invalid_argument(fmt::format("writing '{}' would replace a source; name another file", path));
    }
    if (path.empty() || (exists && ::access(target.c_str(), W_OK) != 0) ||
        (!IsStream(path) && ::access((target.parent_path() / ".").c_str(), W_OK) != 0)) {
        Fail(path, path.empty() ? ENOENT : errno);
    }
}

void RequireDistinct(const std::string& path, const std::string& other)
{
    std::error_code ignored;
    if (!IsStream(path) && (fs::equivalent(path, other, ignored) || TargetOf(path) == TargetOf(other))) {
        throw std::invalid_argument(
            fmt::format("writing '{}' would replace '{}', which this run needs too; name another file", path, other));
    }
}

void WriteFileAtomically(const std::string& path, std::string_view text)
{
    RequireWritable(path);
    const bool inPlace = IsStream(path);
    const fs::path target = TargetOf(path);
    const fs::path draft = inPlace ? target : target.parent_path() / fmt::format(".fractile-{}", gettid());
    std::ofstream file(draft, inPlace ? std::ios::app : std::ios::trunc);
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

void Print(std::string_view text)
{
    for (ssize_t written = 1; !text.empty() && written > 0; text.remove_prefix(std::max<ssize_t>(written, 0))) {
        written = TEMP_FAILURE_RETRY(write(STDERR_FILENO, text.data(), text.size()));
    }
}

} // namespace fractile::report

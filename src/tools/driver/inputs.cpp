// Tells whether compiling again could give another program, without running the preprocessor.
#include "tools/driver/inputs.hpp"

#include <sstream>
#include <sys/stat.h>
#include <tuple>

#include <fmt/core.h>
#include <xxhash.h>

namespace fractile::driver {
namespace {

constexpr int kDeepestInclude = 6; // folders in one #include

std::set<std::string> IncludeFoldersIn(const Words& flags)
{
    std::set<std::string> folders;
    for (size_t at = 0; at < flags.size(); ++at) {
        for (const std::string_view option : {"-I", "-iquote", "-isystem", "-idirafter"}) {
            if (flags[at] == option && at + 1 < flags.size()) {
                folders.insert(flags[at + 1]);
            } else if (flags[at].starts_with(option)) {
                folders.insert(flags[at].substr(option.size()));
            }
        }
    }
    for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
        std::istringstream list(Variable(variable));
        for (std::string folder; std::getline(list, folder, ':');) {
            folders.insert(folder.empty() ? "." : folder);
        }
    }
    return folders;
}

// The headers that __has_include asks for. They matter even if they are absent.
Words ProbedHeaders(std::string_view text)
{
    Words headers;
    for (size_t at = 0; (at = text.find("__has_include", at)) != std::string_view::npos;) {
        at = text.find_first_of("\"<", at);
        if (at != std::string_view::npos) {
            headers.emplace_back(text.substr(at + 1, text.find_first_of("\">\n", at + 1) - at - 1));
        }
    }
    return headers;
}

} // namespace

std::string DigestOf(std::string_view text) { return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size())); }

Inputs::Inputs(const std::vector<InputFile>& files, const Words& flags) : folders_(IncludeFoldersIn(flags))
{
    for (const InputFile& file : files) {
        files_.insert(file.path);
        AddNames(file.path);
        if (!file.isSystem) {
            folders_.insert(Path(file.path).has_parent_path() ? Path(file.path).parent_path() : ".");
            for (const std::string& header : ProbedHeaders(ReadIfPresent(file.path).value_or(""))) {
                AddNames(header);
            }
        }
    }
}

void Inputs::AddNames(const Path& path)
{
    for (const Path& part : path.relative_path()) {
        names_.insert(part);
    }
}

// Each entry is a letter for its list, the text and a zero byte.
Inputs::Inputs(std::string_view saved)
{
    std::istringstream entries{std::string(saved)};
    for (std::string entry; std::getline(entries, entry, '\0') && !entry.empty();) {
        (entry[0] == 'f' ? files_ : entry[0] == 'd' ? folders_ : names_).insert(entry.substr(1));
    }
}

std::string Inputs::Save() const
{
    std::string saved;
    for (const auto& [letter, list] : {std::pair('f', &files_), std::pair('d', &folders_), std::pair('n', &names_)}) {
        for (const std::string& entry : *list) {
            saved += letter + entry + '\0';
        }
    }
    return saved;
}

// Other names are ignored, so that a program may write its results beside its source.
void Inputs::ListCandidates(std::string& state, const Path& folder, int depth) const
{
    std::set<Path> candidates;
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
        if (names_.contains(entry.path().filename())) {
            candidates.insert(entry.path());
        }
    }
    for (const Path& candidate : candidates) {
        if (!std::filesystem::is_directory(candidate, unreadable)) {
            state += candidate.string() + '\0';
        } else if (depth < kDeepestInclude) {
            ListCandidates(state, candidate, depth + 1);
        }
    }
}

std::string Inputs::Fingerprint() const
{
    std::string state = Save();
    for (const std::string& file : files_) {
        const std::optional<std::string> text = ReadIfPresent(file);
        state += text ? DigestOf(*text) : "absent";
    }
    for (const std::string& folder : folders_) {
        ListCandidates(state, folder, 0);
    }
    return DigestOf(state);
}

bool Inputs::ChangedAfter(const timespec& moment) const
{
    for (const std::string& file : files_) {
        struct stat status = {};
        if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode) ||
            std::tie(status.st_ctim.tv_sec, status.st_ctim.tv_nsec) > std::tie(moment.tv_sec, moment.tv_nsec)) {
            return true;
        }
    }
    return false;
}

} // namespace fractile::driver

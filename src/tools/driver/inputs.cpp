// Tells whether compiling again could give another program, without running the preprocessor.
#include "tools/driver/inputs.hpp"

#include <algorithm>
#include <fcntl.h>
#include <regex>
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
        for (const std::string& folder : SplitAt(Variable(variable), ":")) {
            folders.insert(folder.empty() ? "." : folder);
        }
    }
    return folders;
}

} // namespace

std::string DigestOf(std::string_view text) { return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size())); }

std::string DigestOfFile(const Path& file)
{
    std::error_code error;
    const int number = std::filesystem::is_regular_file(file, error) ? open(file.c_str(), O_RDONLY | O_CLOEXEC) : -1;
    if (number < 0) {
        return "absent";
    }
    std::string digests;
    Descriptor(number, {}).ForEachBlock([&](std::string_view block) { digests += DigestOf(block); });
    return DigestOf(digests);
}

Inputs::Inputs(const std::vector<InputFile>& files, const Words& flags) : folders_(IncludeFoldersIn(flags))
{
    const std::set<std::string> named = folders_;
    for (const InputFile& file : files) {
        files_.insert(file.path);
        AddNames(file.path);
        if (!file.isSystem || std::ranges::any_of(named, [&](auto& folder) { return file.path.starts_with(folder); })) {
            folders_.insert(Path(file.path).has_parent_path() ? Path(file.path).parent_path() : ".");
            AddHasIncludes(ReadIfPresent(file.path).value_or(""));
        }
    }
    std::ranges::for_each(flags, [&](const std::string& flag) { AddHasIncludes(flag); });
}

// The headers that __has_include asks for matter even if they are absent.
void Inputs::AddHasIncludes(std::string_view text)
{
    static const std::regex kHasInclude(R"(__has_include(?:_next)?\s*\(\s*[<"]([^">\n]*)[>"])");
    static const std::regex kTestForTheOperator(R"((defined|ifdef|ifndef)[ \t(]*$)");
    constexpr size_t kContext = 256;
    for (size_t at = 0; (at = text.find("__has_include", at)) != std::string_view::npos; ++at) {
        const std::string before(text.substr(at - std::min(at, kContext), std::min(at, kContext)));
        const std::string after(text.substr(at, kContext));
        if (std::smatch match; std::regex_search(after, match, kHasInclude, std::regex_constants::match_continuous)) {
            const Path header = match.str(1);
            AddNames(header);
            areComplete_ &= header.is_relative() && std::ranges::count(header, "..") == 0 &&
                            std::distance(header.begin(), header.end()) <= kDeepestInclude;
        } else {
            areComplete_ &= std::regex_search(before, kTestForTheOperator);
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

// Adds to `state` the files under `folder` that some #include could find. Other names are ignored, so that a program
// may write its results beside its source.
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
        state += DigestOfFile(file);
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

// Finds, adds and removes cached programs. A folder in use holds a shared lock, and removal needs an exclusive one.
#include "tools/driver/cache.hpp"

#include <algorithm>
#include <charconv>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace fractile::driver {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t kDefaultLimitMiB = 512;

// Long enough for a new scratch folder to have been locked.
constexpr auto kScratchGrace = std::chrono::minutes(1);

Path ChooseFolder()
{
    if (const Path chosen = Variable("FRACTILE_CACHE_DIR"); !chosen.empty()) {
        return fs::absolute(chosen) / "programs";
    }
    if (const Path caches = Variable("XDG_CACHE_HOME"); caches.is_absolute()) {
        return caches / "fractile/programs";
    }
    if (const Path home = Variable("HOME"); home.is_absolute()) {
        return home / ".cache/fractile/programs";
    }
    return fs::temp_directory_path() / ("fractile-programs-" + std::to_string(geteuid()));
}

uintmax_t ChooseLimit()
{
    const std::string text = Variable("FRACTILE_CACHE_MIB");
    uint32_t mebibytes = kDefaultLimitMiB;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), mebibytes);
    if (!text.empty() && (error != std::errc{} || end != text.data() + text.size())) {
        throw std::invalid_argument("FRACTILE_CACHE_MIB is '" + text + "'; it takes a whole number of MiB");
    }
    return uintmax_t{mebibytes} << 20;
}

// Empty if the folder has gone, or if LOCK_NB is given and it is in use.
std::optional<Descriptor> Lock(const Path& folder, int kind)
{
    const int number = open(folder.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (number < 0) {
        return {};
    }
    Descriptor lock(number, {});
    if (flock(number, kind) != 0 && errno == EWOULDBLOCK) {
        return {};
    }
    return lock;
}

bool RemoveIfUnused(const Path& entry)
{
    const std::optional<Descriptor> lock = Lock(entry, LOCK_EX | LOCK_NB);
    std::error_code error;
    return lock && fs::remove_all(entry, error) > 0 && !error;
}

// Other runs may be removing it meanwhile.
uintmax_t BytesIn(const Path& entry)
{
    std::error_code error;
    const auto sizeOf = [&](const Path& file) {
        const uintmax_t size = fs::file_size(file, error);
        return error ? 0 : size;
    };
    uintmax_t bytes = sizeOf(entry);
    for (fs::recursive_directory_iterator file(entry, error); file != fs::end(file); file.increment(error)) {
        bytes += sizeOf(file->path());
    }
    return bytes;
}

Path DigestFileOf(Path program) { return program += ".digest"; }

std::string DigestOfProgram(const Path& program)
{
    return DigestOfFile(program) + (access(program.c_str(), X_OK) == 0 ? "x" : "");
}

// Whether the cache made this name: a scratch folder's, or one that starts with a key.
bool IsCachesOwn(const std::string& name)
{
    return name.starts_with(ScratchFolder::kPrefix) ||
           name.find_first_not_of("0123456789abcdef") == DigestOf({}).size();
}

} // namespace

Cache::Cache() : folder_(ChooseFolder()), limit_(ChooseLimit())
{
    const std::string advice = "; choose another folder with FRACTILE_CACHE_DIR";
    std::error_code error;
    fs::create_directories(folder_.parent_path(), error);
    struct stat status = {};
    if ((mkdir(folder_.c_str(), S_IRWXU) != 0 && errno != EEXIST) || lstat(folder_.c_str(), &status) != 0) {
        error = error ? error : std::error_code(errno, std::generic_category());
        throw std::runtime_error("cannot make the cache '" + folder_.string() + "': " + error.message() + advice);
    }
    // Whoever can write here chooses what we run.
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
        throw std::runtime_error("the cache '" + folder_.string() + "' is not a folder that only you can write" +
                                 advice);
    }
}

std::optional<Program> Cache::Open(const Path& entry, const Path& name, const Inputs& inputs)
{
    std::optional<Descriptor> lock = Lock(entry, LOCK_SH);
    if (!lock || ReadIfPresent(DigestFileOf(entry / name)) != DigestOfProgram(entry / name)) {
        return {};
    }
    utimensat(AT_FDCWD, entry.c_str(), nullptr, 0);
    return Program{entry / name, std::move(*lock), inputs.Files()};
}

std::optional<Program> Cache::Find(const std::string& key, const Path& name) const
{
    const Path list = folder_ / (key + ".inputs");
    const Inputs inputs(ReadIfPresent(list).value_or(""));
    utimensat(AT_FDCWD, list.c_str(), nullptr, 0);
    return Open(folder_ / (key + "-" + inputs.Fingerprint()), name, inputs);
}

Program Cache::GetOrBuild(const std::string& key, const Path& name,
                          const std::function<Inputs(const Path& program)>& build) const
{
    if (std::optional<Program> found = Find(key, name)) {
        return std::move(*found);
    }
    Trim();
    Program program = Add(key, name, build);
    Trim();
    return program;
}

Program Cache::GetOrMake(const std::string& key, const Path& name,
                         const std::function<void(const Path& file)>& make) const
{
    if (std::optional<Program> found = Find(key, name)) {
        return std::move(*found);
    }
    return Add(key, name, [&](const Path& file) {
        make(file);
        return Inputs("");
    });
}

Program Cache::Add(const std::string& key, const Path& name, const std::function<Inputs(const Path&)>& build) const
{
    ScratchFolder scratch(folder_);
    Descriptor lock = Lock(scratch.Get(), LOCK_SH).value();
    struct stat start = {};
    fstat(lock.Get(), &start);

    const Inputs inputs = build(scratch.Get() / name);
    const Path entry = folder_ / (key + "-" + inputs.Fingerprint());

    // If a file was saved during the build, the fingerprint may not be of what the compiler read.
    std::error_code error;
    if (inputs.AreComplete() && !inputs.ChangedAfter(start.st_ctim)) {
        const Path list = scratch.Get() / (key + ".inputs");
        WriteFile(list, inputs.Save());
        WriteFile(DigestFileOf(scratch.Get() / name), DigestOfProgram(scratch.Get() / name));
        if (fs::is_directory(folder_ / list.filename())) {
            fs::remove_all(folder_ / list.filename(), error);
        }
        fs::rename(list, folder_ / list.filename(), error);
        if (std::optional<Program> rival = Open(entry, name, inputs)) {
            return std::move(*rival);
        }
        RemoveIfUnused(entry);
        fs::rename(scratch.Get(), entry, error);
        if (!error) {
            return {entry / name, std::move(lock), inputs.Files()};
        }
    }
    scratch.Keep();
    return {scratch.Get() / name, std::move(lock), inputs.Files()};
}

// Removes abandoned scratch folders, then whatever was used longest ago.
void Cache::Trim() const
{
    std::vector<std::tuple<fs::file_time_type, Path, uintmax_t>> entries;
    uintmax_t total = 0;
    for (const auto& entry : fs::directory_iterator(folder_)) {
        const std::string name = entry.path().filename();
        std::error_code gone;
        const fs::file_time_type used = entry.last_write_time(gone);
        if (gone || !IsCachesOwn(name)) {
            continue;
        }
        if (!name.starts_with(ScratchFolder::kPrefix)) {
            entries.emplace_back(used, entry.path(), BytesIn(entry.path()));
            total += std::get<uintmax_t>(entries.back());
        } else if (used + kScratchGrace < fs::file_time_type::clock::now()) {
            RemoveIfUnused(entry.path());
        }
    }
    std::ranges::sort(entries);
    for (const auto& [used, path, bytes] : entries) {
        if (total > limit_ && RemoveIfUnused(path)) {
            total -= bytes;
        }
    }
}

} // namespace fractile::driver

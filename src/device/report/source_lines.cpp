// Turns return addresses into the user's files and lines.
#include <backtrace.h>
#include <gnu/libc-version.h>
#include <link.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <string_view>

#include "device/report/addr2line.hpp"
#include "device/report/site.hpp"
#include "device/report/source_paths.hpp"

namespace fractile::report {
namespace {

struct LoadedObject {
    const void* identity = nullptr;
    const char* path = ""; // empty for the program itself
    uintptr_t base = 0;
};

// The one that holds the address, if any. dladdr would search all its symbols too.
LoadedObject ObjectOf(uintptr_t address)
{
    struct Search {
        uintptr_t address;
        LoadedObject found;
    } search{address, {}};
    const auto look = [](dl_phdr_info* object, size_t /*size*/, void* data) {
        auto& [wanted, found] = *static_cast<Search*>(data);
        for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
            if (segment.p_type == PT_LOAD && wanted - object->dlpi_addr - segment.p_vaddr < segment.p_memsz) {
                found = {object->dlpi_phdr, object->dlpi_name, object->dlpi_addr};
                return 1;
            }
        }
        return 0;
    };
    dl_iterate_phdr(look, &search);
    return search.found;
}

bool IsLibraryHeader(std::string_view file)
{
    return file.find("include/fractile/") != file.npos || file.find("/include/c++/") != file.npos ||
           file.find("/libstdc++-v3/") != file.npos || file.find("include/range/v3/") != file.npos;
}

bool IsSameLine(const SourceLine& first, const SourceLine& second)
{
    return first.line == second.line && first.file == second.file;
}

int CollectLine(void* lines, uintptr_t /*address*/, const char* file, int line, const char* /*function*/)
{
    if (file != nullptr && line != 0) {
        static_cast<std::vector<SourceLine>*>(lines)->push_back({file, line});
    }
    return 0;
}

// Code without line tables simply yields no line.
void IgnoreError(void* /*data*/, const char* /*message*/, int /*number*/) {}

// A line for each function that is inlined at the address, innermost first.
std::vector<SourceLine> LinesAt(const LoadedObject& object, uintptr_t address, bool isOutermost)
{
    // A state knows only the objects that were loaded when it was made, and kernels may be loaded at any time.
    static auto& states = *new std::map<const void*, backtrace_state*>;
    backtrace_state*& state = states[object.identity];
    if (state == nullptr) {
        state = backtrace_create_state(nullptr, 0, IgnoreError, nullptr);
    }
    std::vector<SourceLine> lines;
    backtrace_pcinfo(state, address, CollectLine, IgnoreError, &lines);
    // Where two files share an inline function, libbacktrace may lose the code behind it. The outermost frame, _start,
    // is not worth asking about.
    return lines.empty() && !isOutermost ? AskAddr2line(object.path, address - object.base) : lines;
}

} // namespace

std::vector<SourceLine> SourceLinesOf(const Site* site)
{
    site = site == SiteOfLaunch() ? UnwindSite() : site;

    static std::mutex mutex;
    const std::lock_guard lock(mutex);

    std::vector<SourceLine> lines;
    if (site == nullptr) {
        return lines;
    }
    const void* ownObject = ObjectOf(reinterpret_cast<uintptr_t>(&IgnoreError)).identity;
    const void* cLibrary = ObjectOf(reinterpret_cast<uintptr_t>(gnu_get_libc_version())).identity;
    const void* usersObject = nullptr;
    bool pastOwnFrame = false; // a sanitizer's hook into the unwinder comes before ours
    for (const uintptr_t address : *site) {
        const LoadedObject loaded = ObjectOf(address);
        const void* object = loaded.identity;
        pastOwnFrame = pastOwnFrame || object == ownObject;
        if (!pastOwnFrame || object == nullptr || object == ownObject || object == cLibrary ||
            (!lines.empty() && object != usersObject)) {
            continue;
        }
        usersObject = object;
        // A return address belongs to the instruction after the call, which may be on a later line.
        for (const SourceLine& found : LinesAt(loaded, address - 1, address == site->back())) {
            if (!IsLibraryHeader(found.file)) {
                lines.push_back({NameOfSource(found.file.c_str(), address - 1), found.line});
            }
        }
    }
    // A macro, or a lambda that is called where it stands, puts several frames on one line.
    lines.erase(std::unique(lines.begin(), lines.end(), IsSameLine), lines.end());
    return lines;
}

bool AreOneLine(const Site* first, const Site* second)
{
    const std::vector<SourceLine> lines = SourceLinesOf(first);
    return !lines.empty() && std::ranges::equal(lines, SourceLinesOf(second), IsSameLine);
}

} // namespace fractile::report

#include "device/report/addr2line.hpp"

#include <unistd.h>

#include <charconv>
#include <map>
#include <sstream>
#include <system_error>

#include <fmt/format.h>

#include "device/report/child_process.hpp"

namespace fractile::report {
namespace {

std::string RunAddr2line(const std::string& path, uintptr_t offset)
try {
    char* const noVariables[] = {nullptr}; // such as LD_PRELOAD
    return OutputOf({"addr2line", "--inlines", "--exe=" + path, fmt::format("{:#x}", offset)}, noVariables,
                    StandardError::Discarded);
} catch (const std::system_error&) {
    return {};
}

} // namespace

std::vector<SourceLine> AskAddr2line(const std::string& object, uintptr_t offset)
{
    static auto& answers = *new std::map<std::pair<std::string, uintptr_t>, std::vector<SourceLine>>;
    const auto [answer, isNew] = answers.try_emplace({object, offset});
    if (!isNew) {
        return answer->second;
    }
    const std::string path = object.empty() ? fmt::format("/proc/{}/exe", getpid()) : object;
    std::istringstream output(RunAddr2line(path, offset));
    for (std::string text; std::getline(output, text);) {
        const size_t colon = text.rfind(':');
        int line = 0; // stays so for the "??:?" of code without lines
        std::from_chars(text.data() + (colon + 1), text.data() + text.size(), line);
        if (line != 0) {
            answer->second.push_back({text.substr(0, colon), line});
        }
    }
    return answer->second;
}

} // namespace fractile::report

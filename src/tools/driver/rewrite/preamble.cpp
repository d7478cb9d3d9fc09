// A precompiled header must end between declarations, outside all braces.
#include "tools/driver/rewrite/preamble.hpp"

#include <charconv>

#include <fmt/format.h>

namespace fractile::driver {
namespace {

// g++ does not save the effect of other pragmas, such as that of `pack`.
bool SurvivesPrecompiling(std::string_view pragma)
{
    constexpr std::string_view kKinds[] = {"diagnostic", "visibility", "redefine_extname", "unroll", "clang loop"};
    return std::ranges::any_of(kKinds, [&](std::string_view kind) { return pragma.find(kind) != pragma.npos; });
}

// The first token after the preamble, or 0 if there is none.
TokenIndex PreambleEnd(const Tokens& tokens)
{
    const auto pragma = std::ranges::find_if_not(tokens.Pragmas(), SurvivesPrecompiling);
    const char* limit = pragma == tokens.Pragmas().end() ? tokens.Text().end() : pragma->data();
    const auto isLibrary = [&](TokenIndex at) { return tokens.IsOurs(at) || tokens.FileOf(at).isSystem; };
    TokenIndex end = 0;
    for (TokenIndex index = 1; index < tokens.Size() && tokens[index].text.data() < limit; ++index) {
        if (isLibrary(index)) {
            continue;
        }
        // g++ marks the expansion of a system header's macro as part of a system header.
        if (isLibrary(index - 1) && tokens[index - 1].IsOneOf({";", "}"}) && tokens[index].parent == kNoToken &&
            tokens.FileOf(index - 1).path != tokens.FileOf(index).path) {
            end = index;
        }
        if (tokens[index].IsOneOf({"__global__", "__aicore__", "main"})) {
            break;
        }
    }
    return end;
}

// The rest may start inside headers, and a compiler refuses to leave one that it has not entered. So this puts markers
// that enter them first. A line marker is `# LINE "FILE" FLAGS`: flag 1 enters the file, and flag 2 returns to it.
std::string AsUnit(std::string_view preamble, std::string_view rest)
{
    std::string entries;
    std::string_view inner = rest.substr(rest.find('"'));
    inner = inner.substr(0, inner.rfind('"', inner.find('\n')) + 1);
    int depth = 0;
    for (size_t at = 0; (at = rest.find("\n# ", at)) != rest.npos;) {
        at += 3;
        const std::string_view marker = rest.substr(at, rest.find('\n', at) - at);
        const size_t flags = marker.rfind('"') + 1;
        depth += marker.substr(flags).starts_with(" 1") ? 1 : marker.substr(flags).starts_with(" 2") ? -1 : 0;
        if (depth < 0) {
            int line = 1;
            std::from_chars(marker.begin(), marker.end(), line);
            const std::string_view outer = marker.substr(marker.find('"'), flags - marker.find('"'));
            entries.insert(0, fmt::format("# {} {}\n# 1 {} 1\n", line - 1, outer, inner));
            inner = outer;
            depth = 0;
        }
    }
    // The first line names the unit.
    return fmt::format("{}\n{}{}", preamble.substr(0, preamble.find('\n')), entries, rest);
}

} // namespace

PartedText PartAtPreamble(const Editor& editor, const Tokens& tokens)
{
    const TokenIndex end = PreambleEnd(tokens);
    if (end == 0) {
        return {"", editor.Result()};
    }
    const auto [preamble, rest] = editor.ResultAround(end);
    return {preamble + '\n', AsUnit(preamble, rest)};
}

} // namespace fractile::driver

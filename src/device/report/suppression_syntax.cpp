// Parses lists of kinds, the comments that hold them, and the lines of a suppression file.
#include "device/report/suppression_syntax.hpp"

#include <strings.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <system_error>

#include <fmt/format.h>

#include "device/report/kinds.hpp"

namespace fractile::report {
namespace {

constexpr std::string_view kBlanks = " \t\f\v";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr const char* kFormOfRule = "write KINDS FILE or KINDS FILE:LINE, as in 'race,flag kernel.asc:48'";

template <class... Arguments>
[[noreturn]] void Malformed(fmt::format_string<const Arguments&...> form, const Arguments&... arguments)
{
    throw std::invalid_argument(fmt::format(form, arguments...));
}

// Both take what they read off the front of `text`.
std::string_view TakeUntil(std::string_view& text, std::string_view ends)
{
    const std::string_view taken = text.substr(0, text.find_first_of(ends));
    text.remove_prefix(taken.size());
    return taken;
}

bool TakeBlanksAnd(std::string_view& text, std::string_view expected = "")
{
    text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
    const bool isThere = text.starts_with(expected);
    text.remove_prefix(isThere ? expected.size() : 0);
    return isThere;
}

KindSet KindsNamed(const std::string& word)
{
    KindSet kinds;
    std::string accepted;
    for (size_t index = 0; index < AllKinds().size(); ++index) {
        const KindFacts& facts = AllKinds()[index];
        const bool isNamed = strcasecmp(word.c_str(), facts.name) == 0;
        if (isNamed && facts.cutsRunShort) {
            Malformed("'{}' cannot be suppressed, since it says that a run was cut short", word);
        }
        if (!facts.cutsRunShort) {
            accepted += fmt::format("{}, ", facts.name);
            if (isNamed || word == "*") {
                kinds.insert(static_cast<FindingKind>(index));
            }
        }
    }
    if (kinds.empty()) {
        Malformed("'{}' is no kind of finding; write {}or * for all of these", word, accepted);
    }
    return kinds;
}

KindSet TakeKinds(std::string_view& text)
{
    KindSet kinds;
    do {
        TakeBlanksAnd(text);
        kinds.merge(KindsNamed(std::string(TakeUntil(text, " \t,):"))));
    } while (TakeBlanksAnd(text, ","));
    return kinds;
}

std::string CommentsOn(std::string_view line)
{
    std::string comments;
    char quote = 0;
    for (size_t at = 0; at < line.size(); ++at) {
        const std::string_view rest = line.substr(at);
        const bool separatesDigits = at != 0 && std::isxdigit(static_cast<unsigned char>(line[at - 1])) != 0;
        if (quote != 0) {
            quote = rest.front() == quote ? '\0' : quote;
            at += rest.front() == '\\' ? 1 : 0;
        } else if (rest.starts_with("//") || rest.starts_with("/*")) {
            const std::string_view comment = rest.substr(0, rest[1] == '*' ? rest.find("*/", 2) : rest.npos);
            comments += comment;
            at += comment.size() + 1;
        } else if (rest.front() == '"' || (rest.front() == '\'' && !separatesDigits)) {
            quote = rest.front();
        }
    }
    return comments;
}

// A relative name matches the end of a path, so that a rule holds in whichever folder the program runs.
std::string PatternFor(std::string name, const std::filesystem::path& folder)
{
    std::ranges::replace(name, '\\', '/');
    name = (name.starts_with("../") ? folder / name : std::filesystem::path(name)).lexically_normal();
    std::string pattern = name.starts_with('/') ? "" : "*/";
    for (const char letter : name) {
        pattern += letter == '[' ? std::string("\\[") : std::string(1, letter);
    }
    return name.ends_with('/') ? pattern + '*' : pattern;
}

SuppressionRule ParseRule(std::string_view text, const std::filesystem::path& folder)
{
    SuppressionRule rule = {TakeKinds(text), ""};
    const bool isQuoted = TakeBlanksAnd(text, "\"");
    const std::string_view name = TakeUntil(text, isQuoted ? "\"" : " \t:");
    if (name.empty() || (isQuoted ? !TakeBlanksAnd(text, "\"") : name.starts_with('#'))) {
        Malformed("{}; {}", isQuoted ? "quotes must stand round a file's name" : "no file follows the kinds",
                  kFormOfRule);
    }
    if (isQuoted && name.find(':') != name.npos) {
        Malformed("the line stands inside the quotes of \"{}\"; write \"FILE\":LINE", name);
    }
    if (TakeBlanksAnd(text, ":")) {
        TakeBlanksAnd(text);
        const std::string_view number = TakeUntil(text, " \t:#");
        const auto [end, error] = std::from_chars(number.begin(), number.end(), rule.line);
        if (error != std::errc{} || end != number.end() || rule.line < 1) {
            Malformed("'{}' is no line number; {}", number, kFormOfRule);
        }
        TakeBlanksAnd(text, ":"); // as a finding prints it
    }
    if (!TakeBlanksAnd(text, "#") && !text.empty()) {
        Malformed("'{}' follows the file '{}'; {}, with quotes round a name that has spaces, and # before a comment",
                  text, name, kFormOfRule);
    }
    rule.pattern = PatternFor(std::string(name), folder);
    return rule;
}

} // namespace

KindSet KindsIgnoredOn(std::string_view sourceLine)
{
    const std::string comments = CommentsOn(sourceLine);
    KindSet kinds;
    for (std::string_view rest = comments; rest.find(kIgnoreWord) != rest.npos;) {
        rest.remove_prefix(rest.find(kIgnoreWord) + kIgnoreWord.size());
        const bool opens = TakeBlanksAnd(rest, "(");
        kinds.merge(opens ? TakeKinds(rest) : KindSet{});
        if (!opens || !TakeBlanksAnd(rest, ")")) {
            Malformed("its kinds go in parentheses, with commas between them, as in {}(race, flag)", kIgnoreWord);
        }
    }
    return kinds;
}

std::vector<SuppressionRule> ReadSuppressionFile(const std::string& path)
{
    std::ifstream file(path, std::ios::binary);
    std::string whole;
    for (char letter = 0; file.get(letter);) {
        if (letter == '\0') {
            Malformed("the suppression file '{}' has zero bytes, as UTF-16 does; save it as UTF-8", path);
        }
        whole += letter;
    }
    if (!file.eof()) {
        throw std::system_error(errno, std::generic_category(), "cannot read the suppression file '" + path + "'");
    }
    const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
    std::vector<SuppressionRule> rules;
    std::string_view text = whole;
    for (int number = 1; !text.empty(); ++number) {
        TakeBlanksAnd(text, kByteOrderMark); // on any line, since files are joined
        std::string_view line = TakeUntil(text, "\r\n");
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
        try {
            if (!TakeBlanksAnd(line, "#") && !line.empty()) {
                rules.push_back(ParseRule(line, folder));
            }
        } catch (const std::invalid_argument& error) {
            Malformed("{}:{}: {}", path, number, error.what());
        }
    }
    return rules;
}

} // namespace fractile::report

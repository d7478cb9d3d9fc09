// Reads tiling cases, and refuses whatever it does not understand.
#include <cstring>
#include <fstream>
#include <iostream>
#include <limits>
#include <map>
#include <sstream>

#include <fmt/format.h>

#include "tools/tiling/case_file.hpp"
#include "tools/tiling/case_words.hpp"

namespace fractile {
namespace {

constexpr int kDeepestJson = 8;
constexpr size_t kMostValuesOfCase = 1024;
constexpr size_t kLongestQuote = 60;
constexpr const char* kSpaces = " \t\r\n";

// The keys that lead from a case to one of its values.
using KeyPath = std::vector<std::string>;

std::string Excerpt(const Json& value)
{
    const std::string text = Dump(value);
    return text.size() > kLongestQuote ? text.substr(0, kLongestQuote) + "..." : text;
}

class CaseReader {
public:
    CaseReader(std::string_view text, std::string fileName, uint32_t architecture)
        : text_(text), stream_(std::string(text)), fileName_(std::move(fileName)), architecture_(architecture)
    {
    }

    std::vector<NamedCase> ReadAll()
    try {
        while ((stream_ >> std::ws).peek() != EOF) {
            std::streampos end = 0;
            std::ignore = Json::parse(stream_, [&](int depth, Json::parse_event_t event, Json& value) {
                const bool keep = OnParserEvent(depth, event, value);
                // The parser wants one value and then the end of the file, so it is shown that end.
                if (depth == 0 && (event == Event::object_end || event == Event::array_end)) {
                    end = stream_.tellg();
                    stream_.seekg(0, std::ios::end);
                }
                return keep;
            });
            stream_.seekg(end);
        }
        return std::move(cases_);
    } catch (const Json::exception& error) {
        const std::string near = path_.empty() ? "" : " near the key " + Excerpt(path_.back());
        Fail(Line(), fmt::format("not JSON{}: {}", near, CauseOf(error)));
    }

private:
    using Event = Json::parse_event_t;

    [[noreturn]] void Fail(size_t line, const std::string& text) const
    {
        throw std::runtime_error(fmt::format("{}:{}: {}", fileName_, line, text));
    }

    // What the parser has read, up to the last character that is not a space.
    std::string_view Parsed() const
    {
        const std::string_view read = text_.substr(0, stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
        return read.substr(0, read.find_last_not_of(kSpaces) + 1);
    }

    size_t Line()
    {
        const std::string_view parsed = Parsed();
        return line_ += std::ranges::count(parsed.substr(std::exchange(counted_, parsed.size())), '\n');
    }

    // The parser's complaint, reworded for the mistakes that people make most: comments, bare words, trailing commas.
    std::string CauseOf(const Json::exception& error) const
    {
        const std::string_view parsed = Parsed();
        const char last = parsed.empty() ? ' ' : parsed.back();
        const size_t before = parsed.substr(0, parsed.size() - 1).find_last_not_of(kSpaces);
        std::string_view text = error.what();
        if (text.find("invalid literal") != text.npos && last >= ' ' && last <= '~') {
            const size_t start = parsed.find_last_of(" \t\r\n:,[{}", parsed.size() - 2) + 1;
            const std::string_view word = text_.substr(start, text_.find_first_of(" \t\r\n:,]}", start) - start);
            if (last == '/' || last == '#') {
                return "a comment starts here, and JSON has none; remove it";
            }
            if (last == '`') {
                return "this is a Markdown fence; remove it";
            }
            return fmt::format("{} is no value; JSON has numbers, true, false, and text in double quotes",
                               Excerpt(word));
        }
        if ((last == '}' || last == ']') && before != parsed.npos && parsed[before] == ',') {
            return fmt::format("there is a trailing comma before '{}'; remove it", last);
        }
        // The parser's own line and column count from the start of the value, and its token may be the rest of the
        // file.
        text.remove_prefix(text.find(" - ") != text.npos ? text.find(" - ") + 3 : text.find("] ") + 2);
        return fmt::format("{}{}", text.substr(0, std::min<size_t>(text.find("; last read"), 200)),
                           last == '\0' || static_cast<uint8_t>(last) > '~'
                               ? "; use plain quotes and spaces, and save the file as UTF-8, not UTF-16 or a code page"
                               : "");
    }

    // Follows the parser, so that each key has a line. Returns whether the parser should keep the value.
    bool OnParserEvent(int depth, Event event, const Json& value)
    {
        if (depth == 0 && event != Event::object_end) {
            caseDepth_ = event == Event::object_start ? 0 : 1;
            if (event == Event::array_start || event == Event::array_end) {
                return true;
            }
        }
        if (depth <= caseDepth_ && event == Event::object_start) {
            lines_ = {{{}, Line()}};
            values_ = 0;
        } else if (depth <= caseDepth_ && event == Event::object_end) {
            path_.clear();
            cases_.push_back(ReadCase(value));
            return false;
        } else if (depth <= caseDepth_) {
            Fail(Line(), R"(expected an object, as in {"a": "fp16", ...}, or an array of objects)");
        } else if (event == Event::key) {
            path_.resize(depth - caseDepth_);
            path_.back() = value.get<std::string>();
            if (const auto [first, isNew] = lines_.emplace(path_, Line()); !isNew) {
                Fail(Line(),
                     fmt::format("the key {} is repeated; it is also on line {}", Excerpt(value), first->second));
            }
        } else if (depth >= kDeepestJson && event != Event::value) {
            Fail(Line(), fmt::format("values are nested more than {} deep", kDeepestJson));
        } else if (++values_ > kMostValuesOfCase) {
            Fail(Line(), fmt::format("a case has more than {} values", kMostValuesOfCase));
        }
        return true;
    }

    // `value` is the one at path_.
    void Require(bool holds, const Json& value, const std::string& wanted) const
    {
        if (!holds) {
            const std::string got = value.is_object()  ? "an object"
                                    : value.is_array() ? "a list"
                                                       : (value.is_string() ? "the text " : "") + Excerpt(value);
            Fail(lines_.at(path_), fmt::format("{} is {}, but must be {}", Excerpt(path_.back()), got, wanted));
        }
    }

    template <class Integer>
    static bool IsInRangeOf(const Json& value)
    {
        return value.is_number_unsigned() ? std::in_range<Integer>(value.get<uint64_t>())
                                          : value.is_number_integer() && std::in_range<Integer>(value.get<int64_t>());
    }

    template <class Field>
    void Read(Field& field, const Json& value)
    {
        if constexpr (std::is_same_v<Field, TilingCase>) {
            ReadMembers(value, [&](auto visit) { ForEachConfigKey(field, visit); });
        } else if constexpr (std::is_same_v<Field, TCubeTiling>) {
            ReadMembers(value, [&](auto visit) {
                for (const auto& [name, member] : kTilingFields) {
                    visit(name, field.*member);
                }
            });
        } else if constexpr (std::is_same_v<Field, OperandType>) {
            Read(field.scalePosition, value);
            field.scaled = true;
        } else if constexpr (std::is_enum_v<Field>) {
            const auto named = value.is_string() ? ValueOfWord<Field>(value.get<std::string>()) : std::nullopt;
            Require(named.has_value(), value, "one of " + ListWords<Field>());
            field = *named;
        } else {
            if constexpr (std::is_same_v<Field, bool>) {
                Require(value.is_boolean(), value, "true or false");
            } else if constexpr (std::is_same_v<Field, std::string>) {
                Require(value.is_string(), value, "text");
            } else if constexpr (std::is_integral_v<Field>) {
                using Limits = std::numeric_limits<Field>;
                Require(IsInRangeOf<Field>(value), value,
                        fmt::format("an integer from {} to {}", Limits::min(), Limits::max()));
            } else {
                Require(value.is_array() && std::all_of(value.begin(), value.end(), std::mem_fn(&Json::is_string)),
                        value, R"(a list of rule ids, as in ["T13"])");
            }
            value.get_to(field);
        }
    }

    // `forEachKey(visit)` calls visit(key, field) for each key that `object` may have.
    template <class ForEachKey>
    void ReadMembers(const Json& object, ForEachKey forEachKey)
    {
        Require(object.is_object(), object, "an object");
        const std::string where = path_.empty() ? "a case" : Excerpt(path_.back());
        for (const auto& member : object.items()) {
            path_.push_back(member.key());
            std::vector<std::string_view> keys;
            forEachKey([&](std::string_view key, auto& field) {
                keys.push_back(key);
                if (key == member.key()) {
                    Read(field, member.value());
                }
            });
            if (std::ranges::count(keys, member.key()) == 0) {
                const auto alike = std::ranges::find_if(keys, std::bind_front(EqualIgnoringCase, member.key()));
                Fail(lines_.at(path_),
                     fmt::format("unknown key {} in {}; {}", Excerpt(member.key()), where,
                                 alike == keys.end() ? fmt::format("the keys are {}", fmt::join(keys, ", "))
                                                     : fmt::format("write \"{}\"", *alike)));
            }
            path_.pop_back();
        }
    }

    NamedCase ReadCase(const Json& object)
    {
        const size_t line = lines_.at({});
        NamedCase read = {fmt::format("line {}", line), fmt::format("{}:{}", fileName_, line), OmittedCase()};
        TilingCase& product = read.product;
        product.architecture = architecture_;

        // The version comes first, so that a newer file is told so before any of its new keys is called unknown.
        int32_t version = kCaseFormatVersion;
        path_ = {"version"};
        const Json given = object.value("version", Json(version));
        Require(IsInRangeOf<int32_t>(given) && given == version, given,
                fmt::format("{}, the newest that this release of Fractile reads", version));
        path_ = {"arch"};
        const Json chip = object.value("arch", Json(architecture_));
        Require(IsInRangeOf<uint32_t>(chip) && IsArchitecture(chip), chip, "one of the numbers " + ListArchitectures());
        path_.clear();

        ReadMembers(object, [&](auto visit) {
            visit("version", version);
            visit("name", read.name);
            ForEachCaseKey(product, visit);
            visit("config", product);
            visit("tiling", product.tiling);
            visit("violates", read.violates);
        });
        for (const char* key : {"a", "b", "c"}) {
            if (!object.contains(key)) {
                Fail(line, fmt::format("the case has no key \"{}\"; give one of {}", key, ListWords<DataType>()));
            }
        }
        return read;
    }

    std::string_view text_;
    std::istringstream stream_;
    std::string fileName_;
    uint32_t architecture_;
    std::vector<NamedCase> cases_;
    size_t counted_ = 0; // characters, of which the last is on line_
    size_t line_ = 1;

    // Of the case that is being read.
    int caseDepth_ = 0;
    size_t values_ = 0;
    KeyPath path_;
    std::map<KeyPath, size_t> lines_;
};

} // namespace

std::vector<NamedCase> ParseCases(std::string_view text, const std::string& fileName, uint32_t architecture)
{
    if (text.size() > kLargestCaseFile) {
        throw std::runtime_error(
            fmt::format("{}: the file is larger than the limit of {} MiB; split it", fileName, kLargestCaseFile >> 20));
    }
    std::vector<NamedCase> cases = CaseReader(text, fileName, architecture).ReadAll();
    if (cases.empty()) {
        throw std::runtime_error(
            fmt::format("{}: there is no case in it; `fractile tiling plan` prints one", fileName));
    }
    return cases;
}

std::vector<NamedCase> ReadCases(const std::string& path, uint32_t architecture)
{
    std::ifstream file(path == "-" ? "" : path, std::ios::binary);
    std::istream& stream = path == "-" ? std::cin : file;
    std::string text(kLargestCaseFile + 1, '\0');
    if (!stream.read(text.data(), std::ssize(text)) && !stream.eof()) {
        throw std::runtime_error(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
    }
    text.resize(stream.gcount());
    return ParseCases(text, path == "-" ? "<stdin>" : path, architecture);
}

} // namespace fractile

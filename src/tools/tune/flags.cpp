// Splits the words into keys and values, and checks each value as it is read.
#include "tools/tune/flags.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <stdexcept>

#include <fmt/format.h>

#include <fractile/arch/table.hpp>

namespace fractile::tune {
namespace {

[[noreturn]] void Refuse(const std::string& key, const std::string& value, const std::string& accepted)
{
    throw std::invalid_argument(fmt::format("--{} got '{}'; it takes {}", key, value, accepted));
}

std::optional<int64_t> Decimal(std::string_view text, int64_t least, int64_t most)
{
    int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool valid = error == std::errc{} && end == text.data() + text.size() && value >= least && value <= most;
    return valid ? std::optional(value) : std::nullopt;
}

template <class Value, size_t count>
std::optional<Value> ValueOf(const Word<Value> (&words)[count], std::string_view text)
{
    const auto* found = std::ranges::find(words, text, &Word<Value>::inFlags);
    return found == std::end(words) ? std::nullopt : std::optional(found->value);
}

template <class Value, size_t count>
std::string List(const Word<Value> (&words)[count])
{
    std::string list;
    for (const Word<Value>& word : words) {
        list += fmt::format("{}{}", list.empty() ? "" : ", ", word.inFlags);
    }
    return list;
}

} // namespace

std::string Trimmed(std::string_view text)
{
    constexpr std::string_view spaces = " \t\r\n\f\v";
    text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
    return std::string(text.substr(0, text.find_last_not_of(spaces) + 1));
}

Flags::Flags(const std::vector<std::string>& words)
{
    for (size_t index = 0; index < words.size(); ++index) {
        const std::string word = Trimmed(words[index]);
        const size_t equals = word.find('=');
        if (word == "--help" || word == "-h") {
            wantsHelp_ = true;
        } else if (word == "--list") {
            wantsList_ = true;
        } else if (word == "--arch") { // as the other commands take it
            values_["arch"] = ++index < words.size() ? Trimmed(words[index]) : "";
        } else if (word.starts_with("--") && equals != word.npos) {
            values_[Trimmed(word.substr(2, equals - 2))] = Trimmed(word.substr(equals + 1));
        } else {
            strays_.push_back(word);
        }
    }
}

std::optional<std::string> Flags::Text(const std::string& key)
{
    read_.insert(key);
    const auto found = values_.find(key);
    return found == values_.end() ? std::nullopt : std::optional(found->second);
}

int64_t Flags::Integer(const std::string& key, int64_t least, int64_t most, int64_t fallback)
{
    const std::optional<std::string> text = Text(key);
    const std::optional<int64_t> value = text ? Decimal(*text, least, most) : fallback;
    if (!value) {
        Refuse(key, *text, fmt::format("a decimal number from {} to {}", least, most));
    }
    return *value;
}

DataType Flags::Type(const std::string& key, DataType fallback)
{
    const std::optional<std::string> text = Text(key);
    const std::optional<DataType> type = text ? ValueOf(kTypeWords, *text) : fallback;
    if (!type) {
        Refuse(key, *text, fmt::format("one of {}, in that letter case", List(kTypeWords)));
    }
    return *type;
}

std::optional<TensorType> Flags::Tensor(const std::string& key)
{
    const std::optional<std::string> text = Text(key);
    if (!text) {
        return std::nullopt;
    }
    const size_t colon = text->find(':');
    const std::optional<DataType> type = ValueOf(kTypeWords, text->substr(0, colon));
    const std::optional<Order> order = ValueOf(kOrderWords, colon == text->npos ? "" : text->substr(colon + 1));
    if (!type || !order) {
        Refuse(key, *text,
               fmt::format("dtype:layout, with a dtype of {} and a layout of {}, in that letter case", List(kTypeWords),
                           List(kOrderWords)));
    }
    return TensorType{*type, *order};
}

std::optional<Interval> Flags::Sizes(const std::string& key)
{
    const std::optional<std::string> text = Text(key);
    if (!text) {
        return std::nullopt;
    }
    const size_t dash = text->find('-');
    const std::optional<int64_t> least = Decimal(text->substr(0, dash), kFractalLines, kLongestSide);
    const std::optional<int64_t> most =
        dash == text->npos ? least : Decimal(text->substr(dash + 1), least.value_or(0), kLongestSide);
    if (!least || !most || *least % kFractalLines != 0 || *most % kFractalLines != 0) {
        Refuse(
            key, *text,
            fmt::format("SIZE or LEAST-MOST, which are multiples of {0} from {0} to {1}", kFractalLines, kLongestSide));
    }
    return Interval{static_cast<uint32_t>(*least), static_cast<uint32_t>(*most)};
}

uint32_t Flags::ArchitectureVersion()
{
    const std::string text = Text("arch").value_or(std::to_string(kDefaultArchitecture));
    std::vector<uint32_t> accepted;
    for (const Architecture& chip : kArchitectures) {
        const std::string version = std::to_string(chip.version);
        if (chip.RunsKernels() && (text == version || text == "dav-" + version)) {
            return chip.version;
        }
        if (chip.RunsKernels()) {
            accepted.push_back(chip.version);
        }
    }
    Refuse("arch", text, fmt::format("{}", fmt::join(accepted, " or ")));
}

std::string Flags::KernelFilter()
{
    std::string filter = Text("kernels").value_or("");
    if (!std::ranges::all_of(filter, [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; })) {
        Refuse("kernels", filter, "part of an operation's name, made of A-Z, a-z, 0-9 and _; --list prints the names");
    }
    return filter;
}

std::optional<std::string> Flags::OutputFile()
{
    namespace fs = std::filesystem;
    const std::optional<std::string> given = Text("output");
    if (!given) {
        return std::nullopt;
    }
    const std::string file = given->ends_with(".csv") ? *given : *given + ".csv";
    std::error_code ignored;
    for (const std::string& path : {*given, file}) {
        if (given->empty() || given->ends_with('/') || fs::is_symlink(path, ignored) ||
            fs::is_directory(path, ignored)) {
            Refuse("output", *given, "the name of a CSV file, which is not empty, a folder or a symbolic link");
        }
    }
    return file;
}

std::vector<std::string> Flags::Warnings() const
{
    std::vector<std::string> warnings;
    warnings.reserve(strays_.size());
    for (const std::string& word : strays_) {
        warnings.push_back(fmt::format("'{}' is ignored: flags have the form --key=value", word));
    }
    for (const auto& [key, value] : values_) {
        if (!read_.contains(key)) {
            warnings.push_back(fmt::format("--{} is ignored: no selected kernel reads it", key));
        }
    }
    return warnings;
}

} // namespace fractile::tune

// Splits and joins words.
#include "tools/driver/arguments.hpp"

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include "tools/driver/files.hpp"

namespace fractile::driver {

void Append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> spellings)
{
    return std::ranges::find(spellings, word) != spellings.end();
}

bool HasOneOf(const Words& words, std::initializer_list<std::string_view> spellings)
{
    return std::ranges::any_of(words, [&](const std::string& word) { return IsOneOf(word, spellings); });
}

Words SplitAt(std::string_view text, const char* separators)
{
    Words parts;
    if (!text.empty()) {
        boost::split(parts, text, boost::is_any_of(separators));
    }
    return parts;
}

Words SplitWords(std::string_view text)
{
    Words words;
    bool inWord = false;
    char quote = '\0';
    for (size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (quote == '\0' && std::isspace(static_cast<unsigned char>(c)) != 0) {
            inWord = false;
            continue;
        }
        if (!inWord) {
            words.emplace_back();
            inWord = true;
        }
        if (c == '\\' && quote != '\'' && at + 1 < text.size()) {
            words.back() += text[++at];
        } else if (quote == '\0' ? c == '"' || c == '\'' : c == quote) {
            quote = quote == '\0' ? c : '\0';
        } else {
            words.back() += c;
        }
    }
    return words;
}

std::string JoinWords(const Words& words)
{
    std::string text;
    for (const std::string& word : words) {
        for (const char letter : word) {
            text += {'\\', letter};
        }
        text += ' ';
    }
    return text;
}

Words ExpandResponseFiles(const Words& words)
{
    constexpr int kMostFiles = 2000;
    Words expanded = words;
    int files = 0;
    for (auto word = expanded.begin(); word != expanded.end();) {
        if (!word->starts_with('@')) {
            ++word;
            continue;
        }
        if (++files > kMostFiles) {
            throw std::invalid_argument("'" + *word + "' is among more than " + std::to_string(kMostFiles) +
                                        " files of options; does one name itself?");
        }
        const Words inner = SplitWords(ReadFile(word->substr(1)));
        word = expanded.insert(expanded.erase(word), inner.begin(), inner.end());
    }
    return expanded;
}

} // namespace fractile::driver

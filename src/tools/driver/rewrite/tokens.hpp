// A preprocessed translation unit as tokens, with its brackets matched and each token's place in the user's files.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace fractile::driver {

using TokenIndex = ptrdiff_t;
inline constexpr TokenIndex kNoToken = -1;

enum class TokenKind : uint8_t { None, Word, Literal, Punctuation };

// `>` is always a token of its own, since `>>` and `>>>` may close templates or a launch.
struct Token {
    std::string_view text;
    TokenKind kind = TokenKind::None;
    uint32_t file = 0;
    uint32_t line = 0;
    uint32_t column = 0;
    TokenIndex parent = kNoToken;  // the innermost opening bracket around it
    TokenIndex partner = kNoToken; // a bracket's other half

    // Every step asks these of every token. Inlined, each is a comparison of a length and of a few constant words.
    [[gnu::always_inline]] bool operator==(std::string_view spelling) const
    {
        return text.size() == spelling.size() &&
               (spelling.empty() || std::memcmp(text.data(), spelling.data(), spelling.size()) == 0);
    }
    template <size_t kCount>
    [[gnu::always_inline]] bool IsOneOf(const std::string_view (&spellings)[kCount]) const
    {
        return IsOneOf(spellings, std::make_index_sequence<kCount>());
    }
    bool IsName() const; // a word that is no keyword of C++ or of the dialect
    bool OpensClosedBraces() const { return *this == "{" && partner != kNoToken; }

private:
    template <size_t... kIndex>
    [[gnu::always_inline]] bool IsOneOf(const std::string_view* spellings, std::index_sequence<kIndex...> /*all*/) const
    {
        return (... || (*this == spellings[kIndex]));
    }
};

struct TokenRange {
    TokenIndex begin = 0;
    TokenIndex end = 0;

    bool Empty() const { return begin >= end; }
    bool Contains(TokenIndex index) const { return index >= begin && index < end; }
};

struct SourceFile {
    std::string path;
    std::string_view quoted; // as line markers spell it
    bool isSystem = false;
    bool wasOpened = false; // as opposed to named by #line
    bool isUsers = true;    // as opposed to the standard library's or Fractile's
    bool isOurs = false;    // one of Fractile's headers
};

// The text must outlive this. Unbalanced brackets are tolerated, and left for the compiler to report. What the standard
// library has inside braces is left out, since it is half of a unit and no step looks there.
class Tokens {
public:
    explicit Tokens(std::string_view text);

    // An index outside the unit gives an empty token, so callers may look around freely.
    const Token& operator[](TokenIndex index) const { return index >= 0 && index < Size() ? tokens_[index] : kNothing; }
    TokenIndex Size() const { return static_cast<TokenIndex>(tokens_.size()); }

    std::string_view Text() const { return text_; }
    const std::vector<SourceFile>& Files() const { return files_; }
    const SourceFile* Prelude() const; // dialect.hpp, or null
    const std::vector<std::string_view>& Pragmas() const { return pragmas_; }

    const SourceFile& FileOf(TokenIndex index) const { return files_[(*this)[index].file]; }
    bool IsUsers(TokenIndex index) const { return FileOf(index).isUsers; }
    bool IsOurs(TokenIndex index) const { return FileOf(index).isOurs; }
    std::string PlaceOf(TokenIndex index) const; // as FILE:LINE

    // The neighbours of a token, where a bracketed group counts as one.
    TokenIndex After(TokenIndex index) const;
    TokenIndex Before(TokenIndex index) const;

    TokenRange Inside(TokenIndex bracket) const;
    std::vector<TokenRange> Split(TokenIndex bracket) const; // at its commas

    // The other end of template arguments, or kNoToken if this `<` or `>` looks like a comparison.
    TokenIndex ClosingAngle(TokenIndex open) const;
    TokenIndex OpeningAngle(TokenIndex close) const;

    // The token after a word and its `<...>`, if it has any.
    TokenIndex AfterTemplateArguments(TokenIndex word) const { return std::max(word, ClosingAngle(word + 1)) + 1; }

    // The first of `spellings` in `range` outside brackets and template arguments, or the range's end.
    TokenIndex Find(TokenRange range, std::initializer_list<std::string_view> spellings) const;
    bool Has(TokenRange range, std::initializer_list<std::string_view> spellings) const
    {
        return Find(range, spellings) != range.end;
    }
    TokenIndex FindFrom(TokenIndex start, std::initializer_list<std::string_view> spellings) const
    {
        return Find({start, Size()}, spellings);
    }

    // As Find and Has, but inside brackets too.
    template <size_t kCount>
    TokenIndex FindAtAnyDepth(TokenRange range, const std::string_view (&spellings)[kCount]) const
    {
        for (TokenIndex at = range.begin; at < range.end; ++at) {
            if ((*this)[at].IsOneOf(spellings)) {
                return at;
            }
        }
        return range.end;
    }
    template <size_t kCount>
    bool HasAtAnyDepth(TokenRange range, const std::string_view (&spellings)[kCount]) const
    {
        return FindAtAnyDepth(range, spellings) != range.end;
    }

private:
    class Lexer;

    static constexpr Token kNothing = {};

    void MatchBrackets();

    std::string_view text_;
    std::vector<Token> tokens_;
    std::vector<SourceFile> files_;
    std::vector<std::string_view> pragmas_; // whole lines
};

} // namespace fractile::driver

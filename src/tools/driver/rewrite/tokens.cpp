// Splits preprocessed text into tokens, and finds the way among them.
#include "tools/driver/rewrite/tokens.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "tools/driver/rewrite/words.hpp"

namespace fractile::driver {
namespace {

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

// g++ spells a letter outside ASCII as \U000000f6.
constexpr auto kWordCharacters = [] {
    std::array<bool, 256> table = {};
    for (int c = 0; c < 256; ++c) {
        table[c] = (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' ||
                   c == '\\' || c >= 0x80;
    }
    return table;
}();

bool IsWordCharacter(char c) { return kWordCharacters[static_cast<unsigned char>(c)]; }

// Compilers write a file's name as a string literal; clang uses octal for bytes outside ASCII.
std::string Unquote(std::string_view quoted)
{
    std::string path;
    for (size_t at = 1; at + 1 < quoted.size(); ++at) {
        if (quoted[at] != '\\') {
            path += quoted[at];
        } else if (const std::string_view digits = quoted.substr(++at, 3); IsDigit(digits[0])) {
            unsigned code = 0;
            std::from_chars(digits.begin(), digits.end(), code, 8);
            path += static_cast<char>(code);
            at += 2;
        } else {
            path += quoted[at] == 'n' ? '\n' : quoted[at] == 't' ? '\t' : quoted[at];
        }
    }
    return path;
}

bool IsOfStandardLibrary(const SourceFile& file)
{
    // As in include/c++/12 or include/c++/v1, and unlike a folder of the user's C++ projects.
    const size_t at = file.path.rfind("/c++/");
    return file.isSystem && at != std::string::npos &&
           (IsDigit(file.path[at + 5]) || file.path.substr(at + 5, 3) == "v1/");
}

bool IsOpening(const Token& token) { return token.IsOneOf({"(", "[", "{"}); }
bool IsClosing(const Token& token) { return token.IsOneOf({")", "]", "}"}); }

} // namespace

class Tokens::Lexer {
public:
    explicit Lexer(Tokens& tokens) : out_(tokens), text_(tokens.text_) {}

    void Run()
    {
        file_ = FileIndex("\"<source>\"", false);
        bool startsLine = true;
        while (at_ < text_.size()) {
            const size_t start = at_;
            const char c = text_[at_];
            if (c == ' ') {
                ++at_;
            } else if (c >= '\t' && c <= '\r') {
                startsLine |= c == '\n';
                ++at_;
                CountLines(start);
            } else if (c == '#' && startsLine) {
                Directive();
            } else if (SkipComment()) {
                CountLines(start);
            } else {
                const TokenKind kind = ReadToken();
                if (!IsInsideStandardLibrary(c)) {
                    out_.tokens_.push_back(
                        {{&text_[start], at_ - start}, kind, file_, line_, static_cast<uint32_t>(start - lineStart_)});
                }
                startsLine = false;
                if (kind == TokenKind::Literal) {
                    CountLines(start);
                }
            }
        }
    }

private:
    char Peek(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }

    // Whether the token that starts with `c` lies within the standard library's braces, which this counts.
    bool IsInsideStandardLibrary(char c)
    {
        if (!isStandard_) {
            return false;
        }
        standardDepth_ -= c == '}' && standardDepth_ > 0 ? 1 : 0;
        const bool isInside = standardDepth_ > 0;
        standardDepth_ += c == '{' ? 1 : 0;
        return isInside;
    }

    void SkipPast(std::string_view terminator)
    {
        const size_t found = text_.find(terminator, at_);
        at_ = found == std::string_view::npos ? text_.size() : found + terminator.size();
    }

    void SkipToLineEnd() { at_ = std::min(text_.find('\n', at_), text_.size()); }

    void CountLines(size_t from)
    {
        for (; from < at_; ++from) {
            if (text_[from] == '\n') {
                ++line_;
                lineStart_ = from + 1;
            }
        }
    }

    bool SkipComment()
    {
        if (Peek() != '/' || (Peek(1) != '/' && Peek(1) != '*')) {
            return false;
        }
        at_ += 2;
        if (text_[at_ - 1] == '/') {
            SkipToLineEnd();
        } else {
            SkipPast("*/");
        }
        return true;
    }

    void SkipQuoted()
    {
        const char quote = text_[at_++];
        while (at_ < text_.size() && Peek() != quote && Peek() != '\n') {
            at_ += Peek() == '\\' ? 2 : 1;
        }
        at_ = std::min(at_ + (Peek() == quote ? 1 : 0), text_.size());
    }

    void SkipRawString()
    {
        const size_t delimiter = ++at_;
        SkipPast("(");
        SkipPast(")" + std::string(text_.substr(delimiter, at_ - delimiter - 1)) + '"');
    }

    void SkipNumber()
    {
        const auto followsExponent = [&] { return (text_[at_ - 1] | 0x20) == 'e' || (text_[at_ - 1] | 0x20) == 'p'; };
        while (IsWordCharacter(Peek()) || Peek() == '.' || (Peek() == '\'' && IsWordCharacter(Peek(1))) ||
               ((Peek() == '+' || Peek() == '-') && followsExponent())) {
            ++at_;
        }
    }

    TokenKind ReadToken()
    {
        const size_t start = at_;
        if (IsDigit(Peek()) || (Peek() == '.' && IsDigit(Peek(1)))) {
            SkipNumber();
            return TokenKind::Literal;
        }
        if (Peek() == '"' || Peek() == '\'') {
            SkipQuoted();
            return TokenKind::Literal;
        }
        if (IsWordCharacter(Peek())) {
            at_ = std::find_if_not(text_.begin() + at_, text_.end(), [](char c) { return IsWordCharacter(c); }) -
                  text_.begin();
            if (Peek() == '"' && Token{text_.substr(start, at_ - start)}.IsOneOf({"R", "LR", "uR", "UR", "u8R"})) {
                SkipRawString();
                return TokenKind::Literal;
            }
            return TokenKind::Word;
        }
        const auto next = [&](size_t length) { return Token{text_.substr(at_, length)}; };
        if (next(3).IsOneOf({"<<=", "<=>", "..."})) {
            at_ += 3;
        } else if (next(2).IsOneOf({"::", "<<", "<=", ">=", "==", "!=", "->", "&&", "||", "++", "--", "+=", "-="})) {
            at_ += 2;
        } else {
            ++at_;
        }
        return TokenKind::Punctuation;
    }

    // A line marker is `# LINE "FILE" FLAGS`: flag 1 enters a file, and flag 3 marks a system header.
    void Directive()
    {
        const size_t start = at_;
        SkipToLineEnd();
        const size_t end = at_;
        const std::string_view directive = text_.substr(start, end - start);
        const size_t quote = directive.find('"');
        uint32_t line = 0;
        if (directive.starts_with("#pragma")) {
            out_.pragmas_.push_back(directive);
        } else if (directive.starts_with("# ") && quote != std::string_view::npos &&
                   std::from_chars(directive.begin() + 2, directive.end(), line).ec == std::errc{}) {
            const size_t flagsStart = directive.rfind('"') + 1;
            const std::string_view flags = directive.substr(flagsStart);
            const bool isMain = out_.files_.size() == 1;
            file_ = FileIndex(directive.substr(quote, flagsStart - quote), flags.find('3') != std::string_view::npos);
            SourceFile& file = out_.files_[file_];
            file.wasOpened |= (isMain || flags.starts_with(" 1")) && !file.path.starts_with('<');
            line_ = line - 1;
            isStandard_ = IsOfStandardLibrary(file);
        }
    }

    uint32_t FileIndex(std::string_view quoted, bool isSystem)
    {
        const auto [entry, isNew] = fileIndices_.try_emplace({quoted, isSystem}, out_.files_.size());
        if (isNew) {
            out_.files_.push_back({Unquote(quoted), quoted, isSystem});
        }
        return entry->second;
    }

    Tokens& out_;
    std::string_view text_;
    size_t at_ = 0;
    size_t lineStart_ = 0;
    uint32_t line_ = 1;
    uint32_t file_ = 0;
    bool isStandard_ = false;
    int standardDepth_ = 0; // of its braces
    std::map<std::pair<std::string_view, bool>, uint32_t> fileIndices_;
};

bool Token::IsName() const { return kind == TokenKind::Word && RoleOf(text) == WordRole::Name; }

Tokens::Tokens(std::string_view text) : text_(text)
{
    tokens_.reserve(text.size() / 4); // most tokens are longer
    Lexer(*this).Run();
    MatchBrackets();
    // A kernel library may come through -isystem, so the mark of a system header does not tell.
    const SourceFile* prelude = Prelude();
    const std::string ours = prelude == nullptr ? "<" : prelude->path.substr(0, prelude->path.rfind('/') + 1);
    for (SourceFile& file : files_) {
        file.isOurs = prelude != nullptr && file.path.starts_with(ours);
        file.isUsers = !file.path.starts_with(ours) && !IsOfStandardLibrary(file);
    }
}

const SourceFile* Tokens::Prelude() const
{
    const auto found = std::ranges::find_if(
        files_, [](const SourceFile& file) { return file.path.ends_with("/fractile/dialect.hpp"); });
    return found == files_.end() ? nullptr : &*found;
}

std::string Tokens::PlaceOf(TokenIndex index) const
{
    return FileOf(index).path + ":" + std::to_string((*this)[index].line);
}

void Tokens::MatchBrackets()
{
    TokenIndex open = kNoToken;
    for (TokenIndex index = 0; index < Size(); ++index) {
        Token& token = tokens_[index];
        const Token& opening = (*this)[open];
        if ((token == ")" && opening == "(") || (token == "]" && opening == "[") || (token == "}" && opening == "{")) {
            token.partner = open;
            tokens_[open].partner = index;
            open = opening.parent;
        }
        token.parent = open;
        if (IsOpening(token)) {
            open = index;
        }
    }
}

TokenIndex Tokens::After(TokenIndex index) const { return std::max(index, (*this)[index].partner) + 1; }

TokenIndex Tokens::Before(TokenIndex index) const
{
    const TokenIndex partner = (*this)[index - 1].partner;
    return partner == kNoToken ? index - 1 : std::min(partner, index - 1);
}

TokenRange Tokens::Inside(TokenIndex bracket) const
{
    const TokenIndex close = (*this)[bracket].partner;
    return {bracket + 1, close == kNoToken ? Size() : close};
}

std::vector<TokenRange> Tokens::Split(TokenIndex bracket) const
{
    std::vector<TokenRange> parts;
    for (TokenRange rest = Inside(bracket); !rest.Empty(); rest.begin = parts.back().end + 1) {
        parts.push_back({rest.begin, Find(rest, {","})});
    }
    return parts;
}

TokenIndex Tokens::ClosingAngle(TokenIndex open) const
{
    int depth = 0;
    for (TokenIndex at = open; at < Size() && (*this)[open] == "<"; at = After(at)) {
        const Token& token = tokens_[at];
        if (token == ";" || IsClosing(token)) {
            break;
        }
        const bool opens = token == "<" && (at == open || (*this)[at - 1].kind == TokenKind::Word);
        depth += opens ? 1 : token == ">" ? -1 : 0;
        if (depth == 0) {
            return at;
        }
    }
    return kNoToken;
}

TokenIndex Tokens::OpeningAngle(TokenIndex close) const
{
    int depth = 0;
    for (TokenIndex at = close; at > (*this)[close].parent && (*this)[at] != ";"; at = Before(at)) {
        depth += tokens_[at] == ">" ? 1 : tokens_[at] == "<" ? -1 : 0;
        if (depth == 0) {
            return at;
        }
    }
    return kNoToken;
}

TokenIndex Tokens::Find(TokenRange range, std::initializer_list<std::string_view> spellings) const
{
    for (TokenIndex at = range.begin; at < range.end; at = After(at)) {
        if (std::ranges::any_of(spellings, [&](std::string_view spelling) { return (*this)[at] == spelling; })) {
            return at;
        }
        if ((*this)[at - 1].kind == TokenKind::Word && range.Contains(ClosingAngle(at))) {
            at = ClosingAngle(at);
        }
    }
    return range.end;
}

} // namespace fractile::driver

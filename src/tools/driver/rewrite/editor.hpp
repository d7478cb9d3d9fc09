// Collects changes to a unit's tokens, and writes it out with every remaining token at its own line and column.
#pragma once

#include <map>
#include <stdexcept>
#include <string>

#include "tools/driver/rewrite/tokens.hpp"

namespace fractile::driver {

// A mistake in the dialect. The text has the form `file:line: error: ...`.
class SourceError : public std::runtime_error {
public:
    SourceError(const Tokens& tokens, TokenIndex where, const std::string& text);
};

class Editor {
public:
    explicit Editor(const Tokens& tokens);

    // Turns tokens into spaces. Text that is inserted among them stays.
    void Erase(TokenRange range);
    void Erase(TokenIndex index) { Erase({index, index + 1}); }
    void Blank(std::string_view partOfText);
    void InsertBefore(TokenIndex index, const std::string& text);
    void Replace(TokenIndex index, const std::string& text);

    // Erases the range, and returns it with its changes so far, to be inserted elsewhere.
    std::string Cut(TokenRange range);

    // Erases the range, with the text inserted into it and the pragmas between its tokens.
    void Remove(TokenRange range);

    // The same, and also the pragmas just before its first token and just after its last.
    void RemoveWithOuterPragmas(TokenRange range);

    template <class Visit>
    void ForEachInsertion(Visit&& visit) const
    {
        for (const auto& [index, text] : insertions_) {
            visit(text);
        }
    }

    // A range with its changes so far, after a line marker for its first token.
    std::string TextOf(TokenRange range) const;

    std::string Result() const;

    // The result before a token, and from it on. The second starts with a line marker.
    std::pair<std::string, std::string> ResultAround(TokenIndex index) const;

private:
    void BlankPragmas(TokenIndex after, TokenIndex before);
    size_t OffsetOf(TokenIndex index) const;
    std::string MarkerFor(TokenIndex index) const;
    std::string Render(TokenRange range, size_t from, size_t to) const;

    const Tokens& tokens_;
    std::string text_; // the unit, with spaces for what is erased
    std::map<TokenIndex, std::string> insertions_;
};

} // namespace fractile::driver

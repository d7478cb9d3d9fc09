// Applies the rewriter's changes without moving the user's text.
#include "tools/driver/rewrite/editor.hpp"

#include <algorithm>

namespace fractile::driver {
namespace {

// Padding every insertion in one huge macro expansion would take quadratic space.
constexpr uint32_t kWidestPadding = 512;

} // namespace

SourceError::SourceError(const Tokens& tokens, TokenIndex where, const std::string& text)
    : std::runtime_error(tokens.PlaceOf(where) + ": error: " + text)
{
}

Editor::Editor(const Tokens& tokens) : tokens_(tokens), text_(tokens.Text()) {}

size_t Editor::OffsetOf(TokenIndex index) const
{
    return index < tokens_.Size() ? tokens_[index].text.data() - tokens_.Text().data() : text_.size();
}

void Editor::Blank(std::string_view partOfText)
{
    const auto start = text_.begin() + (partOfText.data() - tokens_.Text().data());
    std::replace_if(
        start, start + partOfText.size(), [](char c) { return c != '\n'; }, ' ');
}

void Editor::Erase(TokenRange range)
{
    for (TokenIndex index = range.begin; index < std::min(range.end, tokens_.Size()); ++index) {
        Blank(tokens_[index].text);
    }
}

void Editor::InsertBefore(TokenIndex index, const std::string& text) { insertions_[index] += " " + text; }

void Editor::Replace(TokenIndex index, const std::string& text)
{
    Erase(index);
    InsertBefore(index, text);
}

std::string Editor::MarkerFor(TokenIndex index) const
{
    const Token& token = tokens_[index];
    const SourceFile& file = tokens_.FileOf(index);
    return "\n# " + std::to_string(token.line) + " " + std::string(file.quoted) + (file.isSystem ? " 3\n" : "\n") +
           std::string(std::min(token.column, kWidestPadding), ' ');
}

std::string Editor::Render(TokenRange range, size_t from, size_t to) const
{
    std::string result;
    for (auto edit = insertions_.lower_bound(range.begin); edit != insertions_.lower_bound(range.end); ++edit) {
        const size_t offset = OffsetOf(edit->first);
        result.append(text_, from, offset - from).append(edit->second);
        if (edit->first < tokens_.Size()) {
            result += MarkerFor(edit->first);
        }
        from = offset;
    }
    return result.append(text_, from, to - from);
}

std::string Editor::TextOf(TokenRange range) const
{
    if (range.Empty()) {
        return {};
    }
    const size_t end = OffsetOf(range.end - 1) + tokens_[range.end - 1].text.size();
    return MarkerFor(range.begin) + Render(range, OffsetOf(range.begin), end);
}

std::string Editor::Cut(TokenRange range)
{
    if (range.Empty()) {
        return {};
    }
    std::string cut = TextOf(range);
    insertions_.erase(insertions_.lower_bound(range.begin), insertions_.lower_bound(range.end));
    Erase(range);
    return cut;
}

void Editor::Remove(TokenRange range)
{
    insertions_.erase(insertions_.lower_bound(range.begin), insertions_.lower_bound(range.end));
    Erase(range);
    BlankPragmas(range.begin, range.end - 1);
}

void Editor::RemoveWithOuterPragmas(TokenRange range)
{
    Remove(range);
    BlankPragmas(range.begin - 1, range.end);
}

void Editor::BlankPragmas(TokenIndex after, TokenIndex before)
{
    const std::vector<std::string_view>& pragmas = tokens_.Pragmas();
    const auto startOf = [](std::string_view pragma) { return pragma.data(); };
    for (auto pragma = std::ranges::lower_bound(pragmas, tokens_[after].text.data(), {}, startOf);
         pragma != pragmas.end() && pragma->data() < tokens_[before].text.data(); ++pragma) {
        Blank(*pragma);
    }
}

std::string Editor::Result() const { return Render({0, tokens_.Size() + 1}, 0, text_.size()); }

std::pair<std::string, std::string> Editor::ResultAround(TokenIndex index) const
{
    const size_t offset = OffsetOf(index);
    return {Render({0, index}, 0, offset),
            MarkerFor(index) + Render({index, tokens_.Size() + 1}, offset, text_.size())};
}

} // namespace fractile::driver

// The words that the dialect adds to declarations and loops: gives each one spelling, and in the end erases them.
#include "tools/driver/rewrite/passes.hpp"
#include "tools/driver/rewrite/syntax.hpp"

namespace fractile::driver {
namespace {

// The marker that `[host, aicore]` and its kin stand for. Empty for a subscript or a capture of such a variable.
std::string MarkerInBrackets(const Tokens& tokens, TokenIndex open)
{
    const auto isSide = [&](TokenIndex at) { return tokens[at].IsOneOf({"host", "aicore"}); };
    const TokenIndex close = tokens[open].partner;
    if (tokens[open] != "[" || !isSide(open + 1) || !isSide(close - 1) ||
        (close != open + 2 && (close != open + 4 || tokens[open + 2] != ","))) {
        return {};
    }
    const Token& next = tokens[close + 1];
    const bool opensLambdaBody = next.IsOneOf({"{", "->"}) && tokens[open - 1] == ")" && tokens[close - 1] == "aicore";
    const bool inDeclaration =
        next.IsOneOf({"::", "~"}) || (next.kind == TokenKind::Word && !next.IsOneOf({"and", "or"}));
    if (!opensLambdaBody && (!inDeclaration || (tokens[open - 1].IsName() && !next.IsName()))) {
        return {};
    }
    return close == open + 4 ? "__host_aicore__" : "__" + std::string(tokens[open + 1].text) + "__";
}

// Gives a marker that is spelt in brackets or as an attribute its usual word. False if none starts here.
bool RespellMarker(Editor& editor, const Tokens& tokens, TokenIndex start)
{
    const auto respell = [&](TokenIndex end, const std::string& marker) {
        editor.Erase({start, end});
        editor.InsertBefore(start, marker);
        return true;
    };
    if (tokens[start] == "__attribute__" && tokens[start + 3].IsOneOf({"aic", "aiv"}) && tokens[start + 4] == ")") {
        return respell(tokens.After(start + 1), tokens[start + 3] == "aic" ? "__cube__" : "__vector__");
    }
    if (tokens[start] != "[") {
        return false;
    }
    if (tokens[start + 2] == "bisheng" && tokens[start + 4] == "core_ratio" && tokens[start + 5] == "(" &&
        tokens.After(start + 5) + 2 == tokens.After(start)) {
        editor.Erase({tokens.After(start + 5), tokens.After(start)});
        return respell(start + 5, "__mix__");
    }
    const std::string marker = MarkerInBrackets(tokens, start);
    return !marker.empty() && respell(tokens.After(start), marker);
}

} // namespace

bool RespellMarkers(Editor& editor, const Tokens& tokens)
{
    bool hasChanged = false;
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        hasChanged |= RespellMarker(editor, tokens, index);
    }
    return hasChanged;
}

void EraseMarkers(Editor& editor, const Tokens& tokens)
{
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        const Token& token = tokens[index];
        if (token == "__forceinline__") {
            const TokenIndex start = StatementStart(tokens, index);
            const TokenRange head = {start, EndOfHead(tokens, index)};
            editor.Replace(index, tokens.Has(head, {"inline", "__inline__"}) ? "" : "inline");
        } else if (token.text.starts_with("__") && RoleOf(token.text) == WordRole::Marker) {
            editor.Erase(index);
        } else if (token.IsOneOf({"__mix__", "__schedmode__"})) {
            editor.Erase({index, tokens[index + 1] == "(" ? tokens.After(index + 1) : index + 1});
        }
    }
}

// g++ does not know these, and clang warns when it cannot obey them.
void EraseUnrollPragmas(Editor& editor, const Tokens& tokens)
{
    for (const std::string_view pragma : tokens.Pragmas()) {
        if (pragma.starts_with("#pragma unroll") || pragma.starts_with("#pragma nounroll")) {
            editor.Blank(pragma);
        }
    }
}

} // namespace fractile::driver

// The extent of unary and postfix expressions.
#include "tools/driver/rewrite/operands.hpp"

namespace fractile::driver {
namespace {

// Only a call shows that a `<` is no comparison.
TokenIndex EndOfName(const Tokens& tokens, TokenIndex at)
{
    const QualifiedName name = ParseName(tokens, at);
    return name.last == kNoToken ? kNoToken : tokens[name.end] == "(" ? name.end : name.last + 1;
}

} // namespace

bool EndsOperand(const Token& token)
{
    return token.IsName() || token.kind == TokenKind::Literal || token.IsOneOf({")", "]"});
}

TokenIndex EndOfOperand(const Tokens& tokens, AddressSpaces& spaces, TokenIndex at)
{
    const TokenIndex start = at;
    const auto isCast = [&](TokenIndex open) {
        const TokenIndex next = tokens.After(open);
        return tokens[open] == "(" &&
               (tokens[next].IsName() || tokens[next] == "(" || (tokens[next] == "&" && tokens[next - 2] == "*")) &&
               spaces.OfTypeName(tokens.Inside(open));
    };
    while (tokens[at].IsOneOf({"++", "--"}) || (tokens[at] == "&" && at != start) || isCast(at)) {
        at = tokens.After(at);
    }
    at = tokens[at] == "(" ? tokens.After(at) : EndOfName(tokens, at);
    while (at != kNoToken && at < tokens.Size() && tokens[at].IsOneOf({"(", "[", ".", "->", "++", "--"})) {
        at = tokens[at].IsOneOf({".", "->"}) ? EndOfName(tokens, at + (tokens[at + 1] == "template" ? 2 : 1))
                                             : tokens.After(at);
    }
    return at == kNoToken ? start : at;
}

TokenIndex StartOfOperand(const Tokens& tokens, TokenIndex end)
{
    for (TokenIndex at = end; tokens[at - 1].IsName() || tokens[at - 1].IsOneOf({")", "]"});) {
        at = tokens.Before(at);
        const Token& before = tokens[at - 1];
        if (tokens[at].IsName()) {
            const TokenIndex link = at - (before == "template" ? 2 : 1);
            if (!tokens[link].IsOneOf({".", "->", "::"})) {
                return at;
            }
            at = link;
        } else if (tokens[at] == "(" && before == ">" && tokens[tokens.OpeningAngle(at - 1) - 1].IsName()) {
            at = tokens.OpeningAngle(at - 1);
        } else if (tokens[at] == "(" && !before.IsName()) {
            // After another word it belongs to a statement or to a declarator.
            return before.kind != TokenKind::Word || before.IsOneOf({"return", "else"}) ? at : end;
        }
    }
    return end;
}

} // namespace fractile::driver

// Puts detail::Followed around each __ubuf__ pointer that `*`, `[]` or `->` follows. The pointer itself keeps its
// value, so its differences and its casts to integers are those of a device.
#include "tools/driver/rewrite/address_spaces.hpp"
#include "tools/driver/rewrite/passes.hpp"

namespace fractile::driver {
namespace {

class DereferenceRewriter {
public:
    DereferenceRewriter(Editor& editor, const Tokens& tokens, const std::vector<TokenRange>& users)
        : editor_(editor), tokens_(tokens), spaces_(tokens, users)
    {
    }

    void Visit(TokenIndex index)
    {
        if (tokens_[index] == "*") {
            Follow({index + 1, EndOfOperand(index + 1)}, index);
        } else if (tokens_[index].IsOneOf({"[", "->"})) {
            const TokenIndex start = StartOfOperand(index);
            Follow({start, index}, start);
        }
    }

private:
    // `whole` is the first token of the expression that follows the pointer.
    void Follow(TokenRange pointer, TokenIndex whole)
    {
        const SpaceType type = spaces_.OfExpression(pointer);
        if (type.space != nullptr && type.space->qualifier == "__ubuf__" && type.indirections == 1 &&
            !TakesAddress(whole - 1) && !IsDeclared(pointer.begin) && !FunctionAround(tokens_, whole).Empty()) {
            editor_.InsertBefore(pointer.begin, "::fractile::detail::Followed(");
            editor_.InsertBefore(pointer.end, ")");
        }
    }

    bool EndsOperand(TokenIndex at) const
    {
        return tokens_[at].IsName() || tokens_[at].kind == TokenKind::Literal || tokens_[at].IsOneOf({")", "]"});
    }

    bool TakesAddress(TokenIndex at) const { return tokens_[at] == "&" && !EndsOperand(at - 1); }

    // As opposed to a factor, as in `f(a * p[i])`.
    bool IsDeclared(TokenIndex start)
    {
        const Declaration declaration = DeclarationAround(tokens_, start);
        return std::ranges::any_of(declaration.declarators, [&](const Declarator& declarator) {
            const TokenIndex name = declarator.name.last;
            return (name == start || tokens_[name].parent == start) &&
                   (declarator.space != nullptr || !declarator.initializer.Empty() ||
                    spaces_.OfSpecifiers(declaration.specifiers).space != nullptr);
        });
    }

    // Of the unary expression that starts here. It is `at` if there is none, or if it starts with another `*`.
    TokenIndex EndOfOperand(TokenIndex at)
    {
        const TokenIndex start = at;
        while (tokens_[at].IsOneOf({"++", "--"}) ||
               (tokens_[at] == "(" && (tokens_[tokens_.After(at)].IsName() || tokens_[tokens_.After(at)] == "(") &&
                spaces_.OfTypeName(tokens_.Inside(at)))) {
            at = tokens_.After(at);
        }
        at = tokens_[at] == "(" ? tokens_.After(at) : EndOfName(at);
        while (at != kNoToken && at < tokens_.Size() && tokens_[at].IsOneOf({"(", "[", ".", "->", "++", "--"})) {
            at = tokens_[at].IsOneOf({".", "->"}) ? EndOfName(at + (tokens_[at + 1] == "template" ? 2 : 1))
                                                  : tokens_.After(at);
        }
        return at == kNoToken ? start : at;
    }

    // Only a call shows that a `<` is no comparison.
    TokenIndex EndOfName(TokenIndex at) const
    {
        const QualifiedName name = ParseName(tokens_, at);
        return name.last == kNoToken ? kNoToken : tokens_[name.end] == "(" ? name.end : name.last + 1;
    }

    // Of the postfix expression that ends before `end`. It is `end` if there is none.
    TokenIndex StartOfOperand(TokenIndex end) const
    {
        for (TokenIndex at = end; tokens_[at - 1].IsName() || tokens_[at - 1].IsOneOf({")", "]"});) {
            at = tokens_.Before(at);
            const Token& before = tokens_[at - 1];
            if (tokens_[at].IsName()) {
                if (!before.IsOneOf({".", "->", "::"})) {
                    return at;
                }
                --at;
            } else if (tokens_[at] == "(" && before == ">" && tokens_[tokens_.OpeningAngle(at - 1) - 1].IsName()) {
                at = tokens_.OpeningAngle(at - 1);
            } else if (tokens_[at] == "(" && !before.IsName()) {
                // After another word it belongs to a statement or to a declarator.
                return before.kind != TokenKind::Word || before.IsOneOf({"return", "else"}) ? at : end;
            }
        }
        return end;
    }

    Editor& editor_;
    const Tokens& tokens_;
    AddressSpaces spaces_;
};

} // namespace

void RewriteDereferences(Editor& editor, const Tokens& tokens)
{
    std::vector<TokenRange> users;
    bool namesUb = false;
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        if (tokens.IsUsers(index)) {
            if (users.empty() || users.back().end != index) {
                users.push_back({index, index});
            }
            ++users.back().end;
            namesUb = namesUb || tokens[index] == "__ubuf__";
        }
    }
    DereferenceRewriter rewriter(editor, tokens, users);
    for (const TokenRange& range : users) {
        for (TokenIndex index = range.begin; namesUb && index < range.end; ++index) {
            rewriter.Visit(index);
        }
    }
}

} // namespace fractile::driver

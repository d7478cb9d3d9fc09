// Puts detail::Followed around each __ubuf__ pointer that `*`, `[]` or `->` follows. The pointer itself keeps its
// value, so its differences and its casts to integers are those of a device.
#include <tuple>

#include "tools/driver/rewrite/operands.hpp"
#include "tools/driver/rewrite/passes.hpp"

namespace fractile::driver {
namespace {

class DereferenceRewriter {
public:
    DereferenceRewriter(std::vector<Wrap>& wraps, const Tokens& tokens, AddressSpaces& spaces)
        : wraps_(wraps), tokens_(tokens), spaces_(spaces)
    {
    }

    void Visit(TokenIndex index)
    {
        if (tokens_[index] == "*") {
            Follow({index + 1, EndOfOperand(tokens_, spaces_, index + 1)}, index);
        } else if (tokens_[index].IsOneOf({"[", "->"})) {
            const TokenIndex start = StartOfOperand(tokens_, index);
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
            wraps_.push_back({pointer, Wrap::Layer::Offset, "::fractile::detail::Followed"});
        }
    }

    bool TakesAddress(TokenIndex at) const { return tokens_[at] == "&" && !EndsOperand(tokens_[at - 1]); }

    // Whether this is the name in a declaration such as `T* p[2]`, which looks like the product `a * p[i]`.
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

    std::vector<Wrap>& wraps_;
    const Tokens& tokens_;
    AddressSpaces& spaces_;
};

std::vector<TokenRange> RangesOfUsersCode(const Tokens& tokens)
{
    std::vector<TokenRange> ranges;
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        if (tokens.IsUsers(index)) {
            if (ranges.empty() || ranges.back().end != index) {
                ranges.push_back({index, index});
            }
            ++ranges.back().end;
        }
    }
    return ranges;
}

} // namespace

bool RewriteDereferences(Editor& editor, const Tokens& tokens, bool announcesAccesses)
{
    const std::vector<TokenRange> users = RangesOfUsersCode(tokens);
    const bool namesUb =
        std::ranges::any_of(users, [&](TokenRange range) { return tokens.HasAtAnyDepth(range, {"__ubuf__"}); });
    AddressSpaces spaces(tokens, users);
    std::vector<Wrap> wraps =
        announcesAccesses ? WrapsOfRawAccesses(editor, tokens, spaces, users) : std::vector<Wrap>{};
    const bool hasAccesses = !wraps.empty();
    DereferenceRewriter rewriter(wraps, tokens, spaces);
    for (const TokenRange& range : users) {
        for (TokenIndex index = range.begin; namesUb && index < range.end; ++index) {
            rewriter.Visit(index);
        }
    }
    std::ranges::sort(wraps, {},
                      [](const Wrap& wrap) { return std::tuple(wrap.range.begin, -wrap.range.end, wrap.layer); });
    for (const Wrap& wrap : wraps) {
        editor.InsertBefore(wrap.range.begin, wrap.function + "(");
        editor.InsertBefore(wrap.range.end, ")");
    }
    return hasAccesses;
}

} // namespace fractile::driver

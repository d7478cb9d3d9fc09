// In device code the vendor's compiler breaks a tie between overloads in favour of the device-only one. C++ breaks
// it in favour of the one that is no template, so an overloaded function for both sides becomes a template.
#include <map>
#include <set>

#include "driver/rewrite/passes.hpp"
#include "driver/rewrite/syntax.hpp"

namespace fractile::driver {
namespace {

bool Has(const Tokens& tokens, TokenRange range, std::string_view word)
{
    return tokens.Find(range, {word}) != range.end;
}

bool IsForBothSides(const Tokens& tokens, TokenRange head)
{
    return Has(tokens, head, "__host_aicore__") || (Has(tokens, head, "__host__") && Has(tokens, head, "__aicore__"));
}

// The name of the free function, no template, whose declaration holds this token.
TokenIndex PlainFunctionAround(const Tokens& tokens, TokenIndex index)
{
    if (KindOfScope(tokens, tokens[index].parent) != ScopeKind::Namespace) {
        return kNoToken;
    }
    const Declaration declaration = DeclarationAround(tokens, index);
    if (declaration.declarators.size() != 1 || declaration.specifiers.isTemplate ||
        Has(tokens, declaration.specifiers.range, "extern")) {
        return kNoToken;
    }
    const Declarator& declarator = declaration.declarators.front();
    return declarator.isFunction && declarator.name.owner == kNoToken ? declarator.name.last : kNoToken;
}

} // namespace

void RewriteOverloads(Editor& editor, const Tokens& tokens)
{
    std::map<std::string_view, std::set<TokenIndex>> declarations;
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        if (tokens[index].IsOneOf({"__host_aicore__", "__host__"})) {
            const TokenIndex name = PlainFunctionAround(tokens, index);
            if (name != kNoToken && IsForBothSides(tokens, {StatementStart(tokens, name), name})) {
                declarations[tokens[name].text].insert(name);
            }
        }
    }
    // A function with no rival stays as it is, since a template could not be defined in another file.
    for (TokenIndex index = 0; index < tokens.Size() && !declarations.empty(); ++index) {
        const auto found = declarations.find(tokens[index].text);
        if (found == declarations.end() || found->second.contains(index) ||
            PlainFunctionAround(tokens, index) != index) {
            continue;
        }
        for (const TokenIndex name : found->second) {
            editor.InsertBefore(StatementStart(tokens, name), "template <class...>");
        }
        declarations.erase(found);
    }
}

} // namespace fractile::driver

// In device code the vendor's compiler breaks a tie between overloads in favour of the device-only one. C++ breaks
// it in favour of the one that is no template, so an overloaded function for both sides becomes a template.
// Host code cannot call a device-only function at all, so its calls gain `<>`, which admits templates alone.
#include <map>
#include <set>
#include <vector>

#include "tools/driver/rewrite/passes.hpp"
#include "tools/driver/rewrite/syntax.hpp"

namespace fractile::driver {
namespace {

bool IsForBothSides(const Tokens& tokens, TokenRange head)
{
    return tokens.Has(head, {"__host_aicore__"}) ||
           (tokens.Has(head, {"__host__"}) && tokens.Has(head, {"__aicore__"}));
}

// The name of the free function, no template, whose declaration holds this token.
TokenIndex PlainFunctionAround(const Tokens& tokens, TokenIndex index)
{
    if (ScopeAround(tokens, index) != ScopeKind::Namespace) {
        return kNoToken;
    }
    const Declaration declaration = DeclarationAround(tokens, index);
    if (declaration.declarators.size() != 1 || declaration.specifiers.isTemplate ||
        tokens.Has(declaration.specifiers.range, {"extern"})) {
        return kNoToken;
    }
    const Declarator& declarator = declaration.declarators.front();
    return declarator.isFunction && declarator.name.owner == kNoToken ? declarator.name.last : kNoToken;
}

// The library's functions carry no marker here, but are device-only in the vendor's headers.
bool IsDeviceOnly(const Tokens& tokens, TokenIndex name)
{
    return tokens.Has(StatementUpTo(tokens, name), {"__aicore__"}) || tokens[tokens[name].parent - 1] == "AscendC";
}

// Whether a token lies in the body of a function that only the host can run.
bool IsInHostCode(const Tokens& tokens, TokenIndex index)
{
    const TokenRange head = FunctionAround(tokens, index);
    return !head.Empty() && !IsDeviceHead(tokens, head) && !tokens.Has(head, {"constexpr"});
}

// Every mention of one name that some function for both sides has.
struct Overloads {
    std::set<TokenIndex> forBothSides;
    std::vector<TokenIndex> hostCalls;
    bool hasRival = false;            // another plain function has the name
    bool hostHasOtherMeaning = false; // a plain host function, a member or a variable, which `<>` would exclude

    void Add(const Tokens& tokens, TokenIndex mention)
    {
        const bool isCall = tokens[mention + 1] == "(";
        if (forBothSides.contains(mention) || tokens[mention - 1].IsOneOf({".", "->", "::"})) {
            return;
        }
        if (PlainFunctionAround(tokens, mention) == mention) {
            hasRival = true;
            hostHasOtherMeaning |= !IsDeviceOnly(tokens, mention);
        } else if (ScopeAround(tokens, mention) == ScopeKind::Class) {
            hostHasOtherMeaning |= !tokens[mention - 1].IsOneOf({"=", "+", "-", "/"});
        } else if (!isCall) {
            hostHasOtherMeaning |= tokens[mention + 1] != "<";
        } else if (mention > *forBothSides.begin() && IsInHostCode(tokens, mention)) {
            hostCalls.push_back(mention);
        }
    }
};

} // namespace

void RewriteOverloads(Editor& editor, const Tokens& tokens)
{
    std::map<std::string_view, Overloads> names;
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        if (tokens[index].IsOneOf({"__host_aicore__", "__host__"})) {
            const TokenIndex name = PlainFunctionAround(tokens, index);
            if (name != kNoToken && IsForBothSides(tokens, StatementUpTo(tokens, name))) {
                names[tokens[name].text].forBothSides.insert(name);
            }
        }
    }
    for (TokenIndex index = 0; index < tokens.Size() && !names.empty(); ++index) {
        if (const auto found = names.find(tokens[index].text); found != names.end()) {
            found->second.Add(tokens, index);
        }
    }
    for (const auto& [name, overloads] : names) {
        // A function with no rival stays as it is, since a template could not be defined in another file.
        if (!overloads.hasRival) {
            continue;
        }
        for (const TokenIndex declared : overloads.forBothSides) {
            editor.InsertBefore(StatementStart(tokens, declared), "template <class...>");
        }
        if (!overloads.hostHasOtherMeaning) {
            for (const TokenIndex call : overloads.hostCalls) {
                editor.InsertBefore(call + 1, "<>");
            }
        }
    }
}

} // namespace fractile::driver

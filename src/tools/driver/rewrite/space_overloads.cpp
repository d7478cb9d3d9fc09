// Without their qualifiers, f(__gm__ T*) and f(__ubuf__ T*) would be one function. So each gains a first parameter
// whose type lists its spaces, and each call gains the argument that the spaces of its own arguments choose.
#include <algorithm>
#include <map>

#include "tools/driver/rewrite/address_spaces.hpp"
#include "tools/driver/rewrite/passes.hpp"

namespace fractile::driver {
namespace {

using Spaces = std::vector<const AddressSpace*>; // of each parameter or argument; null where there is none

struct Signature {
    TokenIndex name;
    std::string plainTypes; // with the function's scope, and without the qualifiers
    Spaces spaces;
};

std::string ScopeNameOf(const Tokens& tokens, TokenIndex index)
{
    std::string path;
    for (TokenIndex scope = tokens[index].parent; scope != kNoToken; scope = tokens[scope].parent) {
        // A namespace may be opened again, but a class may not.
        const bool isNamespace = KindOfScope(tokens, scope) == ScopeKind::Namespace;
        path += (isNamespace ? std::string(tokens[scope - 1].text) : std::to_string(scope)) + ":";
    }
    return path;
}

// The function whose parameters this bracket opens, if it is a declaration of one.
std::optional<Signature> SignatureAt(const Tokens& tokens, AddressSpaces& spaces, TokenIndex open)
{
    const ScopeKind scope = ScopeAround(tokens, open);
    const TokenRange head = StatementUpTo(tokens, open);
    if (tokens[open] != "(" || (scope != ScopeKind::Namespace && scope != ScopeKind::Class) ||
        !IsDeviceHead(tokens, head) || tokens.Has(head, {"=", ":", "__global__"})) {
        return {};
    }
    Signature signature = {open - 1, ScopeNameOf(tokens, open), {}};
    const auto spell = [&](TokenRange range, TokenIndex skipped) {
        for (TokenIndex at = range.begin; at < range.end; ++at) {
            const bool counts = at != skipped && RoleOf(tokens[at].text) != WordRole::Marker;
            signature.plainTypes.append(counts ? tokens[at].text : "");
        }
        signature.plainTypes += ",";
    };
    spell({head.begin, tokens[head.begin] == "template" ? tokens.ClosingAngle(head.begin + 1) : 0}, kNoToken);
    spell({tokens[open - 2] == "::" ? open - 3 : open, open}, kNoToken);
    for (const TokenRange parameter : tokens.Split(open)) {
        const Specifiers specifiers = ParseSpecifiers(tokens, parameter.begin);
        const Declarator declarator = ParseDeclarator(tokens, specifiers.range.end);
        spell({parameter.begin, tokens.Find(parameter, {"="})}, declarator.name.last);
        signature.spaces.push_back(declarator.space != nullptr ? declarator.space
                                                               : spaces.OfSpecifiers(specifiers).space);
    }
    return signature;
}

std::string TagOf(const Spaces& spaces)
{
    std::string numbers;
    for (const AddressSpace* space : spaces) {
        numbers += (numbers.empty() ? "" : ", ") + std::to_string(space == nullptr ? 0 : space->Number());
    }
    return "::fractile::detail::InSpaces<" + numbers + ">";
}

bool HasSpace(const Spaces& spaces) { return std::ranges::count(spaces, nullptr) != std::ssize(spaces); }

// Every declaration and call of one name.
class OverloadSet {
public:
    OverloadSet(const Tokens& tokens, AddressSpaces& spaces, const std::vector<TokenIndex>& mentions)
        : tokens_(tokens), spaces_(spaces)
    {
        for (const TokenIndex name : mentions) {
            if (const std::optional<Signature> signature = SignatureAt(tokens, spaces, name + 1)) {
                declared_.push_back(*signature);
            } else if (IsDeviceHead(tokens, FunctionAround(tokens, name))) {
                calls_.push_back(name);
            }
        }
    }

    void Rewrite(Editor& editor) const
    {
        const auto clashes = [&](const Signature& one) {
            return std::ranges::any_of(declared_, [&](const Signature& other) {
                return one.plainTypes == other.plainTypes && one.spaces != other.spaces;
            });
        };
        if (std::ranges::none_of(declared_, clashes)) {
            return;
        }
        for (const Signature& signature : declared_) {
            if (HasSpace(signature.spaces)) {
                editor.InsertBefore(signature.name + 2, TagOf(signature.spaces) + ",");
            }
        }
        for (const TokenIndex call : calls_) {
            const TokenIndex open = tokens_.AfterTemplateArguments(call);
            if (const Spaces chosen = tokens_[open] == "(" ? Choose(call, open) : Spaces{}; HasSpace(chosen)) {
                editor.InsertBefore(open + 1, TagOf(chosen) + "{},");
            }
        }
    }

private:
    // Whether the type is a template's parameter, which may hide any space.
    bool IsDeduced(TokenRange argument) const
    {
        const SpaceType type = spaces_.OfExpression(argument);
        for (TokenIndex at = 0; at < argument.begin && type.space == nullptr && type.indirections == 0; ++at) {
            if (tokens_[at] == type.className && tokens_[at - 1].IsOneOf({"class", "typename"}) &&
                tokens_[at - 2].IsOneOf({"<", ","}) && tokens_.IsUsers(at)) {
                return true;
            }
        }
        return false;
    }

    // Higher for each space that matches, and for the right number of arguments. Negative if the call cannot be this
    // one's.
    int ScoreOf(const Spaces& parameters, const std::vector<TokenRange>& arguments) const
    {
        int score = parameters.size() == arguments.size() ? 1 : 0;
        for (size_t at = 0; at < arguments.size() && score >= 0; ++at) {
            if (at >= parameters.size()) {
                score = -1;
            } else if (parameters[at] != nullptr) {
                score = parameters[at] == spaces_.OfExpression(arguments[at]).space ? score + 2 : -1;
            }
        }
        return score;
    }

    // Whether an argument that `chosen` takes with no space might suit another overload once its type is known.
    bool DependsOnDeduction(const Spaces& chosen, const std::vector<TokenRange>& arguments) const
    {
        for (size_t at = 0; at < arguments.size(); ++at) {
            const auto takesSpace = [&](const Signature& one) {
                return at < one.spaces.size() && one.spaces[at] != nullptr;
            };
            if (chosen[at] == nullptr && std::ranges::any_of(declared_, takesSpace) && IsDeduced(arguments[at])) {
                return true;
            }
        }
        return false;
    }

    // The spaces of the overload that suits the arguments best.
    Spaces Choose(TokenIndex call, TokenIndex open) const
    {
        const std::vector<TokenRange> arguments = tokens_.Split(open);
        const Spaces* best = nullptr;
        int bestScore = -1;
        for (const Signature& signature : declared_) {
            if (const int score = ScoreOf(signature.spaces, arguments); score > bestScore) {
                best = &signature.spaces;
                bestScore = score;
            }
        }
        // A member or a qualified name may be another function, and then the compiler knows best.
        if (best != nullptr ? DependsOnDeduction(*best, arguments) : !tokens_[call - 1].IsOneOf({".", "->", "::"})) {
            throw SourceError(tokens_, call,
                              "'" + std::string(tokens_[call].text) +
                                  "' is overloaded by address space, and these arguments show no space that it takes; "
                                  "cast each pointer, as in (__gm__ float*)pointer");
        }
        return best == nullptr ? Spaces{} : *best;
    }

    const Tokens& tokens_;
    AddressSpaces& spaces_;
    std::vector<Signature> declared_;
    std::vector<TokenIndex> calls_;
};

} // namespace

void RewriteSpaceOverloads(Editor& editor, const Tokens& tokens)
{
    // The names of functions that have a qualified parameter.
    std::map<std::string_view, std::vector<TokenIndex>> mentions;
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        const TokenIndex open = tokens[index].parent;
        if (tokens[open] == "(" && FindAddressSpace(tokens[index].text) != nullptr && tokens[open - 1].IsName()) {
            mentions.try_emplace(tokens[open - 1].text);
        }
    }
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        if (tokens.IsUsers(index) && tokens[index + 1].IsOneOf({"(", "<"}) && mentions.contains(tokens[index].text)) {
            mentions[tokens[index].text].push_back(index);
        }
    }
    AddressSpaces spaces(tokens);
    for (const auto& [name, places] : mentions) {
        OverloadSet(tokens, spaces, places).Rewrite(editor);
    }
}

} // namespace fractile::driver

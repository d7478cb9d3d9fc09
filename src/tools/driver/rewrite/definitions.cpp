// A constant, an alias and a default template argument all read `NAME = VALUE`. What precedes tells them from an
// assignment.
#include "tools/driver/rewrite/definitions.hpp"

#include "tools/driver/rewrite/editor.hpp"
#include "tools/driver/rewrite/syntax.hpp"

namespace fractile::driver {
namespace {

// Empty unless this token is the name in a definition.
TokenRange ValueDefinedAt(const Tokens& tokens, TokenIndex name)
{
    if (tokens[name + 1] != "=" || !tokens.IsUsers(name) || ScopeAround(tokens, name) == ScopeKind::Parentheses) {
        return {};
    }
    const TokenIndex start = StatementStart(tokens, name);
    const TokenIndex endOfHead = tokens[start] == "template" ? tokens.ClosingAngle(start + 1) : kNoToken;
    if (name < endOfHead) {
        return {name + 2, tokens.Find({name + 2, endOfHead}, {","})};
    }
    if (tokens[name - 1] == "using" || tokens.Has({start, name}, {"constexpr", "const"})) {
        return {name + 2, tokens.FindFrom(name + 2, {",", ";"})};
    }
    return {};
}

Definition DefinitionAt(const Tokens& tokens, TokenIndex name)
{
    return {std::string(tokens[name].text), tokens.FileOf(name).path, tokens[name].line};
}

} // namespace

std::vector<Definition> DefinitionsOf(const Tokens& tokens, const std::string& name)
{
    std::vector<Definition> definitions;
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        if (tokens[index] == name && !ValueDefinedAt(tokens, index).Empty()) {
            definitions.push_back(DefinitionAt(tokens, index));
        }
    }
    return definitions;
}

std::string Redefine(std::string preprocessed, std::span<const Redefinition> redefinitions)
{
    if (redefinitions.empty()) {
        return preprocessed;
    }
    const Tokens tokens(preprocessed);
    Editor editor(tokens);
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        for (const auto& [definition, value] : redefinitions) {
            if (tokens[index] != definition.name || DefinitionAt(tokens, index) != definition) {
                continue;
            }
            if (const TokenRange old = ValueDefinedAt(tokens, index); !old.Empty()) {
                editor.Erase(old);
                editor.InsertBefore(old.begin, value + ' ');
            }
        }
    }
    return editor.Result();
}

} // namespace fractile::driver

// Recognises statements, scopes and declarations.
#include "tools/driver/rewrite/syntax.hpp"

#include <algorithm>

namespace fractile::driver {
namespace {

// A closing brace ends its statement unless something carries on, as in `: a{1}, b{2} {` and `} else`.
bool EndsStatement(const Tokens& tokens, TokenIndex index)
{
    const Token& next = tokens[index + 1];
    return tokens[index] == ";" || (tokens[index] == "}" && !next.IsOneOf({",", "else", ";", ".", ">"}) &&
                                    !(next == "{" && tokens[tokens[index].partner - 1].IsName()));
}

TokenIndex SkipLabels(const Tokens& tokens, TokenIndex at)
{
    while (true) {
        if (tokens[at] == "case") {
            at = tokens.FindFrom(at, {":", ";"}) + 1;
        } else if (tokens[at].kind == TokenKind::Word && tokens[at + 1] == ":" && tokens[at] != "struct") {
            at += 2;
        } else {
            return at;
        }
    }
}

// Skips `[[...]]`, `alignas(...)` and their kin.
TokenIndex SkipAttributes(const Tokens& tokens, TokenIndex at)
{
    while (true) {
        if (tokens[at] == "[" && tokens[at + 1] == "[") {
            at = tokens.After(at);
        } else if (RoleOf(tokens[at].text) == WordRole::Attribute && tokens[at + 1] == "(") {
            at = tokens.After(at + 1);
        } else {
            return at;
        }
    }
}

bool IsQualifier(const Token& token)
{
    const WordRole role = RoleOf(token.text);
    return role == WordRole::Specifier || role == WordRole::Marker;
}

TokenIndex ParsePointers(const Tokens& tokens, TokenIndex at, Declarator& declarator)
{
    for (at = SkipAttributes(tokens, at);; at = SkipAttributes(tokens, at + 1)) {
        if (tokens[at] == "*") {
            ++declarator.pointers;
        } else if (tokens[at].IsOneOf({"&", "&&"})) {
            declarator.isReference = true;
        } else if (!IsQualifier(tokens[at]) && tokens[at] != "...") {
            return at;
        } else if (declarator.space == nullptr) {
            declarator.space = FindAddressSpace(tokens[at].text);
        }
    }
}

Declaration ParseAlias(const Tokens& tokens, TokenIndex name)
{
    Declaration alias = {ParseSpecifiers(tokens, name + 2), {}, true};
    Declarator declarator = ParseDeclarator(tokens, alias.specifiers.range.end);
    declarator.name = {name, kNoToken, name + 1};
    alias.declarators.push_back(declarator);
    return alias;
}

} // namespace

bool IsControlHead(const Tokens& tokens, TokenIndex parenthesis)
{
    return tokens[parenthesis - 1].IsOneOf({"for", "if", "while", "switch", "constexpr"});
}

TokenIndex StatementStart(const Tokens& tokens, TokenIndex index)
{
    const TokenIndex first = tokens[index].parent + 1;
    TokenIndex at = index;
    while (at > first && !EndsStatement(tokens, at - 1)) {
        at = tokens.Before(at);
    }
    return std::min(SkipLabels(tokens, at), index);
}

TokenIndex StatementEnd(const Tokens& tokens, TokenIndex index)
{
    const TokenIndex last = tokens.Inside(tokens[index].parent).end;
    TokenIndex at = tokens.After(index);
    while (at < last && !EndsStatement(tokens, at - 1)) {
        at = tokens.After(at);
    }
    return at;
}

ScopeKind KindOfScope(const Tokens& tokens, TokenIndex bracket)
{
    if (bracket == kNoToken) {
        return ScopeKind::Namespace;
    }
    if (tokens[bracket] != "{") {
        return ScopeKind::Parentheses;
    }
    const TokenIndex start = StatementStart(tokens, bracket);
    if (tokens.Has({start, bracket}, {"namespace"}) ||
        (tokens[bracket - 2] == "extern" && tokens[bracket - 1].kind == TokenKind::Literal)) {
        return ScopeKind::Namespace;
    }
    const Specifiers head = ParseSpecifiers(tokens, start);
    const TokenIndex next = head.range.end + (tokens[head.range.end] == "final" ? 1 : 0);
    const bool isClass =
        tokens.Has(head.range, {"struct", "class", "union"}) && (next == bracket || tokens[next] == ":");
    return isClass ? ScopeKind::Class : ScopeKind::Block;
}

std::string_view ClassOfScope(const Tokens& tokens, TokenIndex brace)
{
    const ScopeKind kind = KindOfScope(tokens, brace);
    if (kind != ScopeKind::Class && (kind != ScopeKind::Block || ScopeAround(tokens, brace) != ScopeKind::Namespace)) {
        return {};
    }
    const Specifiers head = ParseSpecifiers(tokens, StatementStart(tokens, brace));
    if (kind == ScopeKind::Class || tokens[head.range.end].IsOneOf({"(", "::"})) {
        return tokens[head.type].text; // `A::A(` and `A::~A(` read as a type too
    }
    return tokens[ParseDeclarator(tokens, head.range.end).name.owner].text;
}

TokenRange FunctionAround(const Tokens& tokens, TokenIndex index)
{
    TokenRange function;
    for (TokenIndex scope = tokens[index].parent; scope != kNoToken; scope = tokens[scope].parent) {
        if (KindOfScope(tokens, scope) == ScopeKind::Block) {
            const TokenRange head = StatementUpTo(tokens, scope);
            function = tokens.Has(head, {"("}) ? head : function;
        }
    }
    return function;
}

bool IsDeviceHead(const Tokens& tokens, TokenRange head)
{
    return tokens.HasAtAnyDepth(head, {"__aicore__", "__host_aicore__", "__global__"});
}

QualifiedName ParseName(const Tokens& tokens, TokenIndex start)
{
    QualifiedName name = {.end = start};
    TokenIndex at = start + (tokens[start] == "::" ? 1 : 0);
    while (tokens[at].IsName() || (tokens[at] == "operator" && name.last != kNoToken)) {
        name = {at, name.last, tokens.AfterTemplateArguments(at)};
        if (tokens[name.end] != "::") {
            break;
        }
        at = name.end + (tokens[name.end + 1] == "template" ? 2 : 1);
    }
    return name;
}

Specifiers ParseSpecifiers(const Tokens& tokens, TokenIndex start)
{
    Specifiers specifiers;
    TokenIndex at = start;
    while (true) {
        at = SkipAttributes(tokens, at);
        const Token& token = tokens[at];
        if (token == "template") {
            specifiers.isTemplate = true;
            at = tokens.AfterTemplateArguments(at);
        } else if (IsQualifier(token) || (token.kind == TokenKind::Literal && tokens[at - 1] == "extern")) {
            if (specifiers.space == nullptr) {
                specifiers.space = FindAddressSpace(token.text);
            }
            ++at;
        } else if (RoleOf(token.text) == WordRole::Type) {
            specifiers.type = at++;
        } else if (specifiers.type == kNoToken && token == "decltype") {
            specifiers.type = at;
            at = tokens.After(at + 1);
            at = tokens[at] == "::" ? ParseName(tokens, at).end : at;
        } else if (const QualifiedName name = ParseName(tokens, at);
                   specifiers.type == kNoToken && name.last != kNoToken) {
            specifiers.type = name.last;
            at = name.end;
        } else {
            specifiers.range = {start, at};
            return specifiers;
        }
    }
}

Declarator ParseDeclarator(const Tokens& tokens, TokenIndex start)
{
    Declarator declarator;
    TokenIndex at = ParsePointers(tokens, start, declarator);
    if (tokens[at] == "(" && tokens[at + 1].IsOneOf({"*", "&"}) && tokens[tokens.After(at)] == "[") {
        declarator.name = ParseName(tokens, ParsePointers(tokens, at + 1, declarator));
        at = tokens.After(at);
    } else {
        declarator.name = ParseName(tokens, at);
        at = declarator.name.end;
    }
    for (at = SkipAttributes(tokens, at); tokens[at] == "["; at = SkipAttributes(tokens, tokens.After(at))) {
        ++declarator.dimensions;
    }
    if (tokens[at].IsOneOf({"(", "{"})) {
        declarator.isFunction = tokens[at] == "(";
        declarator.initializer = tokens.Inside(at);
        at = tokens.After(at);
    } else if (tokens[at] == "=") {
        const TokenIndex end = tokens.Find({at, tokens.Inside(tokens[at].parent).end}, {",", ";"});
        declarator.initializer = {at + 1, end};
        at = end;
    }
    declarator.end = at;
    return declarator;
}

Declaration DeclarationAround(const Tokens& tokens, TokenIndex index)
{
    const TokenIndex parent = tokens[index].parent;
    const bool isControlHead = tokens[parent] == "(" && IsControlHead(tokens, parent);
    const bool isParameter = tokens[parent] == "(" && !isControlHead;
    TokenIndex start = StatementStart(tokens, index);
    while (isParameter) {
        const TokenIndex comma = tokens.Find({start, tokens.Inside(parent).end}, {","});
        if (comma >= index) {
            break;
        }
        start = comma + 1;
    }

    Declaration declaration = {ParseSpecifiers(tokens, start), {}};
    const TokenRange words = declaration.specifiers.range;
    if (tokens[words.end] == "using" && tokens[words.end + 2] == "=") {
        return ParseAlias(tokens, words.end + 1);
    }
    declaration.declaresTypes = tokens.Has(words, {"typedef"});
    for (TokenIndex at = words.end; declaration.specifiers.type != kNoToken;) {
        const Declarator declarator = ParseDeclarator(tokens, at);
        // `a * b[i]` in a condition or an argument is a product.
        const bool isProduct = isControlHead && declarator.initializer.Empty() && tokens[declarator.end] != ":";
        if (declarator.name.last == kNoToken || isProduct) {
            break;
        }
        declaration.declarators.push_back(declarator);
        if (isParameter || tokens[declarator.end] != ",") {
            break;
        }
        at = declarator.end + 1;
    }
    return declaration;
}

MarkedFunction FunctionMarkedAt(const Tokens& tokens, TokenIndex marker)
{
    TokenIndex start = marker;
    for (const TokenIndex first = StatementStart(tokens, marker); start > first && tokens[start - 1] != ">";) {
        start = tokens.Before(start);
    }
    const Specifiers specifiers = ParseSpecifiers(tokens, start);
    const Declarator declarator = ParseDeclarator(tokens, specifiers.range.end);
    const TokenIndex endOfHead = EndOfHead(tokens, declarator.end);
    const bool isFunction = declarator.isFunction && declarator.name.last != kNoToken;
    return {.marker = marker,
            .specifiers = specifiers,
            .declarator = declarator,
            .name = declarator.name.last,
            .parameters = declarator.initializer.begin - 1,
            .endOfHead = endOfHead,
            .isFunction = isFunction,
            .hasBody = isFunction && tokens[endOfHead].OpensClosedBraces()};
}

std::vector<TokenIndex> ParameterNames(const Tokens& tokens, TokenIndex parenthesis)
{
    std::vector<TokenIndex> names;
    for (const TokenRange parameter : tokens.Split(parenthesis)) {
        names.push_back(ParseDeclarator(tokens, ParseSpecifiers(tokens, parameter.begin).range.end).name.last);
    }
    return names;
}

} // namespace fractile::driver

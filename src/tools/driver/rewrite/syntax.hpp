// As much of the grammar of statements and declarations as can be told without knowing which names are types.
#pragma once

#include <vector>

#include "tools/driver/rewrite/tokens.hpp"
#include "tools/driver/rewrite/words.hpp"

namespace fractile::driver {

// The bounds of the statement or declaration that holds a token, within the token's own brackets.
TokenIndex StatementStart(const Tokens& tokens, TokenIndex index);
TokenIndex StatementEnd(const Tokens& tokens, TokenIndex index);

// The part of that statement which precedes the token.
inline TokenRange StatementUpTo(const Tokens& tokens, TokenIndex index)
{
    return {StatementStart(tokens, index), index};
}

// The head of a function is all that precedes its body. From a token in it, this finds the body's `{`, or else the `;`.
inline TokenIndex EndOfHead(const Tokens& tokens, TokenIndex index) { return tokens.FindFrom(index, {"{", ";"}); }

// Whether a parenthesis is that of an `if`, a loop or a `switch`.
bool IsControlHead(const Tokens& tokens, TokenIndex parenthesis);

enum class ScopeKind : uint8_t { Namespace, Class, Block, Parentheses };

// What a bracket opens; kNoToken stands for the whole unit.
ScopeKind KindOfScope(const Tokens& tokens, TokenIndex bracket);

inline ScopeKind ScopeAround(const Tokens& tokens, TokenIndex index)
{
    return KindOfScope(tokens, tokens[index].parent);
}

// The class that a brace opens, or of which it opens a member function defined outside it. Empty otherwise.
std::string_view ClassOfScope(const Tokens& tokens, TokenIndex brace);

// The head of the outermost function around a token. Empty outside functions.
TokenRange FunctionAround(const Tokens& tokens, TokenIndex index);

// Whether these words declare a function that a core can run.
bool IsDeviceHead(const Tokens& tokens, TokenRange head);

// `a::b<c>::d<e>` starting at some token.
struct QualifiedName {
    TokenIndex last = kNoToken;  // d; kNoToken if there is no name
    TokenIndex owner = kNoToken; // b
    TokenIndex end = kNoToken;
};

QualifiedName ParseName(const Tokens& tokens, TokenIndex start);

// The words before the first declarator.
struct Specifiers {
    TokenRange range;
    TokenIndex type = kNoToken; // the type's last name, `auto` or the like
    const AddressSpace* space = nullptr;
    bool isTemplate = false;
};

Specifiers ParseSpecifiers(const Tokens& tokens, TokenIndex start);

struct Declarator {
    QualifiedName name;
    const AddressSpace* space = nullptr;
    int pointers = 0;
    int dimensions = 0;
    bool isReference = false;
    bool isFunction = false; // or a variable initialised in parentheses, which looks the same
    TokenRange initializer;
    TokenIndex end = kNoToken;
};

// The name may be absent, as in a cast.
Declarator ParseDeclarator(const Tokens& tokens, TokenIndex start);

struct Declaration {
    Specifiers specifiers;
    std::vector<Declarator> declarators;
    bool declaresTypes = false; // typedef or using
};

// The declaration that a token is a direct part of. It has no declarators if the token stands in something else.
Declaration DeclarationAround(const Tokens& tokens, TokenIndex index);

// What a marker such as __global__ or __simd_vf__ is written on.
struct MarkedFunction {
    TokenIndex marker;
    Specifiers specifiers; // without the template parameters, in which a comparison may look like a bracket
    Declarator declarator;
    TokenIndex name;
    TokenIndex parameters; // their parenthesis
    TokenIndex endOfHead;
    bool isFunction; // false if the marker stands on something else, which the compiler will report
    bool hasBody;
};

MarkedFunction FunctionMarkedAt(const Tokens& tokens, TokenIndex marker);

// One for each parameter in these parentheses; kNoToken for one without a name.
std::vector<TokenIndex> ParameterNames(const Tokens& tokens, TokenIndex parenthesis);

} // namespace fractile::driver

// Turns kernel<<<config>>>(arguments) into one expression of plain C++.
#include "tools/driver/rewrite/passes.hpp"
#include "tools/driver/rewrite/syntax.hpp"

namespace fractile::driver {
namespace {

// `<<` followed by `<` is not C++, except in `operator<<<T>`. Formatters put a space between them.
bool OpensLaunch(const Tokens& tokens, TokenIndex index)
{
    return tokens[index] == "<<" && tokens[index + 1] == "<" && tokens[index - 1] != "operator";
}

// The parenthesis after `>>>`. The last one counts, since the configuration may hold `f<a<b<c>>>(x)`.
TokenIndex FindArguments(const Tokens& tokens, TokenIndex open)
{
    TokenIndex arguments = kNoToken;
    const TokenIndex end = tokens.Inside(tokens[open].parent).end;
    for (TokenIndex at = open + 2; at < end && tokens[at] != ";" && !OpensLaunch(tokens, at); at = tokens.After(at)) {
        if (tokens[at] == "(" && tokens[at].partner != kNoToken && tokens[at - 1] == ">" && tokens[at - 2] == ">" &&
            tokens[at - 3] == ">") {
            arguments = at;
        }
    }
    return arguments;
}

// Whether the token could end `name<...>`, `table[i]` or `Pick(i)`, as opposed to `if (...)` or `(void)`.
bool MayEndCallee(const Tokens& tokens, TokenIndex index)
{
    if (tokens[index] == ")") {
        const TokenIndex open = tokens[index].partner;
        return open != kNoToken && (tokens[open - 1].IsName() || tokens[open - 1].IsOneOf({">", "]"}));
    }
    return tokens[index].IsName() || tokens[index].IsOneOf({">", "]"});
}

bool NamesKernel(const Tokens& tokens, TokenIndex name)
{
    for (TokenIndex at = 0; at < name; ++at) {
        if (tokens[at] == "__global__" && tokens[FunctionMarkedAt(tokens, at).name] == tokens[name].text) {
            return true;
        }
    }
    return false;
}

// In `k<a < b>` the nearer `<` is a comparison, so a kernel's name further left decides.
TokenIndex OpeningOfArguments(const Tokens& tokens, TokenIndex close)
{
    const TokenIndex nearest = tokens.OpeningAngle(close);
    for (TokenIndex at = nearest; at > tokens[close].parent && !tokens[at].IsOneOf({";", "{"});
         at = tokens.Before(at)) {
        if (OpensLaunch(tokens, at)) {
            break;
        }
        if (tokens[at] == "<" && NamesKernel(tokens, at - 1)) {
            return at;
        }
    }
    return nearest;
}

// The start of the postfix expression that ends before `end`, or kNoToken.
TokenIndex FindKernel(const Tokens& tokens, TokenIndex end)
{
    for (TokenIndex at = end;;) {
        if (tokens[at - 1].IsOneOf({")", "]"})) {
            at = tokens.Before(at);
            if (!MayEndCallee(tokens, at - 1)) {
                return at;
            }
            continue;
        }
        at = tokens[at - 1] == ">" ? OpeningOfArguments(tokens, at - 1) : at;
        if (!tokens[--at].IsName()) {
            return kNoToken;
        }
        at -= tokens[at - 1] == "template" ? 1 : 0;
        if (!tokens[at - 1].IsOneOf({"::", ".", "->"})) {
            return at;
        }
        if (tokens[--at] == "::" && !tokens[at - 1].IsName() && tokens[at - 1] != ">") {
            return at;
        }
    }
}

} // namespace

void RewriteLaunches(Editor& editor, const Tokens& tokens)
{
    // Backwards, so that a launch within a configuration is done before that is moved.
    for (TokenIndex open = tokens.Size() - 1; open >= 0; --open) {
        if (!OpensLaunch(tokens, open)) {
            continue;
        }
        const TokenIndex kernel = FindKernel(tokens, open);
        const TokenIndex arguments = FindArguments(tokens, open);
        const TokenRange config = {open + 2, arguments - 3};
        if (kernel == kNoToken || config.Empty()) {
            throw SourceError(tokens, open, "malformed launch; write kernel<<<blocks, nullptr, stream>>>(arguments)");
        }
        editor.InsertBefore(kernel, "::fractile::detail::Chevrons(" + editor.Cut(config) + ").Submit((");
        editor.Erase({open, arguments});
        editor.InsertBefore(tokens[arguments].partner, "), 0)");
    }
}

} // namespace fractile::driver

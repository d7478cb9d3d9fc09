// Only names are compared, so a kernel is taken to depend on each function whose name occurs outside the host's
// functions.
#include "tools/driver/rewrite/host_functions.hpp"

#include <map>

#include "tools/driver/rewrite/syntax.hpp"

namespace fractile::driver {
namespace {

// The name of the host function whose body starts here, if its local types and its code are this unit's alone.
TokenIndex PlainFunctionAt(const Tokens& tokens, TokenIndex brace)
{
    if (!tokens[brace].OpensClosedBraces() || tokens[brace - 1] != ")" || !tokens.IsUsers(brace) ||
        ScopeAround(tokens, brace) != ScopeKind::Namespace) {
        return kNoToken;
    }
    const TokenRange head = StatementUpTo(tokens, brace);
    const bool isExcluded = tokens.HasAtAnyDepth(head, kImplicitlyCalled) ||
                            tokens.HasAtAnyDepth(head, {"template", "inline", "__inline__", "__forceinline__",
                                                        "constexpr", "consteval", "auto", "operator"});
    const Declarator declarator = ParseDeclarator(tokens, ParseSpecifiers(tokens, head.begin).range.end);
    const bool isPlain = declarator.isFunction && declarator.name.owner == kNoToken && !isExcluded;
    return isPlain && !IsDeviceHead(tokens, head) ? declarator.name.last : kNoToken;
}

// The definitions, in order, of the plain functions that no other code names, directly or through one another.
std::vector<TokenRange> HostFunctions(const Tokens& tokens)
{
    std::multimap<std::string_view, TokenRange> functions;
    std::vector<TokenRange> shared;
    TokenIndex rest = 0;
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        if (const TokenIndex name = PlainFunctionAt(tokens, index); name != kNoToken) {
            const TokenRange definition = {StatementStart(tokens, index), tokens.After(index)};
            functions.emplace(tokens[name].text, definition);
            shared.push_back({rest, definition.begin});
            rest = definition.end;
            index = rest - 1;
        }
    }
    for (shared.push_back({rest, tokens.Size()}); !shared.empty();) {
        const TokenRange range = shared.back();
        shared.pop_back();
        for (TokenIndex index = range.begin; index < range.end; ++index) {
            if (tokens[index].kind == TokenKind::Word) {
                const auto [first, last] = functions.equal_range(tokens[index].text);
                std::for_each(first, last, [&](const auto& function) { shared.push_back(function.second); });
                functions.erase(first, last);
            }
        }
    }
    std::vector<TokenRange> definitions;
    for (const auto& [name, definition] : functions) {
        definitions.push_back(definition);
    }
    std::ranges::sort(definitions, {}, &TokenRange::begin);
    return definitions;
}

bool IsInUnnamedNamespace(const Tokens& tokens, TokenIndex index)
{
    TokenIndex brace = tokens[index].parent;
    while (brace != kNoToken && tokens[brace - 1] != "namespace") {
        brace = tokens[brace].parent;
    }
    return brace != kNoToken;
}

bool MayBeDefinedElsewhere(const Tokens& tokens, const MarkedFunction& kernel)
{
    return kernel.isFunction && kernel.declarator.name.owner == kNoToken &&
           ScopeAround(tokens, kernel.marker) == ScopeKind::Namespace && !IsInUnnamedNamespace(tokens, kernel.marker) &&
           !tokens.Has(kernel.specifiers.range, {"static", "auto", "inline", "__inline__", "__forceinline__"});
}

} // namespace

std::string WithoutHostFunctions(const Editor& editor, const Tokens& tokens)
{
    std::string text;
    TokenIndex rest = 0;
    for (const TokenRange definition : HostFunctions(tokens)) {
        text += editor.TextOf({rest, definition.begin});
        rest = definition.end;
        // The template arguments of a launch stay in the text. If they change, the earlier object lacks that kernel,
        // and this tells so before the host's code is compiled in vain.
        for (TokenIndex launch = definition.begin; launch < definition.end; ++launch) {
            if (tokens[launch] == ">" && tokens[launch + 1] == "<<" && tokens[launch + 2] == "<") {
                for (TokenIndex at = tokens.OpeningAngle(launch); at != kNoToken && at < launch; ++at) {
                    text += tokens[at].text;
                }
            }
        }
    }
    // A pragma holds for what follows it, wherever it stands.
    for (const std::string_view pragma : tokens.Pragmas()) {
        text += pragma;
    }
    return text + editor.TextOf({rest, tokens.Size()});
}

std::vector<std::string> DeclareKernels(Editor& editor, const Tokens& tokens)
{
    std::vector<std::string> names;
    std::vector<MarkedFunction> definitions;
    for (TokenIndex marker = 0; marker < tokens.Size(); ++marker) {
        if (tokens[marker] != "__global__") {
            continue;
        }
        const MarkedFunction kernel = FunctionMarkedAt(tokens, marker);
        if (!MayBeDefinedElsewhere(tokens, kernel)) {
            return {};
        }
        if (tokens[kernel.endOfHead] == "{") {
            names.emplace_back(tokens[kernel.name].text);
            definitions.push_back(kernel);
        } else if (tokens[kernel.specifiers.range.begin] == "template") { // an explicit instantiation
            return {};
        }
    }
    for (const MarkedFunction& kernel : definitions) {
        const TokenIndex open = kernel.endOfHead;
        editor.Remove({kernel.marker, kernel.marker + 1}); // with the attributes that only a definition takes
        editor.Remove({open, tokens.After(open)});
        // The body that has just gone would have told the library of its architecture.
        editor.InsertBefore(open, "; [[maybe_unused]] static const bool fractileIsNoted" + std::to_string(open) +
                                      " = ::fractile::detail::NoteKernelFor(::fractile::kTarget.version);");
    }
    return names;
}

} // namespace fractile::driver

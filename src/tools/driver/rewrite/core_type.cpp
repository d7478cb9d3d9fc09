// Makes g_coreType the constant of the kind of core that the unit is compiled for. Code that can be reached from
// outside this unit's kernels may run on either kind, or on the host, so there it stays a value that is read as the
// code runs.
#include <map>
#include <set>

#include "tools/driver/rewrite/passes.hpp"
#include "tools/driver/rewrite/syntax.hpp"

namespace fractile::driver {
namespace {

// The name of the device function that this marker's declaration declares, if another unit can call it.
TokenIndex ExportedFunctionAt(const Tokens& tokens, TokenIndex marker)
{
    const TokenIndex scope = tokens[marker].parent;
    const TokenRange head = {StatementStart(tokens, marker), EndOfHead(tokens, marker)};
    if (tokens.Has(head,
                   {"inline", "__inline__", "__forceinline__", "static", "template", "constexpr", "__global__"}) ||
        tokens[scope - 1] == "namespace" ||
        (tokens[head.end] == "{" && KindOfScope(tokens, scope) != ScopeKind::Namespace)) {
        return kNoToken;
    }
    return tokens.Find({marker, head.end}, {"("}) - 1;
}

// Whether that code is a kernel, or names one. A name is followed to its initialiser or its body. One that has neither,
// such as a parameter, is taken for a kernel if the unit knows any.
bool LeadsToKernel(const Tokens& tokens, TokenRange code, const std::set<std::string_view>& kernels)
{
    for (TokenIndex index = code.begin; index < code.end; ++index) {
        if (kernels.contains(tokens[index].text)) {
            return true;
        }
    }
    TokenIndex name = code.begin;
    while (name < code.end && (tokens[name].IsOneOf({"(", "&", "::"}) || tokens[name + 1] == "::")) {
        ++name;
    }
    if (!tokens[name].IsName()) {
        return false;
    }
    for (TokenIndex at = code.begin - 3; at >= 0; --at) { // not from the `=` that has led here
        if (tokens[at].text != tokens[name].text || !tokens.IsUsers(at)) {
            continue;
        }
        if (tokens[at + 1] == "=") {
            return LeadsToKernel(tokens, {at + 2, tokens.FindFrom(at + 2, {";"})}, kernels);
        }
        if (const TokenIndex body = tokens.After(at + 1); tokens[at + 1] == "(" && tokens[body] == "{") {
            return LeadsToKernel(tokens, {body, tokens.After(body)}, kernels);
        }
    }
    return !kernels.empty();
}

// The ways into the unit's device code.
struct Entries {
    bool hasKernels = false;
    TokenIndex other = kNoToken; // one that is not a kernel of this unit
};

Entries FindEntries(const Tokens& tokens)
{
    Entries entries;
    TokenIndex exported = kNoToken;
    std::set<std::string_view> kernels;
    std::map<std::string_view, uint32_t> fileOfDeclaration;
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        const Token& token = tokens[index];
        if (!token.IsOneOf({"__global__", "__aicore__", "KernelKind", "RunOnCpu"}) || !tokens.IsUsers(index)) {
            continue;
        }
        const bool isDefinition = tokens[EndOfHead(tokens, index)] == "{";
        if (token == "__global__") {
            entries.hasKernels |= isDefinition;
            kernels.insert(tokens[FunctionMarkedAt(tokens, index).name].text);
        } else if (token == "RunOnCpu") { // ICPU_RUN_KF takes any callable
            const TokenRange arguments = tokens.Inside(tokens.FindFrom(index + 2, {"("}));
            const TokenRange callable = {arguments.begin, tokens.Find(arguments, {","})};
            entries.other = LeadsToKernel(tokens, callable, kernels) ? entries.other : index;
        } else if (token == "KernelKind") { // for fractile::Launch
            entries.other = index;
        } else if (const TokenIndex name = ExportedFunctionAt(tokens, index); name != kNoToken) {
            // Beside kernels, a function is taken to be theirs alone unless a header offers it.
            const bool isInHeader =
                fileOfDeclaration.try_emplace(tokens[name].text, token.file).first->second != token.file;
            exported = isDefinition ? name : exported;
            entries.other = isDefinition && isInHeader ? name : entries.other;
        }
    }
    entries.other = entries.other == kNoToken && !entries.hasKernels ? exported : entries.other;
    return entries;
}

// The parenthesis of the `if` whose condition holds this token, or kNoToken.
TokenIndex ConditionAround(const Tokens& tokens, TokenIndex index)
{
    TokenIndex open = tokens[index].parent;
    while (tokens[open] == "(" && !tokens[open - 1].IsOneOf({"if", "constexpr"})) {
        open = tokens[open].parent;
    }
    return tokens[open] == "(" ? open : kNoToken;
}

// Whether only a constant may stand here, even once `if constexpr` has lost its second word.
bool NeedsConstant(const Tokens& tokens, TokenIndex index)
{
    for (TokenIndex at = index;; at = tokens[at].parent) {
        const TokenIndex start = StatementStart(tokens, at);
        for (TokenIndex before = start; before < at; before = tokens.After(before)) {
            const Token& token = tokens[before];
            if ((token.IsOneOf({"constexpr", "static", "static_assert"}) && tokens[before - 1] != "if") ||
                (tokens[before - 1].IsName() && tokens.ClosingAngle(before) > at)) {
                return true;
            }
        }
        if (tokens[tokens[at].parent] != "(") {
            return false;
        }
    }
}

} // namespace

KindUse RewriteCoreType(Editor& editor, const Tokens& tokens, const RewriteOptions& options)
{
    const Entries entries = FindEntries(tokens);
    KindUse use = options.macrosChooseCode ? KindUse::Constant : KindUse::None;
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        if (tokens[index] != "g_coreType" || !tokens.IsUsers(index)) {
            continue;
        }
        const TokenRange function = FunctionAround(tokens, index);
        const TokenIndex condition = ConditionAround(tokens, index);
        const bool mayRunAnywhere =
            options.asksAtRunTime || entries.other != kNoToken || !IsDeviceHead(tokens, function);
        if (mayRunAnywhere && !function.Empty() && !tokens.Has(function, {"constexpr"}) &&
            !NeedsConstant(tokens, index)) {
            if (tokens[condition - 1] == "constexpr") {
                editor.Erase(condition - 1);
            }
            editor.Replace(index, "g_coreType.operator int32_t()");
            use = std::max(use, KindUse::AtRunTime);
            continue;
        }
        use = KindUse::Constant;
        editor.Replace(index, options.kind == CoreKind::Cube ? "fractileCubeCoreType" : "fractileVectorCoreType");
        // `if ASCEND_IS_AIC` is `if (::g_coreType == ::AscendC::AIC)`.
        if (tokens[condition - 1] == "if" && index == condition + 2 && tokens[condition].partner == index + 6 &&
            tokens[index + 5].IsOneOf({"AIC", "AIV"})) {
            editor.InsertBefore(condition, "constexpr");
        }
    }
    if (use == KindUse::Constant && entries.other != kNoToken && !entries.hasKernels) {
        throw SourceError(tokens, entries.other,
                          "this file's device code is entered from outside a kernel of its own, but needs the kind of "
                          "core at compile time; make it inline in a header that the __global__ function includes");
    }
    return use;
}

} // namespace fractile::driver

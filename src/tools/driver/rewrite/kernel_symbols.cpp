// A launch by handle needs a kernel's parameters, which only its type tells. So a kernel passes through a
// detail::KernelSymbol wherever it would lose that type.
#include <map>

#include <fmt/format.h>

#include "tools/driver/rewrite/passes.hpp"
#include "tools/driver/rewrite/syntax.hpp"

namespace fractile::driver {
namespace {

// Where the operand starts, if this `void` is part of `(void*)` or of `reinterpret_cast<void*>(`, with or without
// const.
TokenIndex OperandOfCastToVoid(const Tokens& tokens, TokenIndex word)
{
    const TokenIndex open = word - (tokens[word - 1] == "const" ? 2 : 1);
    if (tokens[word + 1] != "*") {
        return kNoToken;
    }
    if (tokens[open] == "(" && tokens[word + 2] == ")") {
        return word + 3;
    }
    return tokens[open - 1] == "reinterpret_cast" && tokens[word + 2] == ">" ? word + 4 : kNoToken;
}

// With the qualifiers that precede it.
std::string NameAsWritten(const Tokens& tokens, TokenIndex last)
{
    std::string name(tokens[last].text);
    for (TokenIndex at = last; tokens[at - 1] == "::" && tokens[at - 2].IsName(); at -= 2) {
        name.insert(0, fmt::format("{}::", tokens[at - 2].text));
    }
    return name;
}

// Such as `a::b::`.
std::string NamespacesAround(const Tokens& tokens, TokenIndex index)
{
    std::string names;
    for (TokenIndex brace = tokens[index].parent; brace != kNoToken; brace = tokens[brace].parent) {
        const TokenIndex keyword = tokens.Find(StatementUpTo(tokens, brace), {"namespace"});
        for (TokenIndex at = tokens.Before(brace); at > keyword; at = tokens.Before(at)) {
            if (tokens[at].IsName() && tokens[at + 1] != "(") { // and so no attribute
                names.insert(0, fmt::format("{}::", tokens[at].text));
            }
        }
    }
    return names;
}

class KernelSymbols {
public:
    KernelSymbols(Editor& editor, const Tokens& tokens) : editor_(editor), tokens_(tokens) {}

    void Run()
    {
        // Each of three classes is in the unit only if the header for that way of launching is.
        bool hasHostCalls = false;
        bool isBinary = false;
        for (TokenIndex index = 0; index < tokens_.Size(); ++index) {
            const Token& token = tokens_[index];
            hasHostCalls |= token == "KernelSymbol";
            isBinary |= token == "OfferedKernel";
            isModule_ |= token == "ModuleKernel" && tokens_.IsOurs(index);
            if (token == "__global__" && hasHostCalls) {
                AddKernel(index);
            } else if (token == "void" && !definitions_.empty() && tokens_.IsUsers(index)) {
                RewriteCast(OperandOfCastToVoid(tokens_, index));
            }
        }
        for (const auto& [name, definitions] : definitions_) {
            if (isBinary && definitions.size() == 1) { // an overloaded name has no one address
                ListInBinary(definitions.front());
            }
        }
    }

private:
    void AddKernel(TokenIndex marker)
    {
        const MarkedFunction kernel = FunctionMarkedAt(tokens_, marker);
        if (!kernel.isFunction) {
            return;
        }
        std::vector<MarkedFunction>& definitions = definitions_[tokens_[kernel.name].text];
        if (kernel.hasBody) {
            definitions.push_back(kernel);
            if (isModule_ && ScopeAround(tokens_, marker) == ScopeKind::Namespace) {
                ListInModule(kernel);
            }
        }
    }

    void RewriteCast(TokenIndex operand)
    {
        if (operand == kNoToken) {
            return;
        }
        const QualifiedName name = ParseName(tokens_, operand + (tokens_[operand] == "&" ? 1 : 0));
        if (definitions_.contains(tokens_[name.last].text) && tokens_[name.end].IsOneOf({",", ")", ";", "}", ":"})) {
            editor_.InsertBefore(operand, "(void*)(::fractile::detail::KernelSymbol)");
        }
    }

    bool IsTemplate(const MarkedFunction& kernel) const
    {
        return tokens_[StatementStart(tokens_, kernel.marker)] == "template";
    }

    // The token after the kernel may be left out of the unit, with all that is inserted before it. So the text goes
    // before the kernel's last brace, which then closes an unnamed namespace.
    void DeclareAfter(const MarkedFunction& kernel, const std::string& declaration)
    {
        editor_.InsertBefore(tokens_[kernel.endOfHead].partner, "} namespace { " + declaration);
    }

    void ListInBinary(const MarkedFunction& kernel)
    {
        if (!IsTemplate(kernel) && ScopeAround(tokens_, kernel.marker) == ScopeKind::Namespace) {
            DeclareAfter(kernel,
                         fmt::format("const ::fractile::detail::OfferedKernel fractileOffered_{0}({1}, \"{0}\");",
                                     tokens_[kernel.name].text, NameAsWritten(tokens_, kernel.name)));
        }
    }

    // The name is qualified, since a kernel called Add would clash with the call that `using namespace AscendC` brings.
    void ListInModule(const MarkedFunction& kernel)
    {
        const std::string name = NamespacesAround(tokens_, kernel.marker) + NameAsWritten(tokens_, kernel.name);
        std::vector<std::string_view> parameters;
        for (const TokenIndex parameter : ParameterNames(tokens_, kernel.parameters)) {
            parameters.push_back(tokens_[parameter].text);
        }
        const std::string lookUp =
            IsTemplate(kernel)
                ? ""
                : fmt::format(", [](auto find) -> decltype(find(::{0})) {{ return find(::{0}); }}", name);
        DeclareAfter(kernel, fmt::format("const ::fractile::detail::ModuleKernel fractileListed{}(\"{}\", \"{}\"{});",
                                         listed_++, name, fmt::join(parameters, ","), lookUp));
    }

    Editor& editor_;
    const Tokens& tokens_;
    std::map<std::string_view, std::vector<MarkedFunction>> definitions_; // for each name of a kernel
    bool isModule_ = false;
    int listed_ = 0;
};

} // namespace

void RewriteKernelSymbols(Editor& editor, const Tokens& tokens) { KernelSymbols(editor, tokens).Run(); }

} // namespace fractile::driver

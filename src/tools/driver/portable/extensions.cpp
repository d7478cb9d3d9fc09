// Sorts declarations by their namespace, their header and their marks. No name is listed here.
#include "tools/driver/portable/extensions.hpp"

#include <fmt/format.h>

namespace fractile::driver {
namespace {

// Such as `algebra/swizzle.hpp`.
std::string HeaderOf(const Tokens& tokens, TokenIndex index)
{
    constexpr std::string_view kFolder = "/fractile/";
    const std::string& path = tokens.FileOf(index).path;
    const size_t folder = path.rfind(kFolder);
    return folder == std::string::npos ? "" : path.substr(folder + kFolder.size());
}

// Operators have one name, so their line tells them apart.
std::string NameInHeader(const Tokens& tokens, TokenIndex name)
{
    const Token& token = tokens[name];
    return fmt::format("{} {} {}", HeaderOf(tokens, name), token.text, token == "operator" ? token.line : 0);
}

// Empty files stand in for the vendor's headers.
std::string PreprocessForCard(Compiler& compiler, const Path& includes)
{
    const ScratchFolder vendors;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(includes / "ascend")) {
        const Path empty = vendors.Get() / entry.path().lexically_relative(includes / "ascend");
        entry.is_directory() ? void(std::filesystem::create_directory(empty)) : WriteFile(empty, "");
    }
    Outcome outcome =
        compiler.Call({"-E", "-DINCLUDE_TENSOR_API_TENSOR_H", "-I", vendors.Get(), "-I", includes, "-include",
                       includes / "fractile/algebra.hpp", "-x", "c++", includes / "fractile/kernel.hpp"});
    if (outcome.status != 0) {
        throw std::runtime_error("--portable cannot read Fractile's portable headers:\n" + outcome.errors);
    }
    return std::move(outcome.output);
}

class ExtensionFinder {
public:
    ExtensionFinder(const Tokens& tokens, const std::vector<Declared>& outline, const PortableNames& portable,
                    const Architecture& architecture)
        : tokens_(tokens), portable_(portable), architecture_(architecture)
    {
        for (const Declared& declared : outline) {
            const std::string_view name = tokens[declared.name].text;
            if (!tokens.IsOurs(declared.range.begin)) {
                NoteUsers(declared);
            } else if (declared.kind == Alias && !declared.owner && !IsInOurNamespace(declared) &&
                       !IsExtension(declared)) {
                reexported_.insert(name);
            } else if (declared.kind == Function && !declared.owner && !IsExtension(declared)) {
                functionsOnCard_.insert(declared.space + std::string(name));
            }
        }
    }

    // Empty if the card has it.
    std::string ComplaintOf(const Declared& declared) const
    {
        const std::string_view name = tokens_[declared.name].text;
        const std::string whole = declared.space + std::string(name);
        if (!tokens_.IsOurs(declared.range.begin)) {
            const bool isHosts =
                declared.kind == Function && hostFunctions_.contains(name) && !deviceFunctions_.contains(name);
            return isHosts ? fmt::format("'{}' is a host function, which a card cannot call; mark it __aicore__", name)
                           : "";
        }
        if (!IsExtension(declared)) {
            return !architecture_.Has(Quirk::TensorOperations) && IsTensorOperation(declared)
                       ? fmt::format("'{}' is Fractile's own on {}, for which the vendor has no Tensor API; use the "
                                     "classic API or the C API",
                                     whole, architecture_.version)
                       : "";
        }
        if (name == "operator" && tokens_[declared.name + 1] == "(") {
            return "this call of a layout or a tensor is Fractile's own; pass one MakeCoord(...), or for a view with _ "
                   "call Slice(coord, x)";
        }
        if (name == "operator") {
            return ComplaintAbout(fmt::format("{}{}", whole, tokens_[declared.name + 1].text));
        }
        if (declared.owner || functionsOnCard_.contains(whole)) {
            return fmt::format("this form of '{}' is Fractile's own; use one that the vendor documents", name);
        }
        return IsInOurNamespace(declared) && reexported_.contains(name) ? "" : ComplaintAbout(whole);
    }

private:
    using enum Declared::Kind;

    static bool IsInOurNamespace(const Declared& declared) { return declared.space.starts_with("fractile::"); }

    // A copy or a product of the Tensor API, or a part of the kernel layer, which is built on those.
    bool IsTensorOperation(const Declared& declared) const
    {
        const std::string header = HeaderOf(tokens_, declared.name);
        return !declared.owner && tokens_[declared.name] != "operator" &&
               (header.starts_with("kernel/") ||
                (header.starts_with("ops/") && declared.kind == Function && declared.space == "AscendC::Te::"));
    }

    // Members and operators in our namespace also serve the vendor's types, such as `half`.
    bool IsExtension(const Declared& declared) const
    {
        if (tokens_.HasAtAnyDepth(declared.head, {kExtensionLiteral})) {
            return true;
        }
        if (declared.owner || declared.attributePlace == kNoToken || portable_.Has(tokens_, declared.name)) {
            return false;
        }
        const std::string header = HeaderOf(tokens_, declared.name);
        return header.starts_with("algebra/") || header.starts_with("kernel/") ||
               (IsInOurNamespace(declared) && tokens_[declared.name] != "operator");
    }

    // The mark of one declaration counts for all of that name, since a definition need not repeat it.
    void NoteUsers(const Declared& declared)
    {
        if (declared.kind != Function) {
            return;
        }
        const std::string_view name = tokens_[declared.name].text;
        if (IsMarkedForDevice(tokens_, declared) || tokens_.Has(declared.head, {"constexpr", "consteval"}) ||
            name == "operator") {
            deviceFunctions_.insert(name);
        } else if (declared.head.end != declared.range.end) {
            hostFunctions_.insert(name);
        }
    }

    const Tokens& tokens_;
    const PortableNames& portable_;
    const Architecture& architecture_;
    std::set<std::string_view> reexported_; // our names that `using` puts into the vendor's namespaces
    std::set<std::string> functionsOnCard_;
    std::set<std::string_view> hostFunctions_; // that the user defines
    std::set<std::string_view> deviceFunctions_;
};

} // namespace

PortableNames::PortableNames(Compiler& compiler, const Path& includes)
{
    const std::string text = PreprocessForCard(compiler, includes);
    const Tokens tokens(text);
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        if (tokens[index].kind == TokenKind::Word && !HeaderOf(tokens, index).empty()) {
            names_.insert(NameInHeader(tokens, index));
        }
    }
}

bool PortableNames::Has(const Tokens& tokens, TokenIndex name) const
{
    return names_.contains(NameInHeader(tokens, name));
}

std::vector<Extension> ExtensionsIn(const Tokens& tokens, const std::vector<Declared>& outline,
                                    const PortableNames& portable, const Architecture& architecture)
{
    const ExtensionFinder finder(tokens, outline, portable, architecture);
    std::vector<Extension> extensions;
    for (const Declared& declared : outline) {
        if (std::string complaint = finder.ComplaintOf(declared); !complaint.empty()) {
            const Token& name = tokens[declared.name];
            extensions.push_back({&declared, std::string(name == "operator" ? "" : name.text), std::move(complaint)});
        }
    }
    return extensions;
}

std::string ComplaintAbout(std::string_view ourName)
{
    return fmt::format("'{}' is Fractile's own, and does not go to a card; use it in host code only", ourName);
}

} // namespace fractile::driver

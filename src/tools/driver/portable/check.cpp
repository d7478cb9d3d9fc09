// The attribute's text carries the name and the complaint through the compiler and back.
#include "tools/driver/portable/check.hpp"

#include <charconv>

#include <fmt/format.h>

#include "tools/driver/installation.hpp"
#include "tools/driver/rewrite/editor.hpp"
#include "tools/driver/rewrite/syntax.hpp"

namespace fractile::driver {
namespace {

// A warning holds `{not portable|NAME|COMPLAINT}`.
constexpr std::string_view kWarningStart = "{not portable|";

// This always draws a warning, so its absence shows that the compiler's warnings are off or cannot be read.
constexpr std::string_view kProbe = "\n# 1 \"<probe>\"\n[[deprecated(\"fractile-probe\")]] int FractileProbe();\n"
                                    "using FractileProbed = decltype(FractileProbe());\n";

// What `fractile::a::b::c` names, from its first word to the first that is no namespace.
struct OurName {
    std::string whole;
    TokenIndex last;
};

OurName OurNameAt(const Tokens& tokens, TokenIndex at, const std::set<std::string>& namespaces)
{
    OurName name = {"fractile", at};
    while (namespaces.contains(name.whole) && tokens[name.last + 1] == "::") {
        name.last += 2;
        name.whole += "::" + std::string(tokens[name.last].text);
    }
    return name;
}

// Our macros put `::fractile::...` on the user's lines.
bool ComesFromOurMacro(const Tokens& tokens, TokenIndex at, const OurName& name)
{
    return tokens[at - 1] == "::" && std::ranges::none_of(tokens.Files(), [&](const SourceFile& file) {
               return file.isUsers && !file.isSystem &&
                      ReadIfPresent(file.path).value_or("").find("::" + name.whole) != std::string::npos;
           });
}

} // namespace

PortabilityCheck::PortabilityCheck(Compiler& compiler, uint32_t architecture)
    : architecture_(ArchitectureOf(architecture)), portable_(compiler, ThisInstallation().includes)
{
}

// A compiler says nothing about the uses in a system header.
Words PortabilityCheck::FlagsFrom(const Words& flags)
{
    constexpr std::string_view kSystem = "-isystem";
    Words changed;
    for (const std::string& flag : flags) {
        if (flag != "-w" && !flag.starts_with("-Werror") && !flag.starts_with("-pedantic") &&
            !flag.starts_with("-fdiagnostics-")) {
            changed.push_back(flag.starts_with(kSystem) ? "-I" + flag.substr(kSystem.size()) : flag);
        }
    }
    Append(changed, {fmt::format("-DFRACTILE_ONLY=[[deprecated({})]]", kExtensionLiteral), "-Wno-error",
                     "-Wdeprecated-declarations", "-Wno-error=deprecated-declarations", "-fdiagnostics-color=never",
                     "-fmessage-length=0", "-ftemplate-backtrace-limit=1"});
    return changed;
}

std::string PortabilityCheck::Mark(std::string_view preprocessed)
{
    const Tokens tokens(preprocessed);
    const std::vector<Declared> outline = OutlineOf(tokens);
    NoteDeviceCode(tokens, outline);

    Editor editor(tokens);
    for (const auto& [declared, name, complaint] : ExtensionsIn(tokens, outline, portable_, architecture_)) {
        const std::string text = fmt::format("\"{}{}|{}}}\"", kWarningStart, name, complaint);
        const TokenIndex literal = tokens.FindAtAnyDepth(declared->head, {kExtensionLiteral});
        if (literal != declared->head.end) {
            editor.Replace(literal, text);
        } else if (declared->attributePlace != kNoToken && (name.empty() || mentions_.contains(name))) {
            editor.InsertBefore(declared->attributePlace, "__attribute__((deprecated(" + text + ")))");
        }
    }
    for (const std::string_view pragma : tokens.Pragmas()) {
        if (pragma.find("-Wdeprecated") != std::string_view::npos) {
            editor.Blank(pragma);
        }
    }
    return editor.Result().append(kProbe);
}

// A name that starts with `fractile::` needs no compiler, so it is found in a template that is never instantiated too.
void PortabilityCheck::NoteDeviceCode(const Tokens& tokens, const std::vector<Declared>& outline)
{
    std::set<std::string> namespaces;
    std::set<std::string> portable;
    for (const Declared& declared : outline) {
        const std::string whole = declared.space + std::string(tokens[declared.name].text);
        if (declared.kind == Declared::Kind::Namespace) {
            namespaces.insert(whole);
        } else if (!declared.owner && (tokens.IsUsers(declared.name) || portable_.Has(tokens, declared.name))) {
            portable.insert(whole);
        }
    }
    const auto placeOf = [&](TokenIndex at) { return Place{tokens.FileOf(at).path, tokens[at].line}; };
    for (const TokenRange range : DeviceCodeOf(tokens, outline)) {
        for (TokenIndex at = range.begin; at < range.end; ++at) {
            deviceLines_.insert(placeOf(at));
            if (tokens[at] == "fractile") {
                const OurName name = OurNameAt(tokens, at, namespaces);
                const bool isPortable = namespaces.contains(name.whole) || portable.contains(name.whole);
                if (name.last != at && !isPortable && !ComesFromOurMacro(tokens, at, name)) {
                    complaints_[{placeOf(name.last), std::string(tokens[name.last].text)}] = ComplaintAbout(name.whole);
                }
                at = isPortable ? at : name.last;
            } else if (tokens[at].IsName()) {
                const TokenIndex end = tokens.Find({at, tokens.Inside(tokens[at].parent).end}, {";", "{"});
                mentions_.emplace(tokens[at].text, Mention{placeOf(at), tokens[end].line});
            }
        }
    }
}

// `PATH:LINE:COLUMN: warning: ... {not portable|NAME|COMPLAINT} ...`
void PortabilityCheck::NoteWarning(std::string_view warning)
{
    const size_t start = warning.find(kWarningStart);
    const size_t severity = warning.find(": warning: ");
    if (start == std::string_view::npos || severity > start) {
        return;
    }
    const std::string_view pathAndLine = warning.substr(0, warning.rfind(':', severity - 1));
    const std::string_view line = pathAndLine.substr(pathAndLine.rfind(':') + 1);
    Place place = {std::string(pathAndLine.substr(0, pathAndLine.rfind(':'))), 0};
    std::from_chars(line.begin(), line.end(), place.line);
    const std::string_view text = warning.substr(start + kWarningStart.size());
    const std::string name(text.substr(0, text.find('|')));
    const std::string_view complaint = text.substr(name.size() + 1, text.find('}') - name.size() - 1);

    std::optional<Place> use;
    if (name.empty() && deviceLines_.contains(place)) {
        use = place;
    }
    for (auto [entry, last] = mentions_.equal_range(name); entry != last; ++entry) {
        const auto& [mentioned, lastLine] = entry->second;
        if (mentioned.path == place.path && mentioned.line <= place.line && place.line <= lastLine) {
            use = std::max(use, std::optional(mentioned));
        }
    }
    if (use) {
        complaints_.try_emplace({*use, name.empty() ? std::string(complaint) : name}, complaint);
    }
}

std::vector<std::string> PortabilityCheck::Errors(const std::string& messages)
{
    bool wasProbed = false;
    for (const std::string& line : SplitAt(messages, "\n")) {
        wasProbed |= line.starts_with("<probe>:2:") && line.find(": warning: ") != std::string::npos;
        NoteWarning(line);
    }
    if (!wasProbed) {
        throw std::invalid_argument("--portable reads the compiler's warnings, but got none that it can read; take -w "
                                    "and any -fdiagnostics option out of CXX, and set LC_MESSAGES=C");
    }
    std::vector<std::string> errors;
    errors.reserve(complaints_.size());
    for (const auto& [use, complaint] : complaints_) {
        errors.push_back(fmt::format("{}:{}: error: {}", use.first.path, use.first.line, complaint));
    }
    return errors;
}

} // namespace fractile::driver

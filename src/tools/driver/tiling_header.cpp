// The host's sources are preprocessed and read as tokens, but not compiled, so the headers of the framework that they
// include need not exist.
#include "tools/driver/tiling_header.hpp"

#include <map>
#include <set>
#include <sstream>

#include <fmt/format.h>

#include "tools/driver/compiler.hpp"
#include "tools/driver/rewrite/tokens.hpp"

namespace fractile::driver {
namespace {

// Joins a source with the headers that lie beside it or under -I, and drops every other #include.
class JoinedSource {
public:
    JoinedSource(const Path& source, const Words& flags)
    {
        for (size_t at = 0; at + 1 < flags.size(); at += 2) {
            if (flags[at] == "-I") {
                folders_.emplace_back(flags[at + 1]);
            }
        }
        Add(source);
    }

    const std::string& Text() const { return text_; }

private:
    static std::optional<std::string> IncludedBy(const std::string& line)
    {
        std::istringstream words(line);
        char hash = 0;
        std::string rest;
        if (!(words >> hash >> std::ws) || hash != '#' || !std::getline(words, rest) || !rest.starts_with("include")) {
            return std::nullopt;
        }
        const size_t first = rest.find_first_of("\"<") + 1;
        return rest.substr(first, rest.find_first_of("\">", first) - first);
    }

    void AddIfFound(const std::string& name, const Path& ownFolder)
    {
        std::vector<Path> folders = {ownFolder};
        folders.insert(folders.end(), folders_.begin(), folders_.end());
        const auto found =
            std::ranges::find_if(folders, [&](const Path& folder) { return is_regular_file(folder / name); });
        // That header would expand the very macros that are looked for.
        if (found != folders.end() && !name.ends_with("tilingdata_base.h")) {
            Add(*found / name);
        }
    }

    void Add(const Path& file)
    {
        std::istringstream lines(ReadFile(file));
        if (!seen_.insert(canonical(file)).second) {
            return;
        }
        int number = 1;
        const auto markLine = [&] { text_ += fmt::format("#line {} {:?}\n", number, file.string()); };
        markLine();
        for (std::string line; std::getline(lines, line);) {
            ++number;
            if (const std::optional<std::string> name = IncludedBy(line)) {
                AddIfFound(*name, file.parent_path());
                markLine();
            } else {
                text_ += (line.starts_with("\xEF\xBB\xBF") ? line.substr(3) : line) + '\n';
            }
        }
    }

    std::vector<Path> folders_;
    std::set<Path> seen_;
    std::string text_;
};

struct HostTilingClass {
    std::string fields;
    Words nested;
};

struct HostTilings {
    std::map<std::string, HostTilingClass> classes;
    std::map<std::string, std::string> registered; // a class by its operator's type
};

// Reads the classes that one operator registers.
class TilingClassReader {
public:
    TilingClassReader(const Tokens& tokens, HostTilings& found) : tokens_(tokens), found_(found) {}

    void ReadRegistered(const std::string& operatorType)
    {
        for (TokenIndex at = 0; at < tokens_.Size(); ++at) {
            if (tokens_[at] != "REGISTER_TILING_DATA_CLASS") {
                continue;
            }
            const Words names = Arguments(at, 2);
            const std::string key =
                names[0].starts_with(operatorType + '_') ? names[0].substr(operatorType.size() + 1) : std::string();
            if (names[0] == operatorType || (!key.empty() && key.find_first_not_of("0123456789") == key.npos)) {
                if (!ReadClass(names[1])) {
                    Fail(at, fmt::format("no BEGIN_TILING_DATA_DEF defines {}; give -I for its header", names[1]));
                }
                found_.registered[names[0]] = names[1];
            }
        }
    }

private:
    [[noreturn]] void Fail(TokenIndex at, const std::string& why) const
    {
        throw std::invalid_argument(tokens_.PlaceOf(at) + ": " + why);
    }

    // The last word of each argument of the macro at `at`. That drops namespaces, which the kernel's structs do not
    // have.
    Words Arguments(TokenIndex at, size_t count) const
    {
        Words names;
        for (const TokenRange argument : tokens_[at + 1] == "(" ? tokens_.Split(at + 1) : std::vector<TokenRange>()) {
            names.emplace_back(tokens_[argument.end - 1].text);
        }
        if (names.size() != count) {
            Fail(at, fmt::format("{} got {} arguments; it takes {}", tokens_[at].text, names.size(), count));
        }
        return names;
    }

    // False for a struct that the sources do not define, such as TCubeTiling.
    bool ReadClass(const std::string& name)
    {
        TokenIndex at = 0;
        while (at < tokens_.Size() && (tokens_[at] != "BEGIN_TILING_DATA_DEF" || tokens_[at + 2] != name)) {
            ++at;
        }
        if (found_.classes.contains(name) || at == tokens_.Size()) {
            return found_.classes.contains(name);
        }
        HostTilingClass& read = found_.classes[name];
        for (at = tokens_.After(at + 1); tokens_[at] != "END_TILING_DATA_DEF"; at = tokens_.After(at)) {
            if (tokens_[at] != ";") {
                ReadField(at++, read);
            }
        }
        return true;
    }

    void ReadField(TokenIndex at, HostTilingClass& owner)
    {
        const bool isArray = tokens_[at] == "TILING_DATA_FIELD_DEF_ARR";
        const bool isStruct = tokens_[at] == "TILING_DATA_FIELD_DEF_STRUCT";
        if (!isArray && !isStruct && tokens_[at] != "TILING_DATA_FIELD_DEF") {
            Fail(std::min(at, tokens_.Size() - 1),
                 fmt::format("a tiling class got '{}'; it takes TILING_DATA_FIELD_DEF and its kin, and then "
                             "END_TILING_DATA_DEF",
                             tokens_[at].text));
        }
        const Words names = Arguments(at, isArray ? 3 : 2);
        const std::vector<TokenRange> arguments = tokens_.Split(at + 1);
        if (isStruct && ReadClass(names[0])) {
            owner.nested.push_back(names[0]);
        }
        owner.fields +=
            fmt::format("    {} {}{} = {{}};\n", isStruct ? "alignas(8) " + names[0] : Spelled(arguments[0], false),
                        names.back(), isArray ? '[' + Spelled(arguments[1], true) + ']' : "");
    }

    std::string NamespaceOf(TokenIndex at) const
    {
        std::string names;
        for (TokenIndex open = tokens_[at].parent; open != kNoToken; open = tokens_[open].parent) {
            if (tokens_[open] == "{" && tokens_[open - 1].IsName()) {
                names.insert(0, fmt::format("{}::", tokens_[open - 1].text));
            }
        }
        return names;
    }

    // The initialiser of the constant that this token declares; empty if it declares none.
    TokenRange InitialiserAt(TokenIndex name) const
    {
        TokenIndex first = name;
        bool isConstant = false;
        for (; tokens_[first - 1].kind == TokenKind::Word || tokens_[first - 1] == "::"; --first) {
            isConstant |= tokens_[first - 1].IsOneOf({"const", "constexpr"});
        }
        if (!isConstant || tokens_[tokens_[name].parent] == "(") {
            return {};
        }
        if (tokens_[name + 1] == "=") {
            return {name + 2, tokens_.FindFrom(name + 2, {";", ","})};
        }
        return tokens_[name + 1] == "{" ? tokens_.Inside(name + 1) : TokenRange{};
    }

    // Of the constants of that name, the one in the nearest namespace; or else the only one.
    std::string ValueOf(TokenIndex use) const
    {
        std::map<std::string, TokenRange> byNamespace;
        for (TokenIndex at = 0; at < use; ++at) {
            if (tokens_[at] == tokens_[use].text && !InitialiserAt(at).Empty() && InitialiserAt(at).end < use) {
                byNamespace[NamespaceOf(at)] = InitialiserAt(at);
            }
        }
        const bool isQualified = tokens_[use - 1] == "::" && tokens_[use - 2].IsName();
        const std::string qualifier = fmt::format("{}::", tokens_[use - 2].text);
        for (auto entry = byNamespace.rbegin(); entry != byNamespace.rend(); ++entry) {
            const std::string& names = entry->first;
            if (byNamespace.size() == 1 ||
                (isQualified ? names.ends_with(qualifier) : NamespaceOf(use).starts_with(names))) {
                return '(' + Spelled(entry->second, true) + ')';
            }
        }
        Fail(use, fmt::format("the size of an array uses {}, which is no macro or single constant of these sources; "
                              "give -I for its header, or -D{}=N",
                              tokens_[use].text, tokens_[use].text));
    }

    // Without namespaces, and with the values in the place of the host's constants if `isSize`.
    std::string Spelled(TokenRange range, bool isSize) const
    {
        std::string text;
        for (TokenIndex at = range.begin; at < range.end; ++at) {
            const Token& token = tokens_[at];
            if (token == "::" || tokens_[at + 1] == "::") {
                continue;
            }
            const bool isConstant = isSize && token.IsName() && !token.text.ends_with("_t") && token != "static_cast";
            const bool touches = token.text.data() == tokens_[at - 1].text.data() + tokens_[at - 1].text.size();
            text += text.empty() || touches ? "" : " ";
            text += isConstant ? ValueOf(at) : std::string(token.text);
        }
        return text;
    }

    const Tokens& tokens_;
    HostTilings& found_;
};

HostTilings ReadHostTilings(const TilingHeaderRequest& request)
{
    HostTilings found;
    Compiler compiler;
    const ScratchFolder scratch;
    const Path joined = scratch.Get() / "host.cpp";
    for (const std::string& source : request.sources) {
        WriteFile(joined, JoinedSource(source, request.flags).Text());
        Words words = {"-E", "-w", joined.string()};
        Append(words, request.flags);
        const Outcome outcome = compiler.Call(words);
        if (outcome.status != 0) {
            fmt::print(stderr, "{}", outcome.errors);
            throw CompileError();
        }
        const Tokens tokens(outcome.output);
        TilingClassReader(tokens, found).ReadRegistered(request.operatorType);
    }
    return found;
}

// Each struct once, and after those that it holds.
void MoveStructInto(std::string& text, const std::string& name, HostTilings& tilings)
{
    if (const auto node = tilings.classes.extract(name)) {
        for (const std::string& nested : node.mapped().nested) {
            MoveStructInto(text, nested, tilings);
        }
        text += fmt::format("\nstruct alignas(8) {} {{\n{}}};\n", name, node.mapped().fields);
    }
}

} // namespace

std::string TilingHeader(const TilingHeaderRequest& request)
{
    HostTilings tilings = ReadHostTilings(request);
    std::string text = "// Written by `fractile tiling header`.\n#pragma once\n\n"
                       "#include <kernel_tiling/kernel_tiling.h>\n\n#include <fractile/classic/tiling_data.hpp>\n";
    auto chosen = tilings.registered.find(request.key ? fmt::format("{}_{}", request.operatorType, *request.key) : "");
    if (chosen == tilings.registered.end()) {
        chosen = tilings.registered.find(request.operatorType);
    }
    const bool isChosen = chosen != tilings.registered.end();
    for (const auto& [type, name] : tilings.registered) {
        if (request.hasAllKeys || !isChosen || type == request.operatorType || type == chosen->first) {
            MoveStructInto(text, name, tilings);
        }
    }
    if (isChosen) {
        text += fmt::format("\nREGISTER_TILING_DEFAULT({});\n", chosen->second);
    } else {
        text += "\n// The host registers no class, so GET_TILING_DATA needs the kernel's REGISTER_TILING_DEFAULT.\n";
    }
    return text;
}

} // namespace fractile::driver

// Gives one error for a source that uses a part of Ascend C which Fractile does not run.
#include <algorithm>

#include "tools/driver/rewrite/passes.hpp"
#include "tools/driver/rewrite/syntax.hpp"

namespace fractile::driver {
namespace {

// A word that shows such a use.
struct Telltale {
    std::string_view word;
    std::string_view next; // the token that must follow; empty for any
    std::string_view refusal;
};

constexpr std::string_view kNoCollectives =
    "collectives (Hccl) are out of Fractile's scope; its devices do not reach one another";

constexpr Telltale kTelltales[] = {
    {"__simt_vf__", "", kNoSimt},
    {"__simt_callee__", "", kNoSimt},
    {"Simt", "::", kNoSimt},
    {"Simt", ";", kNoSimt},
    {"dim3", "(", kNoSimt},
    {"dim3", "{", kNoSimt},
    {"threadIdx", ".", kNoSimt},
    {"blockIdx", ".", kNoSimt},
    {"blockDim", ".", kNoSimt},
    {"gridDim", ".", kNoSimt},
    {"__aicpu__", "", kNoAiCpu},
    {"Hccl", "", kNoCollectives},
    {"GetHcclContext", "<", kNoCollectives},
    {"SetHcclContext", "<", kNoCollectives},
};

// A program may take any of these names but the markers for something of its own.
bool IsDeclared(const Tokens& tokens, const Telltale& telltale)
{
    for (TokenIndex index = 0; index < tokens.Size() && !telltale.word.starts_with("__"); ++index) {
        if (tokens[index] != telltale.word) {
            continue;
        }
        const Token& before = tokens[index - 1];
        const bool isVariable = telltale.next == "." && tokens[index + 1] != ".";
        const bool opensNamespace = before == "namespace" && tokens[index + 1] != ";";
        const bool isFunction = tokens[index + 1] == "(" && (before.IsName() || before.IsOneOf({"void", "*"}));
        if (isVariable || opensNamespace || isFunction || before.IsOneOf({"class", "struct", "using", "enum"})) {
            return true;
        }
    }
    return false;
}

// Whether the unit has classic/absent_simt.hpp, with which SIMT code is an error only if it runs.
bool RefusesSimtAsItRuns(const Tokens& tokens) { return tokens.HasAtAnyDepth({0, tokens.Size()}, {"RefuseSimt"}); }

// Whether this word can stand only in the code of a SIMT thread, unlike those that launch threads.
bool IsWordOfThread(const Tokens& tokens, TokenIndex index)
{
    if (tokens[index] == "Simt") {
        return tokens[index + 1] == "::" && !tokens[index + 2].IsOneOf({"VF_CALL", "Dim3"});
    }
    return tokens[index] == "threadIdx" && tokens[index + 1] == "." && !tokens[index - 1].IsOneOf({".", "->"});
}

// An emptied function uses no parameter, and its callers may be emptied too. `open` is the parenthesis of its
// parameters.
void MarkUnused(Editor& editor, const Tokens& tokens, TokenIndex open)
{
    if (!tokens[open - 2].IsOneOf({"::", "~", "operator"})) {
        editor.InsertBefore(open - 1, "__attribute__((unused))");
    }
    for (TokenIndex at = open + 1; at + 1 < tokens[open].partner; at = tokens.After(at)) {
        if (at == open + 1 || tokens[at - 1] == ",") {
            editor.InsertBefore(at, "[[maybe_unused]]");
        } else if (const TokenIndex close = tokens.ClosingAngle(at); close != kNoToken) {
            at = close;
        }
    }
}

// False for a constexpr function, which needs no thread, and which others may use.
bool EmptyFunction(Editor& editor, const Tokens& tokens, TokenIndex body)
{
    const TokenRange head = StatementUpTo(tokens, body);
    if (tokens.Has(head, {"constexpr"})) {
        return false;
    }
    const TokenIndex last = tokens.Before(body - (tokens[body - 1] == "const" ? 1 : 0));
    if (tokens[last] == "(" && tokens[last - 1].IsName() && !tokens.Has(head, {":"})) {
        MarkUnused(editor, tokens, last);
    }
    editor.RemoveWithOuterPragmas(tokens.Inside(body));
    editor.Replace(body, "{ ::fractile::classic::RefuseSimt();");
    return true;
}

} // namespace

bool EmptySimtFunctions(Editor& editor, const Tokens& tokens)
{
    if (!RefusesSimtAsItRuns(tokens)) {
        return false;
    }
    bool hasChanged = false;
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        TokenIndex body = kNoToken;
        if (tokens[index].IsOneOf({"__simt_vf__", "__simt_callee__"})) {
            editor.Erase(index);
            hasChanged = true;
            body = EndOfHead(tokens, index);
        } else if (IsWordOfThread(tokens, index) && tokens.IsUsers(index)) {
            const TokenRange head = FunctionAround(tokens, index);
            body = IsDeviceHead(tokens, head) ? head.end : kNoToken;
        }
        if (tokens[body].OpensClosedBraces()) {
            hasChanged |= EmptyFunction(editor, tokens, body);
            index = tokens[body].partner;
        }
    }
    return hasChanged;
}

void RefuseWhatIsOutOfScope(const Tokens& tokens)
{
    std::vector<Telltale> telltales(std::begin(kTelltales), std::end(kTelltales));
    if (RefusesSimtAsItRuns(tokens)) {
        std::erase_if(telltales, [](const Telltale& telltale) { return telltale.refusal == kNoSimt; });
    }
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        if (tokens[index].kind != TokenKind::Word || !tokens.IsUsers(index) || tokens[index - 1].IsOneOf({".", "->"})) {
            continue;
        }
        const auto telltale = std::ranges::find_if(telltales, [&](const Telltale& telltale) {
            return tokens[index] == telltale.word && (telltale.next.empty() || tokens[index + 1] == telltale.next);
        });
        if (telltale != telltales.end()) {
            if (!IsDeclared(tokens, *telltale)) {
                throw SourceError(tokens, index,
                                  "'" + std::string(telltale->word) + "': " + std::string(telltale->refusal));
            }
            telltales.erase(telltale);
        }
    }
}

} // namespace fractile::driver

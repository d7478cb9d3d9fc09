// Makes each __VEC_SCOPE__ block and each call of a __simd_vf__ function one instruction, and tells the C API's address
// registers of their loops.
#include <fmt/format.h>

#include "tools/driver/rewrite/passes.hpp"
#include "tools/driver/rewrite/syntax.hpp"

namespace fractile::driver {
namespace {

void MakeClosure(Editor& editor, const Tokens& tokens, TokenIndex open, std::string_view name, bool copies)
{
    editor.InsertBefore(open,
                        fmt::format("{{ ::fractile::registers::{}(\"{}\", {}", copies ? "CallFunction" : "CallInFrames",
                                    name, copies ? "[=]() mutable" : "[&]"));
    editor.InsertBefore(tokens[open].partner, "});");
}

// `head` is the parenthesis of the `if` that the macro expands to. A block with a jump stays so, since the jump may
// leave it.
void RewriteVectorScope(Editor& editor, const Tokens& tokens, TokenIndex head)
{
    const TokenIndex open = tokens.After(head);
    if (tokens[head - 1] != "if" || !tokens[open].OpensClosedBraces() ||
        tokens.HasAtAnyDepth(tokens.Inside(open), {"return", "goto", "break", "continue"})) {
        return;
    }
    editor.Erase({head - 1, open});
    MakeClosure(editor, tokens, open, "__VEC_SCOPE__", false);
}

void RewriteVectorFunction(Editor& editor, const Tokens& tokens, TokenIndex marker)
{
    const MarkedFunction function = FunctionMarkedAt(tokens, marker);
    if (!function.hasBody) {
        return;
    }
    const TokenIndex open = function.endOfHead;
    const std::string_view name = tokens[function.name].text;
    const bool isVoid = tokens[function.specifiers.type] == "void" && function.declarator.pointers == 0;
    const bool mayHaveThis =
        function.declarator.name.owner != kNoToken ||
        (ScopeAround(tokens, marker) == ScopeKind::Class && !tokens.Has(function.specifiers.range, {"static"}));
    if (isVoid) {
        MakeClosure(editor, tokens, open, name,
                    !mayHaveThis && !tokens.Has(tokens.Inside(function.parameters), {"&", "&&"}));
    } else {
        editor.InsertBefore(open,
                            fmt::format("{{ const ::fractile::registers::FunctionScope fractileScope(\"{}\");", name));
        editor.InsertBefore(tokens[open].partner, "}");
    }
}

// The variable of `for (T i = 0; ...; ++i)`, given its parenthesis. Empty for a loop that counts in any other way.
std::string_view CounterOf(const Tokens& tokens, TokenIndex head)
{
    const TokenRange inside = tokens.Inside(head);
    const TokenIndex firstEnd = tokens.Find(inside, {";"});
    const TokenIndex equals = tokens.Find({inside.begin, firstEnd}, {"="});
    const std::string_view name = tokens[equals - 1].text;
    const auto isNumber = [&](TokenIndex at, char digit) {
        const std::string_view text = tokens[at].text;
        return text.starts_with(digit) && text.find_first_not_of("uUlL", 1) == text.npos;
    };
    const TokenIndex end = inside.end;
    const bool stepsByOne = (tokens[end - 3] == ";" && ((tokens[end - 2] == "++" && tokens[end - 1] == name) ||
                                                        (tokens[end - 2] == name && tokens[end - 1] == "++"))) ||
                            (tokens[end - 3] == name && tokens[end - 2] == "+=" && isNumber(end - 1, '1'));
    return equals + 2 == firstEnd && isNumber(equals + 1, '0') && stepsByOne ? name : "";
}

void AddLoopCounters(Editor& editor, const Tokens& tokens, TokenIndex call)
{
    constexpr size_t kMostLoops = 4;
    std::vector<std::string> counters;
    // A statement starts with the heads of all loops whose bodies have no braces of their own.
    for (TokenIndex inner = call; tokens[inner].parent != kNoToken; inner = tokens[inner].parent) {
        for (TokenIndex at = inner, start = StatementStart(tokens, inner); at > start;) {
            at = tokens.Before(at);
            if (tokens[at] == "(" && tokens[at - 1].IsOneOf({"for", "while"}) && counters.size() < kMostLoops) {
                const std::string_view counter = CounterOf(tokens, at);
                counters.push_back(counter.empty() ? "::fractile::registers::LoopCounters::kNone"
                                                   : fmt::format("static_cast<int64_t>({})", counter));
            }
        }
    }
    editor.Replace(call + 1, fmt::format("(::fractile::registers::LoopCounters{{{}}},", fmt::join(counters, ", ")));
}

} // namespace

void RewriteVectorFunctions(Editor& editor, const Tokens& tokens)
{
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        const std::string_view word = tokens[index].text;
        if (word == "__simd_vf__") {
            RewriteVectorFunction(editor, tokens, index);
        } else if (word == "\"__VEC_SCOPE__\"" && tokens[index - 2] == "fractileScope") {
            RewriteVectorScope(editor, tokens, tokens[index - 1].parent);
        } else if ((word.starts_with("asc_update_addr_reg_b") || word.starts_with("asc_create_iter_reg_b")) &&
                   tokens[index + 1] == "(" && tokens.IsUsers(index)) {
            AddLoopCounters(editor, tokens, index);
        }
    }
}

} // namespace fractile::driver

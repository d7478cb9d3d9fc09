// Gives one error for a source that uses a part of Ascend C which Fractile does not run.
#include <algorithm>

#include "tools/driver/rewrite/passes.hpp"

namespace fractile::driver {
namespace {

struct Sign {
    std::string_view word;
    std::string_view next; // empty for any
    std::string_view refusal;
};

constexpr std::string_view kNoCollectives =
    "collectives (Hccl) are out of Fractile's scope; its devices do not reach one another";

constexpr Sign kSigns[] = {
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
bool IsDeclared(const Tokens& tokens, const Sign& sign)
{
    for (TokenIndex index = 0; index < tokens.Size() && !sign.word.starts_with("__"); ++index) {
        if (tokens[index] != sign.word) {
            continue;
        }
        const Token& before = tokens[index - 1];
        const bool isVariable = sign.next == "." && tokens[index + 1] != ".";
        const bool opensNamespace = before == "namespace" && tokens[index + 1] != ";";
        const bool isFunction = tokens[index + 1] == "(" && (before.IsName() || before.IsOneOf({"void", "*"}));
        if (isVariable || opensNamespace || isFunction || before.IsOneOf({"class", "struct", "using", "enum"})) {
            return true;
        }
    }
    return false;
}

} // namespace

void RefuseWhatIsOutOfScope(const Tokens& tokens)
{
    std::vector<Sign> signs(std::begin(kSigns), std::end(kSigns));
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        if (tokens[index].kind != TokenKind::Word || !tokens.IsUsers(index) || tokens[index - 1].IsOneOf({".", "->"})) {
            continue;
        }
        const auto sign = std::ranges::find_if(signs, [&](const Sign& sign) {
            return tokens[index] == sign.word && (sign.next.empty() || tokens[index + 1] == sign.next);
        });
        if (sign != signs.end()) {
            if (!IsDeclared(tokens, *sign)) {
                throw SourceError(tokens, index, "'" + std::string(sign->word) + "': " + std::string(sign->refusal));
            }
            signs.erase(sign);
        }
    }
}

} // namespace fractile::driver

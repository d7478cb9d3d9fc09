// The tables of keywords and address spaces.
#include "tools/driver/rewrite/words.hpp"

#include <algorithm>
#include <unordered_map>

namespace fractile::driver {
namespace {

constexpr AddressSpace kAddressSpaces[] = {
    {"__gm__", "GM", "GM"},
    {"__ubuf__", "UB", "UB"},
    {"__cbuf__", "L1", "L1"},
    {"__ca__", "L0A", "L0A"},
    {"__cb__", "L0B", "L0B"},
    {"__cc__", "L0C", "L0C"},
    {"__biasbuf__", "Bias", "BIAS"},
    {"__fbuf__", "FixBuffer", "FIXBUF"},
    {"__ssbuf__", "Mailbox", "SSBUF"},
};

std::unordered_map<std::string_view, WordRole> Keywords()
{
    std::unordered_map<std::string_view, WordRole> roles;
    const auto add = [&](WordRole role, std::initializer_list<std::string_view> words) {
        for (const std::string_view word : words) {
            roles.emplace(word, role);
        }
    };
    add(WordRole::Specifier,
        {"const",     "volatile", "static",       "extern",  "inline",   "__inline__", "constexpr",
         "constinit", "mutable",  "thread_local", "typedef", "typename", "struct",     "class",
         "union",     "enum",     "friend",       "virtual", "explicit", "__restrict", "__restrict__"});
    add(WordRole::Marker, {"__global__", "__aicore__", "__host__", "__host_aicore__", "__cube__", "__vector__",
                           "__simd_vf__", "__kfc_workspace__", "__forceinline__"});
    add(WordRole::Type,
        {"auto", "void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned"});
    add(WordRole::Attribute, {"alignas", "__attribute__", "__mix__", "__schedmode__"});
    add(WordRole::Other, {"return",   "co_return", "throw",     "if",       "else",   "for",       "while",   "do",
                          "switch",   "case",      "default",   "goto",     "new",    "delete",    "sizeof",  "using",
                          "template", "operator",  "namespace", "decltype", "public", "protected", "private", "catch"});
    for (const AddressSpace& space : kAddressSpaces) {
        roles.emplace(space.qualifier, WordRole::Marker);
    }
    return roles;
}

} // namespace

WordRole RoleOf(std::string_view word)
{
    static const auto kRoles = Keywords();
    const auto found = kRoles.find(word);
    return found == kRoles.end() ? WordRole::Name : found->second;
}

int AddressSpace::Number() const { return static_cast<int>(this - kAddressSpaces) + 1; }

const AddressSpace* FindAddressSpace(std::string_view word)
{
    if (!word.starts_with("__")) {
        return nullptr;
    }
    const auto* found = std::ranges::find(kAddressSpaces, word, &AddressSpace::qualifier);
    return found == std::end(kAddressSpaces) ? nullptr : found;
}

} // namespace fractile::driver

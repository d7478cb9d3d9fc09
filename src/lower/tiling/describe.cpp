// Puts the message of a broken rule together from its text and its numbers.
#include "lower/tiling/describe.hpp"

#include <fmt/format.h>

namespace fractile {

std::string Describe(const Violation& violation)
{
    constexpr const char* relations[] = {"", "at least ", "at most ", "", "a multiple of "};
    const TilingRuleText& rule = TextOf(violation.rule);
    std::string text = fmt::format("{}: {}", rule.id, rule.demand);
    if (violation.relation != Relation::None) {
        text += fmt::format(": {} is {}, but must be {}{}", violation.subject, violation.got,
                            relations[static_cast<size_t>(violation.relation)], violation.bound);
    }
    if (violation.field == nullptr) {
        return fmt::format("{}; {}", text, rule.advice);
    }
    return fmt::format("{}; set {} to {}", text, NameOf(violation.field), violation.value);
}

std::string Describe(const Violations& violations)
{
    std::string text;
    for (const Violation& violation : violations) {
        text += "\n  " + Describe(violation);
    }
    return text;
}

} // namespace fractile

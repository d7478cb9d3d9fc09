// Turns each tiling rule that template arguments already break into one compile error.
#pragma once

#include <cstddef>
#include <utility>

#include <fractile/tiling/rules.hpp>

namespace fractile::detail {

// The compiler prints the template arguments, and so the numbers and a value that the field could have. It is a
// function because clang instantiates no further class once one has failed.
template <TilingRule rule, long long got, long long bound, TilingField field, int32_t suggested>
void BrokenTilingRule()
{
#define FRACTILE_RULE(id, demand, advice) static_assert(rule != TilingRule::id, "Matmul: " #id ": " demand "; " advice);
    FRACTILE_TILING_RULES(FRACTILE_RULE)
#undef FRACTILE_RULE
}

// The broken rules that are compile errors, each once. The others wait for Init: a warning cannot be given at compile
// time, and a run-time tiling is checked as a whole.
constexpr Violations CompileTimeViolations(const TilingCase& declared)
{
    Violations fatal;
    for (const Violation& violation : CheckKnownFields(declared)) {
        const bool repeated = fatal.count != 0 && fatal.items[fatal.count - 1].rule == violation.rule;
        if (!repeated && (declared.staticTiling ? IsErrorInKernel(violation.rule) : IsConfigRule(violation.rule))) {
            fatal.items[fatal.count++] = violation;
        }
    }
    return fatal;
}

constexpr long long Saturated(WideInteger value)
{
    return value > INT64_MAX ? INT64_MAX : static_cast<long long>(value);
}

template <const TilingCase& declared>
struct StaticCheck {
    static constexpr Violations kBroken = CompileTimeViolations(declared);

    template <size_t... index>
    static void Raise(std::index_sequence<index...> /*indices*/)
    {
        (BrokenTilingRule<kBroken.items[index].rule, Saturated(kBroken.items[index].got),
                          Saturated(kBroken.items[index].bound), kBroken.items[index].field,
                          kBroken.items[index].value>(),
         ...);
    }

    static void Run() { Raise(std::make_index_sequence<kBroken.count>{}); }
};

} // namespace fractile::detail

// Seeded problems as C++ types: static, mixed and wholly at run time, where the run-time values change many times.
#include <doctest/doctest.h>

#include "algebra/laws.hpp"
#include "algebra/typed.hpp"

namespace fractile::test {
namespace {

using algebra::IsUnary;

constexpr int kSeeds = 2 * kLayoutOperations;

template <int Seed>
constexpr Problem kProblem = Dice(Seed).NextProblem(static_cast<LayoutOp>(Seed % kLayoutOperations));

template <int Seed, Tree Problem::*Operand>
struct Seeded {
    static constexpr Tree tree = kProblem<Seed>.*Operand;
};

template <int Seed, uint64_t RunTime>
auto SecondOperand(const Problem& problem)
{
    if constexpr (IsUnary(kProblem<Seed>.operation)) {
        return algebra::Nothing{};
    } else if constexpr (TakesInteger(kProblem<Seed>.operation)) {
        return TypedPart<Seeded<Seed, &Problem::b>, RunTime, 0, 0>(problem.b);
    } else {
        return Typed<Seeded<Seed, &Problem::b>, RunTime>(problem.b);
    }
}

template <int Seed, uint64_t RunTime>
DynamicLayout SolveTyped(const Problem& problem)
{
    constexpr LayoutOp operation = kProblem<Seed>.operation;
    auto a = Typed<Seeded<Seed, &Problem::a>, RunTime>(problem.a);
    auto b = SecondOperand<Seed, RunTime>(problem);
    using Plan = algebra::Plan<operation, decltype(a), decltype(b)>;
    if constexpr (algebra::kIsRefused<operation, decltype(a), decltype(b)>) {
        algebra::RefuseCall("at compile time", "", "", Plan::outcome.fault);
    } else {
        const auto result = algebra::Apply<operation>(a, b);
        static_assert(RunTime != 0 || detail::kIsAllStatic<decltype(result.Get())>);
        return result;
    }
}

void Redraw(Tree& tree, uint64_t runTime, Dice& dice)
{
    for (int i = 0; i < tree.count; ++i, runTime >>= 2) {
        algebra::Node& node = tree.nodes[i];
        if (node.kind == algebra::Kind::Leaf) {
            node.extent = (runTime & 1) != 0 && dice.Below(3) == 0 ? dice.Extent() : node.extent;
            node.stride = (runTime & 2) != 0 && dice.Below(3) == 0 ? dice.Stride() : node.stride;
        }
    }
}

// Returns how many of the problems had an answer.
int CheckForm(const Problem& first, uint64_t runTime, DynamicLayout (*solve)(const Problem&))
{
    Dice dice(runTime);
    int answered = 0;
    Problem problem = first;
    for (int round = 0; round < (runTime == 0 ? 1 : 100); ++round) {
        const Answer answer = Attempt([&] { return solve(problem); });
        const bool mixed = runTime != 0 && ~runTime != 0;
        CHECK(FaultOfTyped(problem, answer, mixed ? PastTheEnd::Free : PastTheEnd::Same) == "");
        answered += answer.layout.has_value();
        problem = first;
        Redraw(problem.a, runTime, dice);
        Redraw(problem.b, TakesInteger(first.operation) ? runTime & 1 : runTime, dice);
    }
    return answered;
}

template <int Seed>
int CheckSeed()
{
    constexpr uint64_t runTime = Seed < kLayoutOperations ? ~uint64_t{0} : Seed * 0x9E3779B97F4A7C15;
    return CheckForm(kProblem<Seed>, 0, SolveTyped<Seed, 0>) +
           CheckForm(kProblem<Seed>, runTime, SolveTyped<Seed, runTime>);
}

TEST_CASE("static, mixed and run-time layouts obey the laws and give the same offsets")
{
    const int answered = []<int... Seeds>(std::integer_sequence<int, Seeds...>) { return (CheckSeed<Seeds>() + ...); }
    (std::make_integer_sequence<int, kSeeds>{});
    CHECK(answered > kSeeds * 40);
}

} // namespace
} // namespace fractile::test

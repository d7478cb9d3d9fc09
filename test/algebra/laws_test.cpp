// The vectors and random problems, with every number known and with any of them left to run time.
#include <algorithm>
#include <map>
#include <numeric>

#include <doctest/doctest.h>

#include "algebra/laws.hpp"
#include "support/vectors.hpp"
#include "tools/layout/calculator.hpp"

namespace fractile::test {
namespace {

using namespace algebra;

Problem ProblemOf(const Row& row)
{
    Problem problem = {LayoutOp::Flatten, ParseLayout(row.at("a")).Nodes(), {}};
    while (!layout::SameName(NameOf(problem.operation), row.at("op"))) {
        problem.operation = static_cast<LayoutOp>(static_cast<int>(problem.operation) + 1);
    }
    if (!IsUnary(problem.operation)) {
        problem.b = ParseTiler(row.at("b").empty() ? "1" : row.at("b")).Nodes();
    }
    return problem;
}

// The chances, in eighths, that an extent and a stride are left to run time.
struct Mix {
    int extents;
    int strides;
};

// Does what a typed layout's unrolled tape does, so that a mix of static and run-time values costs no instantiation.
class Replay {
public:
    Replay(Problem problem, Dice& dice, Mix mix)
    {
        for (Tree* operand : {&problem.a, &problem.b}) {
            for (Node& node : std::span(operand->nodes, operand->count)) {
                if (node.kind == Kind::Leaf) {
                    node.extent = dice.Below(8) < mix.extents ? Hide(node.extent) : node.extent;
                    node.stride = dice.Below(8) < mix.strides ? Hide(node.stride) : node.stride;
                }
            }
        }
        Evaluate(result_, tape_, problem.operation, problem.a, problem.b);
    }

    Tree Run()
    {
        Fault fault = tape_.FirstFault();
        for (int i = static_cast<int>(values_.size()); i < tape_.StepCount() && fault.condition == Condition::None;
             ++i) {
            const Step& step = steps_[i];
            values_.push_back(Compute(step.opcode, Value(step.a), Value(step.b), Value(step.c)));
            if (step.opcode == Opcode::Require && Value(step.a) == 0) {
                fault = {step.condition, step.unmerged, Value(step.b), Value(step.c)};
            }
        }
        if (fault.condition != Condition::None) {
            RefuseCall("Replay", "", "", fault);
        }
        for (Node& node : std::span(result_.nodes, result_.count)) {
            node.extent = Value(node.extent);
            node.stride = Value(node.stride);
        }
        return result_;
    }

private:
    Number Hide(Number value)
    {
        values_.push_back(value);
        return tape_.Input();
    }

    Number Value(Number number) const { return IsKnown(number) ? number : values_.at(~number); }

    static Number Compute(Opcode opcode, Number a, Number b, Number c)
    {
        switch (opcode) {
        case Opcode::Add: return a + b;
        case Opcode::Multiply: return a * b;
        case Opcode::Decrement: return a - 1;
        case Opcode::Divide: return a / b;
        case Opcode::DivideUp: return (a + b - 1) / b;
        case Opcode::Remainder: return a % b;
        case Opcode::Gcd: return std::gcd(a, b);
        case Opcode::AtMost: return a <= b;
        case Opcode::Equal: return a == b;
        case Opcode::IsProduct: return a == b * c;
        default: return a != 0 ? b : c;
        }
    }

    static inline Step steps_[kMaxSteps];
    Tape tape_{steps_};
    Tree result_{};
    std::vector<Number> values_;
};

void CheckMixedForms(const Problem& problem, Dice& dice, PastTheEnd pastTheEnd)
{
    for (const Mix mix : {Mix{2, 2}, Mix{5, 5}, Mix{8, 0}, Mix{0, 8}, Mix{8, 8}}) {
        Replay replay(problem, dice, mix);
        const std::string fault =
            FaultOfTyped(problem, Attempt([&] { return replay.Run(); }),
                         mix.strides == 8 && mix.extents % 8 == 0 ? PastTheEnd::Same : pastTheEnd);
        CHECK_MESSAGE(fault.empty(), fault, " with the mix ", mix.extents, ", ", mix.strides);
    }
}

// The three conditions of a composition with a plain layout, as the reference states them.
bool MeetsConditions(const Problem& problem)
{
    const Tree a = LeavesOf(Te::Coalesce(DynamicLayout(problem.a)).Nodes().Root());
    const Tree b = LeavesOf(problem.b.Root());
    std::vector<int64_t> reach(a.count);
    for (Node leaf : std::span(b.nodes, b.count)) {
        for (int i = 0; i + 1 < a.count && leaf.stride != 0; ++i) {
            const int64_t extent = a.nodes[i].extent;
            if (leaf.stride % extent == 0) {
                leaf.stride /= extent;
                continue;
            }
            const int64_t taken = std::min(extent / leaf.stride, leaf.extent);
            if (extent % leaf.stride != 0 || leaf.extent % taken != 0) {
                return false;
            }
            reach[i] += (taken - 1) * leaf.stride;
            if (reach[i] >= extent) {
                return false;
            }
            leaf = {Kind::Leaf, 0, 1, leaf.extent / taken, 1};
        }
    }
    return true;
}

TEST_CASE("every vector gives its text, and the same offsets with values left to run time")
{
    const std::vector<Row> rows = ReadVectors("algebra.tsv");
    REQUIRE(rows.size() == 1500);
    Dice dice(1);
    for (const Row& row : rows) {
        const Problem problem = ProblemOf(row);
        const Answer answer = Solve(problem);
        CHECK_MESSAGE((answer.layout ? layout::TextOf(*answer.layout) : "error") == row.at("expected"),
                      Describe(problem));
        if (!answer.layout || answer.layout->Size() <= 2048) {
            CheckMixedForms(problem, dice, PastTheEnd::Same);
        }
    }
}

TEST_CASE("random problems obey each law at every index, or are refused")
{
    constexpr int kRounds = 600;
    Dice dice(2);
    for (int operation = 0; operation < kLayoutOperations; ++operation) {
        int answered = 0;
        for (int round = 0; round < kRounds; ++round) {
            const Problem problem = dice.NextProblem(static_cast<LayoutOp>(operation));
            const Answer answer = Solve(problem);
            if (answer.layout && answer.layout->Size() > 2048) {
                continue;
            }
            if (answer.layout) {
                CHECK(BrokenLaw(problem, *answer.layout) == "");
                ++answered;
            }
            CheckMixedForms(problem, dice, PastTheEnd::Free);
        }
        CHECK_MESSAGE(answered > kRounds / 4, NameOf(static_cast<LayoutOp>(operation)));
    }
}

TEST_CASE("a composition that meets the three conditions succeeds")
{
    Dice dice(3);
    int met = 0;
    for (int round = 0; round < 5000; ++round) {
        Problem problem = {LayoutOp::Composition, {}, {}};
        dice.AddLayout(problem.a, 1 + dice.Below(4));
        dice.AddLayout(problem.b, 1 + dice.Below(3));
        if (MeetsConditions(problem)) {
            CHECK_MESSAGE(Solve(problem).layout.has_value(), Describe(problem));
            ++met;
        }
    }
    CHECK(met > 1000);
}

TEST_CASE("predicates, coalescing and coordinates agree with enumeration")
{
    Dice dice(4);
    for (int round = 0; round < 1500; ++round) {
        Tree tree{};
        dice.AddLayout(tree, 1 + dice.Below(4));
        const DynamicLayout a(tree);
        CAPTURE(a);
        const std::vector<int64_t> offsets = OffsetsOf(tree.Root());
        std::map<int64_t, int> counts;
        for (const int64_t offset : offsets) {
            ++counts[offset];
        }
        const bool injective = counts.size() == offsets.size();
        CHECK(a.Size() == std::ssize(offsets));
        CHECK(a.Cosize() == counts.rbegin()->first + 1);
        CHECK(Te::IsInjective(a) == injective);
        CHECK(IsExhaustive(a) == (std::ssize(counts) == a.Cosize()));
        CHECK(Te::IsCompact(a) == (injective && a.Cosize() == a.Size()));
        CHECK(Te::Coalesce(Te::Coalesce(a)) == Te::Coalesce(a));
        CHECK(ParseLayout(layout::TextOf(a)) == a);

        const int index = dice.Below(static_cast<int>(offsets.size()));
        const std::string text = layout::TextOf(a);
        const std::string coordinate =
            layout::Calculate("idx2crd", {std::to_string(index), text.substr(0, text.find(':'))});
        CHECK(a(index) == offsets[index]);
        CHECK(layout::Calculate("crd2idx", {coordinate, text}) == std::to_string(offsets[index]));
        if (injective) {
            CHECK(layout::Calculate("idx2crd", {std::to_string(offsets[index]), text}) == coordinate);
        }
        if (!counts.contains(offsets[index] + 1)) {
            CHECK_THROWS_AS(layout::Calculate("idx2crd", {std::to_string(offsets[index] + 1), text}), LayoutError);
        }
    }
}

TEST_CASE("the checks of the laws notice wrong answers")
{
    const auto broken = [](LayoutOp operation, const char* a, const char* b, const char* result) {
        return !BrokenLaw({operation, ParseLayout(a).Nodes(), ParseTiler(b).Nodes()}, ParseLayout(result)).empty();
    };
    CHECK(broken(LayoutOp::Composition, "(4,3):(1,10)", "6:1", "4:1"));
    CHECK(broken(LayoutOp::Composition, "(4,3):(1,10)", "(3,3):(1,1)", "(3,3):(1,1)"));
    CHECK(broken(LayoutOp::Complement, "(2,2):(1,5)", "20", "(2,2):(2,10)"));
    CHECK(broken(LayoutOp::LogicalDivide, "10:3", "4", "(4,2):(3,12)"));
    CHECK(broken(LayoutOp::LogicalProduct, "(2,5):(5,1)", "4", "((2,5),4):((5,1),5)"));
}

} // namespace
} // namespace fractile::test

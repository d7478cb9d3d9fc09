// Runs the algebra on types: known results become static integers, and the tape unrolls into straight-line code.
#pragma once

#include <fractile/algebra/engine/evaluate.hpp>
#include <fractile/algebra/operand.hpp>

#if !FRACTILE_ON_CARD
#include <fractile/algebra/host/print.hpp>
#endif

namespace fractile::algebra {

template <int Room>
struct Solution {
    Tree result;
    Fault fault;
    int stepCount;
    Step steps[Room];
};

using Describe = void (*)(Tree& tree, int& inputs);

template <int Room>
FRACTILE_AICORE constexpr Solution<Room> Solve(LayoutOp operation, Describe describeA, Describe describeB)
{
    Tree a{};
    Tree b{};
    int inputs = 0;
    describeA(a, inputs);
    describeB(b, inputs);
    Solution<Room> outcome{};
    Tape tape(outcome.steps);
    for (; inputs > 0; --inputs) {
        tape.Input();
    }
    Evaluate(outcome.result, tape, operation, a, b);
    outcome.fault = tape.FirstFault();
    outcome.stepCount = tape.StepCount();
    return outcome;
}

// One operation on two types, solved at compile time: the tree of its result, and the steps that are left for run time.
template <LayoutOp Call, class A, class B>
struct Plan {
    static constexpr int inputs = Operand<A>::inputs + Operand<B>::inputs;
    static constexpr auto outcome =
        Solve<(inputs > 0 ? kMaxSteps : 1)>(Call, Operand<A>::Describe, Operand<B>::Describe);
};

template <LayoutOp Call, class A, class B>
inline constexpr bool kIsRefused = Plan<Call, A, B>::outcome.fault.condition != Condition::None;

// The compiler prints the names and values of these template parameters beside the rule. The return type is deduced so
// that the error comes at once, at the user's line.
template <Condition Failed>
struct Refusal;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FRACTILE_REFUSAL(name, first, second, rule)                                                                    \
    template <>                                                                                                        \
    struct Refusal<Condition::name> {                                                                                  \
        template <LayoutOp call, Number first, Number second, bool unmerged>                                           \
        static FRACTILE_AICORE constexpr auto With()                                                                   \
        {                                                                                                              \
            static_assert(unmerged, "layout algebra: " rule);                                                          \
            static_assert(!unmerged, "layout algebra: " rule FRACTILE_ALGEBRA_UNMERGED);                               \
        }                                                                                                              \
    };
// NOLINTEND(bugprone-macro-parentheses)
FRACTILE_ALGEBRA_CONDITIONS(FRACTILE_REFUSAL)
#undef FRACTILE_REFUSAL

// `values` has the result of each step of the tape.
template <Number Source>
[[gnu::always_inline]] FRACTILE_AICORE constexpr Number Fetch([[maybe_unused]] const Number* values)
{
    if constexpr (IsKnown(Source)) {
        return Source;
    } else {
        return values[~Source];
    }
}

// Operands are not negative by now, and unsigned division is the cheaper kind.
template <Opcode Code>
[[gnu::always_inline]] FRACTILE_AICORE constexpr Number Compute(Number a, Number b, Number c)
{
    const auto dividend = static_cast<uint64_t>(a);
    const auto divisor = static_cast<uint64_t>(b);
    switch (Code) {
    case Opcode::Decrement: return a - 1;
    case Opcode::Divide: return static_cast<Number>(dividend / divisor);
    case Opcode::DivideUp: return static_cast<Number>((dividend + divisor - 1) / divisor);
    case Opcode::Remainder: return static_cast<Number>(dividend % divisor);
    case Opcode::Gcd: return GreatestCommonDivisor(a, b);
    case Opcode::AtMost: return a <= b;
    case Opcode::Equal: return a == b;
    case Opcode::IsProduct: return IsProduct(a, b, c);
    default: return a != 0 ? b : c;
    }
}

// Returns false, and says why, if a condition fails.
template <Opcode Code, Condition Checked, bool Unmerged>
[[gnu::always_inline]] FRACTILE_AICORE constexpr bool
Execute([[maybe_unused]] Number& result, [[maybe_unused]] Fault& fault, Number a, Number b, [[maybe_unused]] Number c)
{
    if constexpr (Code == Opcode::Require) {
        if (a == 0) {
            fault = {Checked, Unmerged, b, c};
            return false;
        }
    } else if constexpr (Code == Opcode::Add || Code == Opcode::Multiply) {
        Number exact = 0;
        if (Code == Opcode::Add ? __builtin_add_overflow(a, b, &exact) : detail::MultiplyOverflows(a, b, exact)) {
            fault = {Code == Opcode::Add ? Condition::Sum : Condition::Product, false, a, b};
            return false;
        }
        result = exact;
    } else {
        result = Compute<Code>(a, b, c);
    }
    return true;
}

// clang refuses a fold of more than 256 terms.
inline constexpr int kStepsPerFold = 128;

template <class Plan, int First, int... Offsets>
[[gnu::always_inline]] FRACTILE_AICORE constexpr bool
ExecuteFrom([[maybe_unused]] Number* values, [[maybe_unused]] Fault& fault, std::integer_sequence<int, Offsets...>)
{
    constexpr const Step* steps = Plan::outcome.steps + First;
    constexpr int done = First + sizeof...(Offsets);
    constexpr int left = Plan::outcome.stepCount - done;
    if (!(Execute<steps[Offsets].opcode, steps[Offsets].condition, steps[Offsets].unmerged>(
              values[First + Offsets], fault, Fetch<steps[Offsets].a>(values), Fetch<steps[Offsets].b>(values),
              Fetch<steps[Offsets].c>(values)) &&
          ...)) {
        return false;
    }
    if constexpr (left > 0) {
        return ExecuteFrom<Plan, done>(
            values, fault, std::make_integer_sequence<int, (left < kStepsPerFold ? left : kStepsPerFold)>{});
    } else {
        return true;
    }
}

template <Number Source>
using TypeOfNumber = std::conditional_t<IsKnown(Source), Std::Int<IsKnown(Source) ? Source : 0>, Number>;

template <Number Source>
[[gnu::always_inline]] FRACTILE_AICORE constexpr TypeOfNumber<Source> TypedNumber([[maybe_unused]] const Number* values)
{
    if constexpr (IsKnown(Source)) {
        return {};
    } else {
        return values[~Source];
    }
}

// ResultLeaf and ResultTuple mirror the tree of the result as types, and build its shape and stride from `values`.
template <Number Extent, Number Step, int Axis>
struct ResultLeaf {
    using Shape = TypeOfNumber<Extent>;
    using Stride = std::conditional_t<Axis == 0, TypeOfNumber<Step>, Along<Axis, TypeOfNumber<Step>>>;
    [[gnu::always_inline]] static FRACTILE_AICORE constexpr Shape ShapeFrom(const Number* values)
    {
        return TypedNumber<Extent>(values);
    }
    [[gnu::always_inline]] static FRACTILE_AICORE constexpr Stride StrideFrom(const Number* values)
    {
        return Stride{TypedNumber<Step>(values)};
    }
};

template <class... Modes>
struct ResultTuple {
    using Shape = Std::tuple<typename Modes::Shape...>;
    using Stride = Std::tuple<typename Modes::Stride...>;
    [[gnu::always_inline]] static FRACTILE_AICORE constexpr Shape ShapeFrom(const Number* values)
    {
        return Shape(Modes::ShapeFrom(values)...);
    }
    [[gnu::always_inline]] static FRACTILE_AICORE constexpr Stride StrideFrom(const Number* values)
    {
        return Stride(Modes::StrideFrom(values)...);
    }
};

FRACTILE_AICORE constexpr int ModeIndex(const Tree& tree, int node, int mode)
{
    return static_cast<int>(ModeOf(tree.nodes + node, mode) - tree.nodes);
}
FRACTILE_AICORE constexpr int EntryCount(const Tree& tree, int node)
{
    return tree.nodes[node].kind == Kind::Leaf ? 0 : RankOf(tree.nodes + node);
}

template <class Plan, int Index, class = std::make_integer_sequence<int, EntryCount(Plan::outcome.result, Index)>>
struct ResultNode;

template <class Plan, int Index>
struct ResultNode<Plan, Index, std::integer_sequence<int>> {
    using type = ResultLeaf<Plan::outcome.result.nodes[Index].extent, Plan::outcome.result.nodes[Index].stride,
                            Plan::outcome.result.nodes[Index].axis>;
};

template <class Plan, int Index, int... Modes>
struct ResultNode<Plan, Index, std::integer_sequence<int, Modes...>> {
    using type = ResultTuple<typename ResultNode<Plan, ModeIndex(Plan::outcome.result, Index, Modes)>::type...>;
};

// The shape of the result is always a tuple. For Idx2Crd that shape is the coordinate.
template <LayoutOp Call, class A, class B>
FRACTILE_AICORE constexpr auto ApplyTyped([[maybe_unused]] const A& a, [[maybe_unused]] const B& b)
{
    using Solved = Plan<Call, A, B>;
    if constexpr (kIsRefused<Call, A, B>) {
        constexpr Fault fault = Solved::outcome.fault;
        Refusal<fault.condition>::template With<Call, fault.first, fault.second, fault.unmerged>();
        return detail::PlaceholderLayout{};
    } else {
        using Root = typename ResultNode<Solved, 0>::type;
        using Result = std::conditional_t<Solved::outcome.result.count == 1, ResultTuple<Root>, Root>;
        using Layout = Te::Layout<typename Result::Shape, typename Result::Stride>;
        if constexpr (Solved::inputs == 0) {
            return Layout{};
        } else {
            Number values[Solved::outcome.stepCount] = {};
            Number* next = values;
            Operand<A>::Load(next, a);
            Operand<B>::Load(next, b);
            Fault fault{};
            if (!ExecuteFrom<Solved, Solved::inputs>(values, fault, std::integer_sequence<int>{})) {
#if FRACTILE_ON_CARD
                detail::Refuse();
#else
                RefuseTyped(Call, a, b, fault);
#endif
            }
            return Layout(Result::ShapeFrom(values), Result::StrideFrom(values));
        }
    }
}

} // namespace fractile::algebra

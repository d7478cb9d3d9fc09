// The algebra's arithmetic. Each operation is written once, against a Tape. A step on known numbers is computed at
// once. A step on a run-time value is recorded, and its result is the negative number ~index, which names that step. So
// algebra/plan.hpp can run an operation at compile time, and turn the recorded steps into straight-line code. That code
// cannot branch, which is why the operations use Select, And and Or where one would expect an `if`.
#pragma once

#include <fractile/algebra/engine/conditions.hpp>
#include <fractile/layout/counts.hpp>

namespace fractile::algebra {

inline constexpr int kMaxSteps = 4096;

enum class Opcode : uint8_t {
    Input,
    Add,
    Multiply,
    Decrement,
    Divide,
    DivideUp,
    Remainder,
    Gcd,
    AtMost,
    Equal,
    IsProduct,
    Select,
    Require,
};

struct Step {
    Opcode opcode;
    Condition condition; // what a Require reports, with b and c as its values
    bool unmerged;
    Number a;
    Number b;
    Number c;
};

FRACTILE_AICORE constexpr bool IsProduct(Number product, Number left, Number right)
{
    Number exact = 0;
    return !detail::MultiplyOverflows(left, right, exact) && exact == product;
}

FRACTILE_AICORE constexpr Number GreatestCommonDivisor(Number a, Number b)
{
    while (b != 0) {
        const Number remainder = a % b;
        a = b;
        b = remainder;
    }
    return a;
}

// Truth values are the numbers 0 and 1. A divisor is never 0 unless a condition has failed before it; after that,
// results are harmless but mean nothing.
class Tape {
public:
    // `steps` has room for kMaxSteps. It may be null if every number is known.
    FRACTILE_AICORE constexpr explicit Tape(Step* steps = nullptr) : steps_(steps) {}

    FRACTILE_AICORE constexpr int StepCount() const { return count_; }
    FRACTILE_AICORE constexpr const Fault& FirstFault() const { return fault_; }
    FRACTILE_AICORE constexpr bool Failed() const { return fault_.condition != Condition::None; }

    FRACTILE_AICORE constexpr void Require(Number holds, Condition condition, Number first, Number second,
                                           bool unmerged = false)
    {
        if (!IsKnown(holds)) {
            Record({Opcode::Require, condition, unmerged, holds, first, second});
        } else if (holds == 0 && !Failed()) {
            fault_ = {condition, unmerged, first, second};
        }
    }

    FRACTILE_AICORE constexpr Number Input() { return Record(Opcode::Input, 0, 0); }

    FRACTILE_AICORE constexpr Number Add(Number a, Number b)
    {
        if (a == 0 || b == 0) {
            return a == 0 ? b : a;
        }
        if (a < 0 || b < 0) {
            return Record(Opcode::Add, a, b);
        }
        Number sum = 0;
        return __builtin_add_overflow(a, b, &sum) ? Overflow(Condition::Sum, a, b) : sum;
    }

    FRACTILE_AICORE constexpr Number Multiply(Number a, Number b)
    {
        if (a == 0 || b == 1) {
            return a;
        }
        if (b == 0 || a == 1) {
            return b;
        }
        if (a < 0 || b < 0) {
            return Record(Opcode::Multiply, a, b);
        }
        Number product = 0;
        return __builtin_mul_overflow(a, b, &product) ? Overflow(Condition::Product, a, b) : product;
    }

    // The last coordinate of an extent.
    FRACTILE_AICORE constexpr Number Decrement(Number extent)
    {
        return extent < 0 ? Record(Opcode::Decrement, extent, 0) : extent - (extent > 0);
    }

    FRACTILE_AICORE constexpr Number Divide(Number a, Number b)
    {
        if (a == 0 || b == 0 || b == 1) {
            return a;
        }
        if (a == b) {
            return 1;
        }
        return a < 0 || b < 0 ? Record(Opcode::Divide, a, b) : a / b;
    }

    FRACTILE_AICORE constexpr Number DivideUp(Number a, Number b)
    {
        if (a == 0 || a == 1 || b == 0 || b == 1) {
            return a;
        }
        return a < 0 || b < 0 ? Record(Opcode::DivideUp, a, b) : (a - 1) / b + 1;
    }

    FRACTILE_AICORE constexpr Number Remainder(Number a, Number b)
    {
        if (a == 0 || b == 0 || b == 1 || a == b) {
            return 0;
        }
        return a < 0 || b < 0 ? Record(Opcode::Remainder, a, b) : a % b;
    }

    FRACTILE_AICORE constexpr Number Gcd(Number a, Number b)
    {
        if (a == 1 || b == 1) {
            return 1;
        }
        return a < 0 || b < 0 ? Record(Opcode::Gcd, a, b) : GreatestCommonDivisor(a, b);
    }

    FRACTILE_AICORE constexpr Number AtMost(Number a, Number b)
    {
        return a < 0 || b < 0 ? Record(Opcode::AtMost, a, b) : a <= b;
    }

    FRACTILE_AICORE constexpr Number Equal(Number a, Number b)
    {
        if (a == b) {
            return 1;
        }
        return a < 0 || b < 0 ? Record(Opcode::Equal, a, b) : 0;
    }

    // Whether a leaf with this stride carries on where `extent:step` ends. It cannot overflow.
    FRACTILE_AICORE constexpr Number Continues(Number stride, Number extent, Number step)
    {
        if (step == 0) {
            return Equal(stride, 0);
        }
        if (stride < 0 || extent < 0 || step < 0) {
            return Record(Opcode::IsProduct, stride, extent, step);
        }
        return IsProduct(stride, extent, step);
    }

    FRACTILE_AICORE constexpr Number Select(Number condition, Number yes, Number no)
    {
        if (IsKnown(condition) || yes == no) {
            return condition != 0 ? yes : no;
        }
        return Record(Opcode::Select, condition, yes, no);
    }

    FRACTILE_AICORE constexpr Number Not(Number a) { return Select(a, 0, 1); }
    FRACTILE_AICORE constexpr Number And(Number a, Number b) { return Select(a, b, 0); }
    FRACTILE_AICORE constexpr Number Or(Number a, Number b) { return Select(a, 1, b); }
    FRACTILE_AICORE constexpr Number Divides(Number divisor, Number value)
    {
        return Equal(Remainder(value, divisor), 0);
    }
    FRACTILE_AICORE constexpr Number NonZero(Number a) { return Select(Equal(a, 0), 1, a); }

    // For numbers that are at least 1.
    FRACTILE_AICORE constexpr Number Min(Number a, Number b)
    {
        return a == 1 || b == 1 ? 1 : Select(AtMost(a, b), a, b);
    }

private:
    FRACTILE_AICORE constexpr Number Overflow(Condition condition, Number a, Number b)
    {
        Require(0, condition, a, b);
        return 1;
    }

    FRACTILE_AICORE constexpr Number Record(Opcode opcode, Number a, Number b, Number c = 0)
    {
        return Record({opcode, Condition::None, false, a, b, c});
    }

    FRACTILE_AICORE constexpr Number Record(const Step& step)
    {
        if (count_ == kMaxSteps) {
            return Overflow(Condition::Steps, count_ + 1, kMaxSteps);
        }
        steps_[count_] = step;
        return ~Number{count_++};
    }

    Step* steps_;
    int count_ = 0;
    Fault fault_{};
};

} // namespace fractile::algebra

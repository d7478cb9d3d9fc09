// Turns operations on arrays into steps.
#include "lower/highlevel/array.hpp"

#include <stdexcept>

#include "device/units/vector/lanes/lanes.hpp"
#include "lower/highlevel/routine.hpp"

namespace fractile::highlevel {
namespace {

using routines::Action;
using routines::CountOf;
using routines::kNoStep;
using routines::Step;
using routines::Walk;

bool HasLaneLoop(Op op, DataType dst, DataType src)
{
    return lanes::Find(InstructionSet::Reference, op, dst, src) != nullptr;
}

// An assertion about our own formulas: no argument of a user's can make it fail.
void ExpectOfFormula(bool holds, const Array& array, const char* what)
{
    if (!holds) {
        throw std::logic_error(
            fmt::format("Fractile's own formula for {} {} ({})", array.Owner().Call(), what, NameOf(array.Type())));
    }
}

// A step whose first source is `like`, and whose result has the same type.
Step StepFrom(Action action, const Array& like)
{
    return {action, like.Type(), like.Bits(), 0, {like.Index(), kNoStep, kNoStep}};
}

Dims JointExtents(const Dims& a, const Dims& b)
{
    Dims joint = a.size() > b.size() ? a : b;
    const Dims& shorter = a.size() > b.size() ? b : a;
    for (size_t axis = 0; axis < shorter.size(); ++axis) {
        int64_t& extent = joint[joint.size() - shorter.size() + axis];
        extent = extent == 1 ? shorter[axis] : extent;
    }
    return joint;
}

std::pair<Array, Array> AsArrays(Operand a, Operand b)
{
    const Array& typed = a.AsArray() != nullptr ? *a.AsArray() : *b.AsArray();
    return {a.Like(typed), b.Like(typed)};
}

// One of a and b may stay a scalar.
Array AddLanes(Step step, const Array& a, const Array& b, const Array* c = nullptr)
{
    ExpectOfFormula(a.Type() == b.Type() && a.Bits() == b.Bits() && HasLaneLoop(step.op, a.Type(), a.Type()), a,
                    "has operands that the operation does not take");
    const Dims extents = JointExtents(JointExtents(a.Extents(), b.Extents()), c != nullptr ? c->Extents() : Dims());
    using vector::Scalar;
    const Scalar scalar = a.Bits() == 1    ? Scalar::None
                          : b.Count() == 1 ? Scalar::Second
                          : a.Count() == 1 ? Scalar::First
                                           : Scalar::None;
    step.choices.scalar = scalar;
    step.sources = {(scalar == Scalar::First ? a : a.BroadcastTo(extents)).Index(),
                    (scalar == Scalar::Second ? b : b.BroadcastTo(extents)).Index(),
                    c != nullptr ? c->BroadcastTo(extents).Index() : kNoStep};
    return a.Owner().Add(step, extents);
}

Step LanesLike(Op op, const Array& like, vector::Choices choices = {})
{
    Step step = StepFrom(Action::Lanes, like);
    step.op = op;
    step.choices = choices;
    return step;
}

// The product of the axes before this one, this one, and the product of those after it.
Dims AroundAxis(const Dims& extents, size_t axis)
{
    const auto at = extents.begin() + static_cast<ptrdiff_t>(axis);
    return {CountOf(Dims(extents.begin(), at)), *at, CountOf(Dims(at + 1, extents.end()))};
}

Dims AsRows(const Array& array)
{
    const Dims around = AroundAxis(array.Extents(), array.Extents().size() - 1);
    return {around[0], around[1]};
}

Array AddFold(Op op, const Array& a, size_t axis, bool joinsNeighbours)
{
    Step step = LanesLike(op, a);
    step.action = Action::Fold;
    step.scalar = joinsNeighbours ? 1 : 0;
    step.walk.extents = AroundAxis(a.Extents(), axis);
    ExpectOfFormula(a.Bits() >= 8 && HasLaneLoop(op, a.Type(), a.Type()) && a.Extents()[axis] != 0, a,
                    "reduces an empty axis, or a type that the operation does not take");
    Dims extents = a.Extents();
    extents[axis] = 1;
    return a.Owner().Add(step, extents);
}

} // namespace

DataType Array::Type() const { return routine_->StepAt(step_).type; }
uint32_t Array::Bits() const { return routine_->StepAt(step_).bits; }

Array Array::As(DataType type, Rounding rounding) const
{
    if (type == Type()) {
        return *this;
    }
    if (type == DataType::Float && !HasLaneLoop(Op::Cast, type, Type())) {
        return As(HasLaneLoop(Op::Cast, DataType::Half, Type()) ? DataType::Half : DataType::BFloat16).AsFloat();
    }
    // That Cast would apply the scale of SetDeqScale.
    const bool scales = Type() == DataType::Int32 && type == DataType::Half;
    ExpectOfFormula(!scales && HasLaneLoop(Op::Cast, type, Type()), *this, "needs a Cast that no chip has");
    Step step = LanesLike(Op::Cast, *this, {.rounding = rounding});
    step.type = type;
    step.bits = BitsOf(type);
    return routine_->Add(step, extents_);
}

Array Array::BitsAs(DataType type) const
{
    Step step = StepFrom(Action::Reinterpret, *this);
    step.type = type;
    step.bits = BitsOf(type);
    Dims extents = extents_;
    if (step.bits != Bits()) {
        ExpectOfFormula(!extents.empty() && extents.back() * Bits() % step.bits == 0, *this, "splits an element");
        extents.back() = extents.back() * Bits() / step.bits;
    }
    return routine_->Add(step, extents);
}

Array Array::Along(const Walk& walk) const
{
    if (walk.first == 0 && walk.IsDense() && CountOf(walk.extents) == Count()) {
        return Reshaped(walk.extents);
    }
    Step step = StepFrom(Action::Rearrange, *this);
    step.walk = walk;
    return routine_->Add(step, walk.extents);
}

Array Array::BroadcastTo(const Dims& extents) const
{
    Walk walk{extents, Dims(extents.size(), 0)};
    const Dims dense = routines::DenseStrides(extents_);
    for (size_t axis = 0; axis < extents_.size(); ++axis) {
        const size_t there = extents.size() - extents_.size() + axis;
        ExpectOfFormula(there < extents.size() && (extents_[axis] == 1 || extents_[axis] == extents[there]), *this,
                        "has axes that do not line up");
        walk.strides[there] = extents_[axis] == 1 ? 0 : dense[axis];
    }
    return Along(walk);
}

Array Array::Permuted(const Dims& axes) const
{
    Walk walk;
    const Dims dense = routines::DenseStrides(extents_);
    for (const int64_t axis : axes) {
        walk.extents.push_back(extents_[axis]);
        walk.strides.push_back(dense[axis]);
    }
    return Along(walk);
}

Array Array::Slice(size_t axis, int64_t first, int64_t count) const
{
    ExpectOfFormula(first >= 0 && first + count <= extents_[axis], *this, "takes a slice past an end");
    Walk walk = Walk::Dense(extents_);
    walk.extents[axis] = count;
    walk.first = first * walk.strides[axis];
    return Along(walk);
}

Array Operand::Like(const Array& other) const
{
    return array_ != nullptr ? *array_ : other.Owner().Number(other.Type(), number_);
}

Array Apply(Op op, const Array& a, vector::Choices choices)
{
    ExpectOfFormula(HasLaneLoop(op, a.Type(), a.Type()), a, "has an operand that the operation does not take");
    return a.Owner().Add(LanesLike(op, a, choices), a.Extents());
}

Array Apply(Op op, Operand a, Operand b, vector::Choices choices)
{
    const auto [left, right] = AsArrays(a, b);
    return AddLanes(LanesLike(op, left, choices), left, right);
}

Array Compare(AscendC::CMPMODE comparison, Operand a, Operand b)
{
    const auto [left, right] = AsArrays(a, b);
    Step step = LanesLike(Op::Compare, left, {.comparison = comparison});
    step.type = DataType::Bool;
    step.bits = 1;
    return AddLanes(step, left, right);
}

Array MulAdd(const Array& a, Operand b, Operand c)
{
    return AddLanes(LanesLike(Op::FusedMulAdd, a), b.Like(a), c.Like(a), &a);
}

Array Where(const Array& mask, Operand yes, Operand no)
{
    const auto [left, right] = AsArrays(yes, no);
    ExpectOfFormula(mask.Bits() == 1 && left.Bits() >= 8, mask, "selects by what is no mask, or among masks");
    return AddLanes(LanesLike(Op::Select, left), left, right, &mask);
}

Array Fold(Op op, const Array& a, size_t axis) { return AddFold(op, a, axis, false); }
Array FoldNeighbours(Op op, const Array& a) { return AddFold(op, a, a.Extents().size() - 1, true); }

Array Scan(Op op, const Array& a, size_t axis)
{
    const Array rows = a.Reshaped(AroundAxis(a.Extents(), axis)).Permuted({1, 0, 2});
    Step step = LanesLike(op, rows);
    step.action = Action::Scan;
    step.walk.extents = {rows.Extents()[0], CountOf({rows.Extents()[1], rows.Extents()[2]})};
    return a.Owner().Add(step, rows.Extents()).Permuted({1, 0, 2}).Reshaped(a.Extents());
}

Array Order(const Array& a, bool descending)
{
    Step step = StepFrom(Action::Order, a);
    step.type = DataType::UInt32;
    step.bits = BitsOf(step.type);
    step.scalar = descending ? 1 : 0;
    step.walk.extents = AsRows(a);
    return a.Owner().Add(step, a.Extents());
}

Array Take(const Array& a, const Array& indices)
{
    Step step = StepFrom(Action::Take, a);
    step.sources[1] = indices.Index();
    step.walk.extents = AsRows(a);
    ExpectOfFormula(a.Bits() >= 8 && indices.Bits() == 32 && AsRows(indices)[0] == AsRows(a)[0] &&
                        (a.Count() != 0 || indices.Count() == 0),
                    a, "takes by indices of other rows");
    return a.Owner().Add(step, indices.Extents());
}

} // namespace fractile::highlevel

// Composition of two layouts, on which the divides and the products are built.
#pragma once

#include <fractile/algebra/engine/leaves.hpp>

namespace fractile::algebra {

// Writes the layout R with R(i) = A(B(i)). The last leaf of the coalesced A has no end, so B may overhang it.
class Composer {
public:
    FRACTILE_AICORE constexpr Composer(Tape& tape, const Node* a) : tape_(tape), a_(Coalesced(tape, LeavesOf(a)))
    {
        if (a_.count == 0) {
            a_.Add(a[a->span - 1]);
        }
        last_ = a_.count - 1;
        MergeRunTimeLeaves();
        FindRunTimeEnd();
    }

    FRACTILE_AICORE constexpr void Compose(Tree& result, const Node* b)
    {
        ComposeMode(result, b);
        for (int i = 0; i < last_; ++i) {
            const Number extent = a_.nodes[i].extent;
            const Number fits = tape_.Not(tape_.AtMost(extent, reach_[i]));
            tape_.Require(IsKnown(fits) ? fits : tape_.Or(endless_[i], fits), Condition::Carry, reach_[i], extent,
                          unmerged_);
        }
    }

private:
    // Neighbours with run-time extents merge at run time: the first takes the product and the others become 1. A
    // static extent takes no part, since it would stop being static.
    FRACTILE_AICORE constexpr void MergeRunTimeLeaves()
    {
        for (int first = 0; first < last_;) {
            int end = first + 1;
            while (end <= last_ && !IsKnown(a_.nodes[first].extent) && !IsKnown(a_.nodes[end].extent) &&
                   a_.nodes[end].axis == a_.nodes[first].axis) {
                ++end;
            }
            if (end > first + 1) {
                MergeRun(first, end);
            }
            if (end <= last_) {
                const Node& left = a_.nodes[end - 1];
                const Node& right = a_.nodes[end];
                unmerged_ = unmerged_ || !IsKnown(left.extent) || !IsKnown(left.stride) || !IsKnown(right.extent) ||
                            !IsKnown(right.stride);
            }
            first = end;
        }
    }

    FRACTILE_AICORE constexpr void MergeRun(int first, int end)
    {
        Number absorbed[kMaxLayoutNodes] = {};
        Node previous = a_.nodes[first]; // the nearest leaf with an extent above 1, if there is one
        for (int i = first + 1; i < end; ++i) {
            const Node& leaf = a_.nodes[i];
            const Number unit = tape_.Equal(leaf.extent, 1);
            absorbed[i] = tape_.Or(unit, tape_.Continues(leaf.stride, previous.extent, previous.stride));
            previous.extent = tape_.Select(unit, previous.extent, leaf.extent);
            previous.stride = tape_.Select(unit, previous.stride, leaf.stride);
        }
        Number carried = 1;
        for (int i = end - 1; i >= first; --i) {
            const Number total = tape_.Multiply(a_.nodes[i].extent, carried);
            a_.nodes[i].extent = tape_.Select(absorbed[i], 1, total);
            carried = tape_.Select(absorbed[i], total, 1);
        }
    }

    // Extents that turn out to be 1 cannot be dropped, so the leaf without an end may be an earlier one.
    FRACTILE_AICORE constexpr void FindRunTimeEnd()
    {
        Node& last = a_.nodes[last_];
        if (IsKnown(last.extent)) {
            return;
        }
        const Number lastIsUnit = tape_.Equal(last.extent, 1);
        Number onlyUnitsFollow = lastIsUnit;
        Number onward = last.stride; // the stride that carries on from the leaf without an end
        for (int i = last_ - 1; i >= 0 && onlyUnitsFollow != 0; --i) {
            const Node& leaf = a_.nodes[i];
            const Number unit = tape_.Equal(leaf.extent, 1);
            endless_[i] = tape_.And(onlyUnitsFollow, tape_.Not(unit));
            onlyUnitsFollow = tape_.And(onlyUnitsFollow, unit);
            onward = tape_.Select(endless_[i], tape_.Multiply(leaf.extent, leaf.stride), onward);
        }
        // Only offsets past the end of A depend on this, so it is not worth a static stride.
        if (!IsKnown(last.stride) && last.axis == 0) {
            last.stride = tape_.Select(lastIsUnit, onward, last.stride);
        }
    }

    FRACTILE_AICORE constexpr void ComposeMode(Tree& result, const Node* b)
    {
        if (b->kind == Kind::Leaf) {
            ComposeLeaf(result, b->extent, b->stride);
            return;
        }
        const int tuple = result.Open();
        for (const Node* mode = b + 1; mode != Next(b); mode = Next(mode)) {
            ComposeMode(result, mode);
        }
        result.Close(tuple);
    }

    // A leaf of B splits into one part for each leaf of A that it steps through.
    FRACTILE_AICORE constexpr void ComposeLeaf(Tree& result, Number extent, Number stride)
    {
        Tree parts{};
        for (int i = 0; i < last_; ++i) {
            const Node& leaf = a_.nodes[i];
            const Number taken = StepsInside(i, extent, stride);
            if (taken != 1) {
                parts.AddLeaf(taken, tape_.Multiply(stride, leaf.stride), leaf.axis);
                reach_[i] = tape_.Add(reach_[i], tape_.Multiply(tape_.Decrement(taken), stride));
                extent = tape_.Divide(extent, taken);
            }
            stride = tape_.DivideUp(stride, leaf.extent);
        }
        if (extent != 1 || parts.count == 0) {
            const Node& last = a_.nodes[last_];
            parts.AddLeaf(extent, extent == 1 && last.extent == 1 ? 0 : tape_.Multiply(stride, last.stride), last.axis);
        }
        result.AddFlat(parts);
    }

    // How many of the steps of `extent:stride` stay inside leaf i of A.
    FRACTILE_AICORE constexpr Number StepsInside(int i, Number extent, Number stride)
    {
        const Number room = a_.nodes[i].extent;
        const Number stepsOver = tape_.Divides(room, stride);
        if (stepsOver == 1 || extent == 1) {
            return 1;
        }
        const Number divisor = tape_.NonZero(stride);
        Number taken = tape_.Select(stepsOver, 1, tape_.Min(tape_.DivideUp(room, divisor), extent));
        if (!IsKnown(taken)) {
            taken = tape_.Select(endless_[i], extent, taken);
        }
        const Number aligned = tape_.Or(stepsOver, tape_.Divides(divisor, room));
        tape_.Require(tape_.Or(aligned, tape_.Equal(taken, extent)), Condition::Stride, stride, room, unmerged_);
        tape_.Require(tape_.Divides(taken, extent), Condition::Shape, extent, taken, unmerged_);
        return taken;
    }

    Tape& tape_;
    Tree a_; // the coalesced leaves of A
    int last_ = 0;
    bool unmerged_ = false; // two leaves are apart that run-time values might have merged, which a refusal mentions

    // For each leaf of A: whether it is in effect the last, since only extents of 1 follow it; and the highest
    // coordinate in it that B's leaves reach together.
    Number endless_[kMaxLayoutNodes] = {};
    Number reach_[kMaxLayoutNodes] = {};
};

FRACTILE_AICORE constexpr void Compose(Tree& result, Tape& tape, const Node* a, const Node* b)
{
    Composer(tape, a).Compose(result, b);
}

} // namespace fractile::algebra

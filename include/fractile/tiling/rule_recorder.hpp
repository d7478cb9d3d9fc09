// The comparisons that the tiling rules are written with. One that fails records the value, its bound, and a new value
// for one field that would satisfy it.
#pragma once

#include <initializer_list>

#include <fractile/tiling/rule_list.hpp>

namespace fractile::detail {

class RuleRecorder {
protected:
    constexpr RuleRecorder(const TCubeTiling& tiling, bool unsetIsUnknown)
        : tiling_(tiling), unsetIsUnknown_(unsetIsUnknown)
    {
    }

    constexpr Exact Get(TilingField field) const
    {
        return unsetIsUnknown_ && tiling_.*field == kUnsetField ? Exact() : Exact(tiling_.*field);
    }

    constexpr void Require(TilingRule rule, bool holds)
    {
        if (!holds) {
            violations_.items[violations_.count++].rule = rule;
        }
    }

    constexpr void Compare(TilingRule rule, const char* subject, Exact got, Relation relation, Exact bound,
                           TilingField field, Exact suggested)
    {
        const bool broken = relation == Relation::AtLeast  ? got < bound
                            : relation == Relation::AtMost ? got > bound
                            : relation == Relation::Equal  ? got != bound
                                                           : got % bound != 0;
        if (broken) {
            const bool fitsField = suggested > -1 && suggested < Exact(INT32_MAX) + 1;
            violations_.items[violations_.count++] = {rule,
                                                      subject,
                                                      got.Value(),
                                                      relation,
                                                      bound.Value(),
                                                      fitsField ? field : nullptr,
                                                      fitsField ? static_cast<int32_t>(suggested.Value()) : 0};
        }
    }

    // The name of a field is looked up only once it is at fault.
    constexpr void AtLeast(TilingRule rule, TilingField field, Exact least)
    {
        if (Get(field) < least) {
            Compare(rule, NameOf(field), Get(field), Relation::AtLeast, least, field, least);
        }
    }

    constexpr void AtMost(TilingRule rule, TilingField field, Exact most)
    {
        if (Get(field) > most) {
            Compare(rule, NameOf(field), Get(field), Relation::AtMost, most, field, most);
        }
    }

    constexpr void Equals(TilingRule rule, TilingField field, Exact value)
    {
        if (Get(field) != value) {
            Compare(rule, NameOf(field), Get(field), Relation::Equal, value, field, value);
        }
    }

    constexpr void MultipleOf(TilingRule rule, TilingField field, Exact unit)
    {
        if (Get(field) % unit != 0) {
            Compare(rule, NameOf(field), Get(field), Relation::MultipleOf, unit, field, Get(field).RoundedUp(unit));
        }
    }

    // `bytes`, less `constant`, is proportional to each of the two fields. The suggested fix shrinks `first` to a
    // multiple of 16, or `second` if that is not enough.
    constexpr void Fits(TilingRule rule, Exact bytes, Exact room, TilingField first, TilingField second,
                        Exact constant = 0)
    {
        if (!(bytes > room)) {
            return;
        }
        TilingField shrunk = nullptr;
        Exact value;
        for (const TilingField field : {second, first}) {
            const Exact most = field == nullptr ? 0 : Get(field) * (room - constant) / (bytes - constant) / 16 * 16;
            if (most > 0) {
                shrunk = field;
                value = most;
            }
        }
        Compare(rule, "the size in bytes", bytes, Relation::AtMost, room, shrunk, value);
    }

    constexpr bool NoneBroken() const { return violations_.count == 0; }
    constexpr void NoteUnfitAsStatic() { violations_.unfitAsStatic = true; }

    // A stable insertion sort, since std::stable_sort is not constexpr.
    constexpr const Violations& SortedViolations()
    {
        Violation* items = violations_.items;
        for (size_t next = 1; next < violations_.count; ++next) {
            const Violation moved = items[next];
            size_t place = next;
            for (; place > 0 && items[place - 1].rule > moved.rule; --place) {
                items[place] = items[place - 1];
            }
            items[place] = moved;
        }
        return violations_;
    }

private:
    const TCubeTiling& tiling_;
    bool unsetIsUnknown_;
    Violations violations_;
};

} // namespace fractile::detail

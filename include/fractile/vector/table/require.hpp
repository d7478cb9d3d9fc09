// Checks the types of a call against the table, with one compile error that says which types would work.
#pragma once

#include <fractile/arch/target.hpp>
#include <fractile/vector/table/casts.hpp>
#include <fractile/vector/table/rows.hpp>

namespace fractile::vector {

// For Cast it asks casts.def.
constexpr bool Takes(Op op, Column column, DataType dst, DataType src)
{
    return op == Op::Cast ? DestinationsOf(column, src).Has(dst) : RowOf(op).types[column].Has(dst, src);
}

// Holds() is true, or gives one compile error.
template <Op op, Column column, DataType dst, DataType src>
struct TypeRule {
    static constexpr bool Holds()
    {
        constexpr const TypesByColumn& types = Entry<op>::kRow.types;
        if constexpr (types[column].Has(dst, src)) {
            return true;
        } else if constexpr (types[column].IsEmpty()) {
            constexpr bool hasCounts = column == Column::Repeats3510 && !types[Column::Counts3510].IsEmpty();
            static_assert(!hasCounts, "this vector call takes a count, and no mask or repeats");
            static_assert(hasCounts, "this architecture does not have this vector call; "
                                     "docs/reference/vector-reference.md says which has");
            return false;
        } else {
            return Entry<op>::template Refuse<column>();
        }
    }
};

template <Column column, DataType dst, DataType src>
struct TypeRule<Op::Cast, column, dst, src> {
    static constexpr bool Holds()
    {
        constexpr Types destinations = DestinationsOf(column, src);
        if constexpr (destinations.IsEmpty()) {
            static_assert(!destinations.IsEmpty(),
                          "Cast: in this form, this architecture converts the source's type to "
                          "nothing; docs/reference/vector-reference.md lists the pairs");
        } else if constexpr (!destinations.Has(dst)) {
#define FRACTILE_CASTS(Source, on2201, on3510, countsOn3510, onRegisters)                                              \
    if constexpr (src == kTypeOf<Source>) {                                                                            \
        static_assert(column != Column::Tensors2201,                                                                   \
                      "Cast: on 2201 " #Source " converts only to " #on2201 "; go through one of those");              \
        static_assert(column != Column::Repeats3510,                                                                   \
                      "Cast: with a mask and repeats, " #Source " converts only to " #on3510);                         \
        static_assert(column != Column::Counts3510,                                                                    \
                      "Cast: on 3510 " #Source " converts only to " #on3510 " or, with a count, " #countsOn3510);      \
        static_assert(column != Column::Registers3510,                                                                 \
                      "Cast: a register of " #Source " converts only to " #onRegisters);                               \
    }
#include <fractile/vector/table/casts.def>
        }
        return destinations.Has(dst);
    }
};

inline namespace FRACTILE_ARCH_NAMESPACE {

// Gives one compile error, and false, unless the target has `op` in this form for these element types.
template <Op op, Form form, class Dst, class Src = Dst>
constexpr bool Require()
{
    constexpr bool holds = TypeRule<op, ColumnOf(kTarget, form), kTypeOf<Dst>, kTypeOf<Src>>::Holds();
    return holds;
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::vector

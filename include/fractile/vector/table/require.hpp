// Holds a typed call to the table, with one compile error that says which types would work.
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

namespace refusal {

// A message must be a literal, so there is one for each list of each row. These are instantiated only to fail.
#define FRACTILE_ROW_OF_MESSAGES(op, shape, lane, call, cCall, cycles, on2201, on3510, countsOn3510, registerCall,     \
                                 registerCCall, registerCycles, onRegisters)                                           \
    static_assert(kList != ListOf(Op::op, Column::Tensors2201), #call ": on 2201 the type must be one of " #on2201);   \
    static_assert(kList != ListOf(Op::op, Column::Repeats3510),                                                        \
                  #call ": with a mask and repeats, the type must be one of " #on3510);                                \
    static_assert(kList != ListOf(Op::op, Column::Counts3510),                                                         \
                  #call ": on 3510 the type must be one of " #on3510 " or, with a count, " #countsOn3510);             \
    static_assert(kList != ListOf(Op::op, Column::Registers3510),                                                      \
                  #registerCall ": the registers' type must be one of " #onRegisters);

template <class Key>
constexpr size_t ListOf(Key key, Column column)
{
    return static_cast<size_t>(key) * kColumnCount + static_cast<size_t>(column);
}

template <size_t kList>
constexpr bool OfType()
{
#define FRACTILE_ROW FRACTILE_ROW_OF_MESSAGES
#include <fractile/vector/table/elementwise.def>
#define FRACTILE_ROW FRACTILE_ROW_OF_MESSAGES
#include <fractile/vector/table/across_lanes.def>
    return false;
}
#undef FRACTILE_ROW_OF_MESSAGES

template <size_t kList>
constexpr bool OfCast()
{
#define FRACTILE_CASTS(Source, on2201, on3510, countsOn3510, onRegisters)                                              \
    static_assert(kList != ListOf(kTypeOf<Source>, Column::Tensors2201),                                               \
                  "Cast: on 2201 " #Source " converts only to " #on2201 "; go through one of those");                  \
    static_assert(kList != ListOf(kTypeOf<Source>, Column::Repeats3510),                                               \
                  "Cast: with a mask and repeats, " #Source " converts only to " #on3510);                             \
    static_assert(kList != ListOf(kTypeOf<Source>, Column::Counts3510),                                                \
                  "Cast: on 3510 " #Source " converts only to " #on3510 " or, with a count, " #countsOn3510);          \
    static_assert(kList != ListOf(kTypeOf<Source>, Column::Registers3510),                                             \
                  "Cast: a register of " #Source " converts only to " #onRegisters);
#include <fractile/vector/table/casts.def>
    return false;
}

template <Op op, Column column, DataType src>
constexpr bool Refuse()
{
    constexpr Types types = op == Op::Cast ? DestinationsOf(column, src) : RowOf(op).types[column];
    if constexpr (types.IsEmpty()) {
        constexpr bool hasCounts = column == Column::Repeats3510 && !RowOf(op).types[Column::Counts3510].IsEmpty();
        static_assert(!hasCounts, "this vector call takes a count, and no mask or repeats");
        static_assert(op != Op::Cast, "Cast: in this form, this architecture converts the source's type to nothing; "
                                      "docs/vector-reference.md lists the pairs");
        static_assert(hasCounts || op == Op::Cast, "this architecture does not have this vector call; "
                                                   "docs/vector-reference.md says which has");
        return false;
    } else if constexpr (op == Op::Cast) {
        return OfCast<ListOf(src, column)>();
    } else {
        return OfType<ListOf(op, column)>();
    }
}

} // namespace refusal

inline namespace FRACTILE_ARCH_NAMESPACE {

// Gives one compile error, and false, unless the target has `op` in this form for these element types.
template <Op op, Form form, class Dst, class Src = Dst>
constexpr bool Require()
{
    constexpr Column column = ColumnOf(kTarget, form);
    if constexpr (Takes(op, column, kTypeOf<Dst>, kTypeOf<Src>)) {
        return true;
    } else {
        return refusal::Refuse<op, column, kTypeOf<Src>>();
    }
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::vector

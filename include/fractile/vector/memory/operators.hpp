// `dst = a + b` over all of dst, and `bits = a < b` over all of a. Nothing happens until the assignment.
#pragma once

#include <fractile/vector/memory/comparisons.hpp>

namespace fractile::classic {

template <class Element>
struct Pending {
    Operation operation;
    View a;
    View b;

    // And and Or do not depend on the type, so 32-bit elements go as pairs of uint16_t, which every chip has.
    void StoreIn(const View& dst) const
    {
        const bool in16BitUnits = (operation.op == vector::Op::And || operation.op == vector::Op::Or) && dst.bits == 32;
        const auto units = [&](const View& tensor) { return in16BitUnits ? tensor.As<uint16_t>() : tensor; };
        Compute(operation, units(dst), Source::Of(units(a)), Source::Of(units(b)),
                Extent::Count(static_cast<int64_t>(units(dst).size)));
    }
};

struct PendingBits {
    Operation operation;
    View a;
    View b;

    template <class Bits>
    void StoreIn(const View& dst) const
    {
        RequireBytesForBits<Bits>();
        CompareLanes(operation, &dst, Source::Of(a), Source::Of(b), Extent::Count(static_cast<int64_t>(a.size)));
    }
};

inline namespace FRACTILE_ARCH_NAMESPACE {

template <vector::Op op, class Element>
constexpr void RequireOperator()
{
    if constexpr (!kCounts16BitUnits<op, vector::Form::Count, Element>) {
        vector::Require<op, vector::Form::Count, Element>();
    }
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::classic

namespace AscendC {
inline namespace FRACTILE_ARCH_NAMESPACE {

#define FRACTILE_OPERATOR(symbol, Result, op, mode)                                                                    \
    template <class Element, class Prim = typename LocalTensor<Element>::PrimType>                                     \
    fractile::classic::Result operator symbol(const LocalTensor<Element>& a, const LocalTensor<Element>& b)            \
    {                                                                                                                  \
        fractile::classic::RequireOperator<fractile::vector::Op::op, Prim>();                                          \
        return {fractile::classic::ComparisonOf("operator" #symbol, fractile::vector::Op::op, CMPMODE::mode),          \
                a.Untyped(), b.Untyped()};                                                                             \
    }
#define FRACTILE_ARITHMETIC(symbol, op) FRACTILE_OPERATOR(symbol, Pending<Element>, op, LT)
#define FRACTILE_COMPARISON(symbol, mode) FRACTILE_OPERATOR(symbol, PendingBits, Compare, mode)

FRACTILE_ARITHMETIC(+, Add)
FRACTILE_ARITHMETIC(-, Sub)
FRACTILE_ARITHMETIC(*, Mul)
FRACTILE_ARITHMETIC(/, Div)
FRACTILE_ARITHMETIC(&, And)
FRACTILE_ARITHMETIC(|, Or)
FRACTILE_COMPARISON(<, LT)
FRACTILE_COMPARISON(>, GT)
FRACTILE_COMPARISON(<=, LE)
FRACTILE_COMPARISON(>=, GE)
FRACTILE_COMPARISON(==, EQ)
FRACTILE_COMPARISON(!=, NE)

#undef FRACTILE_OPERATOR
#undef FRACTILE_ARITHMETIC
#undef FRACTILE_COMPARISON

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC

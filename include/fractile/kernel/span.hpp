// Runs of rows or columns, and the ways to cut an axis into them. The last run is as long as what is left.
#pragma once

#include <fractile/kernel/prelude.hpp>

namespace fractile::kernel {
inline namespace FRACTILE_ARCH_NAMESPACE {

struct Span {
    int64_t start;
    int64_t size;

    FRACTILE_AICORE constexpr int64_t End() const { return start + size; }
};

namespace detail {

// An extent stands for the whole axis.
FRACTILE_AICORE constexpr Span SpanOf(int64_t extent) { return {0, extent}; }
FRACTILE_AICORE constexpr Span SpanOf(Span span) { return span; }

// Span number `index` of `whole`, if each has `step` elements. Past the end it is empty.
FRACTILE_AICORE constexpr Span NthSpan(Span whole, int64_t step, int64_t index)
{
    const int64_t skipped = Smaller(index * step, whole.size);
    return {whole.start + skipped, Smaller(step, whole.size - skipped)};
}

FRACTILE_AICORE void RequireCut(CallName call, Span whole, int64_t step)
{
    if (whole.size < 0 || step < 1) {
        Refuse("%s cuts an extent of %lld by %lld; the first must not be negative, and the second must be at least 1",
               call, Printable(whole.size), Printable(step));
    }
}

} // namespace detail

// The spans of `step` elements that cover an extent or a span, in order.
class Steps {
public:
    template <class Whole>
    FRACTILE_AICORE Steps(Whole whole, int64_t step) : left_(detail::SpanOf(whole)), step_(step)
    {
        detail::RequireCut("Steps", left_, step);
    }

    FRACTILE_AICORE Steps begin() const { return *this; }
    FRACTILE_AICORE detail::End end() const { return {}; }
    FRACTILE_AICORE bool operator!=(detail::End /*end*/) const { return left_.size > 0; }
    FRACTILE_AICORE Span operator*() const { return {left_.start, detail::Smaller(step_, left_.size)}; }
    FRACTILE_AICORE void operator++()
    {
        const Span taken = **this;
        left_ = {taken.End(), left_.size - taken.size};
    }

private:
    Span left_;
    int64_t step_;
};

// One of `parts` spans that cover an extent or a span. They have one size, a multiple of `multiple`, until it runs out.
template <class Whole>
FRACTILE_AICORE Span Part(Whole whole, int64_t parts, int64_t index, int64_t multiple = 1)
{
    const Span span = detail::SpanOf(whole);
    detail::RequireCut("Part", span, detail::Smaller(parts, multiple));
    if (index < 0 || index >= parts) {
        detail::Refuse("Part got the index %lld of %lld parts; it must be from 0 to %lld", detail::Printable(index),
                       detail::Printable(parts), detail::Printable(parts - 1));
    }
    return detail::NthSpan(span, detail::StepCount(span.size, parts * multiple) * multiple, index);
}

// The part that falls to this one of the block's vector cores. It is how the hardware halves a copy from L0C to UB.
template <class Whole>
FRACTILE_AICORE Span MyPart(Whole whole)
{
    return kernel::Part(whole, AscendC::GetSubBlockNum(), AscendC::GetSubBlockIdx());
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::kernel

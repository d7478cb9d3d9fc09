// A copy instruction has few loops, so it walks several modes of a tensor as one run. That is right only if each mode
// carries on where those before it end, which is when they coalesce into one leaf. Otherwise a Break names the first
// mode that does not.
#pragma once

#include <optional>
#include <utility>

#include <fractile/algebra/engine/leaves.hpp>
#include <fractile/ops/operand.hpp>

#include "device/cores/mistakes.hpp"

namespace fractile::ops {

using Mode = Axis Operand::*;

// A leaf of the algebra: `extent` steps along one mode, in elements.
struct Walk {
    static constexpr int axis = 0; // for algebra::Absorb

    int64_t extent;
    int64_t stride;
    Mode mode = nullptr; // none for the elements of one line
};

constexpr Walk Along(const Operand& tensor, Mode mode, int64_t extent) { return {extent, (tensor.*mode).stride, mode}; }
constexpr Walk Along(const Operand& tensor, Mode mode) { return Along(tensor, mode, (tensor.*mode).count); }
constexpr Walk Contiguous(int64_t elements) { return {elements, 1}; }

// A tensor as the user's call names it.
struct Side {
    const char* name;
    const Operand* tensor;
};

struct Break {
    Side side;
    Walk walk;
    int64_t wanted; // the stride that would have carried the run on
};

// Such as "mode 0 of src, its rows, breaks the run with a stride of 40 where 32 would carry it on".
[[gnu::cold]] report::Message Explain(const Break& found);

// The algebra's own arithmetic takes a negative number for one that is not known yet, but a copy may step backwards.
// Products wrap only far past the limits of any instruction.
struct SignedArithmetic {
    static constexpr int64_t Multiply(uint64_t a, uint64_t b) { return static_cast<int64_t>(a * b); }
    static constexpr int64_t Continues(int64_t stride, int64_t extent, int64_t step)
    {
        return algebra::IsProduct(stride, extent, step);
    }
};

// The first of the later walks that does not carry `run` on. Unlike Coalesce, this keeps the stride of a `run` of
// extent 1, since the instruction steps by it all the same.
template <class... Later>
constexpr std::optional<Break> BreakIn(Side side, Walk run, const Walk& next, const Later&... later)
{
    if (SignedArithmetic arithmetic; !algebra::Absorb(arithmetic, run, next)) {
        return Break{side, next, SignedArithmetic::Multiply(run.extent, run.stride)};
    }
    if constexpr (sizeof...(Later) > 0) {
        return BreakIn(side, run, later...);
    }
    return {};
}

constexpr bool IsOneRun(const Walk& inner, const Walk& outer) { return !BreakIn({}, inner, outer); }

constexpr std::optional<Break> EitherOf(const std::optional<Break>& first, const std::optional<Break>& second)
{
    return first ? first : second;
}

// Of an NC1HWC0 image that the instruction takes for dense.
constexpr std::optional<Break> BreakInImage(Side side)
{
    const Operand& image = *side.tensor;
    return BreakIn(side, Contiguous(image.channels.inner), Along(image, &Operand::columns),
                   Along(image, &Operand::rows), Along(image, &Operand::channels));
}

// What the instruction makes of a burst whose batches it takes for more lines.
constexpr isa::Burst WithBatchesJoined(isa::Burst burst)
{
    burst.lines.count *= std::exchange(burst.batches, {}).count;
    return burst;
}

// The runs of contiguous bytes in a matrix: its rows, its columns or its strips of fractals.
struct Lines {
    int64_t count;
    int64_t bytes;
    int64_t pitch;
};

// The mode that leads from one line to the next.
Mode AcrossLines(Pattern pattern);
Lines LinesOf(const Operand& matrix);

} // namespace fractile::ops

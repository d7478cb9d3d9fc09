// Issues a Tensor API product, and marks its sums if a tensor's layout has other steps than the hardware assumes.
#include <fractile/ops/mmad.hpp>

#include "lower/tensor/transfers.hpp"

namespace fractile::ops {
namespace {

// A tensor may be larger than what was loaded into it. So the operand is in place if its layout or its last load says
// so.
bool LiesElsewhere(const isa::Address& start, int64_t stated, int64_t expected)
{
    return stated != expected && LoadedStepAt(start) != expected;
}

} // namespace

void MultiplyTensors(const isa::Mmad& mmad, const MmadSteps& steps)
{
    using Left = isa::Mmad::Left;
    if (!IssueMmad("Mmad", mmad) || mmad.m == 0 || mmad.n == 0 || mmad.k == 0) {
        return;
    }
    const int64_t rows = RoundUp(mmad.m, kFractalLines);
    const int64_t strips = DivideUp(mmad.n, kFractalLines);
    const bool deep = mmad.DepthBytes() > kLineBytes;
    const auto sums = [&](int64_t firstStrip, int64_t step) {
        return units::Range::Of(mmad.c + firstStrip * step, mmad.m * kSumLineBytes,
                                {units::Loop{static_cast<uint64_t>(strips - firstStrip), step}});
    };
    const auto mark = [&](WrongBytes wrong, const char* operand, const char* field, uint32_t value, int64_t expected,
                          int64_t stated) {
        MarkWrong(std::move(wrong), Say("Mmad: with {} = {} the hardware takes the fractals of {} to step by {} bytes, "
                                        "but its layout has {}; make the layout for that {}, or pass the layout's",
                                        field, value, operand, expected, stated, field));
    };
    const int64_t cStep = rows * kSumLineBytes;
    const int64_t aStep =
        mmad.left == Left::NZ ? rows * kLine : static_cast<int64_t>(mmad.PaddedLeftDepthBytes()) * kFractalLines;
    const int64_t bStep = strips * kFractalBytes;
    const auto all = [&] { return WrongBytes{Pipe::M, {sums(0, cStep)}}; };
    if (mmad.left == Left::NZ && deep && LiesElsewhere(mmad.a, steps.a, aStep)) {
        mark(all(), "fm", "m", mmad.m, aStep, steps.a);
    } else if (mmad.left == Left::ZZ && rows > kFractalLines && LiesElsewhere(mmad.a, steps.a, aStep)) {
        WrongBytes wrong{
            Pipe::M,
            {units::Range::Of(mmad.c + kFractalLines * kSumLineBytes, (mmad.m - kFractalLines) * kSumLineBytes,
                              {units::Loop{static_cast<uint64_t>(strips), cStep}})}};
        mark(std::move(wrong), "fm", "k", mmad.k, aStep, steps.a);
    } else if (deep && LiesElsewhere(mmad.b, steps.b, bStep)) {
        mark(all(), "filter", "n", mmad.n, bStep, steps.b);
    } else if (strips > 1 && steps.c != cStep) {
        mark({Pipe::M, {sums(1, cStep), sums(1, steps.c)}, cStep}, "dst", "m", mmad.m, cStep, steps.c);
    }
}

} // namespace fractile::ops

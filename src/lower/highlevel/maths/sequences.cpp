// Progressions, running sums and random numbers.
#include <fractile/highlevel/sequences.hpp>

#include "lower/highlevel/maths/formulas.hpp"
#include "lower/highlevel/maths/sizes.hpp"
#include "lower/vector/memory/lowering.hpp"

namespace fractile::highlevel::maths {
namespace {

// Along the last axis. In each pass, the second half of every run adds the last sum of its first half.
Array SklanskySums(Array sums)
{
    const int64_t length = sums.Extents().back();
    const Array index = sums.Owner().Ramp(length).BroadcastTo(sums.Extents());
    for (int64_t half = 1; half < length; half *= 2) {
        sums = Where(Equal(index & half, 0), sums, sums + Take(sums, (index & -half) - 1));
    }
    return sums;
}

Array RunningSums(const AscendC::CumSumConfig& config, const Array& x)
{
    if (config.algorithm != AscendC::CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY) {
        return Scan(Op::Add, x, config.isLastAxis ? 1 : 0);
    }
    return config.isLastAxis ? SklanskySums(x) : SklanskySums(x.Permuted({1, 0})).Permuted({1, 0});
}

constexpr int64_t kNumbersPerCounter = 4;

Array WideRamp(Routine& routine, int64_t count)
{
    return routine.Ramp(count).As(DataType::Int64).BitsAs(DataType::UInt64);
}

// Philox 4x32 (Salmon and others, 2011): four uint32_t for each step past the stream's counter. Each word has a lane of
// 64 bits, which holds a whole product.
Array PhiloxWords(RandomStream stream, const Array& steps)
{
    const auto pair = [&](size_t first) { return uint64_t{stream.counter[first + 1]} << 32 | stream.counter[first]; };
    const Array low = steps + BitsLike(steps, pair(0));
    const Array high = Where(low < steps, BitsLike(steps, pair(2) + 1), BitsLike(steps, pair(2)));
    std::array<Array, 4> words = {low & UINT32_MAX, low >> 32, high & UINT32_MAX, high >> 32};
    for (uint32_t round = 0; round < stream.rounds; ++round) {
        const Array first = words[0] * 0xD2511F53U;
        const Array second = words[2] * 0xCD9E8D57U;
        words = {second >> 32 ^ words[1] ^ (stream.key[0] + round * 0x9E3779B9U), second & UINT32_MAX,
                 first >> 32 ^ words[3] ^ (stream.key[1] + round * 0xBB67AE85U), first & UINT32_MAX};
    }
    const int64_t count = steps.Count();
    const auto twice = [&](size_t word) {
        return (words[word] | words[word + 1] << 32).Along({{count, 2}, {1, 0}}).Reshaped({2 * count});
    };
    return Where(Equal(steps.Owner().Ramp(2 * count) & 1, 0), twice(0), twice(2)).BitsAs(DataType::UInt32);
}

// The low 23 bits of a word are the fraction of a float between 1 and 2.
void IssueRandom(Routine& routine, const View& dst, const Array& words)
{
    routine.Store("dst", dst,
                  dst.type == DataType::Float ? ((words & 0x7FFFFF) | 0x3F800000).BitsAs(DataType::Float) - 1
                                              : words.BitsAs(dst.type));
    routine.Issue();
}

} // namespace

void WriteProgression(const char* call, const View& dst, uint64_t first, uint64_t step, int64_t count)
{
    Routine routine(call);
    if (!routine.Runs() || !InRange(call, "count", count, 1, INT32_MAX) || !HasRoomFor(call, "dst", dst, count)) {
        return;
    }
    const DataType wide = !IsInteger(dst.type) ? DataType::Float : dst.bits == 16 ? DataType::Int32 : dst.type;
    const Array terms = routine.Ramp(count).As(wide) * routine.Element(dst.type, step, "the step").As(wide) +
                        routine.Element(dst.type, first, "the first value").As(wide);
    // Integers wrap, where the Cast would clamp.
    routine.Store("dst", dst, dst.type == DataType::Int16 ? terms << 16 >> 16 : terms);
    routine.Issue();
}

void WriteRunningSums(const AscendC::CumSumConfig& config, const View& dst, const View& lastRow, const View& src,
                      Scratch scratch, const AscendC::CumSumInfo& shape)
{
    constexpr const char* kCall = "CumSum";
    Routine routine(kCall);
    const int64_t rows = shape.outter;
    const int64_t columns = shape.inner;
    const int64_t count = routines::CountOf({rows, columns});
    if (!routine.Runs() || !InRange(kCall, "outter", rows, 1, UINT32_MAX) ||
        !InRange(kCall, "inner", columns, 1, UINT32_MAX) || !classic::IsAlignedBase(kCall, "src", src) ||
        !IsMultiple(kCall, "inner", columns, ElementsInBlock(src)) || !HasRoomFor(kCall, "src", src, count) ||
        !HasRoomFor(kCall, "dst", dst, count) ||
        (config.outputLastRow && !HasRoomFor(kCall, "lastRow", lastRow, columns))) {
        return;
    }
    const Array sums = RunningSums(config, routine.Load("src", src, {rows, columns}).AsFloat()).As(dst.type);
    routine.Store("dst", dst, sums);
    if (config.outputLastRow) {
        routine.Store("lastRow", lastRow, sums.Slice(0, rows - 1, 1));
    }
    // Rows of float can be added to each other where they lie.
    const bool mayNeedNone = !config.isLastAxis && src.type == DataType::Float;
    IssueWithScratch(routine, mayNeedNone ? ScratchUse::Optional : ScratchUse::Needed, scratch, count, src.bits / 8);
}

void WriteRandomRun(const View& dst, RandomStream stream, int64_t count)
{
    Routine routine("PhiloxRandom");
    if (routine.Runs() && InRange(routine.Call(), "count", count, 0, UINT16_MAX) && count != 0) {
        const Array steps = WideRamp(routine, DivideUp(count, kNumbersPerCounter));
        IssueRandom(routine, dst, PhiloxWords(stream, steps).Slice(0, 0, count));
    }
}

void WriteRandomRows(const View& dst, RandomStream stream, const AscendC::PhiloxRandomParams& params)
{
    constexpr const char* kCall = "PhiloxRandom";
    constexpr int64_t kMost = 1 << 20; // more than UB holds
    Routine routine(kCall);
    const auto [stride, rows, columns] = params;
    if (!routine.Runs() || !InRange(kCall, "row", rows, 1, kMost) || !InRange(kCall, "column", columns, 1, kMost) ||
        !IsMultiple(kCall, "column", columns, kNumbersPerCounter) ||
        !IsMultiple(kCall, "stride", stride, kNumbersPerCounter) ||
        !InRange(kCall, "stride", stride, columns, UINT32_MAX) ||
        !HasRoomFor(kCall, "dst", dst, int64_t{rows} * columns)) {
        return;
    }
    const Array starts = WideRamp(routine, rows).Reshaped({rows, 1}) * (stride / kNumbersPerCounter);
    IssueRandom(routine, dst, PhiloxWords(stream, starts + WideRamp(routine, columns / kNumbersPerCounter)));
}

} // namespace fractile::highlevel::maths

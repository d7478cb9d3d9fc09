// The formulas of the softmax family.
#include <cstring>
#include <numbers>

#include "lower/highlevel/networks/softmax_routine.hpp"
#include "lower/vector/memory/lowering.hpp"

namespace fractile::highlevel::networks {
namespace {

struct Exponentials {
    Array max;
    Array powers; // exp(x - max)
    Array sum;
};

Exponentials ExponentialsOf(const SoftmaxRoutine& routine, const Array& x, const Array& max)
{
    const Array powers = Exp(x - max);
    return {max, powers, routine.SumOf(powers)};
}

Exponentials ExponentialsOf(SoftmaxRoutine& routine)
{
    const Array x = routine.Source();
    return ExponentialsOf(routine, x, routine.MaxOf(x));
}

Array SumBefore(SoftmaxRoutine& routine, const SoftmaxTotals& before)
{
    return routine.Column("inSumTensor", before.sum).AsFloat();
}

Array MaxBefore(SoftmaxRoutine& routine, const SoftmaxTotals& before)
{
    return routine.Column("inMaxTensor", before.max).AsFloat();
}

void Normalise(SoftmaxRoutine& routine, const View& dst, const SoftmaxTotals& totals)
{
    const auto [max, powers, sum] = ExponentialsOf(routine);
    routine.StoreMatrix("dstTensor", dst, powers / sum);
    routine.StoreTotals(totals, sum, max);
}

// SoftmaxFlashV3 shifts each eighth of a row by a mean of its own. That is not the mean of its elements: part i sums
// the i-th 64 of the row's first 512 elements, and the i-th 8 of each 64 after them.
constexpr int64_t kMeanParts = 8;
constexpr int64_t kMeanRun = 64;
constexpr int64_t kMeanHead = kMeanParts * kMeanRun;

Array MeansOfParts(const Array& x, const Rows& rows)
{
    Array sums = x.Slice(1, 0, kMeanHead).Reshaped({rows.count, kMeanParts, kMeanRun});
    sums = Fold(Op::Add, sums, 2).Reshaped({rows.count, kMeanParts, 1});
    if (const int64_t rest = rows.stored - kMeanHead; rest != 0) {
        const Array runs = x.Slice(1, kMeanHead, rest).Reshaped({rows.count, rest / kMeanRun, kMeanRun});
        sums =
            sums + Fold(Op::Add, Fold(Op::Add, runs, 1).Reshaped({rows.count, kMeanParts, kMeanRun / kMeanParts}), 2);
    }
    const int64_t partLength = rows.stored / kMeanParts;
    return sums / partLength;
}

bool SuitsFlashV3(const SoftmaxRoutine& routine, const AscendC::SoftMaxParams& params, bool isUpdate)
{
    const char* call = routine.Call();
    const Rows& rows = routine.Shape();
    return InRange(call, "srcK", rows.stored, kMeanHead, UINT32_MAX) &&
           IsMultiple(call, "srcK", rows.stored, kMeanRun) && IsMultiple(call, "srcM", rows.count, 8) &&
           InRange(call, "oriSrcK", rows.live, rows.stored, rows.stored) &&
           InRange(call, "oriSrcM", routine.LiveRows(), rows.count, rows.count) &&
           InRange(call, "splitMeanCnt", params.splitMeanCnt, kMeanParts, kMeanParts) &&
           (!isUpdate || InRange(call, "loopCnt", params.loopCnt, 1, UINT32_MAX));
}

// Whether any row's maximum has these bits. On a device scalar code reads them, so it first waits for the vector unit.
bool HasMaximum(const SoftmaxRoutine& routine, const View& max, uint32_t wanted)
{
    const int64_t step = routine.CopiesIn(max);
    if (!classic::IsOperand(routine.Call(), "maxTensor", max, {Space::UB}) ||
        !classic::Fits(routine.Call(), max.position, max.address.offset, max.BytesOf(routine.LiveRows() * step))) {
        return false;
    }
    classic::AwaitVectorUnit(routine.Call());
    bool found = false;
    for (int64_t row = 0; row < routine.LiveRows(); ++row) {
        const void* bits = classic::TouchElement(routine.Call(), max.From(row * step), ScalarUse::Read);
        found = std::memcmp(bits, &wanted, max.bits / 8) == 0 || found;
    }
    return found;
}

} // namespace

void RunSoftmax(const View& dst, const SoftmaxSource& src)
{
    if (SoftmaxRoutine routine("SoftMax", src); routine.IsReady()) {
        const Exponentials row = ExponentialsOf(routine);
        routine.StoreMatrix("dstTensor", dst, row.powers / row.sum);
        routine.Finish(dst);
    }
}

void RunSoftmax(const View& dst, const SoftmaxTotals& totals, const SoftmaxSource& src)
{
    if (SoftmaxRoutine routine("SoftMax", src); routine.IsReady()) {
        Normalise(routine, dst, totals);
        routine.Finish(totals.sum);
    }
}

// To the base 10. The quotient is never formed, so it cannot underflow.
void RunLogSoftmax(const View& dst, const SoftmaxTotals& totals, const SoftmaxSource& src)
{
    if (SoftmaxRoutine routine("LogSoftMax", src); routine.IsReady()) {
        const Array x = routine.Source();
        const Array max = routine.MaxOf(x);
        const Array shifted = x - max;
        const Array sum = routine.SumOf(Exp(shifted));
        routine.StoreMatrix("dstTensor", dst, (shifted - Ln(sum)) * std::numbers::log10e);
        routine.StoreTotals(totals, sum, max);
        routine.Finish(dst, false);
    }
}

void RunSimpleSoftmax(const View& dst, const SoftmaxTotals& totals, const SoftmaxSource& src)
{
    ConfigUse use;
    use.takesShape = use.takesShape && !src.options.isBasicBlock;
    if (SoftmaxRoutine routine("SimpleSoftMax", src, use); routine.IsReady()) {
        const Array x = routine.Source();
        const Array powers = Exp(x - MaxBefore(routine, totals));
        routine.StoreMatrix("dstTensor", dst, powers / SumBefore(routine, totals));
        routine.Finish(totals.sum);
    }
}

void RunFlash(const View& dst, const SoftmaxTotals& totals, const SoftmaxSource& src, const SoftmaxUpdate& update)
{
    SoftmaxRoutine routine("SoftmaxFlash", src);
    if (!routine.IsReady()) {
        return;
    }
    if (update.isWanted) {
        const Array x = routine.Source();
        const Array maxBefore = MaxBefore(routine, update.before);
        const auto [max, powers, ownSum] = ExponentialsOf(routine, x, Max(routine.MaxOf(x), maxBefore));
        const Array rescaled = Exp(maxBefore - max);
        const Array carried = rescaled * SumBefore(routine, update.before);
        const Array sum = carried + ownSum;
        routine.StoreMatrix("dstTensor", dst, powers / sum);
        routine.StoreColumn("expMaxTensor", update.expMax, carried / sum);
        routine.StoreTotals(totals, sum, max);
    } else {
        Normalise(routine, dst, totals);
    }
    routine.Finish(totals.sum);
}

void RunFlashV2(const View& dst, const SoftmaxTotals& totals, const SoftmaxSource& src, const SoftmaxUpdate& update,
                const View* reduceMax)
{
    SoftmaxRoutine routine("SoftmaxFlashV2", src, {.takesShape = true, .takesMode = true});
    if (!routine.IsReady()) {
        return;
    }
    if (reduceMax != nullptr && src.options.config.mode == AscendC::SoftmaxMode::SOFTMAX_NORMAL) {
        Reject("SoftmaxFlashV2 got an outReduceMax in the mode SOFTMAX_NORMAL, for which a device computes nothing; "
               "set the config's mode to SOFTMAX_OUTPUT_WITHOUT_BRC");
        return;
    }
    const Array x = routine.Source();
    const Array ownMax = routine.MaxOf(x);
    if (update.isWanted) {
        const Array maxBefore = MaxBefore(routine, update.before);
        const auto [max, powers, ownSum] = ExponentialsOf(routine, x, Max(ownMax, maxBefore));
        const Array expMax = Exp(maxBefore - max);
        routine.StoreMatrix("dstTensor", dst, powers);
        routine.StoreColumn("expMaxTensor", update.expMax, expMax);
        routine.StoreTotals(totals, expMax * SumBefore(routine, update.before) + ownSum, max);
        if (reduceMax != nullptr) {
            routine.StoreColumn("outReduceMax", *reduceMax, ownMax);
        }
    } else {
        const auto [max, powers, sum] = ExponentialsOf(routine, x, ownMax);
        routine.StoreMatrix("dstTensor", dst, powers);
        routine.StoreTotals(totals, sum, max);
    }
    routine.Finish(dst);
}

void RunFlashV3(const View& dst, const SoftmaxTotals& totals, const SoftmaxSource& src, const SoftmaxUpdate& update,
                const View& mean, const View& meanBefore, const AscendC::SoftMaxParams& params)
{
    SoftmaxRoutine routine("SoftmaxFlashV3", src);
    if (!routine.IsReady() || !SuitsFlashV3(routine, params, update.isWanted)) {
        return;
    }
    const Rows& rows = routine.Shape();
    const float gain = params.alpha / (1 - params.alpha);
    const Array source = routine.Source();
    const Array partMeans = MeansOfParts(source, rows);
    const Array meanOfParts = Fold(Op::Add, partMeans, 1) / kMeanParts;
    const Array parts = source.Reshaped({rows.count, kMeanParts, rows.stored / kMeanParts});
    const Array x = (parts - (meanOfParts - partMeans) * gain).Reshaped({rows.count, rows.stored});
    const Array ownMean = meanOfParts.Reshaped({rows.count, 1});
    if (update.isWanted) {
        const Array oldMean = routine.Column("inMeanTensor", meanBefore);
        const Array newMean = (ownMean + oldMean * (params.loopCnt - 1)) / params.loopCnt;
        const Array ownShift = (ownMean - newMean) * gain;
        const Array maxBefore = MaxBefore(routine, update.before);
        const Array shiftedBefore = (oldMean - newMean) * gain + maxBefore;
        const Array max = Max(ownShift + routine.MaxOf(x), shiftedBefore);
        const Exponentials own = ExponentialsOf(routine, x, max - ownShift);
        const Array expMax = Exp(shiftedBefore - max);
        routine.StoreMatrix("dstTensor", dst, own.powers);
        routine.StoreColumn("meanTensor", mean, newMean);
        routine.StoreColumn("expMaxTensor", update.expMax, expMax);
        routine.StoreTotals(totals, expMax * SumBefore(routine, update.before) + own.sum, max);
    } else {
        const auto [max, powers, sum] = ExponentialsOf(routine, x, routine.MaxOf(x));
        routine.StoreMatrix("dstTensor", dst, powers);
        routine.StoreColumn("meanTensor", mean, ownMean);
        routine.StoreTotals(totals, sum, max);
    }
    routine.RequireApartOrSame("meanTensor", "inMeanTensor");
    routine.Finish(dst);
}

void RunSoftmaxGrad(const char* call, const View& dst, const View& grad, const SoftmaxSource& src, bool isFront)
{
    if (SoftmaxRoutine routine(call, src); routine.IsReady()) {
        const Array y = routine.Source();
        const Array dy = routine.Matrix("gradTensor", grad).AsFloat();
        const Array dot = routine.SumOf(dy * y);
        if (isFront) {
            routine.StoreColumn("dstTensor", dst, dot);
        } else {
            routine.StoreMatrix("dstTensor", dst, (dy - dot) * y);
        }
        routine.Finish(dst);
    }
}

// It compares bits, so it can find a NaN.
bool RunSoftmaxAdjustment(const SoftmaxSource& results, const View& max, uint32_t from, uint64_t toBits)
{
    SoftmaxRoutine routine("AdjustSoftMaxRes", results, {.takesMode = true});
    if (!routine.IsReady() || !HasMaximum(routine, max, from)) {
        return false;
    }
    const Array old = routine.Matrix("softMaxRes", results.tensor);
    const Array maxima = routine.Column("maxTensor", max.bits == 16 ? max.As<uint16_t>() : max.As<uint32_t>());
    const Array matches = Equal(maxima.BroadcastTo(old.Extents()), routine.Element(maxima.Type(), from));
    routine.StoreMatrix("softMaxRes", results.tensor, Where(matches, routine.Element(old.Type(), toBits), old));
    routine.Issue();
    return true;
}

} // namespace fractile::highlevel::networks

// Welford's running mean and sum of squared deviations, lane by lane, and the merging of the lanes.
#include <fractile/highlevel/normalization.hpp>

#include "lower/highlevel/networks/rows.hpp"
#include "lower/highlevel/networks/scratch_sizes.hpp"

namespace fractile::highlevel::networks {
namespace {

bool AreHeadAndTail(const char* call, const AscendC::WelfordFinalizePara& para)
{
    if (uint64_t{para.headCountLength} + para.tailCountLength != para.abLength) {
        return Reject("{}: headCountLength {} and tailCountLength {} must add up to abLength, which is {}", call,
                      para.headCountLength, para.tailCountLength, para.abLength);
    }
    return para.tailCount != 0 || para.tailCountLength == 0 || classic::ChipHas(Quirk::VectorRegisters) ||
           Reject("{}: tailCount is 0 and tailCountLength is {}; on this chip pass a tensor of counts for that", call,
                  para.tailCountLength);
}

// How many values each lane has seen.
Array CountsOfLanes(Routine& routine, const View* counts, const AscendC::WelfordFinalizePara& para)
{
    if (counts != nullptr) {
        return routine.Load("counts", *counts, {para.abLength}).AsFloat();
    }
    if (para.tailCountLength == 0) {
        return routine.Number(DataType::Float, para.rnLength);
    }
    return Where(routine.Ramp(para.abLength) < para.headCountLength,
                 routine.Number(DataType::Float, para.headCount).BroadcastTo({para.abLength}), para.tailCount);
}

} // namespace

void RunWelfordUpdate(const WelfordOperands& operands, const View& input, const AscendC::WelfordUpdateParam& para,
                      bool isInplace, bool spoilsInput)
{
    Routine routine("WelfordUpdate");
    const int64_t live = para.abComputeLength;
    if (!routine.Runs() || !InRange(routine.Call(), "rnLength", para.rnLength, 1, 1) ||
        !AreRowsOf(routine.Call(), input, {1, para.abLength, live}, "abLength", "abComputeLength")) {
        return;
    }
    const int64_t length = isInplace ? para.abLength : live;
    const Array oldMeans = routine.Load("inputMean", operands.inputMean, {length});
    const Array oldSquares = routine.Load("inputVariance", operands.inputVariance, {length});
    const Array x = routine.Load("inputX", input, {live}).AsFloat();
    const Array oldMean = oldMeans.Slice(0, 0, live);
    const Array step = x - oldMean;
    const Array mean = oldMean + step * para.nRec;
    const Array squares = oldSquares.Slice(0, 0, live) + step * (x - mean);
    routine.Store("outputMean", operands.outputMean, mean);
    routine.Store("outputVariance", operands.outputVariance, squares);
    routine.RequireApart("outputMean", "inputMean", isInplace);
    routine.RequireApart("outputVariance", "inputVariance", isInplace);
    if (length > live) {
        routine.Store("outputMean", operands.outputMean, oldMeans.Slice(0, live, length - live), {.first = live});
        routine.Store("outputVariance", operands.outputVariance, oldSquares.Slice(0, live, length - live),
                      {.first = live});
    }
    routine.RequireEachApart({"outputMean"}, {"inputX", "inputVariance", "outputVariance"});
    routine.RequireEachApart({"outputVariance"}, {"inputX", "inputMean"});
    if (spoilsInput) {
        routine.Spoil("inputX", input, {live});
    }
    routine.Issue(operands.scratch, WelfordScratch(live));
}

void RunWelfordFinalize(const WelfordOperands& operands, const View* counts, const AscendC::WelfordFinalizePara& para,
                        float varianceFactor)
{
    Routine routine("WelfordFinalize");
    if (!routine.Runs() || !AreRowsOf(routine.Call(), operands.inputMean, {1, para.abLength, 1}, "abLength", "") ||
        (counts == nullptr && !AreHeadAndTail(routine.Call(), para))) {
        return;
    }
    const Array means = routine.Load("inputMean", operands.inputMean, {para.abLength});
    const Array squares = routine.Load("inputVariance", operands.inputVariance, {para.abLength});
    const Array weights = CountsOfLanes(routine, counts, para);
    const bool areAlike = counts == nullptr && para.tailCountLength == 0;
    const Array mean = areAlike ? Fold(Op::Add, means, 0) * para.abRec : Fold(Op::Add, means * weights, 0) * para.rRec;
    const Array apart = means - mean;
    routine.Store("outputMean", operands.outputMean, mean);
    routine.Store("outputVariance", operands.outputVariance,
                  Fold(Op::Add, squares + apart * apart * weights, 0) * varianceFactor);
    routine.RequireEachApart({"outputMean", "outputVariance"}, {"inputMean", "inputVariance", "counts"});
    routine.Issue(operands.scratch, WelfordScratch(para.abLength));
}

} // namespace fractile::highlevel::networks

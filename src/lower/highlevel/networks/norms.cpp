// The formulas of the norms, and of LayerNorm's gradients.
#include <fractile/highlevel/normalization.hpp>

#include "lower/highlevel/networks/rows.hpp"
#include "lower/highlevel/networks/scratch_sizes.hpp"

namespace fractile::highlevel::networks {
namespace {

struct Moments {
    Array mean;
    Array centred;
    Array variance;
};

Array MeanAlong(const Array& x, size_t axis) { return Fold(Op::Add, x, axis) / x.Extents()[axis]; }

// In two passes, so that a large mean does not cancel the variance.
Moments MomentsAlong(const Array& x, size_t axis)
{
    const Array mean = MeanAlong(x, axis);
    const Array centred = x - mean;
    return {mean, centred, MeanAlong(centred * centred, axis)};
}

Array ReciprocalRoot(const Array& variance, float epsilon) { return 1 / Sqrt(variance + epsilon); }

// Stores the mean and the variance, and returns (x - mean) / sqrt(variance + epsilon).
Array Standardise(Routine& routine, const NormOperands& operands, const Array& x, size_t axis)
{
    const auto [mean, centred, variance] = MomentsAlong(x, axis);
    routine.Store("outputMean", operands.mean, mean);
    routine.Store("outputVariance", operands.variance, variance);
    return centred * ReciprocalRoot(variance, operands.epsilon);
}

Array Affine(Routine& routine, const NormOperands& operands, Array x, const Dims& extents, bool hasGamma = true,
             bool hasBeta = true)
{
    if (hasGamma) {
        x = x * routine.Load("gamma", operands.gamma, extents).AsFloat();
    }
    return hasBeta ? x + routine.Load("beta", operands.beta, extents).AsFloat() : x;
}

void FinishNorm(Routine& routine, const NormOperands& operands, const Rows& rows, bool mayBeInPlace, ScratchSizes sizes)
{
    routine.RequireApart("output", "inputX", mayBeInPlace);
    routine.RequireEachApart({"output"}, {"gamma", "beta"});
    routine.RequireEachApart({"outputMean", "outputVariance", "outputRstd"}, {"inputX", "gamma", "beta", "output"});
    if (operands.spoilsInput) {
        routine.Spoil("inputX", operands.input, {rows.count, rows.stored});
    }
    routine.Issue(operands.scratch, sizes);
}

// Empty on a cube core, and after a finding.
template <class Tiling>
std::optional<Rows> RowsOfTiling(const Routine& routine, const View& tensor, const Tiling& tiling)
{
    const Rows rows = {routines::CountOf({tiling.bLength, tiling.sLength}), tiling.hLength, tiling.originalHLength};
    return routine.Runs() &&
                   AreRowsOf(routine.Call(), tensor, rows, "the tiling's hLength", "the tiling's originalHLength")
               ? std::optional(rows)
               : std::nullopt;
}

template <class Para>
std::optional<Rows> RowsOfPara(const Routine& routine, const View& tensor, const Para& para)
{
    const Rows rows = {para.aLength, para.rLengthWithPadding, para.rLength};
    return routine.Runs() && AreRowsOf(routine.Call(), tensor, rows, "rLengthWithPadding", "rLength")
               ? std::optional(rows)
               : std::nullopt;
}

} // namespace

void RunLayerNorm(const NormOperands& operands, const LayerNormTiling& tiling)
{
    Routine routine("LayerNorm");
    if (const auto rows = RowsOfTiling(routine, operands.input, tiling)) {
        const Array scores = Standardise(routine, operands, LoadRows(routine, "inputX", operands.input, *rows), 1);
        StoreRows(routine, "output", operands.output, Affine(routine, operands, scores, {rows->live}), *rows);
        FinishNorm(routine, operands, *rows, true, NormScratch(rows->count, rows->stored).Sizes(tiling.bsCurLength));
    }
}

void RunLayerNorm(const NormOperands& operands, const AscendC::LayerNormConfig& config,
                  const AscendC::LayerNormPara& para, const LayerNormSeparateTiling& tiling)
{
    Routine routine("LayerNorm");
    const auto rows = RowsOfPara(routine, operands.input, para);
    if (!rows || !InRange(routine.Call(), "aLength, which the tiling bounds,", para.aLength, 0, tiling.aLength)) {
        return;
    }
    const auto [mean, centred, variance] = MomentsAlong(LoadRows(routine, "inputX", operands.input, *rows), 1);
    const Array rstd = ReciprocalRoot(variance, operands.epsilon);
    routine.Store("outputMean", operands.mean, mean);
    routine.Store("outputRstd", operands.variance, config.isOutputRstd ? rstd : variance);
    const Array y = Affine(routine, operands, centred * rstd, {rows->live}, !config.isNoGamma, !config.isNoBeta);
    StoreRows(routine, "output", operands.output, y, *rows);
    FinishNorm(routine, operands, *rows, false, NormScratch(rows->count, rows->live).Sizes(tiling.aCurLength));
}

void RunNormalize(const NormOperands& operands, const View& rstd, const AscendC::NormalizeConfig& config,
                  const AscendC::NormalizePara& para)
{
    Routine routine("Normalize");
    const auto rows = RowsOfPara(routine, operands.input, para);
    if (!rows || (config.aLength != -1 && !InRange(routine.Call(), "aLength, which the config fixes,", para.aLength,
                                                   config.aLength, config.aLength))) {
        return;
    }
    const bool mayBeUnaligned = config.aLength == 1 && classic::ChipHas(Quirk::VectorRegisters);
    const auto placeOf = [&](const View& tensor) {
        return mayBeUnaligned ? FromItsBlock(tensor) : std::pair(tensor, Place());
    };
    const auto column = [&](const char* name, const View& tensor) {
        const auto [block, place] = placeOf(tensor);
        return routine.Load(name, block, {rows->count, 1}, place);
    };
    const Array factor = ReciprocalRoot(column("inputVariance", operands.variance), operands.epsilon);
    const Array x = LoadRows(routine, "inputX", operands.input, *rows);
    const Array scores = (x - column("inputMean", operands.mean)) * factor;
    const auto [block, place] = placeOf(rstd);
    routine.Store("outputRstd", block, factor, place);
    StoreRows(routine, "output", operands.output,
              Affine(routine, operands, scores, {rows->live}, !config.isNoGamma, !config.isNoBeta), *rows);
    routine.RequireEachApart({"output", "outputRstd"}, {"inputMean", "inputVariance"});
    FinishNorm(routine, operands, *rows, false, NormScratch(rows->count, rows->live).Sizes());
}

// Each column has its moments, and each member of the batch its gamma and beta.
void RunBatchNorm(const NormOperands& operands, const BatchNormTiling& tiling, bool isBasicBlock)
{
    Routine routine("BatchNorm");
    const Rows rows = {tiling.originalBLength, tiling.meanVarSize, tiling.meanVarSize};
    if (routine.Runs() && AreRowsOf(routine.Call(), operands.input, rows, "the tiling's S * H", "S * H") &&
        InRange(routine.Call(), "the tiling's originalBLength", rows.count, 1, UINT32_MAX) &&
        IsBasicBlockIf(isBasicBlock, routine.Call(), rows.count, rows.stored)) {
        const Array scores = Standardise(routine, operands, LoadRows(routine, "inputX", operands.input, rows), 0);
        StoreRows(routine, "output", operands.output, Affine(routine, operands, scores, {rows.count, 1}), rows);
        FinishNorm(routine, operands, rows, true,
                   BatchNormScratch(rows.count, rows.stored).Sizes(tiling.shCurLength / kFloatsInBlock));
    }
}

// Each channel's H * W elements are a padded row.
void RunGroupNorm(const NormOperands& operands, const GroupNormTiling& tiling)
{
    using routines::CountOf;
    Routine routine("GroupNorm");
    const Rows rows = {CountOf({tiling.n, tiling.c}), tiling.hwAlignSize, tiling.hw};
    if (routine.Runs() &&
        AreRowsOf(routine.Call(), operands.input, rows, "the tiling's hwAlignSize", "the tiling's hw") &&
        InRange(routine.Call(), "the tiling's g", tiling.g, 1, tiling.c) &&
        IsMultiple(routine.Call(), "the tiling's c", tiling.c, tiling.g)) {
        const int64_t groups = CountOf({tiling.n, tiling.g});
        const int64_t channels = tiling.c / tiling.g;
        const Array x =
            LoadRows(routine, "inputX", operands.input, rows).Reshaped({groups, CountOf({channels, rows.live})});
        const Array scores = Standardise(routine, operands, x, 1).Reshaped({tiling.n, tiling.c, rows.live});
        StoreRows(routine, "output", operands.output, Affine(routine, operands, scores, {tiling.c, 1}), rows);
        FinishNorm(routine, operands, rows, true,
                   NormScratch(groups, CountOf({channels, rows.stored})).Sizes(tiling.bsCurLength));
    }
}

// The manual calls its third result rstd, but its numbers and the vendor's example are variances.
void RunDeepNorm(const NormOperands& operands, const View& gx, float alpha, const DeepNormTiling& tiling,
                 bool isBasicBlock)
{
    Routine routine("DeepNorm");
    const auto rows = RowsOfTiling(routine, operands.input, tiling);
    if (rows && InRange(routine.Call(), "H", rows->stored, 1, kMostDeepNormColumns) &&
        IsBasicBlockIf(isBasicBlock, routine.Call(), rows->count, rows->live)) {
        const Array residual = LoadRows(routine, "inputX", operands.input, *rows) * alpha;
        const Array scores = Standardise(routine, operands, residual + LoadRows(routine, "gxLocal", gx, *rows), 1);
        StoreRows(routine, "output", operands.output, Affine(routine, operands, scores, {rows->live}), *rows);
        FinishNorm(routine, operands, *rows, operands.spoilsInput,
                   NormScratch(rows->count, rows->stored).Sizes(tiling.bsCurLength));
    }
}

void RunRmsNorm(const NormOperands& operands, const RmsNormTiling& tiling, bool isBasicBlock)
{
    Routine routine("RmsNorm");
    const auto rows = RowsOfTiling(routine, operands.input, tiling);
    if (rows && IsBasicBlockIf(isBasicBlock, routine.Call(), rows->count, rows->stored)) {
        const Array x = LoadRows(routine, "inputX", operands.input, *rows);
        const Array scaled = x * ReciprocalRoot(MeanAlong(x * x, 1), operands.epsilon);
        StoreRows(routine, "output", operands.output, Affine(routine, operands, scaled, {rows->live}, true, false),
                  *rows);
        FinishNorm(routine, operands, *rows, true,
                   RmsNormScratch(rows->count, rows->stored, operands.input.bits / 8).Sizes(tiling.mainBsLength));
    }
}

void RunLayerNormGrad(const NormOperands& operands, const View& resForGamma, const View& dy,
                      const LayerNormGradTiling& tiling, AscendC::DataFormat format)
{
    Routine routine("LayerNormGrad");
    const auto rows = RowsOfTiling(routine, operands.input, tiling);
    if (!rows) {
        return;
    }
    if (format != AscendC::DataFormat::ND) {
        Reject("LayerNormGrad: shapeInfo has the format {}; only DataFormat::ND is supported",
               static_cast<int>(format));
        return;
    }
    const Array mean = routine.Load("inputMean", operands.mean, {rows->count, 1}).AsFloat();
    const Array rstd =
        ReciprocalRoot(routine.Load("inputVariance", operands.variance, {rows->count, 1}).AsFloat(), operands.epsilon);
    const Array centred = LoadRows(routine, "inputX", operands.input, *rows) - mean;
    const Array ofScores =
        Affine(routine, operands, LoadRows(routine, "inputDy", dy, *rows), {rows->live}, true, false);
    const Array direct = ofScores * rstd;

    // The gradients of the variance and the mean, each as one element of the row shares in it.
    const Array viaVariance = -(MeanAlong(direct * centred, 1) * rstd * rstd);
    const Array viaMean = -(MeanAlong(direct, 1) + viaVariance * MeanAlong(centred, 1));
    StoreRows(routine, "outputPdX", operands.output, direct + (viaVariance * centred + viaMean), *rows);
    StoreRows(routine, "resForGamma", resForGamma, centred * rstd, *rows);
    routine.RequireApart("outputPdX", "resForGamma");
    FinishNorm(routine, operands, *rows, true, NormScratch(rows->count, rows->stored).Sizes(tiling.nohCalSize));
}

void RunLayerNormGradBeta(const View& pdGamma, const View& pdBeta, const View& resForGamma, const View& dy,
                          Scratch scratch, const LayerNormGradBetaTiling& tiling, bool spoilsDy)
{
    Routine routine("LayerNormGradBeta");
    const auto rows = RowsOfTiling(routine, dy, tiling);
    if (!rows || !InRange(routine.Call(), "B * S", rows->count, 1, UINT32_MAX)) {
        return;
    }
    const Rows sums = {1, rows->stored, rows->live};
    const Array gradient = LoadRows(routine, "inputDy", dy, *rows);
    StoreRows(routine, "outputPdGamma", pdGamma,
              Fold(Op::Add, gradient * LoadRows(routine, "resForGamma", resForGamma, *rows), 0), sums);
    StoreRows(routine, "outputPdBeta", pdBeta, Fold(Op::Add, gradient, 0), sums);
    routine.RequireApart("outputPdGamma", "outputPdBeta");
    if (spoilsDy) {
        routine.Spoil("inputDy", dy, {rows->count, rows->stored});
    }
    routine.Issue(scratch, NormScratch(rows->count, rows->stored).Sizes(tiling.bsCurLength));
}

} // namespace fractile::highlevel::networks

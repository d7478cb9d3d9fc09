// The tilings and scratch sizes of the norms. The fields that say where a device keeps its temporaries stay 0.
#include <fractile/highlevel/normalization_host.hpp>

#include <bit>

#include "lower/highlevel/networks/norm_plans.hpp"

namespace fractile::highlevel::networks {
namespace {

float ReciprocalOf(uint32_t count) { return 1 / static_cast<float>(count); }

bool ReportPlan(const char* call, const std::optional<NormPlan>& plan, uint32_t& most, uint32_t& least)
{
    ReportSizes(call, plan ? plan->scratch.Sizes() : ScratchSizes(), most, least);
    return plan.has_value();
}

std::optional<NormPlan> Fitted(const char* call, std::optional<NormPlan> plan, uint32_t bytes)
{
    return plan && IsEnoughScratch(call, bytes, plan->scratch.Sizes()) && plan->FitInto(bytes) ? plan : std::nullopt;
}

template <class Tiling>
void FillAxes(Tiling& tiling, const AscendC::TensorShape& shape, int64_t liveColumns)
{
    tiling = {};
    tiling.bLength = shape.GetDim(0);
    tiling.sLength = shape.GetDim(1);
    tiling.hLength = shape.GetDim(2);
    tiling.originalHLength = liveColumns;
}

template <class Tiling>
void FillLayerNorm(Tiling& tiling, const NormPlan& plan, const AscendC::TensorShape& shape, int64_t liveColumns)
{
    FillAxes(tiling, shape, liveColumns);
    plan.FillRounds(tiling);
    tiling.bshCurLength = plan.RoundSize();
    tiling.bsCurLength = plan.rowsInRound;
    tiling.lastDimValueBack = ReciprocalOf(tiling.originalHLength);
}

} // namespace
} // namespace fractile::highlevel::networks

namespace AscendC {

namespace highlevel = fractile::highlevel;
namespace networks = fractile::highlevel::networks;

void GetLayerNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,
                               uint32_t& maxValue, uint32_t& minValue)
{
    networks::ReportPlan(__func__, networks::PlanLayerNorm(__func__, srcShape, typeSize), maxValue, minValue);
}

void GetLayerNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool /*isReuseSource*/, LayerNormTiling& tiling)
{
    if (const auto plan =
            networks::Fitted(__func__, networks::PlanLayerNorm(__func__, srcShape, typeSize), stackBufferSize)) {
        networks::FillLayerNorm(tiling, *plan, srcShape, srcShape.GetDim(3));
    }
}

void GetLayerNormNDTillingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                               bool isReuseSource, LayerNormTiling& tiling)
{
    GetLayerNormNDTilingInfo(srcShape, stackBufferSize, typeSize, isReuseSource, tiling);
}

void GetLayerNormGradMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,
                                   uint32_t& maxValue, uint32_t& minValue)
{
    networks::ReportPlan(__func__, networks::PlanLayerNorm(__func__, srcShape, typeSize), maxValue, minValue);
}

void GetLayerNormGradNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                  bool /*isReuseSource*/, LayerNormGradTiling& tiling)
{
    if (const auto plan =
            networks::Fitted(__func__, networks::PlanLayerNorm(__func__, srcShape, typeSize), stackBufferSize)) {
        networks::FillAxes(tiling, srcShape, srcShape.GetDim(3));
        tiling.stackBufferSize = stackBufferSize;
        tiling.oneCalSize = plan->RoundSize();
        tiling.nohCalSize = plan->rowsInRound;
        tiling.loopNum = plan->Rounds();
        tiling.tailSize = plan->TailSize();
        tiling.nohTailSize = plan->TailRows();
        tiling.lastDimValueBack = std::bit_cast<uint32_t>(networks::ReciprocalOf(tiling.originalHLength));
        tiling.lastDimValueBackMulTwo = std::bit_cast<uint32_t>(2 * networks::ReciprocalOf(tiling.originalHLength));
    }
}

void GetLayerNormGradBetaMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,
                                       uint32_t& maxValue, uint32_t& minValue)
{
    networks::ReportPlan(__func__, networks::PlanLayerNorm(__func__, srcShape, typeSize), maxValue, minValue);
}

void GetLayerNormGradBetaNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                      bool /*isReuseSource*/, LayerNormGradBetaTiling& tiling)
{
    if (const auto plan =
            networks::Fitted(__func__, networks::PlanLayerNorm(__func__, srcShape, typeSize), stackBufferSize)) {
        networks::FillAxes(tiling, srcShape, srcShape.GetDim(3));
        tiling.stackBufferSize = stackBufferSize;
        tiling.bshLength = plan->rows * plan->width;
        tiling.bsLength = plan->rows;
        tiling.oneCalSize = tiling.bshCurLength = plan->RoundSize();
        tiling.bsCurLength = plan->rowsInRound;
        tiling.numberOfTmpBuf = 1;
        tiling.loopRound = plan->Rounds();
        tiling.inputTailSize = plan->TailSize();
        tiling.inputTailPos = plan->TailStart();
        tiling.bsTailSize = plan->TailRows();
    }
}

void GetLayerNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,
                               bool /*isComputeRstd*/, bool /*isOnlyOutput*/, uint32_t& maxValue, uint32_t& minValue)
{
    networks::ReportPlan(__func__, networks::PlanRowNorm(__func__, srcShape, typeSize), maxValue, minValue);
}

void GetLayerNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool /*isReuseSource*/, bool /*isComputeRstd*/, LayerNormSeparateTiling& tiling)
{
    if (const auto plan =
            networks::Fitted(__func__, networks::PlanRowNorm(__func__, srcShape, typeSize), stackBufferSize)) {
        tiling = {};
        plan->FillRounds(tiling);
        tiling.aLength = plan->rows;
        tiling.rLength = plan->width;
        tiling.arCurLength = plan->RoundSize();
        tiling.aCurLength = plan->rowsInRound;
        tiling.rValueBack = networks::ReciprocalOf(plan->width);
    }
}

void GetNormalizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSizeU*/, uint32_t typeSizeT,
                               bool /*isReuseSource*/, bool /*isComputeRstd*/, bool /*isOnlyOutput*/,
                               uint32_t& maxValue, uint32_t& minValue)
{
    networks::ReportPlan(__func__, networks::PlanRowNorm(__func__, srcShape, typeSizeT), maxValue, minValue);
}

bool GetRmsNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue,
                             bool isBasicBlock)
{
    return networks::ReportPlan(__func__, networks::PlanRmsNorm(srcShape, typeSize, isBasicBlock), maxValue, minValue);
}

bool GetRmsNormTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape, uint32_t stackBufferSize,
                          uint32_t typeSize, RmsNormTiling& tiling, bool isBasicBlock)
{
    auto plan = networks::PlanRmsNorm(srcShape, typeSize, isBasicBlock);
    if (!plan || !networks::IsOriginOf(originSrcShape, srcShape, typeSize, isBasicBlock) ||
        !plan->FitInto(stackBufferSize)) {
        return false;
    }
    networks::FillAxes(tiling, srcShape, originSrcShape.GetDim(2));
    tiling.reciprocalOfHLength = networks::ReciprocalOf(tiling.originalHLength);
    tiling.mainBshLength = plan->RoundSize();
    tiling.mainBsLength = plan->rowsInRound;
    tiling.mainBsLengthAlign = fractile::RoundUp(plan->rowsInRound, networks::kFloatsInBlock);
    tiling.loopRound = plan->Rounds();
    tiling.inputTailPos = plan->TailStart();
    tiling.tailBshLength = plan->TailSize();
    tiling.tailBsLength = plan->TailRows();
    return true;
}

bool GetDeepNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /*isReuseSource*/, bool isBasicBlock,
                              uint32_t& maxValue, uint32_t& minValue)
{
    return networks::ReportPlan(__func__, networks::PlanDeepNorm(srcShape, typeSize, isBasicBlock), maxValue, minValue);
}

bool GetDeepNormTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape, uint32_t stackBufferSize,
                           uint32_t typeSize, bool /*isReuseSource*/, bool isBasicBlock, DeepNormTiling& tiling)
{
    auto plan = networks::PlanDeepNorm(srcShape, typeSize, isBasicBlock);
    if (!plan || !networks::IsOriginOf(originSrcShape, srcShape, typeSize, isBasicBlock) ||
        !plan->FitInto(stackBufferSize)) {
        return false;
    }
    networks::FillLayerNorm(tiling, *plan, srcShape, originSrcShape.GetDim(2));
    return true;
}

bool GetBatchNormMaxMinTmpSize(const TensorShape& srcShape, const TensorShape& originSrcShape, uint32_t typeSize,
                               bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue, bool isBasicBlock)
{
    return networks::ReportPlan(__func__, networks::PlanBatchNorm(srcShape, originSrcShape, typeSize, isBasicBlock),
                                maxValue, minValue);
}

bool GetBatchNormNDTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape, uint32_t stackBufferSize,
                              uint32_t typeSize, bool /*isReuseSource*/, BatchNormTiling& tiling, bool isBasicBlock)
{
    auto plan = networks::PlanBatchNorm(srcShape, originSrcShape, typeSize, isBasicBlock);
    if (!plan || !plan->FitInto(stackBufferSize)) {
        return false;
    }
    tiling = {};
    tiling.originalBLength = originSrcShape.GetDim(0);
    tiling.meanVarSize = plan->rows * networks::kFloatsInBlock;
    tiling.tmpBufSize = tiling.oneTmpSize = tiling.bshCurLength = plan->RoundSize();
    tiling.shCurLength = plan->rowsInRound * networks::kFloatsInBlock;
    tiling.loopRound = plan->Rounds();
    tiling.inputTailSize = plan->TailSize();
    tiling.meanVarTailSize = plan->TailRows() * networks::kFloatsInBlock;
    tiling.inputTailPos = tiling.meanVarTailPos = tiling.meanVarSize - tiling.meanVarTailSize;
    tiling.firstDimValueBack = networks::ReciprocalOf(tiling.originalBLength);
    return true;
}

void GetGroupNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,
                               uint32_t groupNum, uint32_t& maxValue, uint32_t& minValue)
{
    networks::ReportPlan(__func__, networks::PlanGroupNorm(__func__, srcShape, typeSize, groupNum), maxValue, minValue);
}

void GetGroupNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool /*isReuseSource*/, uint32_t groupNum, GroupNormTiling& tiling)
{
    if (const auto plan = networks::Fitted(__func__, networks::PlanGroupNorm(__func__, srcShape, typeSize, groupNum),
                                           stackBufferSize)) {
        tiling = {};
        plan->FillRounds(tiling);
        tiling.n = srcShape.GetDim(0);
        tiling.c = srcShape.GetDim(1);
        tiling.hw = srcShape.GetDim(2) * srcShape.GetDim(3);
        tiling.g = groupNum;
        tiling.d = tiling.c / groupNum;
        tiling.hwAlignSize = plan->width / tiling.d;
        tiling.dhwAlignSize = plan->width;
        tiling.bshCurLength = plan->RoundSize();
        tiling.bsCurLength = plan->rowsInRound;
        tiling.factor = networks::ReciprocalOf(tiling.d * tiling.hw);
    }
}

void GetWelfordUpdateMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSizeT*/, uint32_t /*typeSizeU*/,
                                   bool /*isReuseSource*/, bool /*isInplace*/, uint32_t& maxValue, uint32_t& minValue)
{
    highlevel::ReportSizes(__func__, networks::WelfordScratch(networks::ElementsOfTile(__func__, srcShape)), maxValue,
                           minValue);
}

void GetWelfordFinalizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                     uint32_t& maxValue, uint32_t& minValue)
{
    highlevel::ReportSizes(__func__, networks::WelfordScratch(networks::ElementsOfTile(__func__, srcShape)), maxValue,
                           minValue);
}

} // namespace AscendC

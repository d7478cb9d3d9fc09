// The shapes that each norm takes.
#include "lower/highlevel/networks/norm_plans.hpp"

namespace fractile::highlevel::networks {
namespace {

using AscendC::TensorShape;

bool HasAxes(const TensorShape& shape, size_t rank)
{
    return shape.GetDimNum() == rank && IsTileShape(shape) && shape.GetDim(rank - 1) != 0;
}

// Of [B, S, H].
std::optional<NormPlan> PlanRows(const TensorShape& shape, uint32_t typeSize, bool isBasicBlock)
{
    if (!HasAxes(shape, 3) || !IsFloatSize(typeSize)) {
        return std::nullopt;
    }
    const int64_t width = shape.GetDim(2);
    const int64_t rows = shape.GetShapeSize() / width;
    return !isBasicBlock || IsBasicBlock(rows, width) ? std::optional(NormPlan(NormScratch(rows, width), width))
                                                      : std::nullopt;
}

} // namespace

std::optional<NormPlan> PlanLayerNorm(const char* call, const TensorShape& shape, uint32_t typeSize)
{
    if (!RequireFloatSize(call, typeSize)) {
        return std::nullopt;
    }
    const TensorShape stored({shape.GetDim(0), shape.GetDim(1), shape.GetDim(2)});
    const TensorShape origin({shape.GetDim(0), shape.GetDim(1), shape.GetDim(3)});
    const bool isSound =
        (shape.GetDimNum() == 4 && HasAxes(stored, 3) && IsOriginOf(origin, stored, typeSize, false)) ||
        RejectShape(call, shape, "[B, S, H padded to whole blocks of 32 bytes, H]");
    return isSound ? PlanRows(stored, typeSize, false) : std::nullopt;
}

std::optional<NormPlan> PlanRowNorm(const char* call, const TensorShape& shape, uint32_t typeSize)
{
    const bool isSound = RequireFloatSize(call, typeSize) && (HasAxes(shape, 2) || RejectShape(call, shape, "[A, R]"));
    return isSound ? PlanRows(TensorShape({1, shape.GetDim(0), shape.GetDim(1)}), typeSize, false) : std::nullopt;
}

std::optional<NormPlan> PlanGroupNorm(const char* call, const TensorShape& shape, uint32_t typeSize, uint32_t groups)
{
    const int64_t channels = shape.GetDim(1);
    if (!RequireFloatSize(call, typeSize) ||
        !((HasAxes(shape, 4) && shape.GetShapeSize() != 0) || RejectShape(call, shape, "[N, C, H, W]")) ||
        !InRange(call, "groupNum", groups, 1, channels) || !IsMultiple(call, "C", channels, groups)) {
        return std::nullopt;
    }
    const int64_t width = channels / groups * PaddedToBlocks(shape.GetDim(2) * shape.GetDim(3), 8 * typeSize);
    return NormPlan(NormScratch(shape.GetDim(0) * groups, width), width);
}

std::optional<NormPlan> PlanRmsNorm(const TensorShape& shape, uint32_t typeSize, bool isBasicBlock)
{
    std::optional<NormPlan> plan = PlanRows(shape, typeSize, isBasicBlock);
    if (plan) {
        plan->scratch = RmsNormScratch(plan->rows, PaddedToBlocks(plan->width, 8 * typeSize), typeSize);
    }
    return plan;
}

std::optional<NormPlan> PlanDeepNorm(const TensorShape& shape, uint32_t typeSize, bool isBasicBlock)
{
    return shape.GetDim(2) <= kMostDeepNormColumns ? PlanRows(shape, typeSize, isBasicBlock) : std::nullopt;
}

std::optional<NormPlan> PlanBatchNorm(const TensorShape& shape, const TensorShape& origin, uint32_t typeSize,
                                      bool isBasicBlock)
{
    const int64_t batch = origin.GetDim(0);
    if (!HasAxes(shape, 3) || !HasAxes(origin, 3) || !IsFloatSize(typeSize) || batch == 0 || batch > shape.GetDim(0)) {
        return std::nullopt;
    }
    const int64_t columns = shape.GetShapeSize() / shape.GetDim(0);
    const bool isSound =
        columns != 0 && columns * typeSize % kLineBytes == 0 && (!isBasicBlock || IsBasicBlock(batch, columns));
    return isSound ? std::optional(NormPlan(BatchNormScratch(batch, columns), batch * kFloatsInBlock)) : std::nullopt;
}

bool IsOriginOf(const TensorShape& origin, const TensorShape& shape, uint32_t typeSize, bool isBasicBlock)
{
    const int64_t width = shape.GetDim(2);
    return HasAxes(origin, 3) && origin.GetDim(0) == shape.GetDim(0) && origin.GetDim(1) == shape.GetDim(1) &&
           width * typeSize % kLineBytes == 0 && (isBasicBlock ? origin.GetDim(2) == width : origin.GetDim(2) <= width);
}

} // namespace fractile::highlevel::networks

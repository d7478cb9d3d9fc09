// GetTiling, and the calls of the vendor's host classes that describe its plan.
#include <algorithm>

#include <fractile/tiling/exact.hpp>
#include <fractile/tiling/host_planner.hpp>
#include <fractile/tiling/tile_size.hpp>

#include "lower/tiling/planner.hpp"
#include "lower/tiling/rejected.hpp"

namespace fractile {
namespace {

// Fills in what follows from the setters' values together.
PlanRequest Completed(PlanRequest request)
{
    TilingCase& product = request.product;
    TCubeTiling& tiling = product.tiling;
    if (!IsArchitecture(product.architecture)) {
        throw PlanError("the PlatformInfo names no known chip; take its socVersion from GetSocVersion");
    }
    product.a.scaled = product.b.scaled = product.Scaled() || kFp4Types.Has(product.a.type);
    if (product.OuterProduct()) {
        product.config.iterateOrder = static_cast<IterateOrder>(tiling.iterateOrder);
    }
    if (tiling.M == 0 && request.shape.m == kChoose && tiling.ALayoutInfoS != 0) {
        request.shape = {tiling.ALayoutInfoS, tiling.BLayoutInfoS, tiling.ALayoutInfoD};
    }
    return request;
}

// The vendor's planner fails for such a tile, although the object could run it.
void RequireTileWithinBlock(const TilingCase& plan, const Extents& fixed)
{
    const int64_t rows = RoundUp(int64_t{plan.tiling.singleCoreM}, kFractalLines);
    const int64_t columns = RoundUp(int64_t{plan.tiling.singleCoreN}, TileSizeOf(plan.b, false).Square());
    if (fixed.m > rows || fixed.n > columns) {
        throw PlanError(fmt::format("SetFixSplit asks for a tile of {} x {}, but the block has only {} x {} in whole "
                                    "fractals; fix a smaller tile",
                                    plan.tiling.baseM, plan.tiling.baseN, rows, columns));
    }
}

// With the given numbers of tiles of A and of B, their scales, and the rows of the bias and the quantisation words.
int64_t BytesInL1(const TilingCase& plan, int64_t tilesOfA, int64_t tilesOfB)
{
    const auto tileBytes = [&](const OperandType& input, bool isA) {
        const int64_t width = isA ? plan.tiling.baseM : plan.tiling.baseN;
        return input.InL1() ? 0 : TileSizeOf(input, isA).BytesWithScales(width, plan.tiling.baseK);
    };
    return tilesOfA * tileBytes(plan.a, true) + tilesOfB * tileBytes(plan.b, false) + BiasAndQuantBytes(plan);
}

// A device turns ND scales that lie in UB into fractals there, in the buffer of SetLocalWorkspace.
int64_t ScratchForScales(const OperandType& input, bool isA, int64_t width, int64_t depth)
{
    if (!input.scaled || SpaceOf(input.scalePosition) != Space::UB || input.scaleFormat == CubeFormat::NZ) {
        return 0;
    }
    const int64_t scales = 2 * DivideUp(depth, TilingCase::kScaleLineElements);
    return input.scaleTransposed == isA ? RoundUp(width, kLineBytes) * scales : width * RoundUp(scales, kLineBytes);
}

// The plan's tiling, with the bytes that it takes of each memory in its three share*Size fields.
TCubeTiling WithUsedSizes(const TilingCase& plan)
{
    TCubeTiling t = plan.tiling;
    const int64_t scratch = ScratchForScales(plan.a, true, t.singleCoreM, t.singleCoreK) +
                            ScratchForScales(plan.b, false, t.singleCoreN, t.singleCoreK);
    t.shareL1Size = static_cast<int32_t>(BytesInL1(plan, t.depthA1, t.depthB1));
    t.shareL0CSize = t.baseM * t.baseN * t.dbL0C * static_cast<int32_t>(kBytesOfSum);
    t.shareUbSize = static_cast<int32_t>(std::min<int64_t>(t.transLength + scratch, INT32_MAX));
    t.batchM = t.batchN = t.singleBatchM = t.singleBatchN = 1;
    return t;
}

int32_t ReturnUsedSizes(const char* call, const matmul_tiling::SysTilingTempBufSize& inTiling,
                        matmul_tiling::SysTilingTempBufSize& sizes)
{
    if (inTiling.l0cSize <= 0) {
        return RejectedOnHost(call, "the tiling holds no sizes; pass one that GetTiling has filled");
    }
    sizes = inTiling;
    return 0;
}

} // namespace
} // namespace fractile

namespace matmul_tiling {

int64_t MatmulApiTilingBase::GetTiling(::TCubeTiling& tiling)
{
    try {
        const fractile::TilingCase plan = fractile::Plan(fractile::Completed(*request_));
        fractile::RequireTileWithinBlock(plan, request_->tile);
        tiling = planned_ = fractile::WithUsedSizes(plan);
        return 0;
    } catch (const fractile::PlanError& error) {
        return fractile::RejectedOnHost("GetTiling", error.what());
    }
}

int64_t MatmulApiTilingBase::GetTiling(optiling::TCubeTiling& tiling)
{
    ::TCubeTiling fields;
    if (GetTiling(fields) != 0) {
        return -1;
    }
    tiling = optiling::TCubeTiling(fields);
    return 0;
}

bool MatmulApiTilingBase::HasPlan(const char* call) const
{
    if (planned_.singleCoreM == 0) {
        fractile::RejectedOnHost(call, "there is no plan yet; call GetTiling first");
    }
    return planned_.singleCoreM != 0;
}

int32_t MatmulApiTilingBase::GetBaseM() const { return HasPlan("GetBaseM") ? planned_.baseM : -1; }
int32_t MatmulApiTilingBase::GetBaseN() const { return HasPlan("GetBaseN") ? planned_.baseN : -1; }
int32_t MatmulApiTilingBase::GetBaseK() const { return HasPlan("GetBaseK") ? planned_.baseK : -1; }

// The option puts one load of each input in each half of L1.
bool MatmulApiTilingBase::EnableL1BankConflictOptimise() const
{
    if (!HasPlan("EnableL1BankConflictOptimise")) {
        return false;
    }
    fractile::TilingCase plan = fractile::Completed(*request_).product;
    const ::TCubeTiling& t = plan.tiling = planned_;
    const fractile::Architecture& chip = plan.Chip();
    return chip.Has(fractile::Quirk::AvoidsL1BankConflicts) && plan.config.doMultiDataLoad && !plan.Scaled() &&
           plan.a.InGm() && plan.b.InGm() && plan.bias.InGm() &&
           fractile::BytesInL1(plan, int64_t{t.stepM} * t.stepKa, int64_t{t.stepN} * t.stepKb) <=
               chip.BytesOf(fractile::Space::L1) / 2;
}

int32_t MatmulApiTilingBase::CountBlocks(int32_t& cores, int32_t& alongM, int32_t& alongN) const
{
    if (!HasPlan("GetCoreNum")) {
        return -1;
    }
    const fractile::Extents& shape = request_->shape;
    alongM = fractile::DivideUp(shape.m == fractile::kChoose ? planned_.M : shape.m, planned_.singleCoreM);
    alongN = fractile::DivideUp(shape.n == fractile::kChoose ? planned_.N : shape.n, planned_.singleCoreN);
    const int32_t depth = shape.k == fractile::kChoose ? std::min(planned_.Ka, planned_.Kb) : shape.k;
    const fractile::WideInteger blocks =
        fractile::WideInteger{alongM} * alongN * fractile::DivideUp(depth, planned_.singleCoreK);
    cores = static_cast<int32_t>(std::min<fractile::WideInteger>(blocks, INT32_MAX));
    return 0;
}

} // namespace matmul_tiling

int32_t fractile::detail::MultiCorePlanner::GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const
{
    if (!HasPlan("GetSingleShape")) {
        return -1;
    }
    m = planned_.singleCoreM;
    n = planned_.singleCoreN;
    k = planned_.singleCoreK;
    return 0;
}

#define FRACTILE_USED_SIZES(call)                                                                                      \
    int32_t call(const optiling::TCubeTiling& t, matmul_tiling::SysTilingTempBufSize& sizes)                           \
    {                                                                                                                  \
        return fractile::ReturnUsedSizes(#call, {t.get_shareUbSize(), t.get_shareL1Size(), t.get_shareL0CSize()},      \
                                         sizes);                                                                       \
    }                                                                                                                  \
    int32_t call##V2(const TCubeTiling& t, matmul_tiling::SysTilingTempBufSize& sizes)                                 \
    {                                                                                                                  \
        return fractile::ReturnUsedSizes(#call "V2", {t.shareUbSize, t.shareL1Size, t.shareL0CSize}, sizes);           \
    }
FRACTILE_USED_SIZES(MatmulGetTmpBufSize)
FRACTILE_USED_SIZES(MultiCoreMatmulGetTmpBufSize)
FRACTILE_USED_SIZES(BatchMatmulGetTmpBufSize)
#undef FRACTILE_USED_SIZES

// The softmax family: SoftMax, its flash forms, its gradient and its logarithm.
#pragma once

#include <fractile/highlevel/element_types.hpp>
#include <fractile/highlevel/scratch.hpp>
#include <fractile/highlevel/softmax_tiling.hpp>

namespace AscendC {

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
    constexpr SoftmaxConfig(bool checksTiling, uint32_t rows = 0, uint32_t columns = 0,
                            SoftmaxMode outputMode = SoftmaxMode::SOFTMAX_NORMAL)
        : isCheckTiling(checksTiling), oriSrcM(rows), oriSrcK(columns), mode(outputMode)
    {
    }

    bool isCheckTiling;
    uint32_t oriSrcM;
    uint32_t oriSrcK;
    SoftmaxMode mode;
};

inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG = {true};

struct SoftMaxShapeInfo {
    uint32_t srcM = 0;
    uint32_t srcK = 0;
    uint32_t oriSrcM = 0;
    uint32_t oriSrcK = 0;
};

struct SoftMaxParams {
    uint32_t srcM = 0;
    uint32_t srcK = 0;
    uint32_t oriSrcM = 0;
    uint32_t oriSrcK = 0;
    uint32_t loopCnt = 1;
    uint32_t splitMeanCnt = 8;
    float alpha = 0.9375F;
};

constexpr tiling::SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shapeInfo, uint32_t dataTypeSize1,
                                                         uint32_t dataTypeSize2, uint32_t localWorkSpaceSize,
                                                         bool /*isUpdate*/ = false, bool /*isBasicBlock*/ = false,
                                                         bool /*isDataFormatNZ*/ = false, bool isFlashOutputBrc = false)
{
    return fractile::highlevel::networks::PlanSoftmax<tiling::SoftMaxTiling>(
        shapeInfo.srcM, shapeInfo.srcK, dataTypeSize1,
        fractile::highlevel::networks::SoftmaxResultsInRow(dataTypeSize2, isFlashOutputBrc), localWorkSpaceSize);
}

} // namespace AscendC

namespace fractile::highlevel::networks {

struct SoftmaxOptions {
    bool isBasicBlock = false;
    bool isNz = false;
    AscendC::SoftmaxConfig config = {true};
};

// The source of a call, with each of the places from which its shape may come.
struct SoftmaxSource {
    template <class Element, class Tiling>
    SoftmaxSource(const AscendC::LocalTensor<Element>& src, Scratch space, const Tiling& tiling,
                  const AscendC::SoftMaxShapeInfo& info, const SoftmaxOptions& chosen)
        : tensor(src.Untyped()), scratch(space), shape(info), ofTensor(src.ShapeIfNoted()), tiledRows(tiling.srcM),
          tiledColumns(tiling.srcK), options(chosen)
    {
        static_assert(kIsHalfOrFloat<Element>, "a softmax call: the type must be half or float");
    }

    View tensor;
    Scratch scratch;
    AscendC::SoftMaxShapeInfo shape;
    const AscendC::ShapeInfo* ofTensor; // null unless the kernel has called SetShapeInfo
    uint32_t tiledRows;
    uint32_t tiledColumns;
    SoftmaxOptions options;
};

// A sum of exponentials and a maximum for each row.
struct SoftmaxTotals {
    template <class Element>
    SoftmaxTotals(const AscendC::LocalTensor<Element>& sums, const AscendC::LocalTensor<Element>& maxima)
        : sum(sums.Untyped()), max(maxima.Untyped())
    {
    }

    View sum;
    View max;
};

// A flash form works on one stretch of columns at a time. An update takes in the totals of the earlier stretches, and
// stores in `expMax` the factor that corrects their results.
struct SoftmaxUpdate {
    bool isWanted;
    SoftmaxTotals before;
    View expMax;
};

FRACTILE_VECTOR_WORK void RunSoftmax(const View& dst, const SoftmaxSource& src);
FRACTILE_VECTOR_WORK void RunSoftmax(const View& dst, const SoftmaxTotals& totals, const SoftmaxSource& src);
FRACTILE_VECTOR_WORK void RunLogSoftmax(const View& dst, const SoftmaxTotals& totals, const SoftmaxSource& src);
FRACTILE_VECTOR_WORK void RunSimpleSoftmax(const View& dst, const SoftmaxTotals& totals, const SoftmaxSource& src);
FRACTILE_VECTOR_WORK void RunFlash(const View& dst, const SoftmaxTotals& totals, const SoftmaxSource& src,
                                   const SoftmaxUpdate& update);
FRACTILE_VECTOR_WORK void RunFlashV2(const View& dst, const SoftmaxTotals& totals, const SoftmaxSource& src,
                                     const SoftmaxUpdate& update, const View* reduceMax = nullptr);
FRACTILE_VECTOR_WORK void RunFlashV3(const View& dst, const SoftmaxTotals& totals, const SoftmaxSource& src,
                                     const SoftmaxUpdate& update, const View& mean, const View& meanBefore,
                                     const AscendC::SoftMaxParams& params);
FRACTILE_VECTOR_WORK void RunSoftmaxGrad(const char* call, const View& dst, const View& grad, const SoftmaxSource& src,
                                         bool isFront);
FRACTILE_VECTOR_WORK bool RunSoftmaxAdjustment(const SoftmaxSource& results, const View& max, uint32_t from,
                                               uint64_t toBits);

} // namespace fractile::highlevel::networks

namespace AscendC {

#define FRACTILE_CALLS "softmax_calls.def"
#include <fractile/highlevel/with_and_without_scratch.def>

template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sum, const LocalTensor<T>& max,
                const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer, const LogSoftMaxTiling& tiling,
                const SoftMaxShapeInfo& shape = {})
{
    fractile::highlevel::networks::RunLogSoftmax(dst.Untyped(), {sum, max},
                                                 {src, sharedTmpBuffer, tiling, shape, {false, isDataFormatNZ}});
}

template <class T1, class T2, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(const LocalTensor<T1>& softMaxRes, const LocalTensor<T2>& max, uint32_t from, T1 to,
                      const SoftMaxShapeInfo& shape)
{
    static_assert(fractile::highlevel::kIsHalfOrFloat<T2>, "AdjustSoftMaxRes: maxTensor must be of half or float");
    static_assert(stepSizeMode == 0 || !isDataFormatNZ, "AdjustSoftMaxRes: with NZ, stepSizeMode must be 0");
    constexpr SoftmaxMode mode =
        stepSizeMode == 0 ? SoftmaxMode::SOFTMAX_NORMAL : SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC;
    return fractile::highlevel::networks::RunSoftmaxAdjustment(
        {softMaxRes, {}, SoftMaxTiling(), shape, {false, isDataFormatNZ, {true, 0, 0, mode}}}, max.Untyped(), from,
        fractile::detail::ScalarBits(to));
}

} // namespace AscendC

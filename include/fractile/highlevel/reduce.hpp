// The high-level reductions: of each row of a matrix, or along the axis that a pattern names.
#pragma once

#include <fractile/highlevel/element_types.hpp>
#include <fractile/highlevel/scratch.hpp>

namespace AscendC {

// `outter` rows of n elements each, which start `inner` elements apart.
struct SumParams {
    uint32_t outter = 1;
    uint32_t inner = 0;
    uint32_t n = 0;
};

struct MeanParams {
    uint32_t outter = 1;
    uint32_t inner = 0;
    uint32_t n = 0;
};

// A letter for each axis: R is reduced, and A stays. The calls take AR and RA.
// clang-format off
namespace Pattern::Reduce {
struct R {}; struct AR {}; struct ARA {}; struct ARAR {}; struct ARARA {}; struct ARARAR {}; struct ARARARA {};
struct ARARARAR {}; struct ARARARARA {};
struct RA {}; struct RAR {}; struct RARA {}; struct RARAR {}; struct RARARA {}; struct RARARAR {}; struct RARARARA {};
} // namespace Pattern::Reduce
// clang-format on

} // namespace AscendC

namespace fractile::highlevel::shaping {

enum class AxisReduction : uint8_t { kSum, kMean, kProd, kMax, kMin, kAny, kAll };

struct ReducedMatrix {
    const uint32_t* shape;
    uint32_t axis;
    bool isPadded; // each row, to 32 bytes
    bool isReused;
};

FRACTILE_VECTOR_WORK void SumEachRow(const View& dst, const View& src, AscendC::SumParams rows, Scratch scratch);
FRACTILE_VECTOR_WORK void AverageEachRow(const View& dst, const View& src, AscendC::SumParams rows, DataType sums,
                                         Scratch scratch);
FRACTILE_VECTOR_WORK void SumOfXors(const View& dst, const View& src0, const View& src1, uint32_t count, bool isReused,
                                    Scratch scratch);
FRACTILE_VECTOR_WORK void ReduceMatrixAxis(const char* call, AxisReduction reduction, const View& dst, const View& src,
                                           ReducedMatrix matrix, Scratch scratch);

template <class Pattern>
constexpr uint32_t ReducedAxisOf()
{
    constexpr bool isLast = std::is_same_v<Pattern, AscendC::Pattern::Reduce::AR>;
    static_assert(isLast || std::is_same_v<Pattern, AscendC::Pattern::Reduce::RA>,
                  "a reduction's pattern must be Pattern::Reduce::AR or RA; join neighbouring axes of one kind");
    return isLast ? 1 : 0;
}

template <class Element>
inline constexpr bool kIsTypeOfAxisSum = kIsAmong<Element, float> ||
                                         (classic::kIsBuiltOnRegisters<Element> &&
                                          kIsAmong<Element, int32_t, uint32_t, int64_t, uint64_t>);

template <class Element>
inline constexpr bool kIsTypeOfAxisMaxOrMin =
    classic::kIsBuiltOnRegisters<Element> ? kIsOrdinaryNumber<Element> : kIsHalfOrFloat<Element>;

} // namespace fractile::highlevel::shaping

namespace AscendC {

template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, fractile::highlevel::Scratch sharedTmpBuffer,
         const SumParams& sumParams)
{
    static_assert(fractile::highlevel::kIsHalfOrFloat<T>, "Sum: the elements must be half or float");
    fractile::highlevel::shaping::SumEachRow(dstTensor.Untyped(), srcTensor.Untyped(), sumParams, sharedTmpBuffer);
}

template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const SumParams& sumParams)
{
    AscendC::Sum(dstTensor, srcTensor, {}, sumParams);
}

template <class T, class accType = T, bool isReuseSource = false, bool isBasicBlock = false, int32_t reduceDim = -1>
void Mean(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
          fractile::highlevel::Scratch sharedTmpBuffer, const MeanParams& meanParams)
{
    namespace shaping = fractile::highlevel::shaping;
    static_assert(fractile::highlevel::kIsHalfOrFloat<T> && fractile::highlevel::kIsAmong<accType, T, float>,
                  "Mean: the elements must be half or float, and accType their own type or float");
    shaping::AverageEachRow(dstTensor.Untyped(), srcTensor.Untyped(),
                            {meanParams.outter, meanParams.inner, meanParams.n}, fractile::kDataTypeOf<accType>,
                            sharedTmpBuffer);
}

template <class T, class accType = T, bool isReuseSource = false, bool isBasicBlock = false, int32_t reduceDim = -1>
void Mean(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const MeanParams& meanParams)
{
    AscendC::Mean<T, accType>(dstTensor, srcTensor, {}, meanParams);
}

// The sum of src0 ^ src1, clamped to int16_t at the end.
template <class T, bool isReuseSource = false>
void ReduceXorSum(const LocalTensor<T>& dstTensor, const LocalTensor<T>& src0Tensor, const LocalTensor<T>& src1Tensor,
                  fractile::highlevel::Scratch sharedTmpBuffer, uint32_t calCount)
{
    static_assert(fractile::highlevel::kIsAmong<T, int16_t>, "ReduceXorSum: the elements must be int16_t");
    fractile::highlevel::shaping::SumOfXors(dstTensor.Untyped(), src0Tensor.Untyped(), src1Tensor.Untyped(), calCount,
                                            isReuseSource, sharedTmpBuffer);
}

template <class T, bool isReuseSource = false>
void ReduceXorSum(const LocalTensor<T>& dstTensor, const LocalTensor<T>& src0Tensor, const LocalTensor<T>& src1Tensor,
                  uint32_t calCount)
{
    AscendC::ReduceXorSum<T, isReuseSource>(dstTensor, src0Tensor, src1Tensor, {}, calCount);
}

#define FRACTILE_AXIS_REDUCTION(Name, types, ...)                                                                      \
    template <class T, class pattern, bool isReuseSource = false>                                                      \
    void Reduce##Name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,                                \
                      fractile::highlevel::Scratch sharedTmpBuffer, const uint32_t* srcShape, bool srcInnerPad)        \
    {                                                                                                                  \
        namespace shaping = fractile::highlevel::shaping;                                                              \
        static_assert(fractile::highlevel::__VA_ARGS__,                                                                \
                      "Reduce" #Name " with a pattern: the elements must be " types);                                  \
        shaping::ReduceMatrixAxis(                                                                                     \
            "Reduce" #Name, shaping::AxisReduction::k##Name, dstTensor.Untyped(), srcTensor.Untyped(),                 \
            {srcShape, shaping::ReducedAxisOf<pattern>(), srcInnerPad, isReuseSource}, sharedTmpBuffer);               \
    }                                                                                                                  \
    template <class T, class pattern, bool isReuseSource = false>                                                      \
    void Reduce##Name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const uint32_t* srcShape,      \
                      bool srcInnerPad)                                                                                \
    {                                                                                                                  \
        AscendC::Reduce##Name<T, pattern, isReuseSource>(dstTensor, srcTensor, {}, srcShape, srcInnerPad);             \
    }

FRACTILE_AXIS_REDUCTION(Sum, "float, or on 3510 integers of 32 or 64 bits", shaping::kIsTypeOfAxisSum<T>)
FRACTILE_AXIS_REDUCTION(Mean, "float", kIsAmong<T, float>)
FRACTILE_AXIS_REDUCTION(Prod, "float", kIsAmong<T, float>)
FRACTILE_AXIS_REDUCTION(Max, "half or float, or on 3510 bfloat16_t or integers", shaping::kIsTypeOfAxisMaxOrMin<T>)
FRACTILE_AXIS_REDUCTION(Min, "half or float, or on 3510 bfloat16_t or integers", shaping::kIsTypeOfAxisMaxOrMin<T>)
FRACTILE_AXIS_REDUCTION(Any, "uint8_t or float", kIsAmong<T, uint8_t, float>)
FRACTILE_AXIS_REDUCTION(All, "uint8_t or float", kIsAmong<T, uint8_t, float>)

#undef FRACTILE_AXIS_REDUCTION

} // namespace AscendC

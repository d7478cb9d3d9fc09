// The norms: LayerNorm with its gradients and its parts, RmsNorm, BatchNorm, DeepNorm and GroupNorm.
#pragma once

#include <fractile/highlevel/element_types.hpp>
#include <fractile/highlevel/normalization_tiling.hpp>
#include <fractile/highlevel/reduce_pattern.hpp>
#include <fractile/highlevel/scratch.hpp>

namespace AscendC {

struct LayerNormConfig {
    bool isNoBeta = false;
    bool isNoGamma = false;
    bool isOnlyOutput = false;
    bool isOutputRstd = true;
};

inline constexpr LayerNormConfig LNCFG_NORM = {};

struct LayerNormPara {
    uint32_t aLength;
    uint32_t rLength;
    uint32_t rLengthWithPadding;
};

struct LayerNormGradShapeInfo {
    DataFormat dataFormat = DataFormat::ND;
};

struct NormalizeConfig {
    ReducePattern reducePattern = ReducePattern::AR;
    int32_t aLength = -1;
    bool isNoBeta = false;
    bool isNoGamma = false;
    bool isOnlyOutput = false;
};

inline constexpr NormalizeConfig NLCFG_NORM = {};
inline constexpr NormalizeConfig NLCFG_NOBETA = {ReducePattern::AR, -1, true, false};
inline constexpr NormalizeConfig NLCFG_NOGAMMA = {ReducePattern::AR, -1, false, true};
inline constexpr NormalizeConfig NLCFG_NOOPT = {ReducePattern::AR, -1, true, true};

struct NormalizePara {
    uint32_t aLength;
    uint32_t rLength;
    uint32_t rLengthWithPadding;
};

struct WelfordUpdateConfig {
    constexpr WelfordUpdateConfig(bool copiesTheRest) : isInplace(copiesTheRest) {}

    bool isInplace;
};

inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG = {false};

struct WelfordUpdateParam {
    uint32_t rnLength;
    uint32_t abLength;
    uint32_t abComputeLength;
    float nRec;
};

struct WelfordFinalizeConfig {
    constexpr WelfordFinalizeConfig(bool corrects) : isCorrection(corrects) {}

    bool isCorrection;
};

inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG = {false};

struct WelfordFinalizePara {
    uint32_t rnLength;
    uint32_t abLength;
    uint32_t headCount;
    uint32_t headCountLength;
    uint32_t tailCount;
    uint32_t tailCountLength;
    float abRec;
    float rRec;
    float rRecWithCorrection = 0;
};

} // namespace AscendC

namespace fractile::highlevel::networks {

// The operands of any norm. Those that a call does not have stay unset.
struct NormOperands {
    View output;
    View mean;
    View variance; // or the reciprocal of the standard deviation
    View input;
    View gamma;
    View beta;
    Scratch scratch;
    float epsilon;
    bool spoilsInput = false; // isReuseSource: the input has no defined value afterwards
};

struct WelfordOperands {
    View outputMean;
    View outputVariance;
    View inputMean;
    View inputVariance;
    Scratch scratch;
};

FRACTILE_VECTOR_WORK void RunLayerNorm(const NormOperands& operands, const LayerNormTiling& tiling);
FRACTILE_VECTOR_WORK void RunLayerNorm(const NormOperands& operands, const AscendC::LayerNormConfig& config,
                                       const AscendC::LayerNormPara& para, const LayerNormSeparateTiling& tiling);
FRACTILE_VECTOR_WORK void RunNormalize(const NormOperands& operands, const View& rstd,
                                       const AscendC::NormalizeConfig& config, const AscendC::NormalizePara& para);
FRACTILE_VECTOR_WORK void RunBatchNorm(const NormOperands& operands, const BatchNormTiling& tiling, bool isBasicBlock);
FRACTILE_VECTOR_WORK void RunGroupNorm(const NormOperands& operands, const GroupNormTiling& tiling);
FRACTILE_VECTOR_WORK void RunDeepNorm(const NormOperands& operands, const View& gx, float alpha,
                                      const DeepNormTiling& tiling, bool isBasicBlock);
FRACTILE_VECTOR_WORK void RunRmsNorm(const NormOperands& operands, const RmsNormTiling& tiling, bool isBasicBlock);
FRACTILE_VECTOR_WORK void RunLayerNormGrad(const NormOperands& operands, const View& resForGamma, const View& dy,
                                           const LayerNormGradTiling& tiling, AscendC::DataFormat format);
FRACTILE_VECTOR_WORK void RunLayerNormGradBeta(const View& pdGamma, const View& pdBeta, const View& resForGamma,
                                               const View& dy, Scratch scratch, const LayerNormGradBetaTiling& tiling,
                                               bool spoilsDy);
FRACTILE_VECTOR_WORK void RunWelfordUpdate(const WelfordOperands& operands, const View& input,
                                           const AscendC::WelfordUpdateParam& para, bool isInplace, bool spoilsInput);
FRACTILE_VECTOR_WORK void RunWelfordFinalize(const WelfordOperands& operands, const View* counts,
                                             const AscendC::WelfordFinalizePara& para, float varianceFactor);

inline namespace FRACTILE_ARCH_NAMESPACE {

template <class Input, class Weight>
inline constexpr bool kAreNormTypes = kIsAmong<Weight, Input, float> &&
                                      (classic::kIsBuiltOnRegisters<Input> ? kIsWideFloat<Input>
                                                                           : kIsHalfOrFloat<Input>);

template <bool kCorrects, class Para>
float VarianceFactorOf(const Para& para)
{
    static_assert(!kCorrects || classic::kIsBuiltOnRegisters<Para>,
                  "WelfordFinalize: on 2201 isCorrection must be false");
    return kCorrects ? para.rRecWithCorrection : para.rRec;
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::highlevel::networks

namespace AscendC {
inline namespace FRACTILE_ARCH_NAMESPACE {

#define FRACTILE_CALLS "normalization_calls.def"
#include <fractile/highlevel/with_and_without_scratch.def>

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC

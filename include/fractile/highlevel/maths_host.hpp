// The scratch sizes of the mathematical calls and the activations, for host code. They are the same for both chips.
#pragma once

#include <fractile/highlevel/host_types.hpp>
#include <fractile/highlevel/maths/configs.hpp>
#include <fractile/highlevel/maths/table.hpp>
#include <fractile/runtime/issue.hpp>
#include <fractile/runtime/platform.hpp>

namespace fractile::highlevel::maths {

// A shape or a size that no tensor has is an error at the user's line, and gives zeros and false.
FRACTILE_KEEP_CALL_SITE bool ReportScratchSizes(const char* call, Function function, const ge::Shape& shape,
                                                uint32_t typeSize, uint32_t& most, uint32_t& least);
FRACTILE_KEEP_CALL_SITE void ReportScratchFactor(const char* call, Function function, uint32_t typeSize,
                                                 uint32_t& copies, uint32_t& extraBytes);
FRACTILE_KEEP_CALL_SITE void ReportCumSumScratchSizes(const ge::Shape& shape, uint32_t typeSize, uint32_t& most,
                                                      uint32_t& least);

} // namespace fractile::highlevel::maths

namespace AscendC {

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
// The last arguments are the parameters that come first, each with its comma.
#define FRACTILE_SIZES(Call, Name, ...)                                                                                \
    inline void Call(__VA_ARGS__ const TensorShape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,               \
                     uint32_t& maxValue, uint32_t& minValue)                                                           \
    {                                                                                                                  \
        namespace maths = fractile::highlevel::maths;                                                                  \
        maths::ReportScratchSizes(#Call, maths::Function::Name, srcShape, typeSize, maxValue, minValue);               \
    }
#define FRACTILE_FACTOR(Call, Name, ...)                                                                               \
    inline void Call(__VA_ARGS__ uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuf)                    \
    {                                                                                                                  \
        namespace maths = fractile::highlevel::maths;                                                                  \
        maths::ReportScratchFactor(#Call, maths::Function::Name, typeSize, maxLiveNodeCount, extraBuf);                \
    }
#define FRACTILE_HOST_CALLS(Name, ...)                                                                                 \
    FRACTILE_SIZES(Get##Name##MaxMinTmpSize, Name, __VA_ARGS__)                                                        \
    FRACTILE_FACTOR(Get##Name##TmpBufferFactorSize, Name, __VA_ARGS__)

// The third column of calls.def.
#define FRACTILE_HOST_Own(Name)
#define FRACTILE_HOST_Shape(Name) FRACTILE_HOST_CALLS(Name, )
#define FRACTILE_HOST_Platform(Name) FRACTILE_HOST_CALLS(Name, const platform_ascendc::PlatformAscendC& /*platform*/, )
#define FRACTILE_MATHS(Name, Form, Host, ...) FRACTILE_HOST_##Host(Name)
#include <fractile/highlevel/maths/calls.def>

FRACTILE_HOST_CALLS(Sin, const SinConfig& /*config*/, )
FRACTILE_HOST_CALLS(Cos, const CosConfig& /*config*/, )
FRACTILE_SIZES(GetSinCosMaxMinTmpSize, Sin, const platform_ascendc::PlatformAscendC& /*platform*/, )
FRACTILE_FACTOR(GetSinCosTmpBufferFactorSize, Sin, const platform_ascendc::PlatformAscendC& /*platform*/, )
FRACTILE_SIZES(GetReGluMaxMinTmpSize, ReGlu, )
FRACTILE_SIZES(GetSiluTmpSize, Silu, )
FRACTILE_SIZES(GetSwishTmpSize, Swish, )
FRACTILE_FACTOR(GetExpTmpBufferFactorSize, Exp, )
FRACTILE_FACTOR(GetSwiGLUTmpBufferFactorSize, SwiGLU, )
FRACTILE_FACTOR(GetPowerTmpBufferFactorSize, Power, bool /*baseIsTensor*/, bool /*expIsTensor*/, bool /*typeIsInt*/, )

#undef FRACTILE_SIZES
#undef FRACTILE_FACTOR
#undef FRACTILE_HOST_CALLS
#undef FRACTILE_HOST_Own
#undef FRACTILE_HOST_Shape
#undef FRACTILE_HOST_Platform
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

inline bool GetExpMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,
                                uint32_t& maxValue, uint32_t& minValue)
{
    namespace maths = fractile::highlevel::maths;
    return maths::ReportScratchSizes("GetExpMaxMinTmpSize", maths::Function::Exp, srcShape, typeSize, maxValue,
                                     minValue);
}

// A scalar has the shape {1}.
inline void GetPowerMaxMinTmpSize(const TensorShape& srcShape1, const TensorShape& srcShape2, bool /*typeIsInt*/,
                                  uint32_t typeSize, bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue)
{
    namespace maths = fractile::highlevel::maths;
    const bool isBaseScalar = srcShape1.GetShapeSize() == 0 || srcShape1.GetShapeSize() == 1;
    maths::ReportScratchSizes("GetPowerMaxMinTmpSize", maths::Function::Power, isBaseScalar ? srcShape2 : srcShape1,
                              typeSize, maxValue, minValue);
}

inline void GetSwiGLUMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                   uint32_t& minValue, bool /*isReuseSource*/)
{
    namespace maths = fractile::highlevel::maths;
    maths::ReportScratchSizes("GetSwiGLUMaxMinTmpSize", maths::Function::SwiGLU, srcShape, typeSize, maxValue,
                              minValue);
}

inline void GetGeluMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue)
{
    namespace maths = fractile::highlevel::maths;
    maths::ReportScratchSizes("GetGeluMaxMinTmpSize", maths::Function::Gelu, srcShape, typeSize, maxValue, minValue);
}

inline uint32_t GetGeluMaxTmpSize(const TensorShape& srcShape, uint32_t typeSize)
{
    namespace maths = fractile::highlevel::maths;
    uint32_t most = 0;
    uint32_t least = 0;
    maths::ReportScratchSizes("GetGeluMaxTmpSize", maths::Function::Gelu, srcShape, typeSize, most, least);
    return most;
}

inline uint32_t GetGeluMinTmpSize(const TensorShape& srcShape, uint32_t typeSize)
{
    namespace maths = fractile::highlevel::maths;
    uint32_t most = 0;
    uint32_t least = 0;
    maths::ReportScratchSizes("GetGeluMinTmpSize", maths::Function::Gelu, srcShape, typeSize, most, least);
    return least;
}

inline void GetCumSumMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /*isLastAxis*/,
                                   bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue)
{
    fractile::highlevel::maths::ReportCumSumScratchSizes(srcShape, typeSize, maxValue, minValue);
}

inline void GetArangeMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) { maxValue = minValue = 0; }

inline void GetArithProgressionMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue)
{
    GetArangeMaxMinTmpSize(maxValue, minValue);
}

} // namespace AscendC

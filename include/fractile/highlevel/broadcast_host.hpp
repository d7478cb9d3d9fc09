// The scratch space of Broadcast.
#pragma once

#include <fractile/highlevel/host_types.hpp>
#include <fractile/runtime/platform.hpp>

namespace AscendC {

void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& ascendcPlatform, const TensorShape& srcShape,
                               const TensorShape& dstShape, uint32_t typeSize, bool isReuseSource, uint32_t& maxValue,
                               uint32_t& minValue);

} // namespace AscendC

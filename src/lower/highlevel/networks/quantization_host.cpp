// The scratch sizes of the quantisers.
#include <fractile/highlevel/quantization_host.hpp>

#include "lower/highlevel/networks/host_shapes.hpp"

namespace AscendC {

namespace highlevel = fractile::highlevel;
namespace networks = fractile::highlevel::networks;

void GetAscendQuantMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, uint32_t& maxValue,
                                 uint32_t& minValue)
{
    highlevel::ReportSizes(__func__, networks::QuantScratch(networks::ElementsOfTile(__func__, srcShape)), maxValue,
                           minValue);
}

void GetAscendQuantTmpBufferFactorSize(uint32_t& maxLiveNodeCount, uint32_t& extraBuf)
{
    maxLiveNodeCount = 1;
    extraBuf = 0;
}

void GetAscendDequantMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, uint32_t& maxValue,
                                   uint32_t& minValue)
{
    highlevel::ReportSizes(__func__, networks::DequantScratch(networks::ElementsOfTile(__func__, srcShape)), maxValue,
                           minValue);
}

void GetAscendDequantTmpBufferFactorSize(const TensorShape& /*srcShape*/, uint32_t& maxLiveNodeCount,
                                         uint32_t& extraBuf)
{
    maxLiveNodeCount = 1;
    extraBuf = 0;
}

uint32_t GetAscendAntiQuantMaxTmpSize(const TensorShape& /*srcShape*/, const TensorShape& scaleShape,
                                      bool /*isTranspose*/, TensorDataType /*inputDataType*/,
                                      TensorDataType outputDataType)
{
    return highlevel::ReportedSize(__func__, networks::AntiQuantScratch(networks::ElementsOfTile(__func__, scaleShape),
                                                                        outputDataType == ge::DT_FLOAT16)
                                                 .most);
}

uint32_t GetAscendAntiQuantMinTmpSize(const TensorShape& /*srcShape*/, const TensorShape& scaleShape,
                                      bool /*isTranspose*/, TensorDataType /*inputDataType*/,
                                      TensorDataType outputDataType)
{
    return highlevel::ReportedSize(__func__, networks::AntiQuantScratch(networks::ElementsOfTile(__func__, scaleShape),
                                                                        outputDataType == ge::DT_FLOAT16)
                                                 .least);
}

void GetAscendAntiQuantMaxMinTmpSize(const TensorShape& /*srcShape*/, const TensorShape& scaleShape,
                                     bool /*isTranspose*/, TensorDataType /*inputDataType*/,
                                     TensorDataType outputDataType, uint32_t& maxValue, uint32_t& minValue)
{
    highlevel::ReportSizes(
        __func__,
        networks::AntiQuantScratch(networks::ElementsOfTile(__func__, scaleShape), outputDataType == ge::DT_FLOAT16),
        maxValue, minValue);
}

void GetAscendAntiQuantTmpBufferFactorSize(const TensorShape& /*srcShape*/, const TensorShape& /*scaleShape*/,
                                           bool /*isTranspose*/, TensorDataType /*inputDataType*/,
                                           TensorDataType outputDataType, uint32_t& maxLiveNodeCount,
                                           uint32_t& extraBuf)
{
    maxLiveNodeCount = outputDataType == ge::DT_FLOAT16 ? 0 : sizeof(float);
    extraBuf = 0;
}

void GetQuantizeMaxMinTmpSize(const TensorShape& /*srcShape*/, uint32_t /*typeSize*/, uint32_t& maxValue,
                              uint32_t& minValue)
{
    maxValue = 0;
    minValue = 0;
}

void GetQuantizeTmpBufferFactorSize(uint32_t& maxLiveNodeCount, uint32_t& extraBuf)
{
    maxLiveNodeCount = 0;
    extraBuf = 0;
}

void GetDequantizeMaxMinTmpSize(const TensorShape& /*srcShape*/, uint32_t /*typeSize*/, uint32_t& maxValue,
                                uint32_t& minValue)
{
    maxValue = 0;
    minValue = 0;
}

void GetDequantizeTmpBufferFactorSize(const TensorShape& /*srcShape*/, uint32_t& maxLiveNodeCount, uint32_t& extraBuf)
{
    maxLiveNodeCount = 0;
    extraBuf = 0;
}

void GetAntiQuantizeMaxMinTmpSize(const TensorShape& /*srcShape*/, const TensorShape& /*scaleShape*/,
                                  bool /*isTranspose*/, TensorDataType /*inputDataType*/,
                                  TensorDataType /*outputDataType*/, uint32_t& maxValue, uint32_t& minValue)
{
    maxValue = 0;
    minValue = 0;
}

void GetAntiQuantizeTmpBufferFactorSize(const TensorShape& /*srcShape*/, const TensorShape& /*scaleShape*/,
                                        TensorDataType /*inputDataType*/, TensorDataType /*outputDataType*/,
                                        uint32_t& maxLiveNodeCount, uint32_t& extraBuf)
{
    maxLiveNodeCount = 0;
    extraBuf = 0;
}

} // namespace AscendC

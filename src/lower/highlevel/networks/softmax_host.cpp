// The tilings and scratch sizes of the softmax family.
#include <fractile/highlevel/softmax_host.hpp>

#include "lower/highlevel/networks/host_shapes.hpp"

namespace fractile::highlevel::networks {
namespace {

// Empty after a finding. All axes but the last are rows.
std::optional<RowScratch> SoftmaxScratchFor(const char* call, const AscendC::TensorShape& shape, uint32_t elementBytes)
{
    const int64_t columns = shape.GetDim(shape.GetDimNum() - 1);
    const bool isMatrix = (IsTileShape(shape) && columns != 0) ||
                          RejectShape(call, shape, "that of one tile, whose last axis is not empty");
    return isMatrix && RequireFloatSize(call, elementBytes)
               ? std::optional(SoftmaxScratch(shape.GetShapeSize() / columns, columns, elementBytes))
               : std::nullopt;
}

uint32_t LeastForSoftmax(const char* call, const AscendC::TensorShape& shape, uint32_t elementBytes)
{
    const auto scratch = SoftmaxScratchFor(call, shape, elementBytes);
    return scratch ? ReportedSize(call, scratch->Sizes().least) : 0;
}

uint32_t MostForSoftmax(const char* call, const AscendC::TensorShape& shape, uint32_t elementBytes)
{
    const auto scratch = SoftmaxScratchFor(call, shape, elementBytes);
    return scratch ? ReportedSize(call, scratch->Sizes().most) : 0;
}

template <class Tiling>
void TileSoftmax(const char* call, const AscendC::TensorShape& shape, uint32_t elementBytes, uint32_t totalBytes,
                 uint32_t space, Tiling& tiling, bool hasSingleTotals = false)
{
    const auto scratch = SoftmaxScratchFor(call, shape, elementBytes);
    if (scratch && RequireFloatSize(call, totalBytes) && IsEnoughScratch(call, space, scratch->Sizes())) {
        tiling = PlanSoftmax<Tiling>(scratch->rows, shape.GetDim(shape.GetDimNum() - 1), elementBytes,
                                     SoftmaxResultsInRow(totalBytes, hasSingleTotals), space);
    }
}

bool AreFlashV3Sizes(const char* call, uint32_t elementBytes, uint32_t totalBytes)
{
    return InRange(call, "dataTypeSize1", elementBytes, 2, 2) && InRange(call, "dataTypeSize2", totalBytes, 4, 4);
}

} // namespace
} // namespace fractile::highlevel::networks

namespace AscendC {

namespace highlevel = fractile::highlevel;
namespace networks = fractile::highlevel::networks;

uint32_t GetSoftMaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isReuseSource*/)
{
    return networks::LeastForSoftmax(__func__, srcShape, dataTypeSize);
}

uint32_t GetSoftMaxMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isReuseSource*/)
{
    return networks::MostForSoftmax(__func__, srcShape, dataTypeSize);
}

void SoftMaxTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                       SoftMaxTiling& tiling)
{
    networks::TileSoftmax(__func__, srcShape, dataTypeSize, dataTypeSize, localWorkSpaceSize, tiling);
}

bool IsBasicBlockInSoftMax(const SoftMaxTiling& tiling, uint32_t dataTypeSize)
{
    return networks::IsFloatSize(dataTypeSize) &&
           networks::IsBasicBlock(tiling.srcM, tiling.srcK, fractile::isa::kRepeatBytes / dataTypeSize);
}

uint32_t GetLogSoftMaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isReuseSource*/)
{
    return networks::LeastForSoftmax(__func__, srcShape, dataTypeSize);
}

uint32_t GetLogSoftMaxMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isReuseSource*/)
{
    return networks::MostForSoftmax(__func__, srcShape, dataTypeSize);
}

void LogSoftMaxTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                          LogSoftMaxTiling& tiling)
{
    networks::TileSoftmax(__func__, srcShape, dataTypeSize, dataTypeSize, localWorkSpaceSize, tiling);
}

uint32_t GetSoftMaxGradMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isFront*/,
                                  bool /*isReuseSource*/)
{
    return networks::LeastForSoftmax(__func__, srcShape, dataTypeSize);
}

uint32_t GetSoftMaxGradMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isFront*/,
                                  bool /*isReuseSource*/)
{
    return networks::MostForSoftmax(__func__, srcShape, dataTypeSize);
}

void SoftMaxGradTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                           SoftMaxTiling& tiling, bool /*isFront*/)
{
    networks::TileSoftmax(__func__, srcShape, dataTypeSize, dataTypeSize, localWorkSpaceSize, tiling);
}

uint32_t GetSoftMaxFlashMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isUpdate*/,
                                   bool /*isReuseSource*/)
{
    return networks::LeastForSoftmax(__func__, srcShape, dataTypeSize);
}

uint32_t GetSoftMaxFlashMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isUpdate*/,
                                   bool /*isReuseSource*/)
{
    return networks::MostForSoftmax(__func__, srcShape, dataTypeSize);
}

void SoftMaxFlashTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                            SoftMaxTiling& tiling, bool /*isUpdate*/)
{
    networks::TileSoftmax(__func__, srcShape, dataTypeSize, dataTypeSize, localWorkSpaceSize, tiling);
}

uint32_t GetSoftMaxFlashV2MinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t /*dataTypeSize2*/,
                                     bool /*isUpdate*/, bool /*isBasicBlock*/, bool /*isFlashOutputBrc*/)
{
    return networks::LeastForSoftmax(__func__, srcShape, dataTypeSize1);
}

uint32_t GetSoftMaxFlashV2MaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t /*dataTypeSize2*/,
                                     bool /*isUpdate*/, bool /*isBasicBlock*/, bool /*isFlashOutputBrc*/)
{
    return networks::MostForSoftmax(__func__, srcShape, dataTypeSize1);
}

void SoftMaxFlashV2TilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                              uint32_t localWorkSpaceSize, SoftMaxTiling& tiling, bool /*isUpdate*/,
                              bool /*isBasicBlock*/, bool isFlashOutputBrc)
{
    networks::TileSoftmax(__func__, srcShape, dataTypeSize1, dataTypeSize2, localWorkSpaceSize, tiling,
                          isFlashOutputBrc);
}

void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                                    uint32_t& maxValue, uint32_t& minValue, bool /*isUpdate*/, bool /*isBasicBlock*/)
{
    const auto scratch = networks::AreFlashV3Sizes(__func__, dataTypeSize1, dataTypeSize2)
                             ? networks::SoftmaxScratchFor(__func__, srcShape, dataTypeSize1)
                             : std::nullopt;
    highlevel::ReportSizes(__func__, scratch ? scratch->Sizes() : highlevel::ScratchSizes(), maxValue, minValue);
}

void SoftMaxFlashV3TilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                              uint32_t localWorkSpaceSize, SoftMaxTiling& tiling, bool /*isUpdate*/,
                              bool /*isBasicBlock*/)
{
    if (networks::AreFlashV3Sizes(__func__, dataTypeSize1, dataTypeSize2)) {
        networks::TileSoftmax(__func__, srcShape, dataTypeSize1, dataTypeSize2, localWorkSpaceSize, tiling);
    }
}

} // namespace AscendC

// The parameters of the classic Mmad and Fixpipe. Braces follow the constructors, not the fields.
#pragma once

#include <cstdint>
#include <type_traits>

#include <fractile/arch/quant_mode.hpp>
#include <fractile/isa/fields.hpp>

namespace AscendC {

// Not Te::MmadParams, whose cmatrixInitVal starts as false.
struct MmadParams {
    constexpr MmadParams() = default;
    constexpr MmadParams(fractile::Field16 rows, fractile::Field16 columns, fractile::Field16 depth, uint8_t flag,
                         bool fromBiasTable, bool fromZero)
        : m(rows), n(columns), k(depth), unitFlag(flag), cmatrixSource(fromBiasTable), cmatrixInitVal(fromZero)
    {
    }
    constexpr MmadParams(fractile::Field16 rows, fractile::Field16 columns, fractile::Field16 depth, bool accumulate,
                         int32_t offset, bool sparse, bool winogradA, bool winogradB)
        : m(rows), n(columns), k(depth), isBias(accumulate), fmOffset(offset), enSsparse(sparse),
          enWinogradA(winogradA), enWinogradB(winogradB)
    {
    }

    fractile::Field16 m = 0;
    fractile::Field16 n = 0;
    fractile::Field16 k = 0;
    bool isBias = false;  // overrides cmatrixInitVal
    int32_t fmOffset = 0; // this and the next three are for older chips, and have no effect
    bool enSsparse = false;
    bool enWinogradA = false;
    bool enWinogradB = false;
    uint8_t unitFlag = 0;
    bool kDirectionAlign = false; // in ZZ, the K of floats is padded to 16, not 8
    bool cmatrixSource = false;
    bool cmatrixInitVal = true;
    bool disableGemv = false; // 3510
};

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };
enum class ReluMode : uint8_t { NO_RELU, NORMAL_RELU, SCALAR_RELU, VECTOR_RELU };
enum class ClipReluMode : uint8_t { NOCLIP_RELU, CLIP_RELU };

struct FixpipeConfig {
    constexpr FixpipeConfig(CO2Layout layout = CO2Layout::ROW_MAJOR, bool toUb = false) : format(layout), isToUB(toUb)
    {
    }

    CO2Layout format;
    bool isToUB;
};
inline constexpr FixpipeConfig CFG_NZ = {CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR = {CO2Layout::ROW_MAJOR};
inline constexpr FixpipeConfig CFG_COLUMN_MAJOR = {CO2Layout::COLUMN_MAJOR};

// A line is 16 source elements. `srcStride` counts lines, as does `srcNdStride`, but 16 lines on 2201. `dstStride`
// counts elements, but 32 bytes into NZ.
struct FixpipeParamsV220 {
    constexpr FixpipeParamsV220() = default;
    constexpr FixpipeParamsV220(fractile::Field16 n, fractile::Field16 m, fractile::Field16 srcStrideIn,
                                int64_t dstStrideIn, bool relu)
        : nSize(n), mSize(m), srcStride(srcStrideIn), dstStride(static_cast<uint32_t>(dstStrideIn)), reluEn(relu)
    {
    }
    constexpr FixpipeParamsV220(fractile::Field16 n, fractile::Field16 m, fractile::Field16 srcStrideIn,
                                int64_t dstStrideIn, bool relu, QuantMode_t mode, uint64_t scalar,
                                fractile::Field16 matrices, fractile::Field16 srcMatrixStride,
                                fractile::Field16 dstMatrixStride, uint8_t flag, bool channelSplit = false)
        : nSize(n), mSize(m), srcStride(srcStrideIn), dstStride(static_cast<uint32_t>(dstStrideIn)), quantPre(mode),
          deqScalar(scalar), ndNum(matrices), srcNdStride(srcMatrixStride), dstNdStride(dstMatrixStride), reluEn(relu),
          unitFlag(flag), isChannelSplit(channelSplit)
    {
    }

    fractile::Field16 nSize = 0;
    fractile::Field16 mSize = 0;
    fractile::Field16 srcStride = 0;
    uint32_t dstStride = 0;
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
    fractile::Field16 ndNum = 1;
    fractile::Field16 srcNdStride = 0;
    fractile::Field16 dstNdStride = 0;
    bool reluEn = false;
    uint8_t unitFlag = 0;
    bool isChannelSplit = false;
};
using FixpipeParamsM300 = FixpipeParamsV220;
using FixpipeParamsM310 = FixpipeParamsV220;

// The strides are those of FixpipeParamsV220. What this lacks of it comes from the core's registers.
struct DataCopyCO12DstParams {
    constexpr DataCopyCO12DstParams() = default;
    constexpr DataCopyCO12DstParams(fractile::Field16 n, fractile::Field16 m, int64_t dstStrideIn,
                                    fractile::Field16 srcStrideIn, QuantMode_t mode, uint8_t relu, bool split,
                                    bool toNd)
        : nSize(n), mSize(m), dstStride(static_cast<uint32_t>(dstStrideIn)), srcStride(srcStrideIn), quantPre(mode),
          reluPre(relu), channelSplit(split), nz2ndEn(toNd)
    {
    }

    uint8_t sid = 0;
    fractile::Field16 nSize = 0;
    fractile::Field16 mSize = 0;
    uint32_t dstStride = 0;
    fractile::Field16 srcStride = 0;
    uint8_t unitFlag = 0;
    uint8_t clipReluPre = 0;
    uint8_t eltWiseOp = 0;
    QuantMode_t quantPre = NoQuant;
    uint8_t reluPre = 0;
    bool channelSplit = false;
    bool nz2ndEn = false;
};

// Source strides count lines, and destination strides elements.
struct Nz2NdParams {
    constexpr Nz2NdParams() = default;
    constexpr Nz2NdParams(fractile::Field16 matrices, fractile::Field16 srcMatrixStride, uint32_t dstMatrixStride)
        : ndNum(matrices), srcNdStride(srcMatrixStride), dstNdStride(dstMatrixStride)
    {
    }

    fractile::Field16 ndNum = 1;
    fractile::Field16 srcNdStride = 0;
    uint32_t dstNdStride = 0;
};

struct Nz2DnParams {
    constexpr Nz2DnParams() = default;
    constexpr Nz2DnParams(fractile::Field16 matrices, fractile::Field16 srcMatrixStride, uint32_t dstMatrixStride,
                          fractile::Field16 rowStride)
        : dnNum(matrices), srcNzMatrixStride(srcMatrixStride), dstDnMatrixStride(dstMatrixStride),
          srcNzC0Stride(rowStride)
    {
    }

    fractile::Field16 dnNum = 1;
    fractile::Field16 srcNzMatrixStride = 0;
    uint32_t dstDnMatrixStride = 0;
    fractile::Field16 srcNzC0Stride = 0;
};

template <CO2Layout format>
struct TransformParams {
    using PARAMS = std::conditional_t<format == CO2Layout::NZ, uint8_t,
                                      std::conditional_t<format == CO2Layout::ROW_MAJOR, Nz2NdParams, Nz2DnParams>>;
};

template <CO2Layout format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 {
    constexpr FixpipeParamsArch3510() = default;
    constexpr FixpipeParamsArch3510(fractile::Field16 n, fractile::Field16 m, fractile::Field16 srcStrideIn,
                                    int64_t dstStrideIn)
        : nSize(n), mSize(m), srcStride(srcStrideIn), dstStride(static_cast<uint32_t>(dstStrideIn))
    {
    }

    ReluMode preReluMode = ReluMode::NO_RELU;
    ClipReluMode preClipReluMode = ClipReluMode::NOCLIP_RELU;
    uint64_t reluScalar = 0;
    uint64_t vectorRelu = 0;
    fractile::Field16 nSize = 0;
    fractile::Field16 mSize = 0;
    fractile::Field16 srcStride = 0;
    uint32_t dstStride = 0; // elements, in every format
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
    bool reluEn = false;
    uint8_t unitFlag = 0;
    uint8_t dualDstCtl = 0; // 1 splits the rows between the two vector cores, and 2 the columns
    bool subBlockId = false;
    typename TransformParams<format>::PARAMS params = {};
    bool isChannelSplit = false;
};

template <CO2Layout format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsC310 : FixpipeParamsArch3510<format> {
    using FixpipeParamsArch3510<format>::FixpipeParamsArch3510;
};

} // namespace AscendC

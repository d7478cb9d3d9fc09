// The parameters of DataCopy and DataCopyPad. None is an aggregate: braces follow the constructor.
#pragma once

#include <cstdint>
#include <type_traits>

#include <fractile/arch/target.hpp>
#include <fractile/isa/fields.hpp>

enum class pad_t : uint8_t { PAD_NONE };

namespace fractile::classic {
inline namespace FRACTILE_ARCH_NAMESPACE {

// Later architectures widened some fields. Kernels initialise them in braces, so none may be narrower.
template <class Narrow, class Wide>
using Widened = std::conditional_t<kTarget.l0aFormat == LeftFormat::NZ, Wide, Narrow>;

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::classic

namespace AscendC {

// Lengths and gaps count 32 bytes, except into the bias table and the fixpipe buffer.
struct DataCopyParams {
    constexpr DataCopyParams() : DataCopyParams(1, 0, 0, 0) {}
    constexpr DataCopyParams(fractile::Field16 count, fractile::Field16 length, fractile::Field16 srcGapIn,
                             fractile::Field16 dstGapIn)
        : blockCount(count), blockLen(length), srcGap(srcGapIn), dstGap(dstGapIn)
    {
    }

    fractile::Field16 blockCount;
    fractile::Field16 blockLen;
    union {
        fractile::Field16 srcGap;
        fractile::Field16 srcStride;
    };
    union {
        fractile::Field16 dstGap;
        fractile::Field16 dstStride;
    };
};

enum class BlockMode : uint8_t {
    BLOCK_MODE_NORMAL,
    BLOCK_MODE_MATRIX,
    BLOCK_MODE_VECTOR,
    BLOCK_MODE_SMALL_CHANNEL,
    BLOCK_MODE_DEPTHWISE
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

// For the way from L0C to UB on 2002. Later chips accept it, and make the plain copy.
struct DataCopyEnhancedParams {
    constexpr DataCopyEnhancedParams() = default;
    constexpr DataCopyEnhancedParams(BlockMode unit, DeqScale scaling, uint64_t scale, uint8_t halves, bool relu,
                                     pad_t padding, uint64_t filler)
        : blockMode(unit), deqScale(scaling), deqValue(scale), sidStoreMode(halves), isRelu(relu), padMode(padding),
          padValue(filler)
    {
    }

    BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
    DeqScale deqScale = DeqScale::DEQ_NONE;
    uint64_t deqValue = 0;
    uint8_t sidStoreMode = 0;
    bool isRelu = false;
    pad_t padMode = pad_t::PAD_NONE;
    uint64_t padValue = 0;
    uint64_t deqTensorAddr = 0;
};

struct Dn2NzParams {
    constexpr Dn2NzParams() = default;
    constexpr Dn2NzParams(fractile::Field16 matrices, fractile::Field16 rows, uint32_t columns,
                          uint64_t srcMatrixStride, uint64_t srcPitch, fractile::Field16 c0Stride,
                          fractile::Field16 nStride, uint32_t dstMatrixStride)
        : dnNum(matrices), nValue(rows), dValue(columns), srcDnMatrixStride(srcMatrixStride), srcDValue(srcPitch),
          dstNzC0Stride(c0Stride), dstNzNStride(nStride), dstNzMatrixStride(dstMatrixStride)
    {
    }

    fractile::Field16 dnNum = 0;
    fractile::Field16 nValue = 0;
    uint32_t dValue = 0;
    uint64_t srcDnMatrixStride = 0;
    uint64_t srcDValue = 0;
    fractile::Field16 dstNzC0Stride = 0;
    fractile::Field16 dstNzNStride = 0;
    uint32_t dstNzMatrixStride = 0;
};

enum class PaddingMode : uint8_t { Normal, Compact };

// The pads count elements on each side of a block.
template <class Element>
struct DataCopyPadExtParams {
    constexpr DataCopyPadExtParams() : isPad(false), leftPadding(0), rightPadding(0), paddingValue() {}
    constexpr DataCopyPadExtParams(bool pad, fractile::Field8 left, fractile::Field8 right, Element value)
        : isPad(pad), leftPadding(left), rightPadding(right), paddingValue(value)
    {
    }

    bool isPad;
    fractile::Field8 leftPadding;
    fractile::Field8 rightPadding;
    Element paddingValue;
};

// Its value is the bits of one element.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
    using DataCopyPadExtParams::DataCopyPadExtParams;
};

inline namespace FRACTILE_ARCH_NAMESPACE {

// The two strides with NZ in their names count 32 bytes, and the rest elements.
struct Nd2NzParams {
    using Count = fractile::classic::Widened<fractile::Field16, uint32_t>;
    using Pitch = fractile::classic::Widened<fractile::Field16, uint64_t>;

    constexpr Nd2NzParams() = default;
    constexpr Nd2NzParams(fractile::Field16 matrices, fractile::Field16 rows, int64_t columns, Pitch srcMatrixStride,
                          Pitch srcPitch, fractile::Field16 c0Stride, fractile::Field16 nStride,
                          int64_t dstMatrixStride)
        : ndNum(matrices), nValue(rows), dValue(static_cast<Count>(columns)), srcNdMatrixStride(srcMatrixStride),
          srcDValue(srcPitch), dstNzC0Stride(c0Stride), dstNzNStride(nStride),
          dstNzMatrixStride(static_cast<Count>(dstMatrixStride))
    {
    }

    fractile::Field16 ndNum = 0;
    fractile::Field16 nValue = 0;
    Count dValue = 0;
    Pitch srcNdMatrixStride = 0;
    Pitch srcDValue = 0;
    fractile::Field16 dstNzC0Stride = 0;
    fractile::Field16 dstNzNStride = 0;
    Count dstNzMatrixStride = 0;
};

// `blockLen` counts bytes. The strides are gaps: bytes in GM, and 32 bytes in UB.
struct DataCopyExtParams {
    using Gap = int64_t; // 2201 has 32 bits and no sign

    constexpr DataCopyExtParams() = default;
    constexpr DataCopyExtParams(fractile::Field16 count, int64_t length, Gap srcGap, Gap dstGap, uint32_t reserved)
        : blockCount(count), blockLen(static_cast<uint32_t>(length)), srcStride(srcGap), dstStride(dstGap),
          rsv(reserved)
    {
    }

    fractile::Field16 blockCount = 1;
    uint32_t blockLen = 0;
    Gap srcStride = 0;
    Gap dstStride = 0;
    uint32_t rsv = 0;
};

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC

// Copies in blocks with gaps between them, as DataCopyParams and the C API's bursts describe them.
#pragma once

#include "lower/classic/operands.hpp"

namespace fractile::classic {

// The bytes that the length of a block, and the gap in the destination, count. The gap in the source counts 32.
inline int64_t CopyUnitOf(Space dst)
{
    const int64_t biasUnit = ChipHas(Quirk::WideTableUnits) ? 2 * kLineBytes : kLineBytes;
    return dst == Space::Bias ? biasUnit : dst == Space::FixBuffer ? 2 * biasUnit : kLineBytes;
}

// Whether the copy to the bias table can turn this type into float.
inline bool CanWidenBias(DataType type)
{
    return type == DataType::Half || (type == DataType::BFloat16 && ChipHas(Quirk::WidensBFloat16Bias));
}

inline bool BlocksFit(const char* call, const AscendC::DataCopyParams& blocks)
{
    return InRange(call, "blockCount", blocks.blockCount, 0, isa::kLargestCount) &&
           (blocks.blockCount == 0 || blocks.blockLen == 0 ||
            (FitsBits(call, "blockLen", blocks.blockLen) &&
             StepFits(call, "srcGap", blocks.srcGap, blocks.blockCount) &&
             StepFits(call, "dstGap", blocks.dstGap, blocks.blockCount)));
}

// From the start of each block to the next. The length measures the source, and `widening` times that is stored.
inline isa::Repeat StepsOfBlocks(const AscendC::DataCopyParams& blocks, int64_t unit = kLineBytes, int64_t widening = 1)
{
    const int64_t srcBytes = blocks.blockLen * unit;
    return {static_cast<uint64_t>(blocks.blockCount), srcBytes * widening + blocks.dstGap * unit,
            srcBytes + blocks.srcGap * int64_t{kLineBytes}};
}

} // namespace fractile::classic

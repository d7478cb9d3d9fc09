// Checks the arguments of host calls, and hands back their answers.
#include "lower/highlevel/shaping/host_arguments.hpp"

#include <algorithm>
#include <bit>

#include <fmt/ranges.h>

namespace fractile::highlevel::shaping {

std::optional<Dims> ExtentsOfShape(const char* call, const char* name, const AscendC::TensorShape& shape,
                                   size_t leastRank, size_t mostRank)
{
    const std::vector<int64_t> extents = shape.GetDims();
    const auto isExtent = [](int64_t extent) { return extent >= 0 && extent <= UINT32_MAX; };
    if (extents.size() >= leastRank && extents.size() <= mostRank && std::ranges::all_of(extents, isExtent) &&
        shape.GetShapeSize() >= 0) {
        return Dims(extents.begin(), extents.end());
    }
    Reject("{}: {} is [{}], but must have {} axes, each of a known extent that fits 32 bits", call, name,
           fmt::format("{}", fmt::join(extents, ", ")),
           leastRank == mostRank ? fmt::format("{}", leastRank) : fmt::format("{} to {}", leastRank, mostRank));
    return std::nullopt;
}

bool IsElementSize(const char* call, uint32_t bytes)
{
    return (std::has_single_bit(bytes) && bytes <= sizeof(uint64_t)) ||
           Reject("{}: the size of an element is {}, but must be 1, 2, 4 or 8 bytes", call, bytes);
}

uint32_t BytesOfElement(AscendC::TensorDataType type)
{
    switch (type) {
    case ge::DT_INT8:
    case ge::DT_UINT8: return 1;
    case ge::DT_INT16:
    case ge::DT_UINT16:
    case ge::DT_FLOAT16:
    case ge::DT_BF16: return 2;
    case ge::DT_INT32:
    case ge::DT_UINT32:
    case ge::DT_FLOAT: return 4;
    case ge::DT_INT64:
    case ge::DT_UINT64: return 8;
    default: return 0;
    }
}

void AnswerWith(const char* call, ScratchSizes sizes, uint32_t& most, uint32_t& least)
{
    most = ReportedSize(call, sizes.most);
    least = static_cast<uint32_t>(std::min<uint64_t>(sizes.least, most));
}

void RequireStack(const char* call, uint32_t stackBufferSize, ScratchSizes sizes)
{
    if (stackBufferSize < sizes.least) {
        Reject("{}: stackBufferSize is {}, but this shape needs at least {} bytes", call, stackBufferSize, sizes.least);
    }
}

ScratchSizes FixedScratch(int64_t bytes)
{
    const uint64_t blocks = RoundUp(static_cast<uint64_t>(bytes), kLineBytes);
    return {blocks, blocks};
}

} // namespace fractile::highlevel::shaping

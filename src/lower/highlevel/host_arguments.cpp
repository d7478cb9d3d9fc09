// Checks the arguments of host calls, and hands back their answers.
#include "lower/highlevel/host_arguments.hpp"

#include <algorithm>
#include <bit>

namespace fractile::highlevel {

std::optional<Dims> ExtentsOfShape(const char* call, const char* name, const AscendC::TensorShape& shape,
                                   size_t leastRank, size_t mostRank)
{
    const std::vector<int64_t> extents = shape.GetDims();
    const auto isExtent = [](int64_t extent) { return extent >= 0 && extent <= UINT32_MAX; };
    if (extents.size() >= leastRank && extents.size() <= mostRank && std::ranges::all_of(extents, isExtent) &&
        shape.GetShapeSize() >= 0) {
        return Dims(extents.begin(), extents.end());
    }
    Reject("{}: {} is {}, but must have {} axes, each of a known extent that fits 32 bits", call, name,
           ShapeText(extents),
           leastRank == mostRank ? fmt::format("{}", leastRank) : fmt::format("{} to {}", leastRank, mostRank));
    return std::nullopt;
}

bool IsElementSize(const char* call, uint32_t bytes, const char* name)
{
    return (std::has_single_bit(bytes) && bytes <= sizeof(uint64_t)) ||
           Reject("{}: {} is {}; it must be the bytes of one element, which are 1, 2, 4 or 8", call, name, bytes);
}

bool IsEnoughScratch(const char* call, uint32_t bytes, ScratchSizes sizes)
{
    return bytes >= sizes.least ||
           Reject("{} got {} bytes of scratch space; this shape needs at least {} bytes", call, bytes, sizes.least);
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

uint32_t BytesOfElement(const char* call, const char* name, AscendC::TensorDataType type)
{
    const uint32_t bytes = BytesOfElement(type);
    if (bytes == 0) {
        Reject("{}: {} is number {}, but must be an integer type, half, bfloat16_t or float", call, name,
               static_cast<int>(type));
    }
    return bytes;
}

uint32_t ReportedSize(const char* call, uint64_t bytes)
{
    if (bytes > UINT32_MAX) {
        Reject("{}: this shape would take {} bytes, which the result cannot hold; ask for one tile that fits in UB",
               call, bytes);
    }
    return static_cast<uint32_t>(std::min<uint64_t>(bytes, UINT32_MAX));
}

void ReportSizes(const char* call, ScratchSizes sizes, uint32_t& most, uint32_t& least)
{
    most = ReportedSize(call, sizes.most);
    least = static_cast<uint32_t>(std::min<uint64_t>(sizes.least, most));
}

} // namespace fractile::highlevel

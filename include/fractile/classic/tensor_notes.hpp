// What a kernel may note about a classic tensor: a shape and a tag. Only high-level calls read the shape.
#pragma once

#include <cstdint>

#include <fractile/classic/view.hpp>
#include <fractile/runtime/report.hpp>

namespace AscendC {

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

struct ShapeInfo {
    static constexpr uint8_t kMostAxes = 8;

    ShapeInfo() = default;
    ShapeInfo(uint8_t rank, const uint32_t* extents, DataFormat format = DataFormat::ND)
        : ShapeInfo(rank, extents, rank, extents, format)
    {
    }
    ShapeInfo(uint8_t rank, const uint32_t* extents, uint8_t originalRank, const uint32_t* original, DataFormat format)
        : dataFormat(format)
    {
        if (fractile::InRange("ShapeInfo", "the rank", rank > originalRank ? rank : originalRank, 0, kMostAxes)) {
            shapeDim = rank;
            originalShapeDim = originalRank;
            __builtin_memcpy(shape, extents, rank * sizeof *shape);
            __builtin_memcpy(originalShape, original, originalRank * sizeof *shape);
        }
    }

    uint8_t shapeDim = 0;
    uint8_t originalShapeDim = 0;
    uint32_t shape[kMostAxes] = {};
    uint32_t originalShape[kMostAxes] = {};
    DataFormat dataFormat = DataFormat::ND;
};

constexpr uint64_t GetShapeSize(const ShapeInfo& info)
{
    uint64_t elements = 1;
    for (uint8_t axis = 0; axis < info.shapeDim; ++axis) {
        elements *= info.shape[axis];
    }
    return elements;
}

using TTagType = int32_t;

} // namespace AscendC

namespace fractile::classic {

// A copy that lasts as long as the program. Tensors point to it, and so stay cheap to make and to pass.
const AscendC::ShapeInfo* Interned(const AscendC::ShapeInfo& shape);
FRACTILE_KEEP_CALL_SITE AscendC::ShapeInfo NotedShape(const AscendC::ShapeInfo* shape);

// A tag belongs to the buffer that the tensor lies in, so it passes through a queue.
FRACTILE_KEEP_CALL_SITE void NoteTag(const View& tensor, AscendC::TTagType tag);
FRACTILE_KEEP_CALL_SITE AscendC::TTagType NotedTag(const View& tensor);

} // namespace fractile::classic

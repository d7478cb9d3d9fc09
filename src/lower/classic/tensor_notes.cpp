// Keeps the shapes and the tags that kernels give to their tensors.
#include <fractile/classic/tensor_notes.hpp>

#include <array>
#include <mutex>
#include <set>
#include <tuple>

#include <fractile/classic/pipe.hpp>

#include "lower/classic/operands.hpp"

namespace fractile::classic {
namespace {

struct ByFields {
    static auto FieldsOf(const AscendC::ShapeInfo& info)
    {
        return std::tuple(info.shapeDim, info.originalShapeDim, info.dataFormat, std::to_array(info.shape),
                          std::to_array(info.originalShape));
    }
    bool operator()(const AscendC::ShapeInfo& a, const AscendC::ShapeInfo& b) const
    {
        return FieldsOf(a) < FieldsOf(b);
    }
};

bool HasBuffer(const char* call, const View& tensor)
{
    return IsBound(call, "the tensor", tensor) &&
           ((tensor.buffer != kNoBuffer && CurrentCore().pipe != nullptr) ||
            Reject("{}: a tag is kept by the TPipe, so the tensor must come from a queue or a TBuf", call));
}

} // namespace

const AscendC::ShapeInfo* Interned(const AscendC::ShapeInfo& shape)
{
    static std::mutex mutex;
    static std::set<AscendC::ShapeInfo, ByFields> shapes;
    const std::lock_guard lock(mutex);
    return &*shapes.insert(shape).first;
}

AscendC::ShapeInfo NotedShape(const AscendC::ShapeInfo* shape)
{
    if (shape == nullptr) {
        Reject("GetShapeInfo: this tensor has no shape, so a device returns arbitrary values; call SetShapeInfo on it, "
               "again after DeQue or ReinterpretCast");
        return {};
    }
    return *shape;
}

void NoteTag(const View& tensor, AscendC::TTagType tag)
{
    if (HasBuffer("SetUserTag", tensor)) {
        CurrentCore().pipe->buffers_[tensor.buffer].tag = tag;
        CurrentCore().pipe->buffers_[tensor.buffer].hasTag = true;
    }
}

AscendC::TTagType NotedTag(const View& tensor)
{
    if (!HasBuffer("GetUserTag", tensor)) {
        return 0;
    }
    const auto& buffer = CurrentCore().pipe->buffers_[tensor.buffer];
    if (!buffer.hasTag) {
        Reject("GetUserTag: this buffer has no tag, so a device returns an arbitrary value; call SetUserTag first");
    }
    return buffer.tag;
}

} // namespace fractile::classic

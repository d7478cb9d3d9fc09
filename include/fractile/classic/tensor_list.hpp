// A list of tensors in GM, as a kernel with a variable number of inputs receives it.
#pragma once

#include <cstdint>

#include <fractile/classic/tensors.hpp>
#include <fractile/runtime/report.hpp>

namespace fractile::classic {

// In 64-bit words: the byte offset of the pointers; for each tensor its rank and index, in 32 bits each, and its shape;
// and then the pointers.
class TensorList {
public:
    struct Entry {
        uint64_t rank = 0;
        uint64_t index = 0;
        void* data = nullptr;
    };

    // `bytes` and `count` are checked unless they are UINT32_MAX.
    FRACTILE_KEEP_CALL_SITE void Open(const void* list, uint32_t bytes, uint32_t count);
    FRACTILE_KEEP_CALL_SITE void* DataOf(uint32_t index) const;
    FRACTILE_KEEP_CALL_SITE Entry Describe(uint32_t index, uint64_t* shape) const;
    uint32_t Count() const { return count_; }

private:
    uint64_t WordAt(uint64_t index) const;

    const uint64_t* words_ = nullptr;
    uint64_t wordsPerEntry_ = 0;
    uint32_t count_ = 0;
};

} // namespace fractile::classic

namespace AscendC {

template <class Element>
class TensorDesc {
public:
    // Where GetDesc puts the shape.
    void SetShapeAddr(uint64_t* shape) { shape_ = shape; }

    uint64_t GetDim() const { return entry_.rank; }
    uint64_t GetIndex() const { return entry_.index; }
    Element* GetDataPtr() const { return static_cast<Element*>(entry_.data); }

    uint64_t GetShape(uint32_t axis) const
    {
        const auto last = static_cast<int64_t>(entry_.rank) - 1;
        return fractile::InRange("TensorDesc::GetShape", "offset", axis, 0, last) ? shape_[axis] : 0;
    }

    GlobalTensor<Element> GetDataObj() const
    {
        uint64_t elements = 1;
        for (uint32_t axis = 0; axis < entry_.rank; ++axis) {
            elements *= shape_[axis];
        }
        GlobalTensor<Element> tensor;
        tensor.SetGlobalBuffer(GetDataPtr(), elements);
        return tensor;
    }

private:
    friend class ListTensorDesc;

    fractile::classic::TensorList::Entry entry_;
    uint64_t* shape_ = nullptr;
};

class ListTensorDesc {
public:
    ListTensorDesc() = default;
    ListTensorDesc(void* list, uint32_t bytes = UINT32_MAX, uint32_t count = UINT32_MAX) { Init(list, bytes, count); }

    void Init(void* list, uint32_t bytes = UINT32_MAX, uint32_t count = UINT32_MAX) { list_.Open(list, bytes, count); }
    uint32_t GetSize() const { return list_.Count(); }

    template <class Element>
    Element* GetDataPtr(uint32_t index) const
    {
        return static_cast<Element*>(list_.DataOf(index));
    }

    template <class Element>
    void GetDesc(TensorDesc<Element>& description, uint32_t index) const
    {
        description.entry_ = list_.Describe(index, description.shape_);
    }

private:
    fractile::classic::TensorList list_;
};

} // namespace AscendC

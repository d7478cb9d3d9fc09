// Reads a list of tensors in GM, as scalar code does.
#include <fractile/classic/tensor_list.hpp>

#include <algorithm>
#include <cstring>

#include "lower/classic/operands.hpp"

namespace fractile::classic {

uint64_t TensorList::WordAt(uint64_t index) const
{
    uint64_t word = 0;
    std::memcpy(&word, ScalarAccess("ListTensorDesc", Space::GM, words_ + index, sizeof word, ScalarUse::Read),
                sizeof word);
    return word;
}

// Every entry has room for the shape of the first, and a scalar for one word.
void TensorList::Open(const void* list, uint32_t bytes, uint32_t count)
{
    const char* call = "ListTensorDesc";
    words_ = static_cast<const uint64_t*>(list);
    wordsPerEntry_ = 1 + std::max<uint64_t>(static_cast<uint32_t>(WordAt(1)), 1);
    count_ = 0;
    const uint64_t entryBytes = WordAt(0) - sizeof(uint64_t);
    if (entryBytes > UINT32_MAX || entryBytes % (wordsPerEntry_ * sizeof(uint64_t)) != 0) {
        Reject("{}: the list's first word is {}, but must be 8 more than a multiple of its entries' {} bytes", call,
               WordAt(0), wordsPerEntry_ * sizeof(uint64_t));
        return;
    }
    count_ = static_cast<uint32_t>(entryBytes / sizeof(uint64_t) / wordsPerEntry_);
    if (count != UINT32_MAX) {
        InRange(call, "shapeSize", count, count_, count_);
    }
    InRange(call, "length", bytes, static_cast<int64_t>(WordAt(0) + count_ * sizeof(uint64_t)), UINT32_MAX);
}

void* TensorList::DataOf(uint32_t index) const
{
    return InRange("ListTensorDesc", "index", index, 0, int64_t{count_} - 1)
               ? PointerTo({Space::GM, WordAt(1 + count_ * wordsPerEntry_ + index)})
               : nullptr;
}

TensorList::Entry TensorList::Describe(uint32_t index, uint64_t* shape) const
{
    void* data = DataOf(index);
    if (index >= count_ ||
        (shape == nullptr && !Reject("GetDesc: the TensorDesc has no room for a shape; call SetShapeAddr first"))) {
        return {};
    }
    const uint64_t first = 1 + index * wordsPerEntry_;
    const Entry entry{std::min<uint64_t>(static_cast<uint32_t>(WordAt(first)), wordsPerEntry_ - 1), WordAt(first) >> 32,
                      data};
    for (uint64_t axis = 0; axis < entry.rank; ++axis) {
        shape[axis] = WordAt(first + 1 + axis);
    }
    return entry;
}

} // namespace fractile::classic

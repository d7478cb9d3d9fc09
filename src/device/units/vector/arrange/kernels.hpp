// The loops that combine or reorder lanes. They work on plain pointers, so tensors and registers share them.
#pragma once

#include <array>
#include <cstdint>

#include <fractile/isa/arrangement.hpp>
#include <fractile/runtime/options.hpp>

namespace fractile::units {

// 256 bytes at a time, in eight blocks that may lie anywhere.
struct Rows {
    std::array<const uint8_t*, 8> blocks; // of the first row; each is read whole
    int64_t step = 0;
    uint64_t count = 1;
    std::array<uint64_t, 2> lanes = {UINT64_MAX, UINT64_MAX}; // a bit for each lane that takes part

    static Rows Dense(const uint8_t* first, uint64_t count = 1)
    {
        return {{first, first + 32, first + 64, first + 96, first + 128, first + 160, first + 192, first + 224},
                256,
                count};
    }
};

struct Reduction {
    isa::Fold fold;
    DataType type; // half, float, or an integer of 16 to 64 bits
    isa::Group group;
    bool saturates = false; // for half: infinities become the largest values, and NaN becomes 0

    // 16-bit integers are summed in 32 bits. Every other result has the type of its sources.
    constexpr DataType ResultType() const
    {
        return fold != isa::Fold::Sum     ? type
               : type == DataType::Int16  ? DataType::Int32
               : type == DataType::UInt16 ? DataType::UInt32
                                          : type;
    }
    constexpr uint32_t LanesInRow() const { return 2048 / BitsOf(type); }
    constexpr uint32_t ResultsInRow() const
    {
        return group == isa::Group::Repeat ? 1 : group == isa::Group::Block ? 8 : LanesInRow() / 2;
    }
};

// One result for each group of each row, densely. Sums add neighbours, then neighbouring sums, and round at every step.
// In a maximum or a minimum NaN wins, and -0 is less than +0. A lane that takes no part counts as +0, or as the least
// or the greatest value, which for a float is an infinity. With Max or Min by Repeat, `indices` receives the first lane
// of each row that holds its result, or 0 if none takes part; it may be null.
void Reduce(InstructionSet set, const Reduction& reduction, uint8_t* dst, uint32_t* indices, const Rows& src);

// The least and the greatest of some offsets, and every bit that is set in one.
struct OffsetSurvey {
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    uint32_t bits = 0;
};

// No destination may overlap a source. `bytes` is the width of an element: 1, 2, 4 or 8.
struct ArrayKernels {
    // dst = even[0], odd[0], even[1], odd[1] and so on, for `pairs` pairs; and its inverse.
    void (*interleave)(uint8_t* dst, const uint8_t* even, const uint8_t* odd, uint64_t pairs, uint32_t bytes);
    void (*deinterleave)(uint8_t* even, uint8_t* odd, const uint8_t* src, uint64_t pairs, uint32_t bytes);

    // Keeps the elements whose bit is set, and returns how many. It may spoil 8 elements of `dst` past the kept ones.
    uint64_t (*compact)(uint8_t* dst, const uint8_t* src, const uint8_t* bits, uint64_t count, uint32_t bytes);

    // Fills block i of `dst`, `step` bytes after the one before, with element i of `src`.
    void (*broadcast)(uint8_t* dst, int64_t step, const uint8_t* src, uint64_t count, uint32_t bytes);

    // dst[i] = the element that starts offsets[i] bytes after `src`. It may read 3 bytes past an element.
    void (*gather)(uint8_t* dst, const uint8_t* src, const uint32_t* offsets, uint64_t count, uint32_t bytes);
    OffsetSurvey (*survey)(const uint32_t* offsets, uint64_t count);

    // Element c of src[r] becomes element r of dst[c], for the 16 / bytes elements in 16 bytes of each of 32 / bytes
    // sources. Elements have at most 4 bytes.
    void (*transpose)(uint8_t* const* dst, const uint8_t* const* src, uint32_t bytes);

    // The same for the first `length` bytes, a multiple of 16, of sources and destinations that lie at even steps.
    void (*transposeRows)(uint8_t* dst, int64_t dstStep, const uint8_t* src, int64_t srcStep, int64_t length,
                          uint32_t bits);

    // places[i] = where keys[i] stands among 32 keys in descending order. Equal keys keep their order.
    void (*rank)(int32_t* places, const int32_t* keys);

    // The short path of Reduce, for the rows of every softmax: floats by Block or Repeat. It may be null.
    void (*reduceFloats)(isa::Fold fold, isa::Group group, uint8_t* dst, const Rows& src);
};

const ArrayKernels& ArrayKernelsFor(InstructionSet set);

// Those of InstructionSet::Reference, to which the others leave what does not fill a vector.
const ArrayKernels& PlainArrayKernels();

} // namespace fractile::units

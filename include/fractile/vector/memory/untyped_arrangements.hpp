// The calls on UB that work across lanes, without their C++ types: what the classic calls and the C API hand to the
// library. `call` names the user's call in findings, and must be a string literal. On a cube core they do nothing.
#pragma once

#include <fractile/classic/view.hpp>
#include <fractile/isa/arrangement.hpp>
#include <fractile/vector/memory/extent.hpp>

namespace fractile::classic {

// The driver finds this name in their symbols, and so knows that a kernel which calls one needs vector cores.
inline namespace across_lanes {

struct GroupFold {
    isa::Fold fold;
    isa::Group group;
    isa::Outcome outcome = isa::Outcome::Value; // only Max and Min over a Repeat use it
};

// `dstRepeatStride` counts the results of one repeat.
FRACTILE_KEEP_CALL_SITE void ReduceGroups(const char* call, GroupFold what, const View& dst, const View& src,
                                          const Extent& extent, int64_t dstRepeatStride = 1, Strides srcStrides = {});

// One result, with its index after it if `withIndex`.
FRACTILE_KEEP_CALL_SITE void ReduceAll(const char* call, isa::Fold fold, bool withIndex, const View& dst,
                                       const View& src, const View& scratch, const Extent& extent,
                                       int64_t srcRepeatStride = 8);

// Each repeat fills eight blocks, from one element each.
FRACTILE_KEEP_CALL_SITE void BroadcastToBlocks(const char* call, const View& dst, const View& src, int64_t repeats,
                                               Strides dstStrides);

// `first` is the bits of one element.
FRACTILE_KEEP_CALL_SITE void FillWithRamp(const char* call, const View& dst, uint64_t first, const Extent& extent,
                                          Strides dstStrides = {});

// `offsets` and `base` count bytes.
FRACTILE_KEEP_CALL_SITE void GatherElements(const char* call, const View& dst, const View& src, const View& offsets,
                                            int64_t base, const Extent& extent, int64_t dstRepeatStride = 8);
FRACTILE_KEEP_CALL_SITE void ScatterElements(const char* call, const View& dst, const View& src, const View& offsets,
                                             int64_t base, const Extent& extent, int64_t srcRepeatStride = 8);
FRACTILE_KEEP_CALL_SITE void GatherBlocks(const char* call, const View& dst, const View& src, const View& offsets,
                                          int64_t repeats, Strides dstStrides);

struct Interpolation {
    MaskArgument mask;
    int64_t terms; // repeats that are summed into one
    bool weightForEachBlock;
    int64_t dstBlockStride;
    int64_t dstRowStep; // in elements
    int64_t rows;
};

FRACTILE_KEEP_CALL_SITE void Interpolate(const char* call, const View& dst, const View& src, const View& offsets,
                                         const View& weights, const View& scratch, const Interpolation& how);

// Which elements a compaction keeps. It ignores the core's mask.
struct Sieve {
    const View* bits; // one for each element; or null, for `pattern`
    int64_t pattern;  // 1 to 7
    bool isCounted;   // a repeat has `count` elements, and not 256 bytes
    int64_t count;
    int64_t repeats;
    Strides srcStrides = {};
    int64_t bitsRepeatStride = 0;
};

// The number of elements kept goes to the register Kept.
FRACTILE_KEEP_CALL_SITE void Compact(const char* call, const View& dst, const View& src, const Sieve& sieve);

// GatherMask, which also returns that number and leaves the normal mask mode.
FRACTILE_KEEP_CALL_SITE uint64_t CompactAndCount(const char* call, const View& dst, const View& src,
                                                 const Sieve& sieve);

// 16 by 16 elements of 16 bits.
FRACTILE_KEEP_CALL_SITE void TransposeSquare(const char* call, const View& dst, const View& src);

struct BlockLists {
    uint32_t elementBytes;
    int64_t repeats;
    int64_t dstRepeatStride;
    int64_t srcRepeatStride;
    bool dstHighHalf = false; // of a block, for elements of one byte
    bool srcHighHalf = false;
};

// Each list has 16 places in UB: as offsets or pointers cast to integers, as tensors, or as integers in a tensor.
FRACTILE_KEEP_CALL_SITE void TransposeBlocks(const char* call, const uint64_t* dst, const uint64_t* src,
                                             const BlockLists& lists);
FRACTILE_KEEP_CALL_SITE void TransposeTensorBlocks(const char* call, const View* dst, const View* src,
                                                   const BlockLists& lists);
FRACTILE_KEEP_CALL_SITE void TransposeListedBlocks(const char* call, const View& dst, const View& src,
                                                   const BlockLists& lists);

struct Images {
    enum class Change : uint8_t { None, Square, ToChannelsLast, ToChannelsFirst, Unsupported };

    Change change;
    int64_t count, channels, height, width;
    uint32_t elementBytes;
};

FRACTILE_KEEP_CALL_SITE void TransposeImages(const char* call, const View& dst, const View& src, const View& scratch,
                                             const Images& images);

// `count` is the length of each operand, and of the one source if `second` is null.
FRACTILE_KEEP_CALL_SITE void InterleaveTensors(const char* call, const View& dst0, const View& dst1, const View& first,
                                               const View& second, int64_t count);
FRACTILE_KEEP_CALL_SITE void DeinterleaveTensors(const char* call, const View& dst0, const View& dst1,
                                                 const View& first, const View* second, int64_t count);

FRACTILE_KEEP_CALL_SITE void SortRecords(const char* call, const View& dst, const View& scores, const View& indices,
                                         int64_t repeats);

struct SortedLists {
    View lists[isa::kMergedLists];
    int64_t lengths[isa::kMergedLists]; // in records
    int64_t validBits;
    bool stopsWhenOneEnds; // then the register Merged tells how far it came
    int64_t repeats;
};

FRACTILE_KEEP_CALL_SITE void MergeRecords(const char* call, const View& dst, const SortedLists& sorted);

// Sorts each 32 records as SortRecords does, and then merges them all, in passes between dst and `scratch`.
FRACTILE_KEEP_CALL_SITE void SortAllRecords(const char* call, const View& dst, const View& scores, const View& indices,
                                            const View& scratch, int64_t repeats);

// Each repeat splits 32 records into their scores and their indices.
FRACTILE_KEEP_CALL_SITE void SplitRecords(const char* call, const View& scores, const View& indices,
                                          const View& records, int64_t repeats);

// Who makes scalar code wait for the vector unit: the vendor's compiler for a classic call, or else the kernel.
enum class Ordering : uint8_t { ByCompiler, ByKernel };

// `type` is that of the elements behind a Sum or a Peak. 0 after a finding, and on a cube core.
FRACTILE_KEEP_CALL_SITE uint64_t ReadResult(const char* call, isa::ResultRegister::Kind kind, Ordering ordering,
                                            DataType type = DataType::Other);

} // namespace across_lanes
} // namespace fractile::classic

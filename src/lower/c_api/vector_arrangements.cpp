// Lowers the C API's calls across the lanes of UB, through the classic lowerings.
#include <fractile/c_api/vector_arrangements.hpp>

#include <fractile/vector/memory/untyped_arrangements.hpp>

#include "lower/c_api/walks.hpp"

namespace fractile::c_api {
namespace {

// The 16 addresses in this register and the next.
bool ListIn(const char* call, const char* name, ub_addr8_t first, uint64_t* list)
{
    if (!InRange(call, name, first, VA0, VA6)) {
        return false;
    }
    for (const int which : {first + 0, first + 1}) {
        const auto& addresses = device::CurrentSettings().blockAddresses[which];
        if (!addresses) {
            return Reject("{}: {} takes VA{} and VA{}, but VA{} holds no addresses; call asc_set_va_reg first", call,
                          name, first + 0, first + 1, which);
        }
        list = std::ranges::copy(*addresses, list).out;
    }
    return true;
}

} // namespace

void SetBlockAddresses(const char* call, ub_addr8_t which, const void* const* blocks)
{
    if (InRange(call, "addr", which, VA0, VA7)) {
        for (uint64_t& address : device::CurrentSettings().blockAddresses[which].emplace()) {
            address = reinterpret_cast<uintptr_t>(*blocks++);
        }
    }
}

namespace on_vector {

void Reduce(const char* call, isa::Fold fold, isa::Group group, isa::Outcome outcome, Pointer dst, Pointer src,
            const Walk& walk)
{
    if (AcceptsOneSource(call, walk)) {
        classic::ReduceGroups(call, {fold, group, outcome}, InUb(dst), InUb(src), ExtentOf(walk),
                              walk.isCounted ? 1 : walk.dst.repeat, walk.a);
    }
}

void FillBlocks(const char* call, Pointer dst, Pointer src, const Walk& walk)
{
    if (AcceptsOneSource(call, walk) && InRange(call, "dst_block_stride", walk.dst.block, 1, UINT16_MAX)) {
        classic::BroadcastToBlocks(call, InUb(dst), InUb(src), walk.count, walk.dst);
    }
}

void Gather(const char* call, Pointer dst, Pointer src, Pointer offsets, const Walk& walk)
{
    if (AcceptsOneSource(call, walk)) {
        classic::GatherElements(call, InUb(dst), InUb(src), InUb(offsets), 0, ExtentOf(walk), walk.dst.repeat);
    }
}

void GatherBlocks(const char* call, Pointer dst, Pointer src, Pointer offsets, const Walk& walk)
{
    if (AcceptsOneSource(call, walk) && InRange(call, "dst_block_stride", walk.dst.block, 0, UINT8_MAX)) {
        classic::GatherBlocks(call, InUb(dst), InUb(src), InUb(offsets), walk.count, walk.dst);
    }
}

void Compact(const char* call, Pointer dst, Pointer src, Pointer bits, int64_t pattern, const Walk& walk)
{
    if (Performs(call, CoreKind::Vector) &&
        Fit(call, {{walk.isCounted ? "count" : "repeat", walk.count, walk.isCounted ? UINT32_MAX : UINT16_MAX},
                   {"src0_block_stride", walk.a.block, UINT8_MAX},
                   {"pattern_mode", pattern, 7},
                   {"src0_repeat_stride", walk.a.repeat, UINT16_MAX},
                   {"src1_repeat_stride", walk.b.repeat, UINT8_MAX}}) &&
        walk.count != 0) {
        const classic::View sieve = InUb(bits);
        classic::Compact(call, InUb(dst), InUb(src),
                         {pattern == 0 ? &sieve : nullptr, pattern, walk.isCounted, walk.isCounted ? walk.count : 0,
                          walk.isCounted ? 1 : walk.count, walk.a, walk.b.repeat});
    }
}

// What is kept has no gaps, and the bits of a repeat lie in one block, so three of the strides step over nothing.
void Squeeze(const char* call, Pointer dst, Pointer src, Pointer bits, const Walk& walk)
{
    if (AcceptsTwoSources(call, walk)) {
        Compact(call, dst, src, bits, 0, walk);
    }
}

void TransposeSquare(const char* call, Pointer dst, Pointer src)
{
    classic::TransposeSquare(call, InUb(dst), InUb(src));
}

void TransposeLists(const char* call, const ListsToTranspose& lists)
{
    uint64_t dst[isa::kTransposedBlocks];
    uint64_t src[isa::kTransposedBlocks];
    if (Performs(call, CoreKind::Vector) && ListIn(call, "dst", lists.dst, dst) &&
        ListIn(call, "src", lists.src, src) &&
        Fit(call, {{"repeat", lists.repeat, UINT8_MAX},
                   {"dst_stride", lists.dstStride, UINT16_MAX},
                   {"src_stride", lists.srcStride, UINT16_MAX}})) {
        classic::TransposeBlocks(
            call, dst, src,
            {lists.elementBytes, lists.repeat, lists.dstStride, lists.srcStride, lists.dstHighHalf, lists.srcHighHalf});
    }
}

void Sort(const char* call, Pointer dst, Pointer scores, Pointer indices, int64_t repeat)
{
    if (Performs(call, CoreKind::Vector) && InRange(call, "repeat", repeat, 0, UINT8_MAX)) {
        classic::SortRecords(call, InUb(dst), InUb(scores), InUb(indices), repeat);
    }
}

void Merge(const char* call, Pointer dst, const ListsToMerge& lists)
{
    constexpr const char* names[] = {"element_length_0", "element_length_1", "element_length_2", "element_length_3"};
    if (!Performs(call, CoreKind::Vector) || !InRange(call, "repeat", lists.repeat, 0, UINT8_MAX)) {
        return;
    }
    classic::SortedLists sorted{{}, {}, lists.validBits, lists.stopsWhenOneEnds, lists.repeat};
    for (uint32_t list = 0; list < isa::kMergedLists; ++list) {
        if (!InRange(call, names[list], lists.lengths[list], 0, isa::kLargestCount)) {
            return;
        }
        sorted.lists[list] = InUb(lists.lists[list]);
        sorted.lengths[list] = lists.lengths[list];
    }
    classic::MergeRecords(call, InUb(dst), sorted);
}

uint64_t ReadResult(const char* call, isa::ResultRegister::Kind kind, DataType type)
{
    return classic::ReadResult(call, kind, classic::Ordering::ByKernel, type);
}

} // namespace on_vector
} // namespace fractile::c_api

// Lowers Sort32 and MrgSort.
#include "device/units/vector/arrange/sorting.hpp"

#include "lower/vector/memory/results.hpp"

namespace fractile::classic {
namespace {

// The hardware repeats a merge only of four lists of one length that follow one another.
bool MayRepeat(const char* call, const SortedLists& sorted)
{
    bool isRegular = sorted.validBits == 15 && !sorted.stopsWhenOneEnds;
    for (size_t list = 1; list < isa::kMergedLists; ++list) {
        isRegular = isRegular && sorted.lengths[list] == sorted.lengths[0] &&
                    sorted.lists[list].address.offset ==
                        sorted.lists[0].address.offset + list * sorted.lengths[0] * isa::kRecordBytes;
    }
    return isRegular ||
           Reject("{}: {} is {}, but more than 1 needs {} = false, and four lists of one length, each starting where "
                  "the one before ends",
                  call, Spelt(call, "repeatTimes", "repeat"), sorted.repeats,
                  Spelt(call, "validBit = 15, ifExhaustedSuspension", "valid_bit = 15, if_exhausted_suspension"));
}

} // namespace

void across_lanes::SortRecords(const char* call, const View& dst, const View& scores, const View& indices,
                               int64_t repeats)
{
    if (Performs(call, CoreKind::Vector) && IsInUb(call, "dst", dst) && IsInUb(call, "src0", scores) &&
        IsInUb(call, "src1", indices) && IsCount(call, "repeatTime", repeats, isa::kMostRepeats)) {
        IssueShape(call, units::Sorting{dst.address.offset, scores.address.offset, indices.address.offset,
                                        static_cast<uint64_t>(repeats), scores.type});
    }
}

void across_lanes::MergeRecords(const char* call, const View& dst, const SortedLists& sorted)
{
    constexpr const char* kLists[] = {"src1", "src2", "src3", "src4"};
    constexpr const char* kLengths[] = {"elementLengths[0]", "elementLengths[1]", "elementLengths[2]",
                                        "elementLengths[3]"};
    if (!Performs(call, CoreKind::Vector) || !IsInUb(call, "dst", dst) ||
        !IsCount(call, "repeatTimes", sorted.repeats, isa::kMostRepeats)) {
        return;
    }
    if (sorted.validBits != 3 && sorted.validBits != 7 && sorted.validBits != 15) {
        Reject("{}: {} is {}, but must be 3, 7 or 15, for the first two, three or four lists", call,
               Spelt(call, "validBit", "valid_bit"), sorted.validBits);
        return;
    }
    units::Merging merging{dst.address.offset,      {},     {}, static_cast<uint32_t>(sorted.repeats), dst.type,
                           sorted.stopsWhenOneEnds, nullptr};
    for (size_t list = 0; (sorted.validBits >> list & 1) != 0; ++list) {
        if (!InRange(call, kLengths[list], sorted.lengths[list], 0, isa::kLargestCount) ||
            (sorted.lengths[list] != 0 && !IsInUb(call, kLists[list], sorted.lists[list]))) {
            return;
        }
        merging.listOffsets[list] = sorted.lists[list].address.offset;
        merging.lengths[list] = static_cast<uint32_t>(sorted.lengths[list]);
    }
    if (sorted.repeats == 1 || MayRepeat(call, sorted)) {
        const bool isEmpty = merging.lengths == units::Merging::Counts{};
        merging.taken = Claim(call, isa::ResultRegister::Kind::Merged, dst.type,
                              !sorted.stopsWhenOneEnds ? Spelt(call, "had ifExhaustedSuspension = false",
                                                               "had if_exhausted_suspension = false")
                              : isEmpty                ? "had only empty lists"
                                                       : nullptr);
        IssueShape(call, merging);
    }
}

} // namespace fractile::classic

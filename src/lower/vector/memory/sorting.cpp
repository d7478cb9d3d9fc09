// Lowers Sort32 and MrgSort, and the calls that are made from them.
#include "device/units/vector/arrange/sorting.hpp"

#include <algorithm>

#include "device/units/overlap.hpp"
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

// False if no instruction was issued.
bool IssueSorting(const char* call, const View& dst, const View& scores, const View& indices, int64_t repeats)
{
    if (!Performs(call, CoreKind::Vector) || !IsInUb(call, "dst", dst) || !IsInUb(call, "src0", scores) ||
        !IsInUb(call, "src1", indices) ||
        !IsCount(call, Spelt(call, "repeatTime", "repeat"), repeats, isa::kMostRepeats)) {
        return false;
    }
    IssueShape(call,
               units::Sorting{dst.address.offset, scores.address.offset, indices.address.offset,
                              static_cast<uint64_t>(repeats), scores.type},
               {dst.address.owner});
    return true;
}

// Makes one sorted run of every four, which have `run` records each until `records` are used up.
void MergeRuns(const char* call, const View& dst, const View& src, int64_t run, int64_t records)
{
    const int64_t elements = isa::kRecordBytes * 8 / dst.bits;
    for (int64_t first = 0; first < records; first += isa::kMergedLists * run) {
        SortedLists sorted{{}, {}, 15, false, 1};
        for (int64_t list = 0; list < isa::kMergedLists; ++list) {
            sorted.lists[list] = src.From((first + list * run) * elements);
            sorted.lengths[list] = std::clamp<int64_t>(records - first - list * run, 0, run);
        }
        MergeRecords(call, dst.From(first * elements), sorted);
    }
}

constexpr int64_t kRecordsInRepeat = isa::kRepeatBytes / isa::kRecordBytes;

} // namespace

void across_lanes::SortRecords(const char* call, const View& dst, const View& scores, const View& indices,
                               int64_t repeats)
{
    IssueSorting(call, dst, scores, indices, repeats);
}

void across_lanes::SortAllRecords(const char* call, const View& dst, const View& scores, const View& indices,
                                  const View& scratch, int64_t repeats)
{
    const uint64_t bytes = static_cast<uint64_t>(repeats) * isa::kRepeatBytes;
    if (!IssueSorting(call, dst, scores, indices, repeats) || repeats == 1 || !IsScratchFor(call, scratch, bytes)) {
        return;
    }
    // After an odd number of passes, one more with a single run brings the records back.
    const int64_t records = repeats * kRecordsInRepeat;
    bool areInScratch = false;
    for (int64_t run = kRecordsInRepeat; run < records || areInScratch; run *= isa::kMergedLists) {
        OrderStepsWithoutAutoSync(call, Pipe::V);
        MergeRuns(call, areInScratch ? dst : scratch, areInScratch ? scratch : dst, run, records);
        areInScratch = !areInScratch;
    }
    IssueShape(call, units::UsedScratch{scratch.address.offset, bytes});
}

void across_lanes::SplitRecords(const char* call, const View& scores, const View& indices, const View& records,
                                int64_t repeats)
{
    constexpr int64_t kEven = 1;
    constexpr int64_t kOdd = 2;
    constexpr int64_t kFirstOfFour = 3;
    if (!Performs(call, CoreKind::Vector) || !IsInUb(call, "dstValue", scores) || !IsInUb(call, "dstIndex", indices) ||
        !IsInUb(call, "sorted", records) || !IsCount(call, "repeatTime", repeats, isa::kMostRepeats)) {
        return;
    }
    const auto rangeOf = [&](const View& tensor, uint64_t elementBytes) {
        return units::InUb(tensor.address.offset, repeats * kRecordsInRepeat * elementBytes);
    };
    if (units::SpansOverlap(rangeOf(scores, scores.BytesOf(1)), rangeOf(records, isa::kRecordBytes))) {
        Reject("{}: dstValue overwrites records whose indices are still to be read; keep it apart from sorted", call);
        return;
    }
    Compact(call, scores, records, {nullptr, records.bits == 16 ? kFirstOfFour : kEven, false, 0, repeats});
    OrderStepsWithoutAutoSync(call, Pipe::V);
    Compact(call, indices, records.As<uint32_t>(), {nullptr, kOdd, false, 0, repeats});
}

void across_lanes::MergeRecords(const char* call, const View& dst, const SortedLists& sorted)
{
    constexpr const char* kLists[] = {"src1", "src2", "src3", "src4"};
    constexpr const char* kLengths[] = {"elementLengths[0]", "elementLengths[1]", "elementLengths[2]",
                                        "elementLengths[3]"};
    if (!Performs(call, CoreKind::Vector) || !IsInUb(call, "dst", dst) ||
        !IsCount(call, Spelt(call, "repeatTimes", "repeat"), sorted.repeats, isa::kMostRepeats)) {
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
        merging.taken = ClaimResultRegister(call, isa::ResultRegister::Kind::Merged, dst.type,
                                            !sorted.stopsWhenOneEnds ? Spelt(call, "had ifExhaustedSuspension = false",
                                                                             "had if_exhausted_suspension = false")
                                            : isEmpty                ? "had only empty lists"
                                                                     : nullptr);
        IssueShape(call, merging, {dst.address.owner, 0, dst.address.owner});
    }
}

} // namespace fractile::classic

// Sort32 and MrgSort.
#include "device/units/vector/arrange/sorting.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include <fractile/numeric/integer.hpp>

namespace fractile::units {
namespace {

using isa::kRecordBytes;
using isa::kSortedTogether;

constexpr uint32_t kIndexBytes = sizeof(uint32_t);

// An integer that orders as the score does, and is never INT32_MIN.
int32_t KeyOf(const uint8_t* score, DataType type)
{
    uint32_t bits = 0;
    type == DataType::Half ? std::memcpy(&bits, score, 2) : std::memcpy(&bits, score, 4);
    bits <<= type == DataType::Half ? 16 : 0;
    const auto magnitude = static_cast<int32_t>(bits & INT32_MAX);
    return bits >> 31 != 0 ? -magnitude : magnitude;
}

} // namespace

isa::VectorLanes Sorting::Lanes() const { return isa::VectorLanes::Leading(kSortedTogether, repeats, kSortedTogether); }

isa::VectorOperand Sorting::Dense(uint64_t offset, DataType lane) const
{
    return isa::VectorOperand::Dense(offset, lane, Lanes().width);
}

void Sorting::Describe(Footprint& footprint) const
{
    footprint.Add("scores", Use::Read, InUb(scoresOffset, Lanes().count * BitsOf(type) / 8));
    footprint.Add("indices", Use::Read, InUb(indicesOffset, Lanes().count * kIndexBytes));
    footprint.Add("destination", Use::Write, InUb(dstOffset, Lanes().count * kRecordBytes));
}

MaybeError Sorting::OverlapError(const char* call) const
{
    const isa::VectorOperand dst = Dense(dstOffset, DataType::UInt64);
    MaybeError error = RepeatOrderError(call, dst, Lanes(), "scores", Dense(scoresOffset, type), Lanes());
    return error ? error
                 : RepeatOrderError(call, dst, Lanes(), "indices", Dense(indicesOffset, DataType::UInt32), Lanes());
}

// `ub` is UB or its taints. The two bytes after a half become 0.
void Sorting::Move(const Context& context, uint8_t* ub, uint64_t repeat) const
{
    const uint64_t first = repeat * kSortedTogether;
    const uint32_t bytes = BitsOf(type) / 8;
    int32_t keys[kSortedTogether];
    int32_t places[kSortedTogether];
    for (uint64_t lane = 0; lane < kSortedTogether; ++lane) {
        keys[lane] = KeyOf(UbOf(context) + scoresOffset + (first + lane) * bytes, type);
    }
    KernelsOf(context).rank(places, keys);
    uint8_t records[kSortedTogether][kRecordBytes] = {};
    for (uint64_t lane = 0; lane < kSortedTogether; ++lane) {
        uint8_t* record = records[places[lane]];
        const uint8_t* score = ub + scoresOffset + (first + lane) * bytes;
        type == DataType::Half ? std::memcpy(record, score, 2) : std::memcpy(record, score, 4);
        std::memcpy(record + kRecordBytes - kIndexBytes, ub + indicesOffset + (first + lane) * kIndexBytes,
                    kIndexBytes);
    }
    std::memcpy(ub + dstOffset + first * kRecordBytes, records, sizeof records);
}

// A tainted score may stand anywhere among its 32, and so may move each of the others.
void Sorting::PassTaints(const Context& context, Taints& taints) const
{
    const isa::VectorOperand scores = Dense(scoresOffset, type);
    const isa::VectorOperand dst = Dense(dstOffset, DataType::UInt64);
    for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
        if (const Taint taint = FirstTaintOf(taints.ub + scores.OffsetOf(repeat, 0), scores.repeatStep); taint != 0) {
            std::memset(taints.ub + dst.OffsetOf(repeat, 0), taint, dst.repeatStep);
        } else {
            Move(context, taints.ub, repeat);
        }
    }
}

void Sorting::Execute(const Context& context) const
{
    for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
        Move(context, UbOf(context), repeat);
    }
}

uint64_t Sorting::Cycles(const Architecture& architecture) const
{
    return repeats * vector::CyclesOf(vector::Op::Sort32, architecture, type, type);
}

uint64_t Merging::RepeatBytes() const
{
    return std::accumulate(lengths.begin(), lengths.end(), uint64_t{0}) * kRecordBytes;
}

template <class Take>
Merging::Counts Merging::Merge(const Context& context, uint64_t repeat, Take&& take) const
{
    const uint64_t records = RepeatBytes() / kRecordBytes;
    const uint64_t skipped = repeat * RepeatBytes();
    const uint8_t* ub = UbOf(context);
    Counts counts = {};
    const auto nextOf = [&](size_t list) {
        return listOffsets[list] + skipped + uint64_t{counts[list]} * kRecordBytes;
    };
    const auto headOf = [&](size_t list) {
        return counts[list] < lengths[list] ? KeyOf(ub + nextOf(list), type) : INT32_MIN;
    };
    std::array<int32_t, isa::kMergedLists> heads = {headOf(0), headOf(1), headOf(2), headOf(3)};
    for (uint64_t number = 0; number < records; ++number) {
        const size_t early = heads[1] > heads[0] ? 1 : 0;
        const size_t late = heads[3] > heads[2] ? 3 : 2;
        const size_t list = heads[late] > heads[early] ? late : early;
        take(number, nextOf(list));
        if (++counts[list] == lengths[list] && stopsWhenOneEnds) {
            break;
        }
        heads[list] = headOf(list);
    }
    return counts;
}

void Merging::Describe(Footprint& footprint) const
{
    for (size_t list = 0; list < isa::kMergedLists; ++list) {
        footprint.Add("source list", Use::Read,
                      InUb(listOffsets[list], uint64_t{lengths[list]} * kRecordBytes,
                           {repeats, static_cast<int64_t>(RepeatBytes())}),
                      kRecordBytes);
    }
    if (!stopsWhenOneEnds) {
        footprint.Add("destination", Use::Write, InUb(dstOffset, repeats * RepeatBytes()));
    }
}

MaybeError Merging::DescribeReach(const char* call, const Context& context, Footprint& footprint) const
{
    if (stopsWhenOneEnds) {
        uint64_t records = 0;
        Merge(context, 0, [&](uint64_t /*number*/, uint64_t /*offset*/) { ++records; });
        footprint.Add("destination", Use::Write, InUb(dstOffset, records * kRecordBytes));
    }
    return AnyOverlapError(call, footprint);
}

// From the first choice that looks at a tainted score on, any record may stand in any place.
void Merging::PassTaints(const Context& context, Taints& taints) const
{
    const uint32_t scoreBytes = BitsOf(type) / 8;
    for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
        const uint64_t skipped = repeat * RepeatBytes();
        Taint ofScores = 0;
        const auto lookAt = [&](uint64_t offset) {
            ofScores = ofScores != 0 ? ofScores : FirstTaintOf(taints.ub + offset, scoreBytes);
        };
        std::array<uint64_t, isa::kMergedLists> ends = {};
        for (size_t list = 0; list < isa::kMergedLists; ++list) {
            if (lengths[list] != 0) {
                ends[list] = listOffsets[list] + skipped + uint64_t{lengths[list]} * kRecordBytes;
                lookAt(listOffsets[list] + skipped);
            }
        }
        Merge(context, repeat, [&](uint64_t number, uint64_t offset) {
            const uint64_t place = dstOffset + skipped + number * kRecordBytes;
            if (place + kRecordBytes <= UbBytesOf(context)) {
                ofScores != 0 ? std::memset(taints.ub + place, ofScores, kRecordBytes)
                              : std::memmove(taints.ub + place, taints.ub + offset, kRecordBytes);
            }
            if (std::ranges::find(ends, offset + kRecordBytes) == ends.end()) {
                lookAt(offset + kRecordBytes);
            }
        });
        if (taken != nullptr) {
            taken->nextIsTainted = ofScores != 0;
        }
    }
}

// The destination may overlap a list, which is an error, and so come to more records than the bounds check saw.
void Merging::Execute(const Context& context) const
{
    uint8_t* ub = UbOf(context);
    const uint64_t last = UbBytesOf(context) - kRecordBytes;
    Counts counts = {};
    for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
        const uint64_t start = dstOffset + repeat * RepeatBytes();
        counts = Merge(context, repeat, [=](uint64_t number, uint64_t offset) {
            std::memmove(ub + std::min(start + number * kRecordBytes, last), ub + offset, kRecordBytes);
        });
    }
    if (taken != nullptr) {
        taken->Receive(counts[0] | uint64_t{counts[1]} << 16 | uint64_t{counts[2]} << 32 | uint64_t{counts[3]} << 48);
    }
}

// The rate is for 32 records. A merge that stops early is charged in full.
uint64_t Merging::Cycles(const Architecture& architecture) const
{
    return DivideUp(repeats * RepeatBytes() * vector::CyclesOf(vector::Op::MrgSort, architecture, type, type),
                    isa::kRepeatBytes);
}

} // namespace fractile::units

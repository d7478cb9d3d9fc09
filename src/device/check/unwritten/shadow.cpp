// Keeps the taints and their summary in step.
#include "device/check/unwritten/shadow.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include <fractile/numeric/integer.hpp>

namespace fractile::check {
namespace {

// Finite in every float format, so that padding costs an Mmad no more than data does.
constexpr uint32_t kPoison = 0x4B5A4D37;

using FourWords = uint32_t __attribute__((vector_size(16), aligned(1), may_alias));

void FillWithPoison(uint8_t* data, size_t bytes)
{
#pragma GCC unroll 4
    for (size_t offset = 0; offset < bytes; offset += sizeof(FourWords)) {
        *reinterpret_cast<FourWords*>(data + offset) = FourWords{} + kPoison;
    }
}

uint32_t WordAt(const uint8_t* bytes)
{
    uint32_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

bool AreWritten(const uint8_t* taints, size_t bytes)
{
    static constexpr std::array<Taint, Shadow::kChunkBytes> written = {};
    return std::memcmp(taints, written.data(), bytes) == 0;
}

Taint FirstTaint(const uint8_t* taints, size_t bytes)
{
    if (AreWritten(taints, bytes)) {
        return kWritten;
    }
    return *std::find_if(taints, taints + bytes, [](Taint taint) { return taint != kWritten; });
}

// Calls visit(begin, end) for pieces of at most a line, which together hold every never-written byte. All but the first
// start at a multiple of a line.
template <class Visit>
void ForNeverWritten(const Taint* taints, uint64_t begin, uint64_t end, Visit&& visit)
{
    while (begin < end) {
        if (taints[begin] != kNeverWritten) {
            const auto* found = static_cast<const Taint*>(std::memchr(taints + begin, kNeverWritten, end - begin));
            if (found == nullptr) {
                return;
            }
            begin = std::max<uint64_t>(begin, (found - taints) / kLineBytes * kLineBytes);
        }
        const uint64_t stop = std::min<uint64_t>(end, (begin / kLineBytes + 1) * kLineBytes);
        visit(begin, stop);
        begin = stop;
    }
}

} // namespace

// g++ -O2 vectorises only a loop of fixed length with no branch.
void ReplaceNeverWritten(Taint* taints, size_t bytes, Taint reader)
{
    constexpr size_t kBlock = 32;
    for (; bytes >= kBlock; bytes -= kBlock, taints += kBlock) {
        std::transform(taints, taints + kBlock, taints,
                       [reader](Taint taint) { return taint == kNeverWritten ? reader : taint; });
    }
    std::replace(taints, taints + bytes, kNeverWritten, reader);
}

Shadow::Shadow(memory::CoreMemory& data, const memory::CoreMemory& taints, Space space)
    : data_(data.BaseOf(space)), taints_(taints.BaseOf(space)),
      chunks_(memory::CoreMemory::BytesOf(space) / kChunkBytes), writtenWords_(chunks_.size())
{
    Poison(data, space);
}

Shadow::~Shadow()
{
    const auto isTouched = [](Chunk chunk) { return chunk != Chunk::Untouched; };
    for (auto chunk = chunks_.begin(); (chunk = std::find_if(chunk, chunks_.end(), isTouched)) != chunks_.end();
         ++chunk) {
        FillWithPoison(data_ + (chunk - chunks_.begin()) * kChunkBytes, kChunkBytes);
    }
}

void Shadow::Poison(memory::CoreMemory& data, Space space)
{
    if (!std::exchange(data.Poisoned()[static_cast<size_t>(space)], true)) {
        FillWithPoison(data.BaseOf(space), memory::CoreMemory::BytesOf(space));
    }
}

// Calls visit(chunk, begin, end) for each part of a run that lies in one chunk.
template <class Visit>
void Shadow::ForEachPiece(uint64_t begin, uint64_t end, Visit&& visit) const
{
    while (begin < end) {
        const size_t chunk = begin / kChunkBytes;
        const uint64_t stop = std::min(end, (chunk + 1) * kChunkBytes);
        visit(chunk, begin, stop);
        begin = stop;
    }
}

template <class Visit>
void Shadow::ForEachPiece(const units::Range& range, Visit&& visit) const
{
    range.ForEachRun([&](uint64_t begin) { ForEachPiece(begin, begin + range.bytes, visit); });
}

// Calls visit(chunk) for each chunk that a run touches, and perhaps for some between the runs.
template <class Visit>
void Shadow::ForEachChunk(const units::Range& range, Visit&& visit) const
{
    const bool isSparse = range.span / kChunkBytes * range.bytes > range.TotalBytes();
    ForEachPiece(isSparse ? range : units::Range::Of(range.start, range.span),
                 [&, previous = SIZE_MAX](size_t chunk, uint64_t, uint64_t) mutable {
                     if (std::exchange(previous, chunk) != chunk) {
                         visit(chunk);
                     }
                 });
}

void Shadow::ExpandChunk(size_t chunk)
{
    if (chunks_[chunk] != Chunk::Mixed) {
        std::memset(taints_ + chunk * kChunkBytes, chunks_[chunk] == Chunk::Written ? kWritten : kNeverWritten,
                    kChunkBytes);
        chunks_[chunk] = Chunk::Mixed;
    }
}

void Shadow::Summarise(size_t chunk)
{
    if (chunks_[chunk] == Chunk::Mixed && AreWritten(taints_ + chunk * kChunkBytes, kChunkBytes)) {
        chunks_[chunk] = Chunk::Written;
    }
}

void Shadow::NoticeRawStores(uint64_t begin, uint64_t end)
{
    uint64_t word = begin / sizeof kPoison * sizeof kPoison;
    for (; word + sizeof(FourWords) <= end; word += sizeof(FourWords)) {
        auto* taints = reinterpret_cast<FourWords*>(taints_ + word);
        const FourWords data = *reinterpret_cast<const FourWords*>(data_ + word);
        *taints &= ~reinterpret_cast<FourWords>((*taints == UINT32_MAX) & (data != kPoison));
    }
    for (; word < end; word += sizeof kPoison) {
        if (WordAt(taints_ + word) == UINT32_MAX && WordAt(data_ + word) != kPoison) {
            std::memset(taints_ + word, kWritten, sizeof kPoison);
        }
    }
}

void Shadow::NoteWritten(size_t chunk, uint64_t begin, uint64_t end)
{
    const uint64_t first = RoundUp(begin, 8U) - chunk * kChunkBytes;
    const uint64_t last = end / 8 * 8 - chunk * kChunkBytes;
    writtenWords_[chunk] |= first < last ? WordsOf(first, last) : 0;
}

bool Shadow::AreChunksWritten(uint64_t offset, uint64_t bytes) const
{
    const size_t first = offset / kChunkBytes;
    const size_t last = (offset + bytes - 1) / kChunkBytes;
    // The chunks in between are all alike if each equals the next, which one memcmp tells.
    const Chunk* between = &chunks_[first + 1];
    return IsPieceWritten(first, offset % kChunkBytes, kChunkBytes) &&
           IsPieceWritten(last, 0, offset + bytes - last * kChunkBytes) &&
           (last == first + 1 ||
            (*between == Chunk::Written && std::memcmp(between, between + 1, last - first - 2) == 0));
}

bool Shadow::IsSurelyWritten(const units::Range& range) const
{
    if (range.bytes == 0 || IsSurelyWritten(range.start.offset, range.span)) {
        return true;
    }
    bool written = range.span != range.bytes;
    if (written) {
        range.ForEachRun([&](uint64_t begin) { written = written && IsSurelyWritten(begin, range.bytes); });
    }
    return written;
}

// Of a chunk that is not Written.
bool Shadow::InspectPiece(size_t chunk, uint64_t begin, uint64_t end)
{
    ExpandChunk(chunk);
    ForNeverWritten(taints_, begin, end, [&](uint64_t first, uint64_t stop) { NoticeRawStores(first, stop); });
    const bool isWritten = AreWritten(taints_ + begin, end - begin);
    if (isWritten) {
        NoteWritten(chunk, begin, end);
    }
    return !isWritten;
}

bool Shadow::Inspect(const units::Range& range)
{
    if (IsSurelyWritten(range)) {
        return false;
    }
    bool tainted = false;
    ForEachPiece(range, [&](size_t chunk, uint64_t begin, uint64_t end) {
        tainted = (chunks_[chunk] != Chunk::Written && InspectPiece(chunk, begin, end)) || tainted;
    });
    return tainted;
}

bool Shadow::Inspect(uint64_t offset, uint64_t bytes, Taint* copy)
{
    bool tainted = false;
    ForEachPiece(offset, offset + bytes, [&](size_t chunk, uint64_t begin, uint64_t end) {
        if (!IsPieceWritten(chunk, begin % kChunkBytes, end - chunk * kChunkBytes) && InspectPiece(chunk, begin, end)) {
            tainted = true;
            std::memcpy(copy + (begin - offset), taints_ + begin, end - begin);
        } else {
            std::memset(copy + (begin - offset), kWritten, end - begin);
        }
    });
    return tainted;
}

void Shadow::MarkWritten(const units::Range& range)
{
    if (IsSurelyWritten(range)) {
        return;
    }
    ForEachPiece(range, [&](size_t chunk, uint64_t begin, uint64_t end) {
        if (end - begin == kChunkBytes) {
            chunks_[chunk] = Chunk::Written;
        } else if (chunks_[chunk] != Chunk::Written) {
            ExpandChunk(chunk);
            std::memset(taints_ + begin, kWritten, end - begin);
            NoteWritten(chunk, begin, end);
            // Chunks mostly fill upwards.
            if (end % kChunkBytes == 0) {
                Summarise(chunk);
            }
        }
    });
}

bool Shadow::IsUntouched(const units::Range& range) const
{
    bool untouched = true;
    ForEachChunk(range, [&](size_t chunk) { untouched = untouched && chunks_[chunk] == Chunk::Untouched; });
    return untouched;
}

bool Shadow::IsSound(uint64_t offset, uint64_t bytes) const
{
    bool isWritten = true;
    bool hasLostPoison = false;
    for (uint64_t at = offset; at < offset + bytes; ++at) {
        const Chunk chunk = chunks_[at / kChunkBytes];
        const Taint taint = chunk == Chunk::Mixed ? taints_[at] : chunk == Chunk::Written ? kWritten : kNeverWritten;
        if (taint == kNeverWritten) {
            isWritten = false;
            hasLostPoison = hasLostPoison || data_[at] != static_cast<uint8_t>(kPoison >> at % sizeof kPoison * 8);
        } else if (taint != kWritten) {
            return false;
        }
    }
    return isWritten || hasLostPoison;
}

void Shadow::PrepareToRead(const units::Range& range)
{
    ForEachChunk(range, [&](size_t chunk) {
        if (chunks_[chunk] == Chunk::Written) {
            std::memset(taints_ + chunk * kChunkBytes, kWritten, kChunkBytes);
        } else {
            ExpandChunk(chunk);
        }
    });
}

void Shadow::BeginChange(const units::Range& range)
{
    ForEachChunk(range, [&](size_t chunk) {
        ExpandChunk(chunk);
        writtenWords_[chunk] = 0;
    });
}

void Shadow::EndChange(const units::Range& range)
{
    ForEachChunk(range, [&](size_t chunk) { Summarise(chunk); });
}

Taint Shadow::TaintOf(uint64_t offset, uint64_t bytes) const
{
    Taint taint = kWritten;
    ForEachPiece(offset, offset + bytes, [&](size_t chunk, uint64_t begin, uint64_t end) {
        if (taint == kWritten && chunks_[chunk] != Chunk::Written) {
            taint = FirstTaint(taints_ + begin, end - begin);
        }
    });
    return taint;
}

void Shadow::Set(uint64_t offset, uint64_t bytes, Taint taint)
{
    ForEachPiece(offset, offset + bytes, [&](size_t chunk, uint64_t begin, uint64_t end) {
        ExpandChunk(chunk);
        writtenWords_[chunk] = 0;
        std::memset(taints_ + begin, taint, end - begin);
    });
}

void Shadow::SetWhereWritten(uint64_t offset, uint64_t bytes, Taint taint)
{
    BeginChange(units::Range::Of({Space::GM, offset}, bytes));
    std::replace(taints_ + offset, taints_ + offset + bytes, kWritten, taint);
}

void Shadow::NameFirstReader(const units::Range& range, Taint reader)
{
    ForEachPiece(range, [&](size_t chunk, uint64_t begin, uint64_t end) {
        if (chunks_[chunk] == Chunk::Mixed) {
            ForNeverWritten(taints_, begin, end, [&](uint64_t first, uint64_t stop) {
                ReplaceNeverWritten(taints_ + first, stop - first, reader);
            });
        }
    });
}

} // namespace fractile::check

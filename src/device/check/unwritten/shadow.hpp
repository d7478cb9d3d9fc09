// The shadow of an on-chip buffer says which of its bytes hold nothing that the kernel put there, or a wrong value.
#pragma once

#include <vector>

#include "device/check/unwritten/shadow_place.hpp"
#include "device/memory/core_memory.hpp"
#include "device/units/footprint.hpp"
#include "device/units/vector/shapes/taints.hpp"

namespace fractile::check {

// A taint is the state of one byte: written, never written, or the id of an Origin, which says what first read it
// unwritten or marked it as wrong.
using units::Taint;
inline constexpr Taint kWritten = 0;
inline constexpr Taint kNeverWritten = 0xFF;

void ReplaceNeverWritten(Taint* taints, size_t bytes, Taint reader);

// A summary for each 512 bytes spares the byte-wise work wherever all are written.
//
// A store through a raw pointer passes no instruction. So the buffer itself holds a poison pattern wherever it was
// never written, and a word that has lost the pattern counts as written.
class Shadow {
public:
    static constexpr uint64_t kChunkBytes = 512;

    Shadow(memory::CoreMemory& data, const memory::CoreMemory& taints, Space space);
    Shadow(const Shadow&) = delete;
    Shadow& operator=(const Shadow&) = delete;
    ~Shadow();

    // Makes sure that all of a buffer holds the pattern. The destructor restores it where the kernel wrote.
    static void Poison(memory::CoreMemory& data, Space space);

    // Whether the summary alone shows that these bytes are written.
    bool IsSurelyWritten(const units::Range& range) const;
    [[gnu::always_inline]] bool IsSurelyWritten(uint64_t offset, uint64_t bytes) const
    {
        const uint64_t begin = offset % kChunkBytes;
        return begin + bytes <= kChunkBytes ? IsPieceWritten(offset / kChunkBytes, begin, begin + bytes)
                                            : AreChunksWritten(offset, bytes);
    }
    bool IsChunkWritten(uint64_t offset) const { return chunks_[offset / kChunkBytes] == Chunk::Written; }
    bool IsUntouched(const units::Range& range) const;

    // Brings the taints of a range up to date for reading. Returns whether any byte is unwritten.
    bool Inspect(const units::Range& range);

    // The same for one run, whose taints it copies.
    bool Inspect(uint64_t offset, uint64_t bytes, Taint* copy);

    void MarkWritten(const units::Range& range);

    // Before direct reads of Taints().
    void PrepareToRead(const units::Range& range);

    // Around direct changes to Taints().
    void BeginChange(const units::Range& range);
    void EndChange(const units::Range& range);

    // The first taint that is not kWritten, or kWritten. The bytes must have been inspected.
    Taint TaintOf(uint64_t offset, uint64_t bytes) const;
    void Set(uint64_t offset, uint64_t bytes, Taint taint);
    void SetWhereWritten(uint64_t offset, uint64_t bytes, Taint taint);

    // Gives the never-written bytes of an inspected or opened range the id of their first reader.
    void NameFirstReader(const units::Range& range, Taint reader);

    uint8_t* Taints() const { return taints_; }

    // Whether one element is written and unmarked. It changes nothing, and the printers for gdb follow the same rule.
    bool IsSound(uint64_t offset, uint64_t bytes) const;
    ShadowPlace Place() const { return {taints_, chunks_.data()}; }

private:
    // Only in a Mixed chunk do the taints mean anything.
    enum class Chunk : uint8_t { Untouched, Mixed, Written };

    // A bit for each 8 bytes that `begin` to `end` touch, both counted within a chunk.
    static uint64_t WordsOf(uint64_t begin, uint64_t end)
    {
        return UINT64_MAX << begin / 8 & UINT64_MAX >> (kChunkBytes - end) / 8;
    }
    [[gnu::always_inline]] bool IsPieceWritten(size_t chunk, uint64_t begin, uint64_t end) const
    {
        return chunks_[chunk] == Chunk::Written || (WordsOf(begin, end) & ~writtenWords_[chunk]) == 0;
    }
    bool AreChunksWritten(uint64_t offset, uint64_t bytes) const;
    void NoteWritten(size_t chunk, uint64_t begin, uint64_t end);

    template <class Visit>
    void ForEachPiece(uint64_t begin, uint64_t end, Visit&& visit) const;
    template <class Visit>
    void ForEachPiece(const units::Range& range, Visit&& visit) const;
    template <class Visit>
    void ForEachChunk(const units::Range& range, Visit&& visit) const;
    bool InspectPiece(size_t chunk, uint64_t begin, uint64_t end);
    void ExpandChunk(size_t chunk);
    void Summarise(size_t chunk);
    void NoticeRawStores(uint64_t begin, uint64_t end);

    uint8_t* data_;
    uint8_t* taints_;
    std::vector<Chunk> chunks_;
    std::vector<uint64_t> writtenWords_; // for each chunk that is not Written, bits for words that are known to be
};

} // namespace fractile::check

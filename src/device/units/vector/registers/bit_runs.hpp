// Stretches of an array of bits, counted from the lowest bit of its first word. No stretch is empty.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace fractile::units {

// Calls visit(word, bits) for each word that has some of the bits from `begin` to `end`.
template <class Word, class Visit>
[[gnu::always_inline]] inline void ForEachWordOfBits(Word* words, uint32_t begin, uint32_t end, Visit&& visit)
{
    Word* const last = words + (end - 1) / 64;
    uint64_t bits = UINT64_MAX << begin % 64;
    for (Word* word = words + begin / 64; word != last; ++word, bits = UINT64_MAX) {
        visit(*word, bits);
    }
    visit(*last, bits & UINT64_MAX >> (0 - end) % 64);
}

inline bool AnyBit(const uint64_t* words, uint32_t begin, uint32_t end)
{
    uint64_t found = 0;
    ForEachWordOfBits(words, begin, end, [&](uint64_t word, uint64_t bits) { found |= word & bits; });
    return found != 0;
}

inline void SetBits(uint64_t* words, uint32_t begin, uint32_t end)
{
    ForEachWordOfBits(words, begin, end, [](uint64_t& word, uint64_t bits) { word |= bits; });
}

inline void ClearBits(uint64_t* words, uint32_t begin, uint32_t end)
{
    ForEachWordOfBits(words, begin, end, [](uint64_t& word, uint64_t bits) { word &= ~bits; });
}

inline bool HasBit(const uint64_t* words, uint32_t index) { return (words[index / 64] >> index % 64 & 1) != 0; }

// Calls visit(first, last) for each longest stretch of set bits.
template <class Visit>
void ForEachRunOfBits(const uint64_t* words, uint32_t begin, uint32_t end, Visit&& visit)
{
    const auto find = [&](uint32_t from, uint64_t flip) {
        for (; from < end; from = (from | 63) + 1) {
            if (const uint64_t rest = (words[from / 64] ^ flip) >> from % 64; rest != 0) {
                return std::min<uint32_t>(from + std::countr_zero(rest), end);
            }
        }
        return end;
    };
    for (uint32_t first = find(begin, 0); first < end;) {
        const uint32_t last = find(first, UINT64_MAX);
        visit(first, last);
        first = find(last, 0);
    }
}

// In a word of a mask register, the bit of each lane's first byte: isa::FirstBytesOf without its division.
constexpr uint64_t LaneBits(uint32_t laneBytes)
{
    return laneBytes == 1   ? UINT64_MAX
           : laneBytes == 2 ? 0x5555555555555555
           : laneBytes == 4 ? 0x1111111111111111
                            : 0x0101010101010101;
}

} // namespace fractile::units

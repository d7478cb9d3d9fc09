// Hashes the runs of a range, a line at a time.
#include "device/check/race/digest.hpp"

#include <array>
#include <cstring>
#include <string_view>

namespace fractile::check {
namespace {

// Most runs are a line or a few, so each word of a line has a chain of its own.
struct LineHash {
    std::array<uint64_t, kLineBytes / sizeof(uint64_t)> chains = {};

    [[gnu::always_inline]] void Add(const uint8_t* line)
    {
#pragma GCC unroll 4
        for (size_t index = 0; index < chains.size(); ++index) {
            uint64_t word = 0;
            std::memcpy(&word, line + index * sizeof word, sizeof word);
            const uint64_t mixed = Mix(chains[index], word);
            chains[index] = mixed ^ mixed >> 29; // or a change of the highest bit would stay there
        }
    }
};

} // namespace

[[gnu::flatten]] uint64_t HashOf(const units::Range& range, const memory::AddressMap& addresses)
{
    const uint8_t* start = addresses.At(range.start);
    const uint64_t rest = range.bytes % kLineBytes;
    LineHash hash;
    range.ForEachRun([&](uint64_t offset) {
        const uint8_t* line = start + (offset - range.start.offset);
        for (const uint8_t* end = line + (range.bytes - rest); line != end; line += kLineBytes) {
            hash.Add(line);
        }
        if (rest != 0) [[unlikely]] {
            uint8_t padded[kLineBytes] = {};
            std::memcpy(padded, line, rest);
            hash.Add(padded);
        }
    });
    const auto chains = hash.chains;
    return std::hash<std::string_view>{}({reinterpret_cast<const char*>(chains.data()), sizeof chains});
}

} // namespace fractile::check

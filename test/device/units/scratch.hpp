// Memory for running one instruction on every instruction set, with nothing else of the device.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <vector>

#include <doctest/doctest.h>

#include "device/units/execute.hpp"

namespace fractile::test {

using Bytes = std::vector<uint8_t>;

inline uint64_t Peek(const Bytes& bytes, uint64_t start, uint64_t index, uint32_t bits)
{
    uint64_t element = 0;
    std::memcpy(&element, &bytes.at(start + index * bits / 8), (bits + 7) / 8);
    return bits == 4 ? element >> (index % 2 * 4) & 0xF : element;
}

inline void Poke(Bytes& bytes, uint64_t start, uint64_t index, uint32_t bits, uint64_t element)
{
    if (bits == 4) {
        const uint8_t pair = bytes.at(start + index / 2);
        element = index % 2 == 0 ? (pair & 0xF0) | (element & 0xF) : (pair & 0xF) | element << 4;
    }
    std::memcpy(&bytes.at(start + index * bits / 8), &element, (bits + 7) / 8);
}

// Every space starts at the same seeded bytes. A page that faults follows them, so a source placed with AtEnd shows
// that nothing past it is read.
class Scratch {
public:
    explicit Scratch(uint64_t size) : before(size), size_(size)
    {
        start_ = static_cast<uint8_t*>(mmap(nullptr, size + kGuard, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
        REQUIRE(mprotect(start_, size, PROT_READ | PROT_WRITE) == 0);
        for (size_t space = 0; space < kSpaceCount; ++space) {
            view_.Place(static_cast<Space>(space), start_);
        }
        view_.Place(Space::UB, start_, start_ + SecondUb());
        for (uint64_t word = 0; word < size / 8; ++word) {
            Poke(before, 0, word, 64, random());
        }
    }
    Scratch(const Scratch&) = delete;
    ~Scratch() { munmap(start_, size_ + kGuard); }

    uint32_t Between(uint32_t least, uint32_t greatest) { return least + random() % (greatest - least + 1); }
    bool Coin() { return Between(0, 1) == 0; }

    isa::Address AtEnd(Space space, uint64_t bytes) const { return {space, size_ - bytes}; }
    uint64_t SecondUb() const { return size_ / 4; }

    template <class Instruction>
    Bytes After(const Instruction& instruction, InstructionSet set = InstructionSet::Reference)
    {
        std::memcpy(start_, before.data(), size_);
        units::Execute({view_, ArchitectureOf(architecture), modes, set}, instruction);
        return {start_, start_ + size_};
    }

    // All of memory is compared, so bytes around the destination must stay as they were.
    template <class Instruction>
    void Expect(const Instruction& instruction, const Bytes& expected)
    {
        for (const auto set : kInstructionSets) {
            if (!IsAvailable(set)) {
                continue;
            }
            const Bytes got = After(instruction, set);
            const auto at = got == expected ? 0 : std::ranges::mismatch(got, expected).in1 - got.begin();
            INFO(std::string(NameOf(set)), ", at byte ", at);
            REQUIRE(int{got[at]} == int{expected[at]});
        }
    }

    Bytes before;
    isa::Modes modes = {.saturate = true};
    uint32_t architecture = kDefaultArchitecture;
    std::mt19937_64 random{2026};

private:
    static constexpr uint64_t kGuard = 65536; // sizes are multiples of this, the largest page

    uint64_t size_;
    uint8_t* start_;
    memory::AddressMap view_;
};

// Float bits that crowd round the ties, the limits and the special values of every narrower format.
inline uint32_t AwkwardFloat(std::mt19937_64& random)
{
    constexpr uint32_t kSpecial[] = {0,          1,          0x7F800000, 0x7FC00000, 0x7F800001, 0x7F7FFFFF,
                                     0x477FF000, 0x43E80000, 0x47200000, 0x4F000000, 0x5F000000, 0x5F800000};
    const uint32_t sign = random() % 2 << 31;
    if (random() % 8 == 0) {
        return sign | kSpecial[random() % std::size(kSpecial)];
    }
    const uint32_t field = random() % 4 == 0 ? random() % 255 : 100 + random() % 46;
    const uint32_t zeros = random() % 24;
    return sign | ((field << 23 | random() % (1 << 23) >> zeros << zeros) + random() % 3 - 1);
}

} // namespace fractile::test

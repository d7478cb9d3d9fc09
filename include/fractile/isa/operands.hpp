// What instructions have in common. Every length, pitch and step in this folder counts bytes.
#pragma once

#include <cstdint>

#include <fractile/arch/hardware.hpp>
#include <fractile/numeric/data_type.hpp>

namespace fractile::isa {

// What the fields of instructions can hold.
inline constexpr int64_t kLargestCount = 4095;     // of lines, matrices or columns, and m, n and k of a product
inline constexpr int64_t kLongestGmLine = 2097151; // between GM and UB
inline constexpr int64_t kMostNzLines = 16384;     // in a strip that ND becomes, and from one strip or row to the next

// For elements of 1, 2, 4 or 8 bytes, where only their bits matter.
constexpr DataType UnsignedOf(uint32_t bytes)
{
    constexpr DataType kByHalfBytes[] = {DataType::UInt8, DataType::UInt16, DataType::UInt32, {}, DataType::UInt64};
    return kByHalfBytes[bytes / 2];
}

// Which accesses to GM take no room in L2. Only the timing model looks at it.
enum class L2Bypass : uint8_t { None, Loads, Stores, Both };

struct Address {
    Space space = Space::GM;
    uint64_t offset = 0;    // from the start of the buffer; for GM, the host address
    uint8_t vectorCore = 0; // whose UB a cube core means
    L2Bypass bypass = L2Bypass::None;
    uint32_t owner = 0; // the checker's name for the buffer of its tensor; 0 for a plain pointer

    constexpr Address operator+(int64_t bytes) const { return {space, offset + bytes, vectorCore, bypass, owner}; }
};

// One loop of an instruction. Steps run from start to start, and may be negative.
struct Repeat {
    uint64_t count = 1;
    int64_t dstStep = 0;
    int64_t srcStep = 0;
};

enum class Atomic : uint8_t { None, Add, Max, Min };

// The state of a core that an instruction takes along when it is issued.
struct Modes {
    Atomic atomic = Atomic::None; // applies to every store to GM
    DataType atomicType = DataType::Float;
    bool hf32 = false;
    bool hf32TiesAway = false;
    bool saturate = false;      // control bit 48 clear
    bool keepFp8NaN = false;    // control bit 50
    bool clampIntegers = false; // control bit 53: sums and products do not wrap
    bool clampCasts = true;     // control bit 59 clear
    bool castsChoose = false;   // control bit 60 clear: each Cast says whether it saturates, and arithmetic does not
};

// Each 512 bytes of L0C have a bit that says "full". With the flag on, an Mmad waits until it is clear and a copy out
// until it is set. HandOver then flips it, and Keep does not.
enum class UnitFlag : uint8_t { Off = 0, Keep = 2, HandOver = 3 };

} // namespace fractile::isa

// What the vector instructions that work across lanes can be asked for, and the registers that they leave results in.
#pragma once

#include <fractile/isa/operands.hpp>

namespace fractile::isa {

enum class Fold : uint8_t { Sum, Max, Min };

// The lanes that give one result: two neighbours, a 32-byte block, or a whole repeat.
enum class Group : uint8_t { Pair, Block, Repeat };

// What a maximum or a minimum by Repeat stores. An index beside a value is as wide as that; alone it has 32 bits.
enum class Outcome : uint8_t { ValueThenIndex, IndexThenValue, Value, Index };

// Sorting works on records: a score in the low bytes, and a 32-bit index in the high four.
inline constexpr uint32_t kRecordBytes = 8;
inline constexpr uint32_t kSortedTogether = 32;
inline constexpr uint32_t kMergedLists = 4;

inline constexpr uint32_t kTransposedBlocks = 16;

// One of the registers through which the vector unit hands a result to scalar code.
struct ResultRegister {
    enum class Kind : uint8_t {
        Sum,    // the bits of a sum
        Peak,   // the bits of a maximum or a minimum, and its index in the high 32
        Kept,   // how many elements a compaction kept
        Merged, // how many records a merge took from each list, in 16 bits each
    };
    static constexpr size_t kKindCount = 4;

    // Set as an instruction is issued.
    const char* writer = nullptr; // its call; null before the first
    const char* fault = nullptr;  // why it leaves nothing to rely on, if so
    DataType type = DataType::Other;
    bool inCounterMode = false;
    uint64_t tick = 0;

    // Set as it runs.
    uint64_t bits = 0;
    bool isTainted = false;     // it comes from unwritten or wrong bytes
    bool nextIsTainted = false; // set before an instruction runs, for the value that it will leave

    constexpr void Receive(uint64_t value)
    {
        bits = value;
        isTainted = nextIsTainted;
        nextIsTainted = false;
    }
};

} // namespace fractile::isa

// The registers that vector calls on UB share.
#pragma once

#include <cstdint>

#include <fractile/isa/arrangement.hpp>

namespace fractile::isa {

// 128 bits that the V pipe reads and writes in its own order, and the checker's taints of them.
struct CompareRegister {
    static constexpr uint32_t kBytes = 16;

    uint8_t bits[kBytes] = {};
    uint8_t taints[kBytes] = {};
};

// What SetDeqScale last gave.
enum class DeqKind : uint8_t { Unset, ToHalf, ToBytes, Table };

struct VectorState {
    // A bit for each lane, the low word first. In counter mode the low word is a number of elements.
    uint64_t mask[2] = {~uint64_t{0}, ~uint64_t{0}};
    bool counterMode = false;
    bool maskIsCount = false; // as SetVectorMask was told

    DeqKind deqKind = DeqKind::Unset;
    uint64_t deqScale = 0; // a half; or a float, an offset and a sign; or where 16 of those lie in UB

    CompareRegister compared = {};
    ResultRegister results[ResultRegister::kKindCount] = {};

    constexpr void ResetMask()
    {
        mask[0] = mask[1] = ~uint64_t{0};
        maskIsCount = false;
    }
};

} // namespace fractile::isa

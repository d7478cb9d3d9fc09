// The registers of a vector function, as the library sees them: without their element types.
#pragma once

#include <cstdint>

namespace fractile::isa {

inline constexpr uint32_t kRegisterBytes = 256;

// Whether the kernel has put a value in each byte of a register.
enum class Content : uint8_t { Written, Mixed, NeverWritten };

// Only the small members are initialised, since kernels declare registers inside their innermost loops.
struct Register {
    Register() : name(this) {}

    alignas(16) uint8_t bytes[kRegisterBytes];
    const void* name; // its identity. A copy keeps it, as the card's compiler would use one register for both
    Content content = Content::NeverWritten;
    uint8_t taints[kRegisterBytes]; // the checker's, one for each byte. They mean something only if `content` is Mixed
};

// A bit for each byte of a register. A lane is selected by the bit of its first byte.
struct MaskRegister {
    static constexpr uint32_t kWords = kRegisterBytes / 64;
    static constexpr uint8_t kNeverWritten = 0xFF;

    uint64_t bits[kWords] = {};
    uint64_t tainted[kWords] = {}; // the bits that have `taint`. All are 0 unless there is one, or it is kNeverWritten
    uint8_t taint = kNeverWritten; // 0 if every bit is written
};

// An offset in bytes.
struct AddressRegister {
    uint32_t offset = 0;
    uint32_t step = 0; // of the innermost loop, which is how much an unaligned store writes
    bool isSet = false;
};

// Part of the 32-byte block of UB in which an unaligned load or store has stopped.
struct UnalignedRegister {
    static constexpr uint32_t kBytes = 32;
    enum class Use : uint8_t { None, Load, Store };

    Use use = Use::None;
    uint8_t held = 0;           // after a store: this many bytes before `address` have yet to reach UB
    bool advancedAr = false;    // in the last store of what Squeeze kept
    uint64_t address = 0;       // in UB, of the next load or store
    const void* name = nullptr; // of the register that was stored last
    uint8_t bytes[kBytes] = {};
    uint8_t taints[kBytes] = {};
};

} // namespace fractile::isa

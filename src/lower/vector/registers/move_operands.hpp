// The registers and masks of a load or store, as bytes and taints in the order that they have in UB.
#pragma once

#include <bit>

#include <fractile/vector/registers/computing.hpp>
#include <fractile/vector/registers/moves.hpp>

#include "device/cores/mistakes.hpp"
#include "device/cores/vector_function.hpp"
#include "device/units/vector/registers/mask_bits.hpp"

namespace fractile::registers {

using device::Pairing;
using device::RegisterTaints;
using device::VectorFunction;
using isa::kRegisterBytes;

inline constexpr uint32_t kRegisterBlocks = kRegisterBytes / kLineBytes;

inline constexpr MaskRegister kNoLane = {.taint = check::kWritten};

// The offset of a pointer in UB, with a finding unless that is a multiple of `alignment`.
inline uint64_t AlignedOffset(VectorFunction& function, const char* call, const char* operand, Source pointer,
                              uint32_t alignment = kLineBytes)
{
    const uint64_t offset = function.OffsetOf(pointer);
    function.RequireAlignment(call, operand, offset, alignment);
    return offset;
}

// The content of one register or two.
struct Image {
    Image() = default;
    Image(VectorFunction& function, const char* call, const Stored& source);

    // For writing. If the image had no taints so far, they are cleared first.
    check::Taint* Taints();
    const check::Taint* TaintsAt(uint32_t offset) const { return isTainted ? &taints[offset] : nullptr; }
    check::Taint FirstTaint(uint32_t offset, uint32_t count) const;
    void Taint(uint32_t offset, uint32_t count, check::Taint taint);

    // Reads `count` bytes of UB to `offset`.
    void Load(VectorFunction& function, const check::RegisterAccess& load, uint32_t offset, uint64_t from,
              uint32_t count, bool mayRunPast = false);
    void CopyTo(const Loaded& target) const;

    std::array<uint8_t, 2 * kRegisterBytes> bytes;
    std::array<check::Taint, 2 * kRegisterBytes> taints;
    bool isTainted = false; // otherwise `taints` means nothing
};

// The lanes that a mask selects, or may select since their bits are tainted.
class Selection {
public:
    Selection(VectorFunction& function, const char* call, const MaskRegister& mask, uint32_t laneBytes);

    // Offsets count bytes of a register.
    bool Has(uint32_t offset) const { return units::HasBit(bytes_.data(), offset); }
    bool HasAny(uint32_t begin, uint32_t end) const { return units::AnyBit(bytes_.data(), begin, end); }
    template <class Visit>
    void ForEachRun(uint32_t begin, uint32_t end, Visit&& visit) const
    {
        units::ForEachRunOfBits(bytes_.data(), begin, end, visit);
    }

    // Of the bit of the lane that starts there.
    check::Taint TaintAt(uint32_t offset) const { return taints_ ? (*taints_)[offset] : check::kWritten; }

    // Taints each lane of the image whose bit in the mask is tainted. The image has `imageLaneBytes` for a lane.
    void TaintUncertainLanes(Image& image, uint32_t imageLaneBytes) const;

private:
    uint32_t laneBytes_;
    std::array<uint64_t, MaskRegister::kWords> bytes_;
    std::optional<RegisterTaints> taints_;
};

// Whether each word of the mask has all of `bits`, tainted or not.
[[gnu::always_inline]] inline bool HasInEveryWord(const MaskRegister& mask, uint64_t bits)
{
    return (bits & ~(mask.bits[0] & mask.bits[1] & mask.bits[2] & mask.bits[3])) == 0;
}

inline bool SelectsAll(const MaskRegister& mask, uint32_t laneBytes)
{
    return mask.taint == check::kWritten && HasInEveryWord(mask, units::LaneBits(laneBytes));
}

// The bytes of the lanes that an untainted mask selects, if those are the first ones, as at the end of a row. Otherwise
// 0.
inline uint32_t BytesOfFirstLanes(const MaskRegister& mask, uint64_t laneBits)
{
    uint32_t bytes = 0;
    for (uint32_t word = 0; word < MaskRegister::kWords; ++word) {
        const int leading = bytes == 64 * word ? std::countr_zero(~mask.bits[word] & laneBits) : 0;
        if (leading < 64 && (mask.bits[word] & laneBits) >> leading != 0) {
            return 0;
        }
        bytes += leading;
    }
    return mask.taint == 0 ? bytes : 0;
}

// A finding if the two are one register, or one mask.
void RequireTwoDestinations(const char* call, const void* first, const void* second);

// Indices of 1, 2 or 4 bytes, as uint32_t.
void WidenIndices(InstructionSet set, uint32_t* wide, const uint8_t* indices, uint32_t count, uint32_t bytes);

// A lane function of unsigned integers, in place, with a scalar for its second operand.
void ApplyScalar(InstructionSet set, vector::Op op, void* array, uint64_t scalar, uint32_t count, uint32_t bytes);

// Keeps the first bit of each `step`. The bytes of the image have the taints of their bits.
Image ImageOfMask(VectorFunction& function, const char* call, const MaskRegister& mask, uint32_t step);

// Bit b of the mask is bit b * step / copies of the image from `offset` on.
void CopyToMask(VectorFunction& function, MaskRegister& mask, const Image& image, uint32_t offset, uint32_t step,
                uint32_t copies);

} // namespace fractile::registers

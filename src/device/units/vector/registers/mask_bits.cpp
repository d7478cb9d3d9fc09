#include "device/units/vector/registers/mask_bits.hpp"

#include <bit>

#include <fractile/isa/register_operation.hpp>

namespace fractile::units {
namespace {

constexpr uint32_t kWordsInMask = isa::MaskRegister::kWords;

// Runs of `length` ones, every `period` bits.
constexpr uint64_t RunsOfOnes(uint32_t length, uint32_t period)
{
    return period == 64 ? UINT64_MAX >> (64 - length) : isa::FirstBytesOf(period) * ((uint64_t{1} << length) - 1);
}

// Every kPitch-th run of kRun bits in a word, side by side. Each step joins neighbouring runs.
template <uint32_t kPitch, uint32_t kRun = 1>
constexpr uint64_t EveryNthBit(uint64_t word)
{
    word &= RunsOfOnes(kRun, kRun * kPitch);
    if constexpr (kRun * kPitch == 64) {
        return word;
    } else {
        return EveryNthBit<kPitch, 2 * kRun>(word | word >> kRun * (kPitch - 1));
    }
}

// Its inverse, on the low bits of a word.
template <uint32_t kPitch, uint32_t kRun = 1>
constexpr uint64_t ToEveryNthBit(uint64_t word)
{
    if constexpr (kRun * kPitch < 64) {
        word = ToEveryNthBit<kPitch, 2 * kRun>(word);
        word |= word << kRun * (kPitch - 1);
    }
    return word & RunsOfOnes(kRun, kRun * kPitch);
}

template <uint32_t kPitch>
MaskWords CloseUpBits(const uint64_t* mask, uint32_t start)
{
    MaskWords bits = {};
    for (uint32_t word = 0; word < kWordsInMask; ++word) {
        bits[word / kPitch] |= EveryNthBit<kPitch>(mask[word] >> start) << word % kPitch * (64 / kPitch);
    }
    return bits;
}

template <uint32_t kPitch>
void SpaceOutBits(uint64_t* mask, const MaskWords& bits)
{
    for (uint32_t word = 0; word < kWordsInMask; ++word) {
        mask[word] = ToEveryNthBit<kPitch>(bits[word / kPitch] >> word % kPitch * (64 / kPitch));
    }
}

template <uint32_t kWidth>
MaskPair AlternateBits(const MaskPair& masks)
{
    MaskPair result;
    for (uint32_t word = 0; word < result.size(); ++word) {
        const auto spaced = [&](uint32_t first) {
            return ToEveryNthBit<2, kWidth>(masks[first + word / 2] >> word % 2 * 32);
        };
        result[word] = spaced(0) | spaced(kWordsInMask) << kWidth;
    }
    return result;
}

template <uint32_t kWidth>
MaskPair DealOutBits(const MaskPair& masks)
{
    MaskPair result = {};
    for (uint32_t word = 0; word < masks.size(); ++word) {
        result[word / 2] |= EveryNthBit<2, kWidth>(masks[word]) << word % 2 * 32;
        result[kWordsInMask + word / 2] |= EveryNthBit<2, kWidth>(masks[word] >> kWidth) << word % 2 * 32;
    }
    return result;
}

} // namespace

MaskWords BitsOfLanes(const uint64_t* mask, uint32_t pitch, uint32_t start)
{
    static constexpr std::array kByPitch = {CloseUpBits<1>, CloseUpBits<2>, CloseUpBits<4>, CloseUpBits<8>};
    return kByPitch[std::countr_zero(pitch)](mask, start);
}

void SetBitsOfLanes(uint64_t* mask, const MaskWords& bits, uint32_t pitch)
{
    static constexpr std::array kByPitch = {SpaceOutBits<1>, SpaceOutBits<2>, SpaceOutBits<4>, SpaceOutBits<8>};
    kByPitch[std::countr_zero(pitch)](mask, bits);
}

MaskPair AlternateGroups(const MaskPair& masks, uint32_t width)
{
    static constexpr std::array kByWidth = {AlternateBits<1>, AlternateBits<2>, AlternateBits<4>};
    return kByWidth[width / 2](masks);
}

MaskPair DealOutGroups(const MaskPair& masks, uint32_t width)
{
    static constexpr std::array kByWidth = {DealOutBits<1>, DealOutBits<2>, DealOutBits<4>};
    return kByWidth[width / 2](masks);
}

} // namespace fractile::units

// The calls whose results are masks and whose sources are not the lanes of a register.
#include <fractile/vector/registers/masks.hpp>

#include "lower/vector/registers/move_operands.hpp"

namespace fractile::registers {
namespace {

using AscendC::Reg::MaskPattern;

constexpr uint32_t kMaskWords = MaskRegister::kWords;

// With the taint of a mask that was never written made explicit.
MaskRegister Resolved(VectorFunction& function, const char* call, MaskRegister mask)
{
    if (mask.taint == MaskRegister::kNeverWritten) {
        device::SetTaints(mask, function.TaintsOf(call, mask));
    }
    return mask;
}

void SettleTaint(MaskRegister& mask, check::Taint taint)
{
    const bool isTainted = std::ranges::any_of(mask.tainted, [](uint64_t word) { return word != 0; });
    mask.taint = isTainted ? taint : check::kWritten;
}

uint64_t CombineWords(MaskLogic logic, uint64_t first, uint64_t second, uint64_t mask)
{
    switch (logic) {
    case MaskLogic::Copy: return first & mask;
    case MaskLogic::Not: return ~first & mask;
    case MaskLogic::And: return first & second & mask;
    case MaskLogic::Or: return (first | second) & mask;
    case MaskLogic::Xor: return (first ^ second) & mask;
    default: return (first & mask) | (second & ~mask);
    }
}

// Two masks end to end, with groups of `width` bits. Group g of the result is group sourceOf(g), or 0 if that is none.
constexpr uint32_t kNoGroup = UINT32_MAX;

template <class SourceOf>
void MoveGroups(const char* call, std::initializer_list<MaskRegister*> results, const MaskRegister& first,
                const MaskRegister& second, uint32_t width, SourceOf sourceOf)
{
    VectorFunction* function = VectorFunction::Running(call);
    if (function == nullptr) {
        return;
    }
    const std::array sources = {Resolved(*function, call, first), Resolved(*function, call, second)};
    const uint64_t ones = (uint64_t{1} << width) - 1;
    uint32_t group = 0;
    for (MaskRegister* result : results) {
        *result = {};
        for (uint32_t bit = 0; bit < kRegisterBytes; bit += width) {
            if (const uint32_t from = sourceOf(group++); from != kNoGroup) {
                const MaskRegister& source = sources[from * width / kRegisterBytes];
                const uint32_t place = from * width % kRegisterBytes;
                result->bits[bit / 64] |= (source.bits[place / 64] >> place % 64 & ones) << bit % 64;
                result->tainted[bit / 64] |= (source.tainted[place / 64] >> place % 64 & ones) << bit % 64;
            }
        }
        SettleTaint(*result, std::max(sources[0].taint, sources[1].taint));
    }
    function->Spend(1, Pairing::Single);
}

} // namespace

MaskRegister FirstLanes(const char* call, uint32_t count, uint32_t laneBytes)
{
    const uint64_t lanes = units::LaneBits(laneBytes);
    MaskRegister mask{.bits = {lanes, lanes, lanes, lanes}, .taint = check::kWritten};
    VectorFunction* function = VectorFunction::Running(call);
    if (function == nullptr) {
        return mask;
    }
    function->Spend(1, Pairing::Dual);
    if (const uint64_t bytes = uint64_t{count} * laneBytes; bytes < kRegisterBytes) {
        units::ClearBits(mask.bits, bytes, kRegisterBytes);
        function->NoteShortUse(bytes);
    }
    return mask;
}

MaskRegister PatternOfLanes(const char* call, MaskPattern pattern, uint32_t laneBytes)
{
    const uint32_t lanes = kRegisterBytes / laneBytes;
    // In the order of the enum. M3 and M4 start with all lanes.
    const std::array<uint32_t, 16> counts = {lanes, 1, 2, 3, 4, 8, 16, 32, 64, 128, lanes, lanes, lanes / 2, lanes / 4};
    const auto number = static_cast<size_t>(pattern);
    MaskRegister mask =
        FirstLanes(call, InRange(call, "the pattern", number, 0, counts.size() - 1) ? counts[number] : 0, laneBytes);
    const uint32_t period = pattern == MaskPattern::M3 ? 3 : 4;
    for (uint32_t lane = 0; (pattern == MaskPattern::M3 || pattern == MaskPattern::M4) && lane < lanes; ++lane) {
        if (lane % period != 0) {
            units::ClearBits(mask.bits, lane * laneBytes, (lane + 1) * laneBytes);
        }
    }
    return mask;
}

MaskRegister MaskOfCore(const char* call, uint32_t laneBytes)
{
    MaskRegister mask;
    if (VectorFunction* function = VectorFunction::Running(call)) {
        Image image;
        std::memcpy(image.bytes.data(), function->OwnCall().vectorMask.data(), sizeof function->OwnCall().vectorMask);
        CopyToMask(*function, mask, image, 0, 1, laneBytes);
        function->Spend(1, Pairing::Dual);
        if (!SelectsAll(mask, laneBytes)) {
            function->NoteShortUse(1);
        }
    }
    return mask;
}

void MaskFromRegister(const char* call, MaskRegister& dst, const Register& src, int64_t part, uint32_t laneBytes)
{
    const uint32_t partBytes = sizeof dst.bits / laneBytes;
    VectorFunction* function = VectorFunction::Running(call);
    if (function != nullptr && InRange(call, "part", part, 0, kRegisterBytes / partBytes - 1)) {
        CopyToMask(*function, dst, Image(*function, call, {&src, nullptr, laneBytes}), part * partBytes, 1, laneBytes);
        function->Spend(4, Pairing::Single);
        function->NoteShortUse((part + 1) * partBytes);
    }
}

void CombineMasks(const char* call, MaskLogic logic, MaskRegister& dst, const MaskRegister& first,
                  const MaskRegister& second, const MaskRegister* mask)
{
    VectorFunction* function = VectorFunction::Running(call);
    if (function == nullptr) {
        return;
    }
    const MaskRegister all{.bits = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}, .taint = check::kWritten};
    const std::array sources = {Resolved(*function, call, first), Resolved(*function, call, second),
                                Resolved(*function, call, mask != nullptr ? *mask : all)};
    const check::Taint taint = std::max({sources[0].taint, sources[1].taint, sources[2].taint});
    for (uint32_t word = 0; word < kMaskWords; ++word) {
        // A bit of the result is tainted if other values of the tainted bits would change it.
        const auto flipping = [&](uint32_t flips) {
            const auto wordOf = [&](uint32_t source) {
                return sources[source].bits[word] ^ ((flips >> source & 1) != 0 ? sources[source].tainted[word] : 0);
            };
            return CombineWords(logic, wordOf(0), wordOf(1), wordOf(2));
        };
        dst.bits[word] = flipping(0);
        dst.tainted[word] = 0;
        for (uint32_t flips = 1; taint != check::kWritten && flips < 1U << sources.size(); ++flips) {
            dst.tainted[word] |= flipping(flips) ^ dst.bits[word];
        }
    }
    SettleTaint(dst, taint);
    function->Spend(1, Pairing::Dual);
}

void PackMask(const char* call, MaskRegister& dst, const MaskRegister& src, bool toHighHalf)
{
    constexpr uint32_t kHalf = kRegisterBytes / 2;
    MoveGroups(call, {&dst}, src, src, 1,
               [&](uint32_t bit) { return (bit >= kHalf) == toHighHalf ? bit % kHalf * 2 : kNoGroup; });
}

void UnpackMask(const char* call, MaskRegister& dst, const MaskRegister& src, bool fromHighHalf)
{
    const uint32_t start = fromHighHalf ? kRegisterBytes / 2 : 0;
    MoveGroups(call, {&dst}, src, src, 1, [&](uint32_t bit) { return bit % 2 == 0 ? start + bit / 2 : kNoGroup; });
}

void InterleaveMasks(const char* call, MaskRegister& low, MaskRegister& high, const MaskRegister& even,
                     const MaskRegister& odd, uint32_t laneBytes)
{
    const uint32_t lanes = kRegisterBytes / laneBytes;
    MoveGroups(call, {&low, &high}, even, odd, laneBytes, [&](uint32_t lane) { return lane % 2 * lanes + lane / 2; });
}

void DeinterleaveMasks(const char* call, MaskRegister& even, MaskRegister& odd, const MaskRegister& low,
                       const MaskRegister& high, uint32_t laneBytes)
{
    const uint32_t lanes = kRegisterBytes / laneBytes;
    MoveGroups(call, {&even, &odd}, low, high, laneBytes,
               [&](uint32_t lane) { return lane < lanes ? 2 * lane : 2 * (lane - lanes) + 1; });
}

} // namespace fractile::registers

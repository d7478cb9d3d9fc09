// The calls whose results are masks and whose sources are not the lanes of a register.
#include <fractile/vector/registers/masks.hpp>

#include "lower/vector/registers/move_operands.hpp"

namespace fractile::registers {
namespace {

using AscendC::Reg::MaskPattern;

constexpr uint32_t kMaskWords = MaskRegister::kWords;

// With the taint of a mask that was never written made explicit.
MaskRegister WithExplicitTaint(VectorFunction& function, const char* call, MaskRegister mask)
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

// Moves groups of `width` bits from two masks into two. A result that is null is dropped.
void MoveGroups(const char* call, units::MaskPair (*move)(const units::MaskPair&, uint32_t), uint32_t width,
                const std::array<MaskRegister*, 2>& results, const MaskRegister& first, const MaskRegister& second)
{
    VectorFunction* function = VectorFunction::Running(call);
    if (function == nullptr) {
        return;
    }
    RequireTwoDestinations(call, results[0], results[1]);
    const std::array sources = {WithExplicitTaint(*function, call, first), WithExplicitTaint(*function, call, second)};
    const auto moved = [&](const uint64_t* low, const uint64_t* high) {
        units::MaskPair pair;
        std::copy_n(high, kMaskWords, std::copy_n(low, kMaskWords, pair.begin()));
        return move(pair, width);
    };
    const check::Taint taint = std::max(sources[0].taint, sources[1].taint);
    const units::MaskPair bits = moved(sources[0].bits, sources[1].bits);
    const units::MaskPair tainted =
        taint != check::kWritten ? moved(sources[0].tainted, sources[1].tainted) : units::MaskPair{};
    for (size_t half = 0; half < results.size(); ++half) {
        if (MaskRegister* result = results[half]) {
            std::copy_n(&bits[half * kMaskWords], kMaskWords, result->bits);
            std::copy_n(&tainted[half * kMaskWords], kMaskWords, result->tainted);
            SettleTaint(*result, taint);
        }
    }
    function->Timer().ComputeMask(1, Pairing::Single);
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
    function->Timer().ComputeMask(1, Pairing::Dual);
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
        function->Timer().ComputeMask(1, Pairing::Dual);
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
        function->Timer().ComputeMask(4, Pairing::Single);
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
    const std::array sources = {WithExplicitTaint(*function, call, first), WithExplicitTaint(*function, call, second),
                                WithExplicitTaint(*function, call, mask != nullptr ? *mask : kEveryLane)};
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
    function->Timer().ComputeMask(1, Pairing::Dual);
}

void PackMask(const char* call, MaskRegister& dst, const MaskRegister& src, bool toHighHalf)
{
    MoveGroups(call, units::DealOutGroups, 1, {&dst, nullptr}, toHighHalf ? kNoLane : src, toHighHalf ? src : kNoLane);
}

void UnpackMask(const char* call, MaskRegister& dst, const MaskRegister& src, bool fromHighHalf)
{
    MoveGroups(call, units::AlternateGroups, 1, {fromHighHalf ? nullptr : &dst, fromHighHalf ? &dst : nullptr}, src,
               kNoLane);
}

void InterleaveMasks(const char* call, MaskRegister& low, MaskRegister& high, const MaskRegister& even,
                     const MaskRegister& odd, uint32_t laneBytes)
{
    MoveGroups(call, units::AlternateGroups, laneBytes, {&low, &high}, even, odd);
}

void DeinterleaveMasks(const char* call, MaskRegister& even, MaskRegister& odd, const MaskRegister& low,
                       const MaskRegister& high, uint32_t laneBytes)
{
    MoveGroups(call, units::DealOutGroups, laneBytes, {&even, &odd}, low, high);
}

} // namespace fractile::registers

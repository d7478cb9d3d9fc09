// Lowers Cast, Truncate and CastDequant, and keeps the scale that some of them apply.
#include <bit>
#include <string>

#include <fractile/arch/quant_parameter.hpp>
#include <fractile/vector/table/casts.hpp>
#include <fractile/vector/table/round_mode.hpp>

#include "device/units/vector/shapes/extra_operands.hpp"
#include "lower/vector/memory/binding.hpp"

namespace fractile::classic {
namespace {

using AscendC::RoundMode;

bool IsModeOfPair(const char* call, const View& dst, const View& src, RoundMode mode)
{
    constexpr const char* kNames[] = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                      "CAST_ROUND", "CAST_TRUNC", "CAST_ODD",   "CAST_HYBRID"};
    const EnumSet<RoundMode> modes =
        vector::RoundModesOf(vector::ColumnOf(CurrentArchitecture(), vector::Form::Count), dst.type, src.type);
    // The vendor's examples bring 2201's CAST_NONE to 3510 unchanged, although its manual lists that for 2201 alone.
    const auto older = vector::Column::Tensors2201;
    const bool carriesOver = mode == RoundMode::CAST_NONE && vector::DestinationsOf(older, src.type).Has(dst.type) &&
                             vector::RoundModesOf(older, dst.type, src.type).Has(mode);
    if (modes.Has(mode) || carriesOver) {
        return true;
    }
    std::string offered;
    for (size_t index = 0; index < std::size(kNames); ++index) {
        if (modes.Has(static_cast<RoundMode>(index))) {
            offered += (offered.empty() ? "" : ", ") + std::string(kNames[index]);
        }
    }
    const auto given = static_cast<size_t>(static_cast<uint8_t>(mode));
    return Reject("{} from {} to {}: roundMode is {}, but {} has only {}", call, NameOf(src.type), NameOf(dst.type),
                  given < std::size(kNames) ? kNames[given] : "no mode", CurrentArchitecture().version, offered);
}

// Empty after a finding.
std::optional<uint64_t> ScaleWordOf(const char* call, float scale, int64_t offset, bool isSigned)
{
    constexpr int64_t kLeast = -(1 << (fractile::detail::kQuantOffsetBits - 1));
    if (!InRange(call, "offset", offset, kLeast, -kLeast - 1)) {
        return std::nullopt;
    }
    return std::bit_cast<uint32_t>(scale) | fractile::detail::QuantOffsetAndSign(offset, isSigned);
}

} // namespace

void Convert(const char* call, vector::Op op, const View& dst, const View& src, RoundMode mode, const Extent& extent,
             const CallStrides& strides)
{
    isa::Vector vector{op, {.rounding = vector::RoundingOf(mode)}};
    if (!Performs(call, CoreKind::Vector) || !BindOperands(call, vector, dst, Source::Of(src), {}) ||
        !BindLanes(call, vector, extent, strides)) {
        return;
    }
    const bool scales = src.type == DataType::Int32 && dst.type == DataType::Half;
    if (scales ? BindScale(call, vector, isa::DeqKind::ToHalf)
               : op == vector::Op::Truncate || IsModeOfPair(call, dst, src, mode)) {
        IssueElementwise(call, vector);
    }
}

void Dequantise(const char* call, const View& dst, const View& src, isa::DeqKind wanted, bool toHighHalves,
                const Extent& extent, const CallStrides& strides)
{
    isa::Vector vector{vector::Op::CastDequant};
    if (!Performs(call, CoreKind::Vector) || !BindOperands(call, vector, dst, Source::Of(src), {})) {
        return;
    }
    if (dst.type == DataType::Half) {
        if (BindLanes(call, vector, extent, strides) && BindScale(call, vector, isa::DeqKind::ToHalf)) {
            IssueElementwise(call, vector);
        }
        return;
    }
    if (strides.halves == (toHighHalves ? Halves::Low : Halves::High)) {
        Reject("{}: halfBlock is {} in the strides, but {} as a template argument, where it defaults to true; make the "
               "two agree",
               call, !toHighHalves, toHighHalves);
        return;
    }
    if (wanted == isa::DeqKind::Unset) {
        wanted = CurrentCore().vector.deqKind == isa::DeqKind::Table ? isa::DeqKind::Table : isa::DeqKind::ToBytes;
    }
    vector.dst.blockBytes = kLineBytes / 2;
    vector.dst.offset += toHighHalves ? vector.dst.blockBytes : 0;
    if (!IsMultiple(call, "the offset of dst in UB", static_cast<int64_t>(dst.address.offset), kLineBytes) ||
        !BindRepeats(call, vector, extent, strides) || !BindScale(call, vector, wanted)) {
        return;
    }
    const bool isSigned = (vector.scalar >> fractile::detail::kQuantSignedAt & 1) != 0;
    if (wanted == isa::DeqKind::ToBytes && isSigned != (dst.type == DataType::Int8)) {
        Reject("{}: dst holds {}, but the {} is {}; int8_t needs true, and uint8_t false", call, NameOf(dst.type),
               Spelt(call, "signMode of SetDeqScale", "sign_mode of asc_set_deq_scale"), isSigned);
        return;
    }
    IssueShape(call, units::ScaledBytes{vector, wanted == isa::DeqKind::Table});
}

void SetByteScale(const char* call, float scale, int64_t offset, bool isSigned)
{
    if (const std::optional<uint64_t> word = ScaleWordOf(call, scale, offset, isSigned)) {
        CurrentCore().vector.deqKind = isa::DeqKind::ToBytes;
        CurrentCore().vector.deqScale = *word;
    }
}

void SetScaleTable(const char* call, const View& table, const float* scales, const int16_t* offsets,
                   const bool* areSigned)
{
    if (!Performs(call, CoreKind::Vector) || !IsInUb(call, "vdeq", table)) {
        return;
    }
    uint64_t words[kScalesInTable];
    for (int32_t index = 0; index < kScalesInTable; ++index) {
        words[index] = ScaleWordOf(call, scales[index], offsets[index], areSigned[index]).value_or(0);
    }
    OrderStepsWithoutAutoSync(call, Pipe::S);
    std::memcpy(ScalarAccess(call, Space::UB, PointerTo(table.address), sizeof words, ScalarUse::Write, true), words,
                sizeof words);
    OrderPipes(call, Pipe::S, Pipe::V);
    CurrentCore().vector.deqKind = isa::DeqKind::Table;
    CurrentCore().vector.deqScale = table.address.offset;
}

} // namespace fractile::classic

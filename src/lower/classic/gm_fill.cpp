// Lowers the fills of GM.
#include <fractile/classic/gm_fill.hpp>

#include <fractile/classic/pipe.hpp>
#include <fractile/numeric/integer.hpp>

#include "device/cores/core.hpp"
#include "lower/classic/operands.hpp"

namespace fractile::classic {
namespace {

// A device passes the value through what the TPipe has left of UB.
void StageValueOf(const char* call, const isa::Fill& fill)
{
    uint64_t pattern = fill.value & isa::VectorLanes::LowBits(fill.elementBytes * 8U);
    for (uint32_t bits = fill.elementBytes * 8U; bits < 64; bits *= 2) {
        pattern |= pattern << bits;
    }
    const View rest = RestOf(AscendC::TPosition::VECCALC);
    const uint64_t bytes = std::min<uint64_t>(RoundUp(fill.bytes, kLineBytes), rest.size);
    device::Core::Current().StageFill(call, units::Range::Of(rest.address, bytes), pattern);
}

} // namespace

void FillElements(const char* call, const View& dst, uint64_t value, int64_t count)
{
    constexpr int64_t kMost = INT64_MAX / 64;
    // In a launch with no vector cores, Issue decides: it excuses a needless clearing, and reports any other fill.
    const bool leftToIssue = CurrentCore().vectorCores == 0 && count > 0 && count <= kMost;
    if (!leftToIssue && !(Performs(call, CoreKind::Vector) && InRange(call, "count", count, 0, kMost) && count != 0)) {
        return;
    }
    if (!IsOperand(call, "dst", dst, {Space::GM})) {
        return;
    }
    if (dst.bits == 4) {
        if (!IsMultiple(call, "the count of 4-bit elements", count, 2)) {
            return;
        }
        value = (value & 0xF) * 0x11;
    }
    const isa::Fill fill{.dst = dst.address,
                         .bytes = dst.BytesOf(count),
                         .elementBytes = static_cast<uint8_t>(dst.BytesOf(1)),
                         .value = value};
    StageValueOf(call, fill);
    Issue(call, fill);
}

} // namespace fractile::classic

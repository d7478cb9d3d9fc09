// Lowers the fills of GM.
#include <fractile/classic/vector.hpp>

#include "lower/classic/operands.hpp"

namespace fractile::classic {

void FillElements(const char* call, const View& dst, uint64_t value, int64_t count)
{
    constexpr int64_t kMost = INT64_MAX / 64;
    const bool coreJudges = CurrentCore().vectorCores == 0 && count > 0 && count <= kMost;
    if (!coreJudges && !(Performs(call, CoreKind::Vector) && InRange(call, "count", count, 0, kMost) && count != 0)) {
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
    Issue(call, isa::Fill{.dst = dst.address,
                          .bytes = dst.BytesOf(count),
                          .elementBytes = static_cast<uint8_t>(dst.BytesOf(1)),
                          .value = value});
}

} // namespace fractile::classic

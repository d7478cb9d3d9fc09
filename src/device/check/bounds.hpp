// Keeps every access inside its buffer or allocation. It runs with checks off too, as it protects the host's memory.
#pragma once

#include <algorithm>
#include <array>

#include <fractile/arch/table.hpp>

#include "device/memory/global_memory.hpp"
#include "device/report/drafts.hpp"
#include "device/units/footprint.hpp"
#include "device/units/grid.hpp"

namespace fractile::check {

// The text of a `bounds` finding. `near` is the allocation that the access misses, or leaves.
report::Message WhyOutside(const char* call, const units::Access& access,
                           const std::optional<memory::Allocation>& near);

class Bounds {
public:
    Bounds(const units::Grid& grid, report::Drafts& drafts);

    // The short path: true only if Allows would have nothing to say.
    [[gnu::always_inline]] bool SurelyAllows(const units::Footprint& footprint) const
    {
        return units::AllAccesses(
            footprint, [&](const units::Access& access) __attribute__((always_inline)) {
                const units::Range& range = access.range;
                uint64_t end = 0;
                return (range.start.offset & (access.alignment - 1)) == 0 &&
                       ((!__builtin_add_overflow(range.start.offset, range.span, &end) &&
                         end <= usable_[static_cast<size_t>(range.start.space)]) ||
                        (range.start.space == Space::GM && IsInRecentAllocation(range.start.offset, range.span)));
            });
    }

    // For a vector instruction with no gaps. Testing an unused operand too is quicker than asking whether it is used.
    [[gnu::always_inline]] bool SurelyAllows(const isa::Vector& vector) const
    {
        constexpr uint64_t kAlignedOffsetBits = UINT32_MAX & -uint64_t{kLineBytes}; // below 4 GiB, so no sum overflows
        const uint64_t count = vector.lanes.count;
        const uint64_t usable = usable_[static_cast<size_t>(Space::UB)];
        return ((vector.dst.offset | vector.a.offset | vector.b.offset) & ~kAlignedOffsetBits) == 0 &&
               vector.dst.offset + vector.dst.BytesOf(count) <= usable &&
               std::max(vector.a.offset, vector.b.offset) + vector.a.BytesOf(count) <= usable;
    }

    // False if the access must not be carried out. A misaligned one is reported, but harmless here.
    // `mayReadPadding` allows the bytes that aclrtMalloc adds to a size; the caller marks what they become.
    bool Allows(const char* call, const report::Site* site, const units::Access& access, bool mayReadPadding = false);

    // The allocation that `range` leaves, if it goes no further than those added bytes.
    std::optional<memory::Allocation> LeavesForPadding(const units::Range& range) const;

private:
    bool IsInRecentAllocation(uint64_t address, uint64_t span) const;
    bool AllowsInGm(const char* call, const report::Site* site, const units::Access& access, bool mayReadPadding);

    std::array<uint64_t, kSpaceCount> usable_ = {}; // 0 for GM
    const Architecture& architecture_;
    report::Drafts& drafts_;
    std::array<memory::Allocation, 8> recent_ = {};
    size_t replaced_ = 0;
};

} // namespace fractile::check

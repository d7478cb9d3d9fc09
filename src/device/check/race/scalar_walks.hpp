// A loop through a raw pointer makes millions of accesses to GM. Those of one source line that advance by a constant
// step are a walk, and reach the checks as one range.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "device/report/site.hpp"
#include "device/units/footprint.hpp"

namespace fractile::check {

// What findings call such an access.
inline constexpr char kRawCall[] = "a raw pointer";

class ScalarWalks {
public:
    struct Walk {
        const report::Site* site = nullptr;
        bool writes = false;
        uint64_t bytes = 0;
        uint64_t allocation = 0;
        uint64_t last = 0;
        int64_t step = 0;
        uint64_t pending = 0; // elements up to `last` that the checks have yet to see

        units::Range Pending() const;
    };

    // True if the access goes on with its line's walk, and is now pending. Otherwise the caller settles all that is
    // pending, checks the access itself, and calls Restart.
    [[gnu::always_inline]] bool Continues(const report::Site* site, bool writes, uint64_t allocation, uint64_t address,
                                          uint64_t bytes)
    {
        Walk* walk = Find(site, writes);
        if (walk == nullptr || address != walk->last + walk->step || allocation != walk->allocation ||
            bytes != walk->bytes) {
            return false;
        }
        if (walk->pending == 0) {
            order_[pendingWalks_++] = walk;
        }
        walk->last = address;
        walk->pending = walk->step == 0 ? 1 : walk->pending + 1;
        return true;
    }

    void Restart(const report::Site* site, bool writes, uint64_t allocation, uint64_t address, uint64_t bytes);

    bool IsEmpty() const { return pendingWalks_ == 0; }

    // Calls visit(walk) for each that is pending. A read comes after the writes that may have given it its value.
    template <class Visit>
    void Take(Visit&& visit)
    {
        const std::span<Walk* const> walks = Ordered();
        pendingWalks_ = 0;
        for (Walk* walk : walks) {
            visit(*walk);
            walk->pending = 0;
        }
    }

private:
    static constexpr size_t kMostWalks = 16;

    Walk* Find(const report::Site* site, bool writes)
    {
        for (size_t index = 0; index < std::min(started_, kMostWalks); ++index) {
            if (walks_[index].site == site && walks_[index].writes == writes) {
                return &walks_[index];
            }
        }
        return nullptr;
    }
    std::span<Walk* const> Ordered();

    size_t pendingWalks_ = 0;
    size_t started_ = 0;
    std::array<Walk, kMostWalks> walks_ = {};
    std::array<Walk*, kMostWalks> order_ = {}; // by their first pending access
};

} // namespace fractile::check

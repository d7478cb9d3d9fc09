// Keeps the cost of a racing access constant.
#pragma once

#include <algorithm>
#include <array>

#include "device/report/site.hpp"

namespace fractile::check {

// Counts what one access has been reported to race with. Thousands of calls can all race with one another; each has
// its finding after the first rival, and the search for more ends after a few.
class Rivals {
public:
    void Add(const report::Site* site)
    {
        ++accesses_;
        if (!AreEnough() && std::count(sites_.data(), sites_.data() + siteCount_, site) == 0) {
            sites_[siteCount_++] = site;
        }
    }

    bool AreEnough() const { return siteCount_ == sites_.size() || accesses_ >= kMostAccesses; }

private:
    static constexpr size_t kMostAccesses = 64;

    std::array<const report::Site*, 8> sites_ = {};
    size_t siteCount_ = 0;
    size_t accesses_ = 0;
};

} // namespace fractile::check

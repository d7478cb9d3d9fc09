// Starts walks, and orders them for the checks.
#include "device/check/race/scalar_walks.hpp"

#include "device/units/overlap.hpp"

namespace fractile::check {

units::Range ScalarWalks::Walk::Pending() const
{
    const uint64_t first = last - (pending - 1) * step;
    return units::Range::Of({Space::GM, std::min(first, last)}, bytes, {units::Loop{pending, std::abs(step)}, {}, {}});
}

void ScalarWalks::Restart(const report::Site* site, bool writes, uint64_t allocation, uint64_t address, uint64_t bytes)
{
    Walk* known = Find(site, writes);
    Walk& walk = known != nullptr ? *known : walks_[started_++ % kMostWalks];
    auto step = static_cast<int64_t>(known != nullptr && walk.allocation == allocation ? address - walk.last : 0);
    step = std::abs(step) < static_cast<int64_t>(bytes) ? 0 : step;
    walk = {site, writes, bytes, allocation, address, step};
}

std::span<ScalarWalks::Walk* const> ScalarWalks::Ordered()
{
    const std::span walks(order_.data(), pendingWalks_);
    // As in `p[i] = p[i] + 1`, where each element is read before it is written.
    const auto comesBefore = [](const Walk& read, const Walk& write) {
        return read.step == write.step && read.bytes == write.bytes &&
               read.last - read.pending * read.step == write.last - write.pending * write.step;
    };
    std::array<Walk*, kMostWalks> late = {};
    size_t early = 0;
    size_t lateCount = 0;
    const std::array<Walk*, kMostWalks> given = order_;
    for (size_t index = 0; index < walks.size(); ++index) {
        Walk& walk = *given[index];
        const bool isLate =
            !walk.writes && std::any_of(&given[index] + 1, given.data() + walks.size(), [&](const Walk* later) {
                return later->writes && !comesBefore(walk, *later) &&
                       units::SpansOverlap(walk.Pending(), later->Pending());
            });
        (isLate ? late[lateCount++] : walks[early++]) = &walk;
    }
    std::copy_n(late.begin(), lateCount, order_.begin() + early);
    return walks;
}

} // namespace fractile::check

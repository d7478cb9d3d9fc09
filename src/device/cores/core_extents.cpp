// Tells the checker of a core's buffers, and of the instructions that leave them.
#include "device/cores/core.hpp"

namespace fractile::device {

uint32_t Core::AddExtent(check::Extent extent)
{
    if (!checker_) {
        return 0;
    }
    extent.since = checker_->order.ScalarTick();
    return checker_->extents.Add(extent, [&] { return Site(); });
}

void Core::JudgeOverruns(const char* call, const report::Site* site, const units::Instruction& instruction,
                         const units::Footprint& footprint)
{
    // A Matmul object lays its tiles over whatever the kernel has in L0.
    const bool mayBeOfMatmul = kind == CoreKind::Cube && (matmul != nullptr || service.servedSite != nullptr);
    for (const units::Access& access : footprint) {
        if (!pipes_.IsInFunction() && (access.range.start.owner != 0 || !mayBeOfMatmul)) {
            std::ranges::move(checker_->Judge({call, site, access, checker_->order.ScalarTick(), &instruction}),
                              std::back_inserter(overrunMarks_));
        }
    }
}

void Core::MarkOverruns(Pipe pipe)
{
    for (check::Mark& mark : std::exchange(overrunMarks_, {})) {
        Mark(pipe, std::move(mark));
    }
}

} // namespace fractile::device

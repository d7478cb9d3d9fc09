// A core's buffers: places its on-chip arrays, and tells the checker of each buffer and of the calls that leave one.
#include <utility>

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

void* Core::ReserveArray(Space space, const void* declaration, size_t bytes, const char* name)
{
    if (!Reaches(space)) {
        RequireCoreOf(OwnerOf(space), report::Say("the array '{}' in {}", name, NameOf(space)));
    }
    const auto index = static_cast<size_t>(space);
    const uint32_t taken = std::max(handedOut[index], arrays.allocated[index]);
    const auto [offset, isLate] = launch_.PlaceOfArray(space, declaration, bytes, space == Space::UB && taken != 0);
    if (offset + bytes > architecture->BytesOf(space)) {
        Stop(FindingKind::Capacity,
             report::Say("the array '{}' takes {} bytes after {} of earlier arrays: {} needs {} bytes, has {}", name,
                         bytes, offset, NameOf(space), offset + bytes, architecture->BytesOf(space)));
    }
    if (offset < taken && offset + bytes > arrays.ends[index]) {
        Stop(
            FindingKind::Capacity,
            report::Say("the array '{}' needs {} bytes of {}, whose first {} a TPipe or a LocalMemAllocator has handed "
                        "out; {}",
                        name, bytes, NameOf(space), taken, OnChipArrays::RemedyForClash(space)));
    }
    if (isLate) {
        arrays.lateStart = std::min(arrays.lateStart, static_cast<uint32_t>(offset));
    } else {
        arrays.ends[index] = std::max(arrays.ends[index], static_cast<uint32_t>(offset + bytes));
    }
    AddExtent({check::Extent::Kind::Array, space, offset, offset + bytes, name});
    return buffers[index] + offset;
}

void Core::JudgeOverruns(const char* call, const report::Site* site, const units::Instruction& instruction,
                         const units::Footprint& footprint)
{
    // A Matmul object lays its tiles over whatever the kernel has in L0.
    const bool mayBeOfMatmul = kind == CoreKind::Cube && (matmul != nullptr || service.servedSite != nullptr);
    for (const units::Access& access : footprint) {
        if (!pipes_.IsInFunction() && (access.range.start.owner != 0 || !mayBeOfMatmul)) {
            std::ranges::move(checker_->JudgeOverrun({call, site, access, checker_->order.ScalarTick(), &instruction}),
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

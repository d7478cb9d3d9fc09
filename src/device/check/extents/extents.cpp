// Keeps a core's extents in a table of bounded size, and follows the buffers of queues from AllocTensor to FreeTensor.
#include "device/check/extents/extents.hpp"

#include <algorithm>
#include <utility>

namespace fractile::check {
namespace {

bool HaveSameBytes(const Extent& first, const Extent& second)
{
    return first.space == second.space && first.start == second.start && first.end == second.end;
}

} // namespace

bool Extents::IsInOneBuffer(Space space, uint64_t offset, uint64_t span) const
{
    return std::ranges::any_of(laidOut_[static_cast<size_t>(space)],
                               [&](uint16_t slot) { return table_[slot].Holds(offset, span); });
}

uint16_t& Extents::RecentSlotFor(const Extent& extent)
{
    // The operands of a product often lie at the same offsets of their memories.
    const uint64_t key = (extent.start * 31 + extent.end) * kSpaceCount + static_cast<uint64_t>(extent.space);
    return recent_[key * report::kHashFactor >> 58];
}

std::optional<uint32_t> Extents::FindKnown(const Extent& extent)
{
    std::optional<uint32_t> owner;
    for (const uint16_t slot : laidOut_[static_cast<size_t>(extent.space)]) {
        const Extent& known = table_[slot];
        const bool isSame = HaveSameBytes(known, extent);
        if (extent.kind == Extent::Kind::Placed) {
            if (isSame && known.kind == Extent::Kind::Allocated) {
                return known.owner;
            }
            // A tensor that is carved out of a buffer is held to that buffer, as a pointer is.
            owner = known.Holds(extent.start, extent.Bytes()) ? std::optional(0U) : owner;
        } else if (isSame && known.kind == extent.kind && known.number == extent.number) {
            if (extent.kind == Extent::Kind::Queued) {
                AssignNumber(extent.number, slot);
            }
            return known.owner;
        }
    }
    if (const uint16_t slot = RecentSlotFor(extent);
        !owner && slot != 0 && table_[slot].kind == extent.kind && HaveSameBytes(table_[slot], extent)) {
        return table_[slot].owner;
    }
    return owner;
}

uint32_t Extents::Insert(Extent extent)
{
    constexpr size_t kUsualCount = 16;
    std::vector<uint16_t>& laidOut = laidOut_[static_cast<size_t>(extent.space)];
    size_t slot = std::max<size_t>(table_.size(), 1);
    if (extent.IsLaidOut() && laidOut.size() == kMostLaidOut) {
        slot = 0;
    } else if (slot <= kSlotMask) {
        table_.reserve(kUsualCount);
        table_.resize(slot + 1);
        extent.owner = slot + core_ * kOneCore;
    } else {
        slot = 0;
        for (size_t tried = 0; tried < kSlotMask && slot == 0; ++tried) {
            reused_ = reused_ % kSlotMask + 1;
            slot = table_[reused_].IsLaidOut() ? 0 : reused_;
        }
        extent.owner = IdentityOf(table_[slot].owner + kOneReuse);
    }
    if (extent.kind == Extent::Kind::Queued) {
        AssignNumber(extent.number, slot);
    }
    if (slot == 0) {
        return 0;
    }
    table_[slot] = extent;
    if (extent.IsLaidOut()) {
        laidOut.push_back(slot);
    } else {
        RecentSlotFor(extent) = slot;
    }
    return extent.owner;
}

void Extents::AssignNumber(uint8_t number, uint16_t slot)
{
    if (numbered_[number] != 0) {
        WarnIfHeld(table_[numbered_[number]]);
    }
    numbered_[number] = slot;
}

uint32_t Extents::OwnerOfBuffer(uint8_t number) const
{
    return numbered_[number] != 0 ? table_[numbered_[number]].owner : 0;
}

void Extents::Take(uint8_t number, const report::Site* site)
{
    if (numbered_[number] != 0) {
        Extent& buffer = table_[numbered_[number]];
        buffer.isHeld = true;
        buffer.isWritten = false;
        buffer.takenAt = site;
    }
}

void Extents::Free(uint8_t number, const report::Site* site)
{
    if (numbered_[number] != 0) {
        Extent& buffer = table_[numbered_[number]];
        buffer.isHeld = false;
        buffer.freedAt = site;
        buffer.owner += kOneFree;
    }
}

// Only a warning: it changes no result by itself, and kernels keep such a tensor as scratch space.
void Extents::WarnIfHeld(Extent& buffer)
{
    if (std::exchange(buffer.isHeld, false) && buffer.takenAt != nullptr) {
        leaks_.Add({Severity::Warning, FindingKind::Lifetime, buffer.takenAt,
                    report::Say("AllocTensor takes a buffer of a {} queue that is never freed; call FreeTensor after "
                                "its last use, or keep it in a TBuf",
                                buffer.name)});
    }
}

void Extents::WarnOfHeldBuffers()
{
    for (Extent& extent : table_) {
        WarnIfHeld(extent);
    }
    // A call that is refused often leaves a tensor held, and one mistake should be one finding.
    if (!drafts_.HasErrors()) {
        drafts_.Add(leaks_);
    }
}

void Extents::EndBuffersOfPipe()
{
    for (std::vector<uint16_t>& slots : laidOut_) {
        std::erase_if(slots, [&](uint16_t slot) {
            Extent& buffer = table_[slot];
            const bool ends = buffer.kind == Extent::Kind::Plain || buffer.kind == Extent::Kind::Queued;
            if (ends) {
                WarnIfHeld(buffer);
                buffer = {.owner = buffer.owner};
            }
            return ends;
        });
    }
    numbered_ = {};
}

const Extent* Extents::Find(uint32_t owner) const
{
    const auto isIt = [&](const Extent& extent) {
        return IdentityOf(extent.owner) == IdentityOf(owner) && extent.kind != Extent::Kind::Gone;
    };
    if (!IsOwn(owner)) {
        const auto found = std::ranges::find_if(borrowed_, isIt);
        return found != borrowed_.end() ? &*found : nullptr;
    }
    const size_t slot = owner & kSlotMask;
    return slot < table_.size() && isIt(table_[slot]) ? &table_[slot] : nullptr;
}

const Extent* Extents::At(const isa::Address& address, units::Tick tick) const
{
    const Extent* furthest = nullptr;
    for (const uint16_t slot : laidOut_[static_cast<size_t>(address.space)]) {
        const Extent& buffer = table_[slot];
        if (buffer.Holds(address.offset, 1) && buffer.since <= tick &&
            (furthest == nullptr || buffer.end > furthest->end)) {
            furthest = &buffer;
        }
    }
    return furthest;
}

void Extents::Lend(const isa::Address& tensor, std::vector<Extent>& lent) const
{
    const Extent* extent = tensor.owner != 0 ? Find(tensor.owner) : nullptr;
    if (extent != nullptr && extent->IsLaidOut()) {
        for (const uint16_t slot : laidOut_[static_cast<size_t>(extent->space)]) {
            lent.push_back(table_[slot]);
        }
    } else if (extent != nullptr) {
        lent.push_back(*extent);
    }
}

} // namespace fractile::check

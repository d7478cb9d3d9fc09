// An extent is a buffer within a core's memories: the bytes that its tensors may touch. The address of a classic tensor
// carries an owner, which is the number of its extent.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "device/report/drafts.hpp"
#include "device/units/issued.hpp"

namespace fractile::check {

struct Extent {
    // The first four are laid out side by side by a library: a TBuf, a queue's buffer, an on-chip array, and a tensor
    // of a LocalMemAllocator. The kernel itself gives the size of the next two, perhaps loosely: a LocalTensor at an
    // address, and a GlobalTensor.
    enum class Kind : uint8_t { Plain, Queued, Array, Allocated, Placed, Global, Gone };

    Kind kind = Kind::Gone;
    Space space = Space::GM;
    uint64_t start = 0;
    uint64_t end = UINT64_MAX;
    const char* name = nullptr; // of an array, or of a queue's position
    uint8_t number = 0;         // of a queue's buffer, in the TPipe
    bool isHeld = false;        // between AllocTensor and FreeTensor
    bool isWritten = false;     // since AllocTensor
    uint32_t owner = 0;         // what the addresses of its tensors carry; FreeTensor changes it
    units::Tick since = 0;
    const report::Site* site = nullptr;
    const report::Site* takenAt = nullptr;
    const report::Site* freedAt = nullptr;

    bool IsLaidOut() const { return kind < Kind::Placed; }
    bool Holds(uint64_t offset, uint64_t bytes) const { return offset >= start && offset + bytes <= end; }
    uint64_t Bytes() const { return end - start; }
};

class Extents {
public:
    // `core` tells the cores of a block apart.
    Extents(uint32_t core, report::Drafts& drafts) : core_(core), drafts_(drafts) {}

    // The short path: true only if no access leaves its buffer. The accesses have passed the bounds check.
    template <class Description>
    [[gnu::always_inline]] bool Contain(const Description& description)
    {
        return units::AllAccesses(
            description, [&](const units::Access& access) __attribute__((always_inline)) { return Contain(access); });
    }
    [[gnu::always_inline]] bool Contain(const units::Access& access)
    {
        const isa::Address& start = access.range.start;
        if (start.owner == 0) {
            return laidOut_[static_cast<size_t>(start.space)].empty() ||
                   IsInOneBuffer(start.space, start.offset, access.range.span);
        }
        const size_t slot = start.owner & kSlotMask;
        if (slot >= table_.size() || table_[slot].owner != start.owner) {
            return false;
        }
        table_[slot].isWritten |= access.use != units::Use::Read;
        return table_[slot].Holds(start.offset, access.range.span);
    }

    // For an instruction that runs when scalar code may have gone on to free its buffer.
    bool ContainsLate(const units::Range& range) const
    {
        const Extent* extent = range.start.owner != 0 ? Find(range.start.owner) : nullptr;
        return extent != nullptr ? extent->Holds(range.start.offset, range.span)
                                 : IsInOneBuffer(range.start.space, range.start.offset, range.span);
    }

    // Returns the owner for its tensors, or 0 if there is no room. `findSite` is called only for a new extent.
    template <class FindSite>
    uint32_t Add(Extent extent, FindSite&& findSite)
    {
        if (const std::optional<uint32_t> known = FindKnown(extent)) {
            return *known;
        }
        extent.site = findSite();
        return Insert(extent);
    }

    // The buffers of queues, by their numbers.
    uint32_t OwnerOfBuffer(uint8_t number) const;
    void Take(uint8_t number, const report::Site* site);
    void Free(uint8_t number, const report::Site* site);

    // Tensors that outlive their TPipe's buffers are plain addresses from then on: libraries rely on that.
    void EndBuffersOfPipe();

    // When the core has ended.
    void WarnOfHeldBuffers();

    // Null if the extent is forgotten. It may have been freed since, and then has another `owner`.
    const Extent* Find(uint32_t owner) const;

    // For a pointer: of the buffers that were laid out by `tick` and hold this byte, the one that reaches furthest.
    const Extent* At(const isa::Address& address, units::Tick tick) const;

    // All that belong to the core of `extent`.
    std::span<const Extent> OfSameCoreAs(const Extent& extent) const
    {
        return IsOwn(extent.owner) ? table_ : borrowed_;
    }

    // A cube core that works for a vector core checks that core's tensors.
    void Lend(const isa::Address& tensor, std::vector<Extent>& lent) const;
    void Borrow(const std::vector<Extent>& lent) { borrowed_ = lent; }

    // The same for all tensors of a buffer, however often it has been freed.
    static constexpr uint32_t IdentityOf(uint32_t owner) { return owner & (kOneFree - 1); }

private:
    // The fields of an owner, from its lowest bit: its slot in the table, its core, how often the slot has been reused,
    // and how often the buffer has been freed.
    static constexpr uint32_t kSlotMask = (1U << 10) - 1;
    static constexpr uint32_t kOneCore = 1U << 10;
    static constexpr uint32_t kOneReuse = 1U << 12;
    static constexpr uint32_t kOneFree = 1U << 20;
    static constexpr size_t kMostLaidOut = 256; // in one memory

    bool IsOwn(uint32_t owner) const { return owner % kOneReuse / kOneCore == core_; }
    bool IsInOneBuffer(Space space, uint64_t offset, uint64_t span) const;
    std::optional<uint32_t> FindKnown(const Extent& extent);
    uint32_t Insert(Extent extent);
    uint16_t& RecentSlotFor(const Extent& extent);
    void AssignNumber(uint8_t number, uint16_t slot);
    void WarnIfHeld(Extent& buffer);

    uint32_t core_;
    report::Drafts& drafts_;
    report::Drafts leaks_;
    std::vector<Extent> table_; // slot 0 stays empty
    std::vector<Extent> borrowed_;
    std::array<std::vector<uint16_t>, kSpaceCount> laidOut_;
    std::array<uint16_t, UINT8_MAX + 1> numbered_ = {};
    std::array<uint16_t, 64> recent_ = {}; // kernels state the same tensors again and again
    size_t reused_ = 0;
};

} // namespace fractile::check

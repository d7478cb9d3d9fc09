// Equal buffers that take turns in one memory, each guarded by a mutex of the library's own.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include <fractile/matmul/modules.hpp>
#include <fractile/runtime/issue.hpp>

namespace fractile {

// The work that is issued on `pipe` while one lives has the buffer to itself: it follows all work that other pipes did
// under earlier locks of that mutex.
class BufferLock {
public:
    BufferLock(const char* call, Pipe pipe, uint8_t mutex) : call_(call), mutex_{pipe, mutex}
    {
        Issue(call_, isa::Lock{mutex_});
    }
    BufferLock(const BufferLock&) = delete;
    BufferLock& operator=(const BufferLock&) = delete;
    ~BufferLock() { Issue(call_, isa::Unlock{mutex_}); }

private:
    const char* call_;
    isa::Mutex mutex_;
};

struct SlotPlan {
    uint64_t start = 0;
    int64_t bytes = 0; // of one
    int64_t count = 0;

    bool operator==(const SlotPlan&) const = default;
};

// Which part of an operand a buffer holds.
struct SlotTag {
    int64_t across = 0;
    int64_t alongK = 0;

    bool operator==(const SlotTag&) const = default;
};

struct Slot {
    isa::Address address = {};
    uint8_t mutex = 0;
    std::optional<SlotTag> tag = {};
    StagedWindow staged = {};
};

class Slots {
public:
    // Slot i gets the mutex `firstMutex` + i.
    void Arrange(Space space, const SlotPlan& plan, uint8_t firstMutex)
    {
        count_ = plan.count;
        for (int64_t index = 0; index < count_; ++index) {
            slots_[index] = {isa::Address{space, plan.start} + index * plan.bytes,
                             static_cast<uint8_t>(firstMutex + index)};
        }
    }

    void ClearTags()
    {
        for (Slot& slot : *this) {
            slot.tag.reset();
        }
    }

    Slot* Find(const SlotTag& tag)
    {
        Slot* found = std::ranges::find(begin(), end(), tag, &Slot::tag);
        return found == end() ? nullptr : found;
    }

    // The slot that was taken longest ago. From now on it holds `tag`.
    Slot& Take(const std::optional<SlotTag>& tag = {})
    {
        newest_ = (newest_ + 1) % count_;
        slots_[newest_].tag = tag;
        return slots_[newest_];
    }

    Slot& At(const isa::Address& address)
    {
        return *std::ranges::find(begin(), end(), address.offset, [](const Slot& slot) { return slot.address.offset; });
    }

    Slot& Newest() { return slots_[newest_ % count_]; }
    Slot* begin() { return slots_.data(); }
    Slot* end() { return slots_.data() + count_; }

private:
    std::array<Slot, CubeInBuffer::kMostLoads> slots_;
    int64_t count_ = 0;
    int64_t newest_ = 0;
};

} // namespace fractile

// How a pool takes memory and buffer numbers from the TPipe, and hands them on.
#include <fractile/classic/pipe.hpp>

#include <algorithm>
#include <utility>

#include <fractile/numeric/integer.hpp>

#include "device/cores/core.hpp"
#include "lower/classic/buffer_owners.hpp"
#include "lower/classic/operands.hpp"

namespace fractile::classic {

bool Pool::IsOpen() const { return AscendC::TPipe::OfGeneration(generation_) != nullptr; }

bool Pool::RequireOpen(const char* call) const
{
    return IsOpen() || Reject("{}: this {} pool has no memory; give it some with InitBufPool, and again after "
                              "TPipe::Reset",
                              call, NameOf(position_));
}

bool Pool::Holds(const char* call, AscendC::TPosition position, int64_t offset, int64_t bytes) const
{
    if (SpaceOf(position) != SpaceOf(position_)) {
        return Reject("{}: {} lies in {}, but the pool in {}; they must agree", call, NameOf(position),
                      NameOf(SpaceOf(position)), NameOf(SpaceOf(position_)));
    }
    const bool isInside = offset >= start_ && offset + bytes <= end_;
    if (!isInside) {
        Report(Severity::Error, FindingKind::Capacity,
               Say("{} needs {} bytes from byte {} of {} on, but the pool has {} from byte {} on", call, bytes, offset,
                   NameOf(SpaceOf(position)), end_ - start_, start_));
    }
    return isInside;
}

// `count` buffers of `bytes` in all.
bool Pool::HandOut(const char* call, AscendC::TPosition position, int64_t count, int64_t bytes)
{
    if (!RequireOpen(call) || !Holds(call, position, next, bytes)) {
        return false;
    }
    if (used + count > capacity_) {
        Report(Severity::Error, FindingKind::Capacity,
               Say("{}: {} more buffers would make {}, but this pool has {}; raise its bufIDSize", call, count,
                   used + count, capacity_));
        return false;
    }
    next += static_cast<uint32_t>(bytes);
    used += static_cast<uint8_t>(count);
    return true;
}

bool Pool::Open(int64_t bytes, Pool* parent, const Pool* shared)
{
    const char* call = "InitBufPool";
    if (!InRange(call, "len", bytes, 0, INT32_MAX)) {
        return false;
    }
    if (parent != nullptr && !InRange(call, "the part's bufIDSize, which its parent must have left,", capacity_, 0,
                                      parent->capacity_ - (shared != nullptr ? 0 : parent->used))) {
        return false;
    }
    bytes = RoundUp(bytes, kLineBytes);
    CoreState& core = CurrentCore();
    uint32_t& ofPipe = core.handedOut[static_cast<size_t>(SpaceOf(position_))];
    uint32_t start = 0;
    bool hasRoom = false;
    if (shared != nullptr) {
        start = shared->start_;
        hasRoom = shared->RequireOpen(call) && shared->Holds(call, position_, start, bytes);
    } else if (parent != nullptr) {
        start = parent->next;
        hasRoom = parent->HandOut(call, position_, 0, bytes);
    } else {
        start = FirstFreeByte(SpaceOf(position_), ofPipe);
        hasRoom = Fits(call, position_, start, bytes);
    }
    if (!hasRoom) {
        return false;
    }
    if (!IsOpen()) { // a pool that is opened again keeps its buffer numbers
        AscendC::TPipe& pipe = *core.pipe;
        if (!InRange(call, "the count of buffers in all pools", pipe.poolBufferCount_ + capacity_, 0,
                     kMostPoolBuffers)) {
            return false;
        }
        first_ = kMostBuffers + std::exchange(pipe.poolBufferCount_, pipe.poolBufferCount_ + capacity_);
        generation_ = pipe.generation_;
    }
    next = start_ = start;
    end_ = static_cast<uint32_t>(start + bytes);
    used = 0;
    if (shared == nullptr && parent == nullptr) {
        ofPipe = end_;
    }
    return true;
}

bool Pool::Provide(Queue& queue, int64_t count, int64_t bytes)
{
    const char* call = "InitBuffer";
    const uint32_t first = first_ + used;
    const uint32_t offset = next;
    const bool provided = InRange(call, "num", count, 0, kMostBuffers) && InRange(call, "len", bytes, 0, UINT32_MAX) &&
                          queue.IsConfiguredFor(count, bytes) &&
                          HandOut(call, queue.Route().position, count, count * RoundUp(bytes, kLineBytes));
    if (provided) {
        queue.AssignBuffers(first, count, offset, RoundUp(bytes, kLineBytes));
    }
    return provided;
}

bool Pool::Provide(View& buffer, AscendC::TPosition position, int64_t bytes)
{
    const char* call = "InitBuffer";
    const uint32_t offset = next;
    const bool provided =
        InRange(call, "len", bytes, 0, UINT32_MAX) && HandOut(call, position, 1, RoundUp(bytes, kLineBytes));
    if (provided) {
        buffer = NewPlainBuffer(position, offset, next - offset, static_cast<uint8_t>(first_ + used - 1));
    }
    return provided;
}

void Pool::Reset()
{
    for (uint32_t index = 0; index < capacity_ && IsOpen(); ++index) {
        CurrentCore().pipe->buffers_[first_ + index].Await("TBufPool::Reset");
    }
    next = start_;
    used = 0;
}

AscendC::TBufHandle Pool::HandleOf(int64_t index) const
{
    const char* call = "GetBufHandle";
    return RequireOpen(call) && InRange(call, "offset", index, 0, int64_t{capacity_} - 1)
               ? reinterpret_cast<AscendC::TBufHandle>(CurrentCore().pipe->buffers_ + first_ + index)
               : nullptr;
}

View RestOf(AscendC::TPosition position)
{
    const Space space = SpaceOf(position);
    const device::Core& core = device::Core::Current();
    const uint32_t end = space == Space::UB ? std::min(core.Grid().UsableUb(), core.arrays.lateStart)
                                            : core.architecture->BytesOf(space);
    const uint32_t start = std::min(FirstFreeByte(space, core.handedOut[static_cast<size_t>(space)]), end);
    return BytesAt(position, start, end - start);
}

} // namespace fractile::classic

// How a queue passes buffers between two pipes, with one library flag for each buffer.
#include <fractile/classic/pipe.hpp>

#include <algorithm>

#include <fractile/numeric/integer.hpp>

#include "device/cores/core.hpp"
#include "lower/classic/buffer_owners.hpp"
#include "lower/classic/operands.hpp"

namespace AscendC {
namespace {

// The HardEvent from one pipe to another, or MAX if there is none.
constexpr auto kEventsOfPipes = [] {
    std::array<std::array<HardEvent, fractile::kPipeCount>, fractile::kPipeCount> events = {};
    for (size_t from = 0; from < events.size(); ++from) {
        for (size_t to = 0; to < events.size(); ++to) {
            events[from][to] = fractile::detail::EventBetween(static_cast<pipe_t>(from), static_cast<pipe_t>(to));
        }
    }
    return events;
}();

} // namespace

void TPipe::Buffer::Signal(const char* call, uint8_t id, fractile::Pipe from, fractile::Pipe to)
{
    // V and FIX each keep their own order.
    if (from != to) {
        flag = {from, to, id, true};
        flagIsSet = true;
        fractile::device::Core& core = fractile::device::Core::Current();
        const HardEvent event = kEventsOfPipes[static_cast<size_t>(from)][static_cast<size_t>(to)];
        core.TakeIdForQueue(call, flag,
                            event < HardEvent::MAX ? core.pipe->reservedIds_[static_cast<size_t>(event)] : 0,
                            state == State::Free);
        fractile::Issue(call, fractile::isa::SetFlag{flag});
    }
}

void TPipe::Buffer::Await(const char* call)
{
    if (flagIsSet) {
        flagIsSet = false;
        fractile::device::Core::Current().queueIds.Release(flag);
        fractile::Issue(call, fractile::isa::WaitFlag{flag});
    }
}

template <class Predicate>
int64_t TPipe::CountBuffers(Predicate holds) const
{
    const Buffer* ofPools = buffers_ + fractile::classic::kMostBuffers;
    return std::count_if(buffers_, buffers_ + bufferCount_, holds) +
           std::count_if(ofPools, ofPools + poolBufferCount_, holds);
}

} // namespace AscendC

namespace fractile::classic {

AscendC::TPipe* Queue::RequirePipe(const char* call) const
{
    if (AscendC::TPipe* pipe = AscendC::TPipe::OfGeneration(generation_)) {
        return pipe;
    }
    Reject("{}: this {} queue {}", call, NameOf(route_.position),
           generation_ == 0 ? "has no buffers; give it some with TPipe::InitBuffer"
                            : "lost its buffers when its TPipe was reset or ended; call InitBuffer again");
    return nullptr;
}

// A tensor with no memory is the aftermath of a mistake that has been reported, or never came from a queue.
bool Queue::Owns(const char* call, const View& tensor) const
{
    const auto last = static_cast<uint8_t>(first_ + std::max(count_ - 1, 0));
    return IsBound(call, "the tensor", tensor) &&
           ((tensor.buffer >= first_ && tensor.buffer < first_ + count_) ||
            Reject("{}: the tensor at byte {} of {} did not come from this {} queue, which owns bytes {}..{}", call,
                   tensor.address.offset, NameOf(tensor.Where()), NameOf(route_.position),
                   ViewOf(first_).address.offset, ViewOf(last).address.offset + ViewOf(last).size - 1));
}

View Queue::ViewOf(uint8_t buffer) const
{
    const auto& place = CurrentCore().pipe->buffers_[buffer];
    View view = BytesAt(route_.position, place.offset, place.bytes);
    view.buffer = buffer;
    view.address.owner = OwnerOfQueueBuffer(buffer);
    return view;
}

// The buffers lie side by side from `offset` on. Each keeps the flag that its last use left.
void Queue::AssignBuffers(uint32_t first, int64_t count, uint64_t offset, int64_t bytes)
{
    AscendC::TPipe& pipe = *CurrentCore().pipe;
    *this = Queue(route_, depth_, configured_);
    generation_ = pipe.generation_;
    first_ = static_cast<uint8_t>(first);
    count_ = static_cast<uint8_t>(count);
    device::Core::Current().queueIds.buffers += route_.producer != route_.consumer ? count_ : 0;
    for (int64_t index = 0; index < count; ++index) {
        auto& buffer = pipe.buffers_[first + index];
        buffer.state = AscendC::TPipe::Buffer::State::Free;
        buffer.position = route_.position;
        buffer.offset = static_cast<uint32_t>(offset + index * bytes);
        buffer.bytes = static_cast<uint32_t>(bytes);
        NoteQueueBuffer(route_.position, buffer.offset, buffer.bytes, static_cast<uint8_t>(first + index));
    }
}

bool Queue::IsConfiguredFor(int64_t count, int64_t bytes) const
{
    const auto agrees = [](const char* argument, int64_t value, const char* field, int64_t configured, int64_t unit) {
        return configured == 0 || value == 0 || RoundUp(value, unit) == RoundUp(configured, unit) ||
               Reject("InitBuffer: {} is {}, but the queue's TQueConfig has a {} of {}; they must agree", argument,
                      value, field, configured);
    };
    return agrees("num", count, "bufferNumber", configured_.count, 1) &&
           agrees("len", bytes, "bufferLen", configured_.bytes, kLineBytes);
}

// Here each buffer has a flag of its own, but on a device the queues of a position share eight.
void Queue::CheckTensorsHeld(const AscendC::TPipe& pipe) const
{
    const int64_t held = pipe.CountBuffers([this](const AscendC::TPipe::Buffer& buffer) {
        return buffer.position == route_.position && buffer.state != AscendC::TPipe::Buffer::State::Free;
    });
    if (held == isa::kFlagIds + 1) {
        Report(Severity::Error, FindingKind::Flag,
               Say("AllocTensor: the {} queues now hold {} tensors, but one position allows {}; call FreeTensor "
                   "first, or put several inputs in one buffer",
                   NameOf(route_.position), held, isa::kFlagIds));
    }
}

void Queue::CheckFlagsHeld(const AscendC::TPipe& pipe) const
{
    const int64_t held = pipe.CountBuffers([this](const AscendC::TPipe::Buffer& buffer) {
        return buffer.flagIsSet && buffer.flag.from == route_.consumer && buffer.flag.to == route_.producer;
    });
    if (held == isa::kFlagIds + 1) {
        Warn(FindingKind::Flag,
             "FreeTensor: {} freed buffers now each hold a flag from {} to {}, of which a device has {}; call "
             "FreeAllEvent on a queue that is done",
             held, NameOf(route_.consumer), NameOf(route_.producer), isa::kFlagIds);
    }
}

void Queue::Adopt(AscendC::TBufHandle first, int64_t count)
{
    if (AscendC::TPipe* pipe = CurrentCore().pipe; pipe != nullptr && first != nullptr) {
        const int64_t id = reinterpret_cast<AscendC::TPipe::Buffer*>(first) - pipe->buffers_;
        const int64_t left = kMostBuffers + pipe->poolBufferCount_ - id;
        if (InRange("InitStartBufHandle", "the handle's buffer", id, kMostBuffers, std::size(pipe->buffers_) - 1) &&
            InRange("InitStartBufHandle", "num", count, 0, std::min<int64_t>(left, kMostBuffers))) {
            AssignBuffers(static_cast<uint32_t>(id), count, 0, 0);
        }
    }
}

void Queue::Place(int64_t index, int64_t offset, int64_t bytes, const Pool* pool)
{
    const char* call = pool != nullptr ? "InitBufHandle" : "InitBuffer";
    AscendC::TPipe* pipe = RequirePipe(call);
    if (pipe != nullptr && InRange(call, "index", index, 0, count_ - 1) &&
        InRange(call, "the address", offset, 0, UINT32_MAX) && InRange(call, "len", bytes, 0, UINT32_MAX) &&
        (pool != nullptr ? pool->Holds(call, route_.position, offset, bytes)
                         : Fits(call, route_.position, offset, bytes))) {
        pipe->buffers_[first_ + index].offset = static_cast<uint32_t>(offset);
        pipe->buffers_[first_ + index].bytes = static_cast<uint32_t>(bytes);
        NoteQueueBuffer(route_.position, offset, bytes, static_cast<uint8_t>(first_ + index));
    }
}

bool Queue::HasFreeBuffer() const
{
    const AscendC::TPipe* pipe = RequirePipe("HasIdleBuffer");
    return pipe != nullptr && std::any_of(pipe->buffers_ + first_, pipe->buffers_ + first_ + count_, [](auto& buffer) {
               return buffer.state == AscendC::TPipe::Buffer::State::Free;
           });
}

View Queue::Allocate()
{
    using State = AscendC::TPipe::Buffer::State;
    AscendC::TPipe* pipe = RequirePipe("AllocTensor");
    if (pipe == nullptr) {
        return {};
    }
    for (uint8_t tried = 0; tried < count_; ++tried) {
        const uint8_t id = first_ + next_;
        next_ = (next_ + 1) % count_;
        if (auto& buffer = pipe->buffers_[id]; buffer.state == State::Free) {
            buffer.state = State::Held;
            buffer.Await("AllocTensor");
            NoteTaken(route_.position, id);
            if (pipe->MayRunOutOfFlags() && route_.producer != route_.consumer) {
                CheckTensorsHeld(*pipe);
            }
            return ViewOf(id);
        }
    }
    Report(Severity::Error, FindingKind::Deadlock,
           Say("AllocTensor would wait for ever: all {} buffers of this {} queue are taken, {} of them enqueued; call "
               "FreeTensor first, or give InitBuffer more",
               count_, NameOf(route_.position), waiting_));
    return {};
}

bool Queue::Enqueue(const View& tensor, const QueueRoute& route)
{
    using State = AscendC::TPipe::Buffer::State;
    AscendC::TPipe* pipe = RequirePipe("EnQue");
    if (pipe == nullptr || !Owns("EnQue", tensor)) {
        return false;
    }
    auto& buffer = pipe->buffers_[tensor.buffer];
    if (buffer.state != State::Held) {
        return Reject("EnQue: buffer {} of this {} queue is {}", tensor.buffer - first_, NameOf(route_.position),
                      buffer.state == State::Free ? "free; take it with AllocTensor first" : "enqueued already");
    }
    const bool hasRoom = HasRoom();
    if (!hasRoom) {
        Reject("EnQue: this {} queue would hold {} tensors, but its depth is {}; call DeQue first, or raise the depth",
               NameOf(route_.position), waiting_ + 1, depth_);
    }
    buffer.state = State::Enqueued;
    buffer.Signal("EnQue", tensor.buffer, route.producer, route.consumer);
    order_[(head_ + waiting_++) % kMostBuffers] = tensor.buffer;
    return hasRoom;
}

View Queue::Dequeue()
{
    AscendC::TPipe* pipe = RequirePipe("DeQue");
    if (pipe == nullptr) {
        return {};
    }
    if (waiting_ == 0) {
        Reject("DeQue: this {} queue holds 0 tensors; call EnQue first", NameOf(route_.position));
        return {};
    }
    const uint8_t id = order_[head_];
    head_ = (head_ + 1) % kMostBuffers;
    --waiting_;
    pipe->buffers_[id].state = AscendC::TPipe::Buffer::State::Held;
    pipe->buffers_[id].Await("DeQue");
    return ViewOf(id);
}

View Queue::Dequeue(const QueueRoute& route)
{
    const AscendC::TPipe* pipe = AscendC::TPipe::OfGeneration(generation_);
    if (pipe != nullptr && waiting_ != 0) {
        const auto& buffer = pipe->buffers_[order_[head_]];
        if (buffer.flagIsSet && (buffer.flag.from != route.producer || buffer.flag.to != route.consumer)) {
            Reject("DeQue: its positions wait for {} on {}, but EnQue has signalled from {} to {}; give both the same "
                   "positions",
                   NameOf(route.producer), NameOf(route.consumer), NameOf(buffer.flag.from), NameOf(buffer.flag.to));
        }
    }
    return Dequeue();
}

// A queue of depth 0 keeps no order: the tensor says which buffer is meant.
void Queue::DequeueInPlace(const View& tensor)
{
    using State = AscendC::TPipe::Buffer::State;
    AscendC::TPipe* pipe = RequirePipe("DeQue");
    if (pipe == nullptr || !Owns("DeQue", tensor)) {
        return;
    }
    auto& buffer = pipe->buffers_[tensor.buffer];
    if (buffer.state != State::Enqueued) {
        Reject("DeQue: buffer {} of this {} queue is not enqueued; call EnQue with this tensor first",
               tensor.buffer - first_, NameOf(route_.position));
        return;
    }
    --waiting_;
    buffer.state = State::Held;
    buffer.Await("DeQue");
}

void Queue::AwaitFreed()
{
    AscendC::TPipe* pipe = AscendC::TPipe::OfGeneration(generation_);
    for (int index = 0; pipe != nullptr && index < count_; ++index) {
        if (auto& buffer = pipe->buffers_[first_ + index]; buffer.state == AscendC::TPipe::Buffer::State::Free) {
            buffer.Await("FreeAllEvent");
        }
    }
}

void Queue::Free(const View& tensor)
{
    using State = AscendC::TPipe::Buffer::State;
    AscendC::TPipe* pipe = RequirePipe("FreeTensor");
    if (pipe == nullptr || !Owns("FreeTensor", tensor)) {
        return;
    }
    auto& buffer = pipe->buffers_[tensor.buffer];
    if (buffer.state != State::Held) {
        Reject("FreeTensor: buffer {} of this {} queue is {}", tensor.buffer - first_, NameOf(route_.position),
               buffer.state == State::Free ? "free already" : "still enqueued; take it out with DeQue first");
        return;
    }
    buffer.state = State::Free;
    NoteFreed(tensor.buffer);
    buffer.Signal("FreeTensor", tensor.buffer, route_.consumer, route_.producer);
    if (pipe->MayRunOutOfFlags() && !ChipHas(Quirk::Mutexes)) {
        CheckFlagsHeld(*pipe);
    }
}

} // namespace fractile::classic

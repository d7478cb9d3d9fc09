// How a TPipe hands out memory and event ids, and how its queues order pipes with one library flag for each buffer.
#include <fractile/classic/queues.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <optional>
#include <span>

#include <fractile/numeric/integer.hpp>

#include "lower/classic/operands.hpp"

namespace fractile::classic {
namespace {

using AscendC::HardEvent;
using AscendC::TPosition;

// On a cube core the vendor's TPipe starts by setting M_MTE1 ids 0 to 2, and ends by waiting for them.
constexpr uint8_t kPresetIds = 3;

template <class Instruction>
void IssuePresetFlags(const char* call)
{
    if (CurrentCore().kind == CoreKind::Cube) {
        for (uint8_t id = 0; id < kPresetIds; ++id) {
            Issue(call, Instruction{{Pipe::M, Pipe::MTE1, id}});
        }
    }
}

uint64_t NewGeneration()
{
    static std::atomic<uint64_t> last = 0;
    return ++last;
}

void RequireFirstPipe(const AscendC::TPipe* pipe)
{
    if (pipe != CurrentCore().pipe) {
        Reject("InitBuffer: this is the core's second TPipe, and on a device both hand out the same bytes; pass the "
               "first one along, or Destroy it");
    }
}

// The offset of `count` new buffers of `bytes`, which it rounds up.
std::optional<uint64_t> HandOut(uint32_t& bufferCount, TPosition position, int64_t count, int64_t& bytes,
                                bool sameForBothCores = false)
{
    const char* call = "InitBuffer";
    if (!InRange(call, "num", count, 0, kMostBuffers) || !InRange(call, "len", bytes, 0, UINT32_MAX)) {
        return std::nullopt;
    }
    if (bufferCount + count > kMostBuffers) {
        Report(Severity::Error, FindingKind::Capacity,
               Say("InitBuffer: {} more buffers would make {}, but a TPipe has at most {}", count, bufferCount + count,
                   kMostBuffers));
        return std::nullopt;
    }
    CoreState& core = CurrentCore();
    // A block's vector cores have their TSCM buffers side by side in its one L1.
    const bool apart = position == TPosition::TSCM && core.kind == CoreKind::Vector && !sameForBothCores;
    const int64_t copies = apart ? core.vectorCores : 1;
    bytes = RoundUp(bytes, kLineBytes);
    uint32_t& next = core.handedOut[static_cast<size_t>(SpaceOf(position))];
    const uint64_t offset = next;
    if (!Fits(call, position, offset, copies * count * bytes)) {
        return std::nullopt;
    }
    next = static_cast<uint32_t>(std::min<uint64_t>(offset + copies * count * bytes, UINT32_MAX));
    bufferCount += count;
    return offset + (apart ? core.subBlock * count * bytes : 0);
}

} // namespace

AscendC::TPipe* Queue::Owner(const char* call) const
{
    AscendC::TPipe* pipe = CurrentCore().pipe;
    if (pipe != nullptr && pipe->generation_ == generation_) {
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
    return view;
}

// The buffers lie side by side from `offset` on. Each keeps the flag that its last use left.
void Queue::Take(uint32_t first, int64_t count, uint64_t offset, int64_t bytes)
{
    AscendC::TPipe& pipe = *CurrentCore().pipe;
    *this = Queue(route_, depth_);
    generation_ = pipe.generation_;
    first_ = static_cast<uint8_t>(first);
    count_ = static_cast<uint8_t>(count);
    for (int64_t index = 0; index < count; ++index) {
        auto& buffer = pipe.buffers_[first + index];
        buffer.state = AscendC::TPipe::Buffer::State::Free;
        buffer.offset = static_cast<uint32_t>(offset + index * bytes);
        buffer.bytes = static_cast<uint32_t>(bytes);
    }
}

void Queue::Adopt(AscendC::TBufHandle first, int64_t count)
{
    if (AscendC::TPipe* pipe = CurrentCore().pipe; pipe != nullptr && first != nullptr) {
        const int64_t id = reinterpret_cast<AscendC::TPipe::Buffer*>(first) - pipe->buffers_;
        const int64_t left = kMostBuffers + pipe->poolBufferCount_ - id;
        if (InRange("InitStartBufHandle", "the handle's buffer", id, kMostBuffers, std::size(pipe->buffers_) - 1) &&
            InRange("InitStartBufHandle", "num", count, 0, std::min<int64_t>(left, kMostBuffers))) {
            Take(static_cast<uint32_t>(id), count, 0, 0);
        }
    }
}

void Queue::Place(int64_t index, int64_t offset, int64_t bytes, const Pool* pool)
{
    const char* call = pool != nullptr ? "InitBufHandle" : "InitBuffer";
    AscendC::TPipe* pipe = Owner(call);
    if (pipe != nullptr && InRange(call, "index", index, 0, count_ - 1) &&
        InRange(call, "the address", offset, 0, UINT32_MAX) && InRange(call, "len", bytes, 0, UINT32_MAX) &&
        (pool != nullptr ? pool->Holds(call, route_.position, offset, bytes)
                         : Fits(call, route_.position, offset, bytes))) {
        pipe->buffers_[first_ + index].offset = static_cast<uint32_t>(offset);
        pipe->buffers_[first_ + index].bytes = static_cast<uint32_t>(bytes);
    }
}

bool Queue::HasFreeBuffer() const
{
    const AscendC::TPipe* pipe = Owner("HasIdleBuffer");
    return pipe != nullptr && std::any_of(pipe->buffers_ + first_, pipe->buffers_ + first_ + count_, [](auto& buffer) {
               return buffer.state == AscendC::TPipe::Buffer::State::Free;
           });
}

View Queue::Allocate()
{
    using State = AscendC::TPipe::Buffer::State;
    AscendC::TPipe* pipe = Owner("AllocTensor");
    if (pipe == nullptr) {
        return {};
    }
    for (uint8_t tried = 0; tried < count_; ++tried) {
        const uint8_t id = first_ + next_;
        next_ = (next_ + 1) % count_;
        if (auto& buffer = pipe->buffers_[id]; buffer.state == State::Free) {
            buffer.state = State::Held;
            buffer.Await("AllocTensor");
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
    AscendC::TPipe* pipe = Owner("EnQue");
    if (pipe == nullptr || !Owns("EnQue", tensor)) {
        return false;
    }
    auto& buffer = pipe->buffers_[tensor.buffer];
    if (buffer.state != State::Held) {
        return Reject("EnQue: buffer {} of this {} queue is {}", tensor.buffer - first_, NameOf(route_.position),
                      buffer.state == State::Free ? "free; take it with AllocTensor first" : "enqueued already");
    }
    if (!HasRoom()) {
        Reject("EnQue: this {} queue would hold {} tensors, but its depth is {}; call DeQue first, or raise the depth",
               NameOf(route_.position), waiting_ + 1, depth_);
    }
    buffer.state = State::Enqueued;
    buffer.Signal("EnQue", tensor.buffer, route.producer, route.consumer);
    order_[(head_ + waiting_++) % kMostBuffers] = tensor.buffer;
    return true;
}

View Queue::Dequeue()
{
    AscendC::TPipe* pipe = Owner("DeQue");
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

void Queue::Free(const View& tensor)
{
    using State = AscendC::TPipe::Buffer::State;
    AscendC::TPipe* pipe = Owner("FreeTensor");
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
    buffer.Signal("FreeTensor", tensor.buffer, route_.consumer, route_.producer);
}

View PartOf(const char* call, const View& buffer, uint64_t byteOffset, uint64_t elements)
{
    // The count may overstate the memory, as any tensor's may.
    if (buffer.position != TPosition::MAX && ActsAs(OwnerOf(buffer.Where())) &&
        byteOffset + buffer.BytesOf(elements) > buffer.BytesOf(buffer.size)) {
        Warn(FindingKind::Capacity, "{}: {} elements from byte {} on need {} bytes, but the TBuf has {}", call,
             elements, byteOffset, byteOffset + buffer.BytesOf(elements), buffer.BytesOf(buffer.size));
    }
    View part = buffer;
    part.address = buffer.address + static_cast<int64_t>(byteOffset);
    part.size = elements;
    return part;
}

uint32_t Bump(uint32_t& next, Space space, TPosition position, uint64_t bytes)
{
    const char* call = "LocalMemAllocator::Alloc";
    const uint32_t offset = next;
    if (const uint32_t taken = CurrentCore().handedOut[static_cast<size_t>(space)]; offset < taken) {
        Warn(FindingKind::Parameter,
             "{}: the TPipe has handed out bytes 0..{} of {} too; use one allocator for each memory", call, taken - 1,
             NameOf(space));
    }
    next = static_cast<uint32_t>(std::min<uint64_t>(offset + bytes, UINT32_MAX));
    if (offset + bytes > CurrentArchitecture().BytesOf(space) && ActsAs(OwnerOf(space))) {
        Warn(FindingKind::Capacity, "{}: {} needs {} bytes, has {}", call, NameOf(position), offset + bytes,
             CurrentArchitecture().BytesOf(space));
    }
    return offset;
}

} // namespace fractile::classic

namespace AscendC {

using namespace fractile;
using namespace fractile::classic;

void TPipe::Buffer::Signal(const char* call, uint8_t id, Pipe from, Pipe to)
{
    // V and FIX each keep their own order.
    if (from != to) {
        flag = {from, to, id, true};
        flagIsSet = true;
        Issue(call, isa::SetFlag{flag});
    }
}

void TPipe::Buffer::Await(const char* call)
{
    if (flagIsSet) {
        flagIsSet = false;
        Issue(call, isa::WaitFlag{flag});
    }
}

TPipe::TPipe()
{
    if (InKernel()) {
        Init();
    }
}

TPipe::~TPipe()
{
    if (InKernel()) {
        Destroy();
    }
}

void TPipe::Init()
{
    CoreState& core = CurrentCore();
    if (core.pipe == this) {
        return;
    }
    if (core.pipe != nullptr) {
        Warn(FindingKind::Parameter,
             "TPipe: this core has one already, and may have only one; pass the first one along, or Destroy it");
        return;
    }
    core.pipe = this;
    core.Choose(LastingMode::Atomic).atomic = isa::Atomic::None;
    core.ResetVectorState();
    generation_ = NewGeneration();
    std::fill(std::begin(reservedIds_), std::end(reservedIds_), 0);
    if (core.kind == CoreKind::Cube) {
        reservedIds_[static_cast<size_t>(HardEvent::M_MTE1)] = (1U << kPresetIds) - 1;
    }
    IssuePresetFlags<isa::SetFlag>("TPipe");
}

// A second TPipe acts through the first, and one that was destroyed starts again.
TPipe& TPipe::InCharge()
{
    if (CurrentCore().pipe == nullptr) {
        Init();
    }
    return *CurrentCore().pipe;
}

void TPipe::Reset()
{
    TPipe& pipe = InCharge();
    for (const std::span<Buffer> buffers : {std::span(pipe.buffers_, pipe.bufferCount_),
                                            std::span(pipe.buffers_ + kMostBuffers, pipe.poolBufferCount_)}) {
        for (Buffer& buffer : buffers) {
            buffer.Await("TPipe::Reset");
            buffer = {};
        }
    }
    pipe.bufferCount_ = pipe.poolBufferCount_ = 0;
    pipe.generation_ = NewGeneration();
    std::fill_n(CurrentCore().handedOut, kSpaceCount, 0);
}

void TPipe::Destroy()
{
    if (CurrentCore().pipe == this) {
        DestroyWithoutPipeAll();
        Issue("TPipe::Destroy", isa::Barrier{Pipe::S, true});
    }
}

void TPipe::DestroyWithoutPipeAll()
{
    if (CurrentCore().pipe == this) {
        Reset();
        IssuePresetFlags<isa::WaitFlag>("TPipe::Destroy");
        CurrentCore().pipe = nullptr;
    }
}

bool TPipe::Provide(Queue& queue, int64_t count, int64_t bytes)
{
    TPipe& pipe = InCharge();
    RequireFirstPipe(this);
    const uint32_t first = pipe.bufferCount_;
    const auto offset = HandOut(pipe.bufferCount_, queue.route_.position, count, bytes, queue.route_.sameForBothCores);
    if (offset) {
        queue.Take(first, count, *offset, bytes);
    }
    return offset.has_value();
}

bool TPipe::Provide(View& buffer, TPosition position, int64_t bytes)
{
    const auto offset = HandOut(InCharge().bufferCount_, position, 1, bytes);
    RequireFirstPipe(this);
    if (offset) {
        buffer = BytesAt(position, *offset, bytes);
        buffer.buffer = static_cast<uint8_t>(InCharge().bufferCount_ - 1);
    }
    return offset.has_value();
}

TEventID TPipe::FetchEventID(HardEvent event)
{
    const auto index = static_cast<size_t>(event);
    if (!InRange("FetchEventID", "the event", static_cast<int64_t>(index), 0, std::size(reservedIds_) - 1)) {
        return 0;
    }
    const int id = std::countr_one(InCharge().reservedIds_[index]);
    if (id == isa::kFlagIds) {
        Report(Severity::Error, FindingKind::Flag,
               Say("TPipe: all {} ids of {}_{} are reserved; give one back with ReleaseEventID", id,
                   NameOf(kHardEvents[index].from), NameOf(kHardEvents[index].to)));
    }
    return static_cast<TEventID>(id % isa::kFlagIds);
}

TEventID TPipe::Reserve(HardEvent event)
{
    const TEventID id = FetchEventID(event);
    if (event < HardEvent::MAX) {
        InCharge().reservedIds_[static_cast<size_t>(event)] |= 1U << id;
    }
    return id;
}

void TPipe::Release(HardEvent event, TEventID id)
{
    if (event < HardEvent::MAX && fractile::detail::IsSyncId("ReleaseEventID", id, isa::kFlagIds)) {
        InCharge().reservedIds_[static_cast<size_t>(event)] &= ~(1U << id);
    }
}

} // namespace AscendC

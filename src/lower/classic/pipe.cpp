// How a TPipe hands out memory and event ids.
#include <fractile/classic/queues.hpp>

#include <algorithm>
#include <atomic>
#include <optional>
#include <span>

#include <fractile/numeric/integer.hpp>
#include <fractile/ops/modes.hpp>

#include "device/cores/core.hpp"
#include "lower/classic/buffer_owners.hpp"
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

void RequireFirstPipe(const AscendC::TPipe* pipe, const AscendC::TPipe* assigned)
{
    if (pipe != CurrentCore().pipe && assigned != CurrentCore().pipe) {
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
    const uint64_t offset = FirstFreeByte(SpaceOf(position), next);
    if (!Fits(call, position, offset, copies * count * bytes)) {
        return std::nullopt;
    }
    next = static_cast<uint32_t>(std::min<uint64_t>(offset + copies * count * bytes, UINT32_MAX));
    bufferCount += count;
    return offset + (apart ? core.subBlock * count * bytes : 0);
}

} // namespace

View PartOfBuffer(const char* call, const View& buffer, uint64_t byteOffset, uint64_t elements)
{
    // The count may overstate the memory, as any tensor's may.
    if (buffer.position != TPosition::MAX && ActsAs(OwnerOf(buffer.Where())) &&
        byteOffset + buffer.BytesOf(elements) > buffer.BytesOf(buffer.size)) {
        Warn(FindingKind::Capacity, "{}: {} elements from byte {} on need {} bytes, but the TBuf has {}", call,
             elements, byteOffset, byteOffset + buffer.BytesOf(elements), buffer.BytesOf(buffer.size));
    }
    if (byteOffset % kLineBytes != 0) {
        Warn(FindingKind::Alignment, "{}: bufOffset is {}; it should be a multiple of {} bytes", call, byteOffset,
             kLineBytes);
    }
    View part = buffer;
    part.address = buffer.address + static_cast<int64_t>(byteOffset);
    part.size = elements;
    return part;
}

uint32_t AllocateNext(uint32_t& next, Space space, TPosition position, uint64_t bytes)
{
    const char* call = "LocalMemAllocator::Alloc";
    const uint32_t offset = FirstFreeByte(space, next);
    if (const uint32_t taken = CurrentCore().handedOut[static_cast<size_t>(space)]; offset < taken) {
        Warn(FindingKind::Parameter,
             "{}: the TPipe has handed out bytes 0..{} of {} too; use one allocator for each memory", call, taken - 1,
             NameOf(space));
    }
    next = static_cast<uint32_t>(std::min<uint64_t>(offset + bytes, UINT32_MAX));
    uint32_t& allocated = device::Core::Current().arrays.allocated[static_cast<size_t>(space)];
    allocated = std::max(allocated, next);
    AvoidsArrays(call, space, offset, bytes);
    NoteAllocatorTensor(space, offset, bytes);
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
    generation_ = NewGeneration();
    ResetModesAndIds();
    IssuePresetFlags<isa::SetFlag>("TPipe");
}

void TPipe::ResetModesAndIds()
{
    InitSocState();
    std::fill(std::begin(reservedIds_), std::end(reservedIds_), 0);
    if (ActsAs(CoreKind::Cube)) {
        reservedIds_[static_cast<size_t>(HardEvent::M_MTE1)] = (1U << kPresetIds) - 1;
    }
}

// A second TPipe acts through the first, and one that was destroyed starts again.
TPipe& TPipe::ActivePipe()
{
    if (CurrentCore().pipe == nullptr) {
        Init();
    }
    return *CurrentCore().pipe;
}

void TPipe::TakeMemoryBack()
{
    for (const std::span<Buffer> buffers :
         {std::span(buffers_, bufferCount_), std::span(buffers_ + kMostBuffers, poolBufferCount_)}) {
        for (Buffer& buffer : buffers) {
            buffer.Await("TPipe::Reset");
            buffer = {};
        }
    }
    NoteMemoryTakenBack();
    bufferCount_ = poolBufferCount_ = 0;
    device::Core::Current().queueIds = {};
    generation_ = NewGeneration();
    std::fill_n(CurrentCore().handedOut, kSpaceCount, 0);
}

void TPipe::Reset()
{
    ActivePipe().TakeMemoryBack();
    ActivePipe().ResetModesAndIds();
}

void TPipe::Destroy()
{
    if (CurrentCore().pipe == this) {
        DestroyWithoutPipeAll();
        AwaitAllPipes("TPipe::Destroy");
    }
}

void TPipe::DestroyWithoutPipeAll()
{
    if (CurrentCore().pipe == this) {
        TakeMemoryBack();
        IssuePresetFlags<isa::WaitFlag>("TPipe::Destroy");
        CurrentCore().pipe = nullptr;
    }
}

bool TPipe::Provide(Queue& queue, int64_t count, int64_t bytes)
{
    TPipe& pipe = ActivePipe();
    RequireFirstPipe(this, standsFor_);
    if (!queue.IsConfiguredFor(count, bytes)) {
        return false;
    }
    const uint32_t first = pipe.bufferCount_;
    const auto offset = HandOut(pipe.bufferCount_, queue.route_.position, count, bytes, queue.route_.sameForBothCores);
    if (offset) {
        queue.AssignBuffers(first, count, *offset, bytes);
    }
    return offset.has_value();
}

bool TPipe::Provide(View& buffer, TPosition position, int64_t bytes)
{
    const auto offset = HandOut(ActivePipe().bufferCount_, position, 1, bytes);
    RequireFirstPipe(this, standsFor_);
    if (offset) {
        buffer = NewPlainBuffer(position, *offset, bytes, static_cast<uint8_t>(ActivePipe().bufferCount_ - 1));
    }
    return offset.has_value();
}

TEventID TPipe::FetchEventID(HardEvent event)
{
    const auto index = static_cast<size_t>(event);
    if (!InRange("FetchEventID", "the event", static_cast<int64_t>(index), 0, std::size(reservedIds_) - 1)) {
        return 0;
    }
    const int id = device::Core::Current().queueIds.Fetch(kHardEvents[index], ActivePipe().reservedIds_[index]);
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
        ActivePipe().reservedIds_[static_cast<size_t>(event)] |= 1U << id;
    }
    return id;
}

void TPipe::Release(HardEvent event, TEventID id)
{
    if (event < HardEvent::MAX && fractile::detail::IsSyncId("ReleaseEventID", id, isa::kFlagIds)) {
        ActivePipe().reservedIds_[static_cast<size_t>(event)] &= ~(1U << id);
    }
}

} // namespace AscendC

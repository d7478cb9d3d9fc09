// Lowers the message queues of a group of cube cores. The head of a message is a signal through GM, as on a device.
#include <fractile/classic/cube_groups.hpp>

#include <algorithm>
#include <cstring>

#include <fractile/classic/uncached.hpp>
#include <fractile/numeric/integer.hpp>

#include "device/cores/core.hpp"
#include "lower/classic/operands.hpp"

namespace fractile::classic {
namespace {

using AscendC::CubeGroupMsgHead;
using AscendC::CubeMsgState;

constexpr uint32_t kMessagesInQueue = 4;

CubeMsgState StateAt(const char* call, const void* place)
{
    return LoadUncached(call, static_cast<const CubeGroupMsgHead*>(place)).msgState;
}

// A poll lets the other cores run, and ends in a `deadlock` finding if none of them can.
void AwaitState(const char* call, const void* place, CubeMsgState state)
{
    while (StateAt(call, place) != state) {
    }
}

// The vendor's library takes a message out of the data cache whenever it changes hands.
void FlushMessage(const void* place, uint32_t bytes)
{
    check::CoreChecker* checker = device::Core::Current().Checker();
    for (uint64_t done = 0; checker != nullptr && done < bytes; done += check::kCachedLineBytes) {
        checker->FlushDataCache(reinterpret_cast<uintptr_t>(place) + done);
    }
}

// Stores the head of a message, after all earlier work of this core, so that other cores see the message.
void PublishHead(const char* call, void* place, uint32_t bytes, CubeGroupMsgHead head)
{
    FlushMessage(place, bytes);
    AwaitAllPipes(call);
    LandScalarStores(call);
    StoreWord(call, place, &head, sizeof head);
}

} // namespace

uint32_t MessageQueues::Open(const char* call, void* workspace, uint32_t messageBytes, int64_t blockStart,
                             int64_t blockSize, int64_t queues)
{
    device::Core& core = device::Core::Current();
    const int64_t cubes = blockSize / 2;
    if (!core.RequireCoreOf(CoreKind::Cube, Say("{}", call)) ||
        !core.RequireCoreOf(CoreKind::Vector, Say("{}", call)) || !IsMultiple(call, "blockStart", blockStart, 2) ||
        !IsMultiple(call, "blockSize", blockSize, 2) ||
        !InRange(call, "blockStart", blockStart, 0, 2 * core.blockCount - 2) ||
        !InRange(call, "blockSize", blockSize, 2, 2 * core.blockCount - blockStart) ||
        !InRange(call, "msgQueueSize", queues, cubes, std::min<int64_t>(core.blockCount * core.vectorCores, 64))) {
        return 0;
    }
    const int64_t columns = DivideUp(queues, cubes);
    if ((cubes - 1) * columns >= queues) {
        Reject("{}: {} queues, {} for each cube core, leave the last of {} with none; change msgQueueSize or blockSize",
               call, queues, columns, cubes);
        return 0;
    }
    const int64_t tableBytes = kMessagesInQueue * columns * messageBytes;
    if (!core.HasWorkspace(call, units::Range::Of(AddressOf(Space::GM, workspace), cubes * tableBytes), 64, false)) {
        return 0;
    }
    workspace_ = static_cast<uint8_t*>(workspace);
    messageBytes_ = messageBytes;
    queues_ = static_cast<uint32_t>(queues);
    columns_ = static_cast<uint32_t>(columns);
    if (const int64_t cube = core.block - blockStart / 2; core.kind == CoreKind::Cube && cube >= 0 && cube < cubes) {
        table_ = workspace_ + cube * tableBytes;
        working_ = ~uint64_t{0} >> (64 - std::min(columns, queues - cube * columns));
    }
    return static_cast<uint32_t>(cubes * tableBytes);
}

void MessageQueues::Assign(int64_t queue)
{
    const char* call = "AssignQueue";
    if (Performs(call, CoreKind::Vector) && workspace_ != nullptr &&
        InRange(call, "queueIdIn", queue, 0, queues_ - 1)) {
        queue_ = static_cast<uint32_t>(queue);
        table_ = workspace_ + size_t{queue_} / columns_ * kMessagesInQueue * columns_ * messageBytes_;
        next_ = queue_ % columns_;
    }
}

bool MessageQueues::IsAssigned(const char* call) const
{
    return Performs(call, CoreKind::Vector) &&
           (table_ != nullptr ||
            Reject("{}: this vector core has no queue in the group; call AssignQueue first", call));
}

// Where in the table a message lies; or a finding, and -1.
int64_t MessageQueues::IndexOf(const char* call, const void* place) const
{
    const uint64_t bytes = reinterpret_cast<uintptr_t>(place) - reinterpret_cast<uintptr_t>(table_);
    if (table_ == nullptr || bytes % messageBytes_ != 0 ||
        bytes / messageBytes_ >= size_t{kMessagesInQueue} * columns_) {
        Reject("{}: msg is no message of this core's queues; pass the one that AllocMessage or the callback gave",
               call);
        return -1;
    }
    return static_cast<int64_t>(bytes / messageBytes_);
}

void* MessageQueues::Allocate()
{
    const char* call = "AllocMessage";
    if (!IsAssigned(call)) {
        return nullptr;
    }
    void* place = PlaceAt(next_);
    next_ = (next_ + columns_) % (kMessagesInQueue * columns_);
    AwaitState(call, place, CubeMsgState::FREE);
    return place;
}

uint16_t MessageQueues::Post(const char* call, void* place, CubeMsgState state, const void* message)
{
    const int64_t index = IsAssigned(call) ? IndexOf(call, place) : -1;
    if (index < 0) {
        return 0;
    }
    CubeGroupMsgHead head{state, static_cast<uint8_t>(queue_)};
    if (message != nullptr) {
        const size_t body = messageBytes_ - sizeof head;
        std::memcpy(&head, message, sizeof head);
        std::memcpy(ScalarAccess(call, Space::GM, static_cast<uint8_t*>(place) + sizeof head, body, ScalarUse::Write),
                    static_cast<const uint8_t*>(message) + sizeof head, body);
    }
    if (state == CubeMsgState::FREE) {
        Reject("{}: head.msgState is FREE, so no cube core would take the message; make it VALID", call);
    }
    PublishHead(call, place, messageBytes_, head);
    return static_cast<uint16_t>(index / columns_ * columns_);
}

bool MessageQueues::IsDone(int64_t offset, bool waits) const
{
    const char* call = "CubeResGroupHandle::Wait";
    if (!IsAssigned(call) || !InRange(call, "offset", offset, 0, int64_t{kMessagesInQueue - 1} * columns_) ||
        !IsMultiple(call, "offset", offset, columns_)) {
        return true;
    }
    const void* place = PlaceAt(static_cast<uint32_t>(offset) + queue_ % columns_);
    if (waits) {
        AwaitState(call, place, CubeMsgState::FREE);
    }
    return waits || StateAt(call, place) == CubeMsgState::FREE;
}

bool MessageQueues::Serves() const { return working_ != 0; }

void* MessageQueues::Receive()
{
    const char* call = "CreateCubeResGroup";
    while (working_ != 0) {
        next_ %= kMessagesInQueue * columns_;
        void* place = PlaceAt(next_);
        const uint64_t queue = uint64_t{1} << next_ % columns_;
        if ((working_ & queue) == 0) {
            ++next_;
        } else if (const CubeMsgState state = StateAt(call, place); state != CubeMsgState::FREE) {
            ++next_;
            if (state == CubeMsgState::VALID) {
                return place;
            }
            if (state > CubeMsgState::FAKE) {
                Reject("{}: a message has the state {}; clear the workspace before the launch", call,
                       static_cast<int>(state));
            }
            if (state != CubeMsgState::FAKE) {
                working_ &= ~queue;
            }
            PublishHead(call, place, messageBytes_, {CubeMsgState::FREE, 0});
        }
    }
    return nullptr;
}

uint16_t MessageQueues::Release(void* place, const CubeMsgState* awaited) const
{
    const char* call = "FreeMessage";
    const int64_t index = Performs(call, CoreKind::Cube) ? IndexOf(call, place) : -1;
    if (index < 0) {
        return 0;
    }
    if (awaited != nullptr && (*awaited == CubeMsgState::VALID || *awaited == CubeMsgState::FAKE ||
                               Reject("{}: waitState cannot be FREE or QUIT; give VALID or FAKE", call))) {
        AwaitState(call, place, *awaited);
    }
    PublishHead(call, place, messageBytes_, {CubeMsgState::FREE, 0});
    return static_cast<uint16_t>(index / columns_ * columns_);
}

} // namespace fractile::classic

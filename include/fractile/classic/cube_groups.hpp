// Groups of cube cores that serve the messages of any vector cores, through queues in GM.
#pragma once

#include <cstddef>
#include <cstdint>

#include <fractile/classic/workspace_sync.hpp>

namespace AscendC {

enum class CubeMsgState : uint8_t { FREE, VALID, QUIT, FAKE };

struct CubeGroupMsgHead {
    CubeMsgState msgState;
    uint8_t aivID;
};

} // namespace AscendC

namespace fractile::classic {

// A CubeResGroupHandle without its type. Each cube core has a table of four rows, with one column for each of its
// queues, and serves it row by row. An offset counts the messages from the top of a column.
class MessageQueues {
public:
    // The first two count vector cores, two for each cube core. Returns how many bytes of the workspace it takes.
    FRACTILE_KEEP_CALL_SITE uint32_t Open(const char* call, void* workspace, uint32_t messageBytes, int64_t blockStart,
                                          int64_t blockSize, int64_t queues);

    // For vector cores. Allocate waits for the next place of the core's queue, and is null on any other core.
    FRACTILE_VECTOR_WORK void Assign(int64_t queue);
    FRACTILE_VECTOR_WORK void* Allocate();
    FRACTILE_VECTOR_WORK uint16_t Post(const char* call, void* place, AscendC::CubeMsgState state, const void* message);
    FRACTILE_VECTOR_WORK bool IsDone(int64_t offset, bool waits) const;

    // For cube cores. Receive waits for the next message in turn, and is null when all queues have quit.
    bool Serves() const;
    FRACTILE_CUBE_WORK void* Receive();
    FRACTILE_CUBE_WORK uint16_t Release(void* place, const AscendC::CubeMsgState* awaited) const;
    void Skip(uint8_t messages) { next_ += messages; }

private:
    uint8_t* PlaceAt(uint32_t offset) const { return table_ + size_t{offset} * messageBytes_; }
    bool IsAssigned(const char* call) const;
    int64_t IndexOf(const char* call, const void* place) const;

    uint8_t* workspace_ = nullptr; // null unless Open has succeeded
    uint8_t* table_ = nullptr;     // that this core serves, or posts to
    uint32_t messageBytes_ = 0;
    uint32_t queues_ = 0;
    uint32_t columns_ = 0; // of a table; the last one may not use all
    uint32_t queue_ = 0;   // this vector core's
    uint32_t next_ = 0;    // in the table
    uint64_t working_ = 0; // a bit for each of this cube core's queues that has not quit
};

} // namespace fractile::classic

namespace AscendC {

// Zeroed GM, from which groups take their queues one after the other.
class KfcWorkspace {
public:
    KfcWorkspace(uint8_t* workspace) : next_(workspace) {}

    uint8_t* GetKfcWorkspace() const { return next_; }
    void UpdateKfcWorkspace(uint32_t bytes) { next_ += bytes; }

private:
    uint8_t* next_;
};

// Posting and freeing a message each come after all earlier work of their core, in either PipeMode.
template <class Message>
class CubeResGroupHandle {
    static_assert(sizeof(Message) % 64 == 0 && offsetof(Message, head) == 0 &&
                      std::is_same_v<decltype(Message::head), CubeGroupMsgHead>,
                  "CubeResGroupHandle: a message must start with `CubeGroupMsgHead head`, and fill a multiple of 64 "
                  "bytes");

public:
    CubeResGroupHandle() = default;
    CubeResGroupHandle(uint8_t* workspace, uint8_t blockStart, uint8_t blockSize, uint8_t queues, uint8_t /*eventId*/)
    {
        queues_.Open("CubeResGroupHandle", workspace, sizeof(Message), blockStart, blockSize, queues);
    }

    void AssignQueue(uint8_t queue) { queues_.Assign(queue); }

    template <PipeMode mode = PipeMode::SCALAR_MODE>
    Message* AllocMessage()
    {
        void* place = queues_.Allocate();
        return static_cast<Message*>(place != nullptr ? place : nowhere_);
    }

    template <PipeMode mode = PipeMode::SCALAR_MODE>
    uint16_t PostMessage(Message* place, const Message& message)
    {
        return queues_.Post("PostMessage", place, message.head.msgState, &message);
    }

    uint16_t PostFakeMsg(Message* place) { return queues_.Post("PostFakeMsg", place, CubeMsgState::FAKE, nullptr); }
    void SetQuit(Message* place) { queues_.Post("SetQuit", place, CubeMsgState::QUIT, nullptr); }

    // Whether the cube core has freed that message.
    template <bool sync = true>
    bool Wait(uint16_t offset) const
    {
        return queues_.IsDone(offset, sync);
    }

    uint16_t FreeMessage(Message* place) const { return queues_.Release(place, nullptr); }
    uint16_t FreeMessage(Message* place, CubeMsgState awaited) const { return queues_.Release(place, &awaited); }
    void SetSkipMsg(uint8_t messages) { queues_.Skip(messages); }

    fractile::classic::MessageQueues& Untyped() { return queues_; }

private:
    fractile::classic::MessageQueues queues_;
    alignas(Message) uint8_t nowhere_[sizeof(Message)] = {}; // for a cube core that runs the vector cores' code
};

// The cube cores of the group stay in this call until each of their queues has quit.
template <int group, class Object, template <class, class> class Callback, class Message>
CubeResGroupHandle<Message> CreateCubeResGroup(KfcWorkspace& workspace, uint8_t blockStart, uint8_t blockSize,
                                               uint8_t queues, uint8_t* tiling)
{
    CubeResGroupHandle<Message> handle;
    workspace.UpdateKfcWorkspace(handle.Untyped().Open("CreateCubeResGroup", workspace.GetKfcWorkspace(),
                                                       sizeof(Message), blockStart, blockSize, queues));
    if (handle.Untyped().Serves()) {
        Callback<Object, Message> callback;
        Object object;
        Callback<Object, Message>::Init(callback, object, tiling);
        while (void* message = handle.Untyped().Receive()) {
            Callback<Object, Message>::Call(object, static_cast<Message*>(message), handle);
        }
    }
    return handle;
}

} // namespace AscendC

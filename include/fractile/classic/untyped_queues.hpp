// Queues and pools without their template arguments, and the pipes that a queue's positions stand for.
#pragma once

#include <cstdint>

#include <fractile/classic/buffer_address.hpp>
#include <fractile/classic/view.hpp>

namespace fractile::classic {

inline constexpr uint32_t kMostBuffers = 64;
inline constexpr uint32_t kMostPoolBuffers = 128; // of all pools together; they are numbered after the TPipe's own

// The work that fills a queue's buffers runs on one pipe, and the work that empties them on another.
struct QueueRoute {
    AscendC::TPosition position; // of the buffers
    Pipe producer;
    Pipe consumer;
    bool sameForBothCores = false; // for TSCM: both vector cores of a block get the same bytes
};

constexpr QueueRoute RouteOf(AscendC::TPosition src, AscendC::TPosition dst)
{
    using AscendC::TPosition;
    const Space from = SpaceOf(src);
    if (from == Space::L0C) {
        return {src, Pipe::M, Pipe::FIX};
    }
    switch (SpaceOf(dst)) {
    case Space::GM:
        return from == Space::L1 ? QueueRoute{src, Pipe::MTE2, Pipe::MTE3} : QueueRoute{src, Pipe::V, Pipe::MTE3};
    case Space::UB:
        if (src == TPosition::VECIN && dst == TPosition::VECOUT) {
            return {src, Pipe::MTE2, Pipe::MTE3};
        }
        return {dst, from == Space::GM ? Pipe::MTE2 : Pipe::V, Pipe::V};
    case Space::L1: return {dst, from == Space::UB ? Pipe::MTE3 : Pipe::MTE2, Pipe::MTE1};
    case Space::FixBuffer: return {dst, Pipe::FIX, Pipe::FIX};
    default: return {dst, from == Space::GM ? Pipe::MTE2 : Pipe::MTE1, Pipe::M};
    }
}

// Where the data of a one-position queue comes from, and where it goes.
constexpr AscendC::TPosition SourceOf(AscendC::TPosition position)
{
    using AscendC::TPosition;
    if (position == TPosition::VECOUT || position == TPosition::VECCALC || position == TPosition::CO1 ||
        position == TPosition::CO2) {
        return position;
    }
    return SpaceOf(position) == Space::L1 || position == TPosition::VECIN ? TPosition::GM : TPosition::A1;
}

constexpr AscendC::TPosition DestinationOf(AscendC::TPosition position)
{
    using AscendC::TPosition;
    const bool outgoing = position == TPosition::VECOUT || position == TPosition::CO1 || position == TPosition::CO2;
    return outgoing ? TPosition::GM : position;
}

class Pool;

// A TQue without its template arguments. The TPipe owns the buffers and their flags.
class Queue {
public:
    // The arguments that InitBuffer must get, according to the queue's TQueConfig. 0 allows any.
    struct ConfiguredSizes {
        uint32_t count;
        uint32_t bytes;
    };

    constexpr Queue(QueueRoute route, int32_t depth, ConfiguredSizes configured = {})
        : route_(route), depth_(depth), configured_(configured)
    {
    }

    FRACTILE_KEEP_CALL_SITE View Allocate();
    FRACTILE_KEEP_CALL_SITE bool Enqueue(const View& tensor, const QueueRoute& route);
    FRACTILE_KEEP_CALL_SITE View Dequeue();
    FRACTILE_KEEP_CALL_SITE View Dequeue(const QueueRoute& route); // which must be that of the Enqueue
    FRACTILE_KEEP_CALL_SITE void DequeueInPlace(const View& tensor);
    FRACTILE_KEEP_CALL_SITE void Free(const View& tensor);
    FRACTILE_KEEP_CALL_SITE void AwaitFreed();

    // For a pool that lays out its buffers itself: takes `count` of them from `first` on, and places one.
    FRACTILE_KEEP_CALL_SITE void Adopt(AscendC::TBufHandle first, int64_t count);
    FRACTILE_KEEP_CALL_SITE void Place(int64_t index, int64_t offset, int64_t bytes, const Pool* pool);

    const QueueRoute& Route() const { return route_; }
    int32_t Waiting() const { return waiting_; }
    bool HasRoom() const { return depth_ == 0 || waiting_ < depth_; }
    bool HasFreeBuffer() const;

private:
    friend class AscendC::TPipe;
    friend class Pool;

    void AssignBuffers(uint32_t first, int64_t count, uint64_t offset, int64_t bytes);
    bool IsConfiguredFor(int64_t count, int64_t bytes) const;
    void CheckTensorsHeld(const AscendC::TPipe& pipe) const;
    void CheckFlagsHeld(const AscendC::TPipe& pipe) const;
    AscendC::TPipe* RequirePipe(const char* call) const;
    bool Owns(const char* call, const View& tensor) const;
    View ViewOf(uint8_t buffer) const;

    QueueRoute route_;
    int32_t depth_; // 0 is the vendor's in-place form, which sets no limit
    ConfiguredSizes configured_;
    uint64_t generation_ = 0; // of the TPipe, when it gave out the buffers
    uint8_t first_ = 0;       // the TPipe's number for the first buffer
    uint8_t count_ = 0;
    uint8_t next_ = 0; // the buffer that Allocate tries first
    uint8_t head_ = 0;
    uint8_t waiting_ = 0;
    uint8_t order_[kMostBuffers] = {}; // a ring of the enqueued buffers
};

// A TBufPool without its template arguments: some bytes, and some of the TPipe's buffer numbers.
class Pool {
public:
    constexpr Pool(AscendC::TPosition position, uint32_t buffers) : position_(position), capacity_(buffers) {}

    // Takes `bytes` from `parent`, or if that is null from the TPipe; but lies over `shared` if there is one.
    FRACTILE_KEEP_CALL_SITE bool Open(int64_t bytes, Pool* parent, const Pool* shared);
    FRACTILE_KEEP_CALL_SITE bool Provide(Queue& queue, int64_t count, int64_t bytes);
    FRACTILE_KEEP_CALL_SITE bool Provide(View& buffer, AscendC::TPosition position, int64_t bytes);
    FRACTILE_KEEP_CALL_SITE void Reset();
    FRACTILE_KEEP_CALL_SITE AscendC::TBufHandle HandleOf(int64_t index) const;

    // A finding, and false, unless these bytes are the pool's.
    FRACTILE_KEEP_CALL_SITE bool Holds(const char* call, AscendC::TPosition position, int64_t offset,
                                       int64_t bytes) const;

    uint32_t next = 0; // the first byte that is not handed out
    uint8_t used = 0;  // buffers

private:
    bool IsOpen() const;
    bool RequireOpen(const char* call) const;
    bool HandOut(const char* call, AscendC::TPosition position, int64_t count, int64_t bytes);

    AscendC::TPosition position_;
    uint32_t capacity_;
    uint32_t first_ = 0;
    uint32_t start_ = 0;
    uint32_t end_ = 0;
    uint64_t generation_ = 0;
};

} // namespace fractile::classic

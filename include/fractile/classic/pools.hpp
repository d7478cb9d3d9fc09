// Pools: parts of UB or L1 that hand out buffers of their own, so that the stages of a kernel can share memory.
#pragma once

#include <cstdint>

#include <fractile/classic/queues.hpp>

namespace AscendC {

// `buffers` is how many it can hand out.
template <TPosition position, uint32_t buffers = 4>
class TBufPool {
    static_assert(buffers <= 16 && (fractile::SpaceOf(position) == fractile::Space::UB ||
                                    fractile::SpaceOf(position) == fractile::Space::L1),
                  "TBufPool: the position must lie in UB or L1, and a pool has at most 16 buffers");

public:
    static constexpr TPosition poolPos = position;

    template <class TypedQueue>
    bool InitBuffer(TypedQueue& queue, int64_t count, int64_t bytes)
    {
        return pool_.Provide(queue.Untyped(), count, bytes);
    }

    template <TPosition bufferPosition>
    bool InitBuffer(TBuf<bufferPosition>& buffer, int64_t bytes)
    {
        return pool_.Provide(buffer.Untyped(), bufferPosition, bytes);
    }

    template <class Part>
    bool InitBufPool(Part& part, int64_t bytes)
    {
        return part.Untyped().Open(bytes, &pool_, nullptr);
    }

    // `part` starts where `shared` does.
    template <class Part, class Shared>
    bool InitBufPool(Part& part, int64_t bytes, Shared& shared)
    {
        return part.Untyped().Open(bytes, &pool_, &shared.Untyped());
    }

    // Waits for the freed buffers, and hands out its memory afresh. Its queues keep their buffers.
    void Reset() { pool_.Reset(); }

    fractile::classic::Pool& Untyped() { return pool_; }

private:
    fractile::classic::Pool pool_{position, buffers};
};

// All of a memory that the TPipe has not handed out.
template <class Element, TPosition position>
bool PopStackBuffer(LocalTensor<Element>& tensor)
{
    tensor = LocalTensor<Element>(fractile::classic::RestOf(position));
    return tensor.GetSize() != 0;
}

} // namespace AscendC

// The members of a pool that lays out its buffers itself, with a queue's InitStartBufHandle and InitBufHandle.
#define EXTERN_IMPL_BUFPOOL(Class, position, buffers)                                                                  \
public:                                                                                                                \
    [[maybe_unused]] static constexpr ::AscendC::TPosition poolPos = position;                                         \
    void Init() {}                                                                                                     \
    void Reset() { fractilePool_.Reset(); }                                                                            \
    ::AscendC::TBufHandle GetBufHandle(uint8_t index) { return fractilePool_.HandleOf(index); }                        \
    uint32_t GetCurAddr() const { return fractilePool_.next; }                                                         \
    void SetCurAddr(uint32_t address) { fractilePool_.next = address; }                                                \
    uint8_t GetCurBufSize() const { return fractilePool_.used; }                                                       \
    void SetCurBufSize(uint8_t count) { fractilePool_.used = count; }                                                  \
    ::fractile::classic::Pool& Untyped() { return fractilePool_; }                                                     \
                                                                                                                       \
private:                                                                                                               \
    ::fractile::classic::Pool fractilePool_ { position, buffers }

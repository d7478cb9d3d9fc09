// The typed owners of on-chip memory: TQue, TBuf and LocalMemAllocator.
#pragma once

#include <cstdint>

#include <fractile/classic/pipe.hpp>
#include <fractile/classic/tensors.hpp>

namespace AscendC {

// A queue's `mask` may point to one. The conversions between ND and NZ are those of older chips, and the last four
// fields are reserved.
struct TQueConfig {
    bool nd2nz = false;
    bool nz2nd = false;
    bool scmBlockGroup = false; // both vector cores get the same TSCM buffers
    uint32_t bufferLen = 0;     // these two, unless 0, are the arguments that InitBuffer will get
    uint32_t bufferNumber = 0;
    uint32_t consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false;
    bool enableLoopQueue = false;
};

} // namespace AscendC

namespace fractile::classic {

// That many elements of a TBuf's memory, from `byteOffset` on.
FRACTILE_KEEP_CALL_SITE View PartOfBuffer(const char* call, const View& buffer, uint64_t byteOffset, uint64_t elements);

// Advances `next` past a tensor of `bytes` at `position`, which must lie in `space`, and returns where it starts.
FRACTILE_KEEP_CALL_SITE uint32_t AllocateNext(uint32_t& next, Space space, AscendC::TPosition position, uint64_t bytes);

// A queue's `mask` points to a TQueConfig, or is an integer whose low bits are the first three fields of one.
template <class Mask>
constexpr AscendC::TQueConfig ConfigOf(Mask mask)
{
    if constexpr (std::is_pointer_v<Mask>) {
        return *mask;
    } else {
        return {(mask & 1) != 0, (mask & 2) != 0, (mask & 4) != 0};
    }
}

constexpr Queue QueueWith(QueueRoute route, int32_t depth, const AscendC::TQueConfig& config)
{
    route.sameForBothCores = config.scmBlockGroup;
    return {route, depth, {config.bufferNumber, config.bufferLen}};
}

template <bool inPlace, int32_t depth>
constexpr void RequireDepth()
{
    static_assert(inPlace || depth != 0, "a queue of depth 0 stores nothing: it takes AllocTensor(tensor), EnQue, "
                                         "DeQue(tensor) and FreeTensor; give it a depth for any other call");
    static_assert(!inPlace || depth == 0, "AllocTensor(tensor), DeQue(tensor): these need a queue of depth 0; on any "
                                          "other use the forms that return the tensor");
}

} // namespace fractile::classic

namespace AscendC {

// EnQue and DeQue order the producing pipe before the consuming one; FreeTensor and AllocTensor order the reverse.
// `depth` is how many tensors may be enqueued at once. `mask` is a TQueConfig, or its first fields as bits.
template <TPosition src, TPosition dst, int32_t depth, auto mask = 0>
class TQueBind {
    static_assert(
        depth >= 0 && (src != TPosition::GM || dst != TPosition::GM) && src != TPosition::MAX && dst != TPosition::MAX,
        "TQue, TQueBind: the depth cannot be negative, and a position must be on the chip, as VECIN and A1 are");

public:
    template <class Element>
    LocalTensor<Element> AllocTensor()
    {
        fractile::classic::RequireDepth<false, depth>();
        return LocalTensor<Element>(queue_.Allocate());
    }

    template <class Element>
    void AllocTensor(LocalTensor<Element>& tensor)
    {
        fractile::classic::RequireDepth<true, depth>();
        tensor = LocalTensor<Element>(queue_.Allocate());
    }

    template <class Element>
    bool EnQue(const LocalTensor<Element>& tensor)
    {
        return queue_.Enqueue(tensor.Untyped(), queue_.Route());
    }

    // For a buffer that passes through several stages, each of which names its own two ends.
    template <TPosition from, TPosition to, class Element>
    bool EnQue(const LocalTensor<Element>& tensor)
    {
        return queue_.Enqueue(tensor.Untyped(), fractile::classic::RouteOf(from, to));
    }

    template <class Element>
    LocalTensor<Element> DeQue()
    {
        fractile::classic::RequireDepth<false, depth>();
        return LocalTensor<Element>(queue_.Dequeue());
    }

    template <TPosition from, TPosition to, class Element>
    LocalTensor<Element> DeQue()
    {
        fractile::classic::RequireDepth<false, depth>();
        return LocalTensor<Element>(queue_.Dequeue(fractile::classic::RouteOf(from, to)));
    }

    template <class Element>
    void DeQue(LocalTensor<Element>& tensor)
    {
        fractile::classic::RequireDepth<true, depth>();
        queue_.DequeueInPlace(tensor.Untyped());
    }

    template <class Element>
    void FreeTensor(const LocalTensor<Element>& tensor)
    {
        queue_.Free(tensor.Untyped());
    }

    // These two are for a pool of the kernel's own.
    void InitStartBufHandle(TBufHandle first, uint8_t count, uint32_t /*bytes*/) { queue_.Adopt(first, count); }

    template <class TypedPool>
    void InitBufHandle(TypedPool* pool, uint32_t index, TBufHandle /*first*/, uint32_t address, uint32_t bytes)
    {
        queue_.Place(index, address, bytes, &pool->Untyped());
    }

    // Waits for the freed buffers, which gives their flags back.
    void FreeAllEvent() { queue_.AwaitFreed(); }

    bool HasTensorInQue() const { return OrderedQueue().Waiting() != 0; }
    int32_t GetTensorCountInQue() const { return OrderedQueue().Waiting(); }
    bool VacantInQue() const { return OrderedQueue().HasRoom(); }
    bool HasIdleBuffer() const { return OrderedQueue().HasFreeBuffer(); }

    fractile::classic::Queue& Untyped() { return queue_; }

private:
    // For the queries, which a queue of depth 0 lacks.
    const fractile::classic::Queue& OrderedQueue() const
    {
        fractile::classic::RequireDepth<false, depth>();
        return queue_;
    }

    fractile::classic::Queue queue_ =
        fractile::classic::QueueWith(fractile::classic::RouteOf(src, dst), depth, fractile::classic::ConfigOf(mask));
};

template <TPosition position, int32_t depth, auto mask = 0>
class TQue
    : public TQueBind<fractile::classic::SourceOf(position), fractile::classic::DestinationOf(position), depth, mask> {
};

// L1 for a vector core, which holds a Matmul input there.
template <TPosition src, int32_t depth = 1, auto mask = 0>
using TSCM = TQueBind<src, TPosition::TSCM, depth, mask>;

// Memory with no synchronisation.
template <TPosition position = TPosition::LCM>
class TBuf {
public:
    static constexpr TPosition kPosition = position;

    template <class Element>
    LocalTensor<Element> Get() const
    {
        return LocalTensor<Element>(memory_);
    }

    template <class Element>
    LocalTensor<Element> Get(uint32_t elements) const
    {
        return LocalTensor<Element>(
            fractile::classic::PartOfBuffer("TBuf::Get", memory_.As<PrimT<Element>>(), 0, elements));
    }

    template <class Element>
    LocalTensor<Element> GetWithOffset(uint32_t elements, uint32_t byteOffset) const
    {
        return LocalTensor<Element>(
            fractile::classic::PartOfBuffer("TBuf::GetWithOffset", memory_.As<PrimT<Element>>(), byteOffset, elements));
    }

    // A TBuf may stand in for a queue, but then orders nothing.
    // clang-format off
    template <class Element> LocalTensor<Element> AllocTensor() const { return Get<Element>(); }
    template <class Element> LocalTensor<Element> DeQue() const { return Get<Element>(); }
    template <class Element> void EnQue(const LocalTensor<Element>& /*tensor*/) const {}
    template <class Element> void FreeTensor(const LocalTensor<Element>& /*tensor*/) const {}
    // clang-format on

    // These two are for a pool of the kernel's own.
    void InitStartBufHandle(TBufHandle /*first*/, uint8_t count, uint32_t /*bytes*/)
    {
        fractile::InRange("TBuf::InitStartBufHandle", "num", count, 1, 1);
    }

    template <class TypedPool>
    void InitBufHandle(TypedPool* pool, uint32_t /*index*/, TBufHandle /*first*/, uint32_t address, uint32_t bytes)
    {
        if (pool->Untyped().Holds("InitBufHandle", position, address, bytes)) {
            memory_ = fractile::classic::BytesAt(position, address, bytes);
            memory_.address.owner = fractile::classic::OwnerOfSizedTensor(memory_.address, bytes);
        }
    }

    fractile::classic::View& Untyped() { return memory_; }

private:
    fractile::classic::View memory_ = fractile::classic::BytesAt(TPosition::MAX, 0, 0);
};

// Lays tensors end to end with no alignment: from offset 0, or in UB from the end of the arrays.
template <Hardware hardware = Hardware::UB>
class LocalMemAllocator {
    static constexpr TPosition kUsual = fractile::UsualPositionOf(fractile::SpaceOf(hardware));

public:
    template <TPosition position, class Element>
    LocalTensor<Element> Alloc(uint32_t elements)
    {
        constexpr fractile::Space space = fractile::SpaceOf(hardware);
        static_assert(
            space != fractile::Space::GM && fractile::SpaceOf(position) == space,
            "LocalMemAllocator::Alloc: the position must lie in the allocator's on-chip memory, as A1 lies in "
            "Hardware::L1");
        const uint64_t bytes = fractile::classic::ElementsAt<PrimT<Element>>(position, 0, 0).BytesOf(elements);
        return {position, fractile::classic::AllocateNext(next_, space, position, bytes), elements};
    }

    template <TPosition position, class Element, uint32_t elements>
    LocalTensor<Element> Alloc()
    {
        return Alloc<position, Element>(elements);
    }

    template <class Element>
    LocalTensor<Element> Alloc(uint32_t elements)
    {
        return Alloc<kUsual, Element>(elements);
    }

    template <class Element, uint32_t elements>
    LocalTensor<Element> Alloc()
    {
        return Alloc<kUsual, Element>(elements);
    }

    template <class Trait>
    LocalTensor<Trait> Alloc(const typename Trait::LiteLayoutType& layout = {})
    {
        return Alloc<Trait::tPos, Trait>(fractile::classic::SizeOfLayout(layout));
    }

    uint32_t GetCurAddr() const { return fractile::classic::FirstFreeByte(fractile::SpaceOf(hardware), next_); }

private:
    uint32_t next_ = 0;
};

} // namespace AscendC

// TPipe, which hands out on-chip memory and event ids, and keeps the state of every buffer.
#pragma once

#include <cstdint>

#include <fractile/classic/copy_params.hpp>
#include <fractile/classic/tensor_notes.hpp>
#include <fractile/classic/untyped_queues.hpp>
#include <fractile/layout/tuple.hpp>
#include <fractile/ops/sync.hpp>
#include <fractile/tensor/forward.hpp>

namespace fractile::classic {

// `next`, or in UB the end of the core's arrays if that is further.
uint32_t FirstFreeByte(Space space, uint32_t next);

// Between UB and byte `offset` of the SPM buffer, in order with all other work of the core.
enum class Spill : uint8_t { Out, Back };
FRACTILE_VECTOR_WORK void SpillBlocks(Spill way, const View& spm, const View& ub, const AscendC::DataCopyParams& blocks,
                                      int64_t offset);
FRACTILE_VECTOR_WORK void SpillElements(Spill way, const View& spm, const View& ub, int64_t count, int64_t offset);

// What the TPipe has left of a memory.
View RestOf(AscendC::TPosition position);

} // namespace fractile::classic

namespace AscendC {

// A core has one at a time.
class TPipe {
public:
    FRACTILE_KEEP_CALL_SITE TPipe();
    TPipe(const TPipe&) = default; // libraries pass it by value; a copy hands out nothing and ends nothing
    FRACTILE_KEEP_CALL_SITE ~TPipe();

    // Libraries also assign a TPipe to a member of theirs, and then call InitBuffer on that member.
    TPipe& operator=(const TPipe& other) // NOLINT(bugprone-unhandled-self-assignment,cert-oop54-cpp)
    {
        standsFor_ = other.standsFor_ != nullptr ? other.standsFor_ : &other;
        return *this;
    }

    // Sizes round up to 32 bytes, and each memory is handed out upwards: from 0, or in UB from the end of the arrays.
    template <class TypedQueue>
    bool InitBuffer(TypedQueue& queue, int64_t count, int64_t bytes)
    {
        return Provide(queue.Untyped(), count, bytes);
    }

    template <class Buffer>
    bool InitBuffer(Buffer& buffer, int64_t bytes)
    {
        return Provide(buffer.Untyped(), Buffer::kPosition, bytes);
    }

    // One buffer for each tuple of a start and a length.
    template <class TypedQueue, class Start, class Length, class... Places>
    bool InitBuffer(TypedQueue& queue, const Std::tuple<Start, Length>& first, const Places&... others)
    {
        const bool provided = Provide(queue.Untyped(), 1 + sizeof...(others), 0);
        int64_t index = 0;
        queue.Untyped().Place(index, Std::get<0>(first), Std::get<1>(first), nullptr);
        (queue.Untyped().Place(++index, Std::get<0>(others), Std::get<1>(others), nullptr), ...);
        return provided;
    }

    template <class TypedPool>
    bool InitBufPool(TypedPool& pool, int64_t bytes)
    {
        ActivePipe();
        return pool.Untyped().Open(bytes, nullptr, nullptr);
    }

    // `pool` starts where `shared` does.
    template <class TypedPool, class Shared>
    bool InitBufPool(TypedPool& pool, int64_t bytes, Shared& shared)
    {
        return pool.Untyped().Open(bytes, nullptr, &shared.Untyped());
    }

    // Each waits for the freed buffers and takes all memory back. Destroy also drains the pipes, and Init undoes it.
    // Init and Reset free all event ids, and call InitSocState.
    FRACTILE_KEEP_CALL_SITE void Reset();
    FRACTILE_KEEP_CALL_SITE void Destroy();
    FRACTILE_KEEP_CALL_SITE void DestroyWithoutPipeAll();
    FRACTILE_KEEP_CALL_SITE void Init();

    // The lowest id that is not reserved, and that no queue holds just now.
    FRACTILE_KEEP_CALL_SITE TEventID FetchEventID(HardEvent event);

    template <HardEvent event>
    TEventID FetchEventID()
    {
        return FetchEventID(event);
    }

    template <HardEvent event>
    TEventID AllocEventID()
    {
        return Reserve(event);
    }

    template <HardEvent event>
    void ReleaseEventID(TEventID id)
    {
        Release(event, id);
    }

    MutexID AllocMutexID() { return AscendC::AllocMutexID(); }
    void ReleaseMutexID(MutexID id) { AscendC::ReleaseMutexID(id); }

    // What CPU debug builds subtract from GetPhyAddr, which here is the offset already.
    uint8_t* GetBaseAddr(int8_t /*position*/) const { return nullptr; }

    // The SPM buffer is GM that holds what UB has no room for. Its size and the offsets into it count bytes.
    template <class Element>
    void InitSpmBuffer(const GlobalTensor<Element>& workspace, int32_t bytes)
    {
        spm_ = workspace.Untyped().template As<uint8_t>();
        spm_.size = fractile::InRange("InitSpmBuffer", "bufferSize", bytes, 0, INT32_MAX) ? bytes : 0;
    }

    template <bool inL1 = false>
    void InitSpmBuffer(int32_t /*bytes*/)
    {
        static_assert(inL1, "InitSpmBuffer: 2201 and 3510 cannot keep the SPM buffer in L1; give it a workspace in GM");
    }

    template <class Element>
    void WriteSpmBuffer(const LocalTensor<Element>& src, const DataCopyParams& blocks, int32_t offset = 0) const
    {
        fractile::classic::SpillBlocks(fractile::classic::Spill::Out, spm_, src.Untyped(), blocks, offset);
    }

    template <class Element>
    void WriteSpmBuffer(const LocalTensor<Element>& src, int32_t count, int32_t offset = 0) const
    {
        fractile::classic::SpillElements(fractile::classic::Spill::Out, spm_, src.Untyped(), count, offset);
    }

    template <class Element>
    void ReadSpmBuffer(const LocalTensor<Element>& dst, const DataCopyParams& blocks, int32_t offset = 0) const
    {
        fractile::classic::SpillBlocks(fractile::classic::Spill::Back, spm_, dst.Untyped(), blocks, offset);
    }

    template <class Element>
    void ReadSpmBuffer(const LocalTensor<Element>& dst, int32_t count, int32_t offset = 0) const
    {
        fractile::classic::SpillElements(fractile::classic::Spill::Back, spm_, dst.Untyped(), count, offset);
    }

private:
    friend class fractile::classic::Pool;
    friend class fractile::classic::Queue;
    friend void fractile::classic::NoteTag(const fractile::classic::View& tensor, AscendC::TTagType tag);
    friend AscendC::TTagType fractile::classic::NotedTag(const fractile::classic::View& tensor);

    struct Buffer {
        enum class State : uint8_t { Free, Held, Enqueued };

        State state = State::Free;
        bool flagIsSet = false; // by EnQue or FreeTensor, and not yet waited for
        fractile::isa::Flag flag = {};
        TPosition position = TPosition::MAX; // of its queue
        bool hasTag = false;
        TTagType tag = 0;
        uint32_t offset = 0;
        uint32_t bytes = 0;

        void Signal(const char* call, uint8_t id, fractile::Pipe from, fractile::Pipe to);
        void Await(const char* call);
    };

    FRACTILE_KEEP_CALL_SITE bool Provide(fractile::classic::Queue& queue, int64_t count, int64_t bytes);
    FRACTILE_KEEP_CALL_SITE bool Provide(fractile::classic::View& buffer, TPosition position, int64_t bytes);
    FRACTILE_KEEP_CALL_SITE TEventID Reserve(HardEvent event);
    FRACTILE_KEEP_CALL_SITE void Release(HardEvent event, TEventID id);

    // The core's TPipe, unless it has been reset or ended since it had this generation; then null.
    static TPipe* OfGeneration(uint64_t generation)
    {
        TPipe* pipe = fractile::CurrentCore().pipe;
        return pipe != nullptr && pipe->generation_ == generation ? pipe : nullptr;
    }

    TPipe& ActivePipe();
    void ResetModesAndIds();
    void TakeMemoryBack();

    bool MayRunOutOfFlags() const { return bufferCount_ + poolBufferCount_ > fractile::isa::kFlagIds; }
    template <class Predicate>
    int64_t CountBuffers(Predicate holds) const;

    Buffer buffers_[fractile::classic::kMostBuffers + fractile::classic::kMostPoolBuffers];
    uint32_t bufferCount_ = 0;
    uint32_t poolBufferCount_ = 0;
    uint64_t generation_ = 0;          // unique in the program, and new whenever the buffers are taken back
    const TPipe* standsFor_ = nullptr; // the TPipe that was assigned to this one
    fractile::classic::View spm_;
    uint8_t reservedIds_[static_cast<size_t>(HardEvent::MAX)] = {};
};

} // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() { return fractile::CurrentCore().pipe; }

namespace AscendC {
using ::GetTPipePtr;
} // namespace AscendC

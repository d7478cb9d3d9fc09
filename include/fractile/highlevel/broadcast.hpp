// Broadcast: repeats a dense row-major tensor along the axes where its extent is 1.
#pragma once

#include <fractile/highlevel/element_types.hpp>
#include <fractile/highlevel/scratch.hpp>

namespace AscendC {

struct BroadcastTiling {
    uint32_t oriRank = 0;
    uint32_t rank = 0;
    uint32_t dstSize = 0;
    uint32_t srcSize = 0;
    uint32_t loopNum = 0;
    uint32_t oriSrcShape[9] = {};
    uint32_t oriDstShape[9] = {};
    uint32_t dstShape[9] = {};
    uint32_t dstStride[9] = {};
    uint32_t srcStride[10] = {};
};

} // namespace AscendC

namespace fractile::highlevel::shaping {

struct BroadcastShapes {
    const uint32_t* dst;
    const uint32_t* src;
    int64_t rank;
};

FRACTILE_VECTOR_WORK void BroadcastOneAxis(const View& dst, const View& src, BroadcastShapes shapes, int32_t axis,
                                           Scratch scratch);

// Here the rank of `shapes` is the call's constRank.
FRACTILE_VECTOR_WORK void BroadcastAllAxes(const View& dst, const View& src, BroadcastShapes shapes,
                                           const AscendC::BroadcastTiling* tiling);

FRACTILE_KEEP_CALL_SITE void PlanBroadcast(BroadcastShapes shapes, int32_t constRank, bool srcInnerPad,
                                           AscendC::BroadcastTiling& tiling);

} // namespace fractile::highlevel::shaping

namespace AscendC {

template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>
void Broadcast(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, const uint32_t* dstShape,
               const uint32_t* srcShape, fractile::highlevel::Scratch sharedTmpBuffer = {})
{
    constexpr uint32_t bits = fractile::classic::kElementBits<PrimT<T>>;
    static_assert((dim == 1 || dim == 2) && axis >= 0 && axis < dim,
                  "Broadcast: dim must be 1 or 2, and axis less than dim");
    static_assert(bits >= 8 && bits <= (fractile::classic::kIsBuiltOnRegisters<T> ? 64 : 32),
                  "Broadcast: the elements must have 8 to 32 bits, or on 3510 up to 64");
    fractile::highlevel::shaping::BroadcastOneAxis(dstLocal.Untyped(), srcLocal.Untyped(), {dstShape, srcShape, dim},
                                                   axis, sharedTmpBuffer);
}

template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>
void BroadCast(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, const uint32_t* dstShape,
               const uint32_t* srcShape, fractile::highlevel::Scratch sharedTmpBuffer = {})
{
    AscendC::Broadcast<T, dim, axis>(dstLocal, srcLocal, dstShape, srcShape, sharedTmpBuffer);
}

template <class T, int constRank = -1, uint32_t* constDstShape = nullptr, uint32_t* constSrcShape = nullptr>
void GetBroadcastTilingInfo(uint32_t rank, const uint32_t* dstShape, const uint32_t* srcShape, bool srcInnerPad,
                            BroadcastTiling& tiling)
{
    static_assert(fractile::classic::kIsBuiltOnRegisters<T>,
                  "GetBroadcastTilingInfo: only 3510 has it; on 2201 call Broadcast<T, dim, axis>");
    fractile::highlevel::shaping::PlanBroadcast({dstShape, srcShape, rank}, constRank, srcInnerPad, tiling);
}

// Of up to nine axes, any of which may repeat.
template <class T, int constRank = -1, uint32_t* constDstShape = nullptr, uint32_t* constSrcShape = nullptr,
          bool constSrcInnerPad = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape, const uint32_t* srcShape,
               const BroadcastTiling* tiling)
{
    constexpr uint32_t bits = fractile::classic::kElementBits<PrimT<T>>;
    static_assert(fractile::classic::kIsBuiltOnRegisters<T>,
                  "Broadcast: only 3510 takes a BroadcastTiling; on 2201 call Broadcast<T, dim, axis>");
    static_assert(bits >= 8 && bits <= 64, "Broadcast: the elements must have 8 to 64 bits");
    fractile::highlevel::shaping::BroadcastAllAxes(dst.Untyped(), src.Untyped(), {dstShape, srcShape, constRank},
                                                   tiling);
}

} // namespace AscendC

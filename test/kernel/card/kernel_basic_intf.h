// Stands in for the vendor's header of this name, and adds to the algebra's stand-in what the layer uses. It has the
// published signatures and nothing that only Fractile offers. Most are only declared, as nothing here is run.
#pragma once

#include "tensor_api/tensor.h"

struct half {
    uint16_t bits;
};
enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };

#define ASCEND_IS_AIC constexpr(CORE_IS_CUBE)
#define ASCEND_IS_AIV constexpr(!CORE_IS_CUBE)

// clang-format off
#ifndef INCLUDE_UTILS_BASE_SYS_CONSTANTS_H
constexpr uint64_t ASC_UB_SIZE = 248 << 10, ASC_L1_SIZE = 512 << 10, ASC_L0A_SIZE = 64 << 10, ASC_L0B_SIZE = 64 << 10,
                   ASC_L0C_SIZE = 256 << 10, ASC_BT_SIZE = 4 << 10;
#endif

namespace AscendC {

struct int4b_t;
enum class TPosition { VECCALC };

template <class T>
struct LocalTensor { __aicore__ LocalTensor(TPosition position, uint32_t address, uint32_t size); };

__aicore__ int64_t GetBlockIdx();
__aicore__ int64_t GetBlockNum();
__aicore__ int64_t GetSubBlockIdx();
__aicore__ int64_t GetSubBlockNum();
template <pipe_t pipe> __aicore__ void PipeBarrier();
template <uint8_t mode, pipe_t pipe> __aicore__ void CrossCoreSetFlag(uint16_t id);
template <uint8_t mode = 0, pipe_t pipe = PIPE_S> __aicore__ void CrossCoreWaitFlag(uint16_t id);

template <pipe_t from, pipe_t to>
struct TQueSync {
    __aicore__ void SetFlag(int8_t id);
    __aicore__ void WaitFlag(int8_t id);
};

namespace Te {

namespace Location { struct UB {}; struct L1 {}; struct L0A {}; struct L0B {}; struct L0C {}; struct BIAS {}; }
struct NZLayoutPtn {}; struct ZNLayoutPtn {}; struct ZZLayoutPtn {}; struct NNLayoutPtn {};
struct DNLayoutPtn {}; struct NDExtLayoutPtn {}; struct DNExtLayoutPtn {};
struct CopyGM2L1 {}; struct CopyL12UB {}; struct CopyL12L0A {}; struct CopyL12L0B {}; struct CopyL12BT {};
struct CopyL0C2GM {}; struct CopyL0C2UB {}; struct CopyL0C2L1 {};
struct CopyGM2UB {}; struct CopyUB2L1 {}; struct CopyUB2GM {}; struct CopyUB2UB {};
struct MmadOperation {}; struct MmadTraitDefault {};

#ifndef INCLUDE_TENSOR_API_UTILS_UTILS_H
enum class RoundMode : uint8_t { DEFAULT };
enum DualDstMode : uint8_t { DUAL_DST_DISABLE, DUAL_DST_SPLIT_M };
struct MmadParams { __aicore__ MmadParams(uint16_t m, uint16_t n, uint16_t k, uint8_t unitFlag, bool fromZero); };
#endif
struct CopyL0C2UBTrait { RoundMode roundMode; bool enableRelu; bool enableChannelSplit; DualDstMode dualDstCtl; };

template <class... Args> struct CopyAtom {};
template <class... Args> struct MmadAtom { __aicore__ MmadAtom with(const MmadParams& params) const; };

// Like the vendor's, these take no class that is derived from a tensor.
template <class T> inline constexpr bool IsAttrTensorV = false;
template <class Engine, class Layout> inline constexpr bool IsAttrTensorV<StandInTensor<Engine, Layout>> = true;
template <class T> inline constexpr bool IsCopyQuantParamV = IsAttrTensorV<T> || std::is_same_v<T, uint64_t>;

template <class Op> __aicore__ inline constexpr auto MakeCopy(const Op&) { return CopyAtom<Op>{}; }
template <class Op, class Trait> __aicore__ inline constexpr auto MakeCopy(const Op&, const Trait&) { return CopyAtom<Op>{}; }
template <class Op, class Trait> __aicore__ inline constexpr auto MakeMmad(const Op&, const Trait&) { return MmadAtom<Op>{}; }

template <class Atom, class Dst, class Src>
__aicore__ inline void Copy(const CopyAtom<Atom>&, const Dst&, const Src&)
{ static_assert(IsAttrTensorV<Dst> && IsAttrTensorV<Src>); }

template <class Atom, class Dst, class Src, class Quant, std::enable_if_t<IsCopyQuantParamV<Quant>, int> = 0>
__aicore__ inline void Copy(const CopyAtom<Atom>&, const Dst&, const Src&, const Quant&)
{ static_assert(IsAttrTensorV<Dst> && IsAttrTensorV<Src>); }

template <class Atom, class C, class A, class B>
__aicore__ inline void Mmad(const MmadAtom<Atom>&, const C&, const A&, const B&)
{ static_assert(IsAttrTensorV<C> && IsAttrTensorV<A> && IsAttrTensorV<B>); }

template <class Atom, class C, class A, class B, class Bias, std::enable_if_t<IsAttrTensorV<Bias>, int> = 0>
__aicore__ inline void Mmad(const MmadAtom<Atom>&, const C&, const A&, const B&, const Bias&)
{ static_assert(IsAttrTensorV<C> && IsAttrTensorV<A> && IsAttrTensorV<B>); }
// clang-format on

template <class Place, class T>
__aicore__ inline constexpr auto MakeMemPtr(T* pointer)
{
    return HardwareMemPtr<Place, T*>{pointer};
}

template <size_t First, size_t Second, class Tuple, class Enable = IfTuple<Tuple>>
__aicore__ inline constexpr auto Get(Tuple&& t)
{
    return Get<Second>(Get<First>(t));
}

// It has the nesting, the pattern and C0 of a frame, but not its offsets.
template <class Pattern, class Source = _1, class Rows, class Columns>
__aicore__ inline constexpr auto MakeFrameLayout(const Rows& rows, const Columns& columns)
{
    const auto shape = MakeShape(MakeShape(_1{}, rows), MakeShape(Int<32 / sizeof(Source)>{}, columns));
    using ShapeType = std::decay_t<decltype(shape)>;
    return Layout<ShapeType, ShapeType, Std::tuple<Pattern, Source>>(shape, shape);
}

} // namespace Te
} // namespace AscendC

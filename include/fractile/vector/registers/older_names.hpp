// The names that the moves and the mask calls had when the API was called MicroAPI. Many operators still use them.
#pragma once

#include <type_traits>

#include <fractile/vector/registers/masks.hpp>
#include <fractile/vector/registers/stores.hpp>

namespace fractile::registers {

template <class First>
inline constexpr bool kIsAddress = std::is_pointer_v<std::decay_t<First>>;

// The copies of tensors have these names too, and have no pointer.
template <class... Operands>
using IfAnyAddress = std::enable_if_t<(kIsAddress<Operands> || ...)>;

} // namespace fractile::registers

namespace AscendC::Reg {

// One name served both directions. Without template arguments, the present call deduces its own.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments name templates
#define FRACTILE_OLDER_MOVE(Older, Load, Store)                                                                        \
    template <class T = DefaultType, auto... modes, class First, class... Rest>                                        \
    fractile::registers::IfAnyAddress<First, Rest...> Older(First&& first, Rest&&... rest)                             \
    {                                                                                                                  \
        constexpr bool kDeduces = std::is_same_v<T, DefaultType> && sizeof...(modes) == 0;                             \
        if constexpr (fractile::registers::kIsAddress<First> && kDeduces) {                                            \
            Store(first, rest...);                                                                                     \
        } else if constexpr (fractile::registers::kIsAddress<First>) {                                                 \
            Store<T, modes...>(first, rest...);                                                                        \
        } else if constexpr (kDeduces) {                                                                               \
            Load(first, rest...);                                                                                      \
        } else {                                                                                                       \
            Load<T, modes...>(first, rest...);                                                                         \
        }                                                                                                              \
    }

FRACTILE_OLDER_MOVE(DataCopy, LoadAlign, StoreAlign)
FRACTILE_OLDER_MOVE(DataCopyUnAlign, LoadUnAlign, StoreUnAlign)
FRACTILE_OLDER_MOVE(DataCopyUnAlignPre, LoadUnAlignPre, LoadUnAlignPre)
FRACTILE_OLDER_MOVE(DataCopyUnAlignPost, StoreUnAlignPost, StoreUnAlignPost)
#undef FRACTILE_OLDER_MOVE
// NOLINTEND(bugprone-macro-parentheses)

template <class T0 = DefaultType, class T1, class T2 = DefaultType, class T3, class T4>
void DataCopyGather(T3& dstReg, T1* baseAddr, T4& index, MaskReg& mask)
{
    Gather<T0, T1, T2, T3, T4>(dstReg, baseAddr, index, mask);
}

template <class T = DefaultType, class U, class S>
void DataCopyGatherB(U& dstReg, T* baseAddr, S& index, MaskReg& mask)
{
    GatherB(dstReg, baseAddr, index, mask);
}

template <class T = DefaultType, class U = DefaultType, class S, class V>
void DataCopyScatter(T* baseAddr, S& srcReg, V& index, MaskReg& mask)
{
    Scatter<T, U, S, V>(baseAddr, srcReg, index, mask);
}

inline void MaskNot(MaskReg& dst, MaskReg& src, MaskReg& mask) { Not(dst, src, mask); }
inline void MaskMov(MaskReg& dst, MaskReg& src, MaskReg& mask) { Move(dst, src, mask); }
inline void MaskMov(MaskReg& dst, MaskReg& src) { Move(dst, src); }
inline void MaskAnd(MaskReg& dst, MaskReg& src0, MaskReg& src1, MaskReg& mask) { And(dst, src0, src1, mask); }
inline void MaskOr(MaskReg& dst, MaskReg& src0, MaskReg& src1, MaskReg& mask) { Or(dst, src0, src1, mask); }
inline void MaskXor(MaskReg& dst, MaskReg& src0, MaskReg& src1, MaskReg& mask) { Xor(dst, src0, src1, mask); }
inline void MaskSel(MaskReg& dst, MaskReg& src0, MaskReg& src1, MaskReg& mask) { Select(dst, src0, src1, mask); }

template <HighLowPart part = HighLowPart::LOWEST>
void MaskPack(MaskReg& dst, MaskReg& src)
{
    Pack<part>(dst, src);
}

template <HighLowPart part = HighLowPart::LOWEST>
void MaskUnPack(MaskReg& dst, MaskReg& src)
{
    UnPack<part>(dst, src);
}

template <class T>
void MaskInterleave(MaskReg& dst0, MaskReg& dst1, MaskReg& src0, MaskReg& src1)
{
    Interleave<T>(dst0, dst1, src0, src1);
}

template <class T>
void MaskDeInterleave(MaskReg& dst0, MaskReg& dst1, MaskReg& src0, MaskReg& src1)
{
    DeInterleave<T>(dst0, dst1, src0, src1);
}

} // namespace AscendC::Reg

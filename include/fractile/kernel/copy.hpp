// Copy(dst, src): the two memories choose the atom.
#pragma once

#include <fractile/kernel/tile.hpp>

namespace fractile::kernel {
inline namespace FRACTILE_ARCH_NAMESPACE {
namespace detail {

template <class To, class From>
struct Route {
    using Operation = void;
};

// clang-format off
template <> struct Route<L1, GM>   { using Operation = Te::CopyGM2L1; };
template <> struct Route<UB, GM>   { using Operation = Te::CopyGM2UB; };
template <> struct Route<L0A, L1>  { using Operation = Te::CopyL12L0A; };
template <> struct Route<L0B, L1>  { using Operation = Te::CopyL12L0B; };
template <> struct Route<BIAS, L1> { using Operation = Te::CopyL12BT; };
template <> struct Route<UB, L1>   { using Operation = Te::CopyL12UB; };
template <> struct Route<GM, L0C>  { using Operation = Te::CopyL0C2GM; };
template <> struct Route<UB, L0C>  { using Operation = Te::CopyL0C2UB; };
template <> struct Route<L1, L0C>  { using Operation = Te::CopyL0C2L1; };
template <> struct Route<GM, UB>   { using Operation = Te::CopyUB2GM; };
template <> struct Route<L1, UB>   { using Operation = Te::CopyUB2L1; };
template <> struct Route<UB, UB>   { using Operation = Te::CopyUB2UB; };
// clang-format on

// The first half of the rows goes to one vector core, and the rest to the other.
template <class Trait = Te::CopyL0C2UBTrait>
struct SplitRowsHolder {
    using TraitType = Trait;
    static constexpr const TraitType value = {Te::RoundMode::DEFAULT, false, false, Te::DUAL_DST_SPLIT_M};
};

template <template <class> class Kind, class X>
inline constexpr bool kDerivesFrom = std::is_base_of_v<Kind<PlainTensorOf<X>>, X>;

template <class X, class = void>
inline constexpr bool kIsSlot = false;
template <class X>
inline constexpr bool kIsSlot<X, decltype(void(&X::IsBeingProduced))> = true;

template <class Argument>
FRACTILE_AICORE decltype(auto) Plain(const Argument& argument)
{
    if constexpr (kIsTensor<Argument>) {
        return argument.Tensor();
    } else {
        return argument;
    }
}

// The hardware takes the extent from one side, and never looks at the other's.
FRACTILE_AICORE void RequireSameSize(Extents dst, Extents src)
{
    if (dst.rows != src.rows || dst.columns != src.columns) {
        Refuse("Copy: dst is %lld x %lld and src is %lld x %lld; cut both to one size", Printable(dst.rows),
               Printable(dst.columns), Printable(src.rows), Printable(src.columns));
    }
}

} // namespace detail

// `Holder` is that of the atom, as for a ReLU. A copy out of L0C may take a `quant`: a uint64_t, or a row of them in
// L1.
template <class Holder = void, class Dst, class Src, class... Quant,
          std::enable_if_t<detail::kIsTensor<Dst> && detail::kIsTensor<Src>, int> = 0>
FRACTILE_AICORE void Copy(const Dst& dst, const Src& src, const Quant&... quant)
{
    using Operation = typename detail::Route<detail::MemoryOf<Dst>, detail::MemoryOf<Src>>::Operation;
    if constexpr (detail::kKnowsItsSize<Dst> && detail::kKnowsItsSize<Src>) {
        detail::RequireSameSize(detail::ExtentsOf(dst), detail::ExtentsOf(src));
    }
    if constexpr (detail::kIsSlot<Src> && !std::is_same_v<Operation, Te::CopyUB2UB>) {
        if (src.IsBeingProduced()) {
            detail::Refuse("Copy: src is a slot that its producer still holds; call src.Store(dst), or HandOver first");
        }
    }
    if constexpr (detail::kDerivesFrom<Accumulator, Src>) {
        if (src.IsEmpty()) {
            detail::Refuse("Copy: src is an accumulator that no Gemm has started, as when K is 0; skip such a tile");
        }
    }
    if constexpr (std::is_same_v<Operation, void>) {
        static_assert(detail::kNever<Dst, Src>,
                      "Copy(dst, src): no copy joins these memories; GM leads to L1 and UB, L1 to L0A, L0B, BIAS and "
                      "UB, and L0C and UB to GM, L1 and UB");
    } else if constexpr (detail::kDerivesFrom<SharedTile, Dst>) {
        static_assert(std::is_same_v<Operation, Te::CopyL0C2UB> && std::is_same_v<Holder, void> &&
                          sizeof...(Quant) == 0,
                      "Copy: a slot of CubeToUb takes a plain copy from L0C, with no holder and no quant");
        Te::Copy(Te::MakeCopy(Operation{}, detail::SplitRowsHolder<>{}), dst.Tensor(), src.Tensor());
    } else if constexpr (std::is_same_v<Holder, void>) {
        Te::Copy(Te::MakeCopy(Operation{}), dst.Tensor(), src.Tensor(), detail::Plain(quant)...);
    } else {
        Te::Copy(Te::MakeCopy(Operation{}, Holder{}), dst.Tensor(), src.Tensor(), detail::Plain(quant)...);
    }
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::kernel

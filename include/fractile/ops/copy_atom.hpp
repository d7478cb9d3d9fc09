// Copy atoms: an operation, the trait that configures it, and any parameters bound by with().
#pragma once

#include <fractile/tensor/pointer.hpp>
#include <fractile/tensor/tensor.hpp>

namespace fractile::detail {

template <class Void, class Traits, class... Args>
inline constexpr bool kTakesInBraces = false;
template <class Traits, class... Args>
inline constexpr bool kTakesInBraces<std::void_t<decltype(Traits{std::declval<const Args&>()...})>, Traits, Args...> =
    true;

} // namespace fractile::detail

namespace AscendC::Te {

// Kernels specialise this for operations of their own.
template <class Op, class... Rest>
struct CopyTraits {
};

// A holder is any struct with a `TraitType` and a static constexpr `value` of that type.
template <class Op, class Holder, class OpWith, class HolderWith>
struct CopyTraits<Op, Holder, OpWith, HolderWith> {
    using TraitType = typename Holder::TraitType;
    static constexpr const TraitType defaultTrait = Holder::value;

    template <class... Args>
    constexpr auto with(const Args&... args) const
    {
        using Bound = CopyTraits<OpWith, HolderWith>;
        if constexpr (fractile::detail::kTakesInBraces<void, Bound, Args...>) {
            return Bound{args...};
        } else {
            static_assert(fractile::detail::kNever<Bound>,
                          "with: this atom takes no such parameters; a copy out of L0C takes FixpipeParams, CopyL12L0A "
                          "takes Img2ColParams, and the other built-in copies take none");
            return *this;
        }
    }

    template <const TraitType& trait = defaultTrait, class... Args>
    void CopyUnpack(const Args&... args) const
    {
        Op::template Copy<TraitType, trait, Args...>(args...);
    }
};

} // namespace AscendC::Te

namespace fractile::detail {

// What with(params) gives: the operation gets `params` as its last argument.
template <class Op, class Holder, class Params>
struct BoundCopyTraits {
    using TraitType = typename Holder::TraitType;
    static constexpr const TraitType defaultTrait = Holder::value;

    constexpr BoundCopyTraits(const Params& bound = {}) : params(bound) {}

    template <const TraitType& trait = defaultTrait, class... Args>
    void CopyUnpack(const Args&... args) const
    {
        Op::template Copy<TraitType, trait, Args..., Params>(args..., params);
    }

    Params params;
};

// A built-in operation is registered by naming its `DefaultHolder`, and its `With` if it takes parameters.
struct Unregistered {};

template <class Op, class = void>
struct BoundOpOf : TypeTag<Op> {
};
template <class Op>
struct BoundOpOf<Op, std::void_t<typename Op::With>> : TypeTag<typename Op::With> {
};

template <class Op, class = void>
struct DefaultCopyTraits : TypeTag<Unregistered> {
};
template <class Op>
struct DefaultCopyTraits<Op, std::void_t<typename Op::DefaultHolder>>
    : TypeTag<Te::CopyTraits<Op, typename Op::DefaultHolder>> {
};

template <class T, class = void>
inline constexpr bool kHasTraitType = false;
template <class T>
inline constexpr bool kHasTraitType<T, std::void_t<typename T::TraitType>> = true;

template <class Op, class Holder>
using HeldCopyTraits =
    std::conditional_t<kHasTraitType<Holder>, Te::CopyTraits<Op, Holder, typename BoundOpOf<Op>::type, Holder>,
                       Unregistered>;

// Stands in for the traits of a rejected atom, so that one mistake gives one error.
struct PlaceholderTraits {
    using TraitType = int;
    static constexpr const TraitType defaultTrait = 0;

    template <const TraitType& trait, class... Args>
    void CopyUnpack(const Args&... /*args*/) const
    {
    }
};

template <class Traits>
constexpr auto CheckedTraits()
{
    static_assert(kHasTraitType<Traits>,
                  "MakeCopy: the operation must be built in, such as CopyGM2L1, or have a specialisation of "
                  "CopyTraits, and a holder after it must have a TraitType and a static constexpr value");
    return TypeTag<std::conditional_t<kHasTraitType<Traits>, Traits, PlaceholderTraits>>{};
}

template <class Traits>
using UsableTraits = typename decltype(CheckedTraits<Traits>())::type;

// What kernels pass where an atom belongs: the destination, or a bare operation.
template <class T, class = void>
inline constexpr bool kIsMistakenForAtom = kIsTensor<T>;
template <class T>
inline constexpr bool kIsMistakenForAtom<T, std::void_t<typename T::DefaultHolder>> = true;

} // namespace fractile::detail

namespace AscendC::Te {

template <class Op, class Holder>
struct CopyTraits<Op, Holder> : fractile::detail::HeldCopyTraits<Op, Holder> {
};

template <class Op>
struct CopyTraits<Op> : fractile::detail::DefaultCopyTraits<Op>::type {
};

template <class... Args>
struct CopyAtom : CopyAtom<CopyTraits<Args...>> {
    using CopyAtom<CopyTraits<Args...>>::CopyAtom;
};

template <class... Args>
struct CopyAtom<CopyTraits<Args...>> : fractile::detail::UsableTraits<CopyTraits<Args...>> {
    using CopyTraitType = fractile::detail::UsableTraits<CopyTraits<Args...>>;
    using TraitType = typename CopyTraitType::TraitType;
    static constexpr const TraitType defaultTrait = CopyTraitType::defaultTrait;

    constexpr CopyAtom() = default;
    constexpr CopyAtom(const CopyTraitType& traits) : CopyTraitType(traits) {}

    template <const TraitType& trait = defaultTrait, class... Params>
    void Call(const Params&... params) const
    {
        CopyTraitType::template CopyUnpack<trait>(params...);
    }

    template <class... Params>
    [[nodiscard]] constexpr auto with(const Params&... params) const
    {
        const auto bound = CopyTraitType::with(params...);
        return CopyAtom<Std::remove_cv_t<decltype(bound)>>(bound);
    }
};

// The arguments are an operation and, optionally, a holder. Only their types matter.
template <class Op, class... Holder>
constexpr CopyAtom<CopyTraits<Op, Holder...>> MakeCopy(const Op& /*op*/, const Holder&... /*holder*/)
{
    return {};
}

// Copy(atom, dst, src), followed by whatever else the operation takes.
template <class... Args, class... Params>
void Copy(const CopyAtom<Args...>& atom, const Params&... params)
{
    atom.Call(params...);
}

template <class Trait, const Trait& trait, class... Args, class... Params>
void Copy(const CopyAtom<Args...>& atom, const Params&... params)
{
    atom.template Call<trait>(params...);
}

template <class First, class... Params, Std::enable_if_t<fractile::detail::kIsMistakenForAtom<First>, int> = 0>
void Copy(const First& /*first*/, const Params&... /*params*/)
{
    static_assert(fractile::detail::kNever<First>,
                  "Copy: the first argument must be an atom, as in Copy(MakeCopy(CopyGM2L1{}), dst, src)");
}

} // namespace AscendC::Te
